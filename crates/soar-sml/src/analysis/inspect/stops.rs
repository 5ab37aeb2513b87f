//! Which rules have stopped a run. Soar does not say, so their firing counts have to.

use std::collections::HashMap;

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::RuleRef;
use crate::syntax::lexer::{self, Token};

/// Tells which of an agent's rules are behind each interrupt.
///
/// `(interrupt)` stops every agent of a kernel alike, so ask this of each of them, after each run
/// that was [interrupted](crate::RunEnd::Interrupted). Start a new one when the agent is reinitialised.
#[derive(Clone, Debug, Default)]
pub struct Interrupts {
    /// How often each rule had fired at the latest interrupt.
    firings: HashMap<String, u64>,
    /// How many matches of each rule had yet to fire then.
    unfired: HashMap<String, u64>,
}

impl Interrupts {
    /// The rules that have interrupted Soar since this was last called: by firing `(interrupt)`, or by
    /// coming to match with the flag `:interrupt` or the mark of `production break`.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn take_rules(&mut self, agent: &Agent) -> Result<Vec<RuleRef>> {
        let firings = agent.session.firing_counts(agent.name())?;
        let unfired = agent.unfired_matches()?;
        let count = |counts: &HashMap<_, u64>, name| counts.get(name).copied().unwrap_or(0);
        let mut rules = Vec::new();
        for (name, fired) in &firings {
            // A rule that has been replaced is counted from zero again.
            let new_firings = fired.checked_sub(count(&self.firings, name)).unwrap_or(*fired);
            let has_matched = new_firings + count(&unfired, name) > count(&self.unfired, name);
            if new_firings == 0 && !has_matched {
                continue;
            }
            let Ok(rule) = agent.rule(name) else { continue };
            let stops_on_match = rule.interrupts_on_match
                || agent.state.marked_rules.borrow().contains(name)
                || is_written_with_flag(agent, name);
            if (new_firings > 0 && rule.calls("interrupt")) || (has_matched && stops_on_match) {
                rules.push(rule.to_ref());
            }
        }
        self.firings = firings.into_iter().collect();
        self.unfired = unfired;
        Ok(rules)
    }
}

/// Whether a rule has `:interrupt` in its file. By chance, Soar prints some rules without it.
fn is_written_with_flag(agent: &Agent, rule: &str) -> bool {
    let definitions = agent.state.definitions.borrow();
    let text = definitions.text(definitions.written_name(rule)).unwrap_or_default();
    let mut heading = lexer::tokens(text).take_while(|token| *token != Token::Word("("));
    heading.any(|token| token == Token::Word(":interrupt"))
}

impl Agent {
    /// The rules that have halted the agent, if it has halted.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn halting_rules(&self) -> Result<Vec<RuleRef>> {
        if !self.is_halted() {
            return Ok(Vec::new());
        }
        let mut fired = self.session.firing_counts(self.name())?;
        fired.retain(|(name, count)| {
            *count > 0 && self.rule(name).is_ok_and(|rule| rule.calls("halt"))
        });
        Ok(fired.iter().map(|(name, _)| self.rule_ref(name)).collect())
    }
}
