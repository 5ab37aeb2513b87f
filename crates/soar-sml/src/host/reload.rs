//! Bringing an agent up to date with its files, and touching only what has changed in them.
//!
//! The files are loaded into a spare agent, which shows whether they load and what they now say.
//! All else that the agent has stays: its chunks, learnt values, typed rules and working memory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::kernel::agent::Agent;
use crate::shell::definitions::Definitions;
use crate::shell::directory::Directories;
use crate::shell::loaded::Loaded;
use crate::shell::sourced::{Sourced, Step, meaning};
use crate::syntax::statement::quote;

/// What a reload does about an unchanged rule that the agent no longer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ExcisedRules {
    /// It is loaded again.
    Restore,
    /// It stays away, unless every rule of its file has gone. This is for a reload that nobody has
    /// asked for, which also spares learnt values from a file that has been saved with no rules.
    Leave,
}

/// What came of a reload.
#[derive(Debug, Default)]
pub struct Reloaded {
    /// The account of the agent's main file, if it has one.
    pub main: Option<Loaded>,
    /// How many rules were added or replaced.
    pub loaded: usize,
    /// How many rules were excised, since they have left the files.
    pub excised: usize,
    /// How many other commands were executed, since they are new.
    pub commands: usize,
    /// What those commands printed.
    pub output: String,
    /// The unchanged rules in whose place the agent keeps others, such as typed ones.
    pub overridden: Vec<String>,
    /// The changed rules that were not loaded, since a script has replaced or excised them.
    pub left_to_script: Vec<String>,
    /// The files that were sourced by hand and can no longer be read. Their rules stay.
    pub unreadable: Vec<PathBuf>,
    /// A file that has lost all its rules, if nothing was reloaded because of that.
    pub emptied: Option<PathBuf>,
}

/// What a spare agent made of a file.
pub(super) struct Trial {
    loaded: Loaded,
    sourced: Option<Sourced>,
    definitions: Definitions,
    /// The folder that the file left the spare agent in.
    directories: Directories,
}

impl Trial {
    pub(super) fn of(spare: &Agent, loaded: Loaded) -> Self {
        Self {
            loaded,
            sourced: spare.state.sourced.borrow_mut().pop(),
            definitions: spare.state.definitions.take(),
            directories: spare.state.directories.take(),
        }
    }
}

