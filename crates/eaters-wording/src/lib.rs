//! Helpers for messages to people, shared by every crate that reads what users write.

pub mod shell;

use std::path::Path;

/// The candidate that `word` is most likely a typo for, if any is close and none is the same.
/// Letter case, hyphens, underscores and spaces count for nothing.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let plain = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    let written = plain(word);
    let mut close = Vec::new();
    for candidate in candidates {
        if candidate == word {
            return None;
        }
        let meant = plain(candidate);
        let typos = match meant.len().max(written.len()) {
            0..=2 => 0,
            3..=5 => 1,
            _ => 2,
        };
        if meant.len().abs_diff(written.len()) <= typos {
            let distance = strsim::osa_distance(&written, &meant);
            close.extend((distance <= typos).then_some((distance, candidate)));
        }
    }
    close.into_iter().min().map(|(_, candidate)| candidate)
}

/// Lists items in words, as in `a, b and c`. A long list is cut short.
pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    const SHOWN: usize = 12;
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN + 1 {
        let more = items.drain(SHOWN..).count();
        items.push(format!("{more} more"));
    }
    match &items[..] {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// A number with its noun, as in `1 turn` or `2 turns`.
pub fn counted(count: impl ToString, thing: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {thing}"),
        count => format!("{count} {thing}s"),
    }
}

/// `message` with each path that lies in `folder` starting from there, unless that is the root.
pub fn with_paths_from(folder: &Path, message: &str) -> String {
    if folder.parent().is_none() {
        return message.to_owned();
    }
    let prefix = folder.join("").display().to_string();
    let (mut text, mut copied) = (String::new(), 0);
    for (start, _) in message.match_indices(&prefix) {
        let is_in_path = |c: char| c.is_alphanumeric() || "/\\._-~".contains(c);
        if !message[..start].ends_with(is_in_path) {
            text += &message[copied..start];
            copied = start + prefix.len();
        }
    }
    text + &message[copied..]
}

#[cfg(test)]
mod tests {
    use std::path::MAIN_SEPARATOR_STR;

    use super::*;

    #[test]
    fn only_paths_that_start_in_the_folder_are_shortened() {
        let native = |text: &str| text.replace('/', MAIN_SEPARATOR_STR);
        for (folder, message, short) in [
            ("/lab", "/lab/a.soar:1: (/lab/lab/b.soar)", "a.soar:1: (lab/b.soar)"),
            ("/lab", "cannot read `/lab/a.soar`", "cannot read `a.soar`"),
            ("/lab", "/old/lab/a.soar and /lab2/a.soar", "/old/lab/a.soar and /lab2/a.soar"),
            ("/", "/lab/a.soar", "/lab/a.soar"),
        ] {
            assert_eq!(with_paths_from(native(folder).as_ref(), &native(message)), native(short));
        }
    }

    #[test]
    fn typos_are_near_and_other_words_are_not() {
        let words = ["content", "normalfood", "move", "north", "west", "x"];
        for (written, meant) in [
            ("contant", Some("content")),
            ("Normal-Food", Some("normalfood")),
            ("mvoe", Some("move")),
            ("X", Some("x")),
            ("south", None),
            ("east", None),
            ("y", None),
            ("move", None),
        ] {
            assert_eq!(nearest(written, words), meant, "{written}");
        }
    }
}
