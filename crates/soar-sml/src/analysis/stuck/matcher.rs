//! Matching one rule in one state.
//!
//! The kernel's `matches` adds up all states, stops at the first failure, and does not say what it
//! found instead. This goes through the same conditions against the same working memory, and does.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::discriminant;
use std::rc::Rc;

use super::report::Reason;
use crate::error::Result;
use crate::inspect::Wme;
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};
use crate::rule::{Condition, Pattern, Relation, Rule, Term, Test};
use crate::syntax::lexer::Token;

/// Elements looked at for one rule, before leaving it to the kernel.
const EFFORT: usize = 100_000;
/// The same for all rules together, since nothing else limits the time of a diagnosis.
const TOTAL_EFFORT: usize = 200 * EFFORT;

type Bindings<'r> = BTreeMap<&'r str, Value>;

pub(super) struct Failure<'r> {
    pub(super) condition: &'r Condition,
    pub(super) reason: Reason,
    /// One of the objects that it was tried on.
    pub(super) object: Option<Identifier>,
}

pub(super) struct Matcher<'a> {
    agent: &'a Agent,
    states: Vec<Identifier>,
    memory: HashMap<Identifier, Rc<[Wme]>>,
    effort_left: usize,
    /// What is left for the rules after this one.
    reserve: usize,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(agent: &'a Agent, states: Vec<Identifier>) -> Self {
        Self { agent, states, memory: HashMap::new(), effort_left: 0, reserve: TOTAL_EFFORT }
    }

    /// The conditions that fail when `variable` is `state`. Each is set aside, along with those
    /// that depend on it, so that the rest can be tried.
    pub(super) fn failures<'r>(
        &mut self,
        rule: &'r Rule,
        variable: &'r str,
        state: Identifier,
    ) -> Result<Vec<Failure<'r>>> {
        if rule.unbound_objects().next().is_some() {
            return self.kernels_failure(rule);
        }
        let total = self.reserve + self.effort_left;
        self.effort_left = EFFORT.min(total);
        self.reserve = total - self.effort_left;
        let mut partial = vec![Bindings::from([(variable, Value::Id(state))])];
        let (mut failures, mut lost) = (Vec::new(), HashSet::new());
        for condition in &rule.conditions {
            let variables = || condition.patterns().into_iter().flat_map(Pattern::variables);
            if !variables().any(|variable| lost.contains(variable)) {
                let extended = self.extend(&partial, condition)?;
                if self.effort_left == 0 {
                    return self.kernels_failure(rule);
                } else if !extended.is_empty() {
                    partial = extended;
                    continue;
                }
                let id = condition.patterns().first().and_then(|pattern| pattern.id_variable());
                let object = id.and_then(|id| partial[0].get(id)?.as_id());
                failures.push(Failure {
                    condition,
                    reason: self.reason(&partial, condition)?,
                    object,
                });
            }
            lost.extend(variables().filter(|variable| !partial[0].contains_key(variable)));
        }
        Ok(failures)
    }

    fn kernels_failure<'r>(&self, rule: &'r Rule) -> Result<Vec<Failure<'r>>> {
        let first = self.agent.matches(&rule.name)?.first_failing;
        let condition = first.and_then(|index| rule.conditions.get(index));
        let failure = condition.map(|condition| {
            let unbound = rule.unbound_objects().find(|(other, _)| std::ptr::eq(*other, condition));
            let reason =
                unbound.map_or(Reason::Unexamined, |(_, id)| Reason::Unbound(id.to_owned()));
            Failure { condition, reason, object: None }
        });
        Ok(Vec::from_iter(failure))
    }

    fn extend<'r>(
        &mut self,
        partial: &[Bindings<'r>],
        condition: &'r Condition,
    ) -> Result<Vec<Bindings<'r>>> {
        let mut extended = Vec::new();
        for bindings in partial {
            let forbidden = match condition {
                Condition::Present(pattern) => {
                    extended.extend(self.fits(bindings, pattern)?);
                    continue;
                }
                Condition::Absent(pattern) => self.fits(bindings, pattern)?,
                Condition::NotAll(conditions) => {
                    let start = vec![bindings.clone()];
                    conditions.iter().try_fold(start, |inner, next| self.extend(&inner, next))?
                }
            };
            extended.extend(forbidden.is_empty().then(|| bindings.clone()));
        }
        Ok(extended)
    }

    fn fits<'r>(
        &mut self,
        bindings: &Bindings<'r>,
        pattern: &'r Pattern,
    ) -> Result<Vec<Bindings<'r>>> {
        let mut fits = Vec::new();
        for wmes in self.objects(bindings, pattern)? {
            self.effort_left = self.effort_left.saturating_sub(wmes.len());
            for wme in wmes.iter().filter(|_| self.effort_left > 0) {
                fits.extend(
                    with_attribute(bindings, pattern, wme)
                        .and_then(|bindings| pass(bindings, &pattern.value, &wme.value)),
                );
            }
        }
        Ok(fits)
    }

    fn reason(&mut self, partial: &[Bindings<'_>], condition: &Condition) -> Result<Reason> {
        let Some(pattern) = condition.present() else { return Ok(Reason::Forbidden) };
        let (mut attributes, mut values) = (BTreeSet::new(), BTreeMap::new());
        for bindings in partial {
            for wme in self.objects(bindings, pattern)?.iter().flat_map(|wmes| wmes.iter()) {
                if with_attribute(bindings, pattern, wme).is_some() {
                    values.insert(wme.value.to_string(), wme.value.clone());
                } else if wme.acceptable == pattern.acceptable {
                    attributes.insert(wme.attribute.clone());
                }
            }
        }
        Ok(if values.is_empty() {
            Reason::NoAttribute(attributes.into_iter().collect())
        } else {
            Reason::OtherValues(values.into_values().collect())
        })
    }

    /// The elements of each object that a pattern could be about.
    fn objects(&mut self, bindings: &Bindings<'_>, pattern: &Pattern) -> Result<Vec<Rc<[Wme]>>> {
        let mut ids = match pattern.id_variable().and_then(|variable| bindings.get(variable)) {
            Some(bound) => Vec::from_iter(bound.as_id()),
            None => self.states.clone(),
        };
        ids.retain(|id| !pattern.is_state || self.states.contains(id));
        ids.into_iter().map(|id| self.wmes(id)).collect()
    }

    pub(super) fn wmes(&mut self, id: Identifier) -> Result<Rc<[Wme]>> {
        if !self.memory.contains_key(&id) {
            self.memory.insert(id, self.agent.wmes(id)?.into());
        }
        Ok(Rc::clone(&self.memory[&id]))
    }
}

