//! Input that follows a script.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Command, InputId, InputLink, InputWme, Result};

use super::{Attributes, CommandPattern, Harness, Tree};

/// A change to the input link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// When it happens.
    pub trigger: Trigger,
    /// The attributes to set. A table changes the object that is there, and anything else replaces
    /// all of an attribute's values.
    pub input: Attributes,
}

/// When a [`Change`] happens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// Before the decision with this number, from 1.
    Turn(u32),
    /// After such a command, unless an earlier change answers it.
    Command {
        /// The command.
        pattern: CommandPattern,
        /// The `^status` to give it.
        status: Option<String>,
        /// How many such commands to answer, if not all.
        times: Option<u32>,
    },
}

pub(super) struct ScriptedInput {
    /// The link as it has been built, unless it has not.
    root: Option<Object>,
    /// The turns and indices of the timed changes still to come, the next one last.
    timed: Vec<(u32, usize)>,
    /// For each change, how many commands it has answered.
    answers: Vec<u32>,
}

impl ScriptedInput {
    pub(super) fn new(changes: &[Change]) -> Self {
        let turn = |(change, index): (&Change, usize)| match change.trigger {
            Trigger::Turn(turn) => Some((turn, index)),
            Trigger::Command { .. } => None,
        };
        let mut timed: Vec<_> = changes.iter().zip(0..).filter_map(turn).collect();
        timed.sort_by(|a, b| b.cmp(a));
        Self { root: None, timed, answers: vec![0; changes.len()] }
    }

    pub(super) fn has_more_turns(&self) -> bool {
        !self.timed.is_empty()
    }

    pub(super) fn advance(&mut self, agent: &Agent, harness: &Harness, turn: u32) -> Result<()> {
        self.root(agent, harness)?;
        while let Some((_, index)) = self.timed.pop_if(|(due, _)| *due <= turn) {
            self.root(agent, harness)?.set(agent.input(), &harness.changes[index].input)?;
        }
        Ok(())
    }

    /// Makes the first change that answers a command, and says whether there is one.
    pub(super) fn answer(
        &mut self,
        agent: &Agent,
        harness: &Harness,
        command: &Command,
    ) -> Result<bool> {
        for (index, change) in harness.changes.iter().enumerate() {
            if let Trigger::Command { pattern, status, times } = &change.trigger
                && times.is_none_or(|times| self.answers[index] < times)
                && pattern
                    .matches(command.name(), command.value(), &|id| agent.output().attributes(id))
            {
                self.answers[index] = self.answers[index].saturating_add(1);
                status.iter().try_for_each(|status| agent.output().add_status(command, status))?;
                self.root(agent, harness)?.set(agent.input(), &change.input)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An init empties the link, which then starts again from the first input.
    fn root(&mut self, agent: &Agent, harness: &Harness) -> Result<&mut Object> {
        let link = agent.input();
        let root = match self.root.take().filter(|root| root.id == link.root()) {
            Some(root) => root,
            None => Object::new(link, link.root(), &harness.input)?,
        };
        Ok(self.root.insert(root))
    }
}

/// An identifier on the input link, with its elements and the objects that they lead to.
struct Object {
    id: InputId,
    elements: BTreeMap<String, Vec<(InputWme, Option<Self>)>>,
}

impl Object {
    fn new(link: InputLink<'_>, id: InputId, attributes: &Attributes) -> Result<Self> {
        let mut object = Self { id, elements: BTreeMap::new() };
        object.set(link, attributes).map(|()| object)
    }

    fn set(&mut self, link: InputLink<'_>, attributes: &Attributes) -> Result<()> {
        for (name, tree) in &attributes.0 {
            let elements = self.elements.entry(name.clone()).or_default();
            if let (Tree::Object(changes), [(_, Some(object))]) = (tree, &mut elements[..]) {
                object.set(link, changes)?;
                continue;
            }
            elements.drain(..).try_for_each(|(element, _)| link.remove(element))?;
            for value in tree.values() {
                elements.push(match value {
                    Tree::Int(number) => (link.add(self.id, name, *number)?, None),
                    Tree::Float(number) => (link.add(self.id, name, *number)?, None),
                    Tree::Text(text) => (link.add(self.id, name, text.as_str())?, None),
                    Tree::Object(inner) => {
                        let (id, element) = link.add_id(self.id, name)?;
                        (element, Some(Self::new(link, id, inner)?))
                    }
                    Tree::List(_) => continue,
                });
            }
        }
        Ok(())
    }
}
