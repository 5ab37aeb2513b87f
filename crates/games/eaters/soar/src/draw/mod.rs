//! How Eaters looks. Each eater is marked with a letter as well as a colour.

mod frame;
mod looks;
mod picture;
mod text;

use eaters_engine::{Action, Seed};
use eaters_formats::draw_map;
use eaters_game::{
    BoardError, Draw, Seat,
    drawing::{BoardLayout, Frame, Look, Terminal},
};

pub use self::{
    picture::{Paths, world_svg},
    text::{board_text, key_text, view_text, world_text},
};
use crate::{game::Eaters, setup::Setup};

impl Draw for Eaters {
    const WEB: &[(&str, &str)] = &[
        ("drawing.js", include_str!("../../web/drawing.js")),
        ("lab.js", include_str!("../../web/lab.js")),
    ];

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        match fog.and_then(|seat| self.0.views().nth(seat.0)) {
            Some(view) => view_text(&view, terminal),
            None => world_text(&self.0, terminal),
        }
    }

    fn map_text(
        setup: &Setup,
        seed: Seed,
        terminal: Option<Terminal>,
    ) -> Result<String, BoardError> {
        let board = setup.map.generate(seed);
        let starts = &setup.map.starts;
        Ok(match terminal {
            Some(terminal) => board_text(&board, starts, terminal) + &key_text(&board, terminal),
            None => draw_map(&board, starts),
        })
    }

    fn svg<E>(
        play: impl FnOnce(&mut dyn FnMut(&Self)) -> Result<Self, E>,
    ) -> Result<Option<String>, E> {
        let mut paths = Paths::new();
        let Self(last) = play(&mut |Self(world)| paths.record(world))?;
        paths.record(&last);
        Ok(Some(world_svg(&last, &paths)))
    }

    fn looks(&self) -> Vec<(char, Look)> {
        frame::looks(self.0.board())
    }

    fn layout(&self) -> BoardLayout {
        let board = self.0.board();
        let vision = Some(self.0.rules().vision.radius());
        BoardLayout { vision, ..BoardLayout::new(self, board.width(), board.height()) }
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        frame::cells(&self.0, indices)
    }

    fn touched(&self) -> Option<Vec<usize>> {
        frame::touched(&self.0)
    }

    fn pieces(&self, labels: &[String], _: &[Action]) -> Frame {
        frame::pieces(&self.0, labels)
    }
}
