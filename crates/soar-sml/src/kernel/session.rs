//! The state that a kernel and its agents share, and the requests that they make of Soar.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, CString};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::kernel::agent_state::AgentState;
use crate::kernel::connection::{Connection, Element, Node};
use crate::kernel::events::Notice;
use crate::kernel::ffi::{AgentHandle, Embedded};
use crate::kernel::message::{self, Request};
use crate::kernel::subscriptions::{Subscriber, Subscriptions, Topic};
use crate::library::Library;
use crate::link::input_graph::InputGraph;
use crate::link::input_queue::{InputQueue, InputRoute, Record};
use crate::shell::command::COMMANDS;
use crate::shell::directory::KeepDirectory;
use crate::shell::io_log::IoLog;
use crate::shell::listing::split_rules;
use crate::syntax::statement::quote;

/// A file can redefine any command with `alias`, but Soar expands aliases only once. So the host
/// reaches the commands that it needs through aliases of its own, which start with this.
pub(crate) const HOST: &str = "host:";

const KERNEL_EVENTS: [&str; 3] =
    ["system-start", "after-all-output-phases", "after-agent-reinitialized"];
const AGENT_EVENTS: [&str; 3] = ["print", "after-halted", "after-interrupt"];

/// The names of the rules behind a [`Watch`](crate::inspect::Watch) start with this. They are left
/// out of every list of an agent's rules.
pub(crate) const WATCH_RULES: &str = "host*watch*";

/// Soar keeps these for the whole process.
const OUTPUT_DEFAULTS: [&str; 6] = [
    "enabled on",
    "console off",
    "callbacks on",
    "warnings on",
    "agent-writes on",
    "print-depth 1",
];

/// Hears everything that Soar reports, after the host has dealt with it.
pub(crate) trait Observer {
    fn on_message(&self, session: &Session, message: Node<'_>);
}

/// What agents' commands have changed that would outlive them.
#[derive(Default)]
pub(crate) struct ChangedGlobals {
    /// Each changed alias with its first meaning, which is empty if it had none.
    pub(crate) aliases: HashMap<String, Vec<String>>,
    pub(crate) output: bool,
}

pub(crate) struct Session {
    agents: RefCell<Vec<Rc<AgentState>>>,
    /// Soar's version, as its makers name the release.
    pub(crate) version: String,
    pub(crate) route: InputRoute,
    /// A call that may run the agents is in progress.
    pub(crate) busy: Cell<bool>,
    /// That call has got as far as running them.
    pub(super) has_run: Cell<bool>,
    /// The host has asked that call to stop.
    pub(crate) stopping: Cell<bool>,
    /// An agent has come to a breakpoint in that call.
    pub(crate) at_breakpoint: Cell<bool>,
    /// Every agent that was not interrupted is known to be just before its input phase.
    pub(crate) between_decisions: Cell<bool>,
    /// An agent has been reinitialised in the decision that is being made.
    pub(crate) init_in_decision: Cell<bool>,
    pub(crate) announces_phases: Cell<bool>,
    pub(crate) changed_globals: RefCell<ChangedGlobals>,
    pub(crate) subscriptions: RefCell<Subscriptions>,
    pub(crate) observer: RefCell<Option<Rc<dyn Observer>>>,
    pub(crate) io_log: RefCell<Option<Rc<IoLog>>>,
    /// The functions whose calls Soar passes on to the host.
    pub(super) function_names: RefCell<HashSet<String>>,
    /// One of the host's functions is answering a rule.
    pub(crate) in_function: Cell<bool>,
    /// New agents remember their first input, and the commands in their files.
    pub(crate) keeps_records: Cell<bool>,
    has_host_aliases: Cell<bool>,
    pub(crate) connection: Rc<Connection>,
}

impl Session {
    pub(crate) fn open(library: &Library, route: InputRoute) -> Result<Self> {
        let mut session = Self::on(Connection::Embedded(Embedded::open(library)?))?;
        // The direct functions are Soar's internals, which may keep their names and change their ways.
        let is_tested = Library::VERSIONS.contains(&session.version.as_str());
        if is_tested && session.connection.has_direct_input() {
            session.route = route;
        }
        for event in KERNEL_EVENTS {
            session.subscribe(Subscriber::Host, None, event, true)?;
        }
        Ok(session)
    }

    /// A session that follows no events yet.
    pub(crate) fn on(connection: Connection) -> Result<Self> {
        let mut session = Self {
            agents: RefCell::default(),
            version: String::new(),
            route: InputRoute::Messages,
            busy: Cell::default(),
            has_run: Cell::default(),
            stopping: Cell::default(),
            at_breakpoint: Cell::default(),
            between_decisions: Cell::default(),
            init_in_decision: Cell::default(),
            announces_phases: Cell::default(),
            changed_globals: RefCell::default(),
            subscriptions: RefCell::default(),
            observer: RefCell::default(),
            io_log: RefCell::default(),
            function_names: RefCell::default(),
            in_function: Cell::default(),
            keeps_records: Cell::default(),
            has_host_aliases: Cell::default(),
            connection: Rc::new(connection),
        };
        session.version = release_name(&session.ask(c"version", &[])?).to_owned();
        Ok(session)
    }

