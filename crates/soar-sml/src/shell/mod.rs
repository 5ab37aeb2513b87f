//! Executing what users write, whether typed or in files.
//!
//! Files are read here and given to Soar one command at a time, rather than through its `source`.
//! That way every rule and warning has a line, any common encoding loads, and the process stays in
//! its working directory.

mod access;
mod advice;
pub(crate) mod command;
pub(crate) mod confinement;
mod define;
pub(crate) mod definitions;
pub(crate) mod directory;
pub(crate) mod io_log;
pub(crate) mod kind;
pub(crate) mod listing;
mod load;
pub(crate) mod loaded;
pub(crate) mod log;
mod misread;
pub(crate) mod paths;
pub(crate) mod project;
pub(crate) mod script;
pub(crate) mod sourced;
pub(crate) mod survey;
mod unrepeatable;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::command::ResolvedCommand;
use self::confinement::Refusal;
use self::directory::KeepDirectory;
use self::io_log::IoLog;
use self::load::OpenFile;
use self::loaded::{Loaded, Warning};
use self::paths::portable;
use crate::error::{Error, Location, Result, SourceError};
use crate::kernel::agent_state::AgentState;
use crate::kernel::events::Notice;
use crate::kernel::message;
use crate::kernel::run::{self, Callback, Pace, RunEnd};
use crate::kernel::session::{HOST, Session};
use crate::kernel::subscriptions::Subscriber;
use crate::syntax::diagnostic::{Failure, Fault, line_and_column};
use crate::syntax::rule::one_line;
use crate::syntax::statement::{Statement, Statements, quote};

/// Who gives a shell its commands.
#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    User,
    /// A file that is being tried on a spare agent, whose commands must leave all else as it is.
    Trial,
    /// A [`Script`](script::Script), which brings all its files with it.
    Script,
    /// A rule of a confined agent, as it fires. It may do during a run what plain Soar lets it.
    Rule,
}

pub(crate) struct Shell<'a, 'c> {
    session: &'a Session,
    agent: &'a AgentState,
    callback: Callback<'c>,
    /// How the latest run ended.
    pub(crate) end: RunEnd,
    /// The files being read, outermost first, each at its current command.
    stack: Vec<OpenFile>,
    loaded: Loaded,
    defined: HashMap<String, Location>,
    /// Files of learnt rules, whose purpose is to replace others.
    learnt_files: HashSet<PathBuf>,
    /// The errors of the files being read. After the first, as in Soar, nothing more takes effect;
    /// the rest is read only for its errors.
    error: Option<SourceError>,
    /// The files and folders that were named and are not there.
    missing: Vec<PathBuf>,
    /// The commands of the files being read, if records are kept.
    steps: Vec<sourced::Step>,
    io_log: Option<Rc<IoLog>>,
    speaker: Speaker,
    /// What a rule's commands have caused, which the run that the rule is part of must hear of.
    notices: Vec<Notice>,
}

impl<'a, 'c> Shell<'a, 'c> {
    pub(crate) fn new(session: &'a Session, agent: &'a AgentState, callback: Callback<'c>) -> Self {
        Self {
            session,
            agent,
            callback,
            end: RunEnd::Completed,
            stack: Vec::new(),
            loaded: Loaded::default(),
            defined: HashMap::new(),
            learnt_files: HashSet::new(),
            error: None,
            missing: Vec::new(),
            steps: Vec::new(),
            io_log: session.io_log.borrow().clone(),
            speaker: Speaker::User,
            notices: Vec::new(),
        }
    }

