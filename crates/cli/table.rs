//! Columns of text.

use console::{Alignment, measure_text_width, pad_str};

/// Lines up rows under a heading. A column of numbers is aligned on the right.
pub(crate) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    // Cells hold users' text, which may not move the cursor or start a row of its own.
    let plain = |cell: String| cell.replace(char::is_control, "\u{FFFD}");
    let mut rows: Vec<_> = rows.into_iter().map(|row| row.map(plain)).collect();
    let alignments: [_; N] = std::array::from_fn(|column| {
        let is_numeric = rows.iter().all(|row| row[column].parse::<f64>().is_ok());
        if is_numeric { Alignment::Right } else { Alignment::Left }
    });
    rows.insert(0, heading.map(|title| console::style(title).bold().to_string()));
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = (0..N).map(|i| pad_str(&row[i], widths[i], alignments[i], None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
