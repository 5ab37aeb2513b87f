//! What looks like a slip of the pen, wherever it is among an agent's rules.
//!
//! The rule that is at fault has often done its harm long before the agent stalls, and in another
//! state. Its text may still give it away.

use std::collections::HashSet;

use eaters_wording::nearest;

use super::roles;
use crate::analysis::datamap::{self, UnusedModes};
use crate::kernel::agent::Agent;
use crate::kernel::value::Value;
use crate::rule::{Make, Pattern, PreferenceKind, Rule, Test};
use crate::schema::{Finding, FindingKind};
use crate::syntax::rule::Mention;

/// Each search for a likely spelling reads every word, so only this many are made.
const MAX_SEARCHES: usize = 500;

/// The slips in these rules, the likeliest first.
pub(super) fn find(agent: &Agent, rules: &[Rule]) -> Vec<Finding> {
    let mut slips = datamap::check(agent, rules, &HashSet::new(), UnusedModes::Reported);
    let unmade: HashSet<_> = slips.iter().map(|slip| slip.word.clone()).collect();
    let mut spelling = Spelling::of(rules);
    let objects = object_attributes(rules);
    let tables = table_attributes(rules);
    let definitions = agent.state.definitions.borrow();
    let mut places = HashSet::new();
    for rule in rules.iter().filter(|rule| !rule.is_chunk) {
        // The rules of one `gp` command share their place, and their mistakes.
        if !places.insert(rule.location.as_ref().ok_or(&rule.name)) {
            continue;
        }
        let mut found = Vec::new();
        if rule.actions.is_empty() {
            found.push(slip(FindingKind::NoAction, rule, "", "it has no actions".to_owned(), None));
        }
        if roles::forgets_to_propose(rule) {
            let message = "it makes an operator, but without the `+` that proposes it".to_owned();
            found.push(slip(FindingKind::Unproposed, rule, "", message, None));
        }
        for make in rule.makes() {
            if !adds_to_table(rule, make, &tables) {
                found.extend(spelling.untested_word(rule, make));
            }
            found.extend(unbound_value(rule, make, &objects));
        }
        for mut slip in found {
            let is_attribute = slip.kind == FindingKind::UnknownAttribute;
            let mention = Mention { word: &slip.word, is_attribute, in_actions: true };
            slip.location = definitions.locate(&rule.name, mention);
            slips.push(slip);
        }
    }
    slips.dedup();
    // What is missing from one rule is missed by many, so each message comes once before any comes again.
    let mut messages = HashSet::new();
    let words: HashSet<_> = slips.iter().map(|slip| slip.word.clone()).collect();
    let mut ranked = Vec::new();
    for slip in slips {
        let is_repeat = !messages.insert(slip.message.clone());
        let meant = slip.suggestion.as_deref().map(|meant| meant.trim_start_matches('^'));
        // Two slips that point to each other are the surest sign of a typo.
        let is_sure = matches!(slip.kind, FindingKind::NoAction | FindingKind::Unproposed)
            || meant.is_some_and(|meant| words.contains(meant));
        ranked.push(((is_repeat, !is_sure, meant.is_none()), slip));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, slip)| without_guess(slip, &unmade)).collect()
}

/// Of a word that is only made and a near one that is only tested, either may be the typo. So the
/// rule that makes the first is not told to change it to the second, which is among `unmade`.
fn without_guess(mut slip: Finding, unmade: &HashSet<String>) -> Finding {
    let is_unmade = |meant: &mut String| unmade.contains(meant.trim_start_matches('^'));
    if let Some(other) = slip.suggestion.take_if(is_unmade) {
        slip.message += &format!(", though one tests {other}, so one of the two may be misspelt");
    }
    slip
}

fn slip(
    kind: FindingKind,
    rule: &Rule,
    word: &str,
    message: String,
    suggestion: Option<String>,
) -> Finding {
    Finding {
        kind,
        rule: rule.name.clone(),
        location: None,
        word: word.to_owned(),
        message,
        suggestion,
    }
}

/// The words that conditions test.
struct Spelling<'a> {
    attributes: HashSet<&'a str>,
    values: HashSet<&'a str>,
    searches_left: usize,
}

impl<'a> Spelling<'a> {
    fn of(rules: &'a [Rule]) -> Self {
        let words = |tests: fn(&Pattern) -> &[Test]| {
            let patterns = rules.iter().flat_map(Rule::all_patterns);
            patterns.flat_map(tests).flat_map(Test::named).filter_map(Value::as_str)
        };
        Self {
            attributes: words(|pattern| &pattern.attribute).chain(["operator"]).collect(),
            values: words(|pattern| &pattern.value).collect(),
            searches_left: MAX_SEARCHES,
        }
    }

