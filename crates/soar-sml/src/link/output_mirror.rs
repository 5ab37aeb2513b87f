//! Our copy of an agent's output link, kept up to date from the changes that Soar reports.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::kernel::connection::Node;
use crate::kernel::ffi::OutputWme;
use crate::kernel::value::{Identifier, Value};
use crate::link::input_graph::InputId;

/// Something that an agent has put directly on its output link, as it was when it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    name: String,
    value: Value,
    parameters: Vec<(String, Value)>,
    pub(crate) timetag: u64,
    /// Tells this command from those of other agents and earlier inits.
    pub(crate) owner: InputId,
}

impl Command {
    /// The command's attribute on the link: `move` in `^move.direction north`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The command's value: an identifier as a rule, but a constant in `^move north`.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The kernel's number for its element on the link. Newer commands have higher ones.
    pub fn timetag(&self) -> u64 {
        self.timetag
    }

    /// The attributes that the agent has given it, oldest first.
    pub fn parameters(&self) -> &[(String, Value)] {
        &self.parameters
    }

    /// The oldest value of one attribute.
    pub fn parameter(&self, attribute: &str) -> Option<&Value> {
        self.parameters.iter().find(|(name, _)| name == attribute).map(|(_, value)| value)
    }
}

#[derive(Default)]
pub(crate) struct OutputMirror {
    root: Option<Identifier>,
    /// By identifier and time tag, so that an object's attributes lie together, oldest first.
    wmes: BTreeMap<(Identifier, u64), (String, Value)>,
    parents: FxHashMap<u64, Identifier>,
    /// Commands with this time tag or a later one have not been taken.
    first_unread: u64,
    /// How many elements the link itself has.
    command_count: usize,
    /// The elements added since somebody last asked.
    pub(crate) additions: usize,
    /// The time tags in the kernel's latest list. This is kept only to save allocating it.
    listed: Vec<u64>,
}

impl OutputMirror {
    /// Applies an `output` message.
    pub(crate) fn update(&mut self, message: Node<'_>) {
        let mut wmes = message.children().filter(|child| child.tag() == b"wme");
        // Every message starts with the element that holds the link itself.
        let Some(link) = wmes.next() else { return };
        self.root = self.root.or_else(|| Identifier::from_bytes(link.attribute(c"value")));
        for wme in wmes {
            // The host's own elements are skipped: they come under its negative tags, but go under
            // the kernel's, so they could never be removed.
            let tag = str::from_utf8(wme.attribute(c"tag"));
            let Some(timetag) = tag.ok().and_then(|tag| tag.parse().ok()) else { continue };
            if wme.attribute(c"action") == b"remove" {
                self.remove(timetag);
            } else if let Some(id) = Identifier::from_bytes(wme.attribute(c"id")) {
                self.add(id, timetag, wme.string(c"attr").into_owned(), Value::of(wme));
            }
        }
    }

    /// Applies the kernel's list of all that is under the link, which starts with this element.
    pub(crate) fn take_in(&mut self, first: Option<OutputWme<'_>>) {
        let wmes = std::iter::successors(first, |wme| wme.next());
        self.root = wmes.clone().last().and_then(|link| link.value().as_id());
        let mut listed = std::mem::take(&mut self.listed);
        listed.clear();
        for wme in wmes.filter(|wme| wme.next().is_some()) {
            if self.holds(wme.timetag()) {
                listed.push(wme.timetag());
            } else if !wme.is_input()
                && let Some(id) = wme.id().as_id()
            {
                self.add(id, wme.timetag(), wme.attribute().into_attribute(), wme.value());
                listed.push(wme.timetag());
            }
        }
        if listed.len() < self.parents.len() {
            listed.sort_unstable();
            let is_gone = |timetag: &u64| listed.binary_search(timetag).is_err();
            for timetag in Vec::from_iter(self.parents.keys().copied().filter(is_gone)) {
                self.remove(timetag);
            }
        }
        self.listed = listed;
    }

    fn add(&mut self, id: Identifier, timetag: u64, attribute: String, value: Value) {
        if self.parents.insert(timetag, id).is_some() {
            return;
        }
        self.additions += 1;
        if Some(id) == self.root {
            self.first_unread = self.first_unread.min(timetag);
            self.command_count += 1;
        }
        self.wmes.insert((id, timetag), (attribute, value));
    }

    fn remove(&mut self, timetag: u64) {
        let Some(id) = self.parents.remove(&timetag) else { return };
        self.wmes.remove(&(id, timetag));
        if Some(id) == self.root {
            self.command_count = self.command_count.saturating_sub(1);
        }
    }

    pub(crate) fn holds(&self, timetag: u64) -> bool {
        self.parents.contains_key(&timetag)
    }

    pub(crate) fn command_count(&self) -> usize {
        self.command_count
    }

    pub(crate) fn attributes(&self, id: Identifier) -> Vec<(String, Value)> {
        self.wmes.range((id, 0)..=(id, u64::MAX)).map(|(_, wme)| wme.clone()).collect()
    }

    pub(crate) fn take_unread(&mut self, owner: InputId) -> Vec<Command> {
        let from_timetag = std::mem::replace(&mut self.first_unread, u64::MAX);
        self.commands(owner, from_timetag)
    }

    pub(crate) fn commands(&self, owner: InputId, from_timetag: u64) -> Vec<Command> {
        let Some(root) = self.root else { return Vec::new() };
        let mut commands = Vec::new();
        for (&(_, timetag), wme) in self.wmes.range((root, from_timetag)..=(root, u64::MAX)) {
            let (name, value) = wme.clone();
            let parameters = value.as_id().map(|id| self.attributes(id)).unwrap_or_default();
            commands.push(Command { name, value, parameters, timetag, owner });
        }
        commands
    }
}
