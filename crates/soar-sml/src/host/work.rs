//! What an agent has that is in none of its files, and so is lost with it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::inspect::{RuleKind, RuleSummary};
use crate::kernel::agent::Agent;
use crate::shell::listing::{numeric_preference, split_rules};
use crate::shell::sourced::meaning;

/// What an agent has that is in none of its files, and so is lost with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnsavedWork {
    /// How many chunks it has learnt.
    pub chunks: usize,
    /// How many rules it has that are not from a file.
    pub typed_rules: usize,
    /// How many of its rules have a value that reinforcement learning has changed.
    pub learnt_values: usize,
    /// How many objects its semantic memory has, unless that is kept in a file.
    pub semantic_objects: u64,
    /// How many episodes it remembers, unless they are kept in a file.
    pub episodes: u64,
}

/// A digest of each thing that an agent has at one moment, to hold a later moment against. Only the
/// program that made it can read it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inventory {
    /// The digest of each rule's text, by its name.
    rules: HashMap<String, u64>,
    semantic_objects: HashSet<u64>,
    episodes: u64,
}

impl Agent {
    /// What it has that is in none of its files.
    pub fn unsaved_work(&self) -> Result<UnsavedWork> {
        let mut work = UnsavedWork { episodes: self.unsaved_episodes()?, ..UnsavedWork::default() };
        for summary in self.rule_summaries()? {
            self.count_rule(&summary, &mut work);
        }
        if self.has_unsaved_semantic_memory() {
            work.semantic_objects = self.host_number("smem --stats nodes")?;
        }
        Ok(work)
    }

    /// What it has that is in none of its files, and that has come or changed since an earlier moment.
    pub fn unsaved_work_since(&self, earlier: &Inventory) -> Result<UnsavedWork> {
        let now = self.inventory()?;
        let new_objects = now.semantic_objects.difference(&earlier.semantic_objects);
        let mut work = UnsavedWork {
            semantic_objects: new_objects.count() as u64,
            episodes: now.episodes.saturating_sub(earlier.episodes),
            ..UnsavedWork::default()
        };
        for summary in self.rule_summaries()? {
            let name = &summary.rule.name;
            match earlier.rules.get(name) {
                Some(digest) if now.rules.get(name) == Some(digest) => {}
                Some(_) if summary.value.is_some() => work.learnt_values += 1,
                _ => self.count_rule(&summary, &mut work),
            }
        }
        Ok(work)
    }

    /// Takes stock of its rules and its long-term memories.
    pub fn inventory(&self) -> Result<Inventory> {
        let print = "print --full --user --defaults --chunks --template";
        let (printed, _) = self.session.host_exactly(self.name(), print)?;
        let mut inventory = Inventory {
            rules: split_rules(&printed).map(|(name, text)| (name, digest(text))).collect(),
            semantic_objects: HashSet::new(),
            episodes: self.unsaved_episodes()?,
        };
        if self.has_unsaved_semantic_memory() && self.host_number("smem --stats nodes")? > 0 {
            let printed = self.host("print @")?;
            // Each object's line ends with its activation, which changes whenever it is retrieved.
            let objects = printed.lines().filter_map(|line| line.rsplit_once(" ["));
            inventory.semantic_objects = objects.map(|(object, _)| digest(object)).collect();
        }
        Ok(inventory)
    }

    /// Counts a rule as work, unless a file has it as it is.
    fn count_rule(&self, summary: &RuleSummary, work: &mut UnsavedWork) {
        let definitions = self.state.definitions.borrow();
        let text = definitions.text(definitions.written_name(&summary.rule.name));
        let first_value = text.and_then(|text| numeric_preference(meaning(text).trim_end()));
        if summary.kind == RuleKind::Chunk {
            work.chunks += usize::from(text.is_none());
        } else if text.is_none() {
            work.typed_rules += 1;
        } else if summary.value.is_some() && summary.value != first_value {
            work.learnt_values += 1;
        }
    }

    fn has_unsaved_semantic_memory(&self) -> bool {
        self.state.uses_smem.get() && !self.state.file_databases.borrow().contains(&"smem")
    }

    fn unsaved_episodes(&self) -> Result<u64> {
        let is_in_file = self.state.file_databases.borrow().contains(&"epmem");
        if is_in_file || !self.has_setting("epmem --get learning", "on")? {
            return Ok(0);
        }
        self.latest_episode()
    }
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
