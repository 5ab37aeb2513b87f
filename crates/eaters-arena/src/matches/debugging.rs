//! Where the agents stand after a turn, for a debugger that shows them beside the board.

use eaters_game::Seat;
use soar_sml::{Agent, Phase, RunEnd};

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
            Phase::Input if self.pace.waits_for_output() || self.is_test() => Phase::Propose,
            phase => phase,
        })
    }

    /// Brings the agents' working memories up to date with the game, and says whether an `:interrupt`
    /// rule has come to match. No rule fires.
    ///
    /// An agent that is past its input phase has the latest input, unless `has_new_company`, which
    /// is to say that a player has just come or gone.
    pub fn take_in_input(&self, has_new_company: bool) -> Result<bool, PlayError> {
        // Agents that run one at a time stop before their input phase only because Soar makes them. A
        // test's conditions are tried on the game's last input.
        let is_end_of_test = self.is_test() && self.end().is_some();
        let begins_turn = (self.pace.waits_for_output() || is_end_of_test) && self.game.turn() > 0;
        let mut is_interrupted = false;
        for (participant, seat) in self.participants.iter().zip(Seat::all()) {
            let Some(soar) = participant.soar() else { continue };
            if begins_turn && soar.is_thinking() && soar.decisions == 0 {
                soar.agent.take_in_input()?;
            }
            if has_new_company || self.awaits_input(&soar.agent)? {
                let end = self.working_on(seat, || soar.agent.take_in_input_early())?;
                is_interrupted |= end == RunEnd::Interrupted;
            }
        }
        Ok(is_interrupted)
    }

    /// Whether an agent stands before its input phase, other than because the user has had it stop
    /// there. The Soar tutorial does that, to show a command that has no `^status` yet.
    fn awaits_input(&self, agent: &Agent) -> soar_sml::Result<bool> {
        if agent.next_phase()? != Phase::Input {
            return Ok(false);
        }
        Ok(self.is_test() || agent.decisions()? == 0 || agent.stop_phase()? != Phase::Input)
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
