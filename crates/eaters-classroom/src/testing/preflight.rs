//! Having Soar read what a scenario holds for it, before anything is played.

use std::collections::HashSet;

use eaters_arena::{
    AnySetup, CheckKind, GameName, Job, PlayError, Player, PlayerKind, Source, Standing,
    WorkerHandle, WorkerPool,
    harness::{ConditionResult, Harness},
};
use eaters_files::FileError;
use eaters_grid::Seed;
use soar_sml::quote;
use toml::Spanned;

use crate::{
    scenario::{Case, Scenario},
    submission::AgentUnderTest,
};

/// Why a scenario cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    /// Soar cannot use something that is written in the scenario's file.
    #[error(transparent)]
    File(#[from] FileError),
    /// An opponent or a fixture does not load, or Soar does not start.
    #[error(transparent)]
    Play(#[from] PlayError),
}

pub(super) fn check(
    host: &WorkerPool,
    scenario: &Scenario,
    only_agent: Option<&AgentUnderTest>,
) -> Result<(), ScenarioError> {
    let mut labels = HashSet::new();
    for opponent in scenario.opponents() {
        if opponent.source().is_some() && labels.insert(&opponent.label) {
            let mut job = Job::new(AnySetup::usual(scenario.game), Seed(0), vec![opponent.clone()]);
            job.isolated = true;
            host.worker().check(&job)?;
        }
    }
    let mut worker = host.worker();
    let mut seen = HashSet::new();
    let conditions = scenario.cases.iter().flat_map(|case| &case.conditions);
    let conditions: Vec<_> = conditions.filter(|each| seen.insert(each.get_ref())).collect();
    check_conditions(&mut worker, scenario, &conditions)?;
    check_forbidden(host, scenario)?;
    let mut seen = HashSet::new();
    for case in &scenario.cases {
        if !case.harness.fixtures.is_empty() && seen.insert(case.fixture_texts()) {
            check_fixtures(&mut worker, scenario, case, only_agent)?;
        }
    }
    Ok(())
}

fn check_conditions(
    worker: &mut WorkerHandle,
    scenario: &Scenario,
    conditions: &[&Spanned<String>],
) -> Result<(), ScenarioError> {
    if conditions.is_empty() {
        return Ok(());
    }
    let refuse = |condition: &Spanned<String>, reason: &str| {
        let cause = format!("Soar cannot use this condition: {reason}");
        Err(scenario.error(condition.span().start, &cause).into())
    };
    let memory = conditions.iter().map(|condition| condition.get_ref().clone()).collect();
    let harness = Harness { memory, ..Harness::default() };
    let Some(observed) = load(worker, empty_agent(), harness)?.observed else {
        if let [condition] = conditions {
            return refuse(condition, "it crashes Soar");
        }
        let (first, second) = conditions.split_at(conditions.len() / 2);
        check_conditions(worker, scenario, first)?;
        return check_conditions(worker, scenario, second);
    };
    for (condition, result) in conditions.iter().zip(&observed.memory) {
        if let ConditionResult::Invalid(reason) = result {
            return refuse(condition, reason);
        }
    }
    Ok(())
}

/// Warns of each `never` that the game's links could not match, since every agent would pass it.
fn check_forbidden(host: &WorkerPool, scenario: &Scenario) -> Result<(), PlayError> {
    let mut groups: Vec<(_, &AnySetup, Vec<&Spanned<String>>)> = Vec::new();
    for case in scenario.cases.iter().filter(|case| !case.forbidden.is_empty()) {
        let Some(schema) = case.setup.schema() else { continue };
        match groups.iter_mut().find(|(other, ..)| *other == schema) {
            Some((.., conditions)) => conditions.extend(&case.forbidden),
            None => groups.push((schema, &case.setup, case.forbidden.iter().collect())),
        }
    }
    for (_, setup, mut conditions) in groups {
        let mut seen = HashSet::new();
        conditions.retain(|condition| seen.insert(condition.get_ref()));
        warn_of_misfits(&mut host.worker(), scenario, setup, &conditions)?;
    }
    Ok(())
}

/// Has the check of an agent's rules look at conditions, each of which is made into a rule.
fn warn_of_misfits(
    worker: &mut WorkerHandle,
    scenario: &Scenario,
    setup: &AnySetup,
    conditions: &[&Spanned<String>],
) -> Result<(), PlayError> {
    let name = |index| format!("never*{index}");
    let rule = |(index, condition): (usize, &&Spanned<String>)| {
        let top = "(state <never*top> ^superstate nil)";
        let body = format!("{} {top}\n{}\n--> (write {index})", name(index), condition.get_ref());
        format!("sp {}\n", quote(&body))
    };
    let rules = conditions.iter().enumerate().map(rule).collect();
    let agent = Player::new("the scenario", PlayerKind::Soar(Source::Text(rules)));
    let mut job = Job::new(setup.clone(), Seed(0), vec![agent]);
    job.isolated = true;
    let findings = match worker.check(&job) {
        // Soar takes some conditions in a watch that it does not take in a rule.
        Err(PlayError::Load { .. }) if conditions.len() == 1 => return Ok(()),
        Err(PlayError::Load { .. }) => {
            let (first, second) = conditions.split_at(conditions.len() / 2);
            warn_of_misfits(worker, scenario, setup, first)?;
            return warn_of_misfits(worker, scenario, setup, second);
        }
        report => report?.findings,
    };
    for (index, condition) in conditions.iter().enumerate() {
        let rule = name(index);
        for finding in &findings {
            if finding.identity.rule.as_ref() == Some(&rule)
                && matches!(finding.identity.kind, CheckKind::Link(_))
            {
                let whole = &*finding.message;
                let cause = whole.strip_prefix(&format!("in {rule}: ")).unwrap_or(whole);
                scenario.warn(condition.span().start, &format!("in this `never`, {cause}"));
            }
        }
    }
    Ok(())
}

/// Fixtures are tried on an agent with no rules, which is quick. Those that fail there may need the
/// rules of the agent under test, as `excise` does.
fn check_fixtures(
    worker: &mut WorkerHandle,
    scenario: &Scenario,
    case: &Case,
    only_agent: Option<&AgentUnderTest>,
) -> Result<(), ScenarioError> {
    let fixtures = case.harness_in(scenario.folder()).fixtures;
    let harness = Harness { fixtures, ..Harness::default() };
    let mut loaded = load(worker, empty_agent(), harness.clone());
    if let (Err(PlayError::Fixture(_)), Some(agent)) = (&loaded, only_agent) {
        // An agent that does not load fails every case, and its fixtures are never reached.
        let Ok(player) = &agent.player else { return Ok(()) };
        if let Some(source) = player.source() {
            let mut agent = Player::new(&player.label, PlayerKind::Soar(source.clone()));
            agent.folder = player.folder.clone();
            loaded = load(worker, agent, harness);
        }
    }
    match loaded {
        Ok(standing) if standing.status.is_failure() => {
            let reason = standing.diagnosis().unwrap_or_default();
            let cause = format!("the fixtures of this case do not load. {reason}");
            Err(scenario.error(case.offset, &cause).into())
        }
        Ok(_) | Err(PlayError::Load { .. }) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn empty_agent() -> Player {
    Player::new("the scenario", PlayerKind::Soar(Source::Text(String::new())))
}

/// Puts an agent in a harness, and has it take no decision.
fn load(
    worker: &mut WorkerHandle,
    mut agent: Player,
    harness: Harness,
) -> Result<Standing, PlayError> {
    agent.harness = Some(Box::new(harness));
    let mut job = Job::new(AnySetup::usual(GameName::NoGame), Seed(0), vec![agent]);
    job.setup.limit_turns(Some(0));
    job.isolated = true;
    Ok(worker.play(&job, drop)?.standings.swap_remove(0))
}
