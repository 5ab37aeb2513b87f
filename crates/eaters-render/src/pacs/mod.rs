//! Pictures of Pacs.

mod film;
mod text;

pub use text::game_text;
