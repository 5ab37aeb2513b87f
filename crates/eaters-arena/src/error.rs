//! What can keep a game from being played.

use eaters_game::{BoardError, End, SeatError, WorldFailure};
use serde::{Deserialize, Serialize};

use crate::worker::WorkerError;

/// Why a game could not be played. A player that stalls, crashes or hangs is a result, not this.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayError {
    /// The set-up makes no board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// A player cannot join or leave.
    #[error(transparent)]
    Seat(#[from] SeatError),
    /// The player is asked for what only a Soar agent has.
    #[error("{0} is not a Soar agent")]
    NotAnAgent(String),
    /// A turn is asked of a game that is over.
    #[error("the game ended after turn {turn}: {end}")]
    Over {
        /// The number of turns played.
        turn: u32,
        /// Why the game ended.
        end: End,
    },
    /// A command that was to be executed before the game has failed.
    #[error("the command `{command}` failed: {cause}")]
    StartupCommand {
        /// The command.
        command: String,
        /// What Soar said.
        cause: String,
    },
    /// A player could not be loaded or started.
    #[error("{player} did not load: {cause}")]
    Load {
        /// The player's label.
        player: String,
        /// What went wrong, with its file and line.
        cause: String,
        /// Each error that has a place in the agent's files.
        diagnostics: Vec<soar_sml::Diagnostic>,
    },
    /// A test's fixture does not load, which is no fault of the agent's.
    #[error("{0:#}")]
    Fixture(Box<soar_sml::SourceError>),
    /// The world's program has gone wrong, which is no fault of the agent's.
    #[error(transparent)]
    World(#[from] WorldFailure),
    /// Soar could not be found or loaded, or is damaged.
    #[error("{0}")]
    NoSoar(String),
    /// Soar refused something that the host asked of it.
    #[error("{0}")]
    SoarRefused(String),
    /// Soar has failed, most likely for lack of memory, and this process cannot use it again.
    #[error("Soar failed: {0}")]
    Broken(String),
    /// A worker could not be started, or died through no player's fault.
    #[error(transparent)]
    Worker(#[from] WorkerError),
}

impl PlayError {
    /// A player did not load, for a reason that has no place in its files.
    pub fn load(player: impl Into<String>, cause: impl ToString) -> Self {
        Self::Load { player: player.into(), cause: cause.to_string(), diagnostics: Vec::new() }
    }
}

impl From<soar_sml::Error> for PlayError {
    fn from(error: soar_sml::Error) -> Self {
        match error {
            soar_sml::Error::Exception(cause) => Self::Broken(cause),
            soar_sml::Error::Load { .. } | soar_sml::Error::OtherLibraryLoaded(_) => {
                Self::NoSoar(error.to_string())
            }
            other => Self::SoarRefused(other.to_string()),
        }
    }
}

impl From<soar_sml::LocateError> for PlayError {
    fn from(error: soar_sml::LocateError) -> Self {
        Self::NoSoar(error.to_string())
    }
}
