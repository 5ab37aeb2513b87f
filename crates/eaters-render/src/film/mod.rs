//! Games as the data that the board in a web page draws, so that the page needs no rules.
//!
//! The lab and [`replay_page`](crate::replay_page) share these types and the [`ASSETS`] that draw
//! them. Their JSON is meant for the assets of the same release, and for nothing else.

mod scene;

use eaters_arena::Game;

pub(crate) use self::scene::{Look, Piece};
pub use self::scene::{Role, Scene, Stage};

macro_rules! assets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

/// The names and texts of the style sheet and the modules that draw a board and a timeline. A
/// module comes after those that it imports.
pub const ASSETS: &[(&str, &str)] = assets![
    "theme.css",
    "dom.js",
    "surface.js",
    "shapes.js",
    "motion.js",
    "board.js",
    "timeline.js",
    "captions.js"
];

/// A game that a page can draw.
pub trait Subject: Game {
    /// What stays the same throughout the game.
    fn stage(&self) -> Stage;

    /// The game as it stands, given its players' labels and what they did in the latest turn.
    fn scene(&self, labels: &[String], actions: &[Self::Action]) -> Scene {
        let mut scene = self.cast(labels, actions);
        scene.cells = Some(self.cells(0..self.stage().area()).into_iter().collect());
        scene
    }

    /// The scene without its cells.
    #[doc(hidden)]
    fn cast(&self, labels: &[String], actions: &[Self::Action]) -> Scene;

    /// The keys to the stage's looks of some cells, which are numbered in reading order.
    #[doc(hidden)]
    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char>;

    /// The only cells that the latest turn can have changed, if that is known.
    #[doc(hidden)]
    fn touched(&self) -> Option<Vec<usize>> {
        None
    }
}
