//! Pacs as a game of the `eaters` program: its links, bots and drawing.
//!
//! This crate is internal to eaters, and may change in any release.
//!
//! [`Sensors`] show a player's view to its agent, and [`Commands`] gather the agent's orders over as
//! many decisions as its turn takes. The rules are the engine's, and the loop is yours:
//!
//! ```
//! use std::ops::ControlFlow;
//! use pacs_engine::{Answer, Game, Seat};
//! use pacs_soar::{Commands, Sensors};
//! use soar_sml::{Kernel, Library, Phase};
//!
//! let mut game: Game = "#0*..a#".parse()?;
//! let view = game.view(Seat::First);
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("first")?;
//! kernel.stop_before(Phase::Input)?;
//! agent.execute(
//!     "sp {lunge (state <s> ^io <io>)
//!                (<io> ^input-link.pac <pac> ^output-link <out>)
//!                (<pac> ^id <id> ^cell.east.content super-pellet)
//!      -->       (<out> ^move <move>)
//!                (<move> ^id <id> ^direction east)}",
//! )?;
//!
//! let (mut sensors, mut commands) = (Sensors::new(), Commands::new());
//! sensors.show(&agent, game.maze(), &view, 1)?;
//! while !commands.cover(&view) {
//!     kernel.run(1, |_| ControlFlow::Continue(()))?;
//!     commands.read(&agent, game.maze(), &view)?;
//!     sensors.show_orders(&agent, &commands)?;
//! }
//! game.play(&[commands.orders().into(), Answer::default()]);
//!
//! assert_eq!(game.state().score(Seat::First), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod action;
mod beliefs;
mod bots;
mod commands;
pub mod draw;
mod floor;
mod game;
mod gauge;
mod lab;
mod link;
mod node;
mod piece;
mod program;
mod schema;
mod sensors;
mod setup;
mod words;

pub use action::Action;
pub use bots::{Builtin, PacsBot};
pub use commands::{Commands, Mistake};
pub use game::Pacs;
pub use link::PacsLink;
pub use program::Program;
pub use schema::schema;
pub use sensors::Sensors;
pub use setup::{Setup, official_seed, seed};
