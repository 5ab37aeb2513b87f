//! What can go wrong, for whoever starts the lab and for whoever uses its page.

use std::{io, path::PathBuf};

/// Why the lab could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LabError {
    /// The page's port cannot be used.
    #[error("cannot listen on port {port}: {cause}; give another port, or none for a free one")]
    Port {
        /// The port.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder to browse cannot be used.
    #[error("cannot use the folder {}: {cause}", .path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The worker, Soar or the debugger's port could not be started.
    #[error("{0}")]
    Worker(String),
    /// The system refused something that the server needs.
    #[error("the lab cannot run: {0}")]
    System(#[from] io::Error),
}

/// Why something that the page asked for was not done, in words for its user.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Refusal(pub(crate) String);

impl Refusal {
    /// Those words.
    pub fn into_message(self) -> String {
        self.0
    }
}

impl<E: std::fmt::Display> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Refusal>;
