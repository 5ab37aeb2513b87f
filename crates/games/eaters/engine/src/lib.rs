//! The world of Eaters: a board of walls and food, and up to seven eaters who move at once.
//!
//! A [`Map`] is a recipe for a [`Board`]. A [`World`] is a game in progress on one: add eaters to
//! it, and [`step`](World::step) it with an [`Action`] for each. A [`View`] is what one eater sees,
//! and all that a [`Player`] gets.
//!
//! ```
//! use eaters_engine::{Action, Direction, Map, Newcomer, Position, Rules, Seed, World};
//!
//! let map: Map = "#####\n#@nb#\n#####".parse()?;
//! let mut world = World::new(&map, Rules::default(), Seed(1));
//! let red = world.add_eater(Newcomer::default())?;
//!
//! world.step(&[Action::go(Direction::East)]);
//! world.step(&[Action::go(Direction::East)]);
//!
//! let eater = world.eater(red).unwrap();
//! assert_eq!((eater.position(), eater.score()), (Position::new(3, 1), 15));
//! assert!(world.is_over());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A world is cloneable, does no I/O and allocates nothing in a step. Its [`Seed`] fixes everything
//! that is left to chance, on every platform and in every release.

#![forbid(unsafe_code)]

mod action;
mod board;
mod boxes;
mod drawing;
mod eater;
mod ending;
mod kind;
mod map;
pub mod players;
mod rules;
mod view;
mod world;

pub use action::{Action, Motion, ParseActionError};
pub use board::{Board, BoardError, Cell};
pub use drawing::{DrawingError, DrawingFault};
pub use eater::{Eater, LastTurn, Newcomer};
pub use eaters_grid::{
    Color, Dice, Direction, ParseColorError, ParseDirectionError, Points, Position, Seed, Stream,
};
pub use ending::{End, Ending, FoodRule};
pub use kind::{Content, Kind, KindId, Shape};
pub use map::{Map, WallOdds};
pub use players::Player;
pub use rules::{Rules, Vision, VisionError};
pub use view::{BoxSight, Sight, View};
pub use world::{AddEaterError, World};
