//! What tells players apart: their colours, names and scores.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The most characters in a player's name.
pub const MAX_NAME: usize = 100;

/// Whether a player can have this name: it has 1 to [`MAX_NAME`] characters, all printable.
pub fn is_valid_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.chars().count()) && !name.contains(char::is_control)
}

/// A score, or a change to one. There is no floor.
pub type Points = i64;

/// A player's colour. No two in a game share one, so it also says which player is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Color {
    Red,
    Blue,
    Yellow,
    Green,
    Purple,
    Black,
    Orange,
}

impl Color {
    /// Every colour, in the order they are given out.
    pub const ALL: [Self; 7] =
        [Self::Red, Self::Blue, Self::Yellow, Self::Green, Self::Purple, Self::Black, Self::Orange];

    /// Its name, which is also the name of a player that was given no other.
    pub const fn name(self) -> &'static str {
        ["red", "blue", "yellow", "green", "purple", "black", "orange"][self as usize]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that is not a player's colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a player's colour: use red, blue, yellow, green, purple, black or orange")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|color| word.eq_ignore_ascii_case(color.name()));
        found.ok_or_else(|| ParseColorError(word.to_owned()))
    }
}
