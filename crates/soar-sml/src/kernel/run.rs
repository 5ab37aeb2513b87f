//! Letting Soar run, with the caller's callback in scope for just that long.

use std::any::Any;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::kernel::Phase;
use crate::kernel::agent_state::AgentState;
use crate::kernel::connection::Element;
use crate::kernel::events::Notice;
use crate::kernel::message;
use crate::kernel::session::Session;
use crate::shell::directory::KeepDirectory;

/// What a run tells its callback.
///
/// Inside the callback the links can be read and written, and commands such as `print` executed.
/// Whatever would upset the run, such as another run or an init, fails with [`Error::Running`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Every running agent has finished its output phase: the time to read their commands, advance
    /// the world and update their input.
    AfterOutput,
    /// An agent has been reinitialised, so its input link is empty. This comes once the command
    /// that did it has finished, when anything is allowed again, or else as the next run starts.
    Reinitialized {
        /// The agent's name.
        agent: &'a str,
    },
    /// Soar is about to work on an agent, for one phase or, if it is alone, one decision. Sent
    /// only after [`Kernel::announce_phases`](crate::Kernel::announce_phases).
    BeforePhase {
        /// The agent's name.
        agent: &'a str,
    },
    /// An agent's working memory may have changed: by input, by a decision, or by one wave of
    /// firings. Sent only after [`Agent::watch`](crate::Agent::watch).
    MemoryChanged {
        /// The agent's name.
        agent: &'a str,
    },
    /// The agent has selected an operator, or come to an impasse. A break stops it right here. Sent
    /// only after [`Agent::announce_decisions`](crate::Agent::announce_decisions).
    Decided,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunEnd {
    /// It ran as far as was asked.
    Completed,
    /// The callback stopped it, or a [debugger](crate::Relay) did.
    Stopped,
    /// An agent interrupted it, or [reached the depth limit](crate::Agent::is_at_depth_limit).
    /// Another run carries on from there.
    Interrupted,
    /// No agent is left that has not halted.
    Halted,
}

pub(crate) type Callback<'a> = &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>;

pub(crate) fn carry_on(_: Event<'_>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Whether all agents are sure to be between decisions at each [`Event::AfterOutput`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    InStep,
    /// There is no such event, so the run is stopped as soon as the host is needed.
    Unattended,
    Unknown,
}

/// Gives Soar a `run` command of the host's own, with these arguments.
pub(crate) fn start(
    session: &Session,
    agent: &str,
    arguments: &str,
    pace: Pace,
    callback: Callback<'_>,
) -> Result<RunEnd> {
    let request = session.command_line(agent, &session.own_line(&format!("run {arguments}")))?;
    let _directory = KeepDirectory::new();
    session.has_run.set(false);
    let (reply, end) = drive(session, request, pace, callback)?;
    // Soar also marks a run as failed if the last command that a rule gave during it did fail.
    if !session.has_run.get() {
        message::result(reply.node())?;
    }
    Ok(end)
}

/// Sends a message that may run or reinitialise agents, and returns the reply.
pub(crate) fn drive<'s>(
    session: &'s Session,
    request: Element<'s>,
    pace: Pace,
    callback: Callback<'_>,
) -> Result<(Element<'s>, RunEnd)> {
    session.require_idle("run")?;
    session.flush_input()?;
    let agents = session.agents();
    for agent in &agents {
        agent.interrupted.set(false);
    }

    let mut run = Run {
        session,
        agents,
        pace,
        callback,
        directory: None,
        reinitialized: Vec::new(),
        panic: None,
        error: None,
    };
    session.busy.set(true);
    let reply = session.send(request, &mut |notice| run.on_message(notice));
    session.busy.set(false);
    let is_at_breakpoint = session.at_breakpoint.take();
    run.directory = None;

    let destroyed = session.destroy_abandoned();
    let end = if session.stopping.replace(false) {
        RunEnd::Stopped
    } else if is_at_breakpoint {
        RunEnd::Interrupted
    } else if session.agents().iter().all(|agent| agent.halted.get()) {
        RunEnd::Halted
    } else if run.was_interrupted() {
        RunEnd::Interrupted
    } else {
        RunEnd::Completed
    };
    if let Some(payload) = run.panic {
        panic::resume_unwind(payload);
    }
    for agent in run.reinitialized {
        // There is no run left to stop.
        let _ = (run.callback)(Event::Reinitialized { agent: &agent.name });
    }
    run.error.map_or(destroyed, Err)?;
    Ok((reply?, end))
}

