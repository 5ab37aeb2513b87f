//! Commands that are read in one process, and given to an agent in another.
//!
//! A test's fixtures are read this way. The agent's process may be confined to the agent's own
//! files, and a file of the agent's must never stand in for a fixture of the same name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::load::OpenFile;
use super::loaded::Loaded;
use super::{Shell, Speaker, paths};
use crate::error::{Location, Result};
use crate::kernel::agent::Agent;
use crate::kernel::run;
use crate::kernel::subscriptions::Subscriber;
use crate::syntax::statement::Statements;

/// No real script comes near these. Files that source each other twice over soon would.
const MAX_NESTING: usize = 100;
const MAX_EXCERPTS: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;

/// Soar sends this before it removes a rule. The wrong name is Soar's own.
pub(crate) const EXCISE_EVENT: &str = "before-production-added";

/// The rules that a script has given an agent.
#[derive(Default)]
pub(crate) struct ScriptRules {
    names: HashSet<String>,
    /// The agent's own rules that the script has excised, by their names as written.
    excised: HashSet<String>,
    first_lost: Option<String>,
}

impl ScriptRules {
    /// Whether the script has defined or excised a rule of this name, which a reload must not undo.
    pub(crate) fn overrides(&self, rule: &str) -> bool {
        self.names.contains(rule) || self.excised.contains(rule)
    }

    pub(crate) fn note_excised(&mut self, rule: &str) {
        if self.first_lost.is_none() {
            self.first_lost = self.names.get(rule).cloned();
        }
    }
}

/// Soar commands, with the text of each file that they source in place of its `source`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    /// The commands, in order.
    pub excerpts: Vec<Excerpt>,
}

/// Commands that stand together in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Where the text starts.
    pub start: Location,
    /// The character of that line at which it starts, from 1.
    pub column: usize,
    /// The commands.
    pub text: String,
}

/// Why a file could not be added to a [`Script`].
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct ScriptError {
    /// The command that names the file, unless it is the outermost one.
    pub location: Option<Location>,
    /// What is wrong.
    pub reason: String,
}

impl Script {
    /// Adds a file and all that it sources. Every path starts from `base`, and is kept without it.
    ///
    /// # Errors
    /// If one of the files cannot be read, or sources itself.
    pub fn add_file(&mut self, base: &Path, file: &str) -> Result<(), ScriptError> {
        Reader::new(self, base).file(&paths::portable(file), None)
    }

    /// Adds commands, and all that they source. Paths are as for [`add_file`](Self::add_file).
    ///
    /// # Errors
    /// If one of the files cannot be read, or sources itself.
    pub fn add_commands(&mut self, base: &Path, commands: &Excerpt) -> Result<(), ScriptError> {
        Reader::new(self, base).commands(commands)
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.excerpts.is_empty()
    }
}

struct Reader<'a> {
    script: &'a mut Script,
    base: &'a Path,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    bytes: usize,
}

impl<'a> Reader<'a> {
    fn new(script: &'a mut Script, base: &'a Path) -> Self {
        Self { script, base, open: Vec::new(), bytes: 0 }
    }

    fn file(&mut self, file: &Path, named_at: Option<Location>) -> Result<(), ScriptError> {
        let file = path_clean::clean(file);
        let path = self.base.join(&file);
        let refuse = |reason| ScriptError { location: named_at.clone(), reason };
        if self.open.contains(&file) || self.open.len() == MAX_NESTING {
            return Err(refuse(format!(
                "{} sources itself",
                eaters_wording::shown(&path).display()
            )));
        }
        let text = paths::read(&path).map_err(|cause| {
            refuse(format!("cannot read {}: {cause}", eaters_wording::shown(&path).display()))
        })?;
        self.bytes += text.len();
        if self.bytes > MAX_BYTES || self.script.excerpts.len() > MAX_EXCERPTS {
            return Err(refuse("too many files are sourced, or too much text".to_owned()));
        }
        self.open.push(file.clone());
        self.commands(&Excerpt { start: Location { file, line: 1 }, column: 1, text })?;
        self.open.pop();
        Ok(())
    }

    fn commands(&mut self, whole: &Excerpt) -> Result<(), ScriptError> {
        let file = &whole.start.file;
        let mut folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let mut pushed = Vec::new();
        // What has not been added yet starts here.
        let mut offset = 0;
        let mut start = whole.start.clone();
        let mut column = whole.column;
        for statement in Statements::new(&whole.text) {
            let words =
                statement.written.iter().map(|(_, word)| word.trim_matches(['"', '{', '}']));
            let words: Vec<_> = words.filter(|word| !word.starts_with('-')).collect();
            let target = |path| folder.join(paths::portable(path));
            let (sourced, next_folder) = match words[..] {
                ["source", path] | ["load", "file", path] => (Some(target(path)), folder.clone()),
                ["cd", path] => (None, target(path)),
                ["pushd", path] => {
                    pushed.push(folder.clone());
                    (None, target(path))
                }
                ["popd"] => (None, pushed.pop().unwrap_or(folder)),
                _ => continue,
            };
            folder = next_folder;
            let text = whole.text[offset..statement.offset].to_owned();
            self.script.excerpts.push(Excerpt { start, column, text });
            offset = statement.offset + statement.text.len();
            start = Location { file: file.clone(), line: whole.start.line + statement.line - 1 };
            column = 1;
            if let Some(sourced) = sourced {
                self.file(&sourced, Some(start.clone()))?;
            }
        }
        self.script.excerpts.push(Excerpt { start, column, text: whole.text[offset..].to_owned() });
        Ok(())
    }
}

impl Agent {
    /// Loads a script as it would the files that it was read from. Any aliases are undone first,
    /// so that each command means what it says.
    ///
    /// # Errors
    /// As [`source`](Self::source).
    pub fn source_script(&self, script: &Script) -> Result<Loaded> {
        self.session.require_idle("source")?;
        self.session.restore_aliases()?;
        self.state.script_rules.take();
        self.session.subscribe(Subscriber::Host, Some(self.name()), EXCISE_EVENT, true)?;
        let before = self.written_rule_names()?;
        let loaded = Shell::new(&self.session, &self.state, &mut run::carry_on).script(script)?;
        let excised = &before - &self.written_rule_names()?;
        self.state.script_rules.borrow_mut().excised = excised;
        Ok(loaded)
    }

    fn written_rule_names(&self) -> Result<HashSet<String>> {
        let names = self.session.written_names(&self.state)?;
        Ok(names.into_iter().map(|(_, written)| written).collect())
    }

    /// Whether its latest script has defined a rule of this name.
    pub fn is_script_rule(&self, name: &str) -> bool {
        self.state.script_rules.borrow().names.contains(name)
    }

    /// The first rule of its latest script that has been excised or replaced since that was loaded.
    pub fn lost_script_rule(&self) -> Option<String> {
        self.state.script_rules.borrow().first_lost.clone()
    }
}

impl Shell<'_, '_> {
    fn script(&mut self, script: &Script) -> Result<Loaded> {
        self.speaker = Speaker::Script;
        for Excerpt { start, column, text } in &script.excerpts {
            // The blanks put each command at its own line and column.
            let blanks =
                "\n".repeat(start.line.saturating_sub(1)) + &" ".repeat(column.saturating_sub(1));
            self.stack = vec![OpenFile::excerpt(start.clone())];
            self.statements(&(blanks + text))?;
        }
        self.agent.script_rules.borrow_mut().names = self.defined.keys().cloned().collect();
        self.finish_loading(Ok(()))
    }
}
