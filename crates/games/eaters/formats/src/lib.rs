//! The files of Eaters: drawn maps, and the maps, objects, configs and scripts of Java Eaters.
//!
//! A [`Loader`] reads them all. What it cannot read is a [`FileError`] that points at the cause,
//! and what it reads but doubts is a [`Warning`].
//!
//! ```
//! use eaters_formats::Loader;
//!
//! let mut loader = Loader::in_memory([(
//!     "lab.cnf",
//!     "general.map = random-walls:31x21;
//!      terminals.max_update = 200;",
//! )]);
//! let config = loader.config("lab.cnf")?;
//!
//! assert_eq!(config.map.board.width(), 33);
//! assert_eq!(
//!     loader.take_warnings()[0].to_string(),
//!     "lab.cnf:2:6: `terminals.max_update` is unknown and ignored: \
//!      did you mean `terminals.max_updates`?"
//! );
//! # Ok::<(), eaters_formats::FileError>(())
//! ```

#![forbid(unsafe_code)]

mod catalogue;
mod config;
mod drawn;
mod java;
mod loader;
mod maps;
mod script;

pub use catalogue::BuiltinMap;
pub use config::{Config, Controller, PlayerConfig};
pub use drawn::draw_map;
pub use eaters_files::{FileError, Warning};
pub use loader::Loader;
