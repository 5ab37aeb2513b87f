//! Testing an agent against a scenario.

mod case_runner;
mod coverage;
mod result;

use std::{
    collections::HashSet,
    convert::Infallible,
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{
    Job, PlayError, Player, PlayerKind, Source, WorkerHandle, WorkerPool,
    harness::{ConditionResult, Harness},
    process::Limits,
    types::NoGame,
};
use eaters_game::Game;
use eaters_grid::Seed;

use self::case_runner::{CaseRunner, Games};

pub use self::coverage::{Coverage, RuleFirings};
pub use self::result::{Breakdown, CaseResult, FailedGame, Report, Verdict};
use crate::{scenario::Scenario, submission::Candidate};

/// The settings of a test that are not in the scenario file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// Each game's seed is a hash of this, its case's name and its number.
    pub seed: Seed,
    /// Seeds to play in each case, in place of those.
    pub game_seeds: Vec<Seed>,
    /// What an agent may use. Without a time for a game here, each case has its own.
    pub limits: Limits,
    /// Soar's trace level in the game that is shown for a failure.
    pub trace: Option<u8>,
    /// Whether [`Exam::test`] counts each rule's firings.
    pub coverage: bool,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            seed: Seed(1),
            game_seeds: Vec::new(),
            limits: Limits::default(),
            trace: None,
            coverage: false,
        }
    }
}

/// A scenario and its settings, against which any number of agents can be tested.
#[derive(Debug)]
pub struct Exam<'a, G: Game> {
    pub(crate) host: &'a WorkerPool,
    pub(crate) scenario: &'a Scenario<G>,
    pub(crate) conditions: &'a Conditions,
}

impl<'a, G: Game> Exam<'a, G> {
    /// An exam whose opponents are known to load.
    ///
    /// # Errors
    /// If one does not, or Soar cannot use a condition on working memory.
    pub fn new(
        host: &'a WorkerPool,
        scenario: &'a Scenario<G>,
        conditions: &'a Conditions,
    ) -> Result<Self, PlayError> {
        let mut seen = HashSet::new();
        for agent in
            scenario.opponents().filter(|it| it.source().is_some() && seen.insert(&it.label))
        {
            let mut job = Job::new(G::Setup::default(), Seed(0), vec![agent.clone()]);
            job.isolated = true;
            host.worker().check(&job)?;
        }
        check_conditions(host, scenario)?;
        Ok(Self { host, scenario, conditions })
    }

    /// Tests one agent, with up to `jobs` games at once, and records a game of each failure.
    /// `progress` is called with the number of games done and the total.
    ///
    /// # Errors
    /// If Soar does not work even with a faultless agent.
    pub fn test(
        &self,
        candidate: &Candidate<G>,
        jobs: NonZeroUsize,
        progress: impl Fn(usize, usize),
    ) -> Result<Report, PlayError> {
        let path = self.scenario.path.to_string_lossy();
        let runners = self.runners([&path, &candidate.argument]);
        let agent = match &candidate.player {
            Ok(agent) => agent,
            Err(error) => return Ok(self.unplayable_report(&error.to_string())),
        };
        let games = self.play_in_parallel(&runners, agent, jobs, progress);
        if agent.source().is_some()
            && games.iter().any(|it| it.breakdown() == Some(Breakdown::NotPlayed))
        {
            self.host.soar_version()?;
        }
        let mut coverage = Coverage::default();
        games.iter().for_each(|games| coverage.merge(&games.coverage));
        let coverage = coverage.with_paths(|file| candidate.own_path(file));
        let mut cases = Vec::new();
        let finish_case = |worker: &mut WorkerHandle<G>,
                           (runner, games): (&CaseRunner<'_, G>, Games)| {
            let mut result = runner.result(&games);
            self.record(worker, runner, agent, &mut result);
            result
        };
        let Ok(()) = self.host.spread(jobs, runners.iter().zip(games), finish_case, |result| {
            cases.push(result);
            Ok::<_, Infallible>(())
        });
        Ok(Report { coverage, ..self.report(&mut self.host.worker(), candidate, cases) })
    }

