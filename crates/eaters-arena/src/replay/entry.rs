//! What a replay is made of.

use eaters_game::{Ending, Seat};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use crate::games::{AnyAction, AnySetup, AnyStartOptions, GameName, Stored};

pub(super) const FORMAT: &str = "eaters-replay";
pub(super) const VERSION: u64 = 1;

/// How a recorded game began. In a file, its set-up is [stored](Self::stored).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening<Setup = AnySetup> {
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
    pub setup: Setup,
}

impl Opening {
    /// The opening of the game that `seed` makes of `setup`, played on this version of Soar.
    pub fn new(setup: &AnySetup, seed: Seed, soar: Option<&str>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: setup.game().to_string(),
            program: env!("CARGO_PKG_VERSION").to_owned(),
            soar: soar.map(str::to_owned),
            seed,
            setup: setup.resolve(seed),
        }
    }

    /// The opening as a file has it.
    pub fn stored(&self) -> Opening<Stored> {
        self.clone().with_setup(self.setup.stored())
    }
}

impl<Setup> Opening<Setup> {
    pub(super) fn with_setup<Other>(self, setup: Other) -> Opening<Other> {
        let Self { format, version, game, program, soar, seed, .. } = self;
        Opening { format, version, game, program, soar, seed, setup }
    }
}

/// One thing that happened in a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry<StartOptions = AnyStartOptions, Action = AnyAction> {
    /// A player took the next seat.
    Join {
        /// Its label.
        player: String,
        /// How it asked to start.
        #[serde(rename = "entrant")]
        start_options: StartOptions,
    },
    /// A player left.
    Leave(Seat),
    /// A turn was played, with an action for each seat.
    #[serde(rename = "do")]
    Turn(Vec<Action>),
    /// The game ended.
    End(Ending),
}

impl Entry {
    /// The entry as the files of a game have it.
    pub fn stored(&self, game: GameName) -> Entry<Stored, Stored> {
        match self {
            Self::Join { player, start_options } => {
                Entry::Join { player: player.clone(), start_options: start_options.stored(game) }
            }
            Self::Leave(seat) => Entry::Leave(*seat),
            Self::Turn(actions) => {
                Entry::Turn(actions.iter().map(|action| action.stored(game)).collect())
            }
            Self::End(ending) => Entry::End(ending.clone()),
        }
    }
}
