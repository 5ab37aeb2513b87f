//! The contest's text protocol.

mod answer;
mod read;
mod write;

pub use answer::{Answer, Fault, FaultCause};
pub use read::{InputError, InputFault, InputReader};
pub(crate) use write::{write_maze, write_turn};