/// The bindings with which an element passes all of a pattern's tests but those on its value.
fn with_attribute<'r>(
    bindings: &Bindings<'r>,
    pattern: &'r Pattern,
    wme: &Wme,
) -> Option<Bindings<'r>> {
    if wme.acceptable != pattern.acceptable
        || pattern.attribute_name().is_some_and(|name| name != wme.attribute)
    {
        return None;
    }
    let bindings = pass(bindings.clone(), &pattern.id, &Value::Id(wme.id))?;
    // The kernel does not report an attribute's type, so it is taken for what it looks like.
    let attribute = match (pattern.attribute_name(), Identifier::parse(&wme.attribute)) {
        (Some(name), _) => Value::String(name.to_owned()),
        (None, Some(id)) if id.to_string() == wme.attribute => Value::Id(id),
        (None, _) => Token::Word(&wme.attribute).constant(),
    };
    pass(bindings, &pattern.attribute, &attribute)
}

fn pass<'r>(mut bindings: Bindings<'r>, tests: &'r [Test], symbol: &Value) -> Option<Bindings<'r>> {
    for variable in Test::variables(tests) {
        bindings.entry(variable).or_insert_with(|| symbol.clone());
    }
    let value = |term: &'r Term| match term {
        Term::Constant(value) => Some(value),
        other => bindings.get(other.as_variable()?),
    };
    let passes = tests.iter().all(|test| match test {
        Test::Is(term) => value(term) == Some(symbol),
        Test::Compare(relation, term) => value(term).is_none_or(|to| holds(*relation, symbol, to)),
        Test::OneOf(values) => values.contains(symbol),
        Test::LongTerm(_) => true,
    });
    passes.then_some(bindings)
}

fn holds(relation: Relation, left: &Value, right: &Value) -> bool {
    let order = match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Id(left), Value::Id(right)) => Some(left.cmp(right)),
        _ => left.as_number().zip(right.as_number()).and_then(|(l, r)| l.partial_cmp(&r)),
    };
    match relation {
        Relation::NotEqual => left != right,
        Relation::SameType => discriminant(left) == discriminant(right),
        Relation::Less => order.is_some_and(Ordering::is_lt),
        Relation::LessOrEqual => order.is_some_and(Ordering::is_le),
        Relation::Greater => order.is_some_and(Ordering::is_gt),
        Relation::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}