/// The agent's rules, by their names in the commands that made them.
type Families = HashMap<String, Vec<String>>;

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// Every file that has been read for it since [`Kernel::keep_records`].
    pub fn sourced_files(&self) -> Vec<PathBuf> {
        self.state.sourced.borrow().iter().flat_map(|sourced| sourced.files.clone()).collect()
    }

    /// Reads its main file again, and each file that it has sourced by hand and still has rules of.
    /// Only the rules and commands that have changed take effect. This needs [`Kernel::keep_records`].
    ///
    /// # Errors
    /// [`Error::Source`] if a file does not load, which leaves the agent as it was.
    pub fn reload(&self, main: Option<&Path>, excised: ExcisedRules) -> Result<Reloaded> {
        let kernel = Kernel { session: Rc::clone(&self.session) };
        let mut trials = Vec::from_iter(main.map(|path| kernel.trial(path)).transpose()?);
        let loaded = trials.first().map(|trial| trial.loaded.clone());
        let mut reloaded = Reloaded { main: loaded, ..Reloaded::default() };
        let main_file = trials.first().and_then(|trial| trial.loaded.files.first().cloned());

        let families = self.families()?;
        let known = self.state.sourced.borrow().clone();
        let mut dropped = Vec::new();
        for sourced in known.iter().filter(|sourced| sourced.files.first() != main_file.as_ref()) {
            let is_in_use = sourced.rules().next().is_none() || has_any_rule(&families, sourced);
            match is_in_use.then(|| kernel.trial(&sourced.files[0])) {
                Some(Ok(trial)) => trials.push(trial),
                // A file that is gone must not keep the others from being reloaded.
                Some(Err(Error::Source(error))) if error.location.is_none() => {
                    reloaded.unreadable.push(sourced.files[0].clone());
                }
                Some(Err(error)) => return Err(error),
                None => dropped.push(sourced),
            }
        }
        if excised == ExcisedRules::Leave
            && let Some(file) = trials.iter().find_map(|trial| self.emptied_file(&known, trial))
            && self.unsaved_work()?.learnt_values > 0
        {
            return Ok(Reloaded { emptied: Some(file), ..Reloaded::default() });
        }
        let is_dropped =
            |sourced: &Sourced| dropped.iter().any(|other| other.is_same_file(sourced));
        self.state.sourced.borrow_mut().retain(|sourced| !is_dropped(sourced));

        for trial in trials {
            let Some(new) = &trial.sourced else { continue };
            let old = known.iter().find(|old| old.is_same_file(new));
            let directories = self.state.directories.borrow().clone();
            let applied = self.apply(old, new, &trial.definitions, excised, &mut reloaded);
            self.state.directories.replace(if old.is_some() {
                directories
            } else {
                trial.directories
            });
            applied?;
            self.state.remember(new.clone());
        }
        Ok(reloaded)
    }

    /// A file that is still sourced, and has lost all the rules that it had to no other file.
    fn emptied_file(&self, known: &[Sourced], trial: &Trial) -> Option<PathBuf> {
        let new = trial.sourced.as_ref()?;
        let old = known.iter().find(|old| old.is_same_file(new))?;
        let places = new.rules().filter_map(|(name, _)| trial.definitions.location(name));
        let with_rules: HashSet<_> = places.map(|place| place.file).collect();
        let gone = old.rules().filter(|(name, _)| trial.definitions.text(name).is_none());
        gone.filter_map(|(name, _)| Some(self.rule_location(name)?.file))
            .find(|file| new.files.contains(file) && !with_rules.contains(file))
    }

    /// Makes the changes from one form of a file to another, whose rules have these definitions.
    fn apply(
        &self,
        old: Option<&Sourced>,
        new: &Sourced,
        definitions: &Definitions,
        excised: ExcisedRules,
        reloaded: &mut Reloaded,
    ) -> Result<()> {
        let old_steps = old.map_or(&[][..], |old| &old.steps);
        let old_meanings: HashSet<_> = old_steps.iter().map(|step| meaning(&step.text)).collect();
        let new_rules: HashMap<_, _> = new.rules().collect();
        let mut families = self.families()?;
        let mut restores = excised == ExcisedRules::Restore
            || !old.is_some_and(|old| has_any_rule(&families, old));

        let is_overridden = |name: &str| self.state.script_rules.borrow().overrides(name);

        // Soar ignores a rule that duplicates another, so the old ones go before any new one comes.
        for (name, text) in old.into_iter().flat_map(Sourced::rules) {
            if !new_rules.contains_key(name) && self.is_defined_as(name, text) {
                reloaded.excised += usize::from(self.excise(&mut families, name)?);
            }
        }
        for (name, text) in new.rules().filter(|(name, _)| !is_overridden(name)) {
            if !old_meanings.contains(&meaning(text)) && !self.is_defined_as(name, text) {
                self.excise(&mut families, name)?;
            }
        }

        for step in &new.steps {
            let is_new = !old_meanings.contains(&meaning(&step.text));
            match &step.rule {
                None if is_new => {
                    let edits = self.rule_edits();
                    reloaded.output += &self.execute_step(step)?;
                    reloaded.commands += 1;
                    // After `excise --all`, the rest of the file is needed again.
                    if self.rule_edits() != edits {
                        families = self.families()?;
                        restores = true;
                    }
                }
                None => {}
                Some(name) if is_overridden(name) => {
                    reloaded.left_to_script.extend(is_new.then(|| name.clone()));
                }
                Some(name)
                    if families.contains_key(name) && !self.is_defined_as(name, &step.text) =>
                {
                    reloaded.overridden.push(name.clone());
                }
                Some(name) => {
                    if !families.contains_key(name) && (is_new || restores) {
                        self.execute_step(step)?;
                        reloaded.loaded += 1;
                    }
                    // Even a rule that has not changed may have moved, or have another comment.
                    self.state.definitions.borrow_mut().copy(name, definitions);
                }
            }
        }
        Ok(())
    }

    fn execute_step(&self, step: &Step) -> Result<String> {
        self.state.directories.replace(step.directories.clone());
        let output = self.execute(&step.text)?;
        Ok(if output.is_empty() || output.ends_with('\n') { output } else { output + "\n" })
    }

    /// Whether the last definition of a rule came from a file, and means the same as this text.
    fn is_defined_as(&self, name: &str, text: &str) -> bool {
        let definitions = self.state.definitions.borrow();
        definitions.text(name).is_some_and(|own| own == text || meaning(own) == meaning(text))
    }

    /// Excises the rules that one command made, and says whether there were any.
    fn excise(&self, families: &mut Families, name: &str) -> Result<bool> {
        let Some(rules) = families.remove(name) else { return Ok(false) };
        for rule in rules {
            self.execute(&format!("production excise {}", quote(&rule)))?;
        }
        Ok(true)
    }

    fn families(&self) -> Result<Families> {
        let mut families = Families::new();
        for (rule, written) in self.session.written_names(&self.state)? {
            families.entry(written).or_default().push(rule);
        }
        Ok(families)
    }
}

fn has_any_rule(families: &Families, sourced: &Sourced) -> bool {
    sourced.rules().any(|(name, _)| families.contains_key(name))
}
