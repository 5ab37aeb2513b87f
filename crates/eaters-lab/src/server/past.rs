//! Going back: a second worker, which has played the game again as far as an earlier turn.

use std::sync::{Arc, OnceLock};

use eaters_game::LabSupport;
use serde_json::Value;

use super::{
    Server,
    connection::{Connection, WORKER_GONE},
    lock,
};
use crate::{
    error::Result,
    journal::{Change, Journal},
    page::PlayerCondition,
    protocol::{Command, Query, fingerprint},
    worker::DIVERGED,
};

pub(super) struct Past<G: LabSupport> {
    game_id: u64,
    turn: u32,
    journal: Journal<G>,
    connection: Arc<Connection>,
    /// Why it is not that turn, if it is not.
    fault: OnceLock<Option<String>>,
}

impl<G: LabSupport> Server<G> {
    /// Looks into an agent as it was after a turn, or else as it is.
    pub(super) fn look(&self, name: String, at: Query, turn: Option<u32>) -> Result<Value> {
        let last = self.state().live.turn();
        match turn.filter(|&turn| turn < last) {
            Some(turn) => self.past(turn)?.connection.ask(Command::<G>::Look { name, at }),
            None => self.ask(Command::Look { name, at }),
        }
    }

    /// Makes an earlier turn the present, and forgets those after it. Today's breakpoints stay.
    pub(super) fn go_back(&self, game_id: u64, turn: u32) -> Result {
        let live = Arc::clone(&self.state().live);
        // As after a second click.
        if live.number != game_id || turn >= live.turn() {
            return Ok(());
        }
        let past = self.past(turn)?;
        let recording = Arc::new(live.up_to(turn)?);
        let mut connection = lock(&self.connection);
        if lock(&self.past).take_if(|it| Arc::ptr_eq(it, &past)).is_none() {
            return Ok(());
        }
        connection.replace(Arc::clone(&past.connection)).inspect(|old| old.close());
        let (settings, debugger, conditions) = self.shared.change(|state| {
            state.traces.values_mut().for_each(|trace| trace.truncate(turn));
            let undone = state.journal.typed_after(&past.journal);
            if let Some(trace) = undone.and_then(|typed| state.traces.get_mut(&typed.name)) {
                trace.drop_last_typed();
            }
            (state.live, state.journal) = (recording, past.journal.clone());
            (state.running, state.notice, state.death) = (false, None, None);
            state.report.ending = None;
            (state.settings, state.debugger, state.report.conditions.clone())
        });
        past.connection.go_live();
        drop(connection);
        self.ask(Command::TakeOver(settings, debugger))?;
        self.restore_breakpoints(conditions)
    }

    /// Gives a new worker's agents the breakpoints that they had in the old one.
    pub(super) fn restore_breakpoints(&self, before: Vec<PlayerCondition>) -> Result {
        let now = self.state().report.conditions.clone();
        for PlayerCondition { name, label, breakpoints, .. } in before {
            if now
                .iter()
                .any(|it| it.name == name && it.label == label && it.breakpoints != breakpoints)
            {
                self.change(Change::SetBreakpoints(name, breakpoints))?;
            }
        }
        Ok(())
    }

    /// Ends the second worker, which holds as much memory as the first.
    pub(super) fn forget_past(&self) {
        lock(&self.past).take().inspect(|past| past.connection.close());
    }

    fn past(&self, turn: u32) -> Result<Arc<Past<G>>> {
        let cannot = |why: &str| format!("Turn {turn} cannot be rebuilt exactly: {why}.");
        let live = Arc::clone(&self.state().live);
        let mut slot = lock(&self.past);
        let past = match &*slot {
            Some(past) if (past.game_id, past.turn) == (live.number, turn) => Arc::clone(past),
            _ => {
                slot.take().inspect(|old| old.connection.close());
                let journal = self.state().journal.up_to(turn).map_err(|why| cannot(&why))?;
                let (connection, _) = self.spawn_worker(None)?;
                let (game_id, fault) = (live.number, OnceLock::new());
                Arc::clone(slot.insert(Arc::new(Past {
                    game_id,
                    turn,
                    journal,
                    connection,
                    fault,
                })))
            }
        };
        // A request for another turn must be able to end this one.
        drop(slot);
        let expected = fingerprint(&live.after(Some(turn))?.game);
        let rebuild = || match past.connection.ask(Command::Rebuild(past.journal.clone())) {
            Ok(found) => (found != expected).then(|| cannot(DIVERGED)),
            Err(cause) if cause.0 != WORKER_GONE => Some(cannot(&cause.0)),
            Err(_) if lock(&self.past).as_ref().is_some_and(|it| Arc::ptr_eq(it, &past)) => {
                Some(cannot("Soar hung or crashed on the way"))
            }
            Err(_) => Some(format!("Going back to turn {turn} was called off.")),
        };
        match past.fault.get_or_init(rebuild) {
            Some(fault) => {
                past.connection.close();
                Err(fault.into())
            }
            None => Ok(past),
        }
    }
}
