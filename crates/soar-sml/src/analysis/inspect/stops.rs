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
}

impl Interrupts {
    /// The rules that interrupt Soar, and that have fired since this was last called.
    ///
    /// Those marked by `production break` are left out. Soar names them in its trace, and its list
    /// of them has others in it by chance.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn take_rules(&mut self, agent: &Agent) -> Result<Vec<RuleRef>> {
        let firings = agent.session.firing_counts(agent.name())?;
        let mut rules = Vec::new();
        for (name, count) in &firings {
            if *count == 0 || self.firings.get(name) == Some(count) {
                continue;
            }
            let Ok(rule) = agent.rule(name) else { continue };
            if rule.calls("interrupt")
                || rule.interrupts_on_match
                || is_written_with_flag(agent, name)
            {
                rules.push(rule.to_ref());
            }
        }
        self.firings = firings.into_iter().collect();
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