    pub(crate) fn agents(&self) -> Vec<Rc<AgentState>> {
        self.agents.borrow().clone()
    }

    pub(crate) fn agent(&self, name: &[u8]) -> Option<Rc<AgentState>> {
        self.agents.borrow().iter().find(|agent| agent.name.as_bytes() == name).cloned()
    }

    /// Soar takes even kernel-wide commands through an agent.
    pub(crate) fn any_agent(&self) -> Result<Rc<AgentState>> {
        self.agents.borrow().first().cloned().ok_or(Error::NoAgent)
    }

    pub(crate) fn require_idle(&self, action: &str) -> Result<()> {
        if self.busy.get() { Err(Error::Running(action.to_owned())) } else { Ok(()) }
    }

    /// Fails if the kernel is another program's, and is in the middle of a run.
    pub(crate) fn require_idle_remote(&self, action: &str) -> Result<()> {
        let is_running = self.connection.is_remote() && self.ask(c"is_running", &[])? == "true";
        if is_running { Err(Error::Running(action.to_owned())) } else { Ok(()) }
    }

    /// Sends a message, recording whatever Soar reports meanwhile and then passing it to `notify`.
    pub(crate) fn send(
        &self,
        request: Element<'_>,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Element<'_>> {
        self.connection.send(request, &mut |message| self.dispatch(message, notify))
    }

    pub(crate) fn dispatch(
        &self,
        message: Node<'_>,
        notify: &mut dyn FnMut(Notice),
    ) -> Option<Element<'_>> {
        if let Some(notice) = self.record(message) {
            notify(notice);
        } else if let Some(response) = self.answer(message, notify) {
            return Some(response);
        }
        let observer = self.observer.borrow().clone();
        if let Some(observer) = observer {
            observer.on_message(self, message);
        }
        None
    }

    /// Makes a request that runs no agent, and returns its result.
    pub(crate) fn ask(&self, name: &CStr, arguments: &[(&CStr, &str)]) -> Result<String> {
        let mut request = Request::new(&self.connection, name)?;
        for (name, value) in arguments {
            request = request.argument(name, *value)?;
        }
        message::result_text(self.send(request.finish()?, &mut drop)?.node())
    }

    /// Executes a command of the host's own that runs no agent.
    pub(crate) fn host(&self, agent: &str, line: &str) -> Result<String> {
        self.host_at_once(agent, &[line])
    }

    /// Executes commands of the host's own, up to the first that fails. They go in one message, so
    /// another program's kernel executes all of them even if this process is killed.
    pub(crate) fn host_at_once(&self, agent: &str, lines: &[&str]) -> Result<String> {
        let lines: Vec<_> = lines.iter().map(|line| self.own_line(line)).collect();
        let request = self.command_line(agent, &lines.join("\n"))?;
        message::result_text(self.send(request, &mut drop)?.node())
    }

    /// A command of the host's own as Soar is sent it. Another program's kernel is given no aliases.
    pub(crate) fn own_line(&self, line: &str) -> String {
        if self.connection.is_remote() { line.to_owned() } else { format!("{HOST}{line}") }
    }

    /// Executes a command of the host's own that only prints, with all the digits of each float.
    /// With the answer it says whether that was done, since an untested or remote Soar gives six decimals.
    pub(crate) fn host_exactly(&self, agent: &str, line: &str) -> Result<(String, bool)> {
        let request = self.command_line(agent, &self.own_line(line))?;
        let (Connection::Embedded(kernel), Element::Embedded(request)) =
            (&*self.connection, request)
        else {
            return Ok((self.host(agent, line)?, false));
        };
        let name = CString::new(agent)?;
        let listen = &mut |message: Node<'_>| self.dispatch(message, &mut drop);
        let (reply, is_exact) =
            kernel.send_with_exact_floats(&self.version, &name, request, listen)?;
        Ok((message::result_text(Node::Embedded(reply.node()))?, is_exact))
    }

    /// Executes a command of the host's own that acts on the whole kernel.
    pub(crate) fn host_for_all(&self, line: &str) -> Result<()> {
        self.host(&self.any_agent()?.name, line).map(drop)
    }

    /// Whether an agent's next phase is its input phase.
    pub(crate) fn is_before_input(&self, agent: &str) -> Result<bool> {
        Ok(self.ask(c"get_run_state", &[(c"agent", agent), (c"value", "phase")])? == "0")
    }

