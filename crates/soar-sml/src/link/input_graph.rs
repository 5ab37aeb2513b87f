//! Our record of an agent's input link, which keeps Soar from hearing of anything that is gone.

use std::collections::HashSet;
use std::ffi::{CStr, CString};
use std::sync::atomic::{AtomicI64, Ordering};

use crate::error::{Error, Result};
use crate::kernel::ffi::RawValue;
use crate::kernel::value::Constant;
use crate::link::input_queue::InputQueue;

/// An identifier on an input link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputId {
    slot: usize,
    stamp: i64,
}

/// An element on an input link: an attribute of an identifier, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputWme {
    slot: usize,
    stamp: i64,
}

const ROOT: usize = 0;
/// The stamp of a free slot.
const FREE: i64 = 0;
/// Soar searches an object with no more elements than this as fast as it could be told where to look.
const SMALL_OBJECT: usize = 32;

/// A negative number that this process has not used before. As a handle's stamp it tells the handle
/// from those of other agents and earlier inits; as a time tag it is what Soar expects of clients.
fn unique() -> i64 {
    static NEXT: AtomicI64 = AtomicI64::new(-1);
    NEXT.fetch_sub(1, Ordering::Relaxed)
}

#[derive(Default)]
struct Object {
    stamp: i64,
    name: CString,
    children: Vec<usize>,
    /// The elements whose value this is.
    links: Vec<usize>,
}

#[derive(Default)]
struct Entry {
    stamp: i64,
    tag: i64,
    attribute: CString,
    /// The object that holds the element, and the element's index in that object's `children`.
    parent: (usize, usize),
    /// The object that it links to, and its index in that object's `links`.
    target: Option<(usize, usize)>,
}

#[derive(Default)]
pub(crate) struct InputGraph {
    pub(crate) queue: InputQueue,
    objects: Vec<Object>,
    free_objects: Vec<usize>,
    entries: Vec<Entry>,
    free_entries: Vec<usize>,
    names_given: u64,
    generation: u64,
    scratch: Vec<u8>,
}

impl InputGraph {
    /// `root` is the kernel's name for the input link.
    pub(crate) fn new(queue: InputQueue, root: CString) -> Self {
        let root = Object { stamp: unique(), name: root, ..Object::default() };
        Self { queue, objects: vec![root], ..Self::default() }
    }

    /// Forgets everything, as Soar has just done.
    pub(crate) fn reset(&mut self, root: CString) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.reset();
        *self = Self { generation: self.generation + 1, ..Self::new(queue, root) };
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn root(&self) -> InputId {
        InputId { slot: ROOT, stamp: self.objects[ROOT].stamp }
    }

    pub(crate) fn name(&self, id: InputId) -> Result<&CStr> {
        Ok(&self.objects[self.object(id)?].name)
    }

    pub(crate) fn holds(&self, wme: InputWme) -> bool {
        self.entry(wme).is_ok()
    }

    /// Has Soar remove every element, though the graph keeps them.
    ///
    /// Soar carries out the last removal first, so the root's own elements are queued last. Its
    /// matcher then loses its partial matches before their elements, and is left as it was before them.
    pub(crate) fn withdraw(&mut self) {
        let in_use = self.entries.iter().filter(|entry| entry.stamp != FREE);
        let (of_root, deeper): (Vec<_>, Vec<_>) = in_use.partition(|entry| entry.parent.0 == ROOT);
        for entry in deeper.into_iter().chain(of_root) {
            self.queue.remove(entry.tag);
        }
    }

    pub(crate) fn add(
        &mut self,
        parent: InputId,
        attribute: &str,
        value: Constant<'_>,
    ) -> Result<InputWme> {
        let parent = self.object(parent)?;
        let attribute = CString::new(attribute)?;
        let mut scratch = std::mem::take(&mut self.scratch);
        let raw_value = raw(value, &mut scratch)?;
        let wme = self.attach(parent, attribute);
        let entry = &self.entries[wme.slot];
        self.queue.add(&self.objects[parent].name, &entry.attribute, raw_value, entry.tag);
        self.scratch = scratch;
        Ok(wme)
    }

    pub(crate) fn add_id(
        &mut self,
        parent: InputId,
        attribute: &str,
    ) -> Result<(InputId, InputWme)> {
        self.object(parent)?;
        CString::new(attribute)?;
        // Soar may remember a name after its object has gone, so names are never reused.
        self.names_given += 1;
        let name = CString::new(format!("n{}", self.names_given))?;
        let slot = take_slot(&mut self.objects, &mut self.free_objects);
        let id = InputId { slot, stamp: unique() };
        self.objects[slot].stamp = id.stamp;
        self.objects[slot].name = name;
        Ok((id, self.link(parent, attribute, id)?))
    }

    pub(crate) fn link(
        &mut self,
        parent: InputId,
        attribute: &str,
        to: InputId,
    ) -> Result<InputWme> {
        let parent = self.object(parent)?;
        let target = self.object(to)?;
        if target == ROOT {
            // Soar would take its own name for the root as a client's name for a new object.
            return Err(Error::LinkToRoot);
        }
        let wme = self.attach(parent, CString::new(attribute)?);
        let entry = &mut self.entries[wme.slot];
        entry.target = Some((target, self.objects[target].links.len()));
        self.objects[target].links.push(wme.slot);
        let value = RawValue::Id(&self.objects[target].name);
        self.queue.add(&self.objects[parent].name, &entry.attribute, value, entry.tag);
        Ok(wme)
    }

