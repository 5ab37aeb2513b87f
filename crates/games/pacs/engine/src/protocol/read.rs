//! The bot's end: reading input, a line at a time.

use std::str::SplitAsciiWhitespace;

use crate::cell::{Cell, Point};
use crate::maze::{Maze, MazeError};
use crate::pac::{Kind, PacId, PacKey, Timers};
use crate::state::SUPER_VALUE;
use crate::view::{SeenPac, View};

/// A line of a player's input that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InputError {
    /// The line, counted from 1 over all that the reader was given.
    pub line: usize,
    /// What is wrong there.
    pub cause: InputFault,
}

/// What is wrong with a line of a player's input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputFault {
    /// The line is longer than [`InputReader::MAX_LINE`].
    #[error("the line is longer than {} bytes", InputReader::MAX_LINE)]
    TooLong,
    /// The line is not what the protocol has next.
    #[error("expected {0}")]
    Expected(&'static str),
    /// The input stops in the middle of a block.
    #[error("the input ends early; expected {0}")]
    Truncated(&'static str),
    /// The maze is too small or too large.
    #[error(transparent)]
    Maze(#[from] MazeError),
    /// A pac or pellet is in a wall or off the board.
    #[error("{0} is not a floor cell")]
    NotFloor(Point),
    /// A pac is listed twice in one turn.
    #[error("pac {0} is listed twice")]
    RepeatedPac(PacId),
}

/// What the next line should be. The numbers count the lines of that kind still to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Next {
    #[default]
    Size,
    Row(usize),
    Scores,
    PacCount,
    Pac(usize),
    PelletCount,
    Pellet(usize),
}

impl Next {
    fn description(self) -> &'static str {
        match self {
            Self::Size => "`width height`",
            Self::Row(_) => "a row of `#` and spaces, as wide as the board",
            Self::Scores => "`myScore opponentScore`",
            Self::PacCount => "the number of pac lines, at most 10",
            Self::Pac(_) => "`id mine x y type speedTurnsLeft cooldown`",
            Self::PelletCount => "the number of pellet lines, at most one per floor cell",
            Self::Pellet(_) => "`x y value`, with a value of 1 or 10",
        }
    }
}

/// Turns a player's input into a [`Maze`] and one [`View`] per turn.
///
/// It does no I/O: give it each line as it arrives. Line ends of either kind, blank lines,
/// other letter case and rows that lost their trailing spaces are all accepted.
#[derive(Clone, Debug, Default)]
pub struct InputReader {
    next: Next,
    line: usize,
    width: usize,
    rows: Vec<String>,
    maze: Option<Maze>,
    view: View,
}

impl InputReader {
    /// The longest line accepted, in bytes. Callers need buffer no more than this.
    pub const MAX_LINE: usize = 4096;

    /// A reader at the start of a game.
    pub fn new() -> Self {
        Self::default()
    }

    /// The maze, once its rows have been read. That is always before the first view.
    pub fn maze(&self) -> Option<&Maze> {
        self.maze.as_ref()
    }

    /// Reads one line, and gives the turn's view if that line completes it.
    ///
    /// # Errors
    ///
    /// If the line is not what the protocol has next.
    pub fn read_line(&mut self, line: &str) -> Result<Option<View>, InputError> {
        self.line += 1;
        if line.len() > Self::MAX_LINE {
            return Err(self.error(InputFault::TooLong));
        }
        let line = line.trim_end_matches(['\r', '\n']);
        if line.trim_ascii().is_empty() && !matches!(self.next, Next::Row(_)) {
            return Ok(None);
        }
        self.next = self.accept(line).map_err(|cause| self.error(cause))?;
        if self.next != Next::Pellet(0) {
            return Ok(None);
        }
        self.next = Next::Scores;
        let mut view = std::mem::take(&mut self.view);
        view.mine.sort_by_key(|pac| pac.id);
        view.theirs.sort_by_key(|pac| pac.id);
        Ok(Some(view))
    }

    /// Reads lines of `text` up to the end of one turn's block.
    ///
    /// # Errors
    ///
    /// If a line is wrong, or the block is not complete.
    pub fn read_block(&mut self, text: &str) -> Result<View, InputError> {
        for line in text.lines() {
            if let Some(view) = self.read_line(line)? {
                return Ok(view);
            }
        }
        Err(self.error(InputFault::Truncated(self.next.description())))
    }

    /// Counts a line that the caller dealt with, so that errors name the right line of a file.
    pub fn skip_line(&mut self) {
        self.line += 1;
    }

