//! How Pacs looks.

mod frame;
mod text;

use eaters_game::{
    Draw, Seat,
    drawing::{BoardLayout, Frame, Look, Terminal},
};

pub use self::text::game_text;
use crate::{action::Action, game::Pacs};

impl Draw for Pacs {
    const WEB: &[(&str, &str)] = &[
        ("drawing.js", include_str!("../../web/drawing.js")),
        ("lab.js", include_str!("../../web/lab.js")),
    ];

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        game_text(self.engine(), Self::NAMES, fog.map(Self::side), terminal)
    }

    fn looks(&self) -> Vec<(char, Look)> {
        frame::looks()
    }

    fn layout(&self) -> BoardLayout {
        let maze = self.maze();
        let legend = Some("● rock ■ paper ▲ scissors ◎ fast · blue's have a rim");
        BoardLayout { legend, ..BoardLayout::new(self, maze.width().into(), maze.height().into()) }
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        indices.map(|index| frame::key(self, index, None)).collect()
    }

    fn pieces(&self, labels: &[String], actions: &[Action]) -> Frame {
        frame::pieces(self, labels, actions)
    }
}
