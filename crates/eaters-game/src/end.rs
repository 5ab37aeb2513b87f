//! Why and how a game ended.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

use crate::{score::Score, status::Status};

/// Why a game ended. It is shown and stored as a word such as `turn-limit`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    /// All the turns have been played.
    TurnLimit,
    /// The game was left before its end.
    Stopped,
    /// With no world, a rule halted the agent.
    Halted,
    /// With no world, a rule interrupted the run.
    Interrupted,
    /// With no world, the agent stalled.
    Stalled,
    /// With no world, the agent took too long.
    TimedOut,
    /// With no world, the agent crashed or ran out of memory.
    Crashed,
    /// One of the game's own rules ended it. This is that rule's name, such as `food-gone`.
    #[serde(untagged)]
    Rule(Cow<'static, str>),
}

impl End {
    /// The end of a game whose world's program has gone wrong.
    pub const WORLD_FAILED: Self = Self::rule("world-failed");

    /// The end that one of a game's own rules brings.
    pub const fn rule(name: &'static str) -> Self {
        Self::Rule(Cow::Borrowed(name))
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a recorded game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ending {
    /// Why it ended.
    #[cfg_attr(test, ts(type = "string"))]
    pub reason: End,
    /// The number of turns played.
    pub turns: u32,
    /// The scores, by seat.
    #[cfg_attr(test, ts(type = "Array<number>"))]
    pub scores: Vec<Score>,
    /// The statuses, by seat.
    pub statuses: Vec<Status>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_is_shown_and_stored_as_one_word() {
        for (end, word) in [
            (End::TurnLimit, "turn-limit"),
            (End::TimedOut, "timed-out"),
            (End::rule("food-gone"), "food-gone"),
        ] {
            assert_eq!(end.to_string(), word);
            assert_eq!(serde_json::to_value(&end).unwrap(), word);
            assert_eq!(serde_json::from_value::<End>(word.into()).unwrap(), end);
        }
    }
}
