//! What a rule is for, judging by its shape.

use crate::rule::{Pattern, Rule};

/// The variable for the state in which a rule proposes an operator, if it does.
pub(super) fn proposes_in(rule: &Rule) -> Option<&str> {
    let proposal = rule.additions().find(|make| make.attribute.as_str() == Some("operator"));
    proposal.map(|make| make.id.as_str())
}

/// The same, also for a rule that [forgets to propose](forgets_to_propose).
pub(super) fn means_to_propose_in(rule: &Rule) -> Option<&str> {
    let forgotten = || rule.makes().find(|make| make.attribute.as_str() == Some("operator"));
    proposes_in(rule).or_else(|| forgotten().filter(|_| forgets_to_propose(rule)).map(|it| &*it.id))
}

/// Whether a rule changes anything but the operator that it tests, as one that only prints does not.
pub(super) fn applies(rule: &Rule, selected: &Pattern) -> bool {
    rule.makes().any(|make| Some(make.id.as_str()) != selected.value_variable())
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

/// Whether a condition says what kind of state `state` is, rather than what the situation is.
pub(super) fn tells_state_apart(rule: &Rule, state: &str, pattern: &Pattern) -> bool {
    let mut path = Vec::new();
    let mut step = Some(pattern);
    while let Some(pattern) = step.filter(|_| path.len() < 3) {
        path.insert(0, pattern.attribute_name().unwrap_or_default());
        if pattern.id_variable() == Some(state) {
            return matches!(
                path[..],
                ["attribute" | "choices" | "impasse" | "item" | "name" | "problem-space"]
                    | ["problem-space", "name"]
                    | ["superstate"]
                    | ["superstate", "name" | "operator"]
                    | ["superstate", "operator", "name"]
            );
        }
        step = rule.patterns().find(|parent| parent.value_variable() == pattern.id_variable());
    }
    false
}

/// Whether a rule makes an operator and states preferences for it, but not the one that proposes it.
pub(super) fn forgets_to_propose(rule: &Rule) -> bool {
    let is_new = |variable| !rule.binds(variable);
    let mut operators = rule.makes().filter(|make| make.attribute.as_str() == Some("operator"));
    operators.any(|make| make.value.as_variable().is_some_and(is_new))
        && proposes_in(rule).is_none()
}
