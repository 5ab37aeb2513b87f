//! A state's proposed operators, and their preferences.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::memory::Object;
use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};
use crate::rule::{PreferenceKind, RuleRef};
use crate::syntax::lexer::{self, Token};
use crate::syntax::statement::quote;

/// A proposed operator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proposal {
    /// The operator.
    pub operator: Object,
    /// The preferences for it, those that propose it first.
    pub preferences: Vec<Preference>,
    /// Its chance of being selected, from 0 to 1, if it is among those that the choice falls to.
    pub probability: Option<f64>,
}

impl Proposal {
    /// The rules that propose it.
    pub fn proposed_by(&self) -> impl Iterator<Item = &RuleRef> {
        let mut seen = HashSet::new();
        let proposing = self.preferences.iter().filter(|preference| preference.kind.proposes());
        proposing.map(|preference| &preference.rule).filter(move |rule| seen.insert(&rule.name))
    }

    /// The rules that reject or prohibit it.
    pub fn rejected_by(&self) -> impl Iterator<Item = &RuleRef> {
        let against = [PreferenceKind::Reject, PreferenceKind::Prohibit];
        let rejecting =
            self.preferences.iter().filter(move |preference| against.contains(&preference.kind));
        rejecting.map(|preference| &preference.rule)
    }
}

/// A preference for an operator. It displays as it is written after the operator: `+`, `> O2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Preference {
    /// What it says.
    pub kind: PreferenceKind,
    /// The other operator, or the number, that it names.
    pub referent: Option<Value>,
    /// The rule that made it.
    pub rule: RuleRef,
}

impl fmt::Display for Preference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.symbol())?;
        match &self.referent {
            Some(referent) => write!(f, " {referent}"),
            None => Ok(()),
        }
    }
}

impl Agent {
    /// The operators that are proposed in a state, in the order of their identifiers.
    ///
    /// # Errors
    /// If there is no such identifier.
    pub fn proposals(&self, state: Identifier) -> Result<Vec<Proposal>> {
        let printed = self.host(&format!("preferences {state} operator --names"))?;
        let mut operators: BTreeMap<_, (Vec<Preference>, _)> = BTreeMap::new();
        for Entry { words, percentage, rule } in entries(&printed) {
            // Before the operator may stand a heading, and after the referent stands its support.
            let start = words.windows(2).position(|pair| {
                Identifier::parse(pair[0]).is_some()
                    && PreferenceKind::parse(pair[1], false).is_some()
            });
            let Some([id, symbol, next, ..]) = start.map(|start| &words[start..]) else { continue };
            let Some(id) = Identifier::parse(id) else { continue };
            let (preferences, probability) = operators.entry(id).or_default();
            let referent = (!next.starts_with(':')).then(|| {
                Identifier::parse(next).map_or_else(|| Token::Word(next).constant(), Value::Id)
            });
            if *next == "=" {
                *probability = percentage.map(|percentage| percentage / 100.0);
            } else if let Some(kind) = PreferenceKind::parse(symbol, referent.is_some()) {
                preferences.push(Preference { kind, referent, rule: self.rule_ref(&rule) });
            }
        }
        let proposed = operators.into_iter().filter(|(_, (preferences, _))| {
            preferences.iter().any(|preference| preference.kind.proposes())
        });
        let proposals = proposed.map(|(id, (preferences, probability))| {
            Ok(Proposal { operator: self.object(id)?, preferences, probability })
        });
        proposals.collect()
    }

    /// The rules that propose a constant, rather than an object, as a state's operator.
    pub(crate) fn constant_proposers(
        &self,
        state: Identifier,
        constant: &Value,
    ) -> Result<Vec<RuleRef>> {
        let printed = self.host(&format!("preferences {state} operator --names"))?;
        let proposes_it =
            |pair: &[&str]| pair[1] == "+" && Token::Word(pair[0]).constant() == *constant;
        let entries = entries(&printed).into_iter();
        Ok(self.rules_of(entries.filter(|entry| entry.words.windows(2).any(proposes_it))))
    }

    /// The rules whose preferences hold up an object's elements, or those of one attribute.
    pub(crate) fn makers(
        &self,
        object: Identifier,
        attribute: Option<&str>,
    ) -> Result<Vec<RuleRef>> {
        let which = attribute.map_or("--object".to_owned(), |name| quote(&lexer::barred(name)));
        match self.host(&format!("preferences {object} {which} --names")) {
            // Input has no preferences, and Soar takes that for an error.
            Err(Error::Command(_)) => Ok(Vec::new()),
            printed => Ok(self.rules_of(entries(&printed?).into_iter())),
        }
    }

    fn rules_of<'e>(&self, entries: impl Iterator<Item = Entry<'e>>) -> Vec<RuleRef> {
        let names: BTreeSet<_> = entries.map(|entry| entry.rule).collect();
        names.iter().map(|name| self.rule_ref(name)).collect()
    }
}

/// One preference as Soar lists it: `O3 (name) > O1 (name) :I From rule`, or
/// `O3 (name) + = 0.5 :I (80.20%) From rule`.
#[derive(Default)]
struct Entry<'a> {
    /// What stands outside parentheses, before `From`.
    words: Vec<&'a str>,
    percentage: Option<f64>,
    rule: String,
}

fn entries(printed: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let mut entry = Entry::default();
    let mut depth = 0;
    let mut tokens = lexer::tokens(printed);
    while let Some(token) = tokens.next() {
        match token {
            Token::Word("(") => depth += 1,
            Token::Word(")") => depth -= 1,
            Token::Word(word) if depth > 0 => {
                let number = word.strip_suffix('%').and_then(|number| number.parse().ok());
                entry.percentage = number.filter(|number: &f64| number.is_finite());
            }
            Token::Word("From") => {
                entry.rule = tokens.next().map(|rule| rule.text().to_owned()).unwrap_or_default();
                entries.push(std::mem::take(&mut entry));
            }
            Token::Word(word) => entry.words.push(word),
            Token::Quoted(_) => {}
        }
    }
    entries
}
