//! TankSoar as a game of the `eaters` program: its links, files, bots and drawing.
//!
//! This crate is internal to eaters, and may change in any release.
//!
//! [`Sensors`] show a tank's view to its agent, and [`Commands::read`] turns the agent's answer
//! into an action. The rules are the engine's, and the loop is yours:
//!
//! ```
//! use std::ops::ControlFlow;
//! use soar_sml::{Kernel, Library, Phase};
//! use tanksoar_engine::{Newcomer, Rules, Seed, World};
//! use tanksoar_soar::{Commands, Sensors};
//!
//! let map = "########\n#>ehmmm#\n########".parse()?;
//! let mut world = World::new(&map, Rules::default(), Seed(1))?;
//! let red = world.add_tank(Newcomer::default())?;
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("red")?;
//! kernel.stop_before(Phase::Input)?;
//! agent.execute(
//!     "sp {drive (state <s> ^io <io>) (<io> ^input-link.blocked.forward no ^output-link <out>)
//!      -->       (<out> ^move.direction forward)}",
//! )?;
//!
//! let mut sensors = Sensors::new(world.seed(), red);
//! sensors.show(&agent, &world.view(red).unwrap())?;
//! kernel.run(1, |_| ControlFlow::Continue(()))?;
//! world.step(&[Commands::read(&agent)?.action.unwrap_or_default()]);
//!
//! assert_eq!(world.tanks()[0].position().x, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod bots;
mod commands;
mod config;
mod draw;
mod game;
mod json_link;
mod lab;
mod link;
mod maps;
mod schema;
mod sensors;
mod setup;

pub use bots::TankBot;
pub use commands::{Commands, Mistake};
pub use game::TankSoar;
pub use link::TankLink;
pub use schema::schema;
pub use sensors::Sensors;
pub use setup::Setup;
