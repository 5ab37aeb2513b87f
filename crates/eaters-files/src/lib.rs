//! Reading the files that users write, pointing at the faults in them, and writing files whole.
//!
//! This crate is internal to eaters, and may change in any release. [`Files`] reads a [`Source`],
//! and gathers the [`Warning`]s about it. [`java`] has what the Java games' files have in common.

#![forbid(unsafe_code)]

mod error;
mod files;
pub mod java;
mod map_source;
mod source;
mod whole;

pub use error::{FileError, Warning, did_you_mean};
pub use files::{Files, MAX_FILE_BYTES, read_text};
pub use map_source::MapSource;
pub use source::Source;
pub use whole::{GrowingFile, check_writable, discard, write_whole};
