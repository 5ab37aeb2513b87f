//! Holding an agent's rules against a schema.

mod actions;
mod conditions;
mod orders;

use std::collections::{HashMap, HashSet};

use self::orders::Orders;
use super::finding::{Finding, FindingKind};
use super::flow::Flow;
use super::shape::Schema;
use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::rule::sample::Sample;
use crate::rule::{Make, Rule};
use crate::syntax::rule::Mention;

/// Past this many findings, the rest are given the first line of their rules.
const LOCATED: usize = 500;

impl Schema {
    /// The mistakes that an agent's rules make about the links, by file and line. The agent need
    /// not have run, nor have any input.
    ///
    /// Objects and values are followed through whatever the rules copy them to. A condition is
    /// reported only if nothing that the environment or any rule supplies could pass it, so an
    /// agent may add attributes of its own to commands and to input.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn check(&self, agent: &Agent) -> Result<Vec<Finding>> {
        Ok(self.check_sample(agent, &agent.representative_rules()?))
    }

    pub(crate) fn check_sample(&self, agent: &Agent, sample: &Sample) -> Vec<Finding> {
        let checker = Checker::new(self, sample);
        let definitions = agent.state.definitions.borrow();
        let mut findings = Vec::new();
        for (index, rule) in sample.rules.iter().enumerate() {
            let in_conditions = checker.conditions(rule).into_iter().map(|fault| (fault, false));
            let in_actions = checker.actions(index, rule).into_iter().map(|fault| (fault, true));
            for (fault, in_actions) in in_conditions.chain(in_actions) {
                let Fault { kind, word, is_attribute, message, suggestion } = fault;
                let rule = if in_actions { checker.author(&word, rule) } else { rule };
                let location = if findings.len() < LOCATED {
                    definitions
                        .locate(&rule.name, Mention { word: &word, is_attribute, in_actions })
                } else {
                    rule.location.clone()
                };
                let rule = rule.name.clone();
                findings.push(Finding { kind, rule, location, word, message, suggestion });
            }
        }
        // The rules that one `gp` command makes share their mistakes.
        let mut seen = HashSet::new();
        findings.retain(|finding| {
            let place = finding.location.clone().ok_or_else(|| finding.rule.clone());
            seen.insert((place, finding.message.clone()))
        });
        findings.sort_by(Finding::by_location);
        findings
    }
}

struct Checker<'a> {
    schema: &'a Schema,
    /// The first rule whose actions have each word.
    authors: HashMap<&'a str, &'a Rule>,
    /// The values that rules give to `^name`.
    names: HashSet<&'a str>,
    flow: Flow<'a>,
    orders: Orders<'a>,
}

/// A finding that has yet to be given its place.
struct Fault {
    kind: FindingKind,
    /// The offending attribute or value.
    word: String,
    is_attribute: bool,
    message: String,
    suggestion: Option<String>,
}

impl Fault {
    fn attribute(kind: FindingKind, name: &str, message: String, meant: Option<&str>) -> Self {
        let suggestion = meant.map(|meant| format!("^{meant}"));
        Self { kind, word: name.to_owned(), is_attribute: true, message, suggestion }
    }

    fn value(word: String, message: String, meant: Option<&str>) -> Self {
        let suggestion = meant.map(str::to_owned);
        Self { kind: FindingKind::UnknownValue, word, is_attribute: false, message, suggestion }
    }
}

impl<'a> Checker<'a> {
    fn new(schema: &'a Schema, sample: &'a Sample) -> Self {
        let mut authors = HashMap::new();
        let mut names = HashSet::new();
        for rule in &sample.rules {
            for word in rule.makes().flat_map(Make::words) {
                authors.entry(word).or_insert(rule);
            }
            let naming = rule.makes().filter(|make| make.attribute.as_str() == Some("name"));
            names.extend(naming.filter_map(|make| make.value.as_str()));
        }
        let flow = Flow::of(schema, sample);
        let orders = Orders::of(schema, &flow, &sample.rules);
        Self { schema, authors, names, flow, orders }
    }

    /// The rule that wrote a word which `rule` puts on the output link, perhaps only by copying it.
    fn author(&self, word: &str, rule: &'a Rule) -> &'a Rule {
        let is_own = rule.makes().flat_map(Make::words).any(|own| own == word);
        if is_own { rule } else { self.authors.get(word).unwrap_or(&rule) }
    }
}
