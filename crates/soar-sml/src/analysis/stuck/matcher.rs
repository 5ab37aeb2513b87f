//! Matching one rule in one state.
//!
//! The kernel's `matches` adds up all states, stops at the first failure, and does not say what it
//! found instead. This goes through the same conditions against the same working memory, and does.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::discriminant;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::report::Reason;
use crate::error::Result;
use crate::inspect::Wme;
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};
use crate::rule::{Condition, Pattern, Relation, Rule, Term, Test};
use crate::syntax::lexer::Token;

/// How many elements are looked at for one rule, before leaving it to the kernel.
const EFFORT: usize = 100_000;
/// How many elements are looked at for all rules, since nothing else limits the time of a diagnosis.
const TOTAL_EFFORT: usize = 200 * EFFORT;
/// How many elements are looked at in trying a rule's conditions again in another order.
const SECOND_EFFORT: usize = 10_000;

type Bindings<'r> = FxHashMap<&'r str, Value>;

/// What came of trying a rule. The conditions that depend on one that fails are in neither list.
#[derive(Default)]
pub(super) struct Attempt<'r> {
    pub(super) passed: Vec<&'r Condition>,
    pub(super) failures: Vec<Failure<'r>>,
}

pub(super) struct Failure<'r> {
    pub(super) condition: &'r Condition,
    pub(super) reason: Reason,
    /// One of the objects that it was tried on.
    pub(super) object: Option<Identifier>,
    /// The values that earlier conditions allow for each variable that it tests.
    pub(super) bindings: Vec<(String, Vec<Value>)>,
}

pub(super) struct Matcher<'a> {
    agent: &'a Agent,
    states: BTreeSet<Identifier>,
    memory: HashMap<Identifier, Rc<[Wme]>>,
    effort_left: usize,
    /// The effort that is left for the rules after this one.
    reserve: usize,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(agent: &'a Agent, states: BTreeSet<Identifier>) -> Self {
        Self { agent, states, memory: HashMap::new(), effort_left: 0, reserve: TOTAL_EFFORT }
    }

    /// Tries a rule with `variable` bound to `state`.
    pub(super) fn attempt<'r>(
        &mut self,
        rule: &'r Rule,
        variable: &'r str,
        state: Identifier,
    ) -> Result<Attempt<'r>> {
        let start = Bindings::from_iter([(variable, Value::Id(state))]);
        let mut tests =
            rule.all_patterns().flat_map(|pattern| pattern.id.iter().chain(&pattern.value));
        if rule.unbound_objects().next().is_some()
            || tests.any(|test| matches!(test, Test::LongTerm(_)))
        {
            return self.kernels_attempt(rule);
        }
        let in_order = Vec::from_iter(&rule.conditions);
        let Some(attempt) = self.attempt_in_order(&in_order, &start, EFFORT)? else {
            return self.kernels_attempt(rule);
        };
        if attempt.failures.is_empty() {
            return Ok(attempt);
        }
        let reordered = filters_last(rule, variable);
        if reordered == in_order {
            return Ok(attempt);
        }
        let second = self.attempt_in_order(&reordered, &start, SECOND_EFFORT)?;
        Ok(second.filter(|second| !second.failures.is_empty()).unwrap_or(attempt))
    }

    /// Tries conditions in turn. Each that fails is set aside, along with those that depend on it,
    /// so that the rest can be tried. Gives `None` if that takes more than `effort`.
    fn attempt_in_order<'r>(
        &mut self,
        conditions: &[&'r Condition],
        start: &Bindings<'r>,
        effort: usize,
    ) -> Result<Option<Attempt<'r>>> {
        let total = self.reserve + self.effort_left;
        self.effort_left = effort.min(total);
        self.reserve = total - self.effort_left;
        let mut partial = vec![start.clone()];
        let mut attempt = Attempt::default();
        let mut lost = HashSet::new();
        for &condition in conditions {
            let variables = || condition.patterns().into_iter().flat_map(Pattern::variables);
            // A condition that is not negated can bind a lost variable anew, unless it starts from it.
            let is_cut_off = match condition.present() {
                Some(pattern) => pattern
                    .id_variable()
                    .is_some_and(|id| lost.contains(id) && !partial[0].contains_key(id)),
                None => variables().any(|variable| lost.contains(variable)),
            };
            if !is_cut_off {
                let extended = self.extend(&partial, condition)?;
                if self.effort_left == 0 {
                    return Ok(None);
                } else if !extended.is_empty() {
                    partial = extended;
                    attempt.passed.push(condition);
                    continue;
                }
                attempt.failures.push(self.failure(&partial, condition)?);
            }
            lost.extend(variables().filter(|variable| !partial[0].contains_key(variable)));
        }
        Ok(Some(attempt))
    }

    fn failure<'r>(
        &mut self,
        partial: &[Bindings<'r>],
        condition: &'r Condition,
    ) -> Result<Failure<'r>> {
        let patterns = condition.patterns();
        let id = patterns.first().and_then(|pattern| pattern.id_variable());
        let reason = self.reason(partial, condition)?;
        let mut tested: BTreeSet<_> =
            patterns.iter().flat_map(|pattern| mentioned(&pattern.attribute)).collect();
        if !matches!(reason, Reason::NoAttribute(_)) {
            tested.extend(patterns.iter().flat_map(|pattern| mentioned(&pattern.value)));
        }
        let bindings = tested.into_iter().filter_map(|variable| {
            let mut distinct = BTreeMap::new();
            for value in partial.iter().filter_map(|bindings| bindings.get(variable)) {
                distinct.insert(value.to_string(), value.clone());
            }
            (!distinct.is_empty()).then(|| (variable.to_owned(), distinct.into_values().collect()))
        });
        let object = id.and_then(|id| partial[0].get(id)?.as_id());
        Ok(Failure { condition, reason, object, bindings: bindings.collect() })
    }

    /// What the kernel says of a rule, which is for all states together.
    fn kernels_attempt<'r>(&self, rule: &'r Rule) -> Result<Attempt<'r>> {
        let first = self.agent.matches(&rule.name)?.first_failing;
        let condition = first.and_then(|index| rule.conditions.get(index));
        let failure = condition.map(|condition| {
            let unbound = rule.unbound_objects().find(|(other, _)| std::ptr::eq(*other, condition));
            let reason =
                unbound.map_or(Reason::Unexamined, |(_, id)| Reason::Unbound(id.to_owned()));
            Failure { condition, reason, object: None, bindings: Vec::new() }
        });
        Ok(Attempt { passed: Vec::new(), failures: Vec::from_iter(failure) })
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
                    let mut inner = vec![bindings.clone()];
                    for next in conditions {
                        inner = self.extend(&inner, next)?;
                    }
                    inner
                }
            };
            if forbidden.is_empty() {
                extended.push(bindings.clone());
            }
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
            if self.effort_left == 0 {
                break;
            }
            for wme in wmes.iter() {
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
        let mut attributes = BTreeSet::new();
        let mut values = BTreeMap::new();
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
            None => self.states.iter().copied().collect(),
        };
        ids.retain(|id| !pattern.is_state || self.states.contains(id));
        ids.into_iter().map(|id| self.wmes(id)).collect()
    }

    pub(super) fn is_state(&self, id: Identifier) -> bool {
        self.states.contains(&id)
    }

    /// The object that a path of attributes leads to, if it leads to one.
    pub(super) fn follow(
        &mut self,
        mut object: Identifier,
        path: &[&str],
    ) -> Result<Option<Identifier>> {
        for step in path {
            let wmes = self.wmes(object)?;
            let next =
                wmes.iter().find(|wme| wme.attribute == *step).and_then(|wme| wme.value.as_id());
            let Some(next) = next else { return Ok(None) };
            object = next;
        }
        Ok(Some(object))
    }

    pub(super) fn wmes(&mut self, id: Identifier) -> Result<Rc<[Wme]>> {
        if !self.memory.contains_key(&id) {
            self.memory.insert(id, self.agent.wmes(id)?.into());
        }
        Ok(Rc::clone(&self.memory[&id]))
    }
}

