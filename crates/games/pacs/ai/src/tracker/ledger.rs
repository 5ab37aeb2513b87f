//! What is certain about the pellets.

use pacs_engine::CellSet;

use super::evidence::Evidence;

/// What is known about the pellets, whichever world is the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ledger {
    /// The cells that may hold a pellet.
    pub(super) open: CellSet,
    /// The open cells that no enemy has entered, so that they do hold one.
    pub(super) intact: CellSet,
    /// The cells that an enemy is known to have emptied.
    pub(super) emptied: CellSet,
    /// The emptied cells for which it is not yet known which enemy pac ate the pellet.
    pub(super) unattributed: CellSet,
    /// How many of the open cells are in fact empty, if the game was followed from its start.
    pub(super) unlocated: Option<usize>,
}

impl Ledger {
    pub(super) fn new(open: CellSet, intact: CellSet, unlocated: Option<usize>) -> Self {
        Self { open, intact, emptied: CellSet::EMPTY, unattributed: CellSet::EMPTY, unlocated }
    }

    /// The cells that may or may not hold a pellet.
    pub(super) fn uncertain(&self) -> CellSet {
        self.open - self.intact
    }

    /// The cells that worlds keep track of.
    pub(super) fn tracked(&self) -> CellSet {
        self.open | self.unattributed
    }

    /// Records what a turn's input shows.
    pub(super) fn record(&mut self, evidence: &Evidence) -> Option<()> {
        self.open -= evidence.ours | evidence.disputed;
        self.intact = evidence.standing;
        if let Some(count) = &mut self.unlocated {
            *count = (*count + evidence.gain).checked_sub(evidence.conceded)?;
        }
        self.locate(evidence.missing)
    }

    /// Records `cells` as emptied by the opponent.
    pub(super) fn locate(&mut self, cells: CellSet) -> Option<()> {
        let found = cells & self.open;
        self.open -= found;
        self.unattributed |= found;
        self.emptied |= found;
        if let Some(count) = &mut self.unlocated {
            *count = count.checked_sub(found.len())?;
        }
        found.is_disjoint(&self.intact).then_some(())
    }
}
