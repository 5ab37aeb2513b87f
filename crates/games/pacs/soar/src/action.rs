//! A player's answer to one turn.

use std::fmt;

use pacs_engine::Orders;
use serde::{Deserialize, Serialize};

/// The line that a player answered, as the contest's protocol has it, or the lack of one.
///
/// A replay keeps it word for word, faults and free text included. The default is an empty line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action(Option<String>);

impl Action {
    /// No line in time, which puts the player out.
    pub const MISSING: Self = Self(None);

    /// An answer such as `MOVE 0 3 1|SPEED 1`.
    pub fn new(line: impl Into<String>) -> Self {
        Self(Some(line.into()))
    }

    /// The line, unless there was none.
    pub fn line(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<Orders> for Action {
    fn from(orders: Orders) -> Self {
        Self::new(orders.to_string())
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.line().unwrap_or("no answer").replace(char::is_control, " "))
    }
}
