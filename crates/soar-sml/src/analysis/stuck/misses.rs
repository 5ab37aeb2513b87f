//! The rules that do not match: whether each was written for the state, and how likely it is to be
//! the one at fault.

use std::collections::HashSet;

use eaters_wording::nearest;

use super::matcher::Failure;
use super::report::{Mismatch, Reason};
use super::{Diagnoser, roles};
use crate::error::Result;
use crate::inspect::Object;
use crate::kernel::value::{Identifier, Value};
use crate::rule::{Condition, Make, Pattern, PreferenceKind, Rule, RuleRef, Test};
use crate::syntax::rule::Mention;

/// For how many rules the cause is followed further back.
const FOLLOWED: usize = 24;
/// Through how many rules, one behind another, a cause is followed back.
const CHAIN: usize = 3;
/// How many of the rules that could supply an element are tried, and how many are reported.
const SUPPLIERS_TRIED: usize = 12;
const SUPPLIERS_KEPT: usize = 2;

/// A rule that does not match in the state at some level.
pub(super) struct Miss<'a> {
    pub(super) rule: &'a Rule,
    /// The rule's variable for that state.
    variable: &'a str,
    level: usize,
    /// The conditions that fail. There is at least one.
    failures: Vec<Failure<'a>>,
}

/// How sure it is that a failing condition is a mistake, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    /// It has a word that is nearly one in working memory, or a variable that nothing binds.
    Misspelt,
    /// It asks for what no rule makes.
    Unmade,
    /// Its rule has never fired.
    NeverMatched,
    /// It may well be false for now, and no more.
    Slight,
}

/// A word of a condition that looks like a typo for one in working memory.
struct Typo<'r> {
    written: &'r str,
    suggestion: String,
}

