//! What can go wrong with a worker through no player's fault.

use eaters_game::{Finding, Status};
use eaters_sandbox::{Exit, SpawnError, SystemError};
use serde::{Deserialize, Serialize};

use crate::{error::PlayError, process::Death};

/// Why a worker could not play a game. Another try, or another machine, may do better.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum WorkerError {
    /// The worker's process could not be started, for this reason.
    #[error("{0}")]
    NotStarted(String),
    /// The job could not be written as JSON, as when a path in it is not Unicode.
    #[error("cannot pass on the game: {0}")]
    NotSent(SystemError),
    /// The system refused to limit its memory or the size of its files.
    #[error("cannot limit what a worker uses: {0}")]
    NotLimited(SystemError),
    /// An isolated agent's files could not be copied.
    #[error("cannot copy the files of {player}: {cause}")]
    NotCopied {
        /// The player's label.
        player: String,
        /// What the system said.
        cause: String,
    },
    /// The system has Landlock, which refused to confine an isolated agent.
    #[error("Landlock cannot confine an agent: {0}")]
    NotConfined(String),
    /// There is no room left for scratch folders.
    #[error("the temporary folder's disk is full; try another TMPDIR")]
    DiskFull,
    /// An operator, or a system short of memory, ended its process.
    #[error("a worker was killed from outside")]
    Killed,
    /// The worker's process ended before any agent was at work.
    #[error("a worker ended with {exit}. {last_output}")]
    Ended {
        /// How it ended.
        exit: Exit,
        /// The last line that it wrote.
        last_output: String,
    },
    /// The worker's process died, and no agent can be left out to let the game go on.
    #[error("{}", .0.finding())]
    Died(Death),
    /// The worker's process died again although the agents to blame had been left out.
    #[error("a worker keeps dying. {}", .0.finding())]
    KeepsDying(Death),
    /// The opponent of an agent under test has crashed or hung, or has given an invalid answer.
    #[error(
        "the opponent {player} ended as {status}. {}",
        .cause.as_ref().map(ToString::to_string).unwrap_or_default()
    )]
    OpponentFailed {
        /// The opponent's label.
        player: String,
        /// How the opponent ended.
        status: Status,
        /// What happened to it.
        cause: Option<Box<Finding>>,
    },
    /// It and its parent are out of step.
    #[error("a worker answered another question than it was asked")]
    OutOfStep,
    /// The turns that it reported do not make a replay.
    #[error("a worker's game does not follow the rules")]
    BadReplay,
}

impl From<SpawnError> for PlayError {
    fn from(error: SpawnError) -> Self {
        WorkerError::NotStarted(error.to_string()).into()
    }
}
