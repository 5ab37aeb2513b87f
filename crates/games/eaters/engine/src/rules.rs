//! The parts of the rules that a game may change.

use serde::{Deserialize, Serialize};

use crate::ending::Ending;

/// How many cells an eater sees in each direction. The default, 2, gives a 5 by 5 view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64", into = "i64")]
pub struct Vision(u8);

impl Vision {
    /// The furthest that an eater can see.
    pub const MAX: Self = Self(50);

    /// How many cells an eater sees in each direction.
    pub const fn radius(self) -> i32 {
        self.0 as i32
    }
}

impl Default for Vision {
    fn default() -> Self {
        Self(2)
    }
}

/// A radius that is negative, or beyond [`Vision::MAX`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a vision of {0} is not possible: it is from 0 to {max}", max = Vision::MAX.0)]
pub struct VisionError(i64);

impl TryFrom<i64> for Vision {
    type Error = VisionError;

    fn try_from(radius: i64) -> Result<Self, Self::Error> {
        let vision = u8::try_from(radius).ok().map(Self);
        vision.filter(|&vision| vision <= Self::MAX).ok_or(VisionError(radius))
    }
}

impl From<Vision> for i64 {
    fn from(vision: Vision) -> Self {
        vision.0.into()
    }
}

/// The rules of one game. The default is the tutorial's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// How far eaters see.
    pub vision: Vision,
    /// What a blocked move or jump adds to the score.
    pub wall_penalty: i32,
    /// What a jump that is not blocked adds to the score.
    pub jump_penalty: i32,
    /// When the game ends.
    pub ending: Ending,
}

impl Rules {
    /// These rules, with another limit on the number of turns.
    pub const fn with_turns(mut self, turns: u32) -> Self {
        self.ending.turns = Some(turns);
        self
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            vision: Vision::default(),
            wall_penalty: -5,
            jump_penalty: -5,
            ending: Ending::default(),
        }
    }
}
