//! Boards in the terminal, two columns to a cell so that cells are square.

use std::collections::HashSet;

use anstyle::{Ansi256Color, Style};
use eaters_engine::{Board, Color, Eater, Kind, Position, Shape, Sight, View, World};
use eaters_game::drawing::{Caption, Hue, Terminal, fit, letter, player_style, window};

use super::looks::{describe, hue_of, keyed_kinds, reason};

/// The board with its eaters, and under it the turn and the scores. Every line ends in `\n`.
///
/// A board too large for the terminal is cropped around the first eater.
pub fn world_text(world: &World, terminal: Terminal) -> String {
    let mut captions: Vec<Caption> =
        vec![format!("turn {}", world.turn()).into(), format!("food {}", world.food_left()).into()];
    captions.extend(world.eaters().iter().map(|eater| Caption {
        mark: letter(eater.color()).to_string(),
        style: player_style(eater.color()),
        words: format!(" {} {}", fit(eater.name(), 16), eater.score()),
    }));
    captions.extend(world.ends().next().map(|end| format!("over: {}", reason(end)).into()));

    let (board, eaters) = (world.board(), world.eaters());
    let centre = eaters.first().map(Eater::position);
    framed(board, centre, terminal.flow(captions), terminal, |at| {
        let collided =
            |eater: &Eater| eater.last_turn().collided && eater.last_turn().reached == at;
        match eaters.iter().find(|eater| eater.position() == at) {
            Some(eater) => Tile::eater(eater),
            None if eaters.iter().any(collided) => Tile::inked("><", "><", Hue::of(Color::Orange)),
            None => Tile::on(board, at),
        }
    })
}

/// A board before any game, with `@` on each start cell. It is cropped around the first of them.
pub fn board_text(board: &Board, starts: &[Position], terminal: Terminal) -> String {
    let all: HashSet<_> = starts.iter().collect();
    framed(board, starts.first().copied(), Vec::new(), terminal, |at| {
        if all.contains(&at) { Tile::STRANGER } else { Tile::on(board, at) }
    })
}

/// What the marks on a board stand for.
pub fn key_text(board: &Board, terminal: Terminal) -> String {
    let captions = keyed_kinds(board).map(|kind| {
        let tile = Tile::object(kind, false);
        let mark = tile.marks(terminal).trim_end().to_owned();
        Caption { mark, style: tile.style, words: format!(" {}", describe(kind)) }
    });
    terminal.flow(captions).into_iter().map(|line| line + "\n").collect()
}

/// What an eater sees, and no more: other eaters are `@`, and food is as it seems.
pub fn view_text(view: &View<'_>, terminal: Terminal) -> String {
    let (radius, side) = (view.radius(), view.radius() as usize * 2 + 1);
    let columns = window(side, terminal.columns() / 2, radius);
    terminal.grid(columns, window(side, terminal.rows(), radius), |Position { x, y }| {
        let tile = match view.at(x - radius, y - radius) {
            _ if (x, y) == (radius, radius) => Tile::eater(view.me()),
            sight => sight.map_or(Tile::FLOOR, Tile::seen),
        };
        tile.drawn(terminal)
    })
}

/// As much of a board as fits above `footer`.
fn framed(
    board: &Board,
    centre: Option<Position>,
    footer: Vec<String>,
    terminal: Terminal,
    tile: impl Fn(Position) -> Tile,
) -> String {
    let size = (board.width(), board.height());
    terminal.board(size, centre.unwrap_or_default(), footer, |at| tile(at).drawn(terminal))
}

/// One cell.
#[derive(Clone, Copy)]
struct Tile {
    /// The eater's letter, which comes before the marks.
    letter: Option<char>,
    plain: &'static str,
    fancy: &'static str,
    style: Style,
}

impl Tile {
    const FLOOR: Self = Self { letter: None, plain: "  ", fancy: "  ", style: Style::new() };
    const WALL: Self = Self::inked("##", "██", Hue { hex: "", ansi: 244 });
    const STRANGER: Self =
        Self { plain: "@ ", fancy: "@ ", style: Style::new().bold(), letter: None };

    const fn inked(plain: &'static str, fancy: &'static str, hue: Hue) -> Self {
        Self { letter: None, plain, fancy, style: Ansi256Color(hue.ansi).on_default() }
    }

    fn eater(eater: &Eater) -> Self {
        let facing = ["^", ">", "v", "<"][eater.facing() as usize];
        let color = eater.color();
        Self {
            letter: Some(letter(color)),
            plain: facing,
            fancy: facing,
            style: player_style(color),
        }
    }

    fn on(board: &Board, at: Position) -> Self {
        let (glyph, is_open) = (board.glyph(at), board.get(at).is_some_and(|cell| cell.is_open()));
        let topmost = board.objects(at).find(|kind| kind.glyph() == glyph);
        topmost.map_or(Self::FLOOR, |kind| Self::object(kind, is_open))
    }

    fn object(kind: &Kind, is_open: bool) -> Self {
        let (plain, fancy) = match (kind.glyph(), kind.shape) {
            ('#', _) => return Self::WALL,
            ('.', _) => return Self::FLOOR,
            _ if kind.opens && is_open => ("\\/", "\\/"),
            ('i', _) => ("[i", "[i"),
            ('r', _) => ("[?", "[?"),
            ('1' | '2', _) => ("[]", "[]"),
            ('p', _) => ("~ ", "~ "),
            ('m', _) => ("- ", "- "),
            ('d' | 'D', Shape::Square) => ("+ ", "□ "),
            ('d' | 'D', _) => (", ", "○ "),
            (_, Shape::Square) => ("* ", "■ "),
            _ => (". ", "• "),
        };
        Self::inked(plain, fancy, hue_of(kind))
    }

    fn seen(sight: Sight<'_>) -> Self {
        if sight.eater().is_some() {
            return Self::STRANGER;
        }
        let is_open = sight.box_in_it().is_some_and(|seen| seen.is_open());
        Kind::standard(sight.glyph()).map_or(Self::FLOOR, |kind| Self::object(&kind, is_open))
    }

    fn drawn(self, terminal: Terminal) -> (String, Style) {
        (self.marks(terminal), self.style)
    }

    fn marks(&self, terminal: Terminal) -> String {
        let marks = if terminal.has_color { self.fancy } else { self.plain };
        self.letter.into_iter().chain(marks.chars()).collect()
    }
}
