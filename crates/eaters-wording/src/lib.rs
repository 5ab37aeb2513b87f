//! Helpers for messages to people, shared by every crate that reads what users write.

mod paths;
pub mod shell;

pub use paths::{set_user_folder, shown};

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

#[cfg(test)]
mod tests {
    use super::*;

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
