//! Every path that one pac may have taken, and the cells that all of them lead through.
//!
//! Merging worlds forgets which cell led to which. The history keeps that, as the possible moves
//! of each turn, so that later evidence prunes them: a pellet seen now rules out every path across it.

use std::hint::select_unpredictable as select;

use pacs_engine::{Cell, CellSet, Maze};

use super::deadline::Deadline;
use super::hop::Hop;
use super::span::Span;
use crate::modes::Modes;

/// Sets that every sweep needs, made once for a maze.
#[derive(Clone, Debug)]
pub(super) struct Floor {
    all: CellSet,
    /// The set of each cell alone, and then the empty set.
    alone: Vec<CellSet>,
}

impl Floor {
    pub(super) fn new(maze: &Maze) -> Self {
        let alone = maze.cells().map(|cell| CellSet::from_iter([cell]));
        Self { all: maze.cells().collect(), alone: alone.chain([CellSet::EMPTY]).collect() }
    }
}

/// What one pac may have done in one turn.
#[derive(Clone, Debug)]
struct Stage {
    hops: Vec<Hop>,
    /// Whether the pac may have eaten. If not, the cells that it entered were empty already.
    eats: bool,
    /// The cells where one of the hops may find a pellet.
    food: CellSet,
    /// The cells that turned out not to have been entered, whose hops are still to be dropped.
    refuted: CellSet,
}

/// The paths that reach each cell at one time.
#[derive(Clone, Debug)]
struct Ways {
    /// The modes in which the paths arrive. There are none if there are no such paths.
    modes: Vec<Modes>,
    /// The cells that all of the paths enter.
    through: Vec<CellSet>,
}

/// The paths on which the pac ate the pellet of one cell.
#[derive(Clone, Copy, Debug)]
struct Meal {
    /// The cells that all of the paths have entered by then.
    through: CellSet,
    /// The last turn in which it can have been, counted from 1, if there is any such path.
    turn: Option<usize>,
}

/// A pass forwards over the turns.
#[derive(Clone, Debug)]
struct Sweep {
    /// How many turns it has crossed.
    turns: usize,
    here: Ways,
    next: Ways,
    /// The meals by cell, with one more entry for hops without food to write on.
    meals: Vec<Meal>,
    /// Whether a path enters each cell while it may hold a pellet, indexed as `meals` is.
    entered: Vec<bool>,
}

impl Sweep {
    fn new(floor: &Floor, states: &[Modes]) -> Self {
        let here = Ways { modes: states.to_vec(), through: vec![CellSet::EMPTY; states.len()] };
        let meals = vec![Meal { through: floor.all, turn: None }; floor.alone.len()];
        Self { turns: 0, next: here.clone(), here, entered: vec![false; meals.len()], meals }
    }

    /// Follows the hops of the next stage, and drops those that no path leads to.
    fn cross(&mut self, floor: &Floor, stage: &mut Stage) {
        self.turns += 1;
        let Self { here, next, meals, entered, turns } = self;
        next.modes.fill(Modes::NONE);
        stage.hops.retain_mut(|hop| {
            let (from, to) = (hop.start().index(), hop.end().index());
            hop.ending = hop.arrival(here.modes[from]);
            if hop.ending.is_empty() {
                return false;
            }
            let food = hop.food_or(here.modes.len());
            let through = here.through[from] | floor.alone[food[0]] | floor.alone[food[1]];
            for cell in food {
                entered[cell] = true;
                if stage.eats {
                    meals[cell].through &= through;
                    meals[cell].turn = Some(*turns);
                }
            }
            let is_first = next.modes[to].is_empty();
            let others = select(is_first, &floor.all, &next.through[to]);
            next.through[to] = through & *others;
            next.modes[to] |= hop.ending;
            true
        });
        std::mem::swap(here, next);
    }
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// A stage for each turn that the pac began alive, but for the first `forgotten` turns.
    stages: Vec<Stage>,
    forgotten: usize,
    /// The pass over the first turns, which are too old to be reviewed.
    early: Sweep,
}

/// What a pac's history shows.
pub(super) struct Review {
    /// The cells that it entered, whichever path it came.
    pub(super) must: CellSet,
    on: Sweep,
}

impl Review {
    /// The cells that the pac had entered when it ate on `cell`, or `None` if it cannot have.
    pub(super) fn way_to(&self, cell: Cell) -> Option<CellSet> {
        let meal = &self.on.meals[cell.index()];
        meal.turn.map(|_| meal.through)
    }

