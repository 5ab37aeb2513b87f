//! What can keep a whole run from being done.

use std::{io, path::PathBuf};

use eaters_arena::PlayError;
use eaters_files::FileError;
use eaters_game::PlayerError;

use crate::{folder::FolderFault, sites::WorksheetFault, tournament::TournamentError};

/// Why a test, grading or tournament could not be done. A broken agent is a result, not this.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Soar does not start, or a scenario's opponent does not load.
    #[error(transparent)]
    Play(#[from] PlayError),
    /// An argument names no player.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// A file is not text.
    #[error(transparent)]
    Text(#[from] FileError),
    /// This file or folder cannot be read or written.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// This was given as the folder of submissions, but is a file.
    #[error("{}: give a folder of submissions; unzip a download first", .0.display())]
    NotAFolder(PathBuf),
    /// This folder of submissions has none.
    #[error("{}: there are no submissions in this folder", .0.display())]
    NoSubmissions(PathBuf),
    /// This folder of results, or this file in one, cannot be used.
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, FolderFault),
    /// This worksheet of Moodle's cannot be used.
    #[error("{}: {}", .0.display(), .1)]
    Worksheet(PathBuf, WorksheetFault),
    /// The tournament cannot be played as it was asked for.
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    /// This file of a `cmd:` program's is the latest of many to change during the run.
    #[error(
        "{}: the files in the folder of a `cmd:` program keep changing, so no results are of one \
         version of it. Give it a folder of its own, and end the names of any files that it writes \
         with .log",
        eaters_wording::shown(.0).display()
    )]
    KeepsChanging(PathBuf),
    /// Some of the work is in none of the folders that are to be merged.
    #[error(
        "only {found} of the {planned} results are in these folders: a shard is missing or has not \
         finished"
    )]
    MissingShard {
        /// How many results there are.
        found: usize,
        /// How many there should be.
        planned: usize,
    },
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>, cause: impl Into<io::Error>) -> Self {
        Self::Io(path.into(), cause.into())
    }
}
