//! Rules that go on firing until Soar cuts the phase short.

use std::collections::HashMap;
use std::fmt;

use eaters_wording::{counted, list};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::{Pattern, Rule, RuleRef};

/// How many of the busiest rules are searched for loops.
const SEARCHED: usize = 64;

/// An agent has reached `max-elaborations`. It displays as a few lines for a learner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaxElaborations {
    /// How many phases Soar has cut short.
    pub phases: u64,
    /// Whether the latest decision had one.
    pub is_ongoing: bool,
    /// The rules that fired repeatedly in one such decision, and whose actions lead back to their
    /// own conditions. Each comes with its firing count, as `production firing-counts` has it.
    pub looping: Vec<(RuleRef, u64)>,
}

impl Agent {
    /// What is known of [those phases](Self::elaboration_overruns), if there were any.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn max_elaborations(&self) -> Result<Option<MaxElaborations>> {
        let phases = self.elaboration_overruns();
        if phases == 0 {
            return Ok(None);
        }
        let is_ongoing = self.state.elaborations.borrow().in_last_decision;
        let mut repeating = self.state.elaborations.borrow().repeating.clone();
        let counts: HashMap<_, _> = self.session.firing_counts(self.name())?.into_iter().collect();
        repeating.retain(|name| counts.contains_key(name));
        let rules = repeating.iter().take(SEARCHED).map(|name| self.rule(name));
        let rules = rules.collect::<Result<Vec<_>>>()?;
        let looping = rules.iter().filter(|rule| leads_back(rule, &rules));
        let looping = looping.map(|rule| (rule.to_ref(), counts[&rule.name])).collect();
        Ok(Some(MaxElaborations { phases, is_ongoing, looping }))
    }
}

/// Whether `from` changes an attribute that `to` tests.
fn feeds(from: &Rule, to: &Rule) -> bool {
    from.makes().any(|make| {
        let made = make.attribute.as_str();
        // Proposing an operator does not select it.
        let seen =
            to.all_patterns().filter(|pattern| pattern.acceptable || made != Some("operator"));
        seen.map(Pattern::attribute_name).any(|tested| made.zip(tested).is_none_or(|(a, b)| a == b))
    })
}

fn leads_back(start: &Rule, rules: &[Rule]) -> bool {
    let mut due = vec![start];
    let mut unreached = Vec::from_iter(rules);
    while let Some(from) = due.pop() {
        due.extend(unreached.extract_if(.., |to| feeds(from, to)));
    }
    unreached.iter().all(|rule| rule.name != start.name)
}

impl fmt::Display for MaxElaborations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = counted(self.phases, "phase");
        writeln!(
            f,
            "Soar reached max-elaborations in {phases}, and went on before the rules had finished firing."
        )?;
        if self.looping.is_empty() {
            return f.write_str(
                "No loop was found. If a long chain of rules is meant to fire in one phase, raise \
                 `soar max-elaborations`.",
            );
        }
        let rules = self
            .looping
            .iter()
            .map(|(rule, count)| format!("{rule}, which has fired {}", counted(count, "time")));
        write!(f, "In the loop: {}.", list(rules, "and"))?;
        f.write_str(
            "\nEach firing changes something that the loop tests, and so sets off the next.",
        )
    }
}
