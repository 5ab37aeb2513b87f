//! Plays Eaters and the other games, with Soar agents and other players.
//!
//! To test an agent, draw a board and step a [`Trial`](eaters::Trial):
//!
//! ```
//! use eaters_arena::eaters::Trial;
//!
//! let mut trial = Trial::with_rules(
//!     "#@bn#",
//!     "sp {lunge (state <s> ^io <io>)
//!                (<io> ^input-link.my-location.east.content bonusfood ^output-link <out>)
//!      -->       (<out> ^move.direction east)}",
//! )?;
//! trial.step()?;
//!
//! assert_eq!(trial.eater().score(), 10);
//! assert_eq!(trial.output("move.status")?, ["complete"]);
//! assert_eq!(trial.input("my-location.east.content")?, ["normalfood"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rest is internal to eaters, and may change in any release. It is what every command of the
//! program uses, for any [`Game`](eaters_game::Game):
//!
//! - A [`Match`] seats [`Player`]s and plays turns, in this process.
//! - A [`WorkerHandle`] plays a [`Job`] in a child process, where an agent may hang or crash, and a
//!   [`WorkerPool`] spreads jobs over several.
//! - Either gives an [`Outcome`], with findings for the author of a player that went wrong.
//! - [`replay`] saves games and plays them back.
//! - An [`AnyGame`] is a game of any kind, which a [`GameName`] names.

mod check;
pub mod eaters;
mod error;
mod games;
pub mod harness;
mod matches;
mod outcome;
mod player;
pub mod process;
pub mod replay;
mod roster;
mod worker;

pub use check::{CheckFinding, CheckIdentity, CheckKind, CheckReport};
pub use error::PlayError;
pub use games::{
    AnyAction, AnyBotSpec, AnyConfig, AnyGame, AnyPosition, AnySetup, AnyStartOptions, AnyTracker,
    GameName, GameWord, Stored, UnknownGame,
};
pub use matches::{Interrupt, Match, Options, Pause, SharedSimulator};
pub use outcome::{Outcome, Standing};
pub use player::{Player, PlayerKind, Source};
pub use roster::Roster;
pub use worker::{
    Event, Job, Opponents, Reporting, TASKS_PER_PROCESS, WorkerError, WorkerFailure, WorkerHandle,
    WorkerPool, serve,
};
