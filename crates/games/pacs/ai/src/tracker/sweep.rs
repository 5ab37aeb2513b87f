//! A pass forwards over the pacs' paths, to find the cells that all of them depend on.
//!
//! A path depends on the cells that it enters. Where it crosses a cell without eating, it also
//! depends on whatever any pac needed in order to eat there earlier.

use std::sync::Arc;

use pacs_engine::{Cell, CellSet, PacId};

use super::deduction::{Deduction, EnemyPac};
use super::history::Turn;
use crate::modes::Modes;

/// The paths of one pac that reach each cell at one time.
#[derive(Clone, Debug)]
pub(super) struct Ways {
    /// The modes in which the paths arrive. There are none if there are no such paths.
    pub(super) modes: Vec<Modes>,
    /// The cells that have been emptied, whichever of the paths it took.
    through: Vec<CellSet>,
    /// The cells that any of the paths entered while they may have held a pellet.
    pub(super) entered: CellSet,
}

/// What it means for one pac to enter one cell in one turn.
#[derive(Clone, Copy)]
struct Entry<'a> {
    /// The cells that have been emptied if it does.
    toll: &'a CellSet,
    /// The index of the meal that it may have there.
    meal: usize,
    /// Whether, of two such cells, one at most can still have held a pellet.
    scarce: bool,
    /// Whether it would find a pellet that nobody ate in this turn.
    barred: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    /// How many turns it has crossed.
    pub(super) turns: usize,
    /// The ways of each pac, by id.
    pub(super) ways: Vec<Ways>,
    /// For each cell, those that have been emptied if it has: [`Sweep::floor`], if it cannot have
    /// been. There is one more entry, for hops without food to write on.
    meals: Vec<CellSet>,
    /// For each turn crossed, the cells where a pac may have eaten.
    edible: Vec<CellSet>,
    /// The set of each cell alone, and then the empty set.
    alone: Arc<[CellSet]>,
    floor: CellSet,
}

impl Sweep {
    /// A pass that sets out from the team's worlds in `start`, which has taken in this many turns.
    pub(super) fn new(start: &Deduction, turns: usize) -> Self {
        let Deduction { floor, ledger, team, table, .. } = start;
        let mut meals = vec![*floor; floor.len() + 1];
        for cell in *floor - ledger.open {
            meals[cell.index()] = CellSet::EMPTY;
        }
        for world in &team.worlds {
            for cell in world.may & ledger.open {
                meals[cell.index()] &= world.must;
            }
        }
        let ways = |pac: &EnemyPac| {
            let mut through = vec![if pac.alive { *floor } else { CellSet::EMPTY }; floor.len()];
            for world in &team.worlds {
                for spot in table.get(world.spots[pac.id.index()]) {
                    through[spot.cell.index()] &= world.must;
                }
            }
            let entered = pac.group.may() | (*floor - ledger.tracked());
            Ways { modes: pac.states.clone(), through, entered }
        };
        let alone = floor.iter().map(|cell| CellSet::from_iter([cell]));
        Self {
            turns,
            ways: start.enemies.iter().map(ways).collect(),
            meals,
            edible: Vec::new(),
            alone: alone.chain([CellSet::EMPTY]).collect(),
            floor: *floor,
        }
    }

    /// Follows the hops of the next turn, and drops those that no path leads to.
    pub(super) fn cross(&mut self, turn: &mut Turn) {
        let Self { ways, meals, alone, floor, .. } = self;
        let (earlier, none) = (meals.clone(), floor.len());
        let mut edible = CellSet::EMPTY;
        for (id, here) in PacId::ALL.into_iter().zip(ways) {
            let shared = turn.edible_for_others(id);
            let stage = &mut turn.stages[id.index()];
            if stage.hops.is_empty() {
                continue;
            }
            let free = Entry { toll: &alone[none], meal: none, scarce: false, barred: false };
            let mut entries = vec![free; none + 1];
            for cell in stage.food {
                // A pellet that the pac finds goes to it, to a teammate just ahead of it, or to us.
                let [own, shared, disputed] =
                    [stage.edible, shared, turn.disputed].map(|cells| cells.contains(cell));
                let (index, fresh) = (cell.index(), own || shared || disputed);
                entries[index] = Entry {
                    toll: if fresh { &alone[index] } else { &earlier[index] },
                    meal: if own { index } else { none },
                    scarce: !disputed && (turn.gain == 1 || (stage.most == 1 && !shared)),
                    barred: !fresh && floor.is_subset(&earlier[index]),
                };
            }

            let (mut modes, mut through) = (vec![Modes::NONE; none], vec![*floor; none]);
            stage.hops.retain_mut(|hop| {
                let (from, to) = (hop.start().index(), hop.end().index());
                let cells = hop.food_or(none);
                let (first, second) = (&entries[cells[0]], &entries[cells[1]]);
                hop.ending = hop.arrival(here.modes[from]);
                if hop.ending.is_empty() | first.barred | second.barred {
                    return false;
                }
                let mut way = here.through[from] | *first.toll | *second.toll;
                if first.scarce & second.scarce {
                    way |= earlier[cells[0]] & earlier[cells[1]];
                    if floor.is_subset(&way) {
                        return false;
                    }
                }
                meals[first.meal] &= way;
                meals[second.meal] &= way;
                through[to] &= way;
                modes[to] |= hop.ending;
                true
            });
            *here = Ways { modes, through, entered: here.entered | stage.food };
            edible |= stage.edible;
        }
        self.edible.push(edible);
        self.turns += 1;
    }

    /// The cells that have been emptied if `cell` has, or `None` if it cannot have been.
    pub(super) fn way_to(&self, cell: Cell) -> Option<CellSet> {
        let way = self.meals[cell.index()];
        (!self.floor.is_subset(&way)).then_some(way)
    }

    /// The cells that may have been emptied.
    pub(super) fn eaten(&self) -> CellSet {
        self.floor.iter().filter(|&cell| self.way_to(cell).is_some()).collect()
    }

    /// The cells where a pac may have eaten after the first `turns` turns.
    pub(super) fn edible_after(&self, turns: usize) -> CellSet {
        let later = self.edible.iter().rev().take(self.turns - turns);
        later.fold(CellSet::EMPTY, |all, &edible| all | edible)
    }

    /// The cells that have been emptied, whichever of its states the pac is in. Gives `None` if no
    /// path leads to any of them.
    pub(super) fn behind(&self, pac: &EnemyPac) -> Option<CellSet> {
        let Ways { modes, through, .. } = &self.ways[pac.id.index()];
        let ends = (0..modes.len()).filter(|&cell| modes[cell].meets(pac.states[cell]));
        ends.map(|cell| through[cell]).reduce(|all, way| all & way)
    }
}
