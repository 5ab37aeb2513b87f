//! Loading files, and gathering all their errors.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use eaters_wording::shown;

use super::access::Usage;
use super::directory::Directories;
use super::loaded::{LEARNT_HEADING, Loaded};
use super::{Shell, Speaker, advice, paths};
use crate::error::{Error, Location, Result, SourceError};
use crate::syntax::MAX_ERRORS;
use crate::syntax::characters::document_format;
use crate::syntax::diagnostic::{Diagnostic, Failure, Fault, line_and_column};
use crate::syntax::statement::Statements;

/// Soar has the same limit.
const MAX_NESTING: usize = 100;

/// A file that is being read.
pub(super) struct OpenFile {
    /// The command that is being read, with the path that messages give.
    pub(super) location: Location,
    /// The path with no links, by which a file that sources itself is known.
    identity: PathBuf,
}

impl OpenFile {
    /// Commands that were read in another process, and so source no file.
    pub(super) fn excerpt(location: Location) -> Self {
        Self { location, identity: PathBuf::new() }
    }
}

impl Shell<'_, '_> {
    /// Loads an outermost file, and leaves the agent in the folder that it was in.
    pub(crate) fn source(&mut self, path: &Path) -> Result<Loaded> {
        self.require_idle("source")?;
        let directories = self.agent.directories.borrow().clone();
        let loaded = self.outermost_file(path);
        self.agent.directories.replace(directories);
        loaded
    }

    /// Loads an outermost file from inside its folder. A relative path starts from the process's
    /// working directory, or from the top of the folder to which the agent is confined.
    pub(crate) fn source_in_place(&mut self, path: &Path) -> Result<Loaded> {
        self.require_idle("source")?;
        let mut directories = Directories::default();
        let file = match self.agent.confinement.get() {
            Some(confinement) => {
                directories.assume(&confinement.folder);
                confinement.inside(&confinement.folder, path)
            }
            None => Some(directories.resolve(path)),
        };
        let mut name = path;
        if let Some(file) = &file
            && let Some(folder) = file.parent().filter(|folder| file.is_file() && folder.is_dir())
        {
            directories.assume(folder);
            name = file.file_name().map_or(path, Path::new);
        }
        self.agent.directories.replace(directories);
        self.outermost_file(name)
    }

    /// Loads an outermost file into a spare agent, only to see whether it loads.
    pub(crate) fn try_source(&mut self, path: &Path) -> Result<Loaded> {
        self.speaker = Speaker::Trial;
        self.source_in_place(path)
    }

    fn outermost_file(&mut self, path: &Path) -> Result<Loaded> {
        let directories = self.agent.directories.borrow().clone();
        let result = self.file(path);
        if self.is_lost() {
            self.agent.directories.replace(directories);
        }
        self.finish_loading(result)
    }

    /// Gives what has come of the files that have been read.
    pub(super) fn finish_loading(&mut self, result: Result<(), Failure>) -> Result<Loaded> {
        self.defined.clear();
        self.stack.clear();

        let mut loaded = std::mem::take(&mut self.loaded);
        let mut seen = HashSet::new();
        loaded.files.retain(|file| seen.insert(file.clone()));
        let missing = std::mem::take(&mut self.missing);
        let steps = std::mem::take(&mut self.steps);
        self.agent.definitions.borrow_mut().keep_remarks(&loaded);
        let error = match (result, self.error.take()) {
            (Err(Failure::Host(error)), _) => return Err(error),
            (_, Some(error)) => error,
            (Err(Failure::Faults(mut faults)), None) => self.first_error(faults.remove(0)),
            (Ok(()), None) => {
                let rules = self.session.firing_counts(&self.agent.name)?.len();
                self.remember_file(&loaded, steps)?;
                return Ok(Loaded { rules, ..loaded });
            }
        };
        Err(Error::Source(Box::new(SourceError { files: loaded.files, missing, ..error })))
    }

    /// Fails if the file cannot be read. The errors inside it are recorded instead.
    pub(super) fn file(&mut self, path: &Path) -> Result<(), Failure> {
        let refuse = |reason: String| Err(Fault::at(0, reason).into());
        if self.speaker == Speaker::Script {
            return refuse("write `source` in full here, and then one file".to_owned());
        }
        let file = self.find(path, Usage::Source)?;
        let named = self.named(&file);
        let text = match self.read(&file) {
            Ok(text) => text,
            Err(_) if self.is_lost() => return Ok(()),
            Err(cause) => {
                self.missing.push(named.clone());
                return refuse(format!("cannot read {}: {cause}", shown(&named).display()));
            }
        };
        let identity = fs::canonicalize(&file).unwrap_or_else(|_| file.clone());
        if self.stack.iter().any(|open| open.identity == identity) {
            return refuse(format!("{} sources itself", shown(&named).display()));
        }
        if self.stack.len() == MAX_NESTING {
            return refuse(format!("files are nested more than {MAX_NESTING} deep"));
        }

        // As in Soar, a path with a folder in it is read from inside that folder.
        let has_folder = path.parent().is_some_and(|folder| !folder.as_os_str().is_empty());
        if has_folder {
            self.agent.directories.borrow_mut().push(file.parent().unwrap_or(&file));
        }
        if text.contains(LEARNT_HEADING) {
            self.learnt_files.insert(named.clone());
        }
        self.loaded.files.push(named.clone());
        self.stack.push(OpenFile { location: Location { file: named, line: 1 }, identity });
        match document_format(&text) {
            Some(format) => {
                let fault = Fault::at(0, format!("this file is {format} save it as UTF-8"));
                self.record(&text, 0, vec![fault]);
            }
            None => self.statements(&text)?,
        }
        self.stack.pop();
        if has_folder {
            // This does nothing if the file has popped it itself.
            self.agent.directories.borrow_mut().pop();
        }
        Ok(())
    }

