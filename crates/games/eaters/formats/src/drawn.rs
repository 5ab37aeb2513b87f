//! Drawn maps as files. The engine knows their letters.

use eaters_engine::{Board, DrawingError, Map, Position};
use eaters_files::{FileError, Source};

pub(crate) fn read(source: &Source<'_>) -> Result<Map, FileError> {
    source
        .text
        .parse()
        .map_err(|error: DrawingError| source.error_on(error.line, error.column, error.fault))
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
