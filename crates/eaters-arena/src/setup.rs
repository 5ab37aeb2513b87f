//! What a game is set up from.

use std::{num::NonZeroU32, path::Path};

use eaters_engine::Seed;
use eaters_formats::{FileError, Loader};

use crate::{game::Game, player::Player};

/// The map that a game is played on.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Ground<'a> {
    /// One that the seed makes, in the game's usual way.
    #[default]
    Usual,
    /// This drawing.
    Drawn(&'a str),
    /// A built-in map, or one in a file whose path starts from that folder.
    Named(&'a str, &'a Path),
}

impl Ground<'_> {
    pub(crate) fn setup<G: Game>(self) -> Result<G::Setup, SetupError> {
        let usual = G::Setup::default();
        match self {
            Self::Usual => Ok(usual),
            Self::Drawn(drawing) => G::on_drawing(&usual, drawing),
            Self::Named(name, folder) => {
                let (stem, path) = (name.split(':').next().unwrap_or(name), folder.join(name));
                let is_built_in = G::maps().iter().any(|(map, _)| map.eq_ignore_ascii_case(stem));
                // A bare word that names nothing is more likely a misspelt built-in map.
                let is_file = !is_built_in && (path.exists() || name.contains(['/', '\\', '.']));
                G::on_map(&usual, if is_file { &path } else { Path::new(name) })
            }
        }
    }
}

/// Loads files, and logs the warnings about them even if that fails, which they may explain.
pub(crate) fn load<T>(read: impl FnOnce(&mut Loader) -> T) -> T {
    let mut loader = Loader::new();
    let loaded = read(&mut loader);
    loader.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    loaded
}

/// What a config file asks for.
#[doc(hidden)]
#[derive(Debug)]
pub struct Config<G: Game> {
    pub setup: G::Setup,
    pub map_name: Option<String>,
    pub seed: Option<Seed>,
    pub games: Option<NonZeroU32>,
    pub players: Vec<Player<G>>,
}

/// Why a game cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SetupError {
    cause: String,
    /// For a fault in a drawing: its line, and the message with its position.
    position: Option<(usize, String)>,
}

impl SetupError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), position: None }
    }

    pub(crate) fn in_drawing(line: usize, cause: impl ToString, whole: impl ToString) -> Self {
        Self { position: Some((line, whole.to_string())), ..Self::new(cause) }
    }

    /// The line of a drawing that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.as_ref().map(|&(line, _)| line)
    }

    /// The message, with the position of the fault if it is in a drawing.
    pub fn with_position(self) -> String {
        self.position.map_or(self.cause, |(_, whole)| whole)
    }
}

impl From<FileError> for SetupError {
    fn from(error: FileError) -> Self {
        Self::new(error)
    }
}
