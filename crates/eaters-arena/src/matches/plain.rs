//! Running an agent that has no world, as plain Soar does.

use std::time::{Duration, Instant};

use eaters_game::{End, Seat, Status};
use soar_sml::RunEnd;

use super::{
    Match,
    pace::Pace,
    participant::{Controller, Participant},
    soar::SoarPlayer,
};
use crate::error::PlayError;

/// A batch grows while it takes less than this, so that what the agent prints still comes promptly.
const BATCH_TIME: Duration = Duration::from_millis(5);
const MAX_BATCH: u32 = 4096;

impl Match {
    /// Plays to the end in batches of decisions, calling `after_batch` after each, since hearing of
    /// every decision would cost as much as a simple agent does. A hang or a crash is then only
    /// known to be somewhere in its batch. It stops early once the agent's rules fail to settle.
    pub(crate) fn play_in_batches(
        &mut self,
        mut after_batch: impl FnMut(&Self),
    ) -> Result<(), PlayError> {
        let Some(agent) = self.agent(Seat(0)) else { return Ok(()) };
        let mut size = 16;
        while self.end().is_none() && agent.elaboration_overruns() == 0 {
            let started = Instant::now();
            let soar = self.participants.first().and_then(Participant::soar);
            let until_look = soar.map_or(size, |soar| soar.decisions_until_look(self.game.turn()));
            let wanted = self.turns_left(size.min(until_look));
            let (taken, end) = self.working_on(Seat(0), || agent.run_unattended(wanted))?;
            // Only the last decision can have brought anything to take note of.
            for _ in 1..taken {
                self.advance()?;
            }
            if taken > 0 {
                self.end_decision()?;
            }
            after_batch(self);
            if end == RunEnd::Interrupted && agent.is_at_depth_limit()? {
                self.force_halt(Seat(0))?;
            }
            self.is_interrupted = end == RunEnd::Interrupted;
            let is_quick = started.elapsed() < BATCH_TIME;
            size = if is_quick { size * 2 } else { size / 2 }.clamp(1, MAX_BATCH);
        }
        Ok(())
    }

    fn turns_left(&self, at_most: u32) -> u32 {
        let mut game = self.game.clone();
        while game.turn() - self.game.turn() < at_most && game.end().is_none() {
            game.step(&[]);
        }
        game.turn() - self.game.turn()
    }

    /// A run ends as plain Soar's does: at an interrupt too, and with Soar's own
    /// count, which includes a decision that was made but did not get to its output phase.
    pub(super) fn end_plain_run(
        &mut self,
        end: RunEnd,
        go_on: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<(), PlayError> {
        let Some(soar) = self.participants.first_mut().and_then(Participant::soar_mut) else {
            return Ok(());
        };
        let is_interrupt = end == RunEnd::Interrupted && !self.options.debugging;
        if let Some(harness) = &mut soar.harness
            && is_interrupt
            && !soar.agent.is_at_depth_limit()?
        {
            harness.interrupt();
            return Ok(());
        }
        let is_runaway = soar.is_runaway() && !self.options.debugging;
        if (is_interrupt || end == RunEnd::Halted)
            && !self.options.debugging
            && soar.agent.decisions()? > self.game.turn().into()
            && self.game.end().is_none()
        {
            self.advance()?;
            go_on(self);
        }
        if is_runaway {
            self.force_halt(Seat(0))?;
        }
        self.is_interrupted |= is_interrupt;
        Ok(())
    }

    /// Why the run has ended, if it has. What the agent did comes before the limit of decisions.
    pub(super) fn plain_end(&self) -> Option<End> {
        let is_finished =
            |soar: &SoarPlayer| soar.harness.as_ref().is_some_and(|harness| harness.is_finished);
        match self.participants.first().map(|participant| &participant.controller) {
            Some(Controller::Soar(soar)) if soar.stall.is_some() => Some(End::Stalled),
            Some(Controller::Soar(soar)) if !soar.is_running() => Some(End::Halted),
            Some(Controller::Soar(soar)) if is_finished(soar) => Some(End::Interrupted),
            Some(Controller::Disqualified(Status::TimedOut, _)) => Some(End::TimedOut),
            Some(Controller::Disqualified(..)) => Some(End::Crashed),
            _ if self.is_interrupted => Some(End::Interrupted),
            _ => self.game.end(),
        }
    }

    pub(super) fn has_runaway(&self) -> bool {
        let mut agents = self.participants.iter().filter_map(Participant::soar);
        self.pace == Pace::Plain && !self.options.debugging && agents.any(SoarPlayer::is_runaway)
    }
}
