//! Pacs as a [`Game`](crate::Game).
//!
//! ```
//! use std::path::Path;
//! use eaters_arena::{Match, Options, Roster, pacs::{self, Pacs, Setup}};
//!
//! let mut game = Match::<Pacs>::new(&Setup::default(), pacs::seed(-7), Options::default())?;
//! for name in ["greedy", "random"] {
//!     game.join(Roster::new(&[]).player(name, Path::new("."))?)?;
//! }
//! game.play(200)?;
//! assert_eq!(game.outcome()?.winner(), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod command;
mod game;
mod link;
mod native;
mod pipes;
mod refereeing;
mod setup;

pub use self::{
    action::Action,
    command::Command,
    game::{Entrant, Pacs},
    native::{Builtin, Native},
    setup::{Setup, official_seed, seed},
};
