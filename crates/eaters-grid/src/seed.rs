//! Chance that repeats.

use std::{fmt, num::ParseIntError, str::FromStr};

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::player::Color;

/// The number that fixes a game: its map, starts and teleports, and its players' choices.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Seed(pub u64);

/// What a run of random numbers is for. Each has its own, so that none disturbs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Walls, food and the winning box.
    Map,
    /// Where players start, and which way they face.
    Starts,
    /// Where players land after a collision.
    Teleports,
    /// Whatever else a game's rules leave to chance.
    Events,
    /// The choices of the player of this colour.
    Player(Color),
}

impl Seed {
    /// The random numbers that this seed gives for one purpose.
    pub fn dice(self, stream: Stream) -> Dice {
        let mut generator = ChaCha8Rng::seed_from_u64(self.0);
        // Saved games depend on these numbers.
        generator.set_stream(match stream {
            Stream::Map => 0,
            Stream::Starts => 1,
            Stream::Teleports => 2,
            Stream::Events => 3,
            Stream::Player(color) => 16 + color as u64,
        });
        Dice(generator)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = ParseIntError;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        digits.parse().map(Self)
    }
}

/// A run of random numbers.
///
/// The draws are spelt out here because `rand` may change how it samples between versions, while
/// the generator's raw output never changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// A number from 0 up to, but not including, `bound`; or 0 if `bound` is.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1u64 << 32) as f64
    }

    /// One of `choices`, unless there are none.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }
}