    pub(crate) fn replace(&mut self, wme: InputWme, value: Constant<'_>) -> Result<()> {
        let slot = self.entry(wme)?;
        let raw_value = raw(value, &mut self.scratch)?;
        let entry = &mut self.entries[slot];
        if entry.target.is_some() {
            return Err(Error::NotAConstant);
        }
        self.queue.remove(entry.tag);
        entry.tag = unique();
        self.queue.add(&self.objects[entry.parent.0].name, &entry.attribute, raw_value, entry.tag);
        Ok(())
    }

    pub(crate) fn remove(&mut self, wme: InputWme) -> Result<()> {
        let mut suspects = Vec::from_iter(self.detach(self.entry(wme)?));
        while let Some(suspect) = suspects.pop() {
            for orphan in self.orphans(suspect) {
                // Soar would collect these by itself, but then never forgets their names.
                while let Some(&child) = self.objects[orphan].children.last() {
                    suspects.extend(self.detach(child));
                }
                self.objects[orphan].stamp = FREE;
                self.free_objects.push(orphan);
            }
        }
        Ok(())
    }

    /// Adds a string under one of the kernel's own identifiers. Soar removes it with its parent.
    pub(crate) fn annotate(&mut self, id: &CStr, attribute: &CStr, value: &CStr) {
        self.queue.add(id, attribute, RawValue::String(value), unique());
    }

    fn object(&self, id: InputId) -> Result<usize> {
        match self.objects.get(id.slot) {
            Some(object) if object.stamp == id.stamp => Ok(id.slot),
            _ => Err(Error::StaleHandle),
        }
    }

    fn entry(&self, wme: InputWme) -> Result<usize> {
        match self.entries.get(wme.slot) {
            Some(entry) if entry.stamp == wme.stamp => Ok(wme.slot),
            _ => Err(Error::StaleHandle),
        }
    }

    fn attach(&mut self, parent: usize, attribute: CString) -> InputWme {
        let slot = take_slot(&mut self.entries, &mut self.free_entries);
        let siblings = &mut self.objects[parent].children;
        let entry = &mut self.entries[slot];
        entry.stamp = unique();
        entry.tag = entry.stamp;
        entry.parent = (parent, siblings.len());
        entry.attribute = attribute;
        siblings.push(slot);
        InputWme { slot, stamp: entry.stamp }
    }

    /// Removes one element, and returns the object that it linked to.
    fn detach(&mut self, slot: usize) -> Option<usize> {
        let entry = &mut self.entries[slot];
        let ((parent, index), target) = (entry.parent, entry.target.take());
        entry.stamp = FREE;
        self.queue.remove(entry.tag);
        if self.objects[parent].children.len() > SMALL_OBJECT {
            self.queue.expect_removal(entry.tag);
        }
        self.free_entries.push(slot);

        if let Some(moved) = swap_out(&mut self.objects[parent].children, index) {
            self.entries[moved].parent = (parent, index);
        }
        let (object, index) = target?;
        if let Some(moved) = swap_out(&mut self.objects[object].links, index) {
            self.entries[moved].target = target;
        }
        Some(object)
    }

    /// Nothing if the root still reaches `suspect`; otherwise it and all that link to it. Counting
    /// links would miss cycles, and searching upwards touches little of a large link.
    fn orphans(&self, suspect: usize) -> Vec<usize> {
        if self.objects[suspect].stamp == FREE {
            return Vec::new();
        }
        let mut seen = HashSet::from([suspect]);
        let mut path = vec![self.objects[suspect].links.iter()];
        while let Some(links) = path.last_mut() {
            match links.next().map(|&link| self.entries[link].parent.0) {
                Some(ROOT) => return Vec::new(),
                Some(parent) if seen.insert(parent) => path.push(self.objects[parent].links.iter()),
                Some(_) => {}
                None => drop(path.pop()),
            }
        }
        // The order of their removal must be the same in every run.
        let mut orphans = Vec::from_iter(seen);
        orphans.sort_unstable();
        orphans
    }
}

fn take_slot<T: Default>(slots: &mut Vec<T>, free: &mut Vec<usize>) -> usize {
    free.pop().unwrap_or_else(|| {
        slots.push(T::default());
        slots.len() - 1
    })
}

/// Removes `list[index]`, and returns the item that has taken its place.
fn swap_out(list: &mut Vec<usize>, index: usize) -> Option<usize> {
    list.swap_remove(index);
    list.get(index).copied()
}

/// A constant as Soar takes it, if it can. A string is copied to `scratch`, to gain its NUL.
#[inline]
fn raw<'s>(value: Constant<'_>, scratch: &'s mut Vec<u8>) -> Result<RawValue<'s>> {
    match value {
        Constant::String(text) => {
            scratch.clear();
            scratch.extend_from_slice(text.as_bytes());
            scratch.push(0);
            CStr::from_bytes_with_nul(scratch).map(RawValue::String).map_err(|_| Error::Nul)
        }
        Constant::Int(number) => Ok(RawValue::Int(number)),
        Constant::Float(number) if number.is_finite() => Ok(RawValue::Float(number)),
        Constant::Float(number) => Err(Error::NotFinite(number)),
    }
}
