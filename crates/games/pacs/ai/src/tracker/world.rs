//! One hypothesis about some of the enemy's pacs.

use pacs_engine::{CellSet, PacId};

use super::ledger::Ledger;
use super::span::Span;
use super::spots::Spots;

/// All the histories in which a group of pacs entered the same cells, and where they leave each pac.
///
/// Only the cells that may still hold a pellet, or whose eater is not yet known, are kept. Waiting,
/// walking on empty floor and using abilities change none of those, so they only widen `spots`.
#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    /// The cells entered in every one of the histories.
    pub(super) must: CellSet,
    /// The cells entered in any history. It exceeds `must` only where worlds have been merged.
    pub(super) may: CellSet,
    /// The most cells beyond `must` that one history entered.
    pub(super) spare: u16,
    /// Where each pac may be, by id. Any choice of one state from each list counts as possible.
    pub(super) spots: [Spots; PacId::COUNT],
    /// How plausible it is. This never decides whether a world is kept.
    pub(super) weight: f32,
    /// During an update, what the pacs yet to be moved must eat together.
    pub(super) owed: Span,
    /// During an update, what each pac can eat.
    pub(super) able: [Span; PacId::COUNT],
}

/// The most that the pacs outside a group can have done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outsiders {
    pub(super) may: CellSet,
    /// How many open cells they can have entered.
    pub(super) most_open: usize,
    /// How many open or unattributed cells they can have entered.
    pub(super) most: usize,
}

/// What a group must have done, since the pacs outside it cannot have.
pub(super) struct Limits {
    unattributed: CellSet,
    /// The open cells that no outsider can have entered, and how many of them are empty at least.
    own: (CellSet, usize),
    /// Lower bounds for [`World::extent`].
    extent: [usize; 2],
}

impl Limits {
    pub(super) fn new(ledger: &Ledger, outsiders: &Outsiders) -> Self {
        let unlocated = ledger.unlocated.unwrap_or(0);
        let all = ledger.unlocated.map_or(0, |count| count + ledger.unattributed.len());
        let theirs = (ledger.open & outsiders.may).len().min(outsiders.most_open);
        Self {
            unattributed: ledger.unattributed - outsiders.may,
            own: (
                ledger.open - outsiders.may,
                unlocated.saturating_sub((ledger.open & outsiders.may).len()),
            ),
            extent: [unlocated.saturating_sub(theirs), all.saturating_sub(outsiders.most)],
        }
    }
}

impl World {
    /// A world in which any of `may` may have been entered.
    pub(super) fn new(spots: [Spots; PacId::COUNT], may: CellSet) -> Self {
        let (must, spare, owed) = (CellSet::EMPTY, may.len() as u16, Span::default());
        Self { must, may, spare, spots, weight: 1.0, owed, able: [owed; PacId::COUNT] }
    }

    /// The most of `cells` that one history entered.
    pub(super) fn most_of(&self, cells: CellSet) -> usize {
        let sure = (self.must & cells).len();
        if self.spare == 0 {
            sure
        } else {
            (self.may & cells).len().min(sure + usize::from(self.spare))
        }
    }

    /// Keeps the histories that entered none of `cells`, and says whether any are left.
    pub(super) fn avoid(&mut self, cells: CellSet) -> bool {
        self.may -= cells;
        self.must.is_disjoint(&cells)
    }

    /// Keeps the histories that entered all of `cells`, and says whether any are left.
    pub(super) fn require(&mut self, cells: CellSet) -> bool {
        let news = cells - self.must;
        if news.is_empty() {
            return true;
        }
        let Some(spare) = self.spare.checked_sub(news.len() as u16) else { return false };
        self.must |= news;
        self.spare = spare;
        let possible = news.is_subset(&self.may);
        if spare == 0 {
            self.may = self.must;
        }
        possible
    }

    /// The most open cells that one history entered, and the most open or unattributed ones.
    pub(super) fn extent(&self, ledger: &Ledger) -> [usize; 2] {
        let open = self.most_of(ledger.open);
        [
            open,
            if self.may.is_disjoint(&ledger.unattributed) {
                open
            } else {
                self.most_of(ledger.tracked())
            },
        ]
    }

    /// Keeps the histories that agree with the ledger, and gives their extent if any are left.
    pub(super) fn audit(&mut self, ledger: &Ledger, limits: &Limits) -> Option<[usize; 2]> {
        if !self.avoid(ledger.intact) || !self.require(limits.unattributed) {
            return None;
        }
        if let (own, least @ 1..) = limits.own {
            let to_spare = (self.may & own).len().checked_sub(least)?;
            if to_spare == 0 && !self.require(self.may & own) {
                return None;
            }
        }
        if let Some(unlocated) = ledger.unlocated
            && unlocated.checked_sub((self.must & ledger.open).len())? == 0
        {
            self.may -= ledger.open - self.must;
        }
        let extent = self.extent(ledger);
        (extent[0] >= limits.extent[0] && extent[1] >= limits.extent[1]).then_some(extent)
    }

    /// Drops every cell but `cells`.
    pub(super) fn keep_only(&mut self, cells: CellSet) {
        self.must &= cells;
        self.may &= cells;
    }
}
