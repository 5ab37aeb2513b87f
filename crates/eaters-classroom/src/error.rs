//! What can keep a whole run from being done.

use std::{fmt, path::PathBuf};

use eaters_arena::PlayError;
use eaters_game::PlayerError;

/// Why a test, grading or tournament could not be done. A broken agent is a result, not this.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Soar does not start, or a scenario's opponent does not load.
    #[error(transparent)]
    Play(#[from] PlayError),
    /// An argument names no player.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// A file or folder cannot be read, written or used.
    #[error("{}: {cause}", .path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The request makes no sense.
    #[error("{0}")]
    Request(String),
    /// A page could not be made.
    #[error("cannot make a page: {0}")]
    Page(String),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
