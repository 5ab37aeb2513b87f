//! Finding the first of many patterns that a command matches, without trying them all.
//!
//! A scenario that was made from a log can have a change for each of thousands of commands.

use std::collections::{BTreeSet, HashMap, HashSet};

use soar_sml::Value;

use super::{
    Tree,
    pattern::{CommandPattern, FLOAT_PRECISION, Given},
};

/// An attribute and a value that occur somewhere in a command.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Feature(String, Detail);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Detail {
    Any,
    Int(i64),
    /// A float, as a number of steps. Floats that match are at most one step apart.
    Float(i64),
    Text(String),
}

fn steps(number: f64) -> i64 {
    (number / (2.0 * FLOAT_PRECISION)).floor() as i64
}

/// Numbered patterns, each filed under the rarest feature that it requires.
#[derive(Default)]
pub(super) struct PatternIndex {
    patterns: HashMap<usize, (CommandPattern, Feature)>,
    numbers: HashMap<Feature, BTreeSet<usize>>,
    /// How far the deepest pattern looks into a command.
    depth: usize,
}

impl PatternIndex {
    pub(super) fn new(patterns: impl Iterator<Item = (usize, CommandPattern)>) -> Self {
        let patterns: Vec<_> = patterns.collect();
        let mut counts = HashMap::<Feature, usize>::new();
        for feature in patterns.iter().flat_map(|(_, pattern)| required_features(pattern)) {
            *counts.entry(feature).or_default() += 1;
        }
        let mut index = Self::default();
        for (number, pattern) in patterns {
            let rarest = required_features(&pattern).into_iter().min_by_key(|each| counts[each]);
            let Some(feature) = rarest else { continue };
            index.depth = index.depth.max(pattern.value.as_ref().map_or(0, Tree::depth));
            index.numbers.entry(feature.clone()).or_default().insert(number);
            index.patterns.insert(number, (pattern, feature));
        }
        index
    }

    /// The lowest number of a pattern that the command matches.
    pub(super) fn first_match(&self, command: &Given<'_>) -> Option<usize> {
        if self.patterns.is_empty() {
            return None;
        }
        let matches = |number: &usize| self.patterns[number].0.matches(command);
        let features = self.features_of(command);
        let candidates = features.iter().filter_map(|feature| self.numbers.get(feature));
        candidates.filter_map(|numbers| numbers.iter().copied().find(matches)).min()
    }

    pub(super) fn remove(&mut self, number: usize) {
        if let Some((_, feature)) = self.patterns.remove(&number)
            && let Some(numbers) = self.numbers.get_mut(&feature)
        {
            numbers.remove(&number);
        }
    }

    fn features_of(&self, command: &Given<'_>) -> HashSet<Feature> {
        let mut features = HashSet::new();
        add_features(&mut features, command.name, command.value);
        let mut level = command.parameters.clone();
        let mut visited = HashSet::new();
        for depth in 1..=self.depth {
            for (name, value) in std::mem::take(&mut level) {
                add_features(&mut features, &name, &value);
                if let Value::Id(id) = value
                    && depth < self.depth
                    && visited.insert(id)
                {
                    level.extend((command.lookup)(id));
                }
            }
        }
        features
    }
}

fn add_features(features: &mut HashSet<Feature>, name: &str, value: &Value) {
    let details = match value {
        Value::Int(number) => vec![Detail::Int(*number)],
        Value::Float(number) => {
            [-1, 0, 1].map(|shift| Detail::Float(steps(*number).saturating_add(shift))).into()
        }
        Value::String(text) => vec![Detail::Text(text.clone())],
        Value::Id(_) => Vec::new(),
    };
    let details = details.into_iter().chain([Detail::Any]);
    features.extend(details.map(|detail| Feature(name.to_owned(), detail)));
}

/// What every command that matches the pattern has.
fn required_features(pattern: &CommandPattern) -> Vec<Feature> {
    let mut features = vec![Feature(pattern.name.clone(), Detail::Any)];
    let mut pending = Vec::from_iter(pattern.value.iter().map(|tree| (&pattern.name, tree)));
    while let Some((name, tree)) = pending.pop() {
        let detail = match tree {
            Tree::Int(number) => Detail::Int(*number),
            Tree::Float(number) => Detail::Float(steps(*number)),
            Tree::Text(text) => Detail::Text(text.clone()),
            Tree::Object(attributes) => {
                pending.extend(&attributes.0);
                Detail::Any
            }
            Tree::List(values) => {
                pending.extend(values.iter().map(|value| (name, value)));
                continue;
            }
        };
        features.push(Feature(name.clone(), detail));
    }
    features
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::json;
    use soar_sml::Identifier;

    use super::*;

    #[test]
    fn the_first_match_is_found_without_trying_the_other_patterns() {
        let (command, inner) = (Identifier::parse("C1").unwrap(), Identifier::parse("I1").unwrap());
        let pattern = |json| serde_json::from_value::<CommandPattern>(json).unwrap();
        let numbered =
            (0..1000).map(|n| json!({ "say": { "to": "all", "in": { "x": f64::from(n) / 7.0 } } }));
        let patterns = numbered.chain([json!("say")]).map(pattern);
        let mut index = PatternIndex::new(patterns.enumerate());
        for n in 0..1000 {
            let lookups = Cell::new(0);
            let lookup = |id| {
                lookups.set(lookups.get() + 1);
                let rounded = (f64::from(n) / 7.0 * 1e6).round() / 1e6;
                if id == inner {
                    return vec![("x".to_owned(), Value::Float(rounded))];
                }
                vec![("to".into(), Value::String("all".into())), ("in".into(), Value::Id(inner))]
            };
            let value = Value::Id(command);
            let given = Given::new("say", &value, &lookup);
            assert_eq!(index.first_match(&given), Some(n as usize));
            assert!(lookups.get() <= 3);
            index.remove(n as usize);
            assert_eq!(index.first_match(&given), Some(1000));
        }
    }
}
