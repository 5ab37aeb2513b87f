//! Command lines for a user to paste.
//!
//! A page that is made on Linux is read on Windows, so one line has to suit sh, cmd and PowerShell.

/// Some shell expands what follows each of these, even between double quotes.
const EXPANDED: [char; 3] = ['$', '%', '!'];

/// The words, each quoted if it has to be.
pub fn command_line(words: &[&str]) -> String {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// Whether there is one way to write this word for every shell.
pub fn is_portable(word: &str) -> bool {
    let is_odd = |c: char| c.is_control() || "\"`“”„".contains(c) || (c == '\\' && !cfg!(windows));
    let mut after = word.split(['$', '!']).skip(1).map(|rest| rest.chars().next());
    let can_be_split = word.starts_with(is_plain)
        && !["$$", "$!", "!$", "!!"].iter().any(|pair| word.contains(pair))
        && after.all(|next| next.is_none_or(|c| c == ' ' || is_plain(c)));
    !word.contains(is_odd) && !word.ends_with('\\') && (can_be_split || !word.contains(EXPANDED))
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_./:".contains(c)
}

fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if !is_portable(word) {
        // For this system's own shell, taking Windows' to be PowerShell.
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
    } else if word.contains(EXPANDED) {
        split_by_quotes(word)
    } else {
        format!("\"{word}\"")
    }
}

/// `a$b` as `a"$"b`: a closing quote leaves nothing to expand. PowerShell joins such pieces only if
/// the first is bare.
fn split_by_quotes(word: &str) -> String {
    let (mut line, mut is_open) = (String::new(), false);
    for c in word.chars() {
        let needs_quotes = !is_plain(c) || (is_open && !line.ends_with(EXPANDED));
        if needs_quotes != std::mem::replace(&mut is_open, needs_quotes) {
            line.push('"');
        }
        line.push(c);
    }
    line + if is_open { "\"" } else { "" }
}
