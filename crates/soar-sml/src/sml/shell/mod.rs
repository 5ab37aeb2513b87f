//! Executing what users write, whether typed or in files.
//!
//! Files are read here and given to Soar one command at a time, rather than through its `source`.
//! That way every rule and warning has a line, any common encoding loads, and the process stays in
//! its working directory.

mod advice;
pub(crate) mod command;
pub(crate) mod definitions;
pub(crate) mod directory;
pub(crate) mod loaded;
pub(crate) mod sourced;
pub(crate) mod statement;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::command::ResolvedCommand;
use self::directory::KeepDirectory;
use self::loaded::{LEARNT_HEADING, Loaded, Replacement, Warning};
use self::statement::{Statement, Statements};
use crate::error::{Error, Location, Result, SourceError};
use crate::sml::message;
use crate::sml::run::{self, Callback, Pace, RunEnd};
use crate::sml::session::{AgentState, HOST, Session};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The same as Soar's.
const MAX_NESTING: usize = 100;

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
    /// What to write instead of the command that failed.
    advice: Option<String>,
}

impl<'a, 'c> Shell<'a, 'c> {
    pub(crate) fn new(session: &'a Session, agent: &'a AgentState, callback: Callback<'c>) -> Self {
        let (stack, loaded, defined, learnt_files, advice) = Default::default();
        let end = RunEnd::Completed;
        Self { session, agent, callback, end, stack, loaded, defined, learnt_files, advice }
    }

    /// Executes typed commands, up to the first that fails, and returns what they printed.
    pub(crate) fn execute(&mut self, text: &str) -> Result<String> {
        let mut output = String::new();
        for statement in Statements::new(&text.replace("\r\n", "\n")) {
            let statement = statement.map_err(|fault| Error::Command(fault.reason.into()))?;
            if !output.is_empty() && !output.ends_with('\n') {
                output.push('\n');
            }
            match self.statement(&statement) {
                Ok(printed) => output.push_str(&printed),
                Err(Error::Command(reason)) => {
                    let advice = self.advice.take().map(|advice| format!("\n{advice}"));
                    return Err(Error::Command(output + &reason + &advice.unwrap_or_default()));
                }
                Err(error) => return Err(error),
            }
            if self.end == RunEnd::Stopped {
                break;
            }
        }
        Ok(output)
    }

    /// Loads an outermost file.
    pub(crate) fn source(&mut self, path: &Path) -> Result<Loaded> {
        self.session.require_idle("source")?;
        let directories = self.agent.directories.borrow().clone();
        let result = self.file(path);
        self.agent.directories.replace(directories);
        self.defined.clear();

        let mut loaded = std::mem::take(&mut self.loaded);
        let mut seen = HashSet::new();
        loaded.files.retain(|file| seen.insert(file.clone()));
        let reason = match result {
            Ok(()) => return Ok(Loaded { rules: self.count_rules()?, ..loaded }),
            Err(Error::Command(reason)) => reason,
            Err(error) => return Err(error),
        };
        let mut stack = self.stack.drain(..).rev();
        let (location, sourced_from) = (stack.next(), stack.collect());
        let advice = self.advice.take();
        let error = SourceError { reason, advice, location, sourced_from, files: loaded.files };
        Err(Error::Source(Box::new(error)))
    }

    fn count_rules(&self) -> Result<usize> {
        let listing =
            self.session.host(&self.agent.name, "print --user --defaults --chunks --template")?;
        Ok(listing.lines().filter(|line| !line.trim().is_empty()).count())
    }

