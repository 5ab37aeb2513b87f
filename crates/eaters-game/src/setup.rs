//! What a game is set up from.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use eaters_files::{FileError, Files, MapSource};
use eaters_grid::{Direction, Seed};

use crate::{
    game::{Data, Game},
    simulator::WorldProgram,
};

/// All that fixes a game but its seed and its players. The default is the game's usual set-up.
///
/// A game with no maps, configs or start options need only say how its turns are limited.
pub trait GameSetup<G: Game<Setup = Self>>: Data + Default {
    /// Ends the game after this many turns, or else only by its other rules.
    fn limit_turns(&mut self, turns: Option<u32>);

    /// The usual set-up of the game that a user's word names. Its paths start from `folder`.
    fn named(_word: &str, _folder: &Path) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    /// The program that has the game's rules, if one has. A resolved set-up has none.
    fn program(&self) -> Option<&WorldProgram> {
        None
    }

    /// Whether anything would end a game that is set up like this.
    fn can_end(&self) -> bool {
        true
    }

    /// This set-up with the seed's choices made, which is what a replay keeps.
    fn resolve(&self, _seed: Seed) -> Self {
        self.clone()
    }

    /// The built-in maps, the default first.
    fn maps() -> Vec<MapInfo> {
        Vec::new()
    }

    /// This set-up on another map.
    fn with_map(&self, _map: &MapSource) -> Result<Self, SetupError> {
        Err(SetupError::NoMaps(G::INFO.title))
    }

    /// This set-up on a drawn map.
    fn with_drawing(&self, _drawing: &str) -> Result<Self, SetupError> {
        Err(SetupError::NoMaps(G::INFO.title))
    }

    /// Reads a config file, with `map` in place of the one that it names.
    fn read_config(_file: &Path, _map: Option<&MapSource>) -> Result<Config<G>, SetupError> {
        Err(SetupError::NoConfigs(G::INFO.title))
    }

    /// The options of a player that starts like this, as far as the game lets it choose.
    fn start_options(_facing: Option<Direction>, _score: i64) -> G::StartOptions {
        G::StartOptions::default()
    }

    /// Where a player's name is kept among its start options, if players can be named.
    fn player_name(_options: &mut G::StartOptions) -> Option<&mut Option<String>> {
        None
    }

    /// The map that a user's word names. The path of a file starts from `folder`.
    fn find_map(word: &Path, folder: &Path) -> Result<MapSource, SetupError> {
        let names: Vec<_> = Self::maps().iter().map(|map| map.name).collect();
        if names.is_empty() {
            return Err(SetupError::NoMaps(G::INFO.title));
        }
        Ok(MapSource::named(&Files::default(), word, folder, &names)?)
    }
}

/// A built-in map, as a list of them shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapInfo {
    /// The word that names the map.
    pub name: &'static str,
    /// A few words on what the map is.
    pub description: &'static str,
    /// The map's size in words, in a game whose maps can be asked for in other sizes.
    pub size: Option<String>,
}

/// What a config file asks for.
#[derive(Debug)]
pub struct Config<G: Game> {
    /// The map and the rules.
    pub setup: G::Setup,
    /// The map's name or path, unless the caller gave the map.
    pub map_name: Option<String>,
    /// The seed, if the file gives one.
    pub seed: Option<Seed>,
    /// How many games to play, if the file says.
    pub games: Option<NonZeroU32>,
    /// The players, in the order listed.
    pub players: Vec<ConfigPlayer<G>>,
}

/// One player of a [`Config`].
#[derive(Debug)]
pub struct ConfigPlayer<G: Game> {
    /// Who plays it.
    pub control: Control<G>,
    /// How it would like to start.
    pub start_options: G::StartOptions,
    /// Soar commands for its agent to execute once the game is over.
    pub shutdown_commands: Vec<String>,
}

/// Who plays a config's player.
#[derive(Debug)]
pub enum Control<G: Game> {
    /// The Soar agent in this file plays.
    Agent(PathBuf),
    /// The script that was read from this file plays.
    Script(PathBuf, G::BotSpec),
    /// Someone at the keyboard plays.
    Human,
}

/// Why a game cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// A map or a config cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// A drawing has a fault in one of its lines. The message leaves the place to the caller, who
    /// knows where the drawing stands.
    #[error("{cause}")]
    Drawing {
        /// The line of the drawing, from 1.
        line: usize,
        /// The character in that line, from 1, if the fault is in one.
        column: Option<usize>,
        /// What is wrong there, in the engine's words.
        cause: String,
    },
    /// A drawing is well formed, but no game can be played on it.
    #[error(transparent)]
    Board(#[from] crate::game::BoardError),
    /// The game with this title is not played on maps.
    #[error("{0} has no map")]
    NoMaps(&'static str),
    /// The game with this title has no config files.
    #[error("--config is not for {0}")]
    NoConfigs(&'static str),
    /// The word for a world names no program. This is what to write instead.
    #[error("{0}")]
    NoProgram(&'static str),
    /// The game cannot last as long as was asked.
    #[error("a game of {game} has at most {most} turns")]
    TooManyTurns {
        /// The game's title.
        game: &'static str,
        /// The most turns that it can have.
        most: u32,
    },
}

impl SetupError {
    /// The message, which begins with the place of the fault if that is in a drawing.
    pub fn with_position(&self) -> String {
        match self {
            Self::Drawing { line, column: Some(column), cause } => {
                format!("line {line}, column {column}: {cause}")
            }
            Self::Drawing { line, column: None, cause } => format!("line {line}: {cause}"),
            other => other.to_string(),
        }
    }
}

/// Reads files from the disk. Their warnings are logged even if that fails, which they may explain.
pub fn with_files<T>(read: impl FnOnce(&Files) -> T) -> T {
    let files = Files::default();
    let result = read(&files);
    for warning in files.take_warnings() {
        log::warn!("{warning}");
    }
    result
}