/// A rule's conditions, with those that hold one variable against another put off for as long as
/// they can be, and negations last.
///
/// The kernel tries these as early as it can. In `^<way>.content food -^tried <way>`, that leaves
/// only such values of `<way>` as are no way at all, and then blames `^content` for it.
fn filters_last<'r>(rule: &'r Rule, state: &'r str) -> Vec<&'r Condition> {
    let (mut due, negations): (Vec<_>, Vec<_>) =
        rule.conditions.iter().partition(|condition| condition.present().is_some());
    let mut bound = HashSet::from([state]);
    let mut ordered = Vec::new();
    while !due.is_empty() {
        let only_binds = |pattern: &Pattern| {
            let mut tests = pattern.attribute.iter().chain(&pattern.value);
            pattern.id_variable().is_some_and(|id| bound.contains(id))
                && tests.all(|test| match test {
                    Test::Is(Term::Variable(variable)) => !bound.contains(variable.as_str()),
                    Test::Compare(_, term) => term.as_variable().is_none(),
                    _ => true,
                })
        };
        let next = due.iter().position(|condition| condition.present().is_some_and(only_binds));
        let condition = due.remove(next.unwrap_or(0));
        bound.extend(condition.patterns().into_iter().flat_map(Pattern::variables));
        ordered.push(condition);
    }
    ordered.extend(negations);
    ordered
}

/// The variables that these tests bind, or compare with.
fn mentioned(tests: &[Test]) -> impl Iterator<Item = &str> {
    tests.iter().filter_map(|test| match test {
        Test::Is(term) | Test::Compare(_, term) => term.as_variable(),
        _ => None,
    })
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
        _ => left
            .as_number()
            .zip(right.as_number())
            .and_then(|(left, right)| left.partial_cmp(&right)),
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