    /// On failure the stack is left as it is, to say where.
    fn file(&mut self, path: &Path) -> Result<()> {
        let mut file = self.agent.directories.borrow().resolve(path);
        if !self.stack.is_empty() && !file.exists() {
            if let Some(namesake) = in_another_case(&file) {
                let name = namesake.file_name().unwrap_or_default().display();
                self.warn(None, format!("this loads {name}, whose name differs in letter case"));
                file = namesake;
            } else if path.to_string_lossy().contains(char::is_control) {
                let advice = "a backslash starts an escape in Soar, so write paths with /";
                return Err(Error::Command(format!("cannot read {path:?}: {advice}")));
            }
        }
        let text = read(&file)
            .map_err(|cause| Error::Command(format!("cannot read {}: {cause}", file.display())))?;
        let identity = fs::canonicalize(&file).ok();
        if self.stack.iter().any(|open| fs::canonicalize(&open.file).ok() == identity) {
            return Err(Error::Command(format!("{} sources itself", file.display())));
        }
        if self.stack.len() == MAX_NESTING {
            return Err(Error::Command(format!("files are nested more than {MAX_NESTING} deep")));
        }

        // As in Soar, a path with a folder in it is read from inside that folder.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder {
            self.agent.directories.borrow_mut().push(folder).map_err(Error::Command)?;
        }
        if text.contains(LEARNT_HEADING) {
            self.learnt_files.insert(file.clone());
        }
        self.loaded.files.push(file.clone());
        let depth = self.stack.len();
        self.stack.push(Location { file, line: 1 });
        for statement in Statements::new(&text) {
            self.stack[depth].line =
                statement.as_ref().map_or_else(|bad| bad.line, |good| good.line);
            let statement = statement.map_err(|fault| Error::Command(fault.reason.into()))?;
            self.statement(&statement).inspect_err(|_| {
                self.advice = advice::for_pasted(statement.text).or(self.advice.take());
            })?;
        }
        self.stack.pop();
        if folder.is_some() {
            // The file may have popped this itself.
            let _ = self.agent.directories.borrow_mut().pop();
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement<'_>) -> Result<String> {
        let verb = ResolvedCommand::of(self.session, &self.agent.name, &statement.words)?;
        if !verb.is_safe_during_a_run() {
            self.session.require_idle(statement.text)?;
        }
        let in_file = !self.stack.is_empty();
        match (verb.name, &verb.operands().collect::<Vec<_>>()[..]) {
            ("sp" | "gp", _) => self.define(statement),
            ("load", [_, path]) if verb.is("file") && in_file => {
                self.file(&portable(path)).map(|()| String::new())
            }
            ("load", [_, path]) if verb.is("file") => self.source(&portable(path)).map(summary),
            ("cd" | "pushd" | "popd", operands) => self.change_directory(verb.name, operands),
            ("run", _) if in_file => {
                let message =
                    format!("`{}` was skipped: a file may not run the agent", statement.text);
                self.warn(None, message);
                Ok(String::new())
            }
            // Without these Soar would answer the host's own questions with nothing.
            ("output", [_, "off"]) if verb.is("enabled") || verb.is("callbacks") => {
                Ok("Output stays on in this host. `trace 0` quietens an agent.".to_owned())
            }
            ("output", [_, "on"]) if verb.is("console") => {
                Ok("The console belongs to the host, which shows the trace itself.".to_owned())
            }
            ("alias", operands) => self.alias(statement, operands.first().copied()),
            _ => {
                self.session.changed_globals.borrow_mut().output |= verb.name == "output";
                let _directory = KeepDirectory::new();
                if verb.uses_files() {
                    let entered = self.agent.directories.borrow().enter();
                    entered.map_err(|cause| Error::Command(cause.to_string()))?;
                }
                let output = self.send(statement).inspect_err(|_| {
                    self.advice = advice::for_refused(&statement.words, &verb, in_file);
                })?;
                if in_file && verb.name == "echo" {
                    self.loaded.echoed.push_str(&output);
                } else if verb.name != "echo"
                    && let Some(notice) = output.lines().find(|l| l.contains("deprecated"))
                {
                    self.warn(None, one_line(notice.trim_start_matches("Warning:")));
                }
                Ok(output)
            }
        }
    }

    fn send(&mut self, statement: &Statement<'_>) -> Result<String> {
        let request = self.session.command_line(&self.agent.name, statement.text)?;
        let reply = if self.session.busy.get() {
            self.session.send(request, &mut drop)?
        } else {
            let (reply, end) = run::drive(self.session, request, Pace::Unknown, self.callback)?;
            self.end = end;
            reply
        };
        message::result_text(reply.node())
    }