    /// Checks that the input may end here.
    ///
    /// # Errors
    ///
    /// If the maze or a turn's block has been started and not finished.
    pub fn finish(&self) -> Result<(), InputError> {
        match self.next {
            Next::Size | Next::Scores => Ok(()),
            next => Err(self.error(InputFault::Truncated(next.description()))),
        }
    }

    fn error(&self, cause: InputFault) -> InputError {
        InputError { line: self.line, cause }
    }

    fn accept(&mut self, line: &str) -> Result<Next, InputFault> {
        let mut fields = Fields { words: line.split_ascii_whitespace(), of: self.next };
        let next = match self.next {
            Next::Row(left) => return self.accept_row(line, left),
            Next::Size => {
                let (width, height) = (fields.number(usize::MAX)?, fields.number(usize::MAX)?);
                Maze::check_size(width, height)?;
                self.width = width;
                Next::Row(height)
            }
            Next::Scores => {
                self.view.my_score = fields.number(u16::MAX)?;
                self.view.their_score = fields.number(u16::MAX)?;
                Next::PacCount
            }
            Next::PacCount => Next::Pac(fields.number(PacKey::COUNT)?),
            Next::Pac(left) => {
                self.accept_pac(&mut fields)?;
                Next::Pac(left - 1)
            }
            Next::PelletCount => {
                Next::Pellet(fields.number(self.maze().map_or(0, Maze::cell_count))?)
            }
            Next::Pellet(left) => {
                let cell = self.floor(&mut fields)?;
                match fields.number(SUPER_VALUE)? {
                    1 => self.view.pellets.insert(cell),
                    SUPER_VALUE => self.view.supers.insert(cell),
                    _ => return Err(fields.mismatch()),
                };
                Next::Pellet(left - 1)
            }
        };
        match (fields.words.next(), next) {
            (Some(_), _) => Err(fields.mismatch()),
            (None, Next::Pac(0)) => Ok(Next::PelletCount),
            (None, next) => Ok(next),
        }
    }

    fn accept_row(&mut self, line: &str, left: usize) -> Result<Next, InputFault> {
        // A row that is all floor and lost its spaces looks like a blank line. It is taken as one
        // only for the top and bottom rows, which are always wall in official maps.
        if line.is_empty() && (self.rows.is_empty() || left == 1) {
            return Ok(self.next);
        }
        let row = line.trim_end_matches(' ');
        if row.len() > self.width || row.contains(|mark| mark != '#' && mark != ' ') {
            return Err(InputFault::Expected(self.next.description()));
        }
        self.rows.push(row.to_owned());
        if left > 1 {
            return Ok(Next::Row(left - 1));
        }
        let rows = std::mem::take(&mut self.rows);
        let mark = |at: Point| rows[usize::from(at.y)].as_bytes().get(usize::from(at.x));
        self.maze = Some(Maze::new(self.width, rows.len(), |at| mark(at) != Some(&b'#'))?);
        Ok(Next::Scores)
    }

    fn accept_pac(&mut self, fields: &mut Fields<'_>) -> Result<(), InputFault> {
        let id = PacId::ALL[fields.number(PacId::COUNT - 1)?];
        let mine = fields.number(1_u8)? == 1;
        let cell = self.floor(fields)?;
        let word = fields.words.next().unwrap_or_default();
        let kind = Kind::from_name(word);
        if kind.is_none() && !word.eq_ignore_ascii_case("DEAD") {
            return Err(fields.mismatch());
        }
        let most = Timers::AFTER_SPEED;
        let timers =
            Timers { speed: fields.number(most.speed)?, cooldown: fields.number(most.cooldown)? };
        let team = if mine { &mut self.view.mine } else { &mut self.view.theirs };
        if team.iter().any(|pac| pac.id == id) {
            return Err(InputFault::RepeatedPac(id));
        }
        team.push(SeenPac { id, cell, kind, timers });
        Ok(())
    }

    fn floor(&self, fields: &mut Fields<'_>) -> Result<Cell, InputFault> {
        let point = Point::new(fields.number(u8::MAX)?, fields.number(u8::MAX)?);
        self.maze().and_then(|maze| maze.cell(point)).ok_or(InputFault::NotFloor(point))
    }
}

struct Fields<'a> {
    words: SplitAsciiWhitespace<'a>,
    of: Next,
}

impl Fields<'_> {
    fn number<T: std::str::FromStr + PartialOrd>(&mut self, most: T) -> Result<T, InputFault> {
        let number = self.words.next().and_then(|word| word.parse().ok());
        number.filter(|number| *number <= most).ok_or_else(|| self.mismatch())
    }

    fn mismatch(&self) -> InputFault {
        InputFault::Expected(self.of.description())
    }
}
