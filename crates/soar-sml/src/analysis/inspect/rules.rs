//! An agent's rules, with what has become of each.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::RuleRef;
use crate::shell::listing::{numeric_preference, split_rules};
use crate::syntax::lexer::barred;
use crate::syntax::statement::quote;

/// One line of a list of rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleSummary {
    /// The rule.
    pub rule: RuleRef,
    /// What sort it is.
    pub kind: RuleKind,
    /// How often it has fired since it was loaded, or since the last init.
    pub firings: u64,
    /// Its present value, if it is a rule of reinforcement learning.
    pub value: Option<f64>,
}

/// A sort of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleKind {
    /// It is neither a chunk nor a template.
    Plain,
    /// It was learnt by chunking.
    Chunk,
    /// It makes rules, and Soar counts no firings for it.
    Template,
}

impl Agent {
    /// Its chunks, newest first, and then its other rules by name.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn rule_summaries(&self) -> Result<Vec<RuleSummary>> {
        let print = |which| self.host(&format!("print --full {which}"));
        let places = |which| {
            let places = split_rules(&print(which)?).map(|(name, _)| name).zip(0_usize..).collect();
            Result::<HashMap<_, _>>::Ok(places)
        };
        let chunks = places("--chunks")?;
        let templates = places("--template")?;
        let learning = print("--rl")?;
        let values: HashMap<_, _> = split_rules(&learning).collect();
        let mut counts = self.session.firing_counts(self.name())?;
        counts.sort_by_cached_key(|(name, _)| {
            (*chunks.get(name).unwrap_or(&usize::MAX), name.clone())
        });
        let summary = |(name, firings): (String, u64)| RuleSummary {
            kind: if chunks.contains_key(&name) {
                RuleKind::Chunk
            } else if templates.contains_key(&name) {
                RuleKind::Template
            } else {
                RuleKind::Plain
            },
            firings,
            value: values.get(&name).and_then(|text| numeric_preference(text)),
            rule: self.rule_ref(&name),
        };
        Ok(counts.into_iter().map(summary).collect())
    }

    /// How often each rule has fired since the last init, by name. The rules that a `gp` or a
    /// template makes count as the one that was written.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn firing_counts(&self) -> Result<Vec<(RuleRef, u64)>> {
        let mut counts = BTreeMap::new();
        for (name, count) in self.session.firing_counts(self.name())? {
            let written = self.state.definitions.borrow().written_name(&name);
            *counts.entry(written.to_owned()).or_default() += count;
        }
        Ok(counts.into_iter().map(|(name, count)| (self.rule_ref(&name), count)).collect())
    }

    /// A rule as it stands in its file, or else as Soar prints it.
    ///
    /// # Errors
    /// If it has none of that name.
    pub fn rule_text(&self, name: &str) -> Result<String> {
        let printed = self.host(&format!("print --full {}", quote(&barred(name))))?;
        let definitions = self.state.definitions.borrow();
        Ok(definitions.text(name).unwrap_or(printed.trim()).to_owned())
    }
}
