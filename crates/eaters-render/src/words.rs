//! Fitting users' words into a picture.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` without control characters, cut short with `…` if it is wider than `columns`.
pub(crate) fn fit(text: &str, columns: usize) -> String {
    let text = text.replace(char::is_control, " ");
    if text.width() <= columns {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
