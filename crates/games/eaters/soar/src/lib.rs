//! The input link and output link through which a Soar agent plays Eaters.
//!
//! [`Sensors`] show an eater's view to its agent, and [`Commands::read`] turns the agent's answer
//! into an action. The rules are the engine's, and the loop is yours:
//!
//! ```
//! use std::ops::ControlFlow;
//! use eaters_engine::{Newcomer, Rules, Seed, Stream, World};
//! use eaters_soar::{Commands, Sensors};
//! use soar_sml::{Kernel, Library, Phase};
//!
//! let mut world = World::new(&"#@b#".parse()?, Rules::default(), Seed(1));
//! let red = world.add_eater(Newcomer::default())?;
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("red")?;
//! kernel.stop_before(Phase::Input)?;
//! agent.execute(
//!     "sp {lunge (state <s> ^io <io>)
//!                (<io> ^input-link.my-location.east.content bonusfood ^output-link <out>)
//!      -->       (<out> ^move.direction east)}",
//! )?;
//!
//! let mut sensors = Sensors::new(world.seed().dice(Stream::Player(red)));
//! sensors.show(&agent, &world.view(red).unwrap())?;
//! kernel.run(1, |_| ControlFlow::Continue(()))?;
//! world.step(&[Commands::read(&agent)?.action.unwrap_or_default()]);
//!
//! assert_eq!(world.eaters()[0].score(), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rest of this crate makes Eaters a game of the `eaters` program, and may change in any release.

#![forbid(unsafe_code)]

mod bots;
mod cell;
mod commands;
pub mod draw;
mod game;
mod json_link;
mod lab;
mod link;
mod schema;
mod sensors;
mod setup;

pub use bots::EaterBot;
pub use commands::{Commands, Mistake};
pub use game::Eaters;
pub use json_link::EaterJsonLink;
pub use link::EaterLink;
pub use schema::schema;
pub use sensors::Sensors;
pub use setup::Setup;
