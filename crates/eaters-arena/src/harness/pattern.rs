//! Commands as a scenario describes them, and as an agent gives them.

use std::fmt;

use serde::{Deserialize, Serialize};
use soar_sml::{Identifier, Value, rule::Term};

use super::{Attributes, Tree, pairing::Pairing};
use eaters_game::{Meaning, Understand};

/// How deep a command is shown, and how many attributes of each object. Commands may have cycles.
const SHOWN_DEPTH: usize = 2;
const SHOWN_ATTRIBUTES: usize = 8;
/// Soar reports a float on the output link to six decimals.
pub(super) const FLOAT_PRECISION: f64 = 1e-6;

/// Gives the attributes of an object.
pub(super) type Lookup<'a> = &'a dyn Fn(Identifier) -> Vec<(String, Value)>;

/// A command's name, as in `"move"`, or that and what it must have, as in
/// `{ move = { direction = "north" } }`. An attribute that it names must have exactly these values.
/// The command may have other attributes too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Tree", into = "Tree")]
pub struct CommandPattern {
    pub(super) name: String,
    pub(super) value: Option<Tree>,
}

impl TryFrom<Tree> for CommandPattern {
    type Error = &'static str;

    fn try_from(tree: Tree) -> Result<Self, Self::Error> {
        const ADVICE: &str =
            r#"give one command, as in "move" or { move = { direction = "north" } }"#;
        match tree {
            Tree::Text(name) if !name.is_empty() && !name.contains([' ', '^', '.', '(']) => {
                Ok(Self { name, value: None })
            }
            Tree::Object(Attributes(mut only)) if only.len() == 1 => match only.pop_first() {
                None | Some((_, Tree::List(_))) => Err(ADVICE),
                Some((name, value)) => Ok(Self { name, value: Some(value) }),
            },
            _ => Err(ADVICE),
        }
    }
}

impl From<CommandPattern> for Tree {
    fn from(CommandPattern { name, value }: CommandPattern) -> Self {
        match value {
            Some(value) => Self::Object(Attributes([(name, value)].into())),
            None => Self::Text(name),
        }
    }
}

impl fmt::Display for CommandPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clone().into() {
            Tree::Object(attributes) => attributes.fmt(f),
            _ => write!(f, "^{}", self.name),
        }
    }
}

impl CommandPattern {
    /// The pattern in the game's own spelling, in which `Jump` to `E` is `jump` to `east`.
    pub(super) fn understood(&self, understand: Understand) -> Self {
        let mut pattern = self.clone();
        let mut none = Attributes::default();
        let Attributes(attributes) = match &mut pattern.value {
            Some(Tree::Object(attributes)) => attributes,
            _ => &mut none,
        };
        if let Some(meaning) = understand(&self.name, &self.constants()) {
            for (name, value) in meaning.parameters {
                if let Some(tree) = attributes.get_mut(name)
                    && tree.values().len() == 1
                    && let Some(constant) = Tree::from_constant(value)
                {
                    *tree = constant;
                }
            }
            pattern.name = meaning.name.to_owned();
            // A game ignores a constant in place of a command.
            pattern.value.get_or_insert(Tree::Object(Attributes::default()));
        }
        pattern
    }

    /// What a game would not read of this pattern, if there is any such thing. It is likely a slip.
    pub fn unknown_part(&self, understand: Understand) -> Option<String> {
        let parameters = self.constants();
        let Some(meaning) = understand(&self.name, &parameters) else {
            return Some(format!("^{}", self.name));
        };
        let is_read = |name: &str| meaning.parameters.iter().any(|(read, _)| *read == name);
        let (name, value) = parameters.iter().find(|(name, _)| !is_read(name))?;
        Some(format!("^{}.{name} {value}", self.name))
    }

    /// The attributes to which it gives one constant.
    fn constants(&self) -> Vec<(String, Value)> {
        let Some(Tree::Object(Attributes(attributes))) = &self.value else { return Vec::new() };
        let constant = |(name, tree): (&String, &Tree)| match tree.values() {
            [only] => Some((name.clone(), only.as_constant()?)),
            _ => None,
        };
        attributes.iter().filter_map(constant).collect()
    }

