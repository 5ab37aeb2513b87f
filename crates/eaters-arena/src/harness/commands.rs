//! Looking for commands on the output link.

use std::{collections::VecDeque, fmt};

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Command, Identifier, Result, Value, rule::Term};

use super::{Attributes, Harness, Tree};

/// How many of the latest commands are kept, to show in a failure.
const SHOWN_COMMANDS: usize = 8;
/// How deep each is shown, and how many attributes of each object. Commands may have cycles.
const SHOWN_DEPTH: usize = 2;
const SHOWN_ATTRIBUTES: usize = 8;
/// Soar reports a float on the output link to six decimals.
const FLOAT_PRECISION: f64 = 1e-6;

/// Gives the attributes of an object.
type Lookup<'a> = &'a dyn Fn(Identifier) -> Vec<(String, Value)>;

/// A command's name, as in `"move"`, or that and what it must have, as in
/// `{ move = { direction = "north" } }`. It may have more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Tree", into = "Tree")]
pub struct CommandPattern {
    name: String,
    value: Option<Tree>,
}

impl TryFrom<Tree> for CommandPattern {
    type Error = &'static str;

    fn try_from(tree: Tree) -> std::result::Result<Self, Self::Error> {
        let is_name = |name: &str| !name.is_empty() && !name.contains([' ', '^', '.', '(']);
        let pattern = match tree {
            Tree::Text(name) if is_name(&name) => Some(Self { name, value: None }),
            Tree::Object(Attributes(mut only)) if only.len() == 1 => {
                let command = only.pop_first().filter(|(_, it)| !matches!(it, Tree::List(_)));
                command.map(|(name, value)| Self { name, value: Some(value) })
            }
            _ => None,
        };
        pattern.ok_or(r#"give one command, as in "move" or { move = { direction = "north" } }"#)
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
    pub(super) fn matches(&self, name: &str, value: &Value, lookup: Lookup<'_>) -> bool {
        self.name == name && self.value.as_ref().is_none_or(|tree| fits(tree, value, lookup))
    }
}

fn fits(tree: &Tree, value: &Value, lookup: Lookup<'_>) -> bool {
    match (tree, value) {
        (Tree::Int(wanted), Value::Int(number)) => wanted == number,
        (Tree::Float(wanted), Value::Float(number)) => (wanted - number).abs() <= FLOAT_PRECISION,
        (Tree::Text(wanted), Value::String(text)) => wanted == text,
        (Tree::Object(wanted), Value::Id(id)) => {
            let actual = lookup(*id);
            wanted.0.iter().all(|(name, tree)| {
                let values = || actual.iter().filter(|it| it.0 == *name).map(|it| &it.1);
                match tree.values() {
                    [] => values().next().is_none(),
                    all => all.iter().all(|tree| values().any(|value| fits(tree, value, lookup))),
                }
            })
        }
        _ => false,
    }
}

fn describe(name: &str, value: &Value, depth: usize, lookup: Lookup<'_>) -> String {
    let Some(id) = value.as_id().filter(|_| depth > 0) else {
        return format!("^{name} {}", Term::Constant(value.clone()));
    };
    let mut attributes = lookup(id);
    attributes.sort_by(|a, b| a.0.cmp(&b.0));
    let shown = attributes.iter().take(SHOWN_ATTRIBUTES);
    let mut parts: Vec<_> = shown.map(|it| describe(&it.0, &it.1, depth - 1, lookup)).collect();
    parts.extend((attributes.len() > SHOWN_ATTRIBUTES).then(|| "...".to_owned()));
    format!("^{name} ({})", parts.join(" "))
}

/// What was seen of an agent's commands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandsSeen {
    /// How many it gave.
    pub count: u64,
    /// How many of [`Harness::commands`] were among them, in order.
    pub matched: usize,
    /// The first that was one of [`Harness::never_commands`].
    pub forbidden: Option<String>,
    /// The last few.
    pub latest: VecDeque<String>,
}

impl CommandsSeen {
    /// Adds the commands of one decision. Their order is Soar's accident, so any will do.
    fn add(&mut self, harness: &Harness, commands: &[(&str, &Value)], lookup: Lookup<'_>) {
        let fits = |pattern: usize, command: usize| {
            let (name, value) = commands[command];
            harness.commands.get(pattern).is_some_and(|it| it.matches(name, value, lookup))
        };
        let mut patterns = vec![None; commands.len()];
        while assign(self.matched, &mut patterns, &mut vec![false; commands.len()], &fits) {
            self.matched += 1;
        }
        for (name, value) in commands {
            let text = describe(name, value, SHOWN_DEPTH, lookup);
            self.count += 1;
            if harness.never_commands.iter().any(|it| it.matches(name, value, lookup)) {
                self.forbidden.get_or_insert_with(|| text.clone());
            }
            if self.latest.len() == SHOWN_COMMANDS {
                self.latest.pop_front();
            }
            self.latest.push_back(text);
        }
    }
}

/// Gives a pattern a command of its own, if need be by moving an earlier pattern to another.
/// `patterns` says which has each command.
fn assign(
    pattern: usize,
    patterns: &mut [Option<usize>],
    tried: &mut [bool],
    fits: &dyn Fn(usize, usize) -> bool,
) -> bool {
    let found = (0..patterns.len()).find(|&command| {
        fits(pattern, command)
            && !std::mem::replace(&mut tried[command], true)
            && patterns[command].is_none_or(|holder| assign(holder, patterns, tried, fits))
    });
    found.map(|command| patterns[command] = Some(pattern)).is_some()
}

#[derive(Default)]
pub(super) struct CommandLog {
    seen: CommandsSeen,
    /// The input link's generation, since time tags start again with each, and the next time tag.
    next: (u64, u64),
}

impl CommandLog {
    fn next_timetag(&self, agent: &Agent) -> u64 {
        if self.next.0 == agent.input().generation() { self.next.1 } else { 0 }
    }

    /// Notes the new commands, and leaves them for the game to read too.
    pub(super) fn read(&mut self, agent: &Agent, harness: &Harness) -> Vec<Command> {
        let output = agent.output();
        let commands = output.commands_from(self.next_timetag(agent));
        let given = Vec::from_iter(commands.iter().map(|it| (it.name(), it.value())));
        self.seen.add(harness, &given, &|id| output.attributes(id));
        if let Some(last) = commands.last() {
            self.next = (agent.input().generation(), last.timetag() + 1);
        }
        commands
    }

    /// Adds the commands of a decision that halted, and so had no output phase to report them.
    pub(super) fn finish(&self, agent: &Agent, harness: &Harness) -> Result<CommandsSeen> {
        let mut seen = self.seen.clone();
        if !agent.is_halted() || (harness.commands.is_empty() && harness.never_commands.is_empty())
        {
            return Ok(seen);
        }
        let elements = |id| agent.memory(id, 1, usize::MAX).map(|it| it.wmes).unwrap_or_default();
        let lookup = |id| elements(id).into_iter().map(|it| (it.attribute, it.value)).collect();
        let child = |id: Option<Identifier>, name: &str| {
            elements(id?).into_iter().find(|it| it.attribute == name)?.value.as_id()
        };
        let top = agent.goals()?.next().transpose()?.map(|goal| goal.state);
        let mut last = child(child(top, "io"), "output-link").map(elements).unwrap_or_default();
        last.sort_by_key(|it| it.timetag);
        last.retain(|it| it.timetag >= self.next_timetag(agent));
        let given = Vec::from_iter(last.iter().map(|it| (it.attribute.as_str(), &it.value)));
        seen.add(harness, &given, &lookup);
        Ok(seen)
    }
}
