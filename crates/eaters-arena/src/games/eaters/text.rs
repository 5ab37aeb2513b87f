//! Boards in the terminal, two columns to a cell so that cells are square.

use std::{collections::HashSet, ops::Range};

use anstyle::{Ansi256Color, Style};
use eaters_engine::{Board, Color, Eater, Kind, Position, Shape, Sight, View, World};

use super::looks::{Hue, describe, keyed_kinds, letter, reason};
use crate::drawing::{Caption, Terminal, fit, window};

/// The board with its eaters, and under it the turn and the scores. Every line ends in `\n`.
///
/// A board too large for the terminal is cropped around the first eater.
pub fn world_text(world: &World, terminal: Terminal) -> String {
    let mut captions: Vec<Caption> =
        vec![format!("turn {}", world.turn()).into(), format!("food {}", world.food_left()).into()];
    captions.extend(world.eaters().iter().map(|eater| Caption {
        mark: letter(eater.color()).to_string(),
        style: eater_style(eater.color()),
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
            None if eaters.iter().any(collided) => {
                Tile::inked("><", "><", Hue::of_eater(Color::Orange))
            }
            None => Tile::on(board, at),
        }
    })
}

/// A board before any game, with `@` on each start cell. It is cropped around the first of them.
pub fn board_text(board: &Board, starts: &[Position], terminal: Terminal) -> String {
    let all: HashSet<_> = starts.iter().collect();
    framed(board, starts.first().copied(), Vec::new(), terminal, |at| match all.contains(&at) {
        true => Tile::STRANGER,
        false => Tile::on(board, at),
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
    grid(columns, window(side, terminal.rows(), radius), terminal, |Position { x, y }| {
        match view.at(x - radius, y - radius) {
            _ if (x, y) == (radius, radius) => Tile::eater(view.me()),
            sight => sight.map_or(Tile::FLOOR, Tile::seen),
        }
    })
}

/// As much of a board as fits above `footer`.
fn framed(
    board: &Board,
    centre: Option<Position>,
    mut footer: Vec<String>,
    terminal: Terminal,
    tile: impl Fn(Position) -> Tile,
) -> String {
    let (width, height, centre) = (board.width(), board.height(), centre.unwrap_or_default());
    let room = terminal.rows().saturating_sub(footer.len());
    let is_cropped = width > terminal.columns() / 2 || height > room;
    let columns = window(width, terminal.columns() / 2, centre.x);
    let rows = window(height, room.saturating_sub(is_cropped.into()), centre.y);
    if is_cropped {
        let span = |range: &Range<i32>| format!("{}-{}", range.start, range.end - 1);
        footer.push(format!("x {}, y {} of {width}x{height}", span(&columns), span(&rows)));
    }
    footer.iter().fold(grid(columns, rows, terminal, tile), |text, line| text + line + "\n")
}

fn grid(
    columns: Range<i32>,
    rows: Range<i32>,
    terminal: Terminal,
    tile: impl Fn(Position) -> Tile,
) -> String {
    let mut text = String::new();
    for y in rows {
        let row: Vec<Tile> = columns.clone().map(|x| tile(Position::new(x, y))).collect();
        for run in row.chunk_by(|left, right| left.style == right.style) {
            let marks: String = run.iter().map(|tile| tile.marks(terminal)).collect();
            text += &terminal.paint(&marks, run[0].style);
        }
        text.push('\n');
    }
    text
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
            style: eater_style(color),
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
        Self::inked(plain, fancy, Hue::of_kind(kind))
    }

    fn seen(sight: Sight<'_>) -> Self {
        if sight.eater().is_some() {
            return Self::STRANGER;
        }
        let is_open = sight.box_in_it().is_some_and(|seen| seen.is_open());
        Kind::standard(sight.glyph()).map_or(Self::FLOOR, |kind| Self::object(&kind, is_open))
    }

    fn marks(&self, terminal: Terminal) -> String {
        let marks = if terminal.has_color { self.fancy } else { self.plain };
        self.letter.into_iter().chain(marks.chars()).collect()
    }
}

fn eater_style(color: Color) -> Style {
    let ink = if matches!(color, Color::Yellow | Color::Orange) { 16 } else { 231 };
    Ansi256Color(ink).on(Ansi256Color(Hue::of_eater(color).ansi)).bold()
}
