//! What the blocks and deaths of our own pacs say about enemies close by.

use arrayvec::ArrayVec;
use pacs_engine::{Cell, Kind, Maze, Order, Orders, Route, SeenPac, View};

use crate::modes::Modes;

/// Where a pac was at the start of a turn, after step 1 and after step 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trail(pub(super) [Cell; 3]);

impl Trail {
    /// Whether two pacs that both survived can have left these trails: survivors never share a
    /// cell, and nobody passes through anybody.
    pub(super) fn clears(self, other: Self) -> bool {
        let (a, b) = (self.0, other.0);
        (0..3).all(|i| a[i] != b[i]) && (0..2).all(|i| a[i] != b[i + 1] || a[i + 1] != b[i])
    }
}

/// One of our pacs' turn: what it set out to do, and where that ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    start: Cell,
    route: Route,
    end: Cell,
    fast: bool,
    /// Its type during the steps, so after any SWITCH.
    kind: Kind,
    pub(super) survived: bool,
}

impl Walk {
    /// The walks of the pacs alive in `before`, or `None` if the orders cannot lead to `after`.
    pub(super) fn all(
        maze: &Maze,
        before: &View,
        orders: &Orders,
        after: &View,
    ) -> Option<Vec<Self>> {
        let walk = |pac: &SeenPac| {
            let now = after.mine.iter().find(|now| now.id == pac.id)?;
            let (fast, mut kind, mut route) = (pac.timers.is_fast(), pac.kind?, Route::EMPTY);
            match orders.get(pac.id) {
                Some(Order::Move(target)) => route = maze.route(pac.cell, target).at_pace(fast),
                Some(Order::Switch(new)) if pac.timers.is_ready() => kind = new,
                _ => {}
            }
            let (start, end, survived) = (pac.cell, now.cell, now.is_alive());
            let on_route = end == start || route.cells().contains(&end);
            on_route.then_some(Self { start, route, end, fast, kind, survived })
        };
        before.my_living().map(walk).collect()
    }

    /// The cells that it entered.
    pub(super) fn entered(&self) -> &[Cell] {
        let cells = self.route.cells();
        &cells[..cells.iter().position(|&cell| cell == self.end).map_or(0, |last| last + 1)]
    }

    /// A cell that it entered in step 1 and lived on, so that nobody can have eaten there first.
    pub(super) fn first_on(&self) -> Option<Cell> {
        match *self.entered() {
            [first, _] => Some(first),
            [only] if self.survived && !self.fast => Some(only),
            _ => None,
        }
    }

    /// The ways it may have got there. A fast pac that advanced one cell did so in either step.
    pub(super) fn trails(&self) -> ArrayVec<Trail, 2> {
        let middle = self.entered().first().copied().unwrap_or(self.start);
        let late = (self.fast && self.entered().len() == 1).then_some(self.start);
        [middle].into_iter().chain(late).map(|at| Trail([self.start, at, self.end])).collect()
    }

    /// The cell that it may have been kept from in each step, if it lived and fell short.
    fn denied(&self) -> [Option<Cell>; 2] {
        match (self.route.cells(), self.entered().len()) {
            (&[first, ..], 0) => [Some(first), None],
            (&[first, second], 1) => [Some(first), Some(second)],
            _ => [None; 2],
        }
    }
}

/// Something that happened to one of our pacs, which some enemy must have done.
#[derive(Clone, Copy, Debug)]
pub(super) struct Incident(Walk);

impl Incident {
    /// Every death, and every block that no teammate can have caused.
    pub(super) fn all(walks: &[Walk]) -> Vec<Self> {
        let by_an_enemy = |walk: &&Walk| {
            let mut teammates = walks.iter().filter(|other| other.start != walk.start);
            let denied = walk.denied();
            let in_the_way = |other: &Walk| {
                denied
                    .iter()
                    .flatten()
                    .any(|cell| *cell == other.start || other.route.cells().contains(cell))
            };
            !walk.survived || (denied[0].is_some() && !teammates.any(in_the_way))
        };
        walks.iter().filter(by_an_enemy).copied().map(Self).collect()
    }

    /// The types with which an enemy that left `trail` can have done it.
    pub(super) fn culprits(&self, maze: &Maze, Trail(trail): Trail) -> Modes {
        let Self(walk) = self;
        let (equal, killer) = (Modes::of_kind(walk.kind), Modes::of_kind(walk.kind.predator()));
        if !walk.survived {
            let without_contact = walk.end == walk.start
                && trail[0] == trail[1]
                && walk.route.cells().contains(&trail[0]);
            let killed = trail[1..].contains(&walk.end) || without_contact;
            return if killed { killer } else { Modes::NONE };
        }
        // The blocker did not move either: it stood there, or is of our type and wanted the cell.
        let mut culprits = Modes::NONE;
        for (step, denied) in walk.denied().into_iter().enumerate() {
            let Some(denied) = denied else { continue };
            if trail[step] != trail[step + 1] {
                continue;
            }
            if trail[step] == denied {
                culprits |= equal | killer;
            } else if maze.neighbours(denied).contains(&trail[step]) {
                culprits |= equal;
            }
        }
        culprits
    }
}
