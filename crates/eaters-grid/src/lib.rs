//! What the games have in common: seeds, positions, directions and players' colours.
//!
//! This crate is internal to eaters. Use these types through an engine, such as `eaters-engine`.

#![forbid(unsafe_code)]

mod geometry;
mod player;
mod seed;

pub use geometry::{Direction, ParseDirectionError, Position};
pub use player::{Color, MAX_NAME, ParseColorError, Points, is_valid_name};
pub use seed::{Dice, Seed, Stream};
