//! The verdicts with which a test agent ends: `(succeeded)` and `(failed)`.
//!
//! Soar's parser turns both into `(halt)`. So the rules that call them are noted as they are loaded,
//! and their firing counts say which was called.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::RuleRef;

/// What a test agent says of itself. It displays as the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It has called `(succeeded)`.
    Succeeded,
    /// It has called `(failed)`.
    Failed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Succeeded => "(succeeded)",
            Self::Failed => "(failed)",
        })
    }
}

/// A rule that has fired and given a verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VerdictCall {
    /// What it called. A rule that calls both has failed.
    pub verdict: Verdict,
    /// The rule.
    pub rule: RuleRef,
}

impl Agent {
    /// The rules that have given a verdict since the last init, by name. There are several if they
    /// fired together. This costs nothing for an agent that has no such rule.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn verdicts(&self) -> Result<Vec<VerdictCall>> {
        if self.state.definitions.borrow().verdicts().is_empty() {
            return Ok(Vec::new());
        }
        let counts = self.firing_counts()?;
        let fired = counts.iter().filter(|(_, count)| *count > 0);
        let fired: HashSet<_> = fired.map(|(rule, _)| &rule.name).collect();
        let definitions = self.state.definitions.borrow();
        let called =
            definitions.verdicts().iter().filter(|(_, rule)| fired.contains(&rule.fires_as));
        let calls = called
            .map(|(name, rule)| VerdictCall { verdict: rule.verdict, rule: self.rule_ref(name) });
        Ok(calls.collect())
    }
}
