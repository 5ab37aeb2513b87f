//! Commands, other than rules, that Soar would take for something other than what they look like.

use super::command::ResolvedCommand;
use crate::syntax::characters::{self, is_dash, is_garbled, lookalike};
use crate::syntax::diagnostic::Fault;
use crate::syntax::rule;
use crate::syntax::statement::Statement;

pub(super) fn faults(statement: &Statement<'_>, command: &ResolvedCommand) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut suspects = Vec::new();
    let reads_like_a_rule =
        command.name == "smem" || (command.name == "production" && command.is("find"));
    for (index, (offset, word)) in statement.written.iter().copied().enumerate() {
        if reads_like_a_rule && word.starts_with('{') && word.contains('^') {
            faults.extend(rule::dropped_characters(&statement.text[..offset + word.len()], offset));
        } else {
            suspects.extend(suspects_in(word, index, command).map(|at| offset + at));
        }
    }
    // An alias may have put arguments of its own before those that were written.
    let added = command.arguments.len() + 1 - statement.words.len();
    let first_path = command.access().map(|access| access.paths[0] + 1);
    if let Some(index) = first_path.and_then(|index| index.checked_sub(added)) {
        faults.extend(backslash_in_path(statement.written[index], &statement.words[index]));
    }
    faults.extend(characters::faults(statement.text, suspects, false));
    faults
}

/// The offsets of the characters that do not belong in the word at this index of a command.
fn suspects_in(word: &str, index: usize, command: &ResolvedCommand) -> impl Iterator<Item = usize> {
    // Free text may hold any character, and so may a path, once it is clear that it is one.
    let is_free = index > 0 && matches!(command.name, "" | "alias" | "echo");
    let is_path = index > 0 && command.takes_paths() && !word.starts_with(is_dash);
    let mut in_bars = false;
    let mut in_comment = false;
    word.char_indices().filter_map(move |(at, c)| {
        let starts_comment = c == '#' && !in_bars && word.starts_with('{');
        in_comment = (in_comment || starts_comment) && c != '\n';
        in_bars ^= c == '|' && !in_comment;
        let is_text = is_free || in_bars || (is_path && at > 0);
        let is_suspect = lookalike(c).is_some() || (index == 0 && c.is_control());
        (!in_comment && (is_garbled(c) || (is_suspect && !is_text))).then_some(at)
    })
}

/// The fault in a path that was `written` at an offset, and that Soar has `read`.
fn backslash_in_path((offset, written): (usize, &str), read: &str) -> Option<Fault> {
    let at = lost_backslash(written)?;
    let escape: String = written[at..].chars().take(2).collect();
    let has_control = read.contains(char::is_control);
    let effect = if has_control {
        "this path gets a control character".to_owned()
    } else {
        format!("this reads as `{read}`")
    };
    let is_stray = has_control && written[at..].trim_end_matches('"') == escape;
    let advice = if is_stray {
        format!("Remove the `{escape}`.")
    } else {
        let meant = written.replace(r"\\", "/").replace('\\', "/");
        format!("On Windows too, write paths with /: `{meant}`.")
    };
    let reason = format!("a backslash starts an escape in Soar, so {effect}");
    Some(Fault::at(offset + at, reason).advise(advice))
}

/// The first backslash that escapes a character which needs no escape.
pub(super) fn lost_backslash(word: &str) -> Option<usize> {
    if word.starts_with('{') {
        return None;
    }
    let mut chars = word.char_indices();
    loop {
        let (at, _) = chars.find(|(_, c)| *c == '\\')?;
        if !"\\\"'{}[]()|;#$& \n".contains(chars.next()?.1) {
            return Some(at);
        }
    }
}
