//! What each file that an agent has sourced told it to do, so that a reload can do only what is new.

use std::path::PathBuf;

use super::Shell;
use super::command::ResolvedCommand;
use super::directory::Directories;
use super::loaded::Loaded;
use crate::error::Result;
use crate::kernel::agent_state::AgentState;
use crate::kernel::session::Session;
use crate::syntax::rule::RuleText;
use crate::syntax::statement::{Statement, Statements};

/// One outermost file, with all that it sources.
#[derive(Clone)]
pub(crate) struct Sourced {
    /// Every file that was read, the outermost first.
    pub(crate) files: Vec<PathBuf>,
    /// Its commands in order. Of its rules, it has only those that were left in the end.
    pub(crate) steps: Vec<Step>,
}

/// One command in a file.
#[derive(Clone)]
pub(crate) struct Step {
    /// The name of the rule that it defines, if it defines one.
    pub(crate) rule: Option<String>,
    pub(crate) text: String,
    /// Where the agent was, which decides what the command's paths lead to.
    pub(crate) directories: Directories,
}

impl Sourced {
    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        self.files.first() == other.files.first()
    }

    /// The name and text of each of its rules.
    pub(crate) fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.steps.iter().filter_map(|step| Some((step.rule.as_deref()?, step.text.as_str())))
    }
}

impl AgentState {
    /// Remembers a file, in place of whatever it held the last time.
    pub(crate) fn remember(&self, sourced: Sourced) {
        let mut known = self.sourced.borrow_mut();
        match known.iter_mut().find(|other| other.is_same_file(&sourced)) {
            Some(other) => *other = sourced,
            None => known.push(sourced),
        }
    }
}

impl Session {
    /// Each of an agent's rules, with its name in the command that made it.
    pub(crate) fn written_names(&self, agent: &AgentState) -> Result<Vec<(String, String)>> {
        let counts = self.firing_counts(&agent.name)?;
        let definitions = agent.definitions.borrow();
        let named = |(rule, _): (String, _)| {
            let written = definitions.written_name(&rule).to_owned();
            (rule, written)
        };
        Ok(counts.into_iter().map(named).collect())
    }
}

impl Shell<'_, '_> {
    /// Takes note of a command in a file, unless it only leads to other commands.
    pub(super) fn note_step(&mut self, statement: &Statement<'_>, command: &ResolvedCommand) {
        let leads_on = matches!(command.name, "alias" | "cd" | "popd" | "pushd" | "run")
            || command.name == "load" && command.is("file");
        if !self.session.keeps_records.get() || self.stack.is_empty() || leads_on {
            return;
        }
        let mut rule = None;
        if let ("sp" | "gp", Some(body)) = (command.name, statement.rule_body()) {
            rule = RuleText::new(&body.text, body.start, command.name == "gp")
                .name()
                .map(String::from);
        }
        let directories = self.agent.directories.borrow().clone();
        self.steps.push(Step { rule, text: statement.text.to_owned(), directories });
    }

    /// Remembers the outermost file that has just loaded with these steps.
    pub(super) fn remember_file(&self, loaded: &Loaded, mut steps: Vec<Step>) -> Result<()> {
        if !self.session.keeps_records.get() || loaded.files.is_empty() {
            return Ok(());
        }
        // A rule may have been excised since, or replaced by a later one of the same name.
        let names = self.session.written_names(self.agent)?.into_iter();
        let mut left: std::collections::HashSet<_> = names.map(|(_, written)| written).collect();
        steps.reverse();
        steps.retain(|step| step.rule.as_ref().is_none_or(|rule| left.remove(rule)));
        steps.reverse();
        self.agent.remember(Sourced { files: loaded.files.clone(), steps });
        Ok(())
    }
}

/// A command without its comments and layout, which is the same for two that do the same.
pub(crate) fn meaning(text: &str) -> String {
    let words = Statements::new(text).flat_map(|statement| statement.words);
    let mut meaning = String::new();
    for word in words {
        // Between bars, every space counts.
        for (index, part) in word.split('|').enumerate() {
            if index % 2 == 0 {
                meaning += &part.split_whitespace().collect::<Vec<_>>().join(" ");
            } else {
                meaning += &format!("|{part}|");
            }
        }
        meaning.push('\n');
    }
    meaning
}
