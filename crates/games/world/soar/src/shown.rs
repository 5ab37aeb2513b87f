//! Keeping an input link in step with a world's input.

use std::{cmp::Ordering, ops::Range};

use soar_sml::{InputId, InputLink, InputWme, Result};

use crate::{
    answer::Shared,
    input::{Input, by_name},
};

/// An input link, and the input that it shows.
#[derive(Debug)]
pub(crate) struct ShownInput {
    root: InputId,
    input: Shared<Input>,
    /// The element of each of the input's nodes. A list has none of its own.
    elements: Vec<Option<Element>>,
}

#[derive(Clone, Copy, Debug)]
struct Element {
    wme: InputWme,
    /// Its value, if that is an object.
    id: Option<InputId>,
}

impl ShownInput {
    /// A link that is still empty.
    pub(crate) fn new(root: InputId) -> Self {
        Self { root, input: Shared::default(), elements: Vec::new() }
    }

    pub(crate) fn root(&self) -> InputId {
        self.root
    }

    /// Has the link show this input. Whatever it showed before too keeps its elements, and so its
    /// time tags.
    pub(crate) fn show(&mut self, link: InputLink<'_>, new: &Shared<Input>) -> Result<()> {
        if self.input.is(new) {
            return Ok(());
        }
        let mut update = Update {
            link,
            old: &self.input,
            new,
            old_elements: &self.elements,
            elements: vec![None; new.node_count()],
            additions: Vec::new(),
        };
        update.object(self.root, self.input.top(), new.top())?;
        // Soar would have to search past each addition for every removal that came after it.
        for (parent, node) in std::mem::take(&mut update.additions) {
            update.add(parent, node)?;
        }
        self.elements = update.elements;
        self.input = new.clone();
        Ok(())
    }
}

/// A change from one input to the next. Nodes are given by their indices.
struct Update<'a> {
    link: InputLink<'a>,
    old: &'a Input,
    new: &'a Input,
    old_elements: &'a [Option<Element>],
    elements: Vec<Option<Element>>,
    /// The new values that have found no element to keep, each with its object.
    additions: Vec<(InputId, usize)>,
}

impl Update<'_> {
    /// Both objects' members are in the order of their names, so one pass finds every pair.
    fn object(&mut self, id: InputId, mut old: Range<usize>, new: Range<usize>) -> Result<()> {
        for member in new {
            let mut before = 0..0;
            while !old.is_empty() {
                let order = by_name(self.old.name_bytes(old.start), self.new.name_bytes(member));
                match order {
                    Ordering::Less => self.remove(self.old.values(old.start))?,
                    Ordering::Equal => before = self.old.values(old.start),
                    Ordering::Greater => break,
                }
                old.start += 1;
                if order.is_eq() {
                    break;
                }
            }
            self.attribute(id, before, self.new.values(member))?;
        }
        old.try_for_each(|member| self.remove(self.old.values(member)))
    }

    #[inline]
    fn attribute(&mut self, id: InputId, old: Range<usize>, new: Range<usize>) -> Result<()> {
        if old.len() != 1 || new.len() != 1 {
            return self.list(id, old, new);
        }
        let are_objects = self.old.members(old.start).and(self.new.members(new.start)).is_some();
        if are_objects || self.old.is_same(old.start, self.new, new.start) {
            return self.keep(old.start, new.start);
        }
        self.additions.push((id, new.start));
        self.remove(old)
    }

    fn list(&mut self, id: InputId, old: Range<usize>, new: Range<usize>) -> Result<()> {
        let pairing = Pairing::of(self.old, old, self.new, new.clone());
        for (value, source) in new.zip(pairing.sources) {
            match source {
                Some(source) => self.keep(source, value)?,
                None => self.additions.push((id, value)),
            }
        }
        self.remove(pairing.unused)
    }

    /// Gives a new value the element of an old one, whose object is brought up to date.
    #[inline]
    fn keep(&mut self, old: usize, new: usize) -> Result<()> {
        self.elements[new] = self.old_elements[old];
        if let Some(Element { id: Some(id), .. }) = self.old_elements[old]
            && let (Some(before), Some(after)) = (self.old.members(old), self.new.members(new))
        {
            self.object(id, before, after)?;
        }
        Ok(())
    }

    fn remove(&self, old: impl IntoIterator<Item = usize>) -> Result<()> {
        let mut elements = old.into_iter().filter_map(|value| self.old_elements[value]);
        elements.try_for_each(|element| self.link.remove(element.wme))
    }

    fn add(&mut self, parent: InputId, node: usize) -> Result<()> {
        let name = self.new.name(node);
        if let Some(constant) = self.new.constant(node) {
            let wme = self.link.add(parent, name, constant)?;
            self.elements[node] = Some(Element { wme, id: None });
            return Ok(());
        }
        let (id, wme) = self.link.add_id(parent, name)?;
        self.elements[node] = Some(Element { wme, id: Some(id) });
        let input = self.new;
        let members = input.members(node).unwrap_or_default();
        members.flat_map(|member| input.values(member)).try_for_each(|value| self.add(id, value))
    }
}

