//! The shape of SML's requests and replies.

use std::ffi::{CStr, CString};

use crate::error::{Error, Result};
use crate::kernel::connection::{Connection, Element, Node};

/// A call to the kernel, being built.
pub(crate) struct Request<'c> {
    connection: &'c Connection,
    command: Element<'c>,
}

impl<'c> Request<'c> {
    /// A request that is answered with text.
    pub(crate) fn new(connection: &'c Connection, name: &CStr) -> Result<Self> {
        let Self { command, .. } = Self::structured(connection, name)?;
        Ok(Self { connection, command: command.with_attribute(c"output", c"raw") })
    }

    /// A request that is answered with elements.
    pub(crate) fn structured(connection: &'c Connection, name: &CStr) -> Result<Self> {
        let command = connection.element(c"command")?.with_attribute(c"name", name);
        Ok(Self { connection, command })
    }

    pub(crate) fn argument(self, name: &CStr, value: impl Into<Vec<u8>>) -> Result<Self> {
        let argument = self.connection.element(c"arg")?.with_attribute(c"param", name);
        Ok(self.child(argument.with_text(&CString::new(value)?)))
    }

    pub(crate) fn child(self, child: Element<'c>) -> Self {
        Self { command: self.command.with_child(child), ..self }
    }

    pub(crate) fn finish(self) -> Result<Element<'c>> {
        let root = self.connection.element(c"sml")?;
        let root = root.with_attribute(c"doctype", c"call").with_attribute(c"id", c"1");
        Ok(root.with_child(self.command))
    }
}

/// The response to a call that the kernel has made. Soar's strings would end at a NUL.
pub(crate) fn response(connection: &Connection, mut result: Vec<u8>) -> Result<Element<'_>> {
    result.retain(|&byte| byte != 0);
    let result = connection.element(c"result")?.with_text(&CString::new(result)?);
    Ok(connection.element(c"sml")?.with_attribute(c"doctype", c"response").with_child(result))
}

pub(crate) fn child<'a>(parent: Node<'a>, tag: &str) -> Option<Node<'a>> {
    parent.children().find(|child| child.tag() == tag.as_bytes())
}

/// An argument of a `<command>`; empty if it has none of that name.
pub(crate) fn argument<'a>(command: Node<'a>, name: &str) -> &'a [u8] {
    let mut children = command.children();
    children.find(|child| child.attribute(c"param") == name.as_bytes()).map_or(&[], Node::text)
}

/// A reply's `<result>`, if it has one, or else its error.
pub(crate) fn result(reply: Node<'_>) -> Result<Option<Node<'_>>> {
    let Some(error) = child(reply, "error") else { return Ok(child(reply, "result")) };
    let text = String::from_utf8_lossy(error.text());
    // Soar ends every failure with this, whether or not a file was involved.
    let text = text.trim_end().trim_end_matches("Error while sourcing file");
    Err(Error::Command(text.trim().to_owned()))
}

pub(crate) fn result_text(reply: Node<'_>) -> Result<String> {
    Ok(String::from_utf8_lossy(result(reply)?.map_or(&[], Node::text)).into_owned())
}
