//! One hypothesis about some of the enemy's pacs.

use std::iter::Sum;
use std::ops::{Add, Sub};

use pacs_engine::{CellSet, PacId};

use super::spots::Spots;

/// Bounds on a number of pellets eaten in one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) least: i8,
    pub(super) most: i8,
}

impl Span {
    pub(super) fn new(least: usize, most: usize) -> Self {
        // No turn yields more than ten pellets, so a larger count only has to stay too large.
        Self { least: least.min(50) as i8, most: most.min(50) as i8 }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let both = Self { least: self.least.max(other.least), most: self.most.min(other.most) };
        (both.least <= both.most).then_some(both)
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most + other.most }
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { least: self.least - other.most, most: self.most - other.least }
    }
}

impl Sum for Span {
    fn sum<I: Iterator<Item = Self>>(spans: I) -> Self {
        spans.fold(Self::default(), Add::add)
    }
}

/// All the histories in which a group of pacs entered the same cells, and where they leave each pac.
///
/// Only cells that may still hold a pellet, and debts, are kept. Waiting, wandering over empty
/// floor and using abilities change none of those, so they widen `spots` and make no new world.
#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    /// The cells entered in every one of the histories.
    pub(super) must: CellSet,
    /// The cells entered in any. It exceeds `must` only where worlds have been merged.
    pub(super) may: CellSet,
    /// The most cells beyond `must` that one history entered.
    pub(super) spare: u16,
    /// By pac id. Any choice of one state from each list counts as possible.
    pub(super) spots: [Spots; PacId::COUNT],
    /// How plausible it is. This never decides whether a world is kept.
    pub(super) weight: f32,
    /// During an update, what the pacs yet to be moved must eat together.
    pub(super) owed: Span,
    /// During an update, what each pac can eat.
    pub(super) able: [Span; PacId::COUNT],
}

/// What is known about the pellets, whichever world is the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ledger {
    /// The cells that may hold a pellet.
    pub(super) open: CellSet,
    /// Those of them that no enemy has entered, so that they do hold one.
    pub(super) intact: CellSet,
    /// Cells that an enemy has emptied, where it is not settled which pac did.
    pub(super) debts: CellSet,
    /// How many of the open cells are in fact empty, if the game was followed from its start.
    pub(super) unlocated: Option<usize>,
}

/// The most that the pacs outside a group can have done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outsiders {
    pub(super) may: CellSet,
    /// How many open cells they can have entered.
    pub(super) most_open: usize,
    /// How many open cells and debts they can have entered.
    pub(super) most: usize,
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
        (self.must, self.spare) = (self.must | news, spare);
        let possible = news.is_subset(&self.may);
        if spare == 0 {
            self.may = self.must;
        }
        possible
    }

    /// Keeps the histories that agree with the ledger, and says whether any are left.
    pub(super) fn audit(&mut self, ledger: &Ledger, outsiders: &Outsiders) -> bool {
        if !self.avoid(ledger.intact) || !self.require(ledger.debts - outsiders.may) {
            return false;
        }
        let Some(unlocated) = ledger.unlocated else { return true };
        let sure = (self.must & ledger.open).len();
        if sure == unlocated {
            self.may -= ledger.open - self.must;
        }
        let suspects = (self.may | outsiders.may) & ledger.open;
        let suspected = suspects.len();
        sure <= unlocated
            && suspected >= unlocated
            && (suspected > unlocated || self.require(suspects - outsiders.may))
            && self.most_of(ledger.open) + outsiders.most_open >= unlocated
            && (ledger.debts.is_empty()
                || self.most_of(ledger.open | ledger.debts) + outsiders.most
                    >= unlocated + ledger.debts.len())
    }

    /// Drops every cell but `cells`.
    pub(super) fn keep_only(&mut self, cells: CellSet) {
        self.must &= cells;
        self.may &= cells;
    }
}
