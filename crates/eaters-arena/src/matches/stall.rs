//! The diagnosis of an agent that has stopped giving commands.

use soar_sml::{Agent, inspect::Impasse, rule::Rule};

use crate::{
    error::PlayError,
    finding::{Finding, Problem},
    game::{Game, Link, Seat},
};

/// Soar's explanation of why the agent has been silent since `turn`, followed by the game's.
pub(super) fn diagnose<G: Game>(
    agent: &Agent,
    link: &G::Link,
    game: &G,
    seat: Seat,
    turn: u32,
) -> Result<Finding, PlayError> {
    let stuck = agent.stuck()?;
    // With no world there are no commands to date it by, but each substate took one decision.
    let substates = stuck.as_ref().map_or(1, |stuck| stuck.substates as u32);
    let turn = if G::HAS_WORLD { turn } else { game.turn().saturating_sub(substates) + 1 };
    let (problem, explanation) = match stuck {
        Some(stuck) => (problem_of(stuck.impasse), stuck.to_string()),
        None if G::HAS_WORLD => (Problem::NoCommand, describe_busy(agent)?),
        None => {
            let impasse = agent.goal_stack()?.pop().and_then(|goal| goal.impasse);
            let text = "Its rules work in each substate, but only ever make another, until Soar \
                        stops them at `soar max-goal-depth`.";
            (impasse.map_or(Problem::StateNoChange, problem_of), text.to_owned())
        }
    };
    let message =
        format!("Stalled on turn {turn}. {explanation}\n{}", link.explain(problem, game, seat));
    Ok(Finding { problem, turn: Some(turn), message })
}

/// The diagnosis of an agent whose rules have not settled since `turn`.
pub(super) fn endless_elaboration(agent: &Agent, turn: u32) -> Result<Finding, PlayError> {
    let rules = agent.pending_rules()?;
    let rules: String = rules.iter().take(5).map(|rule| format!("\n  {rule}")).collect();
    let message = format!(
        "Stalled on turn {turn}. Its rules never stop firing, so Soar cuts a phase of every \
         decision short at `soar max-elaborations`. Waiting to fire or retract:{rules}\n\
         Hint: look for a rule that undoes its own condition, or that matches again on its own result."
    );
    Ok(Finding { problem: Problem::EndlessElaboration, turn: Some(turn), message })
}

/// A notice for an agent that has rules, none of which names either link.
pub(super) fn unused_links(agent: &Agent) -> Result<Option<Finding>, PlayError> {
    let rules = agent.rules()?;
    let uses_links = |rule: &Rule| {
        let text = rule.to_string();
        text.contains("input-link") || text.contains("output-link")
    };
    let message = "None of its rules uses the input link or the output link, so it cannot play a \
                   game.\nHint: to run it by itself, as plain Soar does, add `--game none`.";
    let notice = Finding { problem: Problem::UnusedLinks, turn: None, message: message.to_owned() };
    Ok((!rules.is_empty() && !rules.iter().any(uses_links)).then_some(notice))
}

fn problem_of(impasse: Impasse) -> Problem {
    match impasse {
        Impasse::StateNoChange => Problem::StateNoChange,
        Impasse::OperatorNoChange => Problem::OperatorNoChange,
        Impasse::Tie => Problem::OperatorTie,
        Impasse::Conflict | Impasse::ConstraintFailure => Problem::OperatorConflict,
    }
}

fn describe_busy(agent: &Agent) -> Result<String, PlayError> {
    let goals = agent.goal_stack()?;
    let latest = goals.iter().rev().find_map(|goal| goal.operator.as_ref());
    let latest = latest.map(|operator| format!(" The latest is {operator}.")).unwrap_or_default();
    Ok(format!(
        "It goes on selecting operators, but none of them gives a command that the game carries \
         out.{latest}"
    ))
}