    /// Takes note that an agent has come to the end of a decision.
    pub(crate) fn end_decision(&self, agent: &AgentState) -> Result<()> {
        if let Some(record) = &mut agent.input.borrow_mut().queue.record {
            record.first_changes = None;
        }
        let mut elaborations = agent.elaborations.take();
        let ended = elaborations.end_decision(|| self.firing_counts(&agent.name));
        agent.elaborations.replace(elaborations);
        ended
    }

    /// Each rule but justifications, with how often it has fired since the agent's last init.
    pub(crate) fn firing_counts(&self, agent: &str) -> Result<Vec<(String, u64)>> {
        let listing = match self.host(agent, "production firing-counts") {
            Err(Error::Command(reason)) if reason.starts_with("No productions") => String::new(),
            listing => listing?,
        };
        let lines = listing.lines().filter_map(|line| line.split_once(":  "));
        let mut counts: Vec<(String, u64)> = lines
            .filter_map(|(count, name)| Some((name.to_owned(), count.trim().parse().ok()?)))
            .collect();
        counts.retain(|(name, _)| !name.starts_with(WATCH_RULES));
        if counts.iter().any(|(name, _)| name.starts_with("justif")) {
            let printed = self.host(agent, "print --full --justifications")?;
            let justifications: HashSet<_> = split_rules(&printed).map(|(name, _)| name).collect();
            counts.retain(|(name, _)| !justifications.contains(name));
        }
        Ok(counts)
    }

    pub(crate) fn command_line(&self, agent: &str, line: &str) -> Result<Element<'_>> {
        self.with_line(Request::new(&self.connection, c"cmdline")?, agent, line)
    }

