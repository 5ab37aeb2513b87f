//! Java Eaters' maps, and the object files that they name.

pub(crate) mod map;
mod objects;
