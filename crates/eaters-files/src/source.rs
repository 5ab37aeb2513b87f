//! The text of one file, and faults in it.

#![allow(
    missing_docs,
    missing_debug_implementations,
    clippy::missing_errors_doc,
    reason = "only the workspace uses it"
)]

use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::{
    error::{FileError, Warning},
    files::{Files, NOT_UTF8},
};

/// A file that is wrong on every line gets this many warnings, and one to say that there are more.
const MAX_WARNINGS: usize = 50;

/// The text of one file. Places in it are byte offsets.
pub struct Source<'f> {
    pub(crate) files: &'f Files,
    pub path: PathBuf,
    pub text: String,
    /// Some bytes were not UTF-8, which does no harm in a comment.
    pub(crate) is_garbled: bool,
}

impl Source<'_> {
    pub fn error(&self, offset: usize, cause: impl fmt::Display) -> FileError {
        FileError::at(&self.path, &self.text, offset, cause)
    }

    /// An error at a line and a character in it, both from 1.
    pub fn error_on(&self, line: usize, column: usize, cause: impl fmt::Display) -> FileError {
        let start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let at =
            start + self.text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>();
        match self.text[at..].starts_with(char::REPLACEMENT_CHARACTER) {
            true => self.error(at, NOT_UTF8),
            false => self.error(at, cause),
        }
    }

    /// `cause` is formatted only if the warning is kept.
    pub fn warn(&self, offset: usize, cause: impl fmt::Display) {
        let mut warnings = self.files.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS {
            warnings.push(Warning(self.error(offset, cause)));
        } else if warnings.len() == MAX_WARNINGS {
            warnings.push(Warning(FileError::new(&self.path, "further warnings are left out")));
        }
    }

    pub fn has_warned_enough(&self) -> bool {
        self.files.warnings.borrow().len() > MAX_WARNINGS
    }

    /// Where the text goes on from `offset`, after any space and comments.
    pub fn skip_blanks(&self, offset: usize) -> usize {
        let mut rest = self.text[offset..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        self.text.len() - rest.len()
    }

    /// Whether it is a map in Java's grammar, where `#` starts a comment, rather than a drawn one.
    pub fn is_java_map(&self) -> bool {
        let mut code = self.text.lines().filter_map(|line| line.split('#').next());
        code.any(|code| code.contains(['=', '{']))
    }

    /// Another file, from where this one came.
    pub fn open(&self, path: &Path) -> Result<Self, FileError> {
        self.files.read(path)
    }

    /// A path that is relative to this file's folder.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }
}
