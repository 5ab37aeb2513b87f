//! Loading files, and gathering all their errors.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::directory::Directories;
use super::loaded::{LEARNT_HEADING, Loaded};
use super::{Shell, advice, paths};
use crate::error::{Error, Location, Result, SourceError};
use crate::syntax::MAX_ERRORS;
use crate::syntax::characters::document_format;
use crate::syntax::diagnostic::{Diagnostic, Failure, Fault, line_and_column};
use crate::syntax::statement::Statements;

/// The same as Soar's.
const MAX_NESTING: usize = 100;

impl Shell<'_, '_> {
    /// Loads an outermost file, and leaves the agent in the folder that it was in.
    pub(crate) fn source(&mut self, path: &Path) -> Result<Loaded> {
        let directories = self.agent.directories.borrow().clone();
        let loaded = self.outermost_file(path);
        self.agent.directories.replace(directories);
        loaded
    }

    /// Loads an outermost file from inside its folder. A relative path starts from the process's.
    pub(crate) fn source_in_place(&mut self, path: &Path) -> Result<Loaded> {
        self.session.require_idle("source")?;
        let mut directories = Directories::default();
        let name = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name))
                if directories.change(&Path::new(".").join(folder)).is_ok() =>
            {
                Path::new(name)
            }
            _ => path,
        };
        self.agent.directories.replace(directories);
        self.outermost_file(name)
    }

    fn outermost_file(&mut self, path: &Path) -> Result<Loaded> {
        self.session.require_idle("source")?;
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
        self.agent.definitions.borrow_mut().keep_remarks(&loaded);
        let error = match (result, self.error.take()) {
            (Err(Failure::Host(error)), _) => return Err(error),
            (_, Some(error)) => error,
            (Err(Failure::Faults(mut faults)), None) => self.first_error(faults.remove(0)),
            (Ok(()), None) => {
                let rules = self.session.firing_counts(&self.agent.name)?.len();
                return Ok(Loaded { rules, ..loaded });
            }
        };
        Err(Error::Source(Box::new(SourceError { files: loaded.files, missing, ..error })))
    }

    /// Fails if the file cannot be read. The errors inside it are recorded instead.
    pub(super) fn file(&mut self, path: &Path) -> Result<(), Failure> {
        let file = self.find(path);
        let refuse = |reason: String| Err(Fault::at(0, reason).into());
        if self.is_script {
            return refuse("write `source` in full here, and then one file".to_owned());
        }
        let read = || paths::read(&file).map_err(|cause| cause.to_string());
        let text = match self.io_log.as_ref().map_or_else(read, |log| log.read(read)) {
            Ok(text) => text,
            Err(_) if self.is_lost() => return Ok(()),
            Err(cause) => {
                self.missing.push(file.clone());
                return refuse(format!("cannot read {}: {cause}", file.display()));
            }
        };
        let identity = |file: &Path| fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        if self.stack.iter().any(|open| identity(&open.file) == identity(&file)) {
            return refuse(format!("{} sources itself", file.display()));
        }
        if self.stack.len() == MAX_NESTING {
            return refuse(format!("files are nested more than {MAX_NESTING} deep"));
        }

        // As in Soar, a path with a folder in it is read from inside that folder.
        let has_folder = path.parent().is_some_and(|folder| !folder.as_os_str().is_empty());
        let folder = file.parent().filter(|_| has_folder).map(Path::to_owned);
        if let Some(folder) = &folder {
            self.agent.directories.borrow_mut().push(folder).map_err(Error::Command)?;
        }
        if text.contains(LEARNT_HEADING) {
            self.learnt_files.insert(file.clone());
        }
        self.loaded.files.push(file.clone());
        self.stack.push(Location { file, line: 1 });
        match document_format(&text) {
            Some(format) => {
                let fault = Fault::at(0, format!("this file is {format} save it as UTF-8"));
                self.record(&text, 0, vec![fault]);
            }
            None => self.statements(&text)?,
        }
        self.stack.pop();
        if folder.is_some() {
            // The file may have popped this itself.
            let _ = self.agent.directories.borrow_mut().pop();
        }
        Ok(())
    }

    pub(super) fn statements(&mut self, text: &str) -> Result<()> {
        let (depth, mut follows_error) = (self.stack.len() - 1, false);
        for statement in Statements::new(text) {
            if self.error.as_ref().is_some_and(|error| error.diagnostics.len() >= MAX_ERRORS) {
                break;
            }
            self.stack[depth].line = statement.line;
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

    /// The absolute path of a file or folder. One that a file names may differ in letter case.
    pub(super) fn find(&mut self, path: &Path) -> PathBuf {
        let exact = self.agent.directories.borrow().resolve(path);
        let is_missing = !self.stack.is_empty() && !exact.exists();
        let Some(found) = is_missing.then(|| paths::in_another_case(&exact)).flatten() else {
            return exact;
        };
        let parts = found.components().count().saturating_sub(path.components().count());
        let real: PathBuf = found.components().skip(parts).collect();
        let (path, real) = (path.display(), real.display());
        self.warn(
            None,
            format!("there is no {path}, so this loads {real}, whose name differs in letter case"),
        );
        found
    }

    /// Notes the faults of the statement at `start` in the innermost file, whose text this is.
    fn record(&mut self, text: &str, start: usize, faults: Vec<Fault>) {
        let Some((here, outer)) = self.stack.split_last() else { return };
        for fault in faults {
            let (line, column) = line_and_column(text, start + fault.offset);
            let mut notes = Vec::from_iter(fault.advice.clone());
            if line != here.line {
                let name = here.file.file_name().unwrap_or_default().display();
                notes.push(format!("The command starts at {name}:{}.", here.line));
            }
            notes.extend(outer.iter().rev().map(|location| format!("sourced from {location}")));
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
        let mut stack = self.stack.iter().rev().cloned();
        let (location, sourced_from) = (stack.next(), stack.collect());
        SourceError {
            reason,
            advice,
            location,
            sourced_from,
            files: Vec::new(),
            missing: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}
