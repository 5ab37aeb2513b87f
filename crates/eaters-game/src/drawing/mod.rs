//! What a game draws itself with: text for a terminal, SVG, and frames for the web page.

mod color;
mod draw;
mod frame;
pub mod svg;
mod terminal;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub use self::{
    color::{Hue, letter, player_style},
    draw::Draw,
    frame::{BoardLayout, Effect, Frame, Look, Picture, Piece, PlayerView, ReplaySummary, Series},
    terminal::{Caption, Terminal, window},
};

/// Blanks the control characters of a text, and cuts it short with `…` if it is wider than `columns`.
pub fn fit(text: &str, columns: usize) -> String {
    let text = text.replace(char::is_control, " ");
    if text.width() <= columns {
        return text;
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
