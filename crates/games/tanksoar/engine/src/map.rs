//! Maps, and how they are drawn in text.

use std::{fmt, str::FromStr};

use eaters_grid::{Direction, Position};
use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell};

/// The marks of a tank that faces north, east, south and west.
pub(crate) const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

/// A cell that a map keeps for a tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The cell.
    pub position: Position,
    /// The way that the tank faces, if the map says.
    pub facing: Option<Direction>,
}

/// A board before any game. A world adds the chargers and packs that it lacks.
///
/// As text it has one row a line: `#` wall, `.` floor, `e` and `h` the energy and health chargers,
/// `m` a pack, and `@` a start. A start with a facing is `^`, `>`, `v` or `<`. Blank lines and space
/// around a row are ignored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Map {
    board: Board,
    starts: Vec<Start>,
}

/// Why some cells are not a map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapError {
    /// There are no cells.
    #[error("the map is empty: draw one row a line, such as #@..#")]
    Empty,
    /// It is too wide or too high.
    #[error("a map has at most {} cells along a side", Board::MAX_SIDE)]
    TooLarge,
    /// A row is longer or shorter than the first.
    #[error("this row has {found} cells, but the first has {expected}")]
    Ragged {
        /// The length of the first row.
        expected: usize,
        /// The length of the row that differs.
        found: usize,
    },
    /// A cell on the edge is not a wall.
    #[error("a map needs a ring of walls, but {0} is on the edge and is not a wall")]
    OpenEdge(Position),
    /// A letter of a drawing stands for nothing.
    #[error(
        "{0:?} is not a cell of TankSoar: use # wall, . floor, e and h the chargers, m missiles, \
         and @, ^, >, v or < for a start"
    )]
    Unknown(char),
}

/// A drawing that is not a map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
pub struct DrawingError {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub fault: MapError,
}

impl Map {
    /// A map with no starts, of cells in reading order.
    ///
    /// # Errors
    /// If they are not a rectangle with a ring of walls, or there are too many.
    pub fn new(width: usize, cells: Vec<Cell>) -> Result<Self, MapError> {
        if width == 0 || cells.is_empty() {
            return Err(MapError::Empty);
        } else if !cells.len().is_multiple_of(width) {
            return Err(MapError::Ragged { expected: width, found: cells.len() % width });
        } else if width.max(cells.len() / width) > Board::MAX_SIDE {
            return Err(MapError::TooLarge);
        }
        let board = Board { width, cells };
        let last = board.position(board.cells.len() - 1);
        let is_edge = |at: Position| [0, last.x].contains(&at.x) || [0, last.y].contains(&at.y);
        let gap = board.cells().find(|&(at, cell)| cell != Cell::Wall && is_edge(at));
        match gap {
            Some((at, _)) => Err(MapError::OpenEdge(at)),
            None => Ok(Self { board, starts: Vec::new() }),
        }
    }

    /// Its cells.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The starts, in reading order, which is the order in which tanks get them.
    pub fn starts(&self) -> &[Start] {
        &self.starts
    }
}

impl FromStr for Map {
    type Err = DrawingError;

    fn from_str(drawing: &str) -> Result<Self, Self::Err> {
        let rows = || drawing.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty());
        let error = |at: Position, fault| {
            let (text, line) = rows().nth(at.y as usize).unwrap_or(("", 1));
            let indent = text.chars().take_while(|c| c.is_whitespace()).count();
            DrawingError { line, column: indent + at.x as usize + 1, fault }
        };
        let width = rows().next().map_or(0, |(text, _)| text.trim().chars().count());
        if width.max(rows().count()) > Board::MAX_SIDE {
            return Err(error(Position::default(), MapError::TooLarge));
        }

        let (mut cells, mut starts) = (Vec::new(), Vec::new());
        for ((text, _), y) in rows().zip(0..) {
            let found = text.trim().chars().count();
            for (glyph, x) in text.trim().chars().take(width).zip(0..) {
                let position = Position::new(x, y);
                let lower = glyph.to_ascii_lowercase();
                let facing = ARROWS.iter().position(|&arrow| arrow == lower);
                if glyph == '@' || facing.is_some() {
                    starts.push(Start { position, facing: facing.map(|way| Direction::ALL[way]) });
                    cells.push(Cell::Floor);
                } else {
                    let cell = Cell::ALL.into_iter().find(|cell| cell.glyph() == lower);
                    cells.push(cell.ok_or_else(|| error(position, MapError::Unknown(glyph)))?);
                }
            }
            if found != width {
                let at = Position::new(found.min(width) as i32, y);
                return Err(error(at, MapError::Ragged { expected: width, found }));
            }
        }
        match Self::new(width, cells) {
            Ok(map) => Ok(Self { starts, ..map }),
            Err(fault @ MapError::OpenEdge(at)) => Err(error(at, fault)),
            Err(fault) => Err(error(Position::default(), fault)),
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark =
            |start: &Start| (start.position, start.facing.map_or('@', |way| ARROWS[way as usize]));
        f.write_str(&self.board.draw(self.starts.iter().map(mark)))
    }
}

impl TryFrom<Vec<String>> for Map {
    type Error = DrawingError;

    fn try_from(rows: Vec<String>) -> Result<Self, Self::Error> {
        rows.join("\n").parse()
    }
}

impl From<Map> for Vec<String> {
    fn from(map: Map) -> Self {
        map.to_string().lines().map(str::to_owned).collect()
    }
}
