//! The diagnosis of an agent that has stopped giving commands.

use eaters_game::{Finding, Problem, Seat};
use eaters_wording::list;
use soar_sml::{
    Agent, Stuck,
    inspect::{Impasse, Proposal},
    rule::{Action, PreferenceKind, Rule, Term},
    stuck::Cause,
};

use super::soar::SoarPlayer;
use crate::{
    error::PlayError,
    games::{AnyGame, GameName},
};

/// No more goals than this are named. It is more than any hierarchy that was written on purpose has.
const SHOWN_GOALS: usize = 8;

impl SoarPlayer {
    /// Says why the agent has stalled. If it has a world, it has been silent since `silent_since`.
    pub(super) fn diagnose(
        &self,
        game: &AnyGame,
        seat: Seat,
        silent_since: u32,
    ) -> Result<Finding, PlayError> {
        if self.unsettled_decisions() > 0 {
            let turn = game.turn().saturating_sub(self.unsettled_decisions()) + 1;
            return max_elaborations(&self.agent, turn);
        }
        let stuck = self.agent.stuck()?;
        let (turn, about) = match &stuck {
            // With no world there are no commands to date it by.
            Some(stuck) if !game.info().has_world() => {
                let onset = self.history.onset(&self.agent, stuck)?;
                // Decisions before an init are turns of the game, but Soar counts them no more.
                let before_init = u64::from(game.turn()).saturating_sub(self.agent.decisions()?);
                let turn = u32::try_from(before_init + onset.decision).unwrap_or(u32::MAX);
                (turn, if onset.is_exact { "" } else { "about " })
            }
            _ => (silent_since, ""),
        };
        let (problem, explanation) = match &stuck {
            Some(stuck) => (problem_of(stuck), stuck.to_string()),
            None => (Problem::NoCommand, describe_busy(&self.agent)?),
        };
        let finding = Finding::new(
            problem,
            Some(turn),
            format!("Stalled on {about}turn {turn}. {explanation}"),
        );
        let mut finding = self.with_advice(finding, game, seat, stuck.as_ref())?;
        if turn == 1
            && let Some(hint) = other_game_hint(&self.agent, game.name())?
        {
            finding.hint = Some(hint);
        }
        Ok(finding)
    }

    /// Adds the goals that the agent is in, what it senses, and the game's hint if that applies.
    pub(super) fn with_advice(
        &self,
        finding: Finding,
        game: &AnyGame,
        seat: Seat,
        stuck: Option<&Stuck>,
    ) -> Result<Finding, PlayError> {
        let problem = match stuck {
            // What the game says of an operator that stays selected supposes that it was applied.
            Some(Stuck { cause: Cause::StaysSelected { applied_by, .. }, .. })
                if applied_by.is_empty() =>
            {
                Problem::NoCommand
            }
            Some(stuck) => problem_of(stuck),
            None => finding.problem,
        };
        let advice = self.link.explain(problem, game, seat);

        // The game's hints are about the top state's operators, so would be guesses in these cases.
        let is_looping = self.agent.max_elaborations()?.is_some_and(|overruns| overruns.is_ongoing);
        let depth = match stuck {
            Some(stuck) => stuck.goals.len(),
            None => self.agent.goals()?.len(),
        };
        let is_guess = is_looping || depth > 1 || problem == Problem::DepthLimit;
        let hint = if is_guess { None } else { advice.hint.map(str::to_owned) };
        let view = describe_goals(&self.agent)? + advice.situation.trim_end();
        let view = (!view.is_empty()).then(|| view.trim_end().to_owned());
        Ok(Finding { view, hint, ..finding })
    }
}

fn problem_of(stuck: &Stuck) -> Problem {
    match stuck.impasse {
        _ if matches!(stuck.cause, Cause::Recursion { .. }) => Problem::DepthLimit,
        Impasse::StateNoChange => Problem::StateNoChange,
        Impasse::OperatorNoChange => Problem::OperatorNoChange,
        Impasse::Tie => Problem::OperatorTie,
        Impasse::Conflict | Impasse::ConstraintFailure => Problem::OperatorConflict,
    }
}

/// Whether an agent is waiting on purpose: nothing has failed, and its lowest goal proposes `wait`.
pub(super) fn is_waiting(agent: &Agent) -> Result<bool, PlayError> {
    let Some(goal) = agent.goals()?.next_back().transpose()? else { return Ok(false) };
    let is_wait = |proposal: &Proposal| proposal.operator.name() == Some("wait");
    Ok(agent.proposals(goal.state)?.iter().any(is_wait) && agent.stuck()?.is_none())
}

