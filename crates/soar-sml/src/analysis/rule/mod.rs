//! An agent's rules, as the kernel holds them.
//!
//! That is not quite as they were written. Each condition tests one element, a dotted path is a
//! chain of conditions joined by variables such as `<i*1>`, and the order is the matcher's own.

mod display;
mod learnt;
pub(crate) mod parse;
pub(crate) mod sample;
mod syntax;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::learnt::{Learnt, Omission};
pub use self::syntax::{Action, Condition, Make, Pattern, PreferenceKind, Relation, Term, Test};
use crate::error::{Error, Location, Result};
use crate::kernel::agent::Agent;
use crate::kernel::session::WATCH_RULES;
use crate::syntax::lexer;
use crate::syntax::statement::quote;

/// Everything but justifications, which come and go with the results that they support.
const LASTING: &str = "--user --defaults --chunks --template";

/// A rule's name, and where it was written. It displays as `name (file:line)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleRef {
    /// The rule's name.
    pub name: String,
    /// Where its `sp` stands; `None` if it was typed or learnt.
    pub location: Option<Location>,
}

impl fmt::Display for RuleRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        match &self.location {
            Some(location) => write!(f, " ({location})"),
            None => Ok(()),
        }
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
    /// Whether it has the flag `:default`, as the rules that come with Soar do.
    pub is_default: bool,
    /// Whether it has the flag `:interrupt`, which stops a run as soon as it matches.
    pub interrupts_on_match: bool,
    /// Whether Soar learnt it by chunking.
    pub is_chunk: bool,
    /// What must hold for it to fire.
    pub conditions: Vec<Condition>,
    /// What it then does.
    pub actions: Vec<Action>,
}

impl Rule {
    /// The rule's name and location.
    pub fn to_ref(&self) -> RuleRef {
        RuleRef { name: self.name.clone(), location: self.location.clone() }
    }

    /// Whether any of the rule's conditions, negated or not, names this attribute.
    pub fn tests_attribute(&self, attribute: &str) -> bool {
        let mut named =
            self.all_patterns().flat_map(|pattern| &pattern.attribute).flat_map(Test::wanted);
        named.any(|name| name.as_str() == Some(attribute))
    }

    /// Whether one of the rule's actions is a call of this function, such as `halt`.
    pub fn calls(&self, function: &str) -> bool {
        let is_call = |action: &Action| matches!(action, Action::Call(Term::Call(name, _)) if name == function);
        self.actions.iter().any(is_call)
    }

    /// The elements that must be present.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.conditions.iter().filter_map(Condition::present)
    }

    /// Every element that it tests, however deeply negated.
    pub(crate) fn all_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.conditions.iter().flat_map(Condition::patterns)
    }

    /// The conditions that are about an object which is neither a state nor another condition's
    /// value, each with its variable.
    pub(crate) fn unbound_objects(&self) -> impl Iterator<Item = (&Condition, &str)> {
        self.conditions.iter().filter_map(|condition| {
            let (Condition::Present(pattern) | Condition::Absent(pattern)) = condition else {
                return None;
            };
            if pattern.is_state {
                return None;
            }
            let id = pattern.id_variable()?;
            let binds = |other: &Pattern| {
                let mut bound =
                    Test::variables(&other.value).chain(Test::variables(&other.attribute));
                (other.is_state && other.id_variable() == Some(id))
                    || bound.any(|variable| variable == id)
            };
            (!self.patterns().any(binds)).then_some((condition, id))
        })
    }

    pub(crate) fn makes(&self) -> impl Iterator<Item = &Make> {
        self.actions.iter().filter_map(|action| match action {
            Action::Make(make) => Some(make),
            Action::Call(_) => None,
        })
    }

    /// The actions that add an element or propose an operator.
    pub(crate) fn additions(&self) -> impl Iterator<Item = &Make> {
        self.makes().filter(|make| make.preference.proposes())
    }

    /// Whether a condition binds this variable. If not, the actions make a new identifier of it.
    pub(crate) fn binds(&self, variable: &str) -> bool {
        self.patterns().flat_map(Pattern::variables).any(|bound| bound == variable)
    }
}

impl Agent {
    /// The names of its rules, chunks included, in alphabetical order.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn rule_names(&self) -> Result<Vec<String>> {
        let counts = self.session.firing_counts(self.name())?;
        let mut names: Vec<_> = counts.into_iter().map(|(name, _)| name).collect();
        names.sort();
        Ok(names)
    }

    /// Where the rule of that name was last defined by a file.
    pub fn rule_location(&self, name: &str) -> Option<Location> {
        self.state.definitions.borrow().location(name)
    }

    /// The name in the command that made a rule. It is the rule's own, unless a `gp` command or a
    /// template made the rule and numbered it.
    pub fn written_name(&self, rule: &str) -> String {
        self.state.definitions.borrow().written_name(rule).to_owned()
    }

    /// The lines of comment directly above a rule in its file, each with its `#`.
    pub fn comment_above(&self, rule: &str) -> Option<String> {
        self.state.definitions.borrow().comment(rule).map(str::to_owned)
    }

    /// The agent's rule of this name.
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

    pub(crate) fn rule_ref(&self, name: &str) -> RuleRef {
        RuleRef { name: name.to_owned(), location: self.rule_location(name) }
    }

    fn print_rules(&self, which: &str) -> Result<Vec<Rule>> {
        let printed = self.host(&format!("print --internal --full {which}"))?;
        let rules = parse::rules(&printed).into_iter().rev();
        let rules = rules.filter(|rule| !rule.name.starts_with(WATCH_RULES));
        Ok(rules.map(|rule| Rule { location: self.rule_location(&rule.name), ..rule }).collect())
    }
}
