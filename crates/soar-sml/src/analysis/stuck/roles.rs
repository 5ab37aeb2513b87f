//! What a rule is for, judging by its shape.

use std::collections::HashSet;

use crate::kernel::value::Value;
use crate::rule::{Make, Pattern, PreferenceKind, Rule, Test};

/// The name that agents give, by custom, to the operator that does nothing.
pub(super) const WAIT: &str = "wait";

fn operator_preferences(rule: &Rule) -> impl Iterator<Item = &Make> {
    rule.makes().filter(|make| make.attribute.as_str() == Some("operator"))
}

/// The variable for the state in which a rule proposes an operator, if it does.
pub(super) fn proposes_in(rule: &Rule) -> Option<&str> {
    let is_proposal = |make: &&Make| make.preference.proposes() && !is_proposed_already(rule, make);
    operator_preferences(rule).find(is_proposal).map(|make| make.id.as_str())
}

/// Whether a rule reaches the state with this variable from another, as from a substate.
pub(super) fn reaches_from_below(rule: &Rule, state: &str) -> bool {
    state_of(rule) != Some(state)
        && rule.patterns().any(|pattern| pattern.value_variable() == Some(state))
}

/// Whether a preference is for an operator that the rule finds proposed, as when it requires one.
fn is_proposed_already(rule: &Rule, make: &Make) -> bool {
    let mut proposed = rule.patterns().filter(|pattern| pattern.acceptable);
    proposed.any(|pattern| {
        pattern.id_variable() == Some(&make.id)
            && pattern.value_variable() == make.value.as_variable()
    })
}

/// The variable for the state in which a rule proposes an operator, or [forgets to](forgets_to_propose).
pub(super) fn means_to_propose_in(rule: &Rule) -> Option<&str> {
    if forgets_to_propose(rule) {
        return operator_preferences(rule).next().map(|make| make.id.as_str());
    }
    proposes_in(rule)
}

/// Whether a rule makes an operator and states preferences for it, but not the one that proposes it.
pub(super) fn forgets_to_propose(rule: &Rule) -> bool {
    let is_new = |variable| !rule.binds(variable);
    operator_preferences(rule).any(|make| make.value.as_variable().is_some_and(is_new))
        && proposes_in(rule).is_none()
}

/// The variable for the state among whose operators a rule chooses, if it proposes none itself.
pub(super) fn chooses_in(rule: &Rule) -> Option<&str> {
    if means_to_propose_in(rule).is_some() {
        return None;
    }
    let choice =
        operator_preferences(rule).find(|make| make.preference != PreferenceKind::Acceptable);
    choice.map(|make| make.id.as_str())
}

/// Whether a variable stands for an operator that the rule's actions state a preference for.
pub(super) fn is_operator_made(rule: &Rule, variable: &str) -> bool {
    operator_preferences(rule).any(|make| make.value.as_variable() == Some(variable))
}

/// The names that a rule gives to the operators which it makes.
pub(super) fn proposed_names(rule: &Rule) -> impl Iterator<Item = &str> {
    let namings = rule
        .makes()
        .filter(|make| make.attribute.as_str() == Some("name") && is_operator_made(rule, &make.id));
    namings.filter_map(|make| make.value.as_str())
}

/// The names that a rule wants its own state to have.
pub(super) fn tested_state_names(rule: &Rule) -> impl Iterator<Item = &str> {
    let namings = rule.patterns().filter(|pattern| pattern.attribute_name() == Some("name"));
    namings.filter(|pattern| pattern.id_variable() == state_of(rule)).flat_map(wanted_words)
}

/// Whether a rule can do nothing to get an agent out of an impasse: it only prints, or stops Soar,
/// or proposes to wait, or adds to the operator that does.
pub(super) fn only_marks_time(rule: &Rule) -> bool {
    let only_reports = rule.makes().next().is_none() && !halts(rule);
    let applies_wait = selected_operator(rule).is_some_and(|selected| !applies(rule, selected))
        && rule.patterns().flat_map(wanted_words).any(|word| word == WAIT)
        && !halts(rule);
    only_reports || applies_wait || proposed_names(rule).any(|name| name == WAIT)
}

pub(super) fn halts(rule: &Rule) -> bool {
    rule.calls("halt")
}

/// How many substates of state no-changes a rule needs in order to match.
pub(super) fn state_no_changes_tested(rule: &Rule) -> usize {
    let states_with = |attribute: &str, value: &str| -> HashSet<_> {
        let tests = |pattern: &&Pattern| {
            pattern.attribute_name() == Some(attribute)
                && wanted_words(pattern).any(|word| word == value)
        };
        rule.patterns().filter(tests).filter_map(Pattern::id_variable).collect()
    };
    let no_changes = &states_with("impasse", "no-change") | &states_with("choices", "none");
    let mut states = states_with("attribute", "state");
    if !rule.tests_attribute("operator") {
        states.extend(&no_changes - &states_with("attribute", "operator"));
    }
    states.len()
}

/// The strings that a pattern asks for as its value.
pub(super) fn wanted_words(pattern: &Pattern) -> impl Iterator<Item = &str> {
    pattern.value.iter().flat_map(Test::wanted).filter_map(Value::as_str)
}

/// Whether a rule changes anything but the operator that it tests, as one that only prints does not.
pub(super) fn applies(rule: &Rule, selected: &Pattern) -> bool {
    rule.makes().any(|make| Some(make.id.as_str()) != selected.value_variable())
}

/// Whether a rule changes an object that it did not make, other than the state that it starts from.
/// In a substate, only such a rule can return a result.
pub(super) fn may_return_result(rule: &Rule) -> bool {
    let operator = selected_operator(rule).and_then(Pattern::value_variable);
    let is_own = |id: &str| Some(id) == state_of(rule) || Some(id) == operator;
    rule.makes().any(|make| !is_own(&make.id) && rule.binds(&make.id))
}

/// The variable for the state that a rule starts from.
pub(super) fn state_of(rule: &Rule) -> Option<&str> {
    rule.patterns().find(|pattern| pattern.is_state)?.id_variable()
}

/// The condition with which a rule tests the selected operator of its own state, if it does.
pub(super) fn selected_operator(rule: &Rule) -> Option<&Pattern> {
    let is_reached = |state| rule.patterns().any(|pattern| pattern.value_variable() == state);
    rule.patterns().find(|pattern| {
        pattern.attribute_name() == Some("operator")
            && !pattern.acceptable
            && !is_reached(pattern.id_variable())
    })
}

/// The attributes that lead from `state` to a pattern's value, if there are at most three.
pub(super) fn path_from<'r>(
    rule: &'r Rule,
    state: &str,
    pattern: &'r Pattern,
) -> Option<Vec<&'r str>> {
    let mut path = Vec::new();
    let mut step = pattern;
    while path.len() < 3 {
        path.insert(0, step.attribute_name().unwrap_or_default());
        if step.id_variable() == Some(state) {
            return Some(path);
        }
        step = rule.patterns().find(|parent| parent.value_variable() == step.id_variable())?;
    }
    None
}

/// Whether a condition on this path says what kind of state it is, rather than what the situation is.
pub(super) fn tells_states_apart(path: &[&str]) -> bool {
    matches!(
        path,
        ["attribute" | "choices" | "impasse" | "item" | "name" | "problem-space" | "superstate"]
            | ["problem-space", "name"]
            | ["superstate", "name" | "operator"]
            | ["superstate", "operator", "name"]
    )
}
