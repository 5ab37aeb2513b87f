//! Positions drawn as text, for tests and scenario files.

use crate::cell::{Cell, CellSet, Point};
use crate::maze::{Maze, MazeError};
use crate::pac::{Kind, Pac, PacId, PacKey, Seat, Timers};
use crate::state::{LAST_TURN, State};

/// The marks of the pacs, by [`PacKey::index`].
const PAC_MARKS: &str = "0a1b2c3d4e";

const MAX_SCORE: u16 = 9999;

/// A mistake in a drawn board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct DrawingError {
    /// The line of the drawing, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: DrawingFault,
}

/// What is wrong with a line of a drawn board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawingFault {
    /// The board is too small or too large.
    #[error(transparent)]
    Maze(#[from] MazeError),
    /// A row's length differs from the first row's.
    #[error("this row has {found} cells but the first has {expected} (use `_` for empty floor)")]
    Ragged {
        /// The length of the first row.
        expected: usize,
        /// The length of the row that differs.
        found: usize,
    },
    /// A character that stands for nothing.
    #[error(
        "{0:?} is not a cell: use `#` wall, `_` floor, `.` pellet, `*` super pellet, \
         and `0` to `4` or `a` to `e` for pacs"
    )]
    UnknownMark(char),
    /// The same pac is drawn twice.
    #[error("pac `{0}` is drawn twice")]
    RepeatedPac(char),
    /// A pac is needed, but is not on the board.
    #[error("pac `{0}` is not on the board; each player's pacs count up from `0` or `a`")]
    MissingPac(char),
    /// A `name = value` line that cannot be read.
    #[error("expected {0}")]
    Setting(&'static str),
}

fn mark(key: PacKey) -> char {
    char::from(PAC_MARKS.as_bytes()[key.index()])
}

fn pac_marked(mark: char) -> Option<PacKey> {
    let index = PAC_MARKS.find(mark.to_ascii_lowercase())?;
    Some(PacKey::new(Seat::BOTH[index % 2], PacId::new(index / 2)?))
}

pub(crate) fn parse(text: &str) -> Result<(Maze, State), DrawingError> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let (settings, rows): (Vec<_>, Vec<_>) =
        lines.filter(|(_, text)| !text.is_empty()).partition(|(_, text)| text.contains('='));
    let maze = walls(&rows)?;
    let mut state = contents(&maze, &rows)?;
    for (line, text) in settings {
        apply(&text.to_ascii_lowercase(), &mut state)
            .map_err(|cause| DrawingError { line, cause })?;
    }
    Ok((maze, state))
}

fn walls(rows: &[(usize, &str)]) -> Result<Maze, DrawingError> {
    let (first_line, expected) = rows.first().map_or((1, 0), |row| (row.0, row.1.chars().count()));
    for &(line, row) in rows {
        let known = |mark: char| "#_ .*".contains(mark) || pac_marked(mark).is_some();
        if let Some(mark) = row.chars().find(|&mark| !known(mark)) {
            return Err(DrawingError { line, cause: DrawingFault::UnknownMark(mark) });
        }
        if row.len() != expected {
            let cause = DrawingFault::Ragged { expected, found: row.len() };
            return Err(DrawingError { line, cause });
        }
    }
    Maze::new(expected, rows.len(), |at| mark_at(rows, at) != '#')
        .map_err(|error| DrawingError { line: first_line, cause: error.into() })
}

fn mark_at(rows: &[(usize, &str)], at: Point) -> char {
    char::from(rows[usize::from(at.y)].1.as_bytes()[usize::from(at.x)])
}

