//! Answering a client's call. None reaches the kernel as it came: each is made afresh from its parts.

use std::borrow::Cow;
use std::ffi::CStr;
use std::rc::Rc;

use super::client::Client;
use super::hub::Hub;
use super::{InputRefusal, Polled};
use crate::error::{Error, Result};
use crate::kernel::agent_state::AgentState;
use crate::kernel::connection::{Element, Node};
use crate::kernel::message::{self, Request};
use crate::kernel::run::Callback;
use crate::kernel::session::Session;
use crate::link::InputLink;
use crate::shell::Shell;
use crate::shell::command::ResolvedCommand;
use crate::syntax::statement::Statements;

const KERNEL_QUESTIONS: [&CStr; 6] = [
    c"get_agent_list",
    c"get_connections",
    c"initial_time_tag",
    c"is_running",
    c"set_interrupt_check_rate",
    c"version",
];
/// Soar crashes if one of these names no agent.
const AGENT_QUESTIONS: [&CStr; 7] = [
    c"get_all_input",
    c"get_all_output",
    c"get_input_link",
    c"get_run_state",
    c"is_production_loaded",
    c"last_run_result",
    c"on_run_list",
];
/// These concern the connection, which is the host's. They are accepted and have no effect.
const IGNORED_CALLS: [&str; 4] =
    ["check_for_incoming_commands", "send_client_message", "set_connection_info", "shutdown"];

pub(super) enum Answer<'s> {
    /// The kernel's own reply.
    Reply(Element<'s>),
    Text(String),
    /// Text for a client that asked for elements.
    Message(String),
}

pub(super) struct Call<'s, 'm> {
    pub(super) session: &'s Session,
    pub(super) client: &'m Client,
    pub(super) command: Node<'m>,
    pub(super) hub: &'m Hub,
}

impl<'s, 'm> Call<'s, 'm> {
    pub(super) fn answer(&self, callback: Callback<'_>) -> Result<Answer<'s>> {
        let name = self.command.string(c"name");
        let is_it = |question: &&CStr| question.to_bytes() == name.as_bytes();
        if let Some(question) = KERNEL_QUESTIONS.into_iter().find(is_it) {
            return self.ask(question, None);
        }
        if let Some(question) = AGENT_QUESTIONS.into_iter().find(is_it) {
            return self.ask(question, Some(&self.agent()?.name));
        }
        match &*name {
            "cmdline" => self.command_line(callback),
            "convert_identifier" => self.convert_identifier(),
            "input" => self.input(),
            "register_for_event" => self.subscribe(true),
            "unregister_for_event" => self.subscribe(false),
            name if IGNORED_CALLS.contains(&name) => Ok(Answer::Text(String::new())),
            name => Err(Error::Command(format!("this host does not let clients use `{name}`"))),
        }
    }

    fn argument(&self, name: &str) -> Option<Cow<'m, str>> {
        let text = message::argument(self.command, name);
        (!text.is_empty()).then(|| String::from_utf8_lossy(text))
    }

    fn is_raw(&self) -> bool {
        self.command.attribute(c"output") == b"raw"
    }

    fn agent(&self) -> Result<Rc<AgentState>> {
        let Some(name) = self.argument("agent") else { return self.session.any_agent() };
        let agent = self.session.agent(name.as_bytes());
        agent.ok_or_else(|| Error::Command(format!("there is no agent named {name}")))
    }

