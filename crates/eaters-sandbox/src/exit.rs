//! The ways in which a process ends, in the same words on every system.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a process ended. It displays as what follows "it ended with".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// It exited of its own accord, with this status.
    Status(i32),
    /// It used memory that was not its own.
    SegmentationFault,
    /// It ran out of stack, on a system that tells this from a segmentation fault.
    StackOverflow,
    /// It divided by zero, or divided the smallest integer by -1.
    ArithmeticFault,
    /// It executed something that is no instruction.
    IllegalInstruction,
    /// It gave up, as after a failed assertion.
    Abort,
    /// The system had no memory to give it.
    OutOfMemory,
    /// It ended in another way, which this describes.
    Other(String),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Status(status) => return write!(f, "exit status: {status}"),
            Self::SegmentationFault => "a segmentation fault",
            Self::StackOverflow => "a stack overflow",
            Self::ArithmeticFault => "an arithmetic fault",
            Self::IllegalInstruction => "an illegal instruction",
            Self::Abort => "an abort",
            Self::OutOfMemory => "no memory left",
            Self::Other(description) => description,
        })
    }
}
