//! Examining the players, to tell the server how they are doing.

use eaters_arena::{Match, Player, PlayerKind, Standing};
use eaters_game::{Problem, Seat, Status};

use super::{Result, player_state::PlayerState};
use crate::page::{Controller, Note, PlayerCondition};

/// How the player in a seat is doing, given its standing and what the worker remembers of it.
pub(super) fn condition(
    game: &Match,
    seat: Seat,
    player: &Player,
    standing: Standing,
    state: &PlayerState,
) -> Result<PlayerCondition> {
    let ignores_links =
        standing.findings.iter().any(|finding| finding.problem == Problem::UnusedLinks);
    let of_rules = state.remarks.iter().map(|remark| Note { turn: None, message: remark.clone() });
    let of_play = (standing.findings.iter())
        .map(|finding| Note { turn: finding.turn, message: finding.to_string() });
    let mut condition = PlayerCondition {
        findings: of_rules.chain(of_play).collect(),
        name: standing.name,
        label: player.label.clone(),
        kind: match player.kind {
            PlayerKind::Soar(_) if game.agent(seat).is_some() => Controller::Soar,
            PlayerKind::Human => Controller::Human,
            PlayerKind::Soar(_) => Controller::Opponent,
            PlayerKind::Bot(_) => Controller::BuiltIn,
        },
        status: standing.status,
        at_depth_limit: false,
        is_stuck_at_interrupt: false,
        ignores_links,
        decisions: 0,
        watch_level: 0,
        breakpoints: state.breakpoints.clone(),
        load_error: state.load_error.clone(),
    };
    if let Some(agent) = game.agent(seat) {
        condition.decisions = agent.decisions()?;
        condition.watch_level = agent.trace_level()?;
        // New rules may well leave the substates at their first decision.
        let has_new_rules = state.edited_at_decision == Some(condition.decisions);
        condition.at_depth_limit =
            !agent.is_halted() && !has_new_rules && agent.is_at_depth_limit()?;
        // An interrupt is no fault in the lab, but the impasse that prompted it may be one.
        if let Some((decisions, interrupt)) = &state.interrupt
            && *decisions == condition.decisions
            && condition.status == Status::Playing
            && !has_new_rules
            && let Some(stuck) = agent.stuck_when_stopped()?
        {
            condition.findings.push(Note { turn: None, message: format!("{interrupt}\n{stuck}") });
            condition.is_stuck_at_interrupt = true;
        }
    }
    Ok(condition)
}
