//! An agent's input link and output link.

pub(crate) mod input_graph;
pub(crate) mod input_queue;
pub(crate) mod output_mirror;

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt;

use crate::error::{Error, Result};
use crate::kernel::agent_state::AgentState;
use crate::kernel::session::Session;
use crate::kernel::value::{Constant, Identifier, Value};
use crate::link::input_graph::{InputId, InputWme};
use crate::link::output_mirror::Command;

/// An agent's input link. Changes reach the agent at its next input phase.
///
/// Handles are checked on every use. One that has been removed, dates from before an init, or
/// belongs to another agent gives [`Error::StaleHandle`].
#[derive(Clone, Copy)]
pub struct InputLink<'a> {
    pub(crate) session: &'a Session,
    pub(crate) agent: &'a AgentState,
}

impl InputLink<'_> {
    /// The link's own identifier.
    pub fn root(self) -> InputId {
        self.agent.input.borrow().root()
    }

    /// How many times the agent has been reinitialised. Each time empties the link.
    pub fn generation(self) -> u64 {
        self.agent.input.borrow().generation()
    }

    /// Adds `(parent ^attribute value)`.
    ///
    /// # Errors
    /// If `parent` is stale, a string holds a NUL, or a float is not finite.
    pub fn add<'v>(
        self,
        parent: InputId,
        attribute: &str,
        value: impl Into<Constant<'v>>,
    ) -> Result<InputWme> {
        self.agent.input.borrow_mut().add(parent, attribute, value.into())
    }

    /// Adds a new identifier under `parent`, and returns it with the element that holds it.
    ///
    /// # Errors
    /// If `parent` is stale, or the attribute holds a NUL.
    pub fn add_id(self, parent: InputId, attribute: &str) -> Result<(InputId, InputWme)> {
        self.agent.input.borrow_mut().add_id(parent, attribute)
    }

    /// Adds another link to an existing identifier. Cycles are allowed.
    ///
    /// # Errors
    /// If either identifier is stale, `target` is the root, or the attribute holds a NUL.
    pub fn link(self, parent: InputId, attribute: &str, target: InputId) -> Result<InputWme> {
        self.agent.input.borrow_mut().link(parent, attribute, target)
    }

    /// Removes a constant and adds `value` in its place, under the same handle. The agent sees a
    /// new element even if the value is the same, so the rules that test it fire again.
    ///
    /// # Errors
    /// If `wme` is stale or links to an identifier, a string holds a NUL, or a float is not finite.
    pub fn replace<'v>(self, wme: InputWme, value: impl Into<Constant<'v>>) -> Result<()> {
        self.agent.input.borrow_mut().replace(wme, value.into())
    }

    /// Removes an element, and with it whatever can no longer be reached from the root. To change
    /// thousands of an object's elements in linear time, remove them all before you add any.
    ///
    /// # Errors
    /// If `wme` is stale.
    pub fn remove(self, wme: InputWme) -> Result<()> {
        self.agent.input.borrow_mut().remove(wme)
    }

    /// The kernel's name for an identifier, once an input phase has taken it in.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn identifier(self, id: InputId) -> Result<Option<Identifier>> {
        let mut name = self.agent.input.borrow().name(id)?.to_string_lossy().into_owned();
        if id != self.root() {
            let arguments = [(c"agent", self.agent.name.as_str()), (c"name", &name)];
            name = self.session.ask(c"convert_identifier", &arguments)?;
        }
        Ok(Identifier::parse(&name))
    }
}

impl fmt::Debug for InputLink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("InputLink").field(&self.agent.name).finish()
    }
}

/// An agent's output link, as of its latest output phase. What the host adds is not shown.
#[derive(Clone, Copy)]
pub struct OutputLink<'a> {
    pub(crate) agent: &'a AgentState,
}

impl OutputLink<'_> {
    /// The commands that have appeared since this was last called and are still there, oldest first.
    pub fn take_commands(self) -> Vec<Command> {
        self.agent.output.borrow_mut().take_unread(self.owner())
    }

    /// How many elements the agent has added, at any depth, since this was last called. Any at all
    /// are output, for a game that runs an agent until it has some.
    pub fn take_additions(self) -> usize {
        std::mem::take(&mut self.agent.output.borrow_mut().additions)
    }

    /// Every command on the link, oldest first.
    pub fn commands(self) -> Vec<Command> {
        self.commands_from(0)
    }

    /// The commands on the link with this [time tag](Command::timetag) or a later one, oldest first.
    pub fn commands_from(self, timetag: u64) -> Vec<Command> {
        self.agent.output.borrow().commands(self.owner(), timetag)
    }

    /// How many commands are on the link. The cost does not grow with their number.
    pub fn command_count(self) -> usize {
        self.agent.output.borrow().command_count()
    }

    /// How many commands of each name are on the link.
    pub fn command_counts(self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for command in self.commands() {
            *counts.entry(command.name().to_owned()).or_default() += 1;
        }
        counts
    }

    /// The attributes of an identifier anywhere under the link, oldest first.
    pub fn attributes(self, id: Identifier) -> Vec<(String, Value)> {
        self.agent.output.borrow().attributes(id)
    }

    /// Answers a command with `^status`, at the agent's next input phase. Nothing happens if the
    /// command is a constant, or the agent has removed it by then.
    ///
    /// # Errors
    /// If the command is another agent's or from before an init, or `status` holds a NUL.
    pub fn add_status(self, command: &Command, status: &str) -> Result<()> {
        if command.owner != self.owner() {
            return Err(Error::StaleHandle);
        }
        let status = CString::new(status)?;
        if let Some(id) = command.value().as_id() {
            let id = CString::new(id.to_string())?;
            self.agent.statuses.borrow_mut().push((command.timetag, id, status));
        }
        Ok(())
    }

    fn owner(self) -> InputId {
        self.agent.input.borrow().root()
    }
}

impl fmt::Debug for OutputLink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OutputLink").field(&self.agent.name).finish()
    }
}
