//! An agent's rules, as the kernel holds them.
//!
//! That is not quite as they were written. Each condition tests one element, a dotted path is a
//! chain of conditions joined by variables such as `<i*1>`, and the order is the matcher's own.

mod display;
pub(crate) mod parse;
mod syntax;

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::syntax::{Action, Condition, Make, Pattern, PreferenceKind, Relation, Term, Test};
use crate::analysis::lexer::{self, Token};
use crate::error::{Error, Location, Result};
use crate::sml::agent::Agent;
use crate::sml::shell::loaded::LEARNT_HEADING;
use crate::sml::shell::statement::quote;

/// Everything but justifications, which come and go with the results that they support.
const LASTING: &str = "--user --defaults --chunks --template";

/// A rule's name, and where it was written. It displays as `name (file:line)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleRef {
    /// The name.
    pub name: String,
    /// Where its `sp` stands; `None` if it was typed or learnt.
    pub location: Option<Location>,
}

impl fmt::Display for RuleRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.location.iter().try_for_each(|location| write!(f, " ({location})"))
    }
}

/// A rule. It displays as an `sp` command, without its flags and documentation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rule {
    /// Its name.
    pub name: String,
    /// Where its `sp` stands; `None` if it was typed or learnt.
    pub location: Option<Location>,
    /// What must hold for it to fire.
    pub conditions: Vec<Condition>,
    /// What it then does.
    pub actions: Vec<Action>,
}

impl Rule {
    /// The elements that must be present.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.conditions.iter().filter_map(Condition::present)
    }

    pub(crate) fn makes(&self) -> impl Iterator<Item = &Make> {
        self.actions.iter().filter_map(|action| match action {
            Action::Make(make) => Some(make),
            Action::Call(_) => None,
        })
    }
}

impl Agent {
    /// The names of its rules, chunks included, in alphabetical order.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn rule_names(&self) -> Result<Vec<String>> {
        let mut names = self.names(LASTING)?;
        names.sort();
        Ok(names)
    }

    /// Where the rule of that name was last defined by a file.
    pub fn rule_location(&self, name: &str) -> Option<Location> {
        self.state.definitions.borrow().location(name)
    }

    /// One rule.
    ///
    /// # Errors
    /// If it has none of that name.
    pub fn rule(&self, name: &str) -> Result<Rule> {
        let rule = self.print_rules(&quote(&lexer::barred(name)))?.pop();
        rule.ok_or_else(|| Error::Command(format!("there is no rule named {name}")))
    }

    /// All its rules, chunks included. Those of one kind are in the order that they were defined.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.print_rules(LASTING)
    }

    /// What it has learnt, as the text of a Soar file: its reinforcement-learning rules with their
    /// present values, to six decimals, and its chunks. Source it after the agent's own files.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn learnt_rules(&self) -> Result<String> {
        let mut names = [self.names("--rl")?, self.names("--chunks")?].concat();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let mut text = format!("{LEARNT_HEADING}\n# Source this after the agent's own rules.\n");
        for name in names.iter().rev() {
            let rule = self.host(&format!("print --full {}", quote(&lexer::barred(name))))?;
            text.extend(["\n", rule.trim(), "\n"]);
        }
        Ok(text)
    }

    pub(crate) fn rule_ref(&self, name: &str) -> RuleRef {
        RuleRef { name: name.to_owned(), location: self.rule_location(name) }
    }

    fn names(&self, kinds: &str) -> Result<Vec<String>> {
        let listing = self.host(&format!("print {kinds}"))?;
        let first_words = listing.lines().filter_map(|line| lexer::tokens(line).next());
        Ok(first_words.map(|name: Token<'_>| name.text().to_owned()).collect())
    }

    fn print_rules(&self, which: &str) -> Result<Vec<Rule>> {
        let printed = self.host(&format!("print --internal --full {which}"))?;
        let rules = parse::rules(&printed).into_iter().rev();
        let located = rules.map(|(name, conditions, actions)| Rule {
            location: self.rule_location(&name),
            name,
            conditions,
            actions,
        });
        Ok(located.collect())
    }
}
