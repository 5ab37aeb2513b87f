//! Putting input in working memory before it is due, so that a debugger shows it beside the world.
//!
//! Soar takes in input only in an input phase. So the agent is given one more of those, in which no
//! rule fires, and is then put back where it stood.

use crate::error::Result;
use crate::kernel::Phase;
use crate::kernel::agent::Agent;
use crate::kernel::run::{Pace, RunEnd};

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// Puts the changes to its input link in working memory now, and leaves it before the same phase.
    /// If that is its input phase, it goes on to decide as it would have. The extra phase is
    /// [`Interrupted`](RunEnd::Interrupted) if an `:interrupt` rule comes to match.
    ///
    /// This needs [`Kernel::keep_records`](crate::Kernel::keep_records) and the
    /// [direct route](crate::InputRoute::Direct), and otherwise does nothing.
    ///
    /// # Errors
    /// Inside a run, or if Soar fails.
    pub fn take_in_input_early(&self) -> Result<RunEnd> {
        self.session.require_idle("take in input")?;
        let phase = self.next_phase()?;
        let mut input = self.state.input.borrow_mut();
        let can_move = !self.is_halted() && input.queue.set_phase(phase, phase);
        let Some(mut record) = input.queue.record.take_if(|record| can_move && record.has_news)
        else {
            return Ok(RunEnd::Completed);
        };
        drop(input);
        let end = match &record.first_changes {
            // The order in which rules come to match settles the agent's random choices, and depends on
            // which elements arrive together. Its first input must therefore arrive all at once.
            Some(changes) if record.has_taken_in && phase == Phase::Input => {
                self.state.input.borrow_mut().withdraw();
                self.run_extra_input_phase(phase)?;
                self.state.input.borrow_mut().queue.repeat(changes);
                self.session.send_input(&self.state)?;
                self.run_extra_input_phase(phase)
            }
            _ => self.run_extra_input_phase(phase),
        };
        record.has_news = false;
        record.has_taken_in = true;
        self.state.input.borrow_mut().queue.record = Some(record);
        end
    }

    fn run_extra_input_phase(&self, next: Phase) -> Result<RunEnd> {
        // The trace shows what has changed, and no phase that Soar's own cycle does not have.
        let traces_phases = self.trace_switches()?.contains(&"--phases");
        if traces_phases {
            self.host("trace --phases remove")?;
        }
        self.state.input.borrow().queue.set_phase(next, Phase::Input);
        let end = self.run_unheard("--phase 1", Pace::Unknown);
        self.state.input.borrow().queue.set_phase(Phase::Propose, next);
        if traces_phases {
            self.host("trace --phases")?;
        }
        end
    }
}