    /// Whether the pac may have eaten on `cell` after the first `turns` turns.
    pub(super) fn may_eat_after(&self, turns: usize, cell: Cell) -> bool {
        self.on.meals[cell.index()].turn > Some(turns)
    }

    pub(super) fn may_enter(&self, cell: Cell) -> bool {
        self.on.entered[cell.index()]
    }
}

impl History {
    /// A pac in one of `states`, indexed by cell, which may have eaten any of `meals` already.
    pub(super) fn new(floor: &Floor, states: &[Modes], meals: CellSet) -> Self {
        let mut early = Sweep::new(floor, states);
        for cell in meals {
            early.meals[cell.index()] = Meal { through: CellSet::EMPTY, turn: Some(0) };
            early.entered[cell.index()] = true;
        }
        Self { stages: Vec::new(), forgotten: 0, early }
    }

    /// Rules out the paths so far that entered any of `intact`, as of the next [`History::purge`].
    pub(super) fn avoid(&mut self, intact: CellSet) {
        for stage in &mut self.stages {
            stage.refuted |= stage.food & intact;
            stage.food -= intact;
        }
    }

    /// Drops the hops that have been ruled out, as far as there is time.
    pub(super) fn purge(&mut self, deadline: &mut Deadline) {
        for stage in self.stages.iter_mut().filter(|stage| !stage.refuted.is_empty()) {
            if deadline.has_passed() {
                return;
            }
            let refuted = std::mem::take(&mut stage.refuted);
            stage.hops.retain(|hop| hop.within(&refuted).food_count() == 0);
        }
    }

    /// Adds a turn, in which the pac may have eaten on `food`.
    pub(super) fn push(&mut self, hops: Vec<Hop>, food: CellSet) {
        self.stages.push(Stage { hops, eats: true, food, refuted: CellSet::EMPTY });
    }

    /// The hops of the turn with this index.
    pub(super) fn hops(&self, turn: usize) -> &[Hop] {
        &self.stages[turn - self.forgotten].hops
    }

    /// Keeps the hops of a turn that can yield `meal` from `food`, and that end in one of `states`.
    pub(super) fn narrow(&mut self, turn: usize, meal: Span, food: &CellSet, states: &[Modes]) {
        let stage = &mut self.stages[turn - self.forgotten];
        stage.eats &= meal.most > 0;
        stage.hops.retain_mut(|hop| {
            hop.ending &= states[hop.end().index()];
            !hop.ending.is_empty() && hop.within(food).food_count() as i8 >= meal.least
        });
    }

    /// The number of hops that a review goes over.
    pub(super) fn size(&self) -> usize {
        self.stages[self.early.turns - self.forgotten..].iter().map(|stage| stage.hops.len()).sum()
    }

    /// Moves the oldest stages into the early pass, to leave at most `budget` hops to review.
    /// They are then forgotten, except from turn `needed` on.
    pub(super) fn shorten(
        &mut self,
        floor: &Floor,
        budget: usize,
        needed: usize,
        deadline: &mut Deadline,
    ) {
        let mut size = self.size();
        while size > budget && !deadline.has_passed() {
            let oldest = &mut self.stages[self.early.turns - self.forgotten];
            size -= oldest.hops.len();
            self.early.cross(floor, oldest);
        }
        let first = self.early.turns.min(needed);
        self.stages.drain(..first - self.forgotten);
        self.forgotten = first;
    }

    /// Goes over the paths that end in one of `states`. Gives `None` if there are none, or if
    /// the deadline passes.
    pub(super) fn review(
        &mut self,
        floor: &Floor,
        states: &[Modes],
        deadline: &mut Deadline,
    ) -> Option<Review> {
        let stages = &mut self.stages[self.early.turns - self.forgotten..];
        let (mut after, mut before) = (states.to_vec(), states.to_vec());
        for stage in stages.iter_mut().rev() {
            if deadline.has_passed() {
                return None;
            }
            before.fill(Modes::NONE);
            stage.hops.retain_mut(|hop| {
                hop.ending &= after[hop.end().index()];
                before[hop.start().index()] |= hop.departure();
                !hop.ending.is_empty()
            });
            std::mem::swap(&mut after, &mut before);
        }
        let mut on = self.early.clone();
        for stage in stages {
            if deadline.has_passed() {
                return None;
            }
            on.cross(floor, stage);
        }

        let ends = (0..states.len()).filter(|&cell| on.here.modes[cell].meets(states[cell]));
        let must = ends.map(|cell| on.here.through[cell]).reduce(|all, through| all & through)?;
        Some(Review { must, on })
    }
}
