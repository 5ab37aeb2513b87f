//! Pictures that know no game: learning curves, and a [web page](replay_page) that plays a replay.
//!
//! This crate is internal to eaters, and may change in any release.

#![forbid(unsafe_code)]

pub mod assets;
mod curve;
mod html;

pub use curve::{LearningCurve, mean_and_error};
pub use html::{PageError, replay_page};
