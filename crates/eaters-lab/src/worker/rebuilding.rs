//! Coming to an earlier turn of another worker's game, and playing on from there.

use super::{Result, agents, name_of, player_state::Files, scheduler::Script, session::Session};
use crate::{
    error::WorkerError,
    journal::{Change, Checksum, Entry, Journal},
    page::{Origin, Settings},
    protocol::Fingerprint,
};

impl Session<'_> {
    /// Does all that is in a journal, and fails if the agents do anything else than they did then.
    pub(super) fn rebuild(&mut self, journal: Journal) -> Result<Fingerprint> {
        let Journal { entries, game_start, checksums, exchanges, .. } = journal;
        self.scheduler.simulator().borrow_mut().follow(exchanges);
        let last_turn = entries.last().and_then(|entry| entry.log.stop).map(|stop| stop.turn);
        // A checksum tells of the turns before it too, so only the last of each kind is compared.
        let last_pause = entries.iter().rposition(|entry| entry.log.final_checksum.is_some());
        let mut expected = checksums.last().copied();
        for (index, entry) in entries.into_iter().enumerate() {
            if index > 0 && entry.turn != self.game.game().turn() {
                return Err(WorkerError::Diverged);
            }
            let final_checksum = entry.log.final_checksum;
            if index < game_start {
                self.repeat(entry, None, None)?;
            } else {
                expected = self.repeat(entry, expected, last_turn)?;
            }
            if let Some(checksum) = final_checksum
                && Some(index) == last_pause
            {
                self.scheduler.expect_checksum(&self.game, checksum)?;
            }
        }
        self.suspend_traces(false)?;
        if expected.is_some() {
            return Err(WorkerError::Diverged);
        }
        Ok(Fingerprint::of(self.game.game()))
    }

    /// Becomes the lab's worker. Files that have been saved since that turn are then reloaded.
    pub(super) fn take_over(&mut self, settings: Settings, debugger: Option<u16>) -> Result {
        self.scheduler.trace_printed(&self.game);
        self.check_all()?;
        self.scheduler.take_over(&self.game, settings)?;

        let note = format!("Went back to turn {}.", self.game.game().turn());
        for (seat, agent) in agents(&self.game) {
            let name = name_of(&self.game, seat);
            self.scheduler.trace(name, Origin::Lab, &note);
            for error in agent.resume_logs() {
                self.scheduler.trace(name, Origin::Error, &error.to_string());
            }
            if !settings.reload_on_save && self.scheduler.player(name).files.have_changed() {
                let note =
                    "It has the rules that it had then. Reload gives it its files as they are now.";
                self.scheduler.trace(name, Origin::Lab, note);
            }
        }
        self.open_relay(debugger)
    }

    /// Makes a change again. Gives the `expected` checksum back, unless one of its turns had it.
    fn repeat(
        &mut self,
        Entry { change, log, .. }: Entry,
        expected: Option<Checksum>,
        last_turn: Option<u32>,
    ) -> Result<Option<Checksum>> {
        let typed = log.typed.into();
        self.scheduler.begin_script(Script { typed, stop: log.stop, expected, last_turn });
        self.suspend_traces(true)?;
        for (seat, action) in log.pressed {
            self.game.press(seat, action);
        }
        // Nobody will be blamed for a turn that has been played before.
        let is_run = matches!(change, Change::Play);
        if is_run {
            self.game.tell_agents_apart(false)?;
            self.scheduler.pool_time(agents(&self.game).count());
        }
        // A change that is refused was refused the first time, or else the checks will tell.
        if self.scheduler.io_log().replay(log.io, || self.apply(change)).is_none() {
            return Err(WorkerError::Diverged);
        }
        if is_run {
            self.game.tell_agents_apart(true)?;
            self.scheduler.pool_time(1);
        }
        for (name, stamps) in log.loaded {
            self.scheduler.player(&name).files = Files::as_stamped(stamps);
        }
        self.scheduler.end_script(&self.game)
    }

    pub(super) fn suspend_traces(&self, suspend: bool) -> Result {
        for (_, agent) in agents(&self.game) {
            agent.suspend_trace(suspend)?;
        }
        Ok(())
    }
}
