//! Trying conditions against working memory.

use std::fmt::Write;

use super::matcher::Matcher;
use super::report::Reason;
use super::roles;
use crate::error::{Error, Result};
use crate::inspect::Matches;
use crate::kernel::agent::Agent;
use crate::rule::{Rule, Term};
use crate::syntax::lexer::{self, Token};
use crate::syntax::rule::define_checked;
use crate::syntax::statement::quote;

const RULE: &str = "host*conditions";
/// The most values or attributes that are listed in place of a missing one.
const SHOWN: usize = 12;

impl Agent {
    /// Tries the left-hand side of a rule, such as `(state <s> ^fan on)`, and unless it matches, says
    /// how far it gets. Conditions that only say what a state lacks are about the top state.
    ///
    /// # Errors
    /// [`Error::Command`] with the reason if they are not valid conditions, or inside a run.
    pub fn mismatch(&self, conditions: &str) -> Result<Option<String>> {
        self.session.require_idle("try conditions")?;
        self.define_probe(conditions)?;
        let found = self.matches(RULE).and_then(|matches| self.describe_mismatch(&matches));
        self.host(&format!("production excise {RULE}"))?;
        found
    }

    fn define_probe(&self, conditions: &str) -> Result<()> {
        if lexer::tokens(conditions).any(|token| token == Token::Word("-->")) {
            return Err(Error::Command("give only the conditions, which come before `-->`".into()));
        }
        // The action keeps Soar from dropping it as a duplicate. It is gone before it can fire.
        let define = |more: &str| {
            let rule = format!("{RULE}\n{conditions}\n{more}\n--> (write {RULE})");
            define_checked(&rule, || self.host(&format!("sp {}", quote(&rule))))
        };
        let mut from_state =
            lexer::tokens(conditions).skip_while(|token| *token != Token::Word("state"));
        // Soar refuses conditions that only say what a state lacks, unless they say which state.
        let defined = define("").or_else(|refusal| match from_state.nth(1) {
            Some(state) => {
                define(&format!("({} ^superstate nil)", state.text())).map_err(|_| refusal)
            }
            None => Err(refusal),
        });
        defined.map_err(|error| match error {
            Error::Command(reason) => {
                Error::Command(reason.replace(RULE, "").replace("found `-->`", "found no more"))
            }
            other => other,
        })
    }

    fn describe_mismatch(&self, matches: &Matches) -> Result<Option<String>> {
        let Some(failing) = matches.first_failing else { return Ok(None) };
        let rule = self.rule(RULE)?;
        let mut text = format!("a match of {failing} of its {} tests", rule.conditions.len());
        for (index, condition) in rule.conditions.iter().enumerate().take(failing + 1) {
            let mark = if index < failing { "matches" } else { "fails  " };
            let _ = write!(text, "\n{mark}  {}", rule.as_written(condition));
        }
        if let Some(found) = self.found_instead(&rule, failing)? {
            let _ = write!(text, ": {found}");
        }
        Ok(Some(text))
    }

    /// What the top state has in place of the condition with this index, if it gets that far.
    fn found_instead(&self, rule: &Rule, index: usize) -> Result<Option<String>> {
        let states = self.states()?;
        let variable = roles::state_of(rule);
        let (Some(&top), Some(variable)) = (states.first(), variable) else { return Ok(None) };
        let failures =
            Matcher::new(self, states.into_iter().collect()).attempt(rule, variable, top)?.failures;
        let failure =
            failures.iter().find(|failure| Some(failure.condition) == rule.conditions.get(index));
        let listed = |items: Vec<String>| match items.len() {
            0..=SHOWN => items.join(" "),
            count => format!("{} and {} more", items[..SHOWN].join(" "), count - SHOWN),
        };
        Ok(failure.and_then(|failure| match &failure.reason {
            Reason::NoAttribute(names) if names.is_empty() => Some("nothing is there".to_owned()),
            Reason::NoAttribute(names) => {
                let names = names.iter().map(|name| format!("^{name}"));
                Some(format!("there is only {}", listed(names.collect())))
            }
            Reason::OtherValues(values) => {
                let values = values.iter().map(|value| Term::Constant(value.clone()).to_string());
                Some(format!("there is only {}", listed(values.collect())))
            }
            Reason::Forbidden => Some("what must be absent is there".to_owned()),
            _ => None,
        }))
    }
}