    /// Executes typed commands, up to the first that fails, and returns what they printed.
    pub(crate) fn execute(&mut self, text: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(Error::Nul);
        }
        let text = text.replace("\r\n", "\n");
        let mut output = String::new();
        let agent = self.agent;
        let log = |text: &str| agent.log.borrow_mut().write(text.as_bytes());
        for statement in Statements::new(&text) {
            if !output.is_empty() && !output.ends_with('\n') {
                output.push('\n');
            }
            log(&format!("\n{}> {}\n", agent.name, statement.text));
            match self.statement(&statement) {
                Ok(printed) => {
                    log(&printed);
                    output.push_str(&printed);
                }
                Err(Failure::Host(error)) => return Err(error),
                Err(Failure::Faults(faults)) => {
                    let told = faults.into_iter().map(|fault| tell(&text, statement.offset, fault));
                    return Err(Error::Command(output + &told.collect::<Vec<_>>().join("\n")));
                }
            }
            if self.end == RunEnd::Stopped {
                break;
            }
        }
        Ok(output)
    }

    /// Executes the command line of a rule's `cmd`, and returns what it printed.
    pub(crate) fn execute_for_rule(&mut self, line: &str) -> Result<String> {
        self.speaker = Speaker::Rule;
        self.execute(line)
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    fn statement(&mut self, statement: &Statement<'_>) -> Result<String, Failure> {
        let mut command = self.resolve(&statement.words)?;
        self.note_step(statement, &command);
        if command.changes_rules() {
            // The rule that is firing could be among those that go.
            if self.session.in_function.get() {
                return Err(Error::Running(statement.text.to_owned()).into());
            }
            self.agent.rule_edits.update(|edits| edits + 1);
            if self.speaker == Speaker::Rule {
                // A rule that goes takes its firing count with it, and so its verdict.
                self.session.note_verdicts(self.agent)?;
            }
        }
        if matches!(command.name, "sp" | "gp") {
            return self.define(statement, &command);
        }
        self.check_reading(statement, &command)?;
        if !command.is_safe_during_a_run() {
            self.require_idle(statement.text)?;
        }
        let in_file = !self.stack.is_empty();
        // A file's `run` is skipped anyway.
        if command.upsets_a_held_run() && !(in_file && command.name == "run") {
            self.session.require_idle_remote(statement.text)?;
        }
        if self.session.connection.is_remote() && !in_file && command.runs_without_end() {
            let reason = "Give this run a count. If the debugger ended during a run that has none, the \
                          host would never get its kernel back.";
            return Err(Fault::at(0, reason).into());
        }
        if command.turns_tcl_on() {
            self.agent.wants_tcl.set(true);
        }
        if let Some(result) = self.follow(statement, &command) {
            return result;
        }
        // After an error a file is read only for more errors, and an unknown command is one.
        if self.error.is_some() && !command.name.is_empty() {
            return Ok(String::new());
        }
        if command.name == "run" && in_file {
            self.skip(&command, statement.text, "a file may not run the agent");
            return Ok(String::new());
        }
        if command.name.is_empty() && self.is_confined() {
            let reason = format!("No such command: {}", statement.words[0]);
            return Err(self.refused(statement, &command, reason).into());
        }
        if let Some(confinement) = self.agent.confinement.get() {
            match self.confine(confinement, &mut command) {
                Ok(()) => {}
                Err(Refusal::Fails(failure)) => return Err(failure),
                Err(Refusal::Skipped(reason)) => {
                    self.skip(&command, statement.text, reason);
                    return Ok(String::new());
                }
            }
        }
        self.carry_out(statement, &command)
    }

    fn resolve(&self, words: &[String]) -> Result<ResolvedCommand> {
        ResolvedCommand::of(self.session, &self.agent.name, words)
    }

    fn is_confined(&self) -> bool {
        self.agent.confinement.get().is_some()
    }

    /// What Soar is sent. A confined agent's command goes as it was understood here.
    fn line_for<'s>(&self, statement: &Statement<'s>, command: &ResolvedCommand) -> Cow<'s, str> {
        if self.is_confined() { command.to_line().into() } else { statement.text.into() }
    }

    fn require_idle(&self, action: &str) -> Result<()> {
        if self.speaker == Speaker::Rule { Ok(()) } else { self.session.require_idle(action) }
    }

    /// Fails if Soar would not read a command as it was meant.
    fn check_reading(
        &self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
    ) -> Result<(), Failure> {
        let faults = misread::faults(statement, command);
        if !faults.is_empty() {
            return Err(Failure::Faults(faults));
        }
        match (statement.unclosed, statement.written.last()) {
            (Some(reason), Some((offset, _))) => Err(Fault::at(*offset, reason).into()),
            _ => Ok(()),
        }
    }

    /// Executes a command if it is one of those that decide what later commands mean. They take
    /// effect even after an error, so that the rest of the files can be read for theirs.
    fn follow(
        &mut self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
    ) -> Option<Result<String, Failure>> {
        let is_source = command.name == "load" && command.is("file");
        let takes_one = |thing: &str| {
            let name = &statement.words[0];
            Err(Fault::at(0, format!("`{name}` takes one {thing}, in quotes if it has spaces"))
                .into())
        };
        let done = match (command.name, &command.operands().collect::<Vec<_>>()[..]) {
            ("load", [_, path]) if is_source && self.stack.is_empty() => {
                return Some(self.source(&portable(path)).map(summary).map_err(Failure::from));
            }
            ("load", [_, path]) if is_source => self.file(&portable(path)),
            ("load", _) if is_source => takes_one("file"),
            ("cd", [path]) => self.enter(&portable(path), false),
            ("pushd", [path]) => self.enter(&portable(path), true),
            ("cd" | "pushd", _) => takes_one("folder"),
            ("popd", _) => self.leave(),
            ("alias", _) => return Some(self.alias(statement, command).map_err(Failure::from)),
            _ => return None,
        };
        Some(done.map(|()| String::new()))
    }

    fn carry_out(
        &mut self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
    ) -> Result<String, Failure> {
        if let Some(answer) = keep_output(command) {
            return Ok(answer.to_owned());
        }
        // Soar would give the real folder, which is another on every run.
        if matches!(command.name, "pwd" | "dirs") && self.is_confined() {
            let folder = self.named(&self.agent.directories.borrow().current());
            return Ok(Path::new(".").join(folder).display().to_string());
        }
        if self.speaker == Speaker::Trial && command.reaches_outside() {
            return Ok(String::new());
        }
        if let Some(output) = self.log_io(command)? {
            return Ok(output);
        }
        if command.name == "output" && command.is("log") {
            return Ok(log::execute(self.agent, command)?);
        }
        self.pass_on(statement, command)
    }

    /// Keeps the log of what commands take from outside. Gives the output if that has done their job.
    fn log_io(&self, command: &ResolvedCommand) -> Result<Option<String>> {
        let Some(log) = &self.io_log else { return Ok(None) };
        match command.operands().last() {
            _ if log.is_replaying() && command.only_writes_files() => {
                if let Some(line) = log::resuming(command) {
                    let directories = self.agent.directories.borrow().clone();
                    self.agent.log_commands.borrow_mut().push((directories, line));
                }
                return Ok(Some(String::new()));
            }
            _ if command.seeds() && command.operands().count() == 1 => {
                let line = format!("decide srand {}", log.seed());
                return self.session.host(&self.agent.name, &line).map(Some);
            }
            _ if command.opens_database() => log.note_unrepeatable(format!(
                "{} keeps its `{}` database in a file, which has changed since",
                self.agent.name, command.name
            )),
            Some(path) if command.name == "load" => {
                let file = self.agent.directories.borrow().resolve(&portable(path));
                log.expect_same(file.is_file().then(|| fs::read(file).ok()).flatten());
            }
            _ => {}
        }
        Ok(None)
    }

    /// Has Soar execute a command that the host does not carry out itself.
    fn pass_on(
        &mut self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
    ) -> Result<String, Failure> {
        if listing::lists_names(command)
            && let Some(names) = listing::safe_listing(self.session, &self.agent.name, command)?
        {
            return Ok(names);
        }
        let in_file = !self.stack.is_empty();
        self.session.changed_globals.borrow_mut().output |= command.name == "output";
        self.agent.uses_smem.update(|used| used || command.name == "smem");
        if command.names_a_file_for_later() {
            self.expect_files_later()?;
        }
        let needs_directory = command.uses_files() || self.agent.opens_files_later.get();
        let _directory =
            if needs_directory { self.agent.enter_directory()? } else { KeepDirectory::new() };
        // An agent that a breakpoint stops would otherwise miss the turn that the others have taken.
        let keep_in_step = command.runs_by_decision() && self.session.has_breakpoints();
        let interleave = if keep_in_step { " --interleave p" } else { "" };
        let line = format!("{}{interleave}", self.line_for(statement, command));
        let output = match self.send(&line) {
            Err(Error::Command(_)) if self.is_set_already(command) => String::new(),
            Err(Error::Command(reason)) => {
                return Err(self.refused(statement, command, reason).into());
            }
            other => other?,
        };
        if command.name == "load" && command.is("rete-network") {
            self.expect_calls_of_all_rules()?;
        }
        if let Some((rule, is_marked)) = command.rule_break() {
            let mut marked = self.agent.marked_rules.borrow_mut();
            marked.remove(rule);
            marked.extend(is_marked.then(|| rule.to_owned()));
        }
        if let Some(["database", place]) = command.memory_setting() {
            let mut in_files = self.agent.file_databases.borrow_mut();
            in_files.retain(|memory| *memory != command.name);
            in_files.extend((place == "file").then_some(command.name));
        }
        if command.name == "trace" && self.io_log.is_some() {
            let words = command.arguments.iter().map(|word| format!(" {}", quote(word)));
            let line = format!("trace{}", String::from_iter(words));
            self.agent.trace_commands.borrow_mut().push(line);
        }
        if in_file && command.name == "echo" {
            self.loaded.echoed.push_str(&output);
        } else if command.name != "echo"
            && let Some(notice) = output.lines().find(|line| line.contains("deprecated"))
        {
            self.warn(None, one_line(notice.trim_start_matches("Warning:")));
        }
        Ok(output)
    }

    /// The fault in a command that Soar has refused, or would, for this reason.
    fn refused(
        &self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
        mut reason: String,
    ) -> Fault {
        if let Some((offset, advice)) = advice::for_stray_escape(statement) {
            let reason =
                if offset == 0 { format!("No such command: {}", statement.text) } else { reason };
            return Fault::at(offset, reason).advise(advice);
        }
        if command.name.is_empty() {
            reason += &format!(" (this is Soar {})", self.session.version);
        }
        let in_file = !self.stack.is_empty();
        let wants_tcl = self.agent.wants_tcl.get();
        let advice = advice::for_refused(&statement.words, command, in_file, wants_tcl);
        Fault { offset: 0, reason, advice }
    }

    /// Some settings of a memory are refused once it is in use, as when its file is loaded again.
    fn is_set_already(&self, command: &ResolvedCommand) -> bool {
        let Some([setting, value]) = command.memory_setting() else { return false };
        let line = format!("{} --get {}", command.name, quote(setting));
        let now = self.session.host(&self.agent.name, &line);
        now.is_ok_and(|now| now.split_whitespace().last() == Some(value))
    }

    fn expect_files_later(&self) -> Result<()> {
        // Another program's kernel opens its files in that program's folder.
        if self.session.connection.is_remote() {
            return Ok(());
        }
        self.agent.opens_files_later.set(true);
        self.session.subscribe(
            Subscriber::Directory,
            Some(&self.agent.name),
            "before-running",
            true,
        )
    }

    fn send(&mut self, line: &str) -> Result<String> {
        let request = self.session.command_line(&self.agent.name, line)?;
        let reply = if self.session.busy.get() {
            self.session.send(request, &mut |notice| self.notices.push(notice))?
        } else {
            let (reply, end) = run::drive(self.session, request, Pace::Unknown, self.callback)?;
            self.end = end;
            reply
        };
        message::result_text(reply.node())
    }

    /// Changes to aliases are undone when the last agent goes.
    fn alias(&mut self, statement: &Statement<'_>, command: &ResolvedCommand) -> Result<String> {
        if command.arguments.iter().any(|word| word.starts_with(HOST)) {
            return Err(Error::Command(format!("aliases that start with {HOST} are reserved")));
        }
        if let Some(alias) = command.operands().next() {
            let meaning = command::meaning(self.session, &self.agent.name, alias)?;
            let mut changed = self.session.changed_globals.borrow_mut();
            changed.aliases.entry(alias.to_owned()).or_insert(meaning);
        }
        let listing = self.send(&self.line_for(statement, command))?;
        Ok(listing.split_inclusive('\n').filter(|line| !line.starts_with(HOST)).collect())
    }

    fn warn(&mut self, rule: Option<&str>, message: String) {
        if let Some(open) = self.stack.last() {
            let location = open.location.clone();
            self.loaded.warnings.push(Warning { location, rule: rule.map(str::to_owned), message });
        }
    }
}

