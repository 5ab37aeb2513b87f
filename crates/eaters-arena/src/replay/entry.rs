//! What a replay is made of.

use eaters_game::{Ending, Game, GameSetup, Seat};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: &str = "eaters-replay";
pub(super) const VERSION: u64 = 1;

/// How a recorded game began.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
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
            game: G::INFO.name.to_owned(),
            program: env!("CARGO_PKG_VERSION").to_owned(),
            soar: soar.map(str::to_owned),
            seed,
            setup: setup.resolve(seed),
        }
    }
}

/// One thing that happened in a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "lowercase")]
pub enum Entry<G: Game> {
    /// A player took the next seat.
    Join {
        /// Its label.
        player: String,
        /// How it asked to start.
        #[serde(rename = "entrant")]
        start_options: G::StartOptions,
    },
    /// A player left.
    Leave(Seat),
    /// A turn was played, with an action for each seat.
    #[serde(rename = "do")]
    Turn(Vec<G::Action>),
    /// The game ended.
    End(Ending),
}
