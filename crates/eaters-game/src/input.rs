//! Keeping an input link in step with a tree of attributes.

use std::{
    cmp::Reverse,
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
    /// How many elements it has ever been given.
    additions: u64,
}

#[derive(Debug)]
struct Element {
    wme: InputWme,
    /// Its place among all that its object has been given.
    number: u64,
    object: Option<InputObject>,
}

impl InputObject {
    /// Gives an identifier that has no attributes these.
    pub fn new(link: InputLink<'_>, id: InputId, attributes: &Attributes) -> Result<Self> {
        let mut object = Self { id, elements: BTreeMap::new(), additions: 0 };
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

    /// Changes the object from `old`, which it shows now, to `new`. Whatever is in both keeps its
    /// elements, and so its time tags.
    pub fn update(
        &mut self,
        link: InputLink<'_>,
        old: &Attributes,
        new: &Attributes,
    ) -> Result<()> {
        let mut gone = Vec::new();
        let mut changed = Vec::new();
        // Both maps are in the order of their names, so one pass finds every pair.
        let mut earlier = old.0.iter().peekable();
        for (name, tree) in &new.0 {
            while let Some((dropped, _)) = earlier.next_if(|(other, _)| *other < name) {
                gone.extend(self.elements.remove(dropped).unwrap_or_default());
            }
            let before = earlier.next_if(|(other, _)| *other == name).map(|(_, before)| before);
            if before != Some(tree) {
                let before = before.map_or(&[][..], Tree::values);
                let elements = self.elements.get_mut(name).map(std::mem::take).unwrap_or_default();
                let kept = keep(link, elements, before, tree.values(), &mut gone)?;
                changed.push((name, tree.values(), kept));
            }
        }
        for (dropped, _) in earlier {
            gone.extend(self.elements.remove(dropped).unwrap_or_default());
        }
        remove_all(link, gone)?;

        for (name, values, kept) in changed {
            let element = |(value, kept): (&Tree, Option<Element>)| match kept {
                Some(element) => Ok(element),
                None => self.add(link, name, value),
            };
            let elements = values.iter().zip(kept).map(element).collect::<Result<_>>()?;
            self.elements.insert(name.clone(), elements);
        }
        Ok(())
    }

    fn add(&mut self, link: InputLink<'_>, name: &str, value: &Tree) -> Result<Element> {
        self.additions += 1;
        let number = self.additions;
        if let Some(constant) = constant(value) {
            return Ok(Element { wme: link.add(self.id, name, constant)?, number, object: None });
        }
        let (id, wme) = link.add_id(self.id, name)?;
        let object = match value {
            Tree::Object(attributes) => Self::new(link, id, attributes)?,
            _ => Self::new(link, id, &Attributes::default())?,
        };
        Ok(Element { wme, number, object: Some(object) })
    }
}

/// For each new value of an attribute, the element that it keeps, if any, with its object brought up
/// to date. The other `elements`, which show the `old` values, are added to `gone`.
fn keep(
    link: InputLink<'_>,
    elements: Vec<Element>,
    old: &[Tree],
    new: &[Tree],
    gone: &mut Vec<Element>,
) -> Result<Vec<Option<Element>>> {
    let mut unused: Vec<_> = elements.into_iter().map(Some).collect();
    let mut kept = Vec::with_capacity(new.len());
    for (value, source) in new.iter().zip(sources(old, new)) {
        let mut element = source.and_then(|index| unused[index].take());
        if let Some(Element { object: Some(object), .. }) = &mut element
            && let (Some(Tree::Object(before)), Tree::Object(after)) =
                (source.map(|index| &old[index]), value)
        {
            object.update(link, before, after)?;
        }
        kept.push(element);
    }
    gone.extend(unused.into_iter().flatten());
    Ok(kept)
}

/// Soar finds the element to remove by searching its object's input, from the newest. So these go
/// newest first and before any is added, or changing a large object would take quadratic time.
fn remove_all(link: InputLink<'_>, mut elements: Vec<Element>) -> Result<()> {
    elements.sort_unstable_by_key(|element| Reverse(element.number));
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
    if let ([before], [after]) = (old, new) {
        return vec![(is_object(before) && is_object(after) || before == after).then_some(0)];
    }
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