    /// Completes a `cmdline` request. The host's filter is for the commands that rules give.
    pub(crate) fn with_line<'s>(
        &self,
        request: Request<'s>,
        agent: &str,
        line: &str,
    ) -> Result<Element<'s>> {
        let mut request = request.argument(c"agent", agent)?.argument(c"line", line)?;
        if self.is_filtering() {
            request = request.argument(c"nofilter", "true")?;
        }
        request.finish()
    }

    pub(crate) fn subscribe(
        &self,
        who: Subscriber,
        agent: Option<&str>,
        event: &str,
        on: bool,
    ) -> Result<()> {
        let topic = Topic::new(if KERNEL_EVENTS.contains(&event) { None } else { agent }, event);
        if on && !self.subscriptions.borrow().is_registered(&topic) {
            self.register(c"register_for_event", &topic)?;
        }
        self.subscriptions.borrow_mut().set(topic, who, on);
        Ok(())
    }

    /// Turns off the events that nobody wants any more. Soar must not be sending one meanwhile.
    pub(crate) fn prune_subscriptions(&self) -> Result<()> {
        // Only a `RemoteKernel` knows when its kernel is sending none.
        if self.busy.get() || self.connection.is_remote() {
            Ok(())
        } else {
            self.unregister_unwanted()
        }
    }

    pub(crate) fn unregister_unwanted(&self) -> Result<()> {
        let unwanted = self.subscriptions.borrow_mut().take_unwanted();
        for topic in &unwanted {
            self.register(c"unregister_for_event", topic)?;
        }
        Ok(())
    }

    fn register(&self, request: &CStr, topic: &Topic) -> Result<()> {
        let mut arguments = vec![(c"eventid", topic.event.as_str())];
        arguments.extend(topic.agent.as_deref().map(|agent| (c"agent", agent)));
        self.ask(request, &arguments).map(drop)
    }

    pub(crate) fn create_agent(&self, name: &str) -> Result<Rc<AgentState>> {
        self.require_idle("create an agent")?;
        if name.is_empty() || self.agent(name.as_bytes()).is_some() {
            return Err(Error::AgentName(name.to_owned()));
        }
        let handle = {
            // A new agent sources any settings.soar that it finds.
            let _directory = KeepDirectory::new();
            let direct = self.route == InputRoute::Direct;
            AgentHandle::create(&self.connection, name, direct, &mut |message| {
                self.dispatch(message, &mut drop)
            })?
        };
        if !self.connection.is_remote() && !self.has_host_aliases.replace(true) {
            let line = COMMANDS.map(|name| format!("alias {HOST}{name} {name}")).join("\n");
            message::result(self.send(self.command_line(name, &line)?, &mut drop)?.node())?;
        }
        let agent = self.add_agent(name, InputQueue::new(handle), &AGENT_EVENTS)?;
        let is_direct = agent.input.borrow_mut().queue.send_output_to(&agent.output);
        agent.has_direct_output.set(is_direct);
        if !is_direct {
            self.subscribe(Subscriber::Host, Some(name), "output-phase", true)?;
        }
        Ok(agent)
    }

    /// Starts to follow these events of an agent that the kernel has.
    pub(crate) fn add_agent(
        &self,
        name: &str,
        queue: InputQueue,
        events: &[&str],
    ) -> Result<Rc<AgentState>> {
        let agent = Rc::new(AgentState {
            name: name.to_owned(),
            input: RefCell::new(InputGraph::new(queue, self.input_root(name)?)),
            ..AgentState::default()
        });
        agent.input.borrow_mut().queue.record = self.keeps_records.get().then(Record::new);
        self.agents.borrow_mut().push(Rc::clone(&agent));

        let phases = self.announces_phases.get().then_some("before-running");
        for event in events.iter().copied().chain(phases) {
            self.subscribe(Subscriber::Host, Some(name), event, true)?;
        }
        if self.has_breakpoints() {
            self.follow_phases()?;
        }
        Ok(agent)
    }

    /// Stops following an agent that somebody else is destroying.
    pub(crate) fn forget_agent(&self, name: &str) {
        self.agents.borrow_mut().retain(|agent| agent.name != name);
        self.subscriptions.borrow_mut().forget_agent(name);
    }

    /// Destroys the agents whose handles have been dropped, unless Soar is in the middle of a call.
    pub(crate) fn destroy_abandoned(&self) -> Result<()> {
        for agent in self.agents() {
            if agent.abandoned.get() && !self.busy.get() {
                let last = self.agents.borrow().len() == 1;
                let restored = if last { self.restore_defaults() } else { Ok(()) };
                let Some(handle) = agent.input.borrow_mut().queue.close() else { continue };
                self.agents.borrow_mut().retain(|other| !Rc::ptr_eq(other, &agent));
                let destroyed = handle.destroy(&mut |message| self.dispatch(message, &mut drop));
                self.subscriptions.borrow_mut().forget_agent(&agent.name);
                destroyed.and(restored)?;
            }
        }
        Ok(())
    }

    pub(crate) fn restore_defaults(&self) -> Result<()> {
        self.restore_aliases()?;
        if self.changed_globals.take().output {
            for setting in OUTPUT_DEFAULTS {
                self.host_for_all(&format!("output {setting}"))?;
            }
        }
        Ok(())
    }

    pub(crate) fn restore_aliases(&self) -> Result<()> {
        let agent = self.any_agent()?;
        let aliases = std::mem::take(&mut self.changed_globals.borrow_mut().aliases);
        for (alias, meaning) in aliases {
            let flag = if meaning.is_empty() { "--remove" } else { "" };
            let words: Vec<_> = [&alias].into_iter().chain(&meaning).map(|w| quote(w)).collect();
            self.host(&agent.name, &format!("alias {flag} {}", words.join(" ")))?;
        }
        Ok(())
    }

    /// Hands Soar the input that has been waiting here. Called before Soar gets control.
    pub(crate) fn flush_input(&self) -> Result<()> {
        for agent in self.agents.borrow().iter() {
            self.flush_statuses(agent)?;
            agent.input.borrow_mut().queue.prepare_removals();
            if self.route == InputRoute::Messages {
                self.send_input(agent)?;
            }
        }
        Ok(())
    }

    /// Sends the changes that wait for an `input` message, if there are any.
    pub(crate) fn send_input(&self, agent: &AgentState) -> Result<()> {
        let changes = agent.input.borrow_mut().queue.take(&self.connection)?;
        if changes.is_empty() {
            return Ok(());
        }
        let request = Request::new(&self.connection, c"input")?;
        let mut request = request.argument(c"agent", agent.name.as_str())?;
        for change in changes {
            request = request.child(change);
        }
        self.send(request.finish()?, &mut drop).map(drop)
    }

    /// Adding under an identifier that has gone corrupts Soar's memory, and an agent that is part
    /// of the way through a decision may yet remove its command. So a status is sent only when the
    /// agent's very next phase is input.
    fn flush_statuses(&self, agent: &AgentState) -> Result<()> {
        if agent.statuses.borrow().is_empty() {
            return Ok(());
        }
        let is_sure = self.between_decisions.get() && !agent.interrupted.get();
        if is_sure || self.is_before_input(&agent.name)? {
            for (timetag, id, status) in agent.statuses.borrow_mut().drain(..) {
                if agent.output.borrow().holds(timetag) {
                    agent.input.borrow_mut().annotate(&id, c"status", &status);
                }
            }
        }
        Ok(())
    }

    pub(super) fn input_root(&self, agent: &str) -> Result<CString> {
        Ok(CString::new(self.ask(c"get_input_link", &[(c"agent", agent)])?)?)
    }
}

/// Since 9.6.4 the kernel adds a zero to its version.
fn release_name(reported: &str) -> &str {
    match reported.as_bytes() {
        [b'9', b'.', b'6', b'.', b'4'..=b'9', b'0'] => &reported[..5],
        _ => reported,
    }
}
