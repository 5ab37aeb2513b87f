//! Sets of the states that one pac may be in, each stored once.

use std::hash::BuildHasher;
use std::ops::Range;

use pacs_engine::{Cell, CellSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::modes::Modes;

/// A cell, and the types and timers that a pac may have there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub(crate) cell: Cell,
    pub(crate) modes: Modes,
}

/// Names a list of spots in a [`SpotTable`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spots(u32);

impl Spots {
    pub(super) const NOWHERE: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Lists of spots, sorted by cell. Thousands of worlds share a few hundred of them, so work on a
/// list is done once, and a world holds only names.
#[derive(Clone, Debug)]
pub(super) struct SpotTable {
    spots: Vec<Spot>,
    lists: Vec<Range<usize>>,
    by_hash: FxHashMap<u64, Spots>,
    draft: Draft,
}

impl SpotTable {
    pub(super) fn new() -> Self {
        let draft = Draft { cells: CellSet::EMPTY, modes: vec![Modes::NONE; CellSet::CAPACITY] };
        let lists = vec![Range::default()];
        Self { spots: Vec::new(), lists, by_hash: FxHashMap::default(), draft }
    }

    /// One more than the greatest [`Spots::index`].
    pub(super) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(super) fn get(&self, name: Spots) -> &[Spot] {
        &self.spots[self.lists[name.index()].clone()]
    }

    /// The list of these spots, which must be sorted by cell but may repeat cells.
    pub(super) fn list(&mut self, spots: impl IntoIterator<Item = Spot>) -> Spots {
        let start = self.spots.len();
        for spot in spots {
            match self.spots[start..].last_mut() {
                Some(last) if last.cell == spot.cell => last.modes |= spot.modes,
                _ => self.spots.push(spot),
            }
        }
        self.file(start)
    }

    /// The list of these spots, which may come in any order and repeat cells.
    pub(super) fn gather(&mut self, spots: impl IntoIterator<Item = Spot>) -> Spots {
        for spot in spots {
            self.draft.add(spot);
        }
        self.file_draft()
    }

    /// Copies a list from an older table. It is not indexed, since a turn changes nearly every list.
    pub(super) fn carry(&mut self, old: &Self, name: Spots) -> Spots {
        let start = self.spots.len();
        self.spots.extend_from_slice(old.get(name));
        self.lists.push(start..self.spots.len());
        Spots(self.lists.len() as u32 - 1)
    }

    pub(super) fn union(&mut self, names: &[Spots]) -> Spots {
        if let [only] = names {
            return *only;
        }
        for name in names {
            for &spot in &self.spots[self.lists[name.index()].clone()] {
                self.draft.add(spot);
            }
        }
        self.file_draft()
    }

    /// The part of a list that `allowed`, indexed by cell, allows.
    pub(super) fn within(&mut self, name: Spots, allowed: &[Modes]) -> Spots {
        let spots = &self.spots[self.lists[name.index()].clone()];
        let cut = |spot: &Spot| Spot { modes: spot.modes & allowed[spot.cell.index()], ..*spot };
        if spots.iter().all(|spot| cut(spot) == *spot) {
            return name;
        }
        for spot in spots.iter().map(cut).filter(|spot| !spot.modes.is_empty()) {
            self.draft.add(spot);
        }
        self.file_draft()
    }

    fn file_draft(&mut self) -> Spots {
        let start = self.spots.len();
        for cell in std::mem::take(&mut self.draft.cells) {
            self.spots
                .push(Spot { cell, modes: std::mem::take(&mut self.draft.modes[cell.index()]) });
        }
        self.file(start)
    }

    /// Names the spots from `start` on, which are dropped again if an equal list has a name.
    fn file(&mut self, start: usize) -> Spots {
        let list = &self.spots[start..];
        if list.is_empty() {
            return Spots::NOWHERE;
        }
        let fresh = Spots(self.lists.len() as u32);
        let name = *self.by_hash.entry(FxBuildHasher.hash_one(list)).or_insert(fresh);
        if name != fresh && self.get(name) == list {
            self.spots.truncate(start);
            return name;
        }
        self.lists.push(start..self.spots.len());
        fresh
    }
}

/// A list in the making.
#[derive(Clone, Debug)]
struct Draft {
    cells: CellSet,
    modes: Vec<Modes>,
}

impl Draft {
    fn add(&mut self, spot: Spot) {
        self.cells.insert(spot.cell);
        self.modes[spot.cell.index()] |= spot.modes;
    }
}
