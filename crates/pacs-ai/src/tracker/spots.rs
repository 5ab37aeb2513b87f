//! Sets of the states that one pac may be in, each stored once.

use std::hash::BuildHasher;
use std::ops::Range;

use pacs_engine::Cell;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::modes::Modes;

/// A cell, and the types and timers that a pac may have there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub(crate) cell: Cell,
    pub(crate) modes: Modes,
}

/// Names a list of spots in an [`Atlas`].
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
pub(super) struct Atlas {
    spots: Vec<Spot>,
    lists: Vec<Range<usize>>,
    by_hash: FxHashMap<u64, Spots>,
    draft: Vec<Spot>,
}

impl Atlas {
    pub(super) fn new() -> Self {
        let lists = vec![Range::default()];
        Self { spots: Vec::new(), lists, by_hash: FxHashMap::default(), draft: Vec::new() }
    }

    /// One more than the greatest [`Spots::index`].
    pub(super) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(super) fn get(&self, name: Spots) -> &[Spot] {
        &self.spots[self.lists[name.index()].clone()]
    }

    /// The list of these spots, which may come in any order and repeat cells.
    pub(super) fn list(&mut self, spots: impl IntoIterator<Item = Spot>) -> Spots {
        self.draft.extend(spots);
        self.file_draft()
    }

    pub(super) fn union(&mut self, names: &[Spots]) -> Spots {
        if let [only] = names {
            return *only;
        }
        let mut tidied = 0;
        for name in names {
            self.draft.extend_from_slice(&self.spots[self.lists[name.index()].clone()]);
            if self.draft.len() > 2 * tidied + 64 {
                self.tidy_draft();
                tidied = self.draft.len();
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
        self.draft.extend(spots.iter().map(cut).filter(|spot| !spot.modes.is_empty()));
        self.file_draft()
    }

    fn tidy_draft(&mut self) {
        self.draft.sort_unstable_by_key(|spot| spot.cell);
        self.draft.dedup_by(|spot, kept| {
            if spot.cell == kept.cell {
                kept.modes |= spot.modes;
            }
            spot.cell == kept.cell
        });
    }

    fn file_draft(&mut self) -> Spots {
        if self.draft.is_empty() {
            return Spots::NOWHERE;
        }
        self.tidy_draft();
        let hash = FxBuildHasher.hash_one(&self.draft);
        if let Some(&name) = self.by_hash.get(&hash).filter(|&&name| self.get(name) == self.draft) {
            self.draft.clear();
            return name;
        }
        let (name, start) = (Spots(self.lists.len() as u32), self.spots.len());
        self.spots.append(&mut self.draft);
        self.lists.push(start..self.spots.len());
        self.by_hash.insert(hash, name);
        name
    }
}