/// Which old value of an attribute gives its element to each new one. That is an equal one, wherever
/// it stood. The objects that are left are then paired in order, so that one which has changed in
/// part keeps the rest.
struct Pairing {
    /// The old value for each new one, if there is one.
    sources: Vec<Option<usize>>,
    /// The old values that are gone, in order.
    unused: Vec<usize>,
}

impl Pairing {
    fn of(old: &Input, before: Range<usize>, new: &Input, after: Range<usize>) -> Self {
        let mut sources = vec![None; after.len()];
        let mut spare = Vec::new();
        for (index, value) in before.enumerate() {
            if index < after.len() && old.is_same(value, new, after.start + index) {
                sources[index] = Some(value);
            } else {
                spare.push((old.fingerprint(value), value));
            }
        }
        if spare.is_empty() {
            return Self { sources, unused: Vec::new() };
        }

        let wanting = after.clone().filter(|value| sources[value - after.start].is_none());
        let mut wanting = Vec::from_iter(wanting.map(|value| (new.fingerprint(value), value)));
        wanting.sort_unstable();
        spare.sort_unstable();
        let mut wanting = wanting.into_iter().peekable();
        let mut unused = Vec::new();
        for (fingerprint, source) in spare {
            while wanting.next_if(|&(other, _)| other < fingerprint).is_some() {}
            match wanting.next_if(|&(_, value)| old.is_same(source, new, value)) {
                Some((_, value)) => sources[value - after.start] = Some(source),
                None => unused.push(source),
            }
        }

        unused.sort_unstable();
        let mut objects = (after.zip(&mut sources))
            .filter(|(value, source)| source.is_none() && new.members(*value).is_some());
        unused.retain(|&value| {
            let heir = old.members(value).and_then(|_| objects.next());
            let Some((_, source)) = heir else { return true };
            *source = Some(value);
            false
        });
        Self { sources, unused }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_over_an_equal_one_and_an_object_else_the_next_that_is_left() {
        let sources_of = |old: &str, new: &str| {
            let read = |list| serde_json::from_str::<Input>(&format!(r#"{{"a": {list}}}"#));
            let [old, new] = [old, new].map(|list| read(list).unwrap());
            let [before, after] = [&old, &new].map(|input| input.values(input.top().start));
            let Pairing { sources, unused } = Pairing::of(&old, before.clone(), &new, after);
            assert_eq!(sources.iter().flatten().count() + unused.len(), before.len());
            Vec::from_iter(sources.into_iter().map(|source| Some(source? - before.start)))
        };
        assert_eq!(sources_of("[1, 2, 3]", "[3, 4, 1]"), [Some(2), None, Some(0)]);
        assert_eq!(sources_of("[1, 1]", "[2, 1, 1, 1]"), [None, Some(1), Some(0), None]);
        assert_eq!(sources_of("[1]", "[1.0]"), [None]);
        assert_eq!(
            sources_of(
                r#"[{"a": 1}, 7, {"a": 2, "b": 0}]"#,
                r#"[{"b": 0, "a": 2}, {"a": 3}, {"a": 4}]"#
            ),
            [Some(2), Some(0), None]
        );
    }
}
