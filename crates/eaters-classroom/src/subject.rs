//! The little that scenarios and tournaments must know of each game.

use std::path::Path;

use eaters_arena::{
    Game, eaters,
    pacs::{self, Pacs},
};
use eaters_engine::{Direction, DrawingError, Map, Newcomer, Rules, World};
use eaters_formats::{BuiltinMap, Loader, read_text};

/// Where a game is played.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Ground<'a> {
    /// On a map that the seed makes, in the game's usual way.
    #[default]
    Usual,
    /// On this drawing.
    Drawn(&'a str),
    /// On a built-in map, or one in a file whose path starts from that folder.
    Named(&'a str, &'a Path),
}

/// Why a game cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SetupError {
    /// The line of a drawing, from 1.
    pub(crate) line: Option<usize>,
    cause: String,
}

impl SetupError {
    fn new(line: Option<usize>, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

/// A game that can be taught.
pub trait Subject: Game {
    /// The fewest players in one game.
    const MIN_SEATS: usize;
    /// How many turns a game lasts at most, unless told otherwise.
    const TURNS: u32;
    /// The keys of a scenario that mean nothing in this game.
    const FOREIGN_KEYS: &[&str];

    /// A game on this ground, of at most this many turns.
    ///
    /// # Errors
    /// If the ground cannot be read, or the game cannot be that long.
    fn setup(ground: Ground<'_>, turns: u32) -> Result<Self::Setup, SetupError>;

    /// A player that starts like this.
    fn entrant(facing: Option<Direction>, score: i64) -> Self::Entrant;
}

impl Subject for World {
    const MIN_SEATS: usize = 1;
    const TURNS: u32 = 1000;
    const FOREIGN_KEYS: &[&str] = &[];

    fn setup(ground: Ground<'_>, turns: u32) -> Result<eaters::Setup, SetupError> {
        let map = match ground {
            Ground::Usual => Map::default(),
            Ground::Drawn(drawing) => drawing
                .parse()
                .map_err(|DrawingError { line, fault, .. }| SetupError::new(Some(line), fault))?,
            Ground::Named(name, folder) => eaters_map(name, folder)?,
        };
        let mut rules = Rules::default();
        rules.ending.turns = Some(turns);
        Ok(eaters::Setup::new(map, rules))
    }

    fn entrant(facing: Option<Direction>, score: i64) -> Newcomer {
        let mut newcomer = Newcomer::default().with_score(score);
        newcomer.facing = facing;
        newcomer
    }
}

impl Subject for Pacs {
    const MIN_SEATS: usize = 2;
    const TURNS: u32 = 200;
    const FOREIGN_KEYS: &[&str] = &["facing", "start_score", "position", "max_wall_bumps"];

    fn setup(ground: Ground<'_>, turns: u32) -> Result<pacs::Setup, SetupError> {
        let mut setup = match ground {
            Ground::Usual => pacs::Setup::default(),
            Ground::Drawn(drawing) => pacs::Setup::drawn(drawing)
                .map_err(|error| SetupError::new(Some(error.line), error.cause))?,
            Ground::Named(name, folder) => {
                let drawing =
                    read_text(folder.join(name)).map_err(|it| SetupError::new(None, it))?;
                pacs::Setup::drawn(&drawing)
                    .map_err(|error| SetupError::new(None, format!("{name}, {error}")))?
            }
        };
        if turns > Self::TURNS {
            let cause = format!("a game of Pacs has at most {} turns", Self::TURNS);
            return Err(SetupError::new(None, cause));
        }
        setup.turns = Some(turns).filter(|&turns| turns < Self::TURNS);
        Ok(setup)
    }

    fn entrant(_: Option<Direction>, _: i64) -> pacs::Entrant {
        pacs::Entrant::default()
    }
}

fn eaters_map(name: &str, folder: &Path) -> Result<Map, SetupError> {
    let is_built_in = name.split(':').next().and_then(BuiltinMap::named).is_some();
    let path = folder.join(name);
    // A bare word that names nothing is more likely a misspelt built-in map than a missing file.
    let is_file = !is_built_in && (path.exists() || name.contains(['/', '\\', '.']));
    let mut loader = Loader::new();
    let map = if is_file { loader.map(path) } else { loader.map(name) };
    loader.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    map.map_err(|error| SetupError::new(None, error))
}
