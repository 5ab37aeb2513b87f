//! Being a client of a kernel that another program hosts.
//!
//! From the bottom up: `xml` reads and writes messages, `wire` owns the socket, and `client` matches
//! replies to calls. Above that, a remote kernel has the same [`Kernel`] and [`Agent`] as any other.

pub(crate) mod client;
mod wire;
pub(crate) mod xml;

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use self::client::{Client, event_name};
pub use self::wire::RemoteError;
use crate::error::{Error, Result};
use crate::inspect::Wme;
use crate::kernel::agent::Agent;
use crate::kernel::breaking::phase_ended_by;
use crate::kernel::connection::{Connection, Element, Node};
use crate::kernel::events::Notice;
use crate::kernel::message::{self, Request};
use crate::kernel::session::{Observer, Session};
use crate::kernel::subscriptions::Subscriber;
use crate::kernel::value::Identifier;
use crate::kernel::{Kernel, Phase};
use crate::link::input_queue::InputQueue;

/// The kernel sends this to whoever has registered for a message that a client gives it.
const PAUSE_EVENT: &str = "client-message";
/// The kernel sends this before it executes a line that was given with `echo` set.
const ECHO_EVENT: &str = "echo";
/// The kernel sends this before each step of a run. It is then in the middle of nothing.
const STEP_EVENT: &str = "before-agents-run-step";
const OUTPUT_EVENT: &str = "after-all-output-phases";
const CREATED_EVENT: &str = "after-agent-created";
const DESTROYED_EVENT: &str = "before-agent-destroyed";
const SHUTDOWN_EVENT: &str = "before-shutdown";
const HALT_EVENT: &str = "after-halted";
/// One of these is the next event after that of a decide phase, whether or not the run ends there.
const DECIDED_EVENTS: [&str; 2] = ["after-running", "before-apply-phase"];

/// Each event costs the host a round trip, so these are all rare, apart from `print`.
const KERNEL_EVENTS: [&str; 4] =
    [CREATED_EVENT, DESTROYED_EVENT, SHUTDOWN_EVENT, "after-agent-reinitialized"];
const AGENT_EVENTS: [&str; 3] = ["print", HALT_EVENT, "after-interrupt"];

/// Whether an event comes at a point of a run at which the agents can be looked into.
fn is_resting_point(event: &[u8]) -> bool {
    [STEP_EVENT, OUTPUT_EVENT, HALT_EVENT]
        .iter()
        .chain(&DECIDED_EVENTS)
        .any(|name| name.as_bytes() == event)
        || phase_ended_by(event).is_some()
}

/// A point of the host's own run, at which its kernel is being held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RestingPoint {
    /// The scheduler is about to run the agents for one more step.
    BetweenSteps,
    /// Every running agent has finished its output phase.
    AfterOutput,
    /// The agent with this name has finished this phase, and its breakpoints have been tried.
    AfterPhase(String, Phase),
}

/// Where an agent's text goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printing {
    /// It goes to the host and its clients, as it does at first.
    ToClients,
    /// The host has given `output console on`.
    AlsoToConsole,
    /// The host has given `output enabled off` or `output callbacks off`.
    Off,
}

/// A kernel that another program on this machine hosts.
///
/// Nothing is added to the kernel but listeners, which Soar removes when the connection ends. The
/// host may run its agents at any time, so [`hold`](Self::hold) it before using an agent.
pub struct RemoteKernel {
    kernel: Kernel,
    /// The name of the message that the kernel sends back to us, and to no other client.
    pause_message: String,
    is_relay: bool,
    held_by: Cell<HeldBy>,
}

/// Which point of a run the kernel is held at, if it is held by an event of a run.
#[derive(Clone, Copy, Default, PartialEq)]
enum HeldBy {
    #[default]
    NoRun,
    Step,
    OtherPoint,
}

impl RemoteKernel {
    /// Connects to the kernel that listens on a port of this machine, and starts to follow its agents.
    ///
    /// This and every other call waits for as long as the host takes. `on_silence` is told when that
    /// has been a few seconds, and again when the host answers after all.
    ///
    /// # Errors
    /// [`Error::Remote`] if nothing listens, or what does is not Soar.
    pub fn attach(port: u16, on_silence: Box<dyn Fn(bool)>) -> Result<Self> {
        let client = Client::connect(port, on_silence)?;
        let session = Rc::new(Session::on(Connection::Remote(Box::new(client)))?);
        session.keeps_records.set(true);
        session.observer.replace(Some(Rc::new(Follower)));
        for event in KERNEL_EVENTS {
            session.subscribe(Subscriber::Host, None, event, true)?;
        }
        let pause_message = format!("pause-{}", std::process::id());
        let arguments = [(c"eventid", PAUSE_EVENT), (c"name", pause_message.as_str())];
        let is_relay = match session.ask(c"register_for_event", &arguments) {
            Ok(_) => false,
            // A relay refuses this, and has no need of it.
            Err(Error::Command(_)) => true,
            Err(error) => return Err(error),
        };
        let kernel = Kernel { session };
        let remote = Self { kernel, pause_message, is_relay, held_by: Cell::default() };
        remote.hold()?;
        for name in remote.agent_names()? {
            adopt(remote.session(), &name)?;
        }
        Ok(remote)
    }

