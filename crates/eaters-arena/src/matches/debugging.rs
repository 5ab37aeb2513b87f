//! Where the agents stand after a turn, for a debugger that shows them beside the board.

use soar_sml::Phase;

use super::{Match, pace::Pace, participant::Participant};
use crate::error::PlayError;

impl Match {
    /// The phase before which the agents stand when a debugger has stopped them after a turn.
    pub fn resting_phase(&self) -> Result<Phase, PlayError> {
        let soar = self.participants.iter().find_map(Participant::soar);
        let Some(soar) = soar else { return Ok(Phase::Input) };
        if self.turn_ends_at_decision() {
            return Ok(Phase::Apply);
        }
        Ok(match soar.agent.stop_phase()? {
            Phase::Input if self.pace.waits_for_output() => Phase::Propose,
            phase => phase,
        })
    }

    /// Has each agent that waits at the start of a turn take in that turn's input. No rule fires.
    ///
    /// Agents that run one at a time must stop before their input phase, where their links would
    /// still show the turn before. Before the first turn they are left alone, so that the game is
    /// the same whenever the others join.
    pub fn take_in_input(&self) -> Result<(), PlayError> {
        // A test's conditions are tried on the game's last input.
        let is_end_of_test = self.is_test() && self.end().is_some();
        if !(self.pace.waits_for_output() || is_end_of_test) || self.game.turn() == 0 {
            return Ok(());
        }
        for soar in self.participants.iter().filter_map(Participant::soar) {
            if soar.is_thinking() && soar.decisions == 0 {
                soar.agent.take_in_input()?;
            }
        }
        Ok(())
    }

    /// Plays to the end as if there were no debugger, and drops what the agents print.
    pub fn play_unattended(&mut self) -> Result<(), PlayError> {
        let mut drop_printed = |this: &Self| {
            for soar in this.participants.iter().filter_map(Participant::soar) {
                soar.agent.take_printed();
            }
            true
        };
        let was_debugging = std::mem::replace(&mut self.options.debugging, false);
        // A worker examines the agents after each game, and these are to be left as its are.
        let played = self.play_while(&mut drop_printed).and_then(|_| self.outcome());
        self.options.debugging = was_debugging;
        drop_printed(self);
        played.map(drop)
    }

    /// Whether a turn ends as soon as its decision is made, and not with its output. With no world
    /// there is no output to wait for, and a debugger's turns are then Soar's own count.
    pub(super) fn turn_ends_at_decision(&self) -> bool {
        self.pace == Pace::Plain && self.options.debugging && !self.is_test()
    }

    /// Whether an agent is under test. Its runs then stop between decisions even in a debugger, so
    /// that it ends where the test did.
    pub(super) fn is_test(&self) -> bool {
        self.participants.iter().any(|participant| participant.player.harness.is_some())
    }
}