    fn ask(&self, question: &CStr, agent: Option<&str>) -> Result<Answer<'s>> {
        let start = if self.is_raw() { Request::new } else { Request::structured };
        let mut request = start(&self.session.connection, question)?;
        if let Some(agent) = agent {
            request = request.argument(c"agent", agent)?;
        }
        for name in [c"name", c"value", c"line"] {
            if let Some(value) = self.argument(&name.to_string_lossy()) {
                request = request.argument(name, &*value)?;
            }
        }
        self.session.send(request.finish()?, &mut drop).map(Answer::Reply)
    }

    fn subscribe(&self, on: bool) -> Result<Answer<'s>> {
        if self.argument("name").is_some() {
            return Err(Error::Command("this host does not let clients supply functions".into()));
        }
        let agent = self.argument("agent");
        let event = self.argument("eventid").unwrap_or_default();
        if event == "output-phase" && agent.is_none() {
            return Err(Error::Command("output-phase is an event of one agent".into()));
        }
        self.session.subscribe(self.client.subscriber, agent.as_deref(), &event, on)?;
        Ok(Answer::Text(String::new()))
    }

    /// Soar's own client does not look for an error in the answer to this, so the host is told too.
    fn input(&self) -> Result<Answer<'s>> {
        let agent = self.agent()?;
        let mut polled = self.hub.polled.get();
        let written = if self.hub.accepts_input.get() {
            polled.commands += 1;
            let link = InputLink { session: self.session, agent: &agent };
            self.client
                .input
                .borrow_mut()
                .entry(agent.name.clone())
                .or_default()
                .apply(link, self.command)
        } else {
            Err(InputRefusal::LinkIsTheHosts)
        };
        polled.refused_input = polled.refused_input.or(written.err());
        self.hub.polled.set(polled);
        self.session.flush_input()?;
        written.map_err(|refusal| Error::Command(format!("input was refused: {refusal}")))?;
        Ok(Answer::Text(String::new()))
    }

    /// Gives the kernel's name for an object that the client has put on the input link.
    fn convert_identifier(&self) -> Result<Answer<'s>> {
        let agent = self.agent()?;
        let link = InputLink { session: self.session, agent: &agent };
        let name = self.argument("name").unwrap_or_default();
        let object =
            self.client.input.borrow().get(&agent.name).and_then(|input| input.object(link, &name));
        match object {
            Some(object) => Ok(Answer::Text(
                link.identifier(object)?.map(|id| id.to_string()).unwrap_or_default(),
            )),
            None => self.ask(c"convert_identifier", Some(&agent.name)),
        }
    }

    /// Goes through the same shell as the host's own commands wherever that matters.
    fn command_line(&self, callback: Callback<'_>) -> Result<Answer<'s>> {
        let any = self.session.any_agent()?;
        let line = self.argument("line").unwrap_or_default();
        let commands = Statements::new(&line)
            .map(|statement| ResolvedCommand::of(self.session, &any.name, &statement.words));
        let commands = commands.collect::<Result<Vec<_>>>()?;
        // Clients send these through the first agent that they know of, even after it has gone.
        let is_for_all = |command: &ResolvedCommand| {
            command.stops()
                || (command.name == "run"
                    && !command.arguments.iter().any(|a| a == "-s" || a == "--self"))
        };
        let agent = self
            .agent()
            .or_else(|e| if commands.iter().all(is_for_all) { Ok(any) } else { Err(e) })?;

        let stops = commands.iter().any(ResolvedCommand::stops);
        let before = self.hub.polled.get();
        self.hub.polled.set(Polled {
            commands: before.commands + 1,
            stop: before.stop || stops,
            ..before
        });
        if stops && self.session.busy.get() {
            self.session.stopping.set(true);
        }
        if !commands.is_empty() && commands.iter().all(ResolvedCommand::needs_no_host) {
            let _directory = agent.enter_directory_if_needed()?;
            return self.ask(c"cmdline", Some(&agent.name));
        }
        let output = Shell::new(self.session, &agent, callback).execute(&line)?;
        Ok(if self.is_raw() { Answer::Text(output) } else { Answer::Message(output) })
    }
}

/// Ends the run that is under way.
pub(super) fn stop(session: &Session) {
    session.stopping.set(true);
    if let Err(error) = session.host_for_all("soar stop") {
        log::warn!("cannot stop the run of a debugger that has gone: {error}");
    }
}

/// The frame that answers the call numbered `id`.
pub(super) fn response(id: &str, answer: Result<Answer<'_>>) -> Vec<u8> {
    let raw = |text: &str| format!(r#"<result output="raw">{}</result>"#, escaped(text));
    let body = match answer {
        Ok(Answer::Reply(reply)) => reply.node().children().flat_map(Node::to_xml).collect(),
        Ok(Answer::Text(text)) => raw(&text).into_bytes(),
        Ok(Answer::Message(text)) => {
            let text = escaped(&text);
            format!(r#"<result><arg param="message" type="string">{text}</arg></result>"#).into()
        }
        Err(error) => {
            let text = error.to_string();
            format!(r#"{}<error code="1">{}</error>"#, raw(&text), escaped(&text)).into()
        }
    };
    let head = format!(r#"<sml doctype="response" id="0" ack="{}">"#, escaped(id));
    [head.as_bytes(), &body, b"</sml>"].concat()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