/// The answer to a command that would take Soar's output from the host, which is not carried out.
fn keep_output(command: &ResolvedCommand) -> Option<&'static str> {
    if command.name != "output" {
        return None;
    }
    let says = |word: &str| command.operands().nth(1) == Some(word);
    let is_off =
        says("off") || command.has_option('d', "off") || command.has_option('d', "disable");
    let is_on = says("on") || command.has_option('e', "on") || command.has_option('e', "enable");
    if is_off && (command.is("enabled") || command.is("callbacks")) {
        // Without these Soar would answer the host's own questions with nothing.
        Some("Output stays on in this host. `trace 0` quietens an agent.")
    } else if is_on && command.is("console") {
        Some("The console belongs to the host, which shows the trace itself.")
    } else {
        None
    }
}

/// A fault in the statement at `start` of what was typed.
fn tell(typed: &str, start: usize, Fault { offset, reason, advice }: Fault) -> String {
    let place = match line_and_column(typed, start + offset) {
        _ if offset == 0 => String::new(),
        (_, column) if !typed.contains('\n') => format!("column {column}: "),
        (line, column) => format!("line {line}, column {column}: "),
    };
    format!("{place}{reason}{}", advice.map(|advice| format!("\n{advice}")).unwrap_or_default())
}

/// What a typed `source` prints.
fn summary(loaded: Loaded) -> String {
    let warnings = loaded.warnings.iter().map(|warning| format!("{warning}\n"));
    let replaced = loaded.replaced.iter().map(|replacement| format!("{replacement}\n"));
    let remarks: String = warnings.chain(replaced).collect();
    format!("{}{remarks}Rules now loaded: {}\n", loaded.echoed, loaded.rules)
}
