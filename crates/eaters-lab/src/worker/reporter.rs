//! Telling the server what happens.

use std::collections::HashMap;

use eaters_arena::{
    Match, PlayerKind,
    process::{Outbox, Parent},
};
use eaters_game::{Finding, LabSupport, Problem, Seat};

use super::player_state::PlayerState;
use crate::{
    error::Result,
    page::{Controller, Note, Origin, PlayerCondition},
    protocol::{Report, Update},
};

pub(super) struct Reporter<'p, G: LabSupport> {
    pub(super) outbox: Outbox<'p, Update<G>>,
    pub(super) player_states: HashMap<String, PlayerState>,
}

pub(super) fn name_of<G: LabSupport>(game: &Match<G>, seat: Seat) -> &str {
    game.game().status(seat).unwrap_or_default().name
}

pub(super) fn seat_of<G: LabSupport>(game: &Match<G>, name: &str) -> Result<Seat> {
    let seat = game.players().map(|(seat, _)| seat).find(|&seat| name_of(game, seat) == name);
    Ok(seat.ok_or_else(|| format!("there is no player named {name}"))?)
}

/// A message with the paths in it as the user would type them where the lab was started.
pub(super) fn with_relative_paths(message: &impl ToString) -> String {
    eaters_wording::with_paths_from(
        &std::env::current_dir().unwrap_or_default(),
        &message.to_string(),
    )
}

impl<'p, G: LabSupport> Reporter<'p, G> {
    pub(super) fn new(parent: &'p Parent) -> Self {
        Self { outbox: Outbox::new(parent), player_states: HashMap::new() }
    }

    pub(super) fn player_state(&mut self, name: &str) -> &mut PlayerState {
        self.player_states.entry(name.to_owned()).or_default()
    }

    pub(super) fn trace(&mut self, name: &str, origin: Origin, text: &str) {
        if !text.trim().is_empty() {
            self.outbox.push(Update::Trace {
                name: name.to_owned(),
                origin,
                text: text.to_owned(),
            });
        }
    }

    /// Reports the turn that has just been played.
    pub(super) fn turn(&mut self, game: &Match<G>) {
        self.outbox.turn_played(game);
        self.collect_printed(game);
        for (seat, _) in game.players() {
            self.trace_findings(name_of(game, seat), &game.mistakes(seat));
        }
        // If the next turn hangs or crashes, this is the one that the user will want to go back to.
        self.outbox.flush();
    }

    pub(super) fn collect_printed(&mut self, game: &Match<G>) {
        for (seat, _) in game.players() {
            let printed = game.agent(seat).map(|agent| agent.take_printed()).unwrap_or_default();
            self.trace(name_of(game, seat), Origin::Soar, &printed);
        }
    }

    /// Examines every player, which takes a while if one has stalled.
    pub(super) fn report(&mut self, game: &Match<G>) -> Result<Report<G>> {
        let outcome = game.outcome()?;
        let ending = game.end().map(|_| outcome.ending());
        let mut report = Report { ending, ..Report::default() };
        for ((seat, player), standing) in game.players().zip(outcome.standings) {
            let agent = game.agent(seat);
            let awake = agent.as_ref().filter(|agent| !agent.is_halted());
            let decisions = agent.as_ref().map_or(Ok(0), |agent| agent.decisions())?;
            // New rules may well leave the substates at their first decision.
            let at_depth_limit = awake.map_or(Ok(false), |agent| agent.is_at_depth_limit())?
                && self.player_state(&standing.name).edited_at_decision != Some(decisions);
            self.trace_findings(&standing.name, &standing.findings);
            let state = self.player_state(&standing.name);
            let ignores_links =
                standing.findings.iter().any(|it| it.problem == Problem::UnusedLinks);
            let remarks = state.remarks.iter().map(|it| Note { turn: None, message: it.clone() });
            let notes = standing.findings.into_iter();
            let notes = notes.map(|it| Note { turn: it.turn, message: with_relative_paths(&it) });
            report.players.push(player.clone());
            report.conditions.push(PlayerCondition {
                name: standing.name,
                label: player.label.clone(),
                kind: match player.kind {
                    PlayerKind::Soar(_) => Controller::Soar,
                    PlayerKind::Human => Controller::Human,
                    _ => Controller::BuiltIn,
                },
                status: standing.status,
                at_depth_limit,
                ignores_links,
                decisions,
                breakpoints: state.breakpoints.clone(),
                watch_level: agent.map_or(Ok(0), |agent| agent.trace_level())?,
                load_error: state.load_error.clone(),
                findings: remarks.chain(notes).collect(),
            });
        }
        Ok(report)
    }

    /// Puts findings in a player's trace, each only once.
    fn trace_findings(&mut self, name: &str, findings: &[Finding]) {
        // Those with no turn come of loading, and the check has made them already.
        for finding in findings.iter().filter(|finding| finding.turn.is_some()) {
            if self.player_state(name).traced.insert((finding.problem, finding.turn)) {
                self.trace(name, Origin::Finding, &with_relative_paths(finding));
            }
        }
    }
}
