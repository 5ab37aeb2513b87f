//! Coming to an earlier turn of another worker's game, and playing on from there.

use std::rc::Rc;

use eaters_arena::process::Outbox;
use eaters_game::{LabSupport, Seat};
use serde_json::Value;

use super::{
    player_state::Files,
    recorder::{Script, checksum},
    reporter::name_of,
    run_state::RunState,
    session::Session,
};
use crate::{
    error::Result,
    journal::{Entry, Journal},
    page::{Origin, Settings},
    protocol::fingerprint,
};

pub(crate) const DIVERGED: &str = "the agents did something else when it was played again";

impl<G: LabSupport> Session<'_, G> {
    pub(super) fn rebuild(&mut self, journal: Journal<G>) -> Result<Value> {
        let Journal { entries, game_start, checksums, is_cut_short, .. } = journal;
        let last_turn = entries.last().and_then(|entry| entry.stop).map(|stop| stop.turn);
        let (mut expected, count) = (checksums.last().copied(), entries.len());
        let last_pause = entries.iter().rposition(|entry| entry.checksum.is_some());
        for (index, entry) in entries.into_iter().enumerate() {
            let is_in_game = index >= game_start;
            let script = Script {
                typed: entry.typed.clone().into(),
                stop: entry.stop,
                expected: expected.take_if(|_| is_in_game),
                last_turn: last_turn.filter(|_| is_in_game),
            };
            self.scheduler.recorder.script = Some(script);
            let is_in_step = index == 0 || entry.turn == self.game.game().turn();
            self.suspend_traces(true)?;
            let at_pause = entry.checksum.filter(|_| Some(index) == last_pause);
            if !is_in_step
                || !self.repeat(entry)?
                || at_pause.is_some() && at_pause != Some(checksum(&self.game)?.value)
            {
                return Err(DIVERGED.into());
            }
            expected =
                expected.or(self.scheduler.recorder.script.take().and_then(|it| it.expected));
            // What a run printed on its way to an earlier stop is not in the trace of that turn yet.
            if index + 1 < count || !is_cut_short {
                self.scheduler.reporter.collect_printed(&self.game);
            }
        }
        self.scheduler.recorder.script = None;
        self.suspend_traces(false)?;
        if expected.is_some() { Err(DIVERGED.into()) } else { Ok(fingerprint(self.game.game())) }
    }

    fn suspend_traces(&self, suspend: bool) -> Result {
        let mut agents = self.game.players().filter_map(|(seat, _)| self.game.agent(seat));
        Ok(agents.try_for_each(|agent| agent.suspend_trace(suspend))?)
    }

    /// Makes a change again, and says whether it took the same from outside.
    fn repeat(&mut self, Entry { change, io, pressed, loaded, .. }: Entry<G>) -> Result<bool> {
        pressed.into_iter().for_each(|(seat, action)| self.game.press(seat, action));
        let io_log = Rc::clone(&self.scheduler.recorder.io_log);
        // A change that is refused was refused the first time, or else the checks will tell.
        let is_same = io_log.replay(io, || self.apply(change)).is_some();
        self.scheduler.state.settle(None)?;
        self.scheduler.state = RunState::Stopped;
        self.scheduler.time(&self.game, None);
        self.take_hits();
        for (name, stamps) in loaded {
            self.scheduler.reporter.player_state(&name).files = Files::as_stamped(stamps);
        }
        Ok(is_same)
    }

    /// Becomes the lab's worker. Files that have been saved since that turn are then reloaded.
    pub(super) fn take_over(&mut self, settings: Settings, debugger: Option<u16>) -> Result {
        let seats: Vec<Seat> = self.game.players().map(|(seat, _)| seat).collect();
        let printed = seats.iter().map(|&seat| self.game.agent(seat).map(|it| it.take_printed()));
        let printed: Vec<_> = printed.collect();
        // The traces have all that is found here already, so only what is new from now on is sent.
        seats.iter().try_for_each(|&seat| self.check(seat))?;
        self.scheduler.reporter.report(&self.game)?;
        self.scheduler.reporter.outbox = Outbox::new(self.scheduler.parent);

        let note = format!("Went back to turn {}.", self.game.game().turn());
        for (seat, printed) in seats.into_iter().zip(printed) {
            let Some(printed) = printed else { continue };
            self.scheduler.reporter.trace(name_of(&self.game, seat), Origin::Soar, &printed);
            self.scheduler.reporter.trace(name_of(&self.game, seat), Origin::Lab, &note);
            let files = &self.scheduler.reporter.player_state(name_of(&self.game, seat)).files;
            if !settings.reload_on_save && files.have_changed() {
                let note =
                    "It has the rules that it had then. Reload gives it its files as they are now.";
                self.scheduler.reporter.trace(name_of(&self.game, seat), Origin::Lab, note);
            }
        }
        (self.scheduler.settings, self.scheduler.hit) = (settings, None);
        self.open_relay(debugger)
    }
}
