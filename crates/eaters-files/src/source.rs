//! The text of one file, and faults in it.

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
#[derive(Debug)]
pub struct Source<'f> {
    pub(crate) files: &'f Files,
    /// The path by which the file was read.
    pub path: PathBuf,
    /// The file's text, in which every line ends in `\n` alone.
    pub text: String,
}

impl Source<'_> {
    /// An error at a byte offset of the text.
    pub fn error(&self, offset: usize, cause: impl fmt::Display) -> FileError {
        FileError::at(&self.path, &self.text, offset, cause)
    }

    /// An error at a line and a character in it, both from 1.
    pub fn error_on(&self, line: usize, column: usize, cause: impl fmt::Display) -> FileError {
        let start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let at =
            start + self.text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>();
        if self.text[at..].starts_with(char::REPLACEMENT_CHARACTER) {
            self.error(at, NOT_UTF8)
        } else {
            self.error(at, cause)
        }
    }

    /// An error of a whole line, which is counted from 1.
    pub fn error_on_line(&self, line: usize, cause: impl fmt::Display) -> FileError {
        self.error_on(line, 1, cause).without_column()
    }

    /// Adds a warning at a byte offset. `cause` is formatted only if the warning is kept.
    pub fn warn(&self, offset: usize, cause: impl fmt::Display) {
        let mut warnings = self.files.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS {
            warnings.push(Warning(self.error(offset, cause)));
        } else if warnings.len() == MAX_WARNINGS {
            warnings.push(Warning(FileError::new(&self.path, "further warnings are left out")));
        }
    }

    /// Whether any further warning would be left out.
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

    /// Reads another file, whose warnings are gathered with this one's.
    pub fn open(&self, path: &Path) -> Result<Self, FileError> {
        self.files.read(path)
    }

    /// A path that is relative to this file's folder.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }
}
