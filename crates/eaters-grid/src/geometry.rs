//! Places and directions on the board.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A compass direction. North is up, towards smaller `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// The four directions, clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The word that agents use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::North => "north",
            Self::East => "east",
            Self::South => "south",
            Self::West => "west",
        }
    }

    /// What one step this way adds to `x` and `y`.
    pub const fn offset(self) -> (i32, i32) {
        match self {
            Self::North => (0, -1),
            Self::East => (1, 0),
            Self::South => (0, 1),
            Self::West => (-1, 0),
        }
    }

    /// The way back.
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that is not a direction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a direction: use north, east, south or west")]
pub struct ParseDirectionError(String);

/// Reads one of the four words or its first letter, in any case.
impl FromStr for Direction {
    type Err = ParseDirectionError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let names = |way: &Self| {
            word.eq_ignore_ascii_case(way.name()) || word.eq_ignore_ascii_case(&way.name()[..1])
        };
        Self::ALL.into_iter().find(names).ok_or_else(|| ParseDirectionError(word.to_owned()))
    }
}

/// A cell's coordinates, which may lie off the board. `(0, 0)` is the top-left cell of the border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Position {
    /// The column, growing eastward.
    pub x: i32,
    /// The row, growing southward.
    pub y: i32,
}

impl Position {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell `dx` to the east and `dy` to the south.
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }

    /// The cell that lies `cells` away in a direction.
    pub const fn toward(self, direction: Direction, cells: i32) -> Self {
        let (dx, dy) = direction.offset();
        self.offset(dx.wrapping_mul(cells), dy.wrapping_mul(cells))
    }
}

impl From<[i32; 2]> for Position {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Position> for [i32; 2] {
    fn from(Position { x, y }: Position) -> Self {
        [x, y]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_is_its_word_or_first_letter_in_any_case() {
        for word in ["east", "EAST", "e", "E"] {
            assert_eq!(word.parse(), Ok(Direction::East));
        }
        for word in ["", "up", "5", "sideways", "none", "ea"] {
            assert!(word.parse::<Direction>().is_err(), "{word}");
        }
    }
}