    fn change_directory(&self, verb: &str, operands: &[&str]) -> Result<String> {
        let mut directories = self.agent.directories.borrow_mut();
        let changed = match (verb, operands) {
            ("cd", [folder]) => directories.change(&portable(folder)),
            ("pushd", [folder]) => directories.push(&portable(folder)),
            ("popd", _) => directories.pop(),
            _ => Err(format!("`{verb}` takes one folder, in quotes if it has spaces")),
        };
        changed.map(|()| String::new()).map_err(Error::Command)
    }

    fn alias(&mut self, statement: &Statement<'_>, alias: Option<&str>) -> Result<String> {
        if let Some(alias) = alias {
            if alias.starts_with(HOST) {
                return Err(Error::Command(format!("aliases that start with {HOST} are reserved")));
            }
            let meaning = command::meaning(self.session, &self.agent.name, alias)?;
            self.session
                .changed_globals
                .borrow_mut()
                .aliases
                .entry(alias.to_owned())
                .or_insert(meaning);
        }
        let listing = self.send(statement)?;
        Ok(listing.split_inclusive('\n').filter(|line| !line.starts_with(HOST)).collect())
    }

    fn define(&mut self, statement: &Statement<'_>) -> Result<String> {
        let name = statement.rule_name().unwrap_or_default();
        let Some(here) = self.stack.last().cloned() else {
            self.agent.definitions.borrow_mut().forget(name);
            return self.send(statement);
        };
        if let Some(earlier) = self.defined.insert(name.to_owned(), here.clone())
            && earlier != here
            && !self.learnt_files.contains(&here.file)
            && self.is_loaded(name)?
        {
            let replacement = Replacement { rule: name.to_owned(), earlier, later: here.clone() };
            self.loaded.replaced.push(replacement);
        }
        self.agent.definitions.borrow_mut().record(name, here, statement.text);

        let remarks = self.send(statement).map_err(|error| match error {
            Error::Command(reason) => Error::Command(rule_fault(name, &reason)),
            other => other,
        })?;
        let remarks = one_line(&remarks);
        if !remarks.is_empty() {
            self.warn(Some(name), remarks.trim_start_matches("Warning: ").to_owned());
        }
        Ok(String::new())
    }

    fn is_loaded(&self, rule: &str) -> Result<bool> {
        let arguments = [(c"agent", self.agent.name.as_str()), (c"name", rule)];
        Ok(self.session.ask(c"is_production_loaded", &arguments)? == "true")
    }

    fn warn(&mut self, rule: Option<&str>, message: String) {
        if let Some(location) = self.stack.last().cloned() {
            self.loaded.warnings.push(Warning { location, rule: rule.map(str::to_owned), message });
        }
    }
}

/// The file that macOS or Windows, where the agent may have been written, would have opened.
fn in_another_case(file: &Path) -> Option<PathBuf> {
    let names = fs::read_dir(file.parent()?).ok()?.flatten().map(|entry| entry.file_name());
    let wanted = file.file_name()?;
    names.filter(|name| name.eq_ignore_ascii_case(wanted)).min().map(|it| file.with_file_name(it))
}

/// Soar takes either slash on every platform.
fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(io::Error::other("it is not plain text; save it as UTF-8"));
    }
    Ok(text)
}

/// A file's text, with `\n` for each line end.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Soar's remarks on a rule, without the `*` and `#` that mark its progress.
fn one_line(remarks: &str) -> String {
    let remarks = remarks.trim_matches(|c: char| c.is_whitespace() || c == '*' || c == '#');
    remarks.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn rule_fault(rule: &str, remarks: &str) -> String {
    let telling = |line: &&str| {
        !line.starts_with("(Ignoring production") && *line != "Production addition failed."
    };
    let cause = one_line(&remarks.lines().filter(telling).collect::<Vec<_>>().join("\n"));
    let rule = if rule.is_empty() { "this rule".to_owned() } else { format!("the rule {rule}") };
    if cause.is_empty() { format!("Soar rejects {rule}") } else { format!("in {rule}: {cause}") }
}

/// What a typed `source` prints.
fn summary(loaded: Loaded) -> String {
    let warnings = loaded.warnings.iter().map(|warning| format!("{warning}\n"));
    let replaced = loaded.replaced.iter().map(|replacement| format!("{replacement}\n"));
    let remarks: String = warnings.chain(replaced).collect();
    format!("{}{remarks}Rules now loaded: {}\n", loaded.echoed, loaded.rules)
}
