//! Turns a MOVE's target into the cells walked this turn.

use arrayvec::ArrayVec;

use crate::cell::{Cell, CellSet, Point};
use crate::maze::Maze;

/// The next cells that a pac means to walk: none, one or two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    cells: [Cell; 2],
    len: u8,
}

impl Route {
    /// Going nowhere.
    pub const EMPTY: Self = Self { cells: [Cell(0); 2], len: 0 };

    /// One step.
    #[inline]
    pub const fn one(cell: Cell) -> Self {
        Self { cells: [cell, Cell(0)], len: 1 }
    }

    /// Two steps.
    #[inline]
    pub const fn two(first: Cell, second: Cell) -> Self {
        Self { cells: [first, second], len: 2 }
    }

    /// The cells, in the order walked.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.cells[..usize::from(self.len).min(2)]
    }

    /// The part that a pac walks in one turn: all of it if it is fast, else the first cell.
    #[inline]
    pub const fn at_pace(self, fast: bool) -> Self {
        if self.len == 2 && !fast { Self::one(self.cells[0]) } else { self }
    }

    fn then(self, next: Cell) -> Self {
        match self.len {
            0 => Self::one(next),
            1 => Self::two(self.cells[0], next),
            _ => self,
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    distance: u16,
    cell: Cell,
    route: Route,
}

/// Quirk (heap ties): between equally short paths the referee takes whichever its binary heap
/// yields first, so this is that heap and not a queue.
///
/// An edge of the maze adds at most one entry, and there are at most two edges per cell.
struct Frontier(ArrayVec<Entry, { 2 * CellSet::CAPACITY }>);

impl Frontier {
    fn take(&mut self) -> Option<Entry> {
        let last = self.0.pop()?;
        let heap = self.0.as_mut_slice();
        let Some(&first) = heap.first() else { return Some(last) };
        let mut slot = 0;
        loop {
            let mut child = 2 * slot + 1;
            if child + 1 < heap.len() && heap[child + 1].distance < heap[child].distance {
                child += 1;
            }
            if child >= heap.len() || last.distance <= heap[child].distance {
                break;
            }
            heap[slot] = heap[child];
            slot = child;
        }
        heap[slot] = last;
        Some(first)
    }
}

impl Maze {
    /// The first two cells of the path that the referee gives a MOVE from `from` to `target`.
    ///
    /// A target that is a wall, or cannot be reached, is replaced by the nearest cell that can.
    pub fn route(&self, from: Cell, target: Point) -> Route {
        if let Some(goal) = self.cell(target) {
            if self.neighbours(from).contains(&goal) {
                return Route::one(goal);
            }
            if let Some(found) = self.explore(from, |entry| entry.cell == goal) {
                return found;
            }
        }
        let (mut least, mut route) = (u16::MAX, Route::EMPTY);
        self.explore(from, |entry| {
            let gap = self.gap(self.point(entry.cell), target);
            if gap < least {
                (least, route) = (gap, entry.route);
            }
            // The target itself is out of reach, so nothing can be nearer than beside it.
            gap <= 1
        });
        route
    }

    /// Quirk (stand-in target): nearness ignores walls, and wraps on rows with no tunnel.
    fn gap(&self, a: Point, b: Point) -> u16 {
        let across = a.x.abs_diff(b.x);
        u16::from(a.y.abs_diff(b.y)) + u16::from(across.min(self.width().abs_diff(across)))
    }

    /// Settles cells in the referee's order, and gives the route to the first that is `wanted`.
    fn explore(&self, from: Cell, mut wanted: impl FnMut(&Entry) -> bool) -> Option<Route> {
        let mut settled = CellSet::EMPTY;
        let mut frontier = Frontier(ArrayVec::new());
        frontier.0.push(Entry { distance: 0, cell: from, route: Route::EMPTY });
        while let Some(entry) = frontier.take() {
            if !settled.insert(entry.cell) {
                continue;
            }
            if wanted(&entry) {
                return Some(entry.route);
            }
            for &cell in self.neighbours(entry.cell) {
                if !settled.contains(cell) {
                    let route = entry.route.then(cell);
                    frontier.0.push(Entry { distance: entry.distance + 1, cell, route });
                }
            }
        }
        None
    }
}
