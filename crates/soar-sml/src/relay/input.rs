//! The input that a client writes.
//!
//! Soar can crash if it is given an element of an object that has gone. So a client's changes are
//! made through the agent's [`InputLink`], which checks each, and never reach Soar as they came.

use std::collections::HashMap;

use crate::error::Error;
use crate::kernel::connection::Node;
use crate::kernel::value::{Constant, Identifier};
use crate::link::input_graph::{InputId, InputWme};
use crate::link::{InputLink, OutputLink};

/// Why a client's input was not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputRefusal {
    /// The relay has not been told to [accept input](crate::Relay::accept_input).
    #[error("this host writes the input link itself")]
    LinkIsTheHosts,
    /// It named an object that is gone, or that the client did not make.
    #[error(
        "a client can add only to the input link, to objects of its own there, and a ^status to a command"
    )]
    NoSuchObject,
    /// A value does not fit its type, or is one that Soar cannot take.
    #[error("one of its values is not one that Soar can take")]
    BadValue,
}

/// What one client has put on one agent's input link, by the client's own names and time tags.
#[derive(Default)]
pub(super) struct ClientInput {
    objects: HashMap<String, InputId>,
    elements: HashMap<String, InputWme>,
    /// How many elements were left when those that have gone with their objects were last dropped.
    swept_to: usize,
}

impl ClientInput {
    /// Makes each change in an `input` command that it can, and gives the reason for the first other.
    pub(super) fn apply(
        &mut self,
        link: InputLink<'_>,
        command: Node<'_>,
    ) -> Result<(), InputRefusal> {
        let mut result = Ok(());
        for wme in command.children().filter(|child| child.tag() == b"wme") {
            if wme.attribute(c"action") != b"remove" {
                result = result.and(self.add(link, wme));
            } else if let Some(element) = self.elements.remove(&*wme.string(c"tag")) {
                // It may have gone already, with its object or in an init.
                let _ = link.remove(element);
            }
        }
        if self.elements.len() > 2 * self.swept_to {
            let graph = link.agent.input.borrow();
            self.objects.retain(|_, id| graph.name(*id).is_ok());
            self.elements.retain(|_, element| graph.holds(*element));
            self.swept_to = self.elements.len();
        }
        result
    }

    /// The object that the client knows by this name, if it is still on the link.
    pub(super) fn object(&self, link: InputLink<'_>, name: &str) -> Option<InputId> {
        let graph = link.agent.input.borrow();
        let is_root = graph.name(graph.root()).is_ok_and(|root| root.to_bytes() == name.as_bytes());
        let id = if is_root { graph.root() } else { *self.objects.get(name)? };
        graph.name(id).is_ok().then_some(id)
    }

    fn add(&mut self, link: InputLink<'_>, wme: Node<'_>) -> Result<(), InputRefusal> {
        let [name, attribute, value] = [c"id", c"attr", c"value"].map(|part| wme.string(part));
        let Some(parent) = self.object(link, &name) else {
            return match Identifier::parse(&name) {
                Some(command) if attribute == "status" => add_status(link, command, &value),
                _ => Err(InputRefusal::NoSuchObject),
            };
        };
        let added = match wme.attribute(c"valtype") {
            b"id" => match self.object(link, &value) {
                Some(target) => link.link(parent, &attribute, target),
                None => link.add_id(parent, &attribute).map(|(id, element)| {
                    self.objects.insert(value.into_owned(), id);
                    element
                }),
            },
            kind => {
                link.add(parent, &attribute, constant(kind, &value).ok_or(InputRefusal::BadValue)?)
            }
        };
        self.elements.insert(wme.string(c"tag").into_owned(), added.map_err(refusal)?);
        Ok(())
    }
}

fn constant<'v>(kind: &[u8], value: &'v str) -> Option<Constant<'v>> {
    match kind {
        b"int" => value.parse().ok().map(Constant::Int),
        b"double" => value.parse().ok().map(Constant::Float),
        _ => Some(Constant::String(value)),
    }
}

fn add_status(link: InputLink<'_>, id: Identifier, status: &str) -> Result<(), InputRefusal> {
    let output = OutputLink { agent: link.agent };
    let command = output.commands().into_iter().find(|command| command.value().as_id() == Some(id));
    output.add_status(&command.ok_or(InputRefusal::NoSuchObject)?, status).map_err(refusal)
}

fn refusal(error: Error) -> InputRefusal {
    match error {
        Error::StaleHandle => InputRefusal::NoSuchObject,
        _ => InputRefusal::BadValue,
    }
}