/// A hint for an agent that tests the input which marks out another game, and never this one's.
fn other_game_hint(agent: &Agent, game: GameName) -> Result<Option<String>, PlayError> {
    let rules = agent.rules()?;
    let is_tested = |attribute: &&str| rules.iter().any(|rule| rule.tests_attribute(attribute));
    if game.info().typical_input.as_ref().is_some_and(is_tested) || !is_tested(&"input-link") {
        return Ok(None);
    }
    Ok(GameName::ALL.iter().map(|other| other.info()).find_map(|other| {
        let input = other.typical_input.filter(is_tested)?;
        Some(format!(
            "^{input} is input of {}. To play that, add `--game {}`.",
            other.title, other.name
        ))
    }))
}

/// A line that names the operators selected from the top state down, if one was selected in the
/// substate of another.
fn describe_goals(agent: &Agent) -> Result<String, PlayError> {
    let mut names = Vec::new();
    for goal in agent.goals()?.take(SHOWN_GOALS) {
        let goal = goal?;
        let (None | Some(Impasse::OperatorNoChange), Some(operator)) =
            (goal.impasse, goal.operator)
        else {
            break;
        };
        names.push(operator.name().map_or(operator.id.to_string(), str::to_owned));
    }
    Ok(match names.len() {
        0 | 1 => String::new(),
        _ => format!("Its goals, from the top: {}.\n", names.join(" > ")),
    })
}

/// Says what an agent is doing that is in no impasse, and yet gives no command.
fn describe_busy(agent: &Agent) -> Result<String, PlayError> {
    let goals = agent.goal_stack()?;
    let mut text = match goals.last().and_then(|goal| Some((goal.state, goal.impasse?))) {
        Some((state, impasse)) => format!(
            "It has given no command that the game carries out since then, and is still at work in \
             the substate {state} ({impasse})."
        ),
        None if agent.decisions()? <= 1 => "Its one decision gave no command that the game carries out.".to_owned(),
        None => "It goes on selecting operators, but none of them gives a command that the game carries out.".to_owned(),
    };
    if let Some(operator) = goals.iter().rev().find_map(|goal| goal.operator.as_ref()) {
        text += &format!(" The latest is {operator}.");
    }
    let unfired = unfired_rules(agent)?;
    if !unfired.is_empty() {
        text += &format!("\nThese rules have never fired: {unfired}.");
    }
    let slips = agent.slips()?;
    if !slips.0.is_empty() {
        text += &format!("\n{slips}");
    }
    Ok(text)
}

/// Lists the rules that have never fired, other than Soar's default rules.
fn unfired_rules(agent: &Agent) -> Result<String, PlayError> {
    let mut unfired = agent.firing_counts()?;
    unfired.retain(|(rule, count)| {
        *count == 0 && agent.rule(&rule.name).is_ok_and(|rule| !rule.is_default && !rule.is_chunk)
    });
    unfired.sort_by(|(one, _), (other, _)| one.location.cmp(&other.location));
    Ok(list(unfired.into_iter().map(|(rule, _)| rule), "and"))
}

/// The diagnosis of an agent whose rules have not settled since `turn`.
fn max_elaborations(agent: &Agent, turn: u32) -> Result<Finding, PlayError> {
    let account =
        agent.max_elaborations()?.map(|overruns| overruns.to_string()).unwrap_or_default();
    let waiting = list(agent.pending_rules()?, "and");
    let cause =
        format!("Stalled on turn {turn}. {account}\nWaiting to fire or retract: {waiting}.");
    Ok(Finding::new(Problem::MaxElaborations, Some(turn), cause))
}

/// What the rules show of why commands of this name stay on the output link.
pub(super) fn removal_hint(agent: &Agent, command: &str) -> Result<String, PlayError> {
    let removes = |action: &Action| {
        let Action::Make(make) = action else { return false };
        make.preference == PreferenceKind::Reject
            && !matches!(&make.attribute, Term::Constant(name) if name.as_str() != Some(command))
    };
    let mut rules = agent.rules()?;
    rules.retain(|rule| rule.actions.iter().any(removes));
    if rules.is_empty() {
        return Ok(format!(
            "no rule removes a ^{command}. Add one that does, once it has a ^status."
        ));
    }
    Ok(format!(
        "remove a command once it has a ^status. If {} should be doing that, look for a typo in it, \
         or run `eaters check`.",
        list(rules.iter().map(Rule::to_ref), "or")
    ))
}

/// A notice for an agent that has rules, none of which names either link.
pub(super) fn unused_links(agent: &Agent) -> Result<Option<Finding>, PlayError> {
    let rules = agent.rules()?;
    let uses_links =
        |rule: &Rule| rule.tests_attribute("input-link") || rule.tests_attribute("output-link");
    if rules.is_empty() || rules.iter().any(uses_links) {
        return Ok(None);
    }
    let cause =
        "None of its rules uses the input link or the output link, so it cannot play a game.";
    let notice = Finding::new(Problem::UnusedLinks, None, cause);
    Ok(Some(notice.with_hint("to run it by itself, as plain Soar does, add `--game none`.")))
}
