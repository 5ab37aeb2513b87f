//! Going back: a second worker, which has played the game again as far as an earlier turn.

use std::sync::{Arc, OnceLock};

use eaters_sandbox::lock;

use super::{Result, Server, recording::Recording, worker::Worker};
use crate::{
    error::{InternalError, RebuildError, RequestError, WorkerError},
    journal::Journal,
    page::Answer,
    protocol::{Command, Fingerprint, Query, Report, Response},
};

pub(super) struct Past {
    game_id: u64,
    turn: u32,
    journal: Journal,
    worker: Arc<Worker>,
    /// Whether the worker has come to that turn, once that is known.
    rebuilt: OnceLock<Result<(), RebuildError>>,
    /// How its players are doing, once that has been asked.
    report: OnceLock<Option<Report>>,
}

impl Server {
    /// Looks into an agent as it was after a turn, or else as it is.
    pub(super) fn look(&self, name: String, at: Query, turn: Option<u32>) -> Result<Answer> {
        let last = self.state().live.turn();
        let command = Command::Look { name, at };
        let response = match turn {
            Some(turn) if turn < last => self.past(turn)?.worker.ask(command)?,
            _ => self.ask(command)?,
        };
        Ok(response.into_pane().ok_or(InternalError::WrongAnswer)?)
    }

    /// What an agent would lose if the game went back to an earlier turn.
    pub(super) fn work_since(&self, name: String, turn: u32) -> Result<Answer> {
        let take_stock = Command::Look { name: name.clone(), at: Query::Inventory };
        let query = match self.past(turn)?.worker.ask(take_stock) {
            Ok(Response::Inventory(earlier)) => Query::WorkSince { earlier },
            // The agent has joined since.
            Err(RequestError::Worker(
                WorkerError::NoSuchPlayer(_) | WorkerError::NotAnAgent(_),
            )) => Query::Work,
            Ok(_) => return Err(InternalError::WrongAnswer.into()),
            Err(error) => return Err(error),
        };
        self.look(name, query, None)
    }

    /// Has the second worker come to an earlier turn, so that a view of that turn has its players.
    pub(super) fn visit(&self, turn: u32) -> Result {
        let last = self.state().live.turn();
        if turn < last {
            self.past(turn)?;
        }
        Ok(())
    }

    /// How the players were doing at an earlier turn, if the second worker has come to that turn.
    pub(super) fn past_report(&self, game_id: u64, turn: u32) -> Option<Report> {
        let past = lock(&self.past).clone()?;
        let is_there = matches!(past.rebuilt.get(), Some(Ok(())));
        if past.game_id != game_id || past.turn != turn || !is_there {
            return None;
        }
        let examine = || match past.worker.ask(Command::Examine) {
            Ok(Response::Report(report)) => Some(report),
            _ => None,
        };
        past.report.get_or_init(examine).clone()
    }

    /// Makes an earlier turn the present, and forgets those after it. Today's breakpoints stay.
    pub(super) fn go_back(&self, game_id: u64, turn: u32) -> Result {
        let live = Arc::clone(&self.state().live);
        // A second click comes when the first has already gone back.
        if live.number != game_id || turn >= live.turn() {
            return Ok(());
        }
        let past = self.past(turn)?;
        let exchanges = match past.worker.ask(Command::CatchUp) {
            Ok(Response::CaughtUp(exchanges)) => exchanges,
            Ok(_) => return Err(InternalError::WrongAnswer.into()),
            Err(RequestError::Worker(cause)) => {
                return Err(RequestError::CannotRewind { turn, cause });
            }
            // Another click has called this one off, or has already gone back.
            Err(_) if !self.is_kept(&past) => return Ok(()),
            Err(error) => return Err(error),
        };
        let recording = Arc::new(live.up_to(turn)?);
        let mut worker = lock(&self.worker);
        if lock(&self.past).take_if(|kept| Arc::ptr_eq(kept, &past)).is_none() {
            return Ok(());
        }
        if let Some(old) = worker.replace(Arc::clone(&past.worker)) {
            old.close();
        }
        let (take_over, conditions) = self.shared.change(|state| {
            for trace in state.traces.values_mut() {
                trace.truncate(turn);
            }
            state.live = recording;
            state.journal = past.journal.clone();
            state.journal.keep_exchanges(exchanges);
            state.running = false;
            state.notice = None;
            state.death = None;
            state.report.ending = None;
            (Command::TakeOver(state.settings, state.debugger), state.report.conditions.clone())
        });
        past.worker.go_live();
        drop(worker);
        self.command(take_over)?;
        self.restore_breakpoints(&conditions)
    }

    /// Ends the second worker, which holds as much memory as the first.
    pub(super) fn forget_past(&self) {
        if let Some(past) = lock(&self.past).take() {
            past.worker.close();
        }
    }

    /// Gives the second worker, once it has come to this turn.
    fn past(&self, turn: u32) -> Result<Arc<Past>> {
        let live = Arc::clone(&self.state().live);
        // The lock on the second worker is not held meanwhile, so another turn can call this off.
        let past = self.worker_for(&live, turn)?;
        let expected = Fingerprint::of(&live.after(Some(turn))?.game);
        if let Err(cause) = past.rebuilt.get_or_init(|| self.rebuild(&past, expected)) {
            past.worker.close();
            return Err(RequestError::CannotRebuild { turn, cause: cause.clone() });
        }
        Ok(past)
    }

    /// Gives the second worker if it is meant for this turn, or else starts one in its place.
    fn worker_for(&self, live: &Recording, turn: u32) -> Result<Arc<Past>> {
        let mut kept = lock(&self.past);
        if let Some(old) = kept.take_if(|past| past.game_id != live.number || past.turn != turn) {
            old.worker.close();
        }
        if let Some(past) = &*kept {
            return Ok(Arc::clone(past));
        }
        let journal = self.state().journal.up_to(turn);
        let journal =
            journal.map_err(|cause| RequestError::CannotRebuild { turn, cause: cause.into() })?;
        let (worker, _) = self.spawn_worker(None)?;
        let past = Past {
            game_id: live.number,
            turn,
            journal,
            worker,
            rebuilt: OnceLock::new(),
            report: OnceLock::new(),
        };
        Ok(Arc::clone(kept.insert(Arc::new(past))))
    }

    /// Whether this is still the second worker.
    fn is_kept(&self, past: &Arc<Past>) -> bool {
        lock(&self.past).as_ref().is_some_and(|kept| Arc::ptr_eq(kept, past))
    }

    fn rebuild(&self, past: &Arc<Past>, expected: Fingerprint) -> Result<(), RebuildError> {
        match past.worker.ask(Command::Rebuild(past.journal.clone())) {
            Ok(Response::Rebuilt(found)) if found == expected => Ok(()),
            Ok(_) => Err(WorkerError::Diverged.into()),
            Err(RequestError::Worker(cause)) => Err(cause.into()),
            Err(_) if self.is_kept(past) => Err(RebuildError::WorkerDied),
            Err(_) => Err(RebuildError::CalledOff),
        }
    }
}
