//! The kernel, which creates agents and runs them.
//!
//! From the bottom up: `ffi` owns Soar's pointers, `connection` leads to those or to a socket,
//! `message` builds requests and reads replies, and `session` holds what a kernel and its agents share. [`Kernel`] and [`Agent`] are the public handles.

pub(crate) mod agent;
pub(crate) mod agent_state;
pub(crate) mod breaking;
pub(crate) mod connection;
pub(crate) mod elaborations;
pub(crate) mod events;
pub(crate) mod ffi;
pub(crate) mod frame;
pub(crate) mod functions;
pub(crate) mod message;
mod notices;
mod printed;
pub(crate) mod run;
pub(crate) mod session;
pub(crate) mod subscriptions;
pub(crate) mod value;

use std::fmt;
use std::ops::ControlFlow;
use std::rc::Rc;

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::run::{Event, Pace, RunEnd};
use crate::kernel::session::Session;
use crate::kernel::subscriptions::Subscriber;
use crate::library::Library;
use crate::link::input_queue::InputRoute;

/// A phase of Soar's decision cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Changes to the input link are taken in.
    Input,
    /// Rules propose operators.
    Propose,
    /// One operator is selected, or an impasse arises.
    Decide,
    /// Rules apply the operator.
    Apply,
    /// Changes to the output link are reported.
    Output,
}

/// A Soar kernel on this thread, with no port open. Clones are handles to the same kernel.
///
/// Soar has process-wide state and no locks, so a process has one kernel at a time. It lasts until
/// its handles and agents have all been dropped, and cannot move to another thread:
///
/// ```compile_fail
/// fn send(kernel: soar_sml::Kernel) {
///     std::thread::spawn(move || drop(kernel));
/// }
/// ```
#[derive(Clone)]
pub struct Kernel {
    pub(crate) session: Rc<Session>,
}

impl Kernel {
    /// Loads the library, which runs its code, and starts a kernel. If another thread has a kernel,
    /// this waits until that one is gone.
    ///
    /// # Errors
    /// If the library is not Soar or not the one already loaded, or this thread has a kernel.
    pub fn new(library: &Library) -> Result<Self> {
        Self::with_input_route(library, InputRoute::Direct)
    }

    /// Starts a kernel whose input takes this route. It goes by messages anyway if the library lacks
    /// the direct route, or is not one of the [tested versions](Library::VERSIONS).
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_input_route(library: &Library, route: InputRoute) -> Result<Self> {
        let session = Session::open(library, route)?;
        Ok(Self { session: Rc::new(session) })
    }

    /// Soar's version, as its makers name the release: `9.6.5`.
    pub fn version(&self) -> &str {
        &self.session.version
    }

    /// The route that input takes.
    pub fn input_route(&self) -> InputRoute {
        self.session.route
    }

    /// Creates an agent with no rules. Agents run in the order of their names.
    ///
    /// # Errors
    /// If the name is empty or taken, or inside a run.
    pub fn create_agent(&self, name: &str) -> Result<Agent> {
        let state = self.session.create_agent(name)?;
        Ok(Agent { state, session: Rc::clone(&self.session), is_owner: true })
    }

    /// Runs all agents for up to `decisions` decisions (at most `i32::MAX`), calling `callback` with
    /// each [`Event`]. When it breaks, the run goes on to the next [stop phase](Self::stop_before).
    ///
    /// A run that starts away from the stop phase counts getting there as a decision, and any run
    /// can end early, so count [`Event::AfterOutput`] for the number of turns.
    ///
    /// # Errors
    /// Inside another run, or if Soar fails.
    ///
    /// # Panics
    /// If `callback` does. The run is stopped first, and the kernel stays usable.
    pub fn run(
        &self,
        decisions: u64,
        mut callback: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<RunEnd> {
        self.session.require_idle("run")?;
        let mut awake = self.session.agents();
        awake.retain(|agent| !agent.halted.get());
        let Some(agent) = awake.first() else { return Ok(RunEnd::Halted) };
        if decisions == 0 {
            return Ok(RunEnd::Completed);
        }
        // Taking turns by whole decisions, an agent that reaches the depth limit would stop those
        // after it while those before it have had their turn.
        let interleave = if awake.len() > 1 { " --interleave p" } else { "" };
        let arguments = format!("{}{interleave}", decisions.min(i32::MAX as u64));
        // Muted agents must still send their warnings, but can be spared a message for each `write`.
        let nobody_reads = decisions > 10
            && awake.iter().all(|agent| agent.muted.get() && !agent.log.borrow().is_open())
            && self.session.observer.borrow().is_none()
            && !self.session.changed_globals.borrow().output;
        if nobody_reads {
            self.session.host_for_all("output agent-writes off")?;
        }
        let end = run::start(&self.session, &agent.name, &arguments, Pace::InStep, &mut callback);
        if nobody_reads && self.session.any_agent().is_ok() {
            self.session.host_for_all("output agent-writes on")?;
        }
        end
    }

    /// Sets the phase before which runs stop. Soar starts with [`Phase::Apply`], which suits a
    /// debugger; [`Phase::Input`] makes each decision one whole turn. A sourced file can change it.
    ///
    /// # Errors
    /// If there is no agent.
    pub fn stop_before(&self, phase: Phase) -> Result<()> {
        self.session.host_for_all(match phase {
            Phase::Input => "soar stop-phase input",
            Phase::Propose => "soar stop-phase propose",
            Phase::Decide => "soar stop-phase decision",
            Phase::Apply => "soar stop-phase apply",
            Phase::Output => "soar stop-phase output",
        })
    }

    /// Seeds the random generator that all agents share. Do it after creating and sourcing them.
    ///
    /// # Errors
    /// If there is no agent.
    pub fn seed(&self, seed: u32) -> Result<()> {
        self.session.host_for_all(&format!("decide srand {seed}"))
    }

    /// Turns [`Event::BeforePhase`] on or off, for present and future agents. A host that records
    /// it knows which agent hung or crashed the process.
    ///
    /// # Errors
    /// Inside a run.
    pub fn announce_phases(&self, on: bool) -> Result<()> {
        self.session.require_idle("announce phases")?;
        if self.session.announces_phases.replace(on) != on {
            for agent in self.session.agents() {
                let name = Some(agent.name.as_str());
                self.session.subscribe(Subscriber::Host, name, "before-running", on)?;
            }
        }
        self.session.prune_subscriptions()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("version", &self.version()).finish_non_exhaustive()
    }
}
