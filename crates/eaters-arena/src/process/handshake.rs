//! The first message to a child.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) version: String,
    pub(super) role: String,
    /// Starts each of the child's messages. An agent can write to standard output too.
    pub(super) marker: String,
    pub(super) scratch: PathBuf,
}