    fn play_in_parallel(
        &self,
        runners: &[CaseRunner<'_, G>],
        agent: &Player<G>,
        jobs: NonZeroUsize,
        progress: impl Fn(usize, usize),
    ) -> Vec<Games> {
        let mut parts = Vec::new();
        for (case, runner) in runners.iter().enumerate() {
            let seeds = runner.seeds();
            let together = if runner.case.training > 0 { seeds.len() } else { 1 };
            parts.extend(seeds.chunks(together).map(|seeds| (case, seeds.to_vec())));
        }
        // A case ends at its first error, so its later games are skipped.
        let first_error_at: Vec<_> = runners.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let play = |worker: &mut WorkerHandle<G>,
                    (part, (case, seeds)): (usize, &(usize, Vec<Seed>))| {
            if first_error_at[*case].load(Relaxed) < part {
                return (part, Games::default());
            }
            let runner = &runners[*case];
            let job = runner.job(agent, false);
            let games = self.with_worker(worker, runner, |it| runner.play(it, job, seeds));
            if games.breakdown().is_some() {
                first_error_at[*case].fetch_min(part, Relaxed);
            }
            (part, games)
        };
        let (mut done, total) = (0, parts.iter().map(|(_, seeds)| seeds.len()).sum());
        let mut all: Vec<_> = runners.iter().map(|_| Games::default()).collect();
        let Ok(()) = self.host.spread(jobs, parts.iter().enumerate(), play, |(part, games)| {
            all[parts[part].0].extend(games);
            done += parts[part].1.len();
            progress(done, total);
            Ok::<_, Infallible>(())
        });
        all
    }

    /// Tests one agent of many, a game at a time, and records its first failure that is not hidden.
    pub(crate) fn grade(&self, worker: &mut WorkerHandle<G>, candidate: &Candidate<G>) -> Report {
        let agent = match &candidate.player {
            Ok(agent) => agent,
            Err(error) => return self.unplayable_report(&error.to_string()),
        };
        let file = self.scenario.path.file_name().unwrap_or_default().to_string_lossy();
        let runners = self.runners([&file, &agent.label]);
        let mut cases: Vec<CaseResult> = Vec::new();
        let mut games = Games::default();
        for runner in &runners {
            if !games.failed_at_start() {
                let has_timed_out =
                    cases.iter().any(|case| case.error == Some(Breakdown::TimedOut));
                let job = runner.job(agent, has_timed_out);
                games =
                    self.with_worker(worker, runner, |it| runner.play(it, job, &runner.seeds()));
            }
            cases.push(runner.result(&games));
        }
        let mut results = runners.iter().zip(&mut cases);
        if let Some((runner, result)) = results.find(|(_, it)| !it.hidden && it.game.is_some()) {
            self.record(worker, runner, agent, result);
        }
        self.report(worker, candidate, cases)
    }

    fn runners<'s>(&'s self, command: [&'s str; 2]) -> Vec<CaseRunner<'s, G>> {
        let runner = |case| CaseRunner { case, conditions: self.conditions, command };
        self.scenario.cases.iter().map(runner).collect()
    }

    /// What an agent learns in one case must not reach another.
    fn with_worker<T>(
        &self,
        shared: &mut WorkerHandle<G>,
        runner: &CaseRunner<'_, G>,
        work: impl FnOnce(&mut WorkerHandle<G>) -> T,
    ) -> T {
        if runner.case.training > 0 { work(&mut self.host.worker()) } else { work(shared) }
    }

    fn record(
        &self,
        worker: &mut WorkerHandle<G>,
        runner: &CaseRunner<'_, G>,
        agent: &Player<G>,
        result: &mut CaseResult,
    ) {
        let has_timed_out = result.error == Some(Breakdown::TimedOut);
        if let Some(game) = &mut result.game {
            self.with_worker(worker, runner, |it| {
                runner.record(it, runner.job(agent, has_timed_out), game)
            });
        }
    }

    fn unplayable_report(&self, cause: &str) -> Report {
        let games = Games::load_failed("", cause);
        let cases = self.runners(["", ""]).iter().map(|runner| runner.result(&games)).collect();
        Report {
            title: self.scenario.title.clone(),
            cases,
            remarks: Vec::new(),
            coverage: Coverage::default(),
        }
    }

    fn report(
        &self,
        worker: &mut WorkerHandle<G>,
        candidate: &Candidate<G>,
        mut cases: Vec<CaseResult>,
    ) -> Report {
        let mut remarks = Vec::new();
        let failed = self.runners(["", ""]).into_iter().zip(&cases);
        let mut failed = failed.filter(|(_, result)| !result.hidden && result.game.is_some());
        if let (Some((runner, _)), Ok(agent)) = (failed.next(), &candidate.player)
            && agent.source().is_some()
            && let Ok(checked) = worker.check(&runner.job(agent, false))
        {
            remarks.extend(checked.findings.iter().map(ToString::to_string));
        }
        let unloaded = cases.iter_mut().filter(|case| case.error == Some(Breakdown::DidNotLoad));
        for cause in unloaded.flat_map(|case| &mut case.diagnosis) {
            *cause = candidate.explain_load_error(cause);
        }
        let texts = cases.iter_mut().flat_map(|case| {
            case.diagnosis.iter_mut().chain(case.game.iter_mut().map(|game| &mut game.printed))
        });
        texts.chain(&mut remarks).for_each(|text| *text = candidate.with_short_paths(text));
        Report { title: self.scenario.title.clone(), cases, remarks, coverage: Coverage::default() }
    }
}

/// Has Soar read a scenario's conditions, in an agent with no rules that takes no decision.
fn check_conditions<G: Game>(host: &WorkerPool, scenario: &Scenario<G>) -> Result<(), PlayError> {
    let memory: Vec<_> = scenario.conditions().cloned().collect();
    if memory.is_empty() {
        return Ok(());
    }
    let mut agent = Player::new("the conditions", PlayerKind::Soar(Source::Text(String::new())));
    agent.harness = Some(Box::new(Harness { memory, ..Harness::default() }));
    let mut job = Job::<NoGame>::new(Default::default(), Seed(0), vec![agent]);
    job.setup.turns = Some(0);
    let standing = host.worker().play(&job, drop)?.standings.swap_remove(0);
    let Some(observed) = standing.observed else {
        return Err(PlayError::Setup(
            scenario.condition_error(0, "this or a later one crashes it").to_string(),
        ));
    };
    observed.memory.iter().enumerate().try_for_each(|(index, result)| match result {
        ConditionResult::Invalid(reason) => {
            Err(PlayError::Setup(scenario.condition_error(index, reason).to_string()))
        }
        _ => Ok(()),
    })
}
