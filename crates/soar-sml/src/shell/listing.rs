//! Listing rules by name, which can crash Soar.
//!
//! Beside the name of a reinforcement-learning rule Soar prints its value, and takes that to be a
//! constant. In a chunk it can be a variable. Printing rules in full is safe.

use std::collections::HashSet;

use super::command::ResolvedCommand;
use crate::error::Result;
use crate::kernel::session::Session;
use crate::syntax::lexer;
use crate::syntax::statement::quote;

/// Each rule's name and text, from what `print --full` wrote.
pub(crate) fn split_rules(printed: &str) -> impl Iterator<Item = (String, &str)> {
    printed.split_inclusive("\n}\n").filter_map(|text| {
        let name = lexer::tokens(text.split_once("sp {")?.1).next()?;
        Some((name.text().to_owned(), text.trim()))
    })
}

/// The value in the text of a reinforcement-learning rule, unless that is a variable or a call.
pub(crate) fn numeric_preference(text: &str) -> Option<f64> {
    let last = text.trim_end_matches([')', '}', '\n']).rsplit(' ').next()?;
    let ends_in_call = text.ends_with("))\n}");
    if ends_in_call { None } else { last.parse().ok() }
}

/// Whether a `print` command would print rules by name only.
pub(super) fn lists_names(command: &ResolvedCommand) -> bool {
    let in_full = command.has_option('f', "full") || command.has_option('i', "internal");
    let names_nothing = command.operands().all(|depth| depth.parse::<u32>().is_ok());
    command.name == "print"
        && !command.has_option('s', "stack")
        && if names_nothing { !in_full } else { command.has_option('n', "name") }
}

/// What such a command should print, if Soar cannot be trusted with it.
pub(super) fn safe_listing(
    session: &Session,
    agent: &str,
    command: &ResolvedCommand,
) -> Result<Option<String>> {
    let learning = session.host(agent, "print --full --rl")?;
    let unsafe_rules =
        split_rules(&learning).filter(|(_, text)| numeric_preference(text).is_none());
    let unsafe_rules: HashSet<_> = unsafe_rules.map(|(name, _)| name).collect();
    if unsafe_rules.is_empty() {
        return Ok(None);
    }
    let words: Vec<_> = match command.operands().find(|word| word.parse::<u32>().is_err()) {
        Some(rule) => vec![quote(rule)],
        None => command.arguments.iter().map(|word| quote(word)).collect(),
    };
    let printed = session.host(agent, &format!("print --full {}", words.join(" ")))?;
    let lines = split_rules(&printed).map(|(name, _)| {
        if unsafe_rules.contains(&name) {
            return Ok(format!("{name}\n"));
        }
        session.host(agent, &format!("print --name {}", quote(&lexer::barred(&name))))
    });
    let listing = lines.collect::<Result<String>>()?;
    Ok((!listing.is_empty()).then_some(listing))
}
