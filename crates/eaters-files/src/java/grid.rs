//! What the maps of all the Java games have: rows of ids, and a file that says what those are.

use eaters_grid::Position;

use super::settings::{Setting, Settings, Word};
use crate::{error::FileError, source::Source};

/// The object file that a map names.
pub fn object_file<'s>(map: &Settings<'s>) -> Result<Source<'s>, FileError> {
    let name = map.require("objects_file", "\"objects/objects.txt\"")?.word()?;
    let path = map.source.beside(&name.text);
    if !map.source.files.exists(&path) {
        return Err(name.no_such_file("beside this map"));
    }
    map.source.open(&path)
}

/// The properties that an object file gives to one of a map's ids.
pub fn properties<'s>(
    objects: &'s Settings<'_>,
    id: &Word<'_>,
) -> Result<Vec<(&'s str, Setting<'s>)>, FileError> {
    let properties: Vec<_> = objects.under(format!("objects.{}.", id.text)).collect();
    if properties.is_empty() {
        let file = objects.source.path.display();
        return Err(id.error(format!("there is no object `{}` in {file}", id.text)));
    }
    Ok(properties)
}

/// Hands each cell of a square map to `read`, in reading order.
pub fn read_cells(
    map: &Settings<'_>,
    side: usize,
    mut read: impl FnMut(Position, &Word<'_>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    // All are looked up first, so that an error in one does not leave the others looking unused.
    let rows: Vec<_> = (0..side).map(|y| map.get(&format!("cells.rows.{y}"))).collect();
    for (row, y) in rows.into_iter().zip(0..) {
        let row = match row {
            Some(row) => row,
            None => map.require(&format!("cells.rows.{y}"), "[w, -]")?,
        };
        if row.count() != side {
            let found = row.count();
            return Err(row.error(format!("this row's length is {found}, but the size is {side}")));
        }
        for (word, x) in row.words().zip(0..) {
            read(Position::new(x, y), &word)?;
        }
    }
    Ok(())
}

/// What the ids of a cell stand for in a map's `legend`. `-` has none, and `1-p` has two.
pub fn objects_in<'l, T>(
    cell: &'l Word<'_>,
    legend: &'l [(String, T)],
) -> impl Iterator<Item = Result<&'l T, FileError>> {
    cell.text.split('-').filter(|id| !id.is_empty()).map(move |id| {
        let found = legend.iter().find(|(known, _)| known == id);
        found.map(|(_, object)| object).ok_or_else(|| {
            let ids: Vec<&str> = legend.iter().map(|(id, _)| id.as_str()).collect();
            cell.error(format!("`{id}` is not among this map's `objects`: {}", ids.join(", ")))
        })
    })
}
