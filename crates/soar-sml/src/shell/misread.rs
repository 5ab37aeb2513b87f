//! Commands, other than rules, that Soar would take for something other than what they look like.

use super::command::ResolvedCommand;
use crate::syntax::characters::{self, is_dash, is_garbled, lookalike};
use crate::syntax::diagnostic::Fault;
use crate::syntax::rule;
use crate::syntax::statement::Statement;

pub(super) fn faults(statement: &Statement<'_>, command: &ResolvedCommand) -> Vec<Fault> {
    let (mut faults, mut suspects) = (Vec::new(), Vec::new());
    let reads_like_a_rule =
        command.name == "smem" || (command.name == "production" && command.is("find"));
    for (index, (offset, word)) in statement.written.iter().copied().enumerate() {
        if reads_like_a_rule && word.starts_with('{') && word.contains('^') {
            faults.extend(rule::dropped_characters(&statement.text[..offset + word.len()], offset));
            continue;
        }
        // Free text may hold any character, and so may a path, once it is clear that it is one.
        let is_free = index > 0 && matches!(command.name, "" | "alias" | "echo");
        let is_path = index > 0 && command.takes_paths() && !word.starts_with(is_dash);
        let (mut in_bars, mut in_comment) = (false, false);
        for (at, c) in word.char_indices() {
            in_comment =
                (in_comment || (c == '#' && !in_bars && word.starts_with('{'))) && c != '\n';
            in_bars ^= c == '|' && !in_comment;
            let is_text = is_free || in_bars || (is_path && at > 0);
            let is_suspect = lookalike(c).is_some() || (index == 0 && c.is_control());
            if !in_comment && (is_garbled(c) || (is_suspect && !is_text)) {
                suspects.push(offset + at);
            }
        }
        if is_path && let Some(at) = lost_backslash(word) {
            let read = statement.words[index].replace(char::is_control, "\u{FFFD}");
            let meant = word.replace(r"\\", "/").replace('\\', "/");
            let reason = format!("a backslash starts an escape in Soar, so this reads as `{read}`");
            let advice = format!("On Windows too, write paths with /: `{meant}`.");
            faults.push(Fault::at(offset + at, reason).advise(advice));
        }
    }
    faults.extend(characters::faults(statement.text, suspects, false));
    faults
}

/// The first backslash that escapes a character which needs no escape.
fn lost_backslash(word: &str) -> Option<usize> {
    let mut chars = word.char_indices().filter(|_| !word.starts_with('{'));
    loop {
        let (at, _) = chars.find(|(_, c)| *c == '\\')?;
        if !"\\\"'{}[]()|;#$& \n".contains(chars.next()?.1) {
            return Some(at);
        }
    }
}
