//! Columns of text.

use std::fmt::Display;

use console::{Alignment, measure_text_width, pad_str, truncate_str};

/// No cell is wider than this.
const MAX_WIDTH: usize = 300;

/// Lines up rows under a heading. A column of numbers is aligned on the right.
pub(crate) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table_of(&heading, rows.into_iter().map(Vec::from).collect())
}

/// Lines up rows under a heading whose columns are not known until the program runs.
pub(crate) fn table_of(heading: &[impl Display], mut rows: Vec<Vec<String>>) -> String {
    // Cells hold users' text, which may not move the cursor or start a row of its own.
    for cell in rows.iter_mut().flatten() {
        *cell = truncate_str(&cell.replace(char::is_control, "\u{FFFD}"), MAX_WIDTH, "…").into();
    }
    let alignment = |column: usize| {
        let mut cells =
            rows.iter().map(|row| &row[column]).filter(|cell| !cell.is_empty()).peekable();
        let is_numeric = cells.peek().is_some() && cells.all(|cell| cell.parse::<f64>().is_ok());
        if is_numeric { Alignment::Right } else { Alignment::Left }
    };
    let alignments: Vec<_> = (0..heading.len()).map(alignment).collect();
    rows.insert(0, heading.iter().map(|title| console::style(title).bold().to_string()).collect());
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: Vec<_> = (0..heading.len()).map(|column| width(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(&alignments);
        let cells = cells.map(|((cell, &width), &alignment)| pad_str(cell, width, alignment, None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
