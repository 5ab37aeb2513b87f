//! Keeping an input link in step with a tree of attributes.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
};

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
            remove_all(link, elements.drain(..))?;
            for value in tree.values() {
                elements.push(Element::add(link, self.id, name, value)?);
            }
        }
        Ok(())
    }

    /// Changes the object from `old`, which it shows now, to `new`. Whatever is in both keeps its
    /// elements, and so its time tags.
    pub fn update(
        &mut self,
        link: InputLink<'_>,
        old: &Attributes,
        new: &Attributes,
    ) -> Result<()> {
        // Both maps are in the order of their names, so one pass finds every pair.
        let mut earlier = old.0.iter().peekable();
        for (name, tree) in &new.0 {
            while let Some((gone, _)) = earlier.next_if(|(other, _)| *other < name) {
                self.remove(link, gone)?;
            }
            let before = earlier.next_if(|(other, _)| *other == name).map(|(_, before)| before);
            if before != Some(tree) {
                self.update_attribute(link, name, before.map_or(&[], Tree::values), tree.values())?;
            }
        }
        earlier.try_for_each(|(gone, _)| self.remove(link, gone))
    }

    fn remove(&mut self, link: InputLink<'_>, name: &str) -> Result<()> {
        remove_all(link, self.elements.remove(name).unwrap_or_default())
    }

    fn update_attribute(
        &mut self,
        link: InputLink<'_>,
        name: &str,
        old: &[Tree],
        new: &[Tree],
    ) -> Result<()> {
        let elements = match self.elements.get_mut(name) {
            Some(elements) => elements,
            None => self.elements.entry(name.to_owned()).or_default(),
        };
        if let ([element], [before], [after]) = (&mut elements[..], old, new)
            && is_object(before) == is_object(after)
        {
            return element.update(link, before, after);
        }
        let mut unused: Vec<_> = elements.drain(..).map(Some).collect();
        for (after, source) in new.iter().zip(sources(old, new)) {
            let kept = source.and_then(|index| Some((unused[index].take()?, &old[index])));
            elements.push(match kept {
                Some((mut element, before)) => {
                    element.update(link, before, after)?;
                    element
                }
                None => Element::add(link, self.id, name, after)?,
            });
        }
        remove_all(link, unused.into_iter().flatten())
    }
}

impl Element {
    fn add(link: InputLink<'_>, parent: InputId, name: &str, value: &Tree) -> Result<Self> {
        if let Some(constant) = constant(value) {
            return Ok(Self { wme: link.add(parent, name, constant)?, object: None });
        }
        let (id, wme) = link.add_id(parent, name)?;
        let mut object = InputObject { id, elements: BTreeMap::new() };
        if let Tree::Object(attributes) = value {
            object.set(link, attributes)?;
        }
        Ok(Self { wme, object: Some(object) })
    }

    /// Changes a constant to a constant, or an object to an object.
    fn update(&mut self, link: InputLink<'_>, before: &Tree, after: &Tree) -> Result<()> {
        match (&mut self.object, before, after, constant(after)) {
            _ if before == after => Ok(()),
            (Some(object), Tree::Object(old), Tree::Object(new), _) => {
                object.update(link, old, new)
            }
            (.., Some(constant)) => link.replace(self.wme, constant),
            _ => Ok(()),
        }
    }
}

fn remove_all(link: InputLink<'_>, elements: impl IntoIterator<Item = Element>) -> Result<()> {
    elements.into_iter().try_for_each(|element| link.remove(element.wme))
}

fn constant(value: &Tree) -> Option<Constant<'_>> {
    match value {
        Tree::Int(number) => Some(Constant::Int(*number)),
        Tree::Float(number) => Some(Constant::Float(*number)),
        Tree::Text(text) => Some(Constant::String(text)),
        Tree::Object(_) | Tree::List(_) => None,
    }
}

fn is_object(value: &Tree) -> bool {
    matches!(value, Tree::Object(_))
}

/// For each new value of an attribute, the index of the old value whose element it takes over.
/// That is an equal one, wherever it stood. The objects that are left are then paired in order, so
/// that one which has changed in part keeps the rest.
fn sources(old: &[Tree], new: &[Tree]) -> Vec<Option<usize>> {
    let has_stayed = |index: usize| old.get(index).is_some_and(|old| new.get(index) == Some(old));
    let mut is_taken: Vec<_> = (0..old.len()).map(has_stayed).collect();
    let in_place = |index: usize| (is_taken.get(index) == Some(&true)).then_some(index);
    let mut sources: Vec<_> = (0..new.len()).map(in_place).collect();

    let mut by_hash: HashMap<u64, Vec<usize>> = HashMap::new();
    for index in (0..old.len()).rev().filter(|&index| !is_taken[index]) {
        by_hash.entry(hash_of(&old[index])).or_default().push(index);
    }
    for (value, source) in new.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
        let alike = by_hash.get_mut(&hash_of(value));
        *source = alike.and_then(|alike| alike.pop_if(|index| old[*index] == *value));
        if let Some(index) = *source {
            is_taken[index] = true;
        }
    }

    let mut objects = (0..old.len()).filter(|&index| !is_taken[index] && is_object(&old[index]));
    for (value, source) in new.iter().zip(&mut sources) {
        if source.is_none() && is_object(value) {
            *source = objects.next();
        }
    }
    sources
}

fn hash_of(value: &Tree) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_over_an_equal_one_and_an_object_else_the_next_that_is_left() {
        let sources_of = |old: &str, new: &str| {
            let [old, new] = [old, new].map(|list| serde_json::from_str::<Tree>(list).unwrap());
            sources(old.values(), new.values())
        };
        assert_eq!(sources_of("[1, 2, 3]", "[3, 4, 1]"), [Some(2), None, Some(0)]);
        assert_eq!(sources_of("[1, 1]", "[2, 1, 1, 1]"), [None, Some(1), Some(0), None]);
        assert_eq!(sources_of("[1]", "[1.0]"), [None]);
        assert_eq!(
            sources_of(r#"[{"a": 1}, 7, {"a": 2}]"#, r#"[{"a": 2}, {"a": 3}, {"a": 4}]"#),
            [Some(2), Some(0), None]
        );
    }
}
