//! What an eater does in a turn.

use std::{fmt, str::FromStr};

use eaters_grid::{Direction, Position};
use serde::{Deserialize, Serialize};

/// A way of getting to another cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    /// To the next cell.
    Move(Direction),
    /// Over the next cell, whatever is in it, to the one beyond.
    Jump(Direction),
}

impl Motion {
    /// The four moves and then the four jumps, each clockwise from north.
    pub const ALL: [Self; 8] = {
        use Direction::*;
        use Motion::*;
        [
            Move(North),
            Move(East),
            Move(South),
            Move(West),
            Jump(North),
            Jump(East),
            Jump(South),
            Jump(West),
        ]
    };

    /// The cell that it leads to, if no wall is there.
    pub const fn target(self, from: Position) -> Position {
        from.toward(self.direction(), self.reach())
    }

    /// Which way it goes.
    pub const fn direction(self) -> Direction {
        match self {
            Self::Move(direction) | Self::Jump(direction) => direction,
        }
    }

    /// How many cells it covers.
    pub const fn reach(self) -> i32 {
        match self {
            Self::Move(_) => 1,
            Self::Jump(_) => 2,
        }
    }
}

/// Everything one eater does in one turn. The default is to stand still.
///
/// As text, an action is a few letters: `n`, `e`, `s` or `w` to move, the capital to jump, `d` for
/// `dont-eat`, `o` for `open` and `x` for `stop-sim`. Doing nothing is `.`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub struct Action {
    /// Where to go, if anywhere.
    pub motion: Option<Motion>,
    /// Leave the food in the cell where the turn ends.
    pub dont_eat: bool,
    /// Open the box in the cell that the motion reaches.
    pub open: bool,
    /// Ask for the game to end, which it does if its rules allow.
    pub stop_sim: bool,
}

impl Action {
    /// Standing still.
    pub const WAIT: Self = Self { motion: None, dont_eat: false, open: false, stop_sim: false };

    /// A move to the next cell.
    pub const fn go(direction: Direction) -> Self {
        Self { motion: Some(Motion::Move(direction)), ..Self::WAIT }
    }

    /// A jump over the next cell.
    pub const fn jump(direction: Direction) -> Self {
        Self { motion: Some(Motion::Jump(direction)), ..Self::WAIT }
    }

    /// This action, but leaving the food where the turn ends.
    pub const fn without_eating(self) -> Self {
        Self { dont_eat: true, ..self }
    }

    /// This action, followed by opening the box where the turn ends.
    pub const fn and_open(self) -> Self {
        Self { open: true, ..self }
    }
}

impl From<Motion> for Action {
    fn from(motion: Motion) -> Self {
        Self { motion: Some(motion), ..Self::WAIT }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let motion = match self.motion {
            Some(Motion::Move(way)) => ["n", "e", "s", "w"][way as usize],
            Some(Motion::Jump(way)) => ["N", "E", "S", "W"][way as usize],
            None if *self == Self::WAIT => ".",
            None => "",
        };
        f.write_str(motion)?;
        for (wanted, letter) in [(self.dont_eat, "d"), (self.open, "o"), (self.stop_sim, "x")] {
            if wanted {
                f.write_str(letter)?;
            }
        }
        Ok(())
    }
}

/// Letters that do not spell an action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an action: use one of n e s w N E S W, then any of d o x, or a dot")]
pub struct ParseActionError(String);

impl FromStr for Action {
    type Err = ParseActionError;

    fn from_str(letters: &str) -> Result<Self, Self::Err> {
        let first = letters.get(..1).unwrap_or_default();
        let jumps = first.bytes().all(|letter| letter.is_ascii_uppercase());
        let action = Self {
            motion: first.parse().ok().map(if jumps { Motion::Jump } else { Motion::Move }),
            dont_eat: letters.contains('d'),
            open: letters.contains('o'),
            stop_sim: letters.contains('x'),
        };
        // Each action has one spelling, so anything left over or out of order shows up here.
        if action.to_string() == letters {
            Ok(action)
        } else {
            Err(ParseActionError(letters.to_owned()))
        }
    }
}

impl From<Action> for String {
    fn from(action: Action) -> Self {
        action.to_string()
    }
}

impl TryFrom<String> for Action {
    type Error = ParseActionError;

    fn try_from(letters: String) -> Result<Self, Self::Error> {
        letters.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_has_one_spelling() {
        assert_eq!(".".parse(), Ok(Action::WAIT));
        assert_eq!("o".parse(), Ok(Action::WAIT.and_open()));
        assert_eq!("Wd".parse(), Ok(Action::jump(Direction::West).without_eating()));
        for letters in ["", "ne", "dn", "n.", "oo", "é", "north"] {
            assert!(letters.parse::<Action>().is_err(), "{letters}");
        }
    }
}
