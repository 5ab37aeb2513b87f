//! What a replay is made of.

use eaters_engine::Seed;
use serde::{Deserialize, Serialize};

use crate::{
    game::{Game, Seat},
    outcome::{Outcome, Status},
};

pub(super) const FORMAT: &str = "eaters-replay";
pub(super) const VERSION: u64 = 1;

/// How a recorded game began.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Opening<G: Game> {
    format: String,
    version: u64,
    game: String,
    /// The version of eaters that recorded it.
    pub program: String,
    /// The version of Soar, if an agent played.
    pub soar: Option<String>,
    /// Its seed.
    pub seed: Seed,
    /// Its board and rules, with nothing left to chance.
    pub setup: G::Setup,
}

impl<G: Game> Opening<G> {
    /// The opening of the game that `seed` makes of `setup`, played on this version of Soar.
    pub fn new(setup: &G::Setup, seed: Seed, soar: Option<&str>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: G::NAME.to_owned(),
            program: env!("CARGO_PKG_VERSION").to_owned(),
            soar: soar.map(str::to_owned),
            seed,
            setup: G::settle(setup, seed),
        }
    }
}

/// One thing that happened in a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Entry<G: Game> {
    /// A player took the next seat.
    Join {
        /// Its label.
        player: String,
        /// How it asked to start.
        entrant: G::Entrant,
    },
    /// A player left.
    Leave(Seat),
    /// A turn was played, with an action for each seat.
    #[serde(rename = "do")]
    Turn(Vec<G::Action>),
    /// The game ended.
    End(Ending),
}

/// How a recorded game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Ending {
    /// As [`Outcome::end`].
    pub reason: String,
    /// The number of turns played.
    pub turns: u32,
    /// The scores, by seat.
    pub scores: Vec<i64>,
    /// The statuses, by seat.
    pub statuses: Vec<Status>,
}

impl Ending {
    /// The ending of a game that goes no further than this. Its own rules have the first word on
    /// why, and a player whose status is not given is still playing.
    #[doc(hidden)]
    pub fn here<G: Game>(game: &G, reason: Option<&str>, statuses: &[Status]) -> Self {
        let pieces = (0..).map_while(|seat| game.piece(Seat(seat))).zip(0..);
        let status = |seat| statuses.get(seat).copied().unwrap_or(Status::Playing);
        let (scores, statuses) =
            pieces.map(|(it, seat): (_, usize)| (it.score, it.out.unwrap_or(status(seat)))).unzip();
        let reason = game.end().or(reason).unwrap_or("stopped").to_owned();
        Self { reason, turns: game.turn(), scores, statuses }
    }
}

impl From<&Outcome> for Ending {
    fn from(outcome: &Outcome) -> Self {
        let (scores, statuses) = outcome.standings.iter().map(|it| (it.score, it.status)).unzip();
        Self { reason: outcome.end.clone(), turns: outcome.turns, scores, statuses }
    }
}
