//! What can go wrong, for whoever starts the lab and for whoever uses its page.

use std::{io, path::PathBuf};

use eaters_arena::{
    PlayError,
    replay::{ReplayError, ReplayFault},
};
use eaters_game::{BoardError, Difference, SeatError};
use eaters_game::{PlayerError, SetupError};
use eaters_render::PageError;
use eaters_sandbox::SystemError;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{folders::FileError, journal::Unrepeatable, server::ScenarioError};

/// Why the lab could not start.
#[derive(Debug, Error)]
pub enum LabError {
    /// The page's port cannot be used.
    #[error("cannot listen on port {port}: {cause}; give another port, or none for a free one")]
    Port {
        /// The port.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder to browse cannot be used.
    #[error("cannot use the folder {}: {cause}", .path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The first game, the worker, Soar or the debuggers' port could not be started.
    #[error(transparent)]
    Start(Box<dyn std::error::Error + Send + Sync>),
    /// The system refused something that the server needs.
    #[error("the lab cannot run: {0}")]
    System(#[from] io::Error),
}

/// Why something that the page asked for was not done. It displays in words for the page's user.
#[derive(Debug, Error)]
pub(crate) enum RequestError {
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error(transparent)]
    WorkerNotStarted(eaters_sandbox::SpawnError),
    #[error("Soar has stopped. Press Restart.")]
    WorkerGone,
    #[error("Soar is not answering. Press Restart.")]
    WorkerBusy,
    #[error(transparent)]
    Host(crate::attach::Trouble),
    #[error(
        "That cannot be done while the lab is attached to another program, which keeps its own \
         agents and world. The lab cannot add, halt or restart them, or play their past again."
    )]
    NotWhileAttached,
    #[error(transparent)]
    SecondLab(#[from] LabError),
    #[error(
        "The agent in the lab with no game has typed rules or learning that this would \
         discard. Go to {0} and press Open there."
    )]
    SecondLabInUse(String),

    #[error("`{0}` is not a seed: give a whole number.")]
    NotASeed(String),
    #[error(transparent)]
    Map(SetupError),
    #[error("{}", .0.with_position())]
    Drawing(SetupError),
    #[error(transparent)]
    Board(BoardError),
    #[error(transparent)]
    Seat(SeatError),
    #[error("This game's maps cannot be edited.")]
    NoEditor,

    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error("There is no built-in player named {0}.")]
    UnknownPlayer(String),
    #[error("{0} has left the game.")]
    PlayerLeft(String),
    #[error("There is no such seat.")]
    NoSuchSeat,
    #[error("Every seat is always taken: press New.")]
    SeatsAreFixed,
    #[error("This game cannot be played by hand.")]
    NoHumans,

    #[error("Turn {turn} cannot be rebuilt exactly: {cause}.")]
    CannotRebuild { turn: u32, cause: RebuildError },
    #[error("The game cannot go back to turn {turn}: {cause}.")]
    CannotRewind { turn: u32, cause: WorkerError },
    #[error("Another game has begun since.")]
    GameReplaced,
    #[error("A position of {0} cannot be saved as a test.")]
    NoPositions(&'static str),
    #[error("{name}:{cause}")]
    BadReplay { name: String, cause: ReplayError },
    #[error(
        "{name} is larger than the {mib} MiB that the lab opens. `eaters replay` has no limit."
    )]
    ReplayTooLarge { name: String, mib: usize },
    #[error(transparent)]
    Page(#[from] PageError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),

    #[error("This game does not understand that: {0}")]
    Malformed(serde_json::Error),
    #[error("The lab has failed: {0}")]
    Internal(#[from] InternalError),
}

/// Why a second worker did not come to an earlier turn.
#[derive(Clone, Debug, Error)]
pub(crate) enum RebuildError {
    #[error(transparent)]
    Unrepeatable(#[from] Unrepeatable),
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error("Soar hung or crashed on the way")]
    WorkerDied,
    #[error("going back to it was called off")]
    CalledOff,
}

/// Why a worker did not carry out a command.
#[derive(Clone, Debug, PartialEq, Error, Serialize, Deserialize)]
pub(crate) enum WorkerError {
    #[error("There is nobody to play: press New.")]
    NobodyToPlay,
    #[error("There is no player named {0}.")]
    NoSuchPlayer(String),
    #[error("Only a Soar agent can do that, and {0} is not one.")]
    NotAnAgent(String),
    /// It holds the cause for each player that could not be seated.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    NotSeated(Vec<WorkerError>),
    #[error("No player can come or go in a case that has Soar agents as opponents.")]
    PlayersAreFixed,
    #[error("Give an identifier such as S1, or one such as @1 in semantic memory.")]
    NoSuchRoot,
    #[error(
        "The host has turned Soar's output off, so there is no trace and Soar answers few questions. \
         Type `output enabled on; output callbacks on` to turn it on."
    )]
    OutputOff,
    #[error("It has no state.")]
    NoState,
    #[error("It has no rules.")]
    NoRules,
    #[error("the agents did something else when it was played again")]
    Diverged,
    #[error(transparent)]
    WorldDiverged(Box<Difference>),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error("cannot work in {}: {cause}", .folder.display())]
    NoFolder { folder: PathBuf, cause: SystemError },
    #[error("cannot limit the memory that Soar uses: {0}")]
    NotLimited(SystemError),
    #[error("cannot read what the lab has asked: {0}")]
    BadRequest(SystemError),
}

impl From<soar_sml::Error> for WorkerError {
    fn from(error: soar_sml::Error) -> Self {
        Self::Play(error.into())
    }
}

/// A failure of the server itself, which nothing that the user asked for should bring about.
#[derive(Debug, Error)]
pub(crate) enum InternalError {
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Toml(#[from] toml::ser::Error),
    /// The server's copy of the game cannot start as the worker's did.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The server's copy of the game refused a player that the worker's had taken.
    #[error(transparent)]
    Seat(#[from] SeatError),
    #[error(transparent)]
    Replay(#[from] ReplayFault),
    #[error("turn {0} could not be saved")]
    TurnNotSaved(u32),
    #[error("its worker answered another question than the one asked")]
    WrongAnswer,
    #[error(transparent)]
    Panic(#[from] tokio::task::JoinError),
}
