//! An `io::Error` in a form that a worker can send to its parent.

use std::io;

use serde::{Deserialize, Serialize};

/// Why the system refused something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum SystemError {
    /// The operating system gave this error number.
    #[error("{}", io::Error::from_raw_os_error(*.0))]
    Code(i32),
    /// A library gave these words, and no number.
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for SystemError {
    fn from(error: io::Error) -> Self {
        error.raw_os_error().map_or_else(|| Self::Other(error.to_string()), Self::Code)
    }
}
