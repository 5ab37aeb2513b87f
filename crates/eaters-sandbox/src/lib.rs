//! Child processes that may hang, crash or misbehave. Nothing here knows of any game.
//!
//! This crate is internal to eaters, and may change in any release.

#[expect(missing_docs, missing_debug_implementations, reason = "each system has its own copy")]
pub mod os;
mod pipes;

pub use pipes::{NoAnswer, Pipes};
