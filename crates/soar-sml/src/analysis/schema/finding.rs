//! What a check reports.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Location;

/// Something in a rule that cannot work with the links. It displays on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of mistake it is.
    pub kind: FindingKind,
    /// The rule's name.
    pub rule: String,
    /// The line of the offending word if it can be found, or else of the rule.
    pub location: Option<Location>,
    /// The attribute, value or variable that is at fault.
    pub word: String,
    /// The mistake, in a sentence.
    pub message: String,
    /// What was probably meant: an attribute or path, with its `^`, or a value.
    pub suggestion: Option<String>,
}

/// A sort of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// An attribute that the object never has.
    UnknownAttribute,
    /// A value that the attribute never has.
    UnknownValue,
    /// A path that leaves a grid.
    BeyondView,
    /// A command that the environment does not know.
    UnknownCommand,
    /// A command that lacks what it needs.
    MalformedCommand,
    /// A variable that nothing binds, in a negated condition or as an action's value.
    UnboundVariable,
    /// A rule that does nothing.
    NoAction,
    /// An operator that is made, but not proposed.
    Unproposed,
}

impl Finding {
    pub(crate) fn by_location(&self, other: &Self) -> Ordering {
        self.location.cmp(&other.location)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "in {}: {}.", self.rule, self.message)?;
        match &self.suggestion {
            Some(meant) => write!(f, " Did you mean {meant}?"),
            None => Ok(()),
        }
    }
}