    fn read(&self, file: &Path) -> Result<String, String> {
        let read = || paths::read(file).map_err(|cause| cause.to_string());
        self.io_log.as_ref().map_or_else(read, |log| log.read(read))
    }

    /// Carries out `cd` or `pushd`.
    pub(super) fn enter(&mut self, path: &Path, pushes: bool) -> Result<(), Failure> {
        let was_lost = self.is_lost();
        let found = self.find(path, Usage::Enter);
        let folder = match &found {
            Ok(folder) => folder.clone(),
            Err(_) => self.agent.directories.borrow().current(),
        };
        if let Some(confinement) = self.agent.confinement.get() {
            confinement.restore_folder(&folder);
        }
        let exists = folder.is_dir();
        // The rest of a file is read for its errors, and a `popd` in it must find its `pushd`.
        if (exists && found.is_ok()) || !self.stack.is_empty() {
            let go = if pushes { Directories::push } else { Directories::assume };
            go(&mut self.agent.directories.borrow_mut(), &folder);
        }
        found?;
        if exists {
            return Ok(());
        }
        let named = self.named(&folder);
        let reason = format!("there is no folder {}", shown(&named).display());
        self.missing.push(named);
        if was_lost { Ok(()) } else { Err(Fault::at(0, reason).into()) }
    }

    /// Carries out `popd`.
    pub(super) fn leave(&mut self) -> Result<(), Failure> {
        if self.agent.directories.borrow_mut().pop() {
            Ok(())
        } else {
            Err(Fault::at(0, "`popd` has no `pushd` to undo").into())
        }
    }

    /// Whether a file has gone into a folder that is not there, which has been reported.
    fn is_lost(&self) -> bool {
        self.error.is_some() && self.agent.directories.borrow().is_missing()
    }

    pub(super) fn statements(&mut self, text: &str) -> Result<()> {
        let depth = self.stack.len() - 1;
        let mut follows_error = false;
        for statement in Statements::new(text) {
            if self.error.as_ref().is_some_and(|error| error.diagnostics.len() >= MAX_ERRORS) {
                break;
            }
            self.stack[depth].location.line = statement.line;
            match self.statement(&statement) {
                Ok(_) => follows_error = false,
                Err(Failure::Host(error)) => return Err(error),
                Err(Failure::Faults(faults)) => {
                    // A paragraph of prose, or the rest of a rule that was closed early, is one error.
                    let is_more_of_it = match faults[0].advice.as_deref() {
                        Some(advice::PART_OF_A_RULE) => true,
                        Some(advice::COMMENT) => statement.words.len() > 4,
                        _ => false,
                    };
                    if !(std::mem::replace(&mut follows_error, true) && is_more_of_it) {
                        self.record(text, statement.offset, faults);
                    }
                }
            }
        }
        Ok(())
    }

    /// The real path of a file or folder. One that a file names may differ in letter case.
    fn find(&mut self, path: &Path, usage: Usage) -> Result<PathBuf, Failure> {
        let agent = self.agent;
        let exact = match agent.confinement.get() {
            None => agent.directories.borrow().resolve(path),
            Some(confinement) => {
                let current = agent.directories.borrow().current();
                match confinement.inside(&current, path) {
                    Some(inside) => inside,
                    None => return self.find_outside(confinement, path, usage),
                }
            }
        };
        if self.stack.is_empty() && self.speaker != Speaker::Rule {
            return Ok(exact);
        }
        let Some(found) = paths::as_spelt_on_disk(&exact) else { return Ok(exact) };
        if found != exact && paths::composed(&found) != paths::composed(&exact) {
            let named = self.named(&found);
            let before = named.components().count().saturating_sub(path.components().count());
            let real: PathBuf = named.components().skip(before).collect();
            let message = format!(
                "there is no {}, so this loads {}, whose name differs in letter case",
                path.display(),
                real.display()
            );
            self.warn(None, message);
        }
        Ok(found)
    }

    /// A real path, as the agent's author knows it.
    pub(super) fn named(&self, real: &Path) -> PathBuf {
        match self.agent.confinement.get() {
            Some(confinement) => confinement.named(real),
            None => real.to_owned(),
        }
    }

    /// Notes the faults of the statement at `start` in the innermost file, whose text this is.
    fn record(&mut self, text: &str, start: usize, faults: Vec<Fault>) {
        let Some((OpenFile { location: here, .. }, outer)) = self.stack.split_last() else {
            return;
        };
        for fault in faults {
            let (line, column) = line_and_column(text, start + fault.offset);
            let mut notes = Vec::from_iter(fault.advice.clone());
            if line != here.line {
                let name = here.file.file_name().unwrap_or_default().display();
                notes.push(format!("The command starts at {name}:{}.", here.line));
            }
            notes.extend(outer.iter().rev().map(|open| format!("sourced from {}", open.location)));
            let message = fault.reason.clone();
            let mut error = self.error.take().unwrap_or_else(|| self.first_error(fault));
            if error.diagnostics.len() + 1 == MAX_ERRORS {
                notes.push(format!("That makes {MAX_ERRORS} errors, so no more were looked for."));
            }
            if error.diagnostics.len() < MAX_ERRORS {
                error.diagnostics.push(Diagnostic {
                    file: here.file.clone(),
                    line,
                    column,
                    message,
                    notes,
                });
            }
            self.error = Some(error);
        }
    }

    fn first_error(&self, Fault { reason, advice, .. }: Fault) -> SourceError {
        let mut stack = self.stack.iter().rev().map(|open| open.location.clone());
        SourceError {
            reason,
            advice,
            location: stack.next(),
            sourced_from: stack.collect(),
            files: Vec::new(),
            missing: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}
