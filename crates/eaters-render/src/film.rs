//! Games as the data that the board in a web page draws, so that the page needs no rules.
//!
//! The lab and [`replay_page`](crate::replay_page) share these types and the [`ASSETS`] that draw
//! them. Their JSON is meant for the assets of the same release, and for nothing else.

use eaters_game::Draw;

macro_rules! assets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../web/", $name)))),*] };
}

/// The names and texts of the style sheet and the modules that draw a board and a timeline.
pub const ASSETS: &[(&str, &str)] = assets![
    "theme.css",
    "dom.js",
    "surface.js",
    "shapes.js",
    "motion.js",
    "viewport.js",
    "board.js",
    "zoom.js",
    "timeline.js",
    "captions.js",
    "game/drawing.js"
];

/// The text of `G`'s own module of this name, such as `game/drawing.js`, if it has one.
pub fn game_asset<G: Draw>(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("game/")?;
    G::WEB.iter().find(|(own, _)| *own == name).map(|&(_, text)| text)
}