    /// A word of an action that no rule tests, though one tests nearly the same.
    fn untested_word(&mut self, rule: &Rule, make: &Make) -> Option<Finding> {
        let attribute = make.attribute.as_str()?;
        let (kind, word, caret, tested) = if self.attributes.contains(attribute) {
            (FindingKind::UnknownValue, make.value.as_str()?, "", &self.values)
        } else {
            (FindingKind::UnknownAttribute, attribute, "^", &self.attributes)
        };
        if self.attributes.contains(word) || self.values.contains(word) {
            return None;
        }
        self.searches_left = self.searches_left.checked_sub(1)?;
        let meant = nearest(word, tested.iter().copied())
            .filter(|meant| !datamap::are_siblings(word, meant))?;
        Some(slip(
            kind,
            rule,
            word,
            format!("no rule tests {caret}{word}"),
            Some(format!("{caret}{meant}")),
        ))
    }
}

/// The attributes whose values some rule uses as a table, by looking up an attribute that another of
/// its conditions supplies, as in `^direction-map.<facing>`. No rule need spell out a table's keys.
fn table_attributes(rules: &[Rule]) -> HashSet<&str> {
    let mut attributes = HashSet::new();
    for rule in rules {
        let holders = |variable| {
            rule.all_patterns().filter(move |pattern| pattern.value_variable() == Some(variable))
        };
        for look_up in rule.all_patterns() {
            let has_key = Test::variables(&look_up.attribute).any(|key| holders(key).count() > 0);
            if has_key && let Some(table) = look_up.id_variable() {
                attributes.extend(holders(table).filter_map(Pattern::attribute_name));
            }
        }
    }
    attributes
}

/// Whether an action adds to an object that its rule has as the value of one of the `tables`, or as
/// a row of such an object.
fn adds_to_table(rule: &Rule, make: &Make, tables: &HashSet<&str>) -> bool {
    let is_table = |object: &str| {
        let makers = rule.makes().filter(|other| other.value.as_variable() == Some(object));
        let made_as = makers.filter_map(|other| other.attribute.as_str());
        let holders = rule.patterns().filter(|pattern| pattern.value_variable() == Some(object));
        made_as.chain(holders.filter_map(Pattern::attribute_name)).any(|name| tables.contains(name))
    };
    let mut owners = rule.makes().filter(|other| other.value.as_variable() == Some(&make.id));
    is_table(&make.id) || owners.any(|owner| is_table(&owner.id))
}

/// The attributes whose values some rule takes for objects, by looking into them or adding to them.
fn object_attributes(rules: &[Rule]) -> HashSet<&str> {
    let mut attributes = HashSet::new();
    for rule in rules {
        let tested = rule.all_patterns().filter_map(Pattern::id_variable);
        let objects: HashSet<_> = tested.chain(rule.makes().map(|make| make.id.as_str())).collect();
        for pattern in rule.all_patterns() {
            if pattern.value_variable().is_some_and(|value| objects.contains(value)) {
                attributes.extend(pattern.attribute_name());
            }
        }
    }
    attributes
}

/// A variable that an action has as its value and that nothing binds, if the rest of the rule spells
/// it a little otherwise, or if its attribute is not one of those that hold `objects`.
fn unbound_value(rule: &Rule, make: &Make, objects: &HashSet<&str>) -> Option<Finding> {
    let variable = make.value.as_variable()?;
    let is_used_again = |other: &Make| {
        other.id == variable || (other.value == make.value && other.attribute != make.attribute)
    };
    if rule.binds(variable) || rule.makes().any(is_used_again) {
        return None;
    }
    // A new, empty object on the output link is a command with no arguments. A game that has no such
    // command says so itself.
    let is_link = |pattern: &Pattern| {
        pattern.attribute_name() == Some("output-link")
            && pattern.value_variable() == Some(&make.id)
    };
    if make.preference == PreferenceKind::Acceptable && rule.patterns().any(is_link) {
        return None;
    }
    // A long list of new objects, such as the squares of a map, is made on purpose.
    let is_in_same_list = |other: &&Make| other.id == make.id && other.attribute == make.attribute;
    if rule.makes().filter(is_in_same_list).nth(3).is_some() {
        return None;
    }
    let name = |variable: &str| variable.trim_matches(['<', '>']).to_owned();
    let written = name(variable);
    let is_near = |other: &&str| {
        let other = name(other);
        let differs_at_end = written.len().abs_diff(other.len()) == 1
            && (written.starts_with(&other) || other.starts_with(&written));
        differs_at_end || nearest(&written, [other.as_str()]).is_some()
    };
    let known = rule.patterns().flat_map(Pattern::variables);
    let meant = known.chain(rule.makes().map(|other| other.id.as_str())).find(is_near);
    let may_be_object =
        make.attribute.as_str().is_none_or(|name| name == "operator" || objects.contains(name));
    if meant.is_none() && (may_be_object || rule.is_default) {
        return None;
    }
    let message = format!("no condition binds {variable}, so it stands for a new, empty object");
    Some(slip(FindingKind::UnboundVariable, rule, variable, message, meant.map(str::to_owned)))
}
