//! What a game draws itself with: text for a terminal, SVG, and scenes for the web page.
//!
//! `eaters-render` exports the part of this that is public API.

mod color;
mod scene;
pub mod svg;
mod terminal;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[cfg(test)]
pub(crate) use self::scene::typescript;
pub(crate) use self::{
    color::{Hue, letter, player_style},
    scene::{Effect, Look, Piece},
    terminal::{Caption, window},
};
pub use self::{
    scene::{ReplaySummary, Role, Scene, Series, Stage},
    terminal::Terminal,
};

/// `text` without control characters, cut short with `…` if it is wider than `columns`.
pub fn fit(text: &str, columns: usize) -> String {
    let text = text.replace(char::is_control, " ");
    if text.width() <= columns {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
