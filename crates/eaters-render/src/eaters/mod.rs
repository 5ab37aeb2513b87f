//! Pictures of Eaters.
//!
//! Each eater is marked with a letter as well as a colour: `R`, `B`, `Y`, `G`, `P`, `K` (black) and
//! `O`.

mod film;
mod looks;
mod paths;
mod picture;
mod text;

pub use paths::Paths;
pub use picture::world_svg;
pub use text::{board_text, key_text, view_text, world_text};
