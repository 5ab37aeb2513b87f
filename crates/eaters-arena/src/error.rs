//! What can keep a game from being played.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Why a game could not be played. A player that stalls, crashes or hangs is a result, not this.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayError {
    /// The board or the players do not make a game.
    #[error("{0}")]
    Setup(String),
    /// A player could not be loaded or started.
    #[error("{player} did not load: {cause}")]
    Load {
        /// The player's label.
        player: String,
        /// What went wrong, with its file and line.
        cause: String,
    },
    /// Soar could not be found or started, or refused the host.
    #[error("{0}")]
    Soar(String),
    /// Soar has failed, most likely for lack of memory, and this process cannot use it again.
    #[error("Soar failed: {0}")]
    Broken(String),
    /// A worker could not be started, or died through no player's fault.
    #[error("{0}")]
    Worker(String),
}

impl From<soar_sml::Error> for PlayError {
    fn from(error: soar_sml::Error) -> Self {
        match error {
            soar_sml::Error::Exception(cause) => Self::Broken(cause),
            other => Self::Soar(other.to_string()),
        }
    }
}

impl From<soar_sml::LocateError> for PlayError {
    fn from(error: soar_sml::LocateError) -> Self {
        Self::Soar(error.to_string())
    }
}

/// A word that names no player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// It is neither a file nor a built-in name.
    #[error("there is no file or built-in player named `{word}`\n{advice}")]
    Unknown {
        /// The word.
        word: String,
        /// What to write instead.
        advice: String,
    },
    /// It is a folder.
    #[error("{} is a folder: name the .soar file in it that loads the agent", .0.display())]
    Folder(PathBuf),
    /// It is a file that cannot be opened.
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// It is of a known kind, but cannot be used.
    #[error("{0}")]
    Unusable(String),
}
