//! The state that a kernel and its agents share, and the bookkeeping of what Soar reports.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::{CStr, CString};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::host::moments::phase_begun_by;
use crate::kernel::Phase;
use crate::kernel::breaking::{self, Breaking};
use crate::kernel::elaborations::Elaborations;
use crate::kernel::ffi::{AgentHandle, Connection, Element, Node};
use crate::kernel::functions::Functions;
use crate::kernel::message::{self, Request};
use crate::kernel::notices::Stop;
use crate::kernel::printed::Printed;
use crate::kernel::subscriptions::{Subscriber, Subscriptions, Topic};
use crate::library::Library;
use crate::link::input_graph::InputGraph;
use crate::link::input_queue::{InputQueue, InputRoute};
use crate::link::output_mirror::OutputMirror;
use crate::shell::command::COMMANDS;
use crate::shell::confinement::Confinement;
use crate::shell::definitions::Definitions;
use crate::shell::directory::{Directories, KeepDirectory};
use crate::shell::io_log::IoLog;
use crate::shell::listing::split_rules;
use crate::shell::log::Log;
use crate::shell::script::{EXCISE_EVENT, ScriptRules};
use crate::shell::sourced::Sourced;
use crate::syntax::statement::quote;

/// A file can redefine any command with `alias`, but Soar expands aliases only once. So the host
/// reaches the commands that it needs through aliases of its own, which start with this.
pub(crate) const HOST: &str = "host:";

const KERNEL_EVENTS: [&str; 3] =
    ["system-start", "after-all-output-phases", "after-agent-reinitialized"];
const AGENT_EVENTS: [&str; 4] = ["output-phase", "print", "after-halted", "after-interrupt"];

/// Each change to working memory is followed by one of these events before the next, except those
/// of the output phase, which are seen together with the input.
pub(crate) const MEMORY_EVENTS: [&str; 3] =
    ["before-propose-phase", "before-apply-phase", "after-elaboration-cycle"];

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

/// Hears everything that Soar reports, after the host has dealt with it.
pub(crate) trait Observer {
    fn on_message(&self, session: &Session, message: Node<'_>);
}

#[derive(Default)]
pub(crate) struct AgentState {
    pub(crate) name: String,
    pub(crate) input: RefCell<InputGraph>,
    pub(crate) output: RefCell<OutputMirror>,
    /// `^status` values that wait for the agent's next input phase: the command's time tag, its
    /// identifier, and the value.
    pub(crate) statuses: RefCell<Vec<(u64, CString, CString)>>,
    pub(crate) printed: RefCell<Printed>,
    pub(crate) log: RefCell<Log>,
    /// What it prints is dropped.
    pub(crate) muted: Cell<bool>,
    /// Soar's notices of halts and interrupts are left out of what it prints.
    pub(crate) omits_notices: Cell<bool>,
    /// The stop whose notice Soar is about to print, if notices are left out.
    unprinted_stop: Cell<Option<Stop>>,
    /// How many watches it has been given.
    pub(crate) watches: Cell<u64>,
    pub(crate) elaborations: RefCell<Elaborations>,
    pub(crate) halted: Cell<bool>,
    /// Whether it has been interrupted in the present or latest run.
    pub(crate) interrupted: Cell<bool>,
    /// Its handle was dropped during a run, so it is destroyed when that ends.
    pub(crate) abandoned: Cell<bool>,
    /// It has named a file that Soar opens only when it needs it, as it does a memory's database.
    pub(crate) opens_files_later: Cell<bool>,
    pub(crate) uses_smem: Cell<bool>,
    /// The memories, `smem` or `epmem`, that it has told to keep their database in a file.
    pub(crate) file_databases: RefCell<Vec<&'static str>>,
    pub(crate) directories: RefCell<Directories>,
    pub(crate) definitions: RefCell<Definitions>,
    /// The rules that are known to have given a verdict since its last init.
    pub(crate) verdicts: RefCell<BTreeMap<String, crate::inspect::Verdict>>,
    pub(crate) script_rules: RefCell<ScriptRules>,
    /// The outermost files that it has sourced, if records are kept.
    pub(crate) sourced: RefCell<Vec<Sourced>>,
    pub(crate) rule_edits: Cell<u64>,
    /// The `trace` commands that it has been given, if there is an I/O log.
    pub(crate) trace_commands: RefCell<Vec<String>>,
    pub(crate) breaking: RefCell<Breaking>,
    /// The phase at whose start what it prints is marked.
    pub(crate) marked_phase: Cell<Option<Phase>>,
    pub(crate) announces_decisions: Cell<bool>,
    /// Each rule whose firing cannot be repeated, with the call that makes it so.
    pub(crate) unrepeatable_calls: RefCell<HashMap<String, String>>,
    pub(crate) functions: RefCell<Functions>,
    pub(crate) confinement: OnceCell<Confinement>,
    /// Whether a rule has given a command. That is known only if it is confined.
    pub(crate) has_run_commands: Cell<bool>,
    /// The warnings about its rules' commands that nobody has taken yet.
    pub(crate) skipped_commands: RefCell<BTreeSet<String>>,
    /// Whether it has been given `soar tcl on`.
    pub(crate) wants_tcl: Cell<bool>,
}

impl AgentState {
    fn note_stop(&self, stop: Stop) {
        if self.omits_notices.get() {
            self.printed.borrow_mut().remove_reason_for(stop);
            self.unprinted_stop.set(Some(stop));
        }
    }

