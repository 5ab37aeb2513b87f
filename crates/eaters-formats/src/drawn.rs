//! Drawn maps as files. The engine knows their letters.

use eaters_engine::{Board, DrawingError, DrawingFault, Map, Position};

use crate::{
    error::FileError,
    files::{NOT_UTF8, Source},
};

pub(crate) fn read(source: &Source<'_>) -> Result<Map, FileError> {
    source.text.parse().map_err(|DrawingError { line, column, fault, .. }| {
        let lines_before = source.text.split_inclusive('\n').take(line - 1);
        let start: usize = lines_before.map(str::len).sum();
        let within: usize = source.text[start..].chars().take(column - 1).map(char::len_utf8).sum();
        match fault {
            DrawingFault::Unknown(char::REPLACEMENT_CHARACTER) => {
                source.error(start + within, NOT_UTF8)
            }
            _ => source.error(start + within, fault),
        }
    })
}

/// A board as a drawn map, with `@` on each start cell.
///
/// A drawing has one letter for a cell, so it keeps only the topmost of several objects, and an
/// object of a user's own becomes the standard one most like it.
pub fn draw_map(board: &Board, starts: &[Position]) -> String {
    // Every letter is one byte, and each row ends in a line feed.
    let mut drawing = board.to_string();
    for start in starts.iter().filter(|&&start| !board.is_wall(start)) {
        let index = start.y as usize * (board.width() + 1) + start.x as usize;
        drawing.replace_range(index..=index, "@");
    }
    drawing
}
