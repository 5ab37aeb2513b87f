//! The way to a kernel, whether in this process or in another, and the XML that goes along it.

use std::borrow::Cow;
use std::ffi::CStr;

use super::ffi::{Embedded, EmbeddedElement, EmbeddedNode};
use crate::error::{Error, Result};
use crate::remote::client::Client;
use crate::remote::xml::Tree;

/// Hears the messages that the kernel sends while it handles one of ours, and may respond to them.
pub(crate) type Listen<'a, 'c> = &'a mut dyn FnMut(Node<'_>) -> Option<Element<'c>>;

pub(crate) enum Connection {
    Embedded(Embedded),
    Remote(Box<Client>),
}

impl Connection {
    /// Sends a message and returns the reply. `listen` may send messages in its turn.
    pub(crate) fn send(&self, message: Element<'_>, listen: Listen<'_, '_>) -> Result<Element<'_>> {
        match (self, message) {
            (Self::Embedded(kernel), Element::Embedded(message)) => {
                kernel.send(message, listen).map(Element::Embedded)
            }
            (Self::Remote(client), Element::Remote(message)) => {
                Ok(Element::Remote(Box::new(client.call(*message, listen)?)))
            }
            _ => Err(Error::Command("the message was made for another kernel".into())),
        }
    }

    pub(crate) fn element(&self, tag: &'static CStr) -> Result<Element<'_>> {
        match self {
            Self::Embedded(kernel) => kernel.element(tag).map(Element::Embedded),
            Self::Remote(_) => Ok(Element::Remote(Box::new(Tree::new(tag.to_bytes())))),
        }
    }

    /// `None` if the text is malformed. Soar's parser recurses, so the caller bounds the nesting.
    pub(crate) fn parse(&self, xml: &CStr) -> Option<Element<'_>> {
        match self {
            Self::Embedded(kernel) => kernel.parse(xml).map(Element::Embedded),
            Self::Remote(_) => Tree::parse(xml.to_bytes()).map(Box::new).map(Element::Remote),
        }
    }

    pub(crate) fn has_direct_input(&self) -> bool {
        matches!(self, Self::Embedded(kernel) if kernel.has_direct_input())
    }

    /// Whether the kernel is another program's.
    pub(crate) fn is_remote(&self) -> bool {
        matches!(self, Self::Remote(_))
    }
}

/// An XML element of our own: a message being built, or a reply.
pub(crate) enum Element<'c> {
    Embedded(EmbeddedElement<'c>),
    Remote(Box<Tree>),
}

impl Element<'_> {
    pub(crate) fn with_attribute(mut self, name: &'static CStr, value: &CStr) -> Self {
        match &mut self {
            Self::Embedded(element) => element.set_attribute(name, value),
            Self::Remote(tree) => tree.set_attribute(name.to_bytes(), value.to_bytes()),
        }
        self
    }

    pub(crate) fn with_text(mut self, text: &CStr) -> Self {
        match &mut self {
            Self::Embedded(element) => element.set_text(text),
            Self::Remote(tree) => tree.text = text.to_bytes().to_vec(),
        }
        self
    }

    /// The child must have been made by the same connection.
    pub(crate) fn with_child(mut self, child: Self) -> Self {
        match (&mut self, child) {
            (Self::Embedded(element), Self::Embedded(child)) => element.append(child),
            (Self::Remote(tree), Self::Remote(child)) => tree.children.push(*child),
            _ => debug_assert!(false, "the elements are for different kernels"),
        }
        self
    }

    pub(crate) fn node(&self) -> Node<'_> {
        match self {
            Self::Embedded(element) => Node::Embedded(element.node()),
            Self::Remote(tree) => Node::Remote(tree),
        }
    }
}

/// A borrowed XML element. Its strings are bytes, because Soar's need not be UTF-8, and a missing
/// one reads as empty.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Embedded(EmbeddedNode<'a>),
    Remote(&'a Tree),
}

impl<'a> Node<'a> {
    pub(crate) fn tag(self) -> &'a [u8] {
        match self {
            Self::Embedded(node) => node.tag(),
            Self::Remote(tree) => &tree.tag,
        }
    }

    pub(crate) fn text(self) -> &'a [u8] {
        match self {
            Self::Embedded(node) => node.text(),
            Self::Remote(tree) => &tree.text,
        }
    }

    pub(crate) fn attribute(self, name: &CStr) -> &'a [u8] {
        match self {
            Self::Embedded(node) => node.attribute(name),
            Self::Remote(tree) => tree.attribute(name.to_bytes()),
        }
    }

    pub(crate) fn string(self, attribute: &CStr) -> Cow<'a, str> {
        String::from_utf8_lossy(self.attribute(attribute))
    }

    pub(crate) fn to_xml(self) -> Vec<u8> {
        match self {
            Self::Embedded(node) => node.to_xml(),
            Self::Remote(tree) => tree.to_xml(),
        }
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        match self {
            Self::Embedded(node) => Children::Embedded(node.children()),
            Self::Remote(tree) => Children::Remote(tree.children.iter()),
        }
    }
}

enum Children<'a, I> {
    Embedded(I),
    Remote(std::slice::Iter<'a, Tree>),
}

impl<'a, I: Iterator<Item = EmbeddedNode<'a>>> Iterator for Children<'a, I> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        match self {
            Self::Embedded(nodes) => nodes.next().map(Node::Embedded),
            Self::Remote(trees) => trees.next().map(Node::Remote),
        }
    }
}
