//! Executing what users write, whether typed or in files.
//!
//! Files are read here and given to Soar one command at a time, rather than through its `source`.
//! That way every rule and warning has a line, any common encoding loads, and the process stays in
//! its working directory.

mod advice;
pub(crate) mod command;
mod define;
pub(crate) mod definitions;
pub(crate) mod directory;
pub(crate) mod io_log;
pub(crate) mod listing;
mod load;
pub(crate) mod loaded;
pub(crate) mod log;
mod misread;
mod paths;
pub(crate) mod script;
pub(crate) mod sourced;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use self::command::ResolvedCommand;
use self::directory::KeepDirectory;
use self::io_log::IoLog;
use self::loaded::{Loaded, Warning};
use self::paths::portable;
use crate::error::{Error, Location, Result, SourceError};
use crate::kernel::message;
use crate::kernel::run::{self, Callback, Pace, RunEnd};
use crate::kernel::session::{AgentState, HOST, Session};
use crate::kernel::subscriptions::Subscriber;
use crate::syntax::diagnostic::{Failure, Fault, line_and_column};
use crate::syntax::rule::one_line;
use crate::syntax::statement::{Statement, Statements, quote};

pub(crate) struct Shell<'a, 'c> {
    session: &'a Session,
    agent: &'a AgentState,
    callback: Callback<'c>,
    /// How the latest run ended.
    pub(crate) end: RunEnd,
    /// The files being read, outermost first, each at its current command.
    stack: Vec<Location>,
    loaded: Loaded,
    defined: HashMap<String, Location>,
    /// Files of learnt rules, whose purpose is to replace others.
    learnt_files: HashSet<PathBuf>,
    /// The errors of the files being read. After the first, as in Soar, nothing more takes effect;
    /// the rest is read only for its errors.
    error: Option<SourceError>,
    /// The files and folders that were named and are not there.
    missing: Vec<PathBuf>,
    io_log: Option<Rc<IoLog>>,
    /// Whether the agent is a spare, whose commands must leave all else as it is.
    pub(crate) is_trial: bool,
    /// Whether it is loading a [`Script`](script::Script), which brings all its files with it.
    is_script: bool,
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
            io_log: session.io_log.borrow().clone(),
            is_trial: false,
            is_script: false,
        }
    }

    /// Executes typed commands, up to the first that fails, and returns what they printed.
    pub(crate) fn execute(&mut self, text: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(Error::Nul);
        }
        let (text, mut output) = (text.replace("\r\n", "\n"), String::new());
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

    fn statement(&mut self, statement: &Statement<'_>) -> Result<String, Failure> {
        let command = ResolvedCommand::of(self.session, &self.agent.name, &statement.words)?;
        self.agent.rule_edits.update(|edits| edits + u64::from(command.changes_rules()));
        if matches!(command.name, "sp" | "gp") {
            return self.define(statement, command.name == "gp");
        }
        let mut faults = misread::faults(statement, &command);
        if faults.is_empty() {
            let (offset, _) = statement.written[statement.written.len() - 1];
            faults.extend(statement.unclosed.map(|reason| Fault::at(offset, reason)));
        }
        if !faults.is_empty() {
            return Err(Failure::Faults(faults));
        }
        if !command.is_safe_during_a_run() {
            self.session.require_idle(statement.text)?;
        }
        let in_file = !self.stack.is_empty();
        let answer = |text: &str| Ok(text.to_owned());
        match (command.name, &command.operands().collect::<Vec<_>>()[..]) {
            ("load", [_, path]) if command.is("file") && in_file => {
                self.file(&portable(path)).map(|()| String::new())
            }
            ("load", [_, path]) if command.is("file") => Ok(summary(self.source(&portable(path))?)),
            ("cd" | "pushd" | "popd", operands) => {
                Ok(self.change_directory(command.name, operands)?)
            }
            // Later commands may depend on it, and it is undone when the last agent goes.
            ("alias", operands) => Ok(self.alias(statement, operands.first().copied())?),
            (name, _) if self.error.is_some() && !name.is_empty() => answer(""),
            ("run", _) if in_file => {
                let message =
                    format!("`{}` was skipped: a file may not run the agent", statement.text);
                self.warn(None, message);
                answer("")
            }
            // Without these Soar would answer the host's own questions with nothing.
            ("output", [_, "off"]) if command.is("enabled") || command.is("callbacks") => {
                answer("Output stays on in this host. `trace 0` quietens an agent.")
            }
            ("output", [_, "on"]) if command.is("console") => {
                answer("The console belongs to the host, which shows the trace itself.")
            }
            _ if self.is_trial && command.reaches_outside() => answer(""),
            _ => match self.log_io(&command)? {
                Some(output) => Ok(output),
                None if command.name == "output" && command.is("log") => {
                    Ok(log::execute(self.agent, &command)?)
                }
                None => self.pass_on(statement, &command),
            },
        }
    }

    /// Keeps the log of what commands take from outside. Gives the output if that has done their job.
    fn log_io(&self, command: &ResolvedCommand) -> Result<Option<String>> {
        let Some(log) = &self.io_log else { return Ok(None) };
        match command.operands().last() {
            _ if log.is_replaying() && command.only_writes_files() => {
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
        let output = match self.send(&format!("{}{interleave}", statement.text)) {
            Err(Error::Command(_)) if self.is_set_already(command) => String::new(),
            Err(Error::Command(mut reason)) => {
                if command.name.is_empty() {
                    reason += &format!(" (this is Soar {})", self.session.version);
                }
                let advice = advice::for_refused(&statement.words, command, in_file);
                return Err(Fault { offset: 0, reason, advice }.into());
            }
            other => other?,
        };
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

    /// Some settings of a memory are refused once it is in use, as when its file is loaded again.
    fn is_set_already(&self, command: &ResolvedCommand) -> bool {
        let Some([setting, value]) = command.memory_setting() else { return false };
        let line = format!("{} --get {}", command.name, quote(setting));
        let now = self.session.host(&self.agent.name, &line);
        now.is_ok_and(|now| now.split_whitespace().last() == Some(value))
    }

    fn expect_files_later(&self) -> Result<()> {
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
            self.session.send(request, &mut drop)?
        } else {
            let (reply, end) = run::drive(self.session, request, Pace::Unknown, self.callback)?;
            self.end = end;
            reply
        };
        message::result_text(reply.node())
    }

    fn change_directory(&mut self, name: &str, operands: &[&str]) -> Result<String> {
        let folders: Vec<_> = operands.iter().map(|folder| self.find(&portable(folder))).collect();
        self.missing.extend(folders.iter().filter(|folder| !folder.exists()).cloned());
        let (was_lost, mut directories) = (self.is_lost(), self.agent.directories.borrow_mut());
        let mut changed = match (name, &folders[..]) {
            ("cd", [folder]) => directories.change(folder),
            ("pushd", [folder]) => directories.push(folder),
            ("popd", _) => directories.pop(),
            _ => Err(format!("`{name}` takes one folder, in quotes if it has spaces")),
        };
        // The rest of the file is read for its errors, and a `popd` in it must find its `pushd`.
        if let (Err(_), "cd" | "pushd", [folder], [_, ..]) =
            (&changed, name, &folders[..], &self.stack[..])
        {
            directories.assume(folder, name == "pushd");
            changed = if was_lost { Ok(()) } else { changed };
        }
        changed.map(|()| String::new()).map_err(Error::Command)
    }

    /// Whether a file has gone into a folder that is not there, which has been reported.
    fn is_lost(&self) -> bool {
        self.error.is_some() && self.agent.directories.borrow().is_missing()
    }

    fn alias(&mut self, statement: &Statement<'_>, alias: Option<&str>) -> Result<String> {
        if let Some(alias) = alias {
            if alias.starts_with(HOST) {
                return Err(Error::Command(format!("aliases that start with {HOST} are reserved")));
            }
            let meaning = command::meaning(self.session, &self.agent.name, alias)?;
            let mut changed = self.session.changed_globals.borrow_mut();
            changed.aliases.entry(alias.to_owned()).or_insert(meaning);
        }
        let listing = self.send(statement.text)?;
        Ok(listing.split_inclusive('\n').filter(|line| !line.starts_with(HOST)).collect())
    }

    fn warn(&mut self, rule: Option<&str>, message: String) {
        if let Some(location) = self.stack.last().cloned() {
            self.loaded.warnings.push(Warning { location, rule: rule.map(str::to_owned), message });
        }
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
