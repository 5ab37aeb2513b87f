//! How TankSoar looks.

mod frame;
mod text;

use eaters_game::{
    Draw, Seat,
    drawing::{BoardLayout, Frame, Look, Terminal},
};
use tanksoar_engine::{Action, Position};

use crate::game::TankSoar;

impl Draw for TankSoar {
    const WEB: &[(&str, &str)] = &[
        ("drawing.js", include_str!("../../web/drawing.js")),
        ("lab.js", include_str!("../../web/lab.js")),
        ("lab.css", include_str!("../../web/lab.css")),
        ("senses.js", include_str!("../../web/senses.js")),
    ];

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        text::world_text(&self.0, fog.and_then(|seat| self.0.views().nth(seat.0)), terminal)
    }

    fn looks(&self) -> Vec<(char, Look)> {
        frame::looks()
    }

    fn layout(&self) -> BoardLayout {
        let board = self.0.board();
        let legend = Some("A ring is a shield");
        BoardLayout { legend, ..BoardLayout::new(self, board.width(), board.height()) }
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        let board = self.0.board();
        let at =
            |index| Position::new((index % board.width()) as i32, (index / board.width()) as i32);
        indices.map(|index| board.get(at(index)).glyph()).collect()
    }

    fn pieces(&self, labels: &[String], _: &[Action]) -> Frame {
        frame::pieces(&self.0, labels)
    }
}
