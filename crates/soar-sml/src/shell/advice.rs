//! What to write instead of a command that Soar refuses.

use eaters_wording::nearest;

use crate::shell::command::{COMMANDS, ResolvedCommand};
use crate::shell::misread::lost_backslash;
use crate::syntax::statement::Statement;

/// Commands of older releases, and what does their job now. Some have no successor.
const RETIRED: [(&str, Option<&str>); 25] = [
    ("attribute-preferences-mode", None),
    ("chunk-free-problem-spaces", Some("chunk all-except")),
    ("chunky-problem-spaces", Some("chunk only")),
    ("default-print-depth", Some("output print-depth")),
    ("edit-production", None),
    ("excise-all", Some("production excise --all")),
    ("excise-chunks", Some("production excise --chunks")),
    ("excise-task", Some("production excise --task")),
    ("explain-backtraces", Some("explain")),
    ("exploration", Some("decide indifferent-selection")),
    ("gds-print", Some("print --gds")),
    ("indiff", Some("decide indifferent-selection")),
    ("indifferent", Some("decide indifferent-selection")),
    ("input-period", None),
    ("log", Some("output log")),
    ("ms", Some("production matches")),
    ("o-support-mode", None),
    ("pgs", Some("print --stack")),
    ("print-stack", Some("print --stack")),
    ("remove-wmes", Some("wm remove")),
    ("save-backtraces", Some("explain all on")),
    ("set-library-location", None),
    ("soar8", None),
    ("user-select", Some("decide indifferent-selection")),
    ("wait-snc", Some("soar wait-snc")),
];

pub(super) const PART_OF_A_RULE: &str =
    "This looks like part of a rule. Is there a `}` too many above it?";
pub(super) const COMMENT: &str = "If this line is a comment, start it with `#`.";

pub(super) const NO_TCL: &str =
    "This Soar has no Tcl. Expand the agent's Tcl into plain rules first, and load those.";

const TCL: [&str; 20] = [
    "append",
    "array",
    "catch",
    "dict",
    "eval",
    "expr",
    "for",
    "foreach",
    "global",
    "if",
    "incr",
    "lappend",
    "namespace",
    "package",
    "proc",
    "puts",
    "set",
    "unset",
    "variable",
    "while",
];

/// What to write in place of a word, such as a stray `\n`, that is nothing but an escape.
pub(super) fn for_stray_escape(statement: &Statement<'_>) -> Option<(usize, String)> {
    let is_stray = |word: &str| word.chars().count() == 2 && lost_backslash(word) == Some(0);
    let (offset, word) = statement.written.iter().find(|(_, word)| is_stray(word))?;
    Some((*offset, format!("Soar reads `{word}` as a word of its own. Remove it.")))
}

pub(super) fn for_refused(
    words: &[String],
    command: &ResolvedCommand,
    in_file: bool,
    wants_tcl: bool,
) -> Option<String> {
    let (first, rest) = words.split_first()?;
    let older =
        |advice: &str| Some(format!("`{}` is from an older Soar. {advice}", words.join(" ")));
    if command.name == "learn" {
        return older(match rest.iter().find(|word| word.to_lowercase().contains("rl")) {
            Some(word) if word.to_lowercase().ends_with("off") => "Write `rl --set learning off`.",
            Some(_) => "Write `rl --set learning on`.",
            None => "Write `chunk always` or `chunk never`.",
        });
    }
    match (first.as_str(), rest) {
        ("wmes", [id]) => return older(&format!("Use `print --internal {id}` instead.")),
        ("watch", [word, level]) if word == "level" => {
            return Some(format!("Write `watch {level}`."));
        }
        _ => {}
    }
    if !command.name.is_empty() {
        return None;
    }
    if let Some((_, successor)) = RETIRED.iter().find(|(name, _)| name == first) {
        return older(&match successor {
            Some(successor) => format!("Use `{successor}` instead."),
            None => "Nothing replaces it, so remove it.".to_owned(),
        });
    }
    let everyday = COMMANDS.into_iter().chain(["excise", "matches", "source", "watch"]);
    if first.starts_with("sp{") {
        Some("Put a space between `sp` and `{`.".to_owned())
    } else if TCL.contains(&first.as_str()) {
        Some(format!("`{first}` is a Tcl command, and this Soar has no Tcl."))
    } else if first.starts_with(['(', '}', '^']) || first.starts_with('-') {
        Some(PART_OF_A_RULE.to_owned())
    } else if wants_tcl {
        Some(NO_TCL.to_owned())
    } else if rest.len() < 4
        && let Some(meant) = nearest(first, everyday)
    {
        Some(format!("Did you mean `{meant}`?"))
    } else {
        in_file.then(|| COMMENT.to_owned())
    }
}
