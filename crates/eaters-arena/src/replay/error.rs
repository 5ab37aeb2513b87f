//! What can be wrong with a replay.

use std::io;

use eaters_game::{BoardError, SeatError};

use super::entry::VERSION;

/// What is wrong with a line of a replay.
#[derive(Debug, thiserror::Error)]
pub enum ReplayFault {
    /// It could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("this is not a replay: one is written by --record, and starts with its \"format\"")]
    NotAReplay,
    /// It was written by a later release.
    #[error("this replay is of version {0}, and this eaters reads up to version {VERSION}")]
    Version(u64),
    /// It is of another game than the one asked for.
    #[error("this is a replay of another game, {0:?}, so open it where that is the `--game`")]
    OtherGame(String),
    /// It is longer than any that is written.
    #[error("this line is longer than the limit of {0} MiB")]
    TooLong(u64),
    /// It stops before its end.
    #[error("this line is cut short")]
    CutShort,
    /// It is not JSON.
    #[error("this line is damaged from here on")]
    Damaged {
        /// The column at which that shows, from 1.
        column: usize,
        /// The text around that column.
        excerpt: String,
    },
    /// It is the opening, and this part of it cannot be read.
    #[error("the `{0}` of this replay is missing or damaged")]
    BadOpening(&'static str),
    /// It is a turn with something that is no action in its game.
    #[error("`{0}` is not an action")]
    BadAction(String),
    /// It is an entry of a known kind, which cannot be read.
    #[error("this line should say {0}, but it is damaged")]
    BadEntry(&'static str),
    /// It is JSON, but no entry.
    #[error("this line is no part of a replay: each is a \"join\", \"leave\", \"do\" or \"end\"")]
    NotAnEntry,
    /// Its set-up makes no board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// Its player cannot join or leave.
    #[error(transparent)]
    Seat(#[from] SeatError),
    /// It comes after the game's ending.
    #[error("this comes after the ending")]
    AfterEnding,
    /// It is a turn, but the game was over after this one.
    #[error("the game was over after turn {0}")]
    AfterLastTurn(u32),
    /// It is a turn that does not have one action for each player.
    #[error("this turn has {actions} actions for {seats} players")]
    ActionCount {
        /// The number of its actions.
        actions: usize,
        /// The number of players.
        seats: usize,
    },
    /// It, or a line before it, is not as it was recorded.
    #[error(
        "the game is not as it was recorded: this line was edited, or one before it is missing"
    )]
    Edited,
    /// The file stops before the game's end.
    #[error(
        "no turn differs, but after {} there is no ending: the game was killed or the file cut short",
        eaters_wording::counted(.0, "turn")
    )]
    Unfinished(u32),
}

/// A replay that cannot be read, written or trusted.
#[derive(Debug)]
pub struct ReplayError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: ReplayFault,
}

impl ReplayFault {
    pub(super) fn at(self, line: usize) -> ReplayError {
        ReplayError { line, fault: self }
    }
}

/// Displays as `line:column: cause`, to follow a file's name.
impl std::fmt::Display for ReplayError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.fault {
            fault @ ReplayFault::Damaged { column, excerpt } => {
                write!(f, "{}:{column}: {fault}\n  {excerpt}", self.line)
            }
            fault => write!(f, "{}: {fault}", self.line),
        }
    }
}

impl std::error::Error for ReplayError {}
