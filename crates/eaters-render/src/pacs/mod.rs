//! Pictures of Pacs.

mod text;

pub use text::game_text;
