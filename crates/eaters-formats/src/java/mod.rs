//! The grammar that Java Eaters' configs, maps and object files share, and the last two of those.

pub(crate) mod grid;
pub(crate) mod map;
mod objects;
pub(crate) mod settings;
mod syntax;
mod tokens;
