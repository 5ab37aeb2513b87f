//! What a game of Pacs starts from.

use eaters_engine::Seed;
use pacs_engine::{DrawingError, Game};
use serde::{Deserialize, Serialize};

/// The arena's seed with the same bits as a seed of the official referee's.
pub fn seed(official: i64) -> Seed {
    Seed(official.cast_unsigned())
}

/// The official referee's seed with the same bits as the arena's.
pub fn official_seed(seed: Seed) -> i64 {
    seed.0.cast_signed()
}

/// The board of a game. The default is the one that the official referee makes from the seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The lines of a drawing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) board: Option<Vec<String>>,
    /// Stops the game after this many turns, if the rules have not ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<u32>,
}

impl Setup {
    /// A game on a board drawn as for [`pacs_engine::Game`], whatever the seed.
    ///
    /// # Errors
    /// If the drawing is not a board.
    pub fn drawn(board: &str) -> Result<Self, DrawingError> {
        board.parse::<Game>()?;
        Ok(Self { board: Some(lines(board)), turns: None })
    }

    pub(super) fn game(&self, seed: Seed) -> Result<Game, DrawingError> {
        match &self.board {
            Some(lines) => lines.join("\n").parse(),
            None => Ok(Game::from_seed(official_seed(seed))),
        }
    }

    pub(super) fn settled(&self, seed: Seed) -> Self {
        let official = || lines(&Game::from_seed(official_seed(seed)).to_string());
        Self { board: Some(self.board.clone().unwrap_or_else(official)), turns: self.turns }
    }
}

fn lines(drawing: &str) -> Vec<String> {
    drawing.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}
