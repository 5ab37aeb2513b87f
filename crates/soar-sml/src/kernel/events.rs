//! Taking note of what Soar reports.

use std::any::Any;
use std::rc::Rc;

use crate::host::moments::phase_begun_by;
use crate::kernel::agent_state::AgentState;
use crate::kernel::connection::Node;
use crate::kernel::notices::Stop;
use crate::kernel::session::Session;
use crate::kernel::{Phase, breaking, message};
use crate::shell::script::EXCISE_EVENT;

/// Each change to working memory is followed by one of these events before the next, except those
/// of the output phase, which are seen together with the input.
pub(crate) const MEMORY_EVENTS: [&str; 3] =
    ["before-propose-phase", "before-apply-phase", "after-elaboration-cycle"];

/// Something that happened in Soar, after the session has recorded it.
pub(crate) enum Notice {
    RunStarts,
    AfterOutput,
    Printed(Rc<AgentState>),
    BeforePhase(Rc<AgentState>),
    AfterPhase(Rc<AgentState>, Phase),
    MemoryChanged(Rc<AgentState>),
    Reinitialized(Rc<AgentState>),
    /// A function that a rule called has panicked.
    Panicked(Box<dyn Any + Send>),
}

impl Session {
    pub(super) fn record(&self, message: Node<'_>) -> Option<Notice> {
        let command = message.children().next()?;
        let agent = || self.agent(message::argument(command, "agent"));
        match command.attribute(c"name") {
            b"event" => return self.record_event(command),
            b"output" if agent()?.has_direct_output.get() => {}
            b"output" => agent()?.output.borrow_mut().update(command),
            b"output_init" => drop(agent()?.output.take()),
            _ => {}
        }
        None
    }

    fn record_event(&self, event: Node<'_>) -> Option<Notice> {
        let agent = || self.agent(message::argument(event, "agent"));
        match message::argument(event, "eventid") {
            b"after-all-output-phases" => return Some(Notice::AfterOutput),
            b"before-running" => return agent().map(Notice::BeforePhase),
            b"system-start" => return Some(Notice::RunStarts),
            b"after-agent-reinitialized" => {
                let agent = self.agent(message::argument(event, "name"))?;
                let root = self.input_root(&agent.name).ok()?;
                agent.input.borrow_mut().reset(root);
                agent.output.borrow_mut().additions = 0;
                agent.statuses.borrow_mut().clear();
                agent.elaborations.take();
                agent.verdicts.take();
                agent.functions.borrow_mut().forget_calls();
                agent.halted.set(false);
                return Some(Notice::Reinitialized(agent));
            }
            b"print" => {
                let agent = agent()?;
                let text = message::argument(event, "message");
                agent.elaborations.borrow_mut().scan(text);
                let is_notice =
                    agent.unprinted_stop.take().is_some_and(|stop| text == stop.notice());
                // The host's own stop is no news to anybody.
                let is_our_stop = (self.stopping.get() || self.at_breakpoint.get())
                    && text.trim_ascii() == b"Interrupt received.";
                if !is_our_stop {
                    let text = match text.trim_ascii_end().strip_suffix(breaking::REASON) {
                        Some(before) if self.at_breakpoint.get() => before,
                        _ => text,
                    };
                    // In Soar 9.6.5, each store in semantic memory ends its decision's text with a `@`.
                    let marks =
                        text.iter().rev().take_while(|c| **c == b'@' && agent.uses_smem.get());
                    let text = &text[..text.len() - marks.count()];
                    agent.log.borrow_mut().write(text);
                    if !agent.muted.get() && !is_notice {
                        agent.printed.borrow_mut().push(text);
                    }
                }
                return Some(Notice::Printed(agent));
            }
            b"after-interrupt" => {
                let agent = agent()?;
                agent.interrupted.set(true);
                agent.note_stop(Stop::Interrupt);
            }
            b"after-halted" => {
                let agent = agent()?;
                agent.halted.set(true);
                agent.note_stop(Stop::Halt);
                self.log_last_firings(&agent);
                agent.input.borrow_mut().queue.discarding = true;
                // Soar reports no end of the phase in which a rule halts it.
                let has_breakpoints = agent.breaking.borrow().check.is_some();
                return has_breakpoints.then_some(Notice::AfterPhase(agent, Phase::Apply));
            }
            name if is_memory_event(name) || phase_begun_by(name).is_some() => {
                let agent = agent()?;
                if phase_begun_by(name).is_some_and(|phase| agent.marked_phase.get() == Some(phase))
                {
                    agent.printed.borrow_mut().mark_phase();
                }
                let is_watched = is_memory_event(name) && agent.watches.get() > 0;
                return is_watched.then_some(Notice::MemoryChanged(agent));
            }
            name if name == EXCISE_EVENT.as_bytes() => {
                let rule = String::from_utf8_lossy(message::argument(event, "name"));
                agent()?.script_rules.borrow_mut().note_excised(&rule);
            }
            name if name == breaking::FIRING_EVENT.as_bytes() => {
                let rule = String::from_utf8_lossy(message::argument(event, "name")).into_owned();
                let agent = agent()?;
                agent.functions.borrow_mut().note_firing(&rule);
                self.log_firing(&agent, &rule);
                let mut breaking = agent.breaking.borrow_mut();
                if breaking.check.is_some() {
                    breaking.fired.push(rule);
                }
            }
            name => return Some(Notice::AfterPhase(agent()?, breaking::phase_ended_by(name)?)),
        }
        None
    }
}

fn is_memory_event(name: &[u8]) -> bool {
    MEMORY_EVENTS.iter().any(|event| event.as_bytes() == name)
}
