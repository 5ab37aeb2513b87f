//! The world of TankSoar: up to seven tanks that hunt each other with radar and missiles.
//!
//! This crate is internal to eaters, and may change in any release.
//!
//! A [`World`] is a game in progress on a [`Map`]: add tanks to it, and [`step`](World::step) it
//! with an [`Action`] for each. A [`View`] is what one tank senses.
//!
//! ```
//! use tanksoar_engine::{Action, Map, Newcomer, Rules, Seed, World};
//!
//! let rows = [
//!     "#######",
//!     "#>..<.#",
//!     "#######",
//!     "#ehmmm#",
//!     "#######",
//! ];
//! let map: Map = rows.join("\n").parse()?;
//! let mut world = World::new(&map, Rules::default(), Seed(1))?;
//! let red = world.add_tank(Newcomer::default())?;
//! let blue = world.add_tank(Newcomer::default())?;
//!
//! world.step(&["fire".parse()?, Action::WAIT]);
//! world.step(&[Action::WAIT, Action::WAIT]);
//!
//! assert_eq!(world.tank(red).unwrap().score(), 2);
//! assert_eq!(world.tank(blue).unwrap().health(), 600);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A world is cloneable, does no I/O and allocates nothing in a usual turn. Its [`Seed`] fixes
//! everything that is left to chance, on every platform and in every release.

#![forbid(unsafe_code)]

mod action;
mod board;
mod map;
mod rules;
mod side;
mod tank;
mod view;
mod world;

pub use action::{Action, ParseActionError, Rotation};
pub use board::{Board, Cell};
pub use eaters_grid::{Color, Direction, Points, Position, Seed};
pub use map::{DrawingError, Map, MapError, Start};
pub use rules::{End, Rules};
pub use side::Side;
pub use tank::{LastTurn, Newcomer, Record, Tank};
pub use view::{Column, Echo, Object, View};
pub use world::{AddTankError, Draws, Hit, Midgame, Missile, TooFewCells, World};
