//! Players written in Rust.

mod greedy;
mod planner;
mod random;
mod script;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub use self::{greedy::Greedy, planner::Planner, random::Random, script::Script};
use crate::{Dice, action::Action, view::View};

/// Anything that can play an eater.
pub trait Player {
    /// Chooses this turn's action.
    fn act(&mut self, view: &View<'_>) -> Action;
}

impl<F: FnMut(&View<'_>) -> Action> Player for F {
    fn act(&mut self, view: &View<'_>) -> Action {
        self(view)
    }
}

/// The built-in players, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Builtin {
    /// [`Random`] moves at random.
    Random,
    /// [`Greedy`] takes what pays most at once.
    Greedy,
    /// [`Planner`] plans a tour of the food.
    Planner,
}

impl Builtin {
    /// Every built-in player, weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Greedy, Self::Planner];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Planner => "planner",
        }
    }

    /// A player for one game, which makes its choices with `dice`.
    pub fn player(self, dice: Dice) -> Box<dyn Player> {
        match self {
            Self::Random => Box::new(Random::new(dice)),
            Self::Greedy => Box::new(Greedy::new(dice)),
            Self::Planner => Box::new(Planner::new(dice)),
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that no built-in player has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no built-in player named `{0}`")]
pub struct ParseBuiltinError(String);

impl FromStr for Builtin {
    type Err = ParseBuiltinError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|player| name.eq_ignore_ascii_case(player.name()));
        found.copied().ok_or_else(|| ParseBuiltinError(name.to_owned()))
    }
}