impl<'a> Diagnoser<'a> {
    /// Tries a rule with `variable` as the state at `level`. Gives `None` if it matches.
    pub(super) fn miss(
        &mut self,
        rule: &'a Rule,
        variable: &'a str,
        level: usize,
    ) -> Result<Option<Miss<'a>>> {
        let failures = self.matcher.attempt(rule, variable, self.stack[level].state)?.failures;
        Ok((!failures.is_empty()).then_some(Miss { rule, variable, level, failures }))
    }

    /// Whether a rule asks for something which this substate has, or should have, and which the top
    /// state lacks.
    pub(super) fn is_written_for_substate(
        &mut self,
        rule: &'a Rule,
        variable: &'a str,
        level: usize,
    ) -> Result<bool> {
        let here = self.matcher.attempt(rule, variable, self.stack[level].state)?;
        let miss = Miss { rule, variable, level, failures: here.failures };
        let wrong_kind: Vec<_> =
            miss.failures.iter().filter(|failure| miss.is_about_state(failure)).collect();
        if !wrong_kind.iter().all(|failure| self.is_meant_to_hold(&miss, failure)) {
            return Ok(false);
        }
        let meant = wrong_kind.iter().map(|failure| failure.condition);
        let met: Vec<_> = here.passed.iter().copied().chain(meant).collect();
        let Some(at_top) = self.miss(rule, variable, 0)? else { return Ok(false) };
        Ok(at_top.failures.iter().any(|failure| {
            let is_telling =
                failure.condition.present().is_some() || at_top.is_about_state(failure);
            is_telling && met.contains(&failure.condition)
        }))
    }

    /// Whether a test of what kind of state this is fails only by a typo, or because the state has
    /// not been given the name of the operator that it is for.
    fn is_meant_to_hold(&self, miss: &Miss<'a>, failure: &Failure<'a>) -> bool {
        let above = miss.level.checked_sub(1).and_then(|level| self.stack[level].operator.as_ref());
        let purpose = above.and_then(Object::name);
        self.typo(failure).is_some()
            || miss.wanted_state_names(failure).any(|name| Some(name) == purpose)
    }

    /// Whether a rule was plainly written for another kind of state.
    pub(super) fn is_for_another_state(&self, miss: &Miss<'a>) -> bool {
        let mut wrong_kind = miss.failures.iter().filter(|failure| miss.is_about_state(failure));
        wrong_kind.any(|failure| {
            let is_excused = self.may_be_misnamed(miss, failure)
                || self.is_meant_to_hold(miss, failure)
                || self.is_unmade(miss.rule, failure);
            !is_excused
        })
    }

    /// Whether a test of the state's name fails in a way that does not point to any other state.
    fn may_be_misnamed(&self, miss: &Miss<'a>, failure: &Failure<'a>) -> bool {
        if miss.path(failure).as_deref() != Some(&["name"]) {
            return false;
        }
        let mut wanted = miss.wanted_state_names(failure).peekable();
        match failure.reason {
            // A state that has no name may lack the very one that is wanted, unless that is a goal's.
            Reason::NoAttribute(_) if wanted.peek().is_some() => {
                wanted.any(|name| !self.operator_names.contains(name))
            }
            // To rule out one name leaves all other states.
            Reason::Forbidden
                if failure
                    .condition
                    .patterns()
                    .iter()
                    .any(|pattern| roles::wanted_words(pattern).next().is_some()) =>
            {
                true
            }
            Reason::NoAttribute(_) | Reason::Forbidden => !self.has_fired(miss.rule),
            // A name that no rule knows is as good as none.
            Reason::OtherValues(ref names) => {
                let is_known = |name: &str| {
                    self.state_names.contains(name) || self.operator_names.contains(name)
                };
                !names.iter().filter_map(Value::as_str).any(is_known)
                    && wanted.any(|name| !self.operator_names.contains(name))
            }
            _ => false,
        }
    }

    /// Whether this is one of the agent's rules. Soar lists justifications and its own work like them.
    pub(super) fn has_rule(&self, rule: &RuleRef) -> bool {
        self.firings.contains_key(&rule.name)
    }

    pub(super) fn has_fired(&self, rule: &Rule) -> bool {
        self.firings.get(&rule.name).is_some_and(|count| *count > 0)
    }

    /// Whether a rule tests for an operator by a name which is not a typo for that of any here.
    pub(super) fn is_for_another_operator(&self, miss: &Miss<'a>) -> bool {
        miss.failures.iter().any(|failure| {
            matches!(miss.path(failure).as_deref(), Some(["operator", "name"]))
                && matches!(failure.reason, Reason::OtherValues(_))
                && self.typo(failure).is_none()
        })
    }

    /// Explains each of these, the likeliest to be at fault first.
    pub(super) fn likeliest_first(&mut self, mut misses: Vec<Miss<'a>>) -> Result<Vec<Mismatch>> {
        misses.retain(|miss| !miss.rule.is_chunk);
        misses.sort_by_cached_key(|miss| {
            let is_astray = miss.failures.iter().any(|failure| miss.is_about_state(failure));
            (self.suspicion(miss), miss.rule.is_default, is_astray, miss.failures.len())
        });
        // The rules that one `gp` command or template makes share their place, and their mistakes.
        let mut places = HashSet::new();
        misses.retain(|miss| places.insert(miss.rule.location.as_ref().ok_or(&miss.rule.name)));

        let mut explained = Vec::new();
        let mut followed = HashSet::new();
        for (place, miss) in misses.iter().enumerate() {
            let chain = if place < FOLLOWED { CHAIN } else { 0 };
            explained.push(self.explain(miss, chain, &mut followed)?);
        }
        explained.sort_by_key(suspicion_of);
        Ok(explained.into_iter().map(|(_, mismatch)| mismatch).collect())
    }

    /// Explains a miss, with the rules behind what its condition finds and what it lacks, to a depth
    /// of `chain`. The rules in `followed` have been reported as suppliers already.
    fn explain(
        &mut self,
        miss: &Miss<'a>,
        chain: usize,
        followed: &mut HashSet<&'a str>,
    ) -> Result<(Suspicion, Mismatch)> {
        let failure = self.telling(miss);
        let mut suspicion = self.suspicion(miss);
        let mut mismatch = self.mismatch(miss, failure);
        if chain == 0 {
            return Ok((suspicion, mismatch));
        }
        mismatch.made_by = self.makers(miss.rule, failure, mismatch.suggestion.as_deref())?;
        if suspicion == Suspicion::Misspelt {
            return Ok((suspicion, mismatch));
        }
        let mut suppliers = Vec::new();
        for supplier in self.failing_suppliers(miss, failure)? {
            if followed.insert(&supplier.rule.name) {
                suppliers.push(self.explain(&supplier, chain - 1, followed)?);
            }
        }
        suppliers.sort_by_key(suspicion_of);
        for (behind, supplier) in suppliers.into_iter().take(SUPPLIERS_KEPT) {
            suspicion = suspicion.min(behind);
            mismatch.suppliers.push(supplier);
        }
        Ok((suspicion, mismatch))
    }

    /// The rules that made what a failing condition finds in place of what it wants.
    fn makers(
        &self,
        rule: &Rule,
        failure: &Failure<'a>,
        suggestion: Option<&str>,
    ) -> Result<Vec<RuleRef>> {
        let attribute =
            failure.condition.patterns().first().and_then(|pattern| pattern.attribute_name());
        let (Some(object), Some(attribute)) = (failure.object, attribute) else {
            return Ok(Vec::new());
        };
        let found = match failure.reason {
            Reason::NoAttribute(_) => suggestion.and_then(|meant| meant.strip_prefix('^')),
            _ => Some(attribute),
        };
        // Many rules add to a state, so they are named only if one of them must have left it out.
        if found.is_none() && self.matcher.is_state(object) && !self.is_unmade(rule, failure) {
            return Ok(Vec::new());
        }
        let mut makers = self.agent.makers(object, found)?;
        makers.retain(|maker| self.has_rule(maker));
        Ok(makers)
    }

    /// The rules that would lead to what a condition lacks, but do not match either.
    fn failing_suppliers(
        &mut self,
        miss: &Miss<'a>,
        failure: &Failure<'a>,
    ) -> Result<Vec<Miss<'a>>> {
        let Some(pattern) = failure.condition.present() else { return Ok(Vec::new()) };
        if pattern.attribute_name() == Some("operator") {
            return Ok(Vec::new());
        }
        let is_of_state = failure.object.is_some_and(|object| self.matcher.is_state(object));
        let suits = |rule: &Rule, make: &Make| {
            let is_on_operator = roles::is_operator_made(rule, &make.id);
            if is_of_state {
                rule.binds(&make.id)
            } else {
                roles::state_of(rule) != Some(&make.id) && !is_on_operator
            }
        };
        let could_supply = |rule: &&Rule| {
            rule.name != miss.rule.name
                && !rule.is_chunk
                && rule.makes().any(|make| supplies(make, pattern) && suits(rule, make))
        };
        let mut misses = Vec::new();
        for rule in self.rules.iter().filter(could_supply).take(SUPPLIERS_TRIED) {
            let Some(nearest) = self.nearest_miss(rule, miss.level, failure.object)? else {
                continue;
            };
            let is_dormant =
                nearest.failures.iter().any(|failure| nearest.is_about_selection(failure));
            if !is_dormant || self.suspicion(&nearest) == Suspicion::Misspelt {
                misses.push(nearest);
            } else if !self.has_fired(rule) {
                misses.extend(self.unfired_proposals(rule, miss.level)?);
            }
        }
        Ok(misses)
    }

    /// The rules that would propose the operator which `applier` is for, but have never fired.
    fn unfired_proposals(&mut self, applier: &Rule, level: usize) -> Result<Vec<Miss<'a>>> {
        let names: Vec<_> = applier.patterns().flat_map(roles::wanted_words).collect();
        let mut misses = Vec::new();
        for rule in self.rules {
            if !self.has_fired(rule)
                && roles::proposed_names(rule).any(|name| names.contains(&name))
            {
                misses.extend(self.nearest_miss(rule, level, None)?);
            }
        }
        Ok(misses)
    }

    /// How a rule fails in the state that it best suits, of those that could hold `object`: the one
    /// at `level`, the one above and the top one. Gives `None` if it matches there.
    pub(super) fn nearest_miss(
        &mut self,
        rule: &'a Rule,
        level: usize,
        object: Option<Identifier>,
    ) -> Result<Option<Miss<'a>>> {
        let Some(variable) = roles::state_of(rule) else { return Ok(None) };
        let levels = match self.stack.iter().position(|goal| Some(goal.state) == object) {
            Some(holder) => vec![holder],
            None => vec![level, level.saturating_sub(1), 0],
        };
        let mut misses = Vec::new();
        for level in levels {
            let Some(miss) = self.miss(rule, variable, level)? else { return Ok(None) };
            if !self.is_for_another_state(&miss) {
                misses.push(miss);
            }
        }
        Ok(misses.into_iter().min_by_key(|miss| miss.failures.len()))
    }

    /// Whether a rule fails by what looks like a mistake, or has never fired.
    pub(super) fn is_suspect(&self, miss: &Miss<'a>) -> bool {
        self.suspicion(miss) < Suspicion::Slight
    }

    /// Whether a rule fails by what looks like a mistake.
    pub(super) fn is_mistaken(&self, miss: &Miss<'a>) -> bool {
        self.suspicion(miss) < Suspicion::NeverMatched
    }

    fn suspicion(&self, miss: &Miss<'a>) -> Suspicion {
        match self.suspicion_of(miss.rule, self.telling(miss)) {
            // Default rules offer options that few agents take.
            Suspicion::Slight if !self.has_fired(miss.rule) && !miss.rule.is_default => {
                Suspicion::NeverMatched
            }
            suspicion => suspicion,
        }
    }

    fn suspicion_of(&self, rule: &Rule, failure: &Failure<'a>) -> Suspicion {
        if self.typo(failure).is_some() || matches!(failure.reason, Reason::Unbound(_)) {
            Suspicion::Misspelt
        } else if self.is_unmade(rule, failure) {
            Suspicion::Unmade
        } else {
            Suspicion::Slight
        }
    }

    /// The most suspect of a rule's failures, or else the first.
    fn telling<'m>(&self, miss: &'m Miss<'a>) -> &'m Failure<'a> {
        let failures = miss.failures.iter();
        failures
            .min_by_key(|failure| self.suspicion_of(miss.rule, failure))
            .unwrap_or(&miss.failures[0])
    }

    /// Whether a condition asks for a word that no rule makes.
    fn is_unmade(&self, rule: &Rule, failure: &Failure<'a>) -> bool {
        let Some(pattern) = failure.condition.present() else { return false };
        let words: Vec<_> = roles::wanted_words(pattern).chain(pattern.attribute_name()).collect();
        self.slips.iter().any(|slip| slip.rule == rule.name && words.contains(&slip.word.as_str()))
    }

    fn mismatch(&self, miss: &Miss<'a>, failure: &Failure<'a>) -> Mismatch {
        let rule = miss.rule;
        let typo = self.typo(failure);
        let attribute = failure.condition.patterns().last().and_then(|last| last.attribute_name());
        let word = typo.as_ref().map(|typo| typo.written).or(attribute).unwrap_or("(");
        let is_attribute = typo.as_ref().is_none_or(|typo| typo.suggestion.starts_with('^'));
        let mention = Mention { word, is_attribute, in_actions: false };
        Mismatch {
            rule: rule.name.clone(),
            location: self.agent.state.definitions.borrow().locate(&rule.name, mention),
            state: self.stack[miss.level].state,
            condition: rule.as_written(failure.condition),
            reason: failure.reason.clone(),
            bindings: failure.bindings.clone(),
            suggestion: typo.map(|typo| typo.suggestion),
            made_by: Vec::new(),
            suppliers: Vec::new(),
        }
    }

    fn typo<'r>(&self, failure: &Failure<'r>) -> Option<Typo<'r>> {
        let pattern = failure.condition.present()?;
        let (tests, mark, present): (_, _, Vec<_>) = match &failure.reason {
            Reason::NoAttribute(names) => {
                (&pattern.attribute, "^", names.iter().map(String::as_str).collect())
            }
            Reason::OtherValues(values) => {
                (&pattern.value, "", values.iter().filter_map(Value::as_str).collect())
            }
            Reason::Forbidden | Reason::Unbound(_) | Reason::Unexamined => return None,
        };
        let wanted = tests.iter().flat_map(Test::wanted).filter_map(Value::as_str);
        wanted.filter(|word| !self.vocabulary.contains(word)).find_map(|written| {
            let meant = nearest(written, present.iter().copied())?;
            Some(Typo { written, suggestion: format!("{mark}{meant}") })
        })
    }
}