    /// The kernel, through which its agents can be run while the host is not running them.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The agents that it has now. Dropping one of these does not destroy it.
    pub fn agents(&self) -> Vec<Agent> {
        let agent =
            |state| Agent { state, session: Rc::clone(&self.kernel.session), is_owner: false };
        self.session().agents().into_iter().map(agent).collect()
    }

    /// Deals with one event, if one comes within a few milliseconds. If that is a
    /// [resting point](Self::take_resting_point), the kernel is now held.
    pub fn poll(&self) -> Result<()> {
        Ok(self.client().poll(&mut |message| self.session().dispatch(message, &mut drop))?)
    }

    /// Whether the host has done anything that we hear of, since this was last called.
    pub fn take_activity(&self) -> bool {
        self.client().has_stirred.take()
    }

    /// Has the kernel serve nobody else until it is [released](Self::release), from a point at
    /// which it is idle or its run can rest.
    pub fn hold(&self) -> Result<()> {
        self.hold_in(PAUSE_EVENT, || {
            Request::new(&self.session().connection, c"send_client_message")?
                .argument(c"name", self.pause_message.as_str())?
                .argument(c"message", "wait")
        })
    }

    /// Holds the kernel in a way that is safe for a run of our own. The host may have begun its own
    /// meanwhile, so ask whether it [is running](Self::is_running) afterwards.
    ///
    /// During a run Soar frees the listeners of a client that has died. It would then crash on its
    /// way out of a client's message, but not out of an echo. Other clients hear an echo too, so the
    /// usual hold does without one.
    pub fn hold_for_run(&self) -> Result<()> {
        self.hold()?;
        let session = self.session();
        let Ok(agent) = session.any_agent() else { return Ok(()) };
        if self.is_relay || self.is_running()? {
            return Ok(());
        }
        session.subscribe(Subscriber::Remote, Some(&agent.name), ECHO_EVENT, true)?;
        self.release()?;
        self.hold_in(ECHO_EVENT, || {
            Request::new(&session.connection, c"cmdline")?
                .argument(c"agent", agent.name.as_str())?
                .argument(c"line", " ")?
                .argument(c"echo", "true")
        })
    }

