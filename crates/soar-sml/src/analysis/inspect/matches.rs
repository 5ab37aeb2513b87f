//! How far a rule matches.

use std::collections::BTreeSet;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::{RuleRef, parse};
use crate::syntax::lexer;
use crate::syntax::statement::quote;

/// The kernel's account of how far a rule matches, over all states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Matches {
    /// The rule.
    pub rule: RuleRef,
    /// Its conditions, in the order that they are matched.
    pub conditions: Vec<ConditionCount>,
    /// The index of the first condition that nothing gets past.
    pub first_failing: Option<usize>,
}

impl Matches {
    /// In how many ways the whole rule matches.
    pub fn complete(&self) -> u64 {
        self.conditions.last().map_or(0, |last| last.count)
    }
}

/// One line of [`Matches`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConditionCount {
    /// The condition, in Soar's syntax.
    pub condition: String,
    /// In how many ways it and those before it match.
    pub count: u64,
}

impl Agent {
    /// The rules that are about to fire or retract, each once.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn pending_rules(&self) -> Result<Vec<RuleRef>> {
        let listing = self.host("production matches --names")?;
        let entries = listing.lines().filter(|line| line.starts_with(' '));
        let names: BTreeSet<_> = entries.filter_map(first_word).collect();
        Ok(names.iter().map(|name| self.rule_ref(name)).collect())
    }

    /// How far a rule matches.
    ///
    /// # Errors
    /// If it has no rule of that name.
    pub fn matches(&self, rule: &str) -> Result<Matches> {
        let printed = self.host(&format!("production matches {}", quote(rule)))?;
        let conditions: Vec<_> = parse::matches(&printed)
            .into_iter()
            .map(|(condition, count)| ConditionCount { condition: condition.to_string(), count })
            .collect();
        let first_failing = conditions.iter().position(|condition| condition.count == 0);
        Ok(Matches { rule: self.rule_ref(rule), conditions, first_failing })
    }

    /// The names of the rules that match in a state, and have yet to fire there.
    pub(crate) fn unfired_rules(&self, state: crate::Identifier) -> Result<Vec<String>> {
        let listing = self.host("production matches --assertions")?;
        let place = format!("[{state}]");
        let lines = listing.lines().filter(|line| line.contains(&place));
        Ok(lines.filter_map(first_word).collect())
    }

    /// How many matches of each rule have yet to fire, if it has any.
    pub(crate) fn unfired_matches(&self) -> Result<HashMap<String, u64>> {
        let listing = self.host("production matches --assertions")?;
        let mut counts = HashMap::new();
        // Such a line is `  name  [S1] (2)`, with no count if that is 1.
        for line in listing.lines().filter(|line| line.starts_with(' ')) {
            let count = line.trim_end().strip_suffix(')').and_then(|line| line.rsplit_once('('));
            let count = count.and_then(|(_, count)| count.parse().ok()).unwrap_or(1);
            if let Some(name) = first_word(line) {
                *counts.entry(name).or_default() += count;
            }
        }
        Ok(counts)
    }
}

fn first_word(line: &str) -> Option<String> {
    Some(lexer::tokens(line).next()?.text().to_owned())
}