impl<'a> Miss<'a> {
    /// The attributes that lead from the state to what a failing condition tests.
    fn path(&self, failure: &Failure<'a>) -> Option<Vec<&'a str>> {
        roles::path_from(self.rule, self.variable, failure.condition.patterns().last()?)
    }

    /// Whether a failing condition says what kind of state the rule is for.
    fn is_about_state(&self, failure: &Failure<'a>) -> bool {
        self.path(failure).is_some_and(|path| roles::tells_states_apart(&path))
    }

    /// Whether a failing condition is about the operator that is selected in the state.
    fn is_about_selection(&self, failure: &Failure<'a>) -> bool {
        roles::selected_operator(self.rule).is_some()
            && self.path(failure).is_some_and(|path| path[0] == "operator")
    }

    /// Whether the rule waits for an operator to be selected, or another one.
    pub(super) fn awaits_an_operator(&self) -> bool {
        self.failures.iter().any(|failure| self.is_about_selection(failure))
    }

    /// The names that a failing condition wants the state to have.
    fn wanted_state_names(&self, failure: &Failure<'a>) -> impl Iterator<Item = &'a str> {
        let is_of_state = |pattern: &&Pattern| {
            pattern.id_variable() == Some(self.variable) && pattern.attribute_name() == Some("name")
        };
        Condition::present(failure.condition)
            .filter(is_of_state)
            .into_iter()
            .flat_map(roles::wanted_words)
    }
}

/// Whether an action could add an element that a pattern accepts.
fn supplies(make: &Make, pattern: &Pattern) -> bool {
    let mut wanted = roles::wanted_words(pattern).peekable();
    let has_value = wanted.peek().is_none()
        || make.value.as_str().is_none_or(|made| wanted.any(|word| word == made));
    make.preference == PreferenceKind::Acceptable
        && make.attribute.as_str().is_some()
        && make.attribute.as_str() == pattern.attribute_name()
        && has_value
}

fn suspicion_of((suspicion, _): &(Suspicion, Mismatch)) -> Suspicion {
    *suspicion
}
