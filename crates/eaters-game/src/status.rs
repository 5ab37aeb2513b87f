//! How a player stands.

use std::fmt;

use eaters_grid::Position;
use serde::{Deserialize, Serialize};

use crate::score::Score;

/// What the board itself says of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerStatus<'g> {
    /// The player's name, which no other player in the game has.
    pub name: &'g str,
    /// The player's score.
    pub score: Score,
    /// Where the player is, in a game that gives each player one place.
    pub position: Option<Position>,
    /// Whether a wall stopped the player in the latest turn.
    pub bumped: bool,
    /// Why the rules have put the player out, if they have.
    pub out: Option<Status>,
}

/// Whether a player is still playing, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Status {
    /// Nothing has stopped it.
    Playing,
    /// One of its rules halted it.
    Halted,
    /// It reached Soar's goal-depth limit, or has stopped giving commands.
    Stalled,
    /// It crashed, or ran out of memory.
    Crashed,
    /// It took too long.
    TimedOut,
    /// It gave an answer that the rules do not allow.
    Invalid,
    /// Its last piece was taken.
    WipedOut,
}

impl Status {
    /// Whether the player broke, rather than played badly.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Crashed | Self::TimedOut | Self::Invalid)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