struct Run<'a, 'c> {
    session: &'a Session,
    agents: Vec<Rc<AgentState>>,
    pace: Pace,
    callback: Callback<'c>,
    /// The way back from the folder of the agent that Soar is working on.
    directory: Option<KeepDirectory>,
    /// Soar cannot take commands in the middle of an init, so the news waits here.
    reinitialized: Vec<Rc<AgentState>>,
    panic: Option<Box<dyn Any + Send>>,
    error: Option<Error>,
}

impl Run<'_, '_> {
    fn on_message(&mut self, notice: Notice) {
        let result = match notice {
            Notice::Reinitialized(agent) => {
                if !self.reinitialized.iter().any(|other| Rc::ptr_eq(other, &agent)) {
                    self.reinitialized.push(agent);
                }
                return;
            }
            Notice::Panicked(payload) => {
                self.panic.get_or_insert(payload);
                self.session.stopping.set(true);
                return;
            }
            Notice::RunStarts => {
                self.session.has_run.set(true);
                self.report_inits();
                self.session.flush_input()
            }
            Notice::BeforePhase(agent) => {
                self.directory = None;
                self.session.init_in_decision.set(!self.reinitialized.is_empty());
                if self.session.announces_phases.get() {
                    self.notify(Event::BeforePhase { agent: &agent.name });
                }
                let entered = agent.enter_directory_if_needed().map(|kept| self.directory = kept);
                self.session.flush_input().and(entered)
            }
            Notice::AfterPhase(agent, phase) => self.after_phase(&agent, phase),
            Notice::MemoryChanged(agent) => {
                return self.notify(Event::MemoryChanged { agent: &agent.name });
            }
            Notice::AfterOutput => self.after_output(),
            Notice::Printed(agent) if self.pace == Pace::Unattended => self.stop_if_needed(&agent),
            Notice::Printed(_) => return,
        };
        if let Err(error) = result {
            self.error.get_or_insert(error);
        }
    }

    fn after_phase(&mut self, agent: &AgentState, phase: Phase) -> Result<()> {
        if phase == Phase::Decide && agent.announces_decisions.get() {
            self.notify(Event::Decided);
            // Any other stop would let the agent go on to its next decision.
            self.session.at_breakpoint.update(|stops| stops || self.session.stopping.get());
        }
        self.session.end_phase(agent, phase)
    }

    fn after_output(&mut self) -> Result<()> {
        self.directory = None;
        for agent in self.agents.iter().filter(|agent| !agent.halted.get()) {
            agent.breaking.borrow_mut().gives_output = false;
            self.session.end_decision(agent)?;
        }
        self.report_inits();
        self.notify(Event::AfterOutput);
        self.session.between_decisions.set(self.pace == Pace::InStep);
        let flushed = self.session.flush_input();
        self.session.between_decisions.set(false);

        // Some interrupts stop only their own agent, which would then miss the rest of the run.
        if self.session.stopping.get() || self.error.is_some() || self.was_interrupted() {
            self.session.host_for_all("soar stop")?;
        }
        flushed
    }

    fn stop_if_needed(&self, agent: &AgentState) -> Result<()> {
        let is_needed =
            agent.elaborations.borrow().in_this_decision || agent.printed.borrow().is_filling_up();
        let has_stopped = agent.halted.get() || agent.interrupted.get();
        if is_needed && !has_stopped && !self.session.stopping.replace(true) {
            self.session.host(&agent.name, "soar stop")?;
        }
        Ok(())
    }

    fn report_inits(&mut self) {
        for agent in std::mem::take(&mut self.reinitialized) {
            self.notify(Event::Reinitialized { agent: &agent.name });
        }
    }

    fn notify(&mut self, event: Event<'_>) {
        if self.panic.is_none() {
            match panic::catch_unwind(AssertUnwindSafe(|| (self.callback)(event))) {
                Ok(ControlFlow::Continue(())) => return,
                Ok(ControlFlow::Break(())) => {}
                Err(payload) => self.panic = Some(payload),
            }
            self.session.stopping.set(true);
        }
    }

    /// Soar also reports a halt as an interrupt.
    fn was_interrupted(&self) -> bool {
        self.agents.iter().any(|agent| agent.interrupted.get() && !agent.halted.get())
    }
}
