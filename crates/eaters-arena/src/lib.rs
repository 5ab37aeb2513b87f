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
//! Under that lies what every command of the `eaters` program uses, for any [`Game`]:
//!
//! - A [`Match`] seats [`Player`]s and plays turns, in this process.
//! - A [`Worker`] plays a [`Job`] in a child process, where an agent may hang or crash, and a
//!   [`Host`] spreads jobs over several.
//! - Either gives an [`Outcome`], with [`Finding`]s for the author of a player that went wrong.
//! - [`replay`] saves games and plays them back.
//! - [`with_game`] goes from the name of a game to its type.

mod checkup;
#[doc(hidden)]
#[allow(missing_docs, reason = "only the workspace uses it")]
pub mod drawing;
mod error;
mod finding;
#[allow(unreachable_pub, reason = "older compilers say so of the traits that seal `Game`")]
mod game;
mod games;
#[doc(hidden)]
pub mod harness;
mod matches;
mod outcome;
mod player;
pub mod process;
pub mod replay;
mod roster;
mod saved_position;
mod setup;
mod worker;

pub use checkup::{Checkup, Remark};
pub use error::{PlayError, PlayerError};
pub use finding::{Finding, Problem};
#[doc(hidden)]
pub use game::Tracker;
pub use game::{Data, Game, Piece, Seat};
pub use games::*;
pub use matches::{Match, Options, Pause};
pub use outcome::{Outcome, Standing, Status};
pub use player::{Mind, Player, Source};
pub use roster::{Example, Roster};
#[doc(hidden)]
pub use saved_position::SavedPosition;
pub use setup::{Config, Ground, SetupError};
pub use worker::{Event, Host, Job, Worker, serve};
