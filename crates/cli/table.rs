//! Columns of text.

use std::fmt::Display;

use console::{Alignment, measure_text_width, pad_str};

/// Lines up rows under a heading. A column of numbers is aligned on the right.
pub(crate) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table_of(&heading, rows.into_iter().map(Vec::from).collect())
}

/// As [`table`], for columns that are not known until the program runs.
pub(crate) fn table_of(heading: &[impl Display], mut rows: Vec<Vec<String>>) -> String {
    // Cells hold users' text, which may not move the cursor or start a row of its own.
    rows.iter_mut().flatten().for_each(|cell| *cell = cell.replace(char::is_control, "\u{FFFD}"));
    let columns = || 0..heading.len();
    let alignments = Vec::from_iter(columns().map(|column| {
        let is_numeric = rows.iter().all(|row| row[column].parse::<f64>().is_ok());
        if is_numeric { Alignment::Right } else { Alignment::Left }
    }));
    rows.insert(0, heading.iter().map(|title| console::style(title).bold().to_string()).collect());
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths = Vec::from_iter(columns().map(|column| width(column).unwrap_or(0)));
    let line = |row: &Vec<String>| {
        let cells = columns().map(|i| pad_str(&row[i], widths[i], alignments[i], None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
