//! The players that are not Soar agents.

use std::path::{Path, PathBuf};

use eaters_files::FileError;
use eaters_sandbox::CommandLine;
use serde::{Deserialize, Serialize};

use crate::{
    finding::Finding,
    game::{Data, Game, Seat},
    status::Status,
};

/// A description of a player that is not a Soar agent, from which a [`Bot`] starts for each game.
pub trait BotSpec<G: Game>: Data {
    /// The names of those that are built in.
    fn names() -> Vec<&'static str>;

    /// The player that a word names, if it is one of these. Paths start from `folder`.
    fn parse(word: &str, folder: &Path) -> Result<Option<Self>, PlayerError>;

    /// Starts the player that has just taken a seat.
    fn start(&self, game: &G, seat: Seat) -> Result<Box<dyn Bot<G>>, BotError>;

    /// The program that it starts, if it is one. Only the end of its worker is sure to end that.
    fn command(&self) -> Option<CommandLine> {
        None
    }
}

/// A player that is not a Soar agent, during one game.
pub trait Bot<G: Game> {
    /// Chooses the action of the coming turn.
    fn act(&mut self, game: &G, seat: Seat) -> G::Action;

    /// Tells the player that the game has ended.
    fn finish(&mut self, _game: &G, _seat: Seat) {}

    /// Readies the player for another game with all that it has learnt, and says whether it could.
    /// Otherwise it is started afresh.
    fn play_again(&mut self, _game: &G, _seat: Seat) -> bool {
        false
    }

    /// The first mistake of each kind that the player has made in this game.
    fn mistakes(&self) -> &[Finding] {
        &[]
    }

    /// Whether the player will never do anything again.
    fn is_spent(&self) -> bool {
        false
    }

    /// What put the player out of the game, if its own doing did.
    fn fault(&self) -> Option<(Status, Finding)> {
        None
    }
}

/// A list of actions plays as a script, in any game.
impl<G: Game> Bot<G> for std::vec::IntoIter<G::Action> {
    fn act(&mut self, _: &G, _: Seat) -> G::Action {
        self.next().unwrap_or_default()
    }

    fn is_spent(&self) -> bool {
        self.len() == 0
    }
}

/// The bots of a game that only Soar agents play. There is no value of this type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum NoBots {}

impl<G: Game> BotSpec<G> for NoBots {
    fn names() -> Vec<&'static str> {
        Vec::new()
    }

    fn parse(_: &str, _: &Path) -> Result<Option<Self>, PlayerError> {
        Ok(None)
    }

    fn start(&self, _: &G, _: Seat) -> Result<Box<dyn Bot<G>>, BotError> {
        match *self {}
    }
}

/// Why a word names no player.
#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    /// The word is neither a file nor a built-in name.
    #[error("there is no file or built-in player named `{word}`\n{advice}")]
    Unknown {
        /// The word.
        word: String,
        /// What to write instead.
        advice: String,
    },
    /// The word names a folder.
    #[error("{} is a folder: name the .soar file in it that loads the agent", .0.display())]
    Folder(PathBuf),
    /// The word names a file that cannot be opened.
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The word names a script that cannot be used.
    #[error(transparent)]
    Script(#[from] FileError),
    /// The word is `cmd:` with nothing after it.
    #[error("give a command line, as in `cmd:./bot`")]
    EmptyCommand,
}

/// Why a bot cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum BotError {
    /// The file that is to save its standard error cannot be made.
    #[error("cannot write {}: {cause}", .path.display())]
    Log {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The system did not start its program.
    #[error(transparent)]
    Spawn(std::io::Error),
}
