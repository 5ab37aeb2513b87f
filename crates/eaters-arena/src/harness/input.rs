//! Input that follows a script.

use std::cmp::Reverse;

use eaters_game::InputObject;
use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Command, Result};

use super::{Attributes, CommandPattern, Harness, index::PatternIndex, pattern::Given};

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
    root: Option<InputObject>,
    /// The turns and indices of the timed changes still to come, the next one last.
    timed: Vec<(u32, usize)>,
    /// The changes that can still answer a command.
    answering: PatternIndex,
    /// For each change, how many commands it has answered.
    answers: Vec<u32>,
}

impl ScriptedInput {
    pub(super) fn new(changes: &[Change]) -> Self {
        let mut timed = Vec::new();
        let mut patterns = Vec::new();
        for (index, change) in changes.iter().enumerate() {
            match &change.trigger {
                Trigger::Turn(turn) => timed.push((*turn, index)),
                Trigger::Command { pattern, .. } => patterns.push((index, pattern.clone())),
            }
        }
        timed.sort_by_key(|&due| Reverse(due));
        let answering = PatternIndex::new(patterns.into_iter());
        Self { root: None, timed, answering, answers: vec![0; changes.len()] }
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
        let lookup = |id| agent.output().attributes(id);
        let given = Given::new(command.name(), command.value(), &lookup);
        let Some(index) = self.answering.first_match(&given) else { return Ok(false) };
        let change = &harness.changes[index];
        self.answers[index] = self.answers[index].saturating_add(1);
        if let Trigger::Command { status, times, .. } = &change.trigger {
            if *times == Some(self.answers[index]) {
                self.answering.remove(index);
            }
            if let Some(status) = status {
                agent.output().add_status(command, status)?;
            }
        }
        self.root(agent, harness)?.set(agent.input(), &change.input)?;
        Ok(true)
    }

    /// An init empties the link, which then starts again from the first input.
    fn root(&mut self, agent: &Agent, harness: &Harness) -> Result<&mut InputObject> {
        let link = agent.input();
        let root = match self.root.take().filter(|root| root.id() == link.root()) {
            Some(root) => root,
            None => InputObject::new(link, link.root(), &harness.input)?,
        };
        Ok(self.root.insert(root))
    }
}
