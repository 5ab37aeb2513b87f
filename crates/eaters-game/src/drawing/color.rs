//! The players' seven colours, in each medium.

use anstyle::{Ansi256Color, Style};
use eaters_grid::Color;

/// The letter that tells a player apart where colour does not.
pub fn letter(color: Color) -> char {
    ['R', 'B', 'Y', 'G', 'P', 'K', 'O'][color as usize]
}

/// One colour, for each medium.
#[derive(Clone, Copy, Debug)]
pub struct Hue {
    /// The colour as SVG writes it.
    pub hex: &'static str,
    /// Of the 256 terminal colours, one that shows on both dark and light backgrounds.
    pub ansi: u8,
}

impl Hue {
    /// The hue of a player's colour.
    pub fn of(color: Color) -> Self {
        let (hex, ansi) = match color {
            Color::Red => ("#dc2626", 160),
            Color::Blue => ("#2563eb", 33),
            Color::Yellow => ("#d9a400", 178),
            Color::Green => ("#16a34a", 34),
            Color::Purple => ("#9333ea", 135),
            Color::Black => ("#27272a", 240),
            Color::Orange => ("#f97316", 208),
        };
        Self { hex, ansi }
    }
}

/// The style of a player's piece in a terminal.
pub fn player_style(color: Color) -> Style {
    let ink = if matches!(color, Color::Yellow | Color::Orange) { 16 } else { 231 };
    Ansi256Color(ink).on(Ansi256Color(Hue::of(color).ansi)).bold()
}
