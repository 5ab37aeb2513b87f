//! The first message to a child.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The folder in a child's scratch folder to which it can be confined.
pub(super) const WORK_FOLDER: &str = "work";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) version: String,
    pub(super) role: String,
    /// This starts every later message, either way. An agent can write to the same pipes.
    pub(super) marker: String,
    pub(super) scratch: PathBuf,
    /// The folder in which the user started the program, or as near to that as Unicode allows.
    pub(super) user_folder: String,
    /// Whether its parent is itself a child, which ends it and removes its scratch folder with its own.
    pub(super) is_nested: bool,
}