fn contents(maze: &Maze, rows: &[(usize, &str)]) -> Result<State, DrawingError> {
    let mark_on = |cell: Cell| mark_at(rows, maze.point(cell));
    let marked =
        |mark: char| CellSet::from_iter(maze.cells().filter(|&cell| mark_on(cell) == mark));
    let mut state = State::new(marked('.'), marked('*'));
    for cell in maze.cells() {
        let Some(key) = pac_marked(mark_on(cell)) else { continue };
        if state.pac(key).is_some() {
            let line = rows[usize::from(maze.point(cell).y)].0;
            return Err(DrawingError { line, cause: DrawingFault::RepeatedPac(mark(key)) });
        }
        state.place(key, Pac::new(cell, key.id().starting_kind()));
    }
    for seat in Seat::BOTH {
        let ids = PacId::ALL.into_iter().take(state.living.of(seat).len().max(1));
        if let Some(key) = ids.map(|id| PacKey::new(seat, id)).find(|&key| state.pac(key).is_none())
        {
            return Err(DrawingError {
                line: rows[0].0,
                cause: DrawingFault::MissingPac(mark(key)),
            });
        }
    }
    Ok(state)
}

fn apply(setting: &str, state: &mut State) -> Result<(), DrawingFault> {
    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
    let mut words = value.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    match name.trim() {
        "scores" => {
            for score in &mut state.scores {
                *score = number(words.next(), 0, MAX_SCORE, "two scores from 0 to 9999")?;
            }
        }
        "turn" => {
            state.turns_played = number(words.next(), 1, LAST_TURN, "a turn from 1 to 200")? - 1
        }
        name => {
            let key = name.parse().ok().and_then(pac_marked);
            let key = key.ok_or(DrawingFault::Setting("`scores`, `turn` or a pac before `=`"))?;
            let pac = *state.pac(key).ok_or(DrawingFault::MissingPac(mark(key)))?;
            state.place(key, describe(pac, &mut words)?);
        }
    }
    words.next().map_or(Ok(()), |_| Err(DrawingFault::Setting("the end of the line")))
}

fn describe<'a>(
    mut pac: Pac,
    words: &mut impl Iterator<Item = &'a str>,
) -> Result<Pac, DrawingFault> {
    while let Some(word) = words.next() {
        match word {
            "fast" => {
                let speed = number(words.next(), 1, 5, "1 to 5 turns after `fast`")?;
                pac.timers = Timers { speed, cooldown: speed + 4 };
            }
            "cooldown" => {
                let cooldown = number(words.next(), 0, 9, "0 to 9 turns after `cooldown`")?;
                if pac.timers.is_fast() {
                    return Err(DrawingFault::Setting(
                        "no `cooldown` for a fast pac: `fast` sets it",
                    ));
                }
                pac.timers.cooldown = cooldown;
            }
            "moved" => pac.advanced = number(words.next(), 0, 2, "0 to 2 cells after `moved`")?,
            _ => {
                let expected = "`rock`, `paper`, `scissors`, `fast N`, `cooldown N` or `moved N`";
                pac.kind = Kind::from_name(word).ok_or(DrawingFault::Setting(expected))?;
            }
        }
    }
    Ok(pac)
}

fn number<T: std::str::FromStr + PartialOrd>(
    word: Option<&str>,
    least: T,
    most: T,
    expected: &'static str,
) -> Result<T, DrawingFault> {
    let number = word.and_then(|word| word.parse().ok());
    number.filter(|number| (least..=most).contains(number)).ok_or(DrawingFault::Setting(expected))
}

/// The rows of a position's drawing.
pub(crate) fn draw(maze: &Maze, state: &State) -> String {
    let mark_on = |cell: Cell| {
        let pac = state.living.iter().find(|key| state.pacs[key.index()].cell == cell);
        match pac {
            Some(key) => mark(key),
            None if state.supers.contains(cell) => '*',
            None if state.pellets.contains(cell) => '.',
            None => '_',
        }
    };
    let mut rows = String::new();
    for y in 0..maze.height() {
        rows.extend((0..maze.width()).map(|x| maze.cell(Point { x, y }).map_or('#', mark_on)));
        rows.push('\n');
    }
    rows
}