    pub(super) fn matches(&self, command: &Given<'_>) -> bool {
        if self.name != command.name {
            return false;
        }
        match (&self.value, command.value) {
            (None, _) => true,
            (Some(Tree::Object(wanted)), Value::Id(_)) => {
                has_attributes(wanted, &command.parameters, command.lookup)
            }
            (Some(wanted), value) => fits(wanted, value, command.lookup),
        }
    }
}

fn fits(tree: &Tree, value: &Value, lookup: Lookup<'_>) -> bool {
    match (tree, value) {
        (Tree::Int(wanted), Value::Int(number)) => wanted == number,
        (Tree::Float(wanted), Value::Float(number)) => (wanted - number).abs() <= FLOAT_PRECISION,
        (Tree::Text(wanted), Value::String(text)) => wanted == text,
        (Tree::Object(wanted), Value::Id(id)) => has_attributes(wanted, &lookup(*id), lookup),
        _ => false,
    }
}

fn has_attributes(wanted: &Attributes, actual: &[(String, Value)], lookup: Lookup<'_>) -> bool {
    wanted.0.iter().all(|(name, tree)| {
        let trees = tree.values();
        let values: Vec<_> = values_of(name, actual).collect();
        let fit = |tree: usize, value: usize| fits(&trees[tree], values[value], lookup);
        trees.len() == values.len() && Pairing::is_complete(values.len(), &fit)
    })
}

fn values_of<'a>(name: &str, attributes: &'a [(String, Value)]) -> impl Iterator<Item = &'a Value> {
    attributes.iter().filter(move |(attribute, _)| attribute == name).map(|(_, value)| value)
}

/// A command that an agent has given.
#[derive(Clone)]
pub(super) struct Given<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a Value,
    pub(super) parameters: Vec<(String, Value)>,
    pub(super) lookup: Lookup<'a>,
}

impl<'a> Given<'a> {
    pub(super) fn new(name: &'a str, value: &'a Value, lookup: Lookup<'a>) -> Self {
        let parameters = value.as_id().map(lookup).unwrap_or_default();
        Self { name, value, parameters, lookup }
    }

    /// The command as the game carries it out. Of several directions, a game takes only one.
    pub(super) fn as_obeyed(&self, meaning: &Meaning) -> Self {
        self.respelt(meaning, |_| true)
    }

    /// The command in the game's own spelling. An attribute with several values keeps them all.
    pub(super) fn as_understood(&self, meaning: &Meaning) -> Self {
        self.respelt(meaning, |name| values_of(name, &self.parameters).count() <= 1)
    }

    fn respelt(&self, meaning: &Meaning, replaces: impl Fn(&str) -> bool) -> Self {
        let mut command = Self { name: meaning.name, ..self.clone() };
        for (name, value) in meaning.parameters.iter().filter(|(name, _)| replaces(name)) {
            command.parameters.retain(|(attribute, _)| attribute != name);
            command.parameters.push(((*name).to_owned(), value.clone()));
        }
        command
    }

    pub(super) fn has_status(&self) -> bool {
        values_of("status", &self.parameters).next().is_some()
    }

    /// The command as the agent wrote it, in the style of a rule.
    pub(super) fn describe(&self) -> String {
        describe(self.name, self.value, SHOWN_DEPTH, self.lookup)
    }
}

fn describe(name: &str, value: &Value, depth: usize, lookup: Lookup<'_>) -> String {
    let mut attributes = match value {
        Value::Id(id) if depth > 0 => lookup(*id),
        _ => return format!("^{name} {}", Term::Constant(value.clone())),
    };
    attributes.sort_by(|(first, _), (second, _)| first.cmp(second));
    let shown = attributes.iter().take(SHOWN_ATTRIBUTES);
    let mut parts: Vec<_> =
        shown.map(|(name, value)| describe(name, value, depth - 1, lookup)).collect();
    if attributes.len() > SHOWN_ATTRIBUTES {
        parts.push("...".to_owned());
    }
    format!("^{name} ({})", parts.join(" "))
}
