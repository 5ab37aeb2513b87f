//! The game, under the name that this crate exports it by.

pub use eaters_arena::{Game as Subject, Ground, SetupError};
