//! Maps drawn in text, one row a line.

use std::str::FromStr;

use eaters_grid::Position;

use crate::{
    board::{Board, BoardError, Cell},
    kind::Kind,
    map::Map,
};

/// What is wrong with a drawing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawingFault {
    /// It has no rows.
    #[error("the map is empty: draw one row a line, such as #@nb#")]
    Empty,
    /// A letter stands for nothing.
    #[error(
        "{0:?} is not a cell: use # wall, . empty, @ start, n normal, b bonus, d and D decaying, \
         m negative, p permafood, or the boxes 1, 2, r and i"
    )]
    Unknown(char),
    /// A letter is a capital. These are not guessed at, because `d` and `D` differ.
    #[error("{0:?} is not a cell: letter case matters in a map, so write {lower:?}", lower = .0.to_ascii_lowercase())]
    Capital(char),
    /// A row is longer or shorter than the first.
    #[error("this row has {found} cells, but the first has {expected}")]
    Ragged {
        /// The length of the first row.
        expected: usize,
        /// The length of the row that differs.
        found: usize,
    },
    /// The board is too large.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// A drawing that is not a map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
#[non_exhaustive]
pub struct DrawingError {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub fault: DrawingFault,
}

/// A line of the drawing that holds a row.
struct Row<'a> {
    line: usize,
    indent: usize,
    glyphs: &'a str,
}

impl Row<'_> {
    fn error(&self, x: usize, fault: impl Into<DrawingFault>) -> DrawingError {
        DrawingError { line: self.line, column: self.indent + x + 1, fault: fault.into() }
    }
}

/// Reads a drawn map. Blank lines and space around a row are ignored.
impl FromStr for Map {
    type Err = DrawingError;

    fn from_str(drawing: &str) -> Result<Self, Self::Err> {
        let rows = || {
            let rows = drawing.lines().zip(1..).map(|(text, line)| {
                let indent = text.chars().take_while(|c| c.is_whitespace()).count();
                Row { line, indent, glyphs: text.trim() }
            });
            rows.filter(|row| !row.glyphs.is_empty())
        };
        let empty = DrawingError { line: 1, column: 1, fault: DrawingFault::Empty };
        let first = rows().next().ok_or(empty)?;
        let width = first.glyphs.chars().count();
        let board = Board::new(width, rows().count()).map_err(|fault| first.error(0, fault))?;

        let mut map = Map::from(board);
        let mut legend = vec![('.', Cell::EMPTY), ('@', Cell::EMPTY)];
        for glyph in Kind::GLYPHS.chars().filter(|&glyph| drawing.contains(glyph)) {
            let kind = map.board.add_kind(Kind::standard(glyph).unwrap_or_default());
            legend.push((glyph, Cell::EMPTY.with(kind.map_err(|fault| first.error(0, fault))?)));
        }
        for (row, y) in rows().zip(0..) {
            for (x, glyph) in row.glyphs.chars().enumerate() {
                let at = Position::new(x as i32, y);
                let meaning = legend.iter().find(|&&(known, _)| known == glyph);
                map.board.set(at, meaning.ok_or_else(|| row.error(x, unknown(glyph)))?.1);
                if glyph == '@' {
                    map.starts.push(at);
                }
            }
            let found = row.glyphs.chars().count();
            if found != width {
                let fault = DrawingFault::Ragged { expected: width, found };
                return Err(row.error(found.min(width), fault));
            }
        }
        Ok(map)
    }
}

fn unknown(glyph: char) -> DrawingFault {
    if Kind::GLYPHS.contains(glyph.to_ascii_lowercase()) {
        DrawingFault::Capital(glyph)
    } else {
        DrawingFault::Unknown(glyph)
    }
}
