//! The verdicts with which a test agent ends: `(succeeded)` and `(failed)`.
//!
//! Soar's parser turns both into `(halt)`. So the rules that call them are noted as they are loaded,
//! and their firing counts say which was called.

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

/// A rule that has fired and given a verdict. It displays as a clause that says so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VerdictCall {
    /// What it called. A rule that calls both has failed.
    pub verdict: Verdict,
    /// The rule.
    pub rule: RuleRef,
}

impl fmt::Display for VerdictCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rule {} called {}", self.rule, self.verdict)
    }
}

impl Agent {
    /// The rules that have given a verdict since the last init, by name. There are several if they
    /// fired together. This costs nothing for an agent that has no such rule.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn verdicts(&self) -> Result<Vec<VerdictCall>> {
        if !self.state.definitions.borrow().has_verdicts() {
            return Ok(Vec::new());
        }
        let mut counts = self.session.firing_counts(self.name())?;
        counts.retain(|(_, count)| *count > 0);
        counts.sort();
        let call = |(name, _): &(String, u64)| {
            let verdict = self.state.definitions.borrow().verdict(name)?;
            Some(VerdictCall { verdict, rule: self.rule_ref(name) })
        };
        Ok(counts.iter().filter_map(call).collect())
    }
}