    /// Moves the process to the agent's folder until the result is dropped.
    pub(crate) fn enter_directory(&self) -> Result<KeepDirectory> {
        let kept = KeepDirectory::new();
        self.directories.borrow().enter().map_err(|cause| Error::Command(cause.to_string()))?;
        Ok(kept)
    }

    /// Moves the process to the agent's folder, if Soar may open a file there without being told to.
    pub(crate) fn enter_directory_if_needed(&self) -> Result<Option<KeepDirectory>> {
        self.opens_files_later.get().then(|| self.enter_directory()).transpose()
    }
}

/// What agents' commands have changed that would outlive them.
#[derive(Default)]
pub(crate) struct ChangedGlobals {
    /// Each changed alias with its first meaning, which is empty if it had none.
    pub(crate) aliases: BTreeMap<String, Vec<String>>,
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
    pub(super) function_names: RefCell<BTreeSet<String>>,
    /// One of the host's functions is answering a rule.
    pub(crate) in_function: Cell<bool>,
    /// New agents remember the values on their input links, and the commands in their files.
    pub(crate) keeps_records: Cell<bool>,
    has_host_aliases: Cell<bool>,
    pub(crate) connection: Rc<Connection>,
}

impl Session {
    pub(crate) fn open(library: &Library, route: InputRoute) -> Result<Self> {
        let connection = Connection::open(library)?;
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

    /// Sends a message, recording whatever Soar reports meanwhile and then passing it to `notify`.
    pub(crate) fn send(
        &self,
        request: Element<'_>,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Element<'_>> {
        self.connection.send(request, &mut |message| self.dispatch(message, notify))
    }

    fn dispatch(&self, message: Node<'_>, notify: &mut dyn FnMut(Notice)) -> Option<Element<'_>> {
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
        let request = self.command_line(agent, &format!("{HOST}{line}"))?;
        message::result_text(self.send(request, &mut drop)?.node())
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
        if self.busy.get() {
            return Ok(());
        }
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
        let agent = Rc::new(AgentState {
            name: name.to_owned(),
            input: RefCell::new(InputGraph::new(InputQueue::new(handle), self.input_root(name)?)),
            ..AgentState::default()
        });
        agent.input.borrow_mut().keeps_values = self.keeps_records.get();
        self.agents.borrow_mut().push(Rc::clone(&agent));

        if !self.has_host_aliases.replace(true) {
            let line = COMMANDS.map(|name| format!("alias {HOST}{name} {name}")).join("\n");
            message::result(self.send(self.command_line(name, &line)?, &mut drop)?.node())?;
        }
        let phases = self.announces_phases.get().then_some("before-running");
        for event in AGENT_EVENTS.into_iter().chain(phases) {
            self.subscribe(Subscriber::Host, Some(name), event, true)?;
        }
        if self.has_breakpoints() {
            self.follow_phases()?;
        }
        Ok(agent)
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
            if self.route == InputRoute::Messages {
                let changes = agent.input.borrow_mut().queue.take(&self.connection)?;
                if !changes.is_empty() {
                    let request = Request::new(&self.connection, c"input")?;
                    let mut request = request.argument(c"agent", agent.name.as_str())?;
                    for change in changes {
                        request = request.child(change);
                    }
                    self.send(request.finish()?, &mut drop)?;
                }
            }
        }
        Ok(())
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

    fn input_root(&self, agent: &str) -> Result<CString> {
        Ok(CString::new(self.ask(c"get_input_link", &[(c"agent", agent)])?)?)
    }

    fn record(&self, message: Node<'_>) -> Option<Notice> {
        let command = message.children().next()?;
        let agent = || self.agent(message::argument(command, "agent"));
        match command.attribute(c"name") {
            b"event" => return self.record_event(command),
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

/// Since 9.6.4 the kernel adds a zero to its version.
fn release_name(reported: &str) -> &str {
    match reported.as_bytes() {
        [b'9', b'.', b'6', b'.', b'4'..=b'9', b'0'] => &reported[..5],
        _ => reported,
    }
}
