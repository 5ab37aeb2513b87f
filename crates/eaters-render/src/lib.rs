//! Pictures that know no game: learning curves, and a [web page](replay_page) that plays a replay.
//!
//! This crate is internal to eaters, and may change in any release.

#![forbid(unsafe_code)]

pub mod assets;
mod curve;
mod html;
mod sample;

pub use curve::LearningCurve;
pub use html::{PageError, replay_page};
pub use sample::Sample;
