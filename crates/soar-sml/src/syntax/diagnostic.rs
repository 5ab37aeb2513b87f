//! Errors in what users write, and where they are.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// One error in a file. It displays as `file:line:column: message`, with each note on a line below.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file's absolute path.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// What to write instead, where the rule starts, and the `source` commands that led here.
    pub notes: Vec<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = eaters_wording::shown(&self.file).display();
        write!(f, "{file}:{}:{}: {}", self.line, self.column, self.message)?;
        for note in &self.notes {
            write!(f, "\n  {note}")?;
        }
        Ok(())
    }
}

/// An error in one statement.
#[derive(Debug)]
pub(crate) struct Fault {
    /// In bytes, from the start of the statement.
    pub(crate) offset: usize,
    pub(crate) reason: String,
    pub(crate) advice: Option<String>,
}

impl Fault {
    pub(crate) fn at(offset: usize, reason: impl Into<String>) -> Self {
        Self { offset, reason: reason.into(), advice: None }
    }

    pub(crate) fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }
}

/// Why a statement was not carried out.
pub(crate) enum Failure {
    /// It is wrong, in at least one place.
    Faults(Vec<Fault>),
    /// Nothing is wrong with it, but the host cannot go on.
    Host(Error),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Faults(vec![fault])
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Command(reason) => Fault::at(0, reason).into(),
            other => Self::Host(other),
        }
    }
}

/// The line and column of a byte of `text`, both from 1.
pub(crate) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..(0..=offset).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}
