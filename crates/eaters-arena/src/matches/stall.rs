//! The diagnosis of an agent that has stopped giving commands.

use soar_sml::{Agent, inspect::Impasse};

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
    let (problem, explanation) = match agent.stuck()? {
        Some(stuck) => (problem_of(stuck.impasse), stuck.to_string()),
        None => (Problem::NoCommand, describe_busy(agent)?),
    };
    let message =
        format!("Stalled on turn {turn}. {explanation}\n{}", link.explain(problem, game, seat));
    Ok(Finding { problem, turn: Some(turn), message })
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
