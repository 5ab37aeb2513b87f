//! Writing the journal as the game is played, or following it as the game is rebuilt.

use std::rc::Rc;

use eaters_arena::{Match, SharedSimulator};
use eaters_sandbox::Outbox;
use soar_sml::host::IoLog;

use super::{
    Scheduler,
    recorder::{Script, checksum},
    run_state::RunState,
};
use crate::{
    error::WorkerError,
    journal::{Change, Checksum},
    page::Settings,
    protocol::Update,
    worker::{Result, agents, name_of, player_state::Files},
};

/// While turns are repeated, the time that an agent may take starts again after this many.
const TURNS_PER_TIMEOUT: u32 = 64;

impl Scheduler<'_> {
    /// The log through which Soar's commands take all that they need from outside.
    pub(in crate::worker) fn io_log(&self) -> Rc<IoLog> {
        self.recorder.io_log()
    }

    /// The world's program, in a game that has one.
    pub(in crate::worker) fn simulator(&self) -> &SharedSimulator {
        &self.simulator
    }

    /// Starts a change's entry in the journal. The server has the change already if it sent it.
    pub(in crate::worker) fn begin_change(
        &mut self,
        game: &Match,
        id: Option<u64>,
        change: &Change,
    ) {
        self.recorder.begin(change);
        let turn = game.game().turn();
        self.send(match id {
            Some(id) => Update::BeganRequest { id, turn },
            None => Update::BeganOwnChange { change: change.clone(), turn },
        });
    }

    pub(in crate::worker) fn end_change(&mut self, game: &Match) {
        self.recorder.log_end(game);
        self.send_log();
    }

    /// Watches the files that a player has just been loaded from.
    pub(in crate::worker) fn watch(&mut self, name: &str, files: Files) {
        self.recorder.log_load(name, files.stamps().to_vec());
        self.player(name).files = files;
    }

    pub(in crate::worker) fn is_rebuilding(&self) -> bool {
        self.recorder.has_script()
    }

    /// Has the runs of the next change do as they did the first time.
    pub(in crate::worker) fn begin_script(&mut self, script: Script) {
        self.recorder.begin_script(script);
    }

    /// Ends a change that was repeated, and gives the checksum of a turn that it did not reach.
    pub(in crate::worker) fn end_script(&mut self, game: &Match) -> Result<Option<Checksum>> {
        self.state.after_run(None)?;
        self.time(game, None);
        self.take_hits(game);
        self.state = RunState::Stopped;
        Ok(self.recorder.end_script())
    }

    /// Fails unless working memory has this checksum.
    pub(in crate::worker) fn expect_checksum(&self, game: &Match, expected: u64) -> Result {
        if checksum(game)?.value == expected { Ok(()) } else { Err(WorkerError::Diverged) }
    }

    /// Starts to serve the page. Its traces have all that has been found so far, so that is dropped.
    pub(in crate::worker) fn take_over(&mut self, game: &Match, settings: Settings) -> Result {
        self.examine(game)?;
        self.outbox = Outbox::new(self.parent);
        self.settings = settings;
        self.report_players(game);
        Ok(())
    }

    /// Tells the journal that an outside debugger has had a hand in the game, unless it knows.
    pub(super) fn note_outsider(&mut self, game: &Match) {
        if !self.recorder.knows_of_outsider() {
            self.begin_change(game, None, &Change::Outside);
        }
    }

    pub(super) fn send_log(&mut self) {
        let log = self.recorder.take_log();
        if !log.is_empty() {
            self.send(Update::Logged(log));
        }
        let exchanges = self.simulator.borrow_mut().take_exchanges();
        if !exchanges.is_empty() {
            self.send(Update::Exchanged(exchanges));
        }
        let difference = self.simulator.borrow_mut().take_difference();
        if let Some(difference) = difference {
            self.send(Update::Notice(format!("Since the game went back, {difference}.")));
        }
    }

    /// Puts the turn that has just been played in the journal.
    pub(super) fn record_turn(&mut self, game: &Match) -> Result {
        self.recorder.log_keys(game);
        self.send_log();
        if let Some(checksum) = self.recorder.checksum_if_due(game)? {
            self.send(Update::Checksum(checksum));
        }
        Ok(())
    }

    /// Checks a turn on the way to an earlier one of another worker's, and drops what it printed.
    pub(super) fn check_repeated_turn(&mut self, game: &Match) -> Result {
        let is_last = self.recorder.check_turn(game)?;
        if game.game().turn().is_multiple_of(TURNS_PER_TIMEOUT) {
            self.renew_limits();
        }
        for (seat, agent) in agents(game) {
            self.search_written(seat, &agent.take_printed());
            if is_last {
                self.player(name_of(game, seat)).timetags.update(&agent)?;
            }
        }
        Ok(())
    }
}
