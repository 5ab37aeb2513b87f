//! Writing trees of attributes on an input link.

use std::collections::BTreeMap;

use soar_sml::{Constant, InputId, InputLink, InputWme, Result};

use crate::tree::{Attributes, Tree};

/// An identifier on the input link, with its elements and the objects that they lead to.
#[derive(Debug)]
pub struct InputObject {
    id: InputId,
    /// The elements of each attribute, in the order of its values.
    elements: BTreeMap<String, Vec<Element>>,
}

#[derive(Debug)]
struct Element {
    wme: InputWme,
    object: Option<InputObject>,
}

impl InputObject {
    /// Gives an identifier that has no attributes these.
    pub fn new(link: InputLink<'_>, id: InputId, attributes: &Attributes) -> Result<Self> {
        let mut object = Self { id, elements: BTreeMap::new() };
        object.set(link, attributes)?;
        Ok(object)
    }

    /// The object's identifier.
    pub fn id(&self) -> InputId {
        self.id
    }

    /// Sets some attributes, and leaves the rest. A table changes the object that is there, and
    /// anything else replaces all of an attribute's values.
    pub fn set(&mut self, link: InputLink<'_>, attributes: &Attributes) -> Result<()> {
        for (name, tree) in &attributes.0 {
            let elements = self.elements.entry(name.clone()).or_default();
            if let (Tree::Object(changes), [Element { object: Some(object), .. }]) =
                (tree, &mut elements[..])
            {
                object.set(link, changes)?;
                continue;
            }
            for element in elements.drain(..) {
                link.remove(element.wme)?;
            }
            let elements = tree.values().iter().map(|value| self.add(link, name, value));
            let elements = elements.collect::<Result<_>>()?;
            self.elements.insert(name.clone(), elements);
        }
        Ok(())
    }

    fn add(&self, link: InputLink<'_>, name: &str, value: &Tree) -> Result<Element> {
        if let Some(constant) = constant(value) {
            return Ok(Element { wme: link.add(self.id, name, constant)?, object: None });
        }
        let (id, wme) = link.add_id(self.id, name)?;
        let object = match value {
            Tree::Object(attributes) => Self::new(link, id, attributes)?,
            _ => Self::new(link, id, &Attributes::default())?,
        };
        Ok(Element { wme, object: Some(object) })
    }
}

fn constant(value: &Tree) -> Option<Constant<'_>> {
    match value {
        Tree::Int(number) => Some(Constant::Int(*number)),
        Tree::Float(number) => Some(Constant::Float(*number)),
        Tree::Text(text) => Some(Constant::String(text)),
        Tree::Object(_) | Tree::List(_) => None,
    }
}
