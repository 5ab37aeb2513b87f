//! Agents that stop themselves, by a halt or an interrupt.

use std::fmt;

use eaters_game::{Finding, Problem, Seat};
use eaters_wording::list;
use soar_sml::{RunEnd, rule::RuleRef, stuck::Cause};

use super::Match;
use crate::error::PlayError;

/// An agent has interrupted a run. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interrupt {
    /// The agent's name.
    pub agent: String,
    /// Its rules that did so.
    pub rules: Vec<RuleRef>,
}

impl fmt::Display for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} interrupted the run{}.", self.agent, by_rules(&self.rules))
    }
}

/// A phrase such as `, in the rule stop (a.soar:3)`, or nothing if there are no rules.
fn by_rules(rules: &[RuleRef]) -> String {
    match rules {
        [] => String::new(),
        [rule] => format!(", in the rule {rule}"),
        rules => format!(", in the rules {}", list(rules, "and")),
    }
}

impl Match {
    /// The agents whose rules have interrupted a run since this was last called.
    pub fn take_interrupts(&mut self) -> Result<Vec<Interrupt>, PlayError> {
        let mut interrupts = Vec::new();
        for soar in self.participants.iter_mut().filter_map(|participant| participant.soar_mut()) {
            let rules = soar.interrupts.take_rules(&soar.agent)?;
            if !rules.is_empty() {
                interrupts.push(Interrupt { agent: soar.agent.name().to_owned(), rules });
            }
        }
        Ok(interrupts)
    }

    /// Diagnoses an agent if it has just ended a run of its own, by a halt or an interrupt. This is
    /// for a game in which each agent runs alone.
    pub(super) fn diagnose_stop(&mut self, seat: Seat, end: RunEnd) -> Result<(), PlayError> {
        let Some(soar) = self.participants[seat.0].soar_mut() else { return Ok(()) };
        let is_interrupt = end == RunEnd::Interrupted && !self.options.debugging;
        let (problem, verb, rules) = if !soar.is_running() {
            (Problem::Halt, "Halted", soar.agent.halting_rules()?)
        } else if is_interrupt && !soar.agent.is_at_depth_limit()? {
            (Problem::Interrupt, "Interrupted Soar", soar.interrupts.take_rules(&soar.agent)?)
        } else {
            return Ok(());
        };
        let Some(soar) = self.participants[seat.0].soar() else { return Ok(()) };
        let turn = self.game.turn() + 1;
        let finding = self.examining(seat, || {
            let mut cause =
                format!("{verb} on turn {turn}{}, and idled from then on.", by_rules(&rules));
            let mut stuck = soar.agent.stuck_when_stopped()?;
            if let Some(stuck) = &mut stuck {
                // An agent that has stopped itself will not see the input that it might wait for.
                if let Cause::NothingToSelect { is_waiting, .. } = &mut stuck.cause {
                    *is_waiting = false;
                }
                cause += &format!("\n{stuck}");
            }
            soar.with_advice(
                Finding::new(problem, Some(turn), cause),
                &self.game,
                seat,
                stuck.as_ref(),
            )
        })?;
        self.working_on(seat, || soar.agent.park())?;
        match self.participants[seat.0].soar_mut() {
            Some(soar) if problem == Problem::Halt => soar.mistakes.0.insert(0, finding),
            Some(soar) => soar.stall = Some(finding),
            None => {}
        }
        Ok(())
    }
}
