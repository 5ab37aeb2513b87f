//! Agents that stop themselves, in a game where each runs alone.

use eaters_game::{Finding, Game, Problem, Seat};
use soar_sml::RunEnd;

use super::{Match, stall};
use crate::error::PlayError;

impl<G: Game> Match<G> {
    /// Diagnoses an agent if it has just ended a run of its own, by a halt or an interrupt.
    pub(super) fn diagnose_stop(&mut self, seat: Seat, end: RunEnd) -> Result<(), PlayError> {
        let Some(soar) = self.participants[seat.0].soar() else { return Ok(()) };
        let problem = match end {
            _ if !soar.is_running() => Problem::Halt,
            RunEnd::Interrupted
                if !self.options.debugging && !soar.agent.is_at_depth_limit()? =>
            {
                Problem::Interrupt
            }
            _ => return Ok(()),
        };
        let turn = self.game.turn() + 1;
        let message = self.examining(seat, || {
            let verb = if problem == Problem::Halt { "Halted" } else { "Interrupted Soar" };
            let mut message = format!("{verb} on turn {turn}, and idled from then on.\n");
            let stuck = soar.agent.stuck()?;
            message.extend(stuck.iter().map(|stuck| format!("{stuck}\n")));
            let (stuck, link) = (stuck.as_ref(), &soar.link);
            let cause = stuck.map_or(problem, |stuck| stall::problem_of(stuck.impasse));
            message +=
                &stall::describe_situation(&soar.agent, link, &self.game, seat, stuck, cause)?
                    .to_string();
            Ok::<_, PlayError>(message.trim_end().to_owned())
        })?;
        self.working_on(seat, || soar.agent.park())?;
        let finding = Finding { problem, turn: Some(turn), message };
        match self.participants[seat.0].soar_mut() {
            Some(soar) if problem == Problem::Halt => soar.mistakes.insert(0, finding),
            Some(soar) => soar.stall = Some(finding),
            None => {}
        }
        Ok(())
    }
}
