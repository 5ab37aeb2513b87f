//! The verdicts with which a test agent ends: `(succeeded)` and `(failed)`.
//!
//! Soar's parser turns both into `(halt)`. So the rules that call them are noted as they are loaded,
//! and their firing counts say which was called.

use std::{collections::HashSet, fmt};

use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    kernel::{agent::Agent, agent_state::AgentState, session::Session},
    rule::RuleRef,
};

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
        self.session.note_verdicts(&self.state)?;
        let call =
            |(name, &verdict): (&String, _)| VerdictCall { verdict, rule: self.rule_ref(name) };
        Ok(self.state.verdicts.borrow().iter().map(call).collect())
    }
}

impl Session {
    /// Takes note of the verdicts of the rules that have fired.
    pub(crate) fn note_verdicts(&self, agent: &AgentState) -> Result<()> {
        if agent.definitions.borrow().verdicts().is_empty() {
            return Ok(());
        }
        let counts = self.firing_counts(&agent.name)?;
        let definitions = agent.definitions.borrow();
        let fired = counts.iter().filter(|(_, count)| *count > 0);
        let fired: HashSet<_> = fired.map(|(name, _)| definitions.written_name(name)).collect();
        for (name, rule) in definitions.verdicts() {
            if fired.contains(rule.fires_as.as_str()) {
                agent.verdicts.borrow_mut().insert(name.clone(), rule.verdict);
            }
        }
        Ok(())
    }
}