    /// Holds the kernel in the event that `request` has it send.
    fn hold_in<'c>(&self, event: &str, request: impl Fn() -> Result<Request<'c>>) -> Result<()> {
        let (session, client) = (self.session(), self.client());
        while !client.is_held() {
            let Element::Remote(call) = request()?.finish()? else { break };
            client
                .try_to_hold(*call, event, &mut |message| session.dispatch(message, &mut drop))?;
            if !client.is_held() {
                // A host that is tracing may be caught in the middle of printing every time.
                session.subscribe(Subscriber::Remote, None, STEP_EVENT, true)?;
            }
        }
        Ok(())
    }

    /// The point of the host's run at which the kernel has come to be held, if this has not given
    /// it yet. Any call may come to one, so ask before each [`release`](Self::release).
    pub fn take_resting_point(&self) -> Result<Option<RestingPoint>> {
        let Some(event) = self.client().take_resting_point() else { return Ok(None) };
        let is_step = event_name(&event) == STEP_EVENT.as_bytes();
        self.held_by.set(if is_step { HeldBy::Step } else { HeldBy::OtherPoint });
        let mut point = None;
        self.session().dispatch(Node::Remote(&event), &mut |notice| point = Some(notice));
        Ok(Some(match point {
            Some(Notice::AfterOutput) => RestingPoint::AfterOutput,
            Some(Notice::AfterPhase(agent, phase)) => {
                agent.try_breakpoints(phase)?;
                RestingPoint::AfterPhase(agent.name.clone(), phase)
            }
            _ => RestingPoint::BetweenSteps,
        }))
    }

    /// Moves the hold on from an agent's [decide phase](RestingPoint::AfterPhase) to just before its
    /// apply phase. Soar traces a decision only between the two.
    pub fn finish_decide_phase(&self, agent: &str) -> Result<()> {
        let follow = |on| {
            let subscribe =
                |event| self.session().subscribe(Subscriber::Remote, Some(agent), event, on);
            DECIDED_EVENTS.into_iter().try_for_each(subscribe)
        };
        follow(true)?;
        self.release()?;
        while !self.client().is_held() {
            self.poll()?;
        }
        self.take_resting_point()?;
        follow(false)
    }

    /// Whether a run is in progress. Soar must not be given another meanwhile.
    pub fn is_running(&self) -> Result<bool> {
        Ok(self.held_by.get() != HeldBy::NoRun || self.session().ask(c"is_running", &[])? == "true")
    }

    /// Lets the kernel go on, if it is held.
    pub fn release(&self) -> Result<()> {
        if !self.client().is_held() {
            return Ok(());
        }
        let session = self.session();
        session.subscribe(Subscriber::Remote, None, STEP_EVENT, false)?;
        if session.subscriptions.borrow().has_unwanted() {
            // Soar cannot drop a listener of the event that it is sending, unless that is the step event.
            if self.held_by.get() == HeldBy::Step || !self.is_running()? {
                session.unregister_unwanted()?;
            } else {
                session.subscribe(Subscriber::Remote, None, STEP_EVENT, true)?;
            }
        }
        self.held_by.take();
        Ok(self.client().release()?)
    }

    /// Turns [`RestingPoint::AfterOutput`] on or off. Our own runs need it for their callbacks.
    pub fn follow_outputs(&self, on: bool) -> Result<()> {
        self.session().subscribe(Subscriber::Remote, None, OUTPUT_EVENT, on)
    }

    /// Turns [`RestingPoint::AfterPhase`] on or off for the decide phases of the present agents.
    pub fn follow_decisions(&self, on: bool) -> Result<()> {
        for agent in self.session().agents() {
            self.session().subscribe(
                Subscriber::Remote,
                Some(&agent.name),
                "after-decide-phase",
                on,
            )?;
        }
        Ok(())
    }

    /// Asks the host's run to end at its next stop phase, as `stop` does.
    pub fn end_run(&self) -> Result<()> {
        self.session().host_for_all("soar stop")
    }

    fn agent_names(&self) -> Result<Vec<String>> {
        let request = Request::structured(&self.session().connection, c"get_agent_list")?;
        let reply = self.session().send(request.finish()?, &mut drop)?;
        let names = message::result(reply.node())?.into_iter().flat_map(Node::children);
        Ok(names.map(|name| String::from_utf8_lossy(name.text()).into_owned()).collect())
    }

    fn session(&self) -> &Session {
        &self.kernel.session
    }

    fn client(&self) -> &Client {
        match &*self.session().connection {
            Connection::Remote(client) => client,
            Connection::Embedded(_) => unreachable!("`attach` has made the connection"),
        }
    }
}

impl fmt::Debug for RemoteKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RemoteKernel").field(&self.kernel).finish()
    }
}

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// The elements within so many links of an object, in no particular order. Unlike
    /// [`memory`](Self::memory), this asks Soar only once, however many objects there are.
    pub fn elements_under(&self, root: Identifier, depth: usize) -> Result<Vec<Wme>> {
        self.print_wmes(&format!("--depth {depth} {root}"))
    }

    /// Where its text goes. Soar answers many commands by printing, so that is where answers go too.
    pub fn printing(&self) -> Result<Printing> {
        if self.has_setting("output console", "on")? {
            return Ok(Printing::AlsoToConsole);
        }
        // Soar says that the other two settings are off until somebody has set them.
        Ok(if self.host("print --stack")?.trim().is_empty() {
            Printing::Off
        } else {
            Printing::ToClients
        })
    }

    /// Whether both are handles to one agent, rather than to two that have had the same name.
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

/// Keeps a session's list of agents up to date with the host's.
struct Follower;

impl Observer for Follower {
    fn on_message(&self, session: &Session, message: Node<'_>) {
        let Some(event) = message.children().next() else { return };
        let name = String::from_utf8_lossy(message::argument(event, "name"));
        match str::from_utf8(message::argument(event, "eventid")) {
            Ok(CREATED_EVENT) => {
                if let Err(error) = adopt(session, &name) {
                    log::warn!("cannot follow the agent {name}: {error}");
                }
            }
            Ok(DESTROYED_EVENT) => session.forget_agent(&name),
            // Soar can crash if a client makes a call while it shuts down.
            Ok(SHUTDOWN_EVENT) => {
                if let Connection::Remote(client) = &*session.connection {
                    client.close();
                }
            }
            _ => {}
        }
    }
}

fn adopt(session: &Session, name: &str) -> Result<()> {
    if session.agent(name.as_bytes()).is_some() {
        return Ok(());
    }
    let agent = session.add_agent(name, InputQueue::default(), &AGENT_EVENTS)?;
    let state = session.ask(c"get_run_state", &[(c"agent", name), (c"value", "runstate")])?;
    // SML numbers the states as stopped, interrupted, running and halted.
    agent.halted.set(state == "3");
    Ok(())
}
