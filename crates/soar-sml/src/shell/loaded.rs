//! What came of loading a file.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Location;

/// Marks a file that [`Agent::learnt`](crate::Agent::learnt) wrote.
pub(crate) const LEARNT_HEADING: &str = "# Learnt Soar rules, format 1";

/// The account of a file that loaded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loaded {
    /// How many rules the agent now has.
    pub rules: usize,
    /// What Soar said about rules, and the commands that were skipped.
    pub warnings: Vec<Warning>,
    /// Rules that were lost because a later one has the same name.
    pub replaced: Vec<Replacement>,
    /// What the files' `echo` commands wrote.
    pub echoed: String,
    /// Every file that was read, by absolute path, starting with the one asked for.
    pub files: Vec<PathBuf>,
}

/// Something in a file that is probably a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// Where the command starts.
    pub location: Location,
    /// The rule that it concerns, if any.
    pub rule: Option<String>,
    /// The warning, on one line.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

/// Two rules with one name, of which Soar silently keeps the later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replacement {
    /// The name that they share.
    pub rule: String,
    /// The rule that is lost.
    pub earlier: Location,
    /// The rule that is kept.
    pub later: Location,
}

impl fmt::Display for Replacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, earlier, later } = self;
        write!(f, "{later}: {rule} replaces the rule of that name at {earlier}; rename one of them")
    }
}
