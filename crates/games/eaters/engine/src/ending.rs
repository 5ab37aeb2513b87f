//! How games end.

use std::fmt;

use eaters_grid::Points;
use serde::{Deserialize, Serialize};

/// What happens when no food is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FoodRule {
    /// The game goes on.
    PlayOn,
    /// The game ends, so one on a map without food lasts a single turn.
    End,
    /// The game ends, if the map had food to begin with.
    EndIfAny,
}

/// The conditions that end a game. They are checked after each whole turn.
///
/// The default is the end of the food or of turn 1,000, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ending {
    /// This many turns have been played.
    pub turns: Option<u32>,
    /// No food is left.
    pub food: FoodRule,
    /// Nothing that pays is left.
    pub points_gone: bool,
    /// Every box is open.
    pub boxes_open: bool,
    /// An eater has at least this score.
    pub winning_score: Option<Points>,
    /// An eater has issued `stop-sim`.
    pub stop_sim: bool,
}

impl Ending {
    /// No condition at all. Only a winning box ends such a game.
    pub const NEVER: Self = Self {
        turns: None,
        food: FoodRule::PlayOn,
        points_gone: false,
        boxes_open: false,
        winning_score: None,
        stop_sim: false,
    };
}

impl Default for Ending {
    fn default() -> Self {
        Self { turns: Some(1000), food: FoodRule::EndIfAny, ..Self::NEVER }
    }
}

/// A reason that a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// An eater opened a box that ends the game.
    WinningBox,
    /// An eater issued `stop-sim`.
    StopSim,
    /// An eater reached the winning score.
    WinningScore,
    /// No food is left.
    FoodGone,
    /// Nothing that pays is left.
    PointsGone,
    /// Every box is open.
    BoxesOpen,
    /// The last turn has been played.
    TurnLimit,
}

impl End {
    /// Its name in results and replays.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WinningBox => "winning-box",
            Self::StopSim => "stop-sim",
            Self::WinningScore => "winning-score",
            Self::FoodGone => "food-gone",
            Self::PointsGone => "points-gone",
            Self::BoxesOpen => "boxes-open",
            Self::TurnLimit => "turn-limit",
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The reasons that hold at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends(u8);

impl Ends {
    pub(crate) fn add_if(&mut self, holds: bool, end: End) {
        self.0 |= u8::from(holds) << end as u8;
    }

    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = End> {
        use End::*;
        [WinningBox, StopSim, WinningScore, FoodGone, PointsGone, BoxesOpen, TurnLimit]
            .into_iter()
            .filter(move |&end| self.0 & 1 << end as u8 != 0)
    }
}
