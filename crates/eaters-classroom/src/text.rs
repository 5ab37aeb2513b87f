//! Cutting and escaping users' text for spreadsheets, terminals and file names, and rounding points.

/// The most characters in a [`slug`], which then fits any file system.
const MAX_SLUG: usize = 50;
/// The most characters that are shown of the name of a student or a file.
pub(crate) const MAX_NAME: usize = 120;
/// The most characters in a cell of a table.
pub(crate) const MAX_CELL: usize = 1_000;
/// The most characters in any one text on a page, such as a diagnosis.
pub(crate) const MAX_PASSAGE: usize = 10_000;

/// `text`, cut to at most `length` characters, of which the last is then `…`.
pub(crate) fn shortened(text: &str, length: usize) -> String {
    if text.chars().nth(length).is_none() {
        return text.to_owned();
    }
    text.chars().take(length.saturating_sub(1)).chain(['…']).collect()
}

/// A user's text as a cell of a CSV file.
pub(crate) fn csv_cell(text: &str) -> String {
    shortened(&spreadsheet_text(&printable(text)), MAX_CELL)
}

/// `text` as a cell that no spreadsheet will take for a formula.
///
/// ```
/// use eaters_classroom::spreadsheet_text;
///
/// assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(spreadsheet_text(" @home"), "' @home");
/// assert_eq!(spreadsheet_text("Anne-Marie"), "Anne-Marie");
/// ```
pub fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// `text` with `�` for each character that XML forbids or a terminal would obey.
pub fn printable(text: &str) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.replace(|c| is_unfit(c) && c != '\n' && c != '\t', "\u{FFFD}")
}

/// `text` as part of a file's name.
pub(crate) fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_SLUG).collect();
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}

/// A sum of points, rounded so that 0.1 + 0.2 is 0.3.
pub(crate) fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    // An empty sum is -0.
    rounded(points.into_iter().sum::<f64>() + 0.0, 6)
}

pub(crate) fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (number * scale).round() / scale
}
