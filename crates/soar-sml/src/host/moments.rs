//! Finding, in the middle of a run, the points at which a debugger's steps would have stopped.

use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::kernel::subscriptions::Subscriber;
use crate::kernel::{Kernel, Phase};

/// The phases in the order in which SML numbers them, each with the event that comes before it.
const PHASES: [(Phase, &str); 5] = [
    (Phase::Input, "before-input-phase"),
    (Phase::Propose, "before-propose-phase"),
    (Phase::Decide, "before-decide-phase"),
    (Phase::Apply, "before-apply-phase"),
    (Phase::Output, "before-output-phase"),
];

/// The phase that an event comes before, if it is such an event.
pub(crate) fn phase_begun_by(event: &[u8]) -> Option<Phase> {
    PHASES.iter().find(|(_, name)| name.as_bytes() == event).map(|&(phase, _)| phase)
}

fn numbered_phase(number: &str) -> Result<Phase> {
    let phase = number.trim().parse().ok().and_then(|index: usize| PHASES.get(index));
    let unknown = || Error::Command(format!("expected a phase from Soar, not {number:?}"));
    phase.map(|&(phase, _)| phase).ok_or_else(unknown)
}

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Kernel {
    /// Has each agent that is made from now on remember what a debugger needs: its first input,
    /// and the commands in its files.
    pub fn keep_records(&self) {
        self.session.keeps_records.set(true);
    }
}

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// The phase that it will run next.
    pub fn next_phase(&self) -> Result<Phase> {
        let arguments = [(c"agent", self.name()), (c"value", "phase")];
        numbered_phase(&self.session.ask(c"get_run_state", &arguments)?)
    }

    /// The phase before which runs stop, which all agents share.
    pub fn stop_phase(&self) -> Result<Phase> {
        // Only the structured answer is the kernel's. The text is what this agent was last told.
        let numbers = self.host_elements("soar stop-phase", |element| {
            Some(String::from_utf8_lossy(element.text()).into_owned())
        })?;
        numbered_phase(numbers.first().map_or("", String::as_str))
    }

    /// Whether [`take_breakpoint_hit`](Self::take_breakpoint_hit) would give anything.
    pub fn has_breakpoint_hit(&self) -> bool {
        self.state.breaking.borrow().hit.is_some()
    }

    /// How many input phases it has run since its last init.
    pub fn input_phases(&self) -> Result<u64> {
        let is_deciding = matches!(self.next_phase()?, Phase::Propose | Phase::Decide);
        Ok(self.decisions()? + u64::from(is_deciding))
    }

    /// Has what it prints marked at the place where it first comes to this phase, for
    /// [`take_printed_to_mark`](Self::take_printed_to_mark).
    pub fn mark_printed_before(&self, phase: Phase) -> Result<()> {
        self.state.marked_phase.set(Some(phase));
        for (other, event) in PHASES {
            self.session.subscribe(
                Subscriber::Moments,
                Some(self.name()),
                event,
                other == phase,
            )?;
        }
        Ok(())
    }

    /// Takes what it printed up to the mark, or all that it has printed if there is no mark.
    pub fn take_printed_to_mark(&self) -> String {
        self.state.printed.borrow_mut().take_to_mark()
    }

    /// Turns on [`Event::Decided`](crate::Event::Decided) for this agent, which must be the only one.
    pub fn announce_decisions(&self) -> Result<()> {
        self.state.announces_decisions.set(true);
        self.session.subscribe(Subscriber::Moments, Some(self.name()), "after-decide-phase", true)
    }
}
