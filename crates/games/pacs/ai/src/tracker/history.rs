//! Every path that one pac may have taken, and the cells that all of them lead through.
//!
//! Merging worlds forgets which cell led to which. The history keeps that, as the possible moves
//! of each turn, so that later evidence prunes them: a pellet seen now rules out every path across it.

use std::collections::VecDeque;

use pacs_engine::{Cell, CellSet};

use super::hop::Hop;
use crate::modes::Modes;

/// The paths that reach one cell at one time.
#[derive(Clone, Copy, Debug, Default)]
struct Ways {
    /// The modes in which the paths arrive. There are none if there are no such paths.
    modes: Modes,
    /// The cells that all of the paths enter.
    through: CellSet,
}

/// A pass over the turns, forwards or backwards. Everything is indexed by cell.
#[derive(Clone, Debug)]
struct Sweep {
    places: Vec<Ways>,
    next: Vec<Ways>,
    /// Where the pac may have eaten: the cells that it has then entered, as far as the pass has come.
    meals: Vec<Option<CellSet>>,
}

impl Sweep {
    fn new(states: &[Modes]) -> Self {
        let places =
            Vec::from_iter(states.iter().map(|&modes| Ways { modes, through: CellSet::EMPTY }));
        Self { next: places.clone(), places, meals: vec![None; states.len()] }
    }

    fn forwards(&mut self, hops: &mut Vec<Hop>) {
        self.cross(hops, [0, 2], |hop, modes| {
            hop.ending = hop.arrival(modes);
            hop.ending
        });
    }

    fn backwards(&mut self, hops: &mut Vec<Hop>) {
        self.cross(hops, [2, 0], |hop, modes| {
            hop.ending &= modes;
            hop.departure()
        });
    }

    /// Follows each hop from one end of its trail to the other, and drops those on no path.
    fn cross(
        &mut self,
        hops: &mut Vec<Hop>,
        [from, to]: [usize; 2],
        narrow: impl Fn(&mut Hop, Modes) -> Modes,
    ) {
        for ways in &mut self.next {
            ways.modes = Modes::NONE;
        }
        hops.retain_mut(|hop| {
            let ways = &self.places[hop.trail.0[from].index()];
            let modes = narrow(hop, ways.modes);
            if modes.is_empty() {
                return false;
            }
            let mut through = ways.through;
            for &cell in hop.food.cells() {
                through.insert(cell);
            }
            for cell in hop.food.cells() {
                *self.meals[cell.index()].get_or_insert(through) &= through;
            }
            let next = &mut self.next[hop.trail.0[to].index()];
            next.through = if next.modes.is_empty() { through } else { through & next.through };
            next.modes |= modes;
            true
        });
        std::mem::swap(&mut self.places, &mut self.next);
    }
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// The forward pass over the turns that are no longer kept.
    early: Sweep,
    turns: VecDeque<Vec<Hop>>,
    /// Every cell where one of the hops may find a pellet.
    food: CellSet,
}

/// What a pac's history shows.
pub(super) struct Review {
    /// The cells that it entered, whichever path it came.
    pub(super) must: CellSet,
    meals: Vec<Option<CellSet>>,
}

impl Review {
    /// The cells that the pac entered if it ate on `cell`, or `None` if it cannot have.
    pub(super) fn way_to(&self, cell: Cell) -> Option<CellSet> {
        self.meals[cell.index()]
    }
}

impl History {
    /// A pac in one of `states`, indexed by cell, which may have eaten any of `meals` already.
    pub(super) fn new(states: &[Modes], meals: CellSet) -> Self {
        let mut early = Sweep::new(states);
        for cell in meals {
            early.meals[cell.index()] = Some(CellSet::EMPTY);
        }
        Self { early, turns: VecDeque::new(), food: CellSet::EMPTY }
    }

    /// Rules out the paths so far that entered any of `intact`.
    pub(super) fn avoid(&mut self, intact: CellSet) {
        if !self.food.is_disjoint(&intact) {
            self.food -= intact;
            for hops in &mut self.turns {
                hops.retain(|hop| !hop.food.cells().iter().any(|&cell| intact.contains(cell)));
            }
        }
    }

    pub(super) fn push(&mut self, hops: Vec<Hop>) {
        self.food.extend(hops.iter().flat_map(|hop| hop.food.cells()).copied());
        self.turns.push_back(hops);
    }

    pub(super) fn hops(&self) -> usize {
        self.turns.iter().map(Vec::len).sum()
    }

    /// Drops the oldest turns, to keep at most `budget` hops.
    pub(super) fn shorten(&mut self, budget: usize) {
        let mut kept = self.hops();
        while kept > budget
            && let Some(mut oldest) = self.turns.pop_front()
        {
            kept -= oldest.len();
            self.early.forwards(&mut oldest);
        }
    }

    /// Goes over the paths that end in one of `states`. Gives `None` if there are none.
    pub(super) fn review(&mut self, states: &[Modes]) -> Option<Review> {
        let (mut back, mut on) = (Sweep::new(states), self.early.clone());
        for hops in self.turns.iter_mut().rev() {
            back.backwards(hops);
        }
        for hops in &mut self.turns {
            on.forwards(hops);
        }

        let ends = on.places.iter().zip(states).filter(|(ways, modes)| ways.modes.meets(**modes));
        let must = ends.map(|(ways, _)| ways.through).reduce(|all, through| all & through)?;
        // The backward pass knows nothing of meals in the turns that are no longer kept.
        let onward = back
            .meals
            .into_iter()
            .zip(&self.early.meals)
            .map(|(way, early)| if early.is_some() { None } else { way });
        let meals =
            on.meals.into_iter().zip(onward).map(|(to, from)| Some(to? | from.unwrap_or_default()));
        Some(Review { must, meals: meals.collect() })
    }
}
