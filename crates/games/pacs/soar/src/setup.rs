//! What a game of Pacs starts from.

use eaters_files::{FileError, Files, MapSource};
use eaters_game::{Game as _, GameSetup, MapInfo, SetupError};
use eaters_grid::Seed;
use pacs_engine::{DrawingError, Game};
use serde::{Deserialize, Serialize};

use crate::game::Pacs;

/// The name of the one built-in map.
const OFFICIAL: &str = "official";

/// The seed with the same bits as a seed of the official referee's.
pub fn seed(official: i64) -> Seed {
    Seed(official.cast_unsigned())
}

/// The official referee's seed with the same bits as one of ours.
pub fn official_seed(seed: Seed) -> i64 {
    seed.0.cast_signed()
}

/// The board of a game. The default is the one that the official referee makes from the seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The lines of a drawing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    board: Option<Vec<String>>,
    /// Stops the game after this many turns, if the rules have not ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<u32>,
}

impl Setup {
    /// A game on a board drawn as for [`pacs_engine::Game`], whatever the seed.
    pub fn drawn(board: &str) -> Result<Self, DrawingError> {
        board.parse::<Game>()?;
        Ok(Self { board: Some(lines(board)), turns: None })
    }

    pub(crate) fn game(&self, seed: Seed) -> Result<Game, DrawingError> {
        match &self.board {
            Some(lines) => lines.join("\n").parse(),
            None => Ok(Game::from_seed(official_seed(seed))),
        }
    }
}

impl GameSetup<Pacs> for Setup {
    fn limit_turns(&mut self, turns: Option<u32>) {
        self.turns = turns.filter(|&turns| turns < Pacs::INFO.turns);
    }

    fn resolve(&self, seed: Seed) -> Self {
        let official = || lines(&Game::from_seed(official_seed(seed)).to_string());
        Self { board: Some(self.board.clone().unwrap_or_else(official)), turns: self.turns }
    }

    fn maps() -> Vec<MapInfo> {
        let description = "The maze that the contest's referee makes from the seed";
        vec![MapInfo { name: OFFICIAL, description, size: None }]
    }

    fn with_map(&self, map: &MapSource) -> Result<Self, SetupError> {
        let board = match map {
            MapSource::BuiltIn(name) if name.eq_ignore_ascii_case(OFFICIAL) => None,
            MapSource::BuiltIn(name) => {
                return Err(FileError::new(name, "the seed decides the size of the maze").into());
            }
            MapSource::File(path) => {
                let files = Files::default();
                let source = files.read(path)?;
                let drawn = Self::drawn(&source.text);
                drawn.map_err(|error| source.error_on_line(error.line, error.cause))?.board
            }
        };
        Ok(Self { board, turns: self.turns })
    }

    fn with_drawing(&self, drawing: &str) -> Result<Self, SetupError> {
        let drawn = Self::drawn(drawing).map_err(|error| SetupError::Drawing {
            line: error.line,
            column: None,
            cause: error.cause.to_string(),
        })?;
        Ok(Self { board: drawn.board, turns: self.turns })
    }
}

fn lines(drawing: &str) -> Vec<String> {
    drawing.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}
