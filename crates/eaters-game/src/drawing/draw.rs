//! How a game looks.

use eaters_grid::{Color, Seed};

use super::{BoardLayout, Frame, Look, Picture, Piece, PlayerView, Terminal, letter};
use crate::{
    game::{BoardError, Game, Seat},
    status::PlayerStatus,
};

/// How a game looks in a terminal and on a page.
///
/// The defaults draw the game as it displays, with `#` as a wall and a disc for each player that has
/// a position. To draw other characters, give [`looks`](Self::looks).
pub trait Draw: Game {
    /// The names and texts of the game's own files for the page, which finds them under `game/`. A
    /// `drawing.js` and a `lab.js` take the place of those in the pages' own `web/game` folders.
    const WEB: &[(&str, &str)] = &[];

    /// The whole board as text, or what the player in the seat `fog` sees of it.
    fn text(&self, _fog: Option<Seat>, _terminal: Terminal) -> String {
        self.to_string()
    }

    /// The map of a set-up as text: for a `terminal`, or else as a file that can be read again.
    fn map_text(
        setup: &Self::Setup,
        seed: Seed,
        _terminal: Option<Terminal>,
    ) -> Result<String, BoardError> {
        Ok(Self::start(setup, seed)?.to_string())
    }

    /// An SVG picture of the position that `play` returns, if the game has one. `play` shows its
    /// argument each earlier position.
    fn svg<E>(
        _play: impl FnOnce(&mut dyn FnMut(&Self)) -> Result<Self, E>,
    ) -> Result<Option<String>, E> {
        Ok(None)
    }

    /// How a page draws each character of the cells. Any other is bare floor.
    fn looks(&self) -> Vec<(char, Look)> {
        vec![('#', Look::WALL)]
    }

    /// The size and look of the board on a page.
    fn layout(&self) -> BoardLayout {
        let drawing = self.to_string();
        let width = drawing.lines().map(|row| row.chars().count()).max().unwrap_or(0);
        BoardLayout::new(self, width, drawing.lines().count())
    }

    /// The characters of some cells, which are numbered in reading order.
    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        let width = self.layout().width;
        let drawing = self.to_string();
        let rows = drawing.lines().map(|row| format!("{row:width$}"));
        let cells: Vec<char> = rows.collect::<String>().chars().collect();
        indices.map(|index| cells.get(index).copied().unwrap_or(' ')).collect()
    }

    /// The only cells that the latest turn can have changed, if that is known.
    fn touched(&self) -> Option<Vec<usize>> {
        None
    }

    /// What a page shows in place of a board, if the game has none.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The frame without its cells, given the players' labels and their latest actions.
    fn pieces(&self, labels: &[String], actions: &[Self::Action]) -> Frame {
        let mut frame = Frame { turn: self.turn(), picture: self.picture(), ..Frame::default() };
        let players = Seat::all().map_while(|seat| self.status(seat));
        for (seat, PlayerStatus { name, score, position, .. }) in players.enumerate() {
            let color = Color::ALL[seat % Color::ALL.len()];
            frame.players.push(PlayerView {
                name: name.to_owned(),
                label: labels.get(seat).cloned().unwrap_or_default(),
                color: color.name(),
                mark: letter(color),
                score,
                did: actions.get(seat).map(ToString::to_string).unwrap_or_default(),
                stats: Self::INFO.stats.iter().copied().zip(self.stats(Seat(seat))).collect(),
                ..PlayerView::default()
            });
            if let Some(position) = position {
                let path = vec![position.into()];
                frame.pieces.push(Piece { seat, mark: letter(color), path, ..Piece::default() });
            }
        }
        frame
    }
}
