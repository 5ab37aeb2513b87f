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
    parent: Cell,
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
        self.route_at_pace(from, target, true)
    }

    /// As much of the route as a pac walks in a turn. For a slow pac, fewer ties matter.
    pub(crate) fn route_at_pace(&self, from: Cell, target: Point, fast: bool) -> Route {
        let untied = match self.cell(target) {
            Some(goal) => {
                self.near_route(from, goal).or_else(|| self.untied_route(from, [goal], fast))
            }
            None if target.x < self.width() => {
                self.untied_route(from, self.beside(target).into_iter().flatten(), fast)
            }
            None => None,
        };
        untied.unwrap_or_else(|| self.referee_route(from, target)).at_pace(fast)
    }

    /// The route to a goal one or two steps away, if there is just one. Most orders name such a cell.
    fn near_route(&self, from: Cell, goal: Cell) -> Option<Route> {
        if goal == from {
            return Some(Route::EMPTY);
        }
        let firsts = self.neighbours(from);
        if firsts.contains(&goal) {
            return Some(Route::one(goal));
        }
        let first = only(firsts, |first| self.neighbours(first).contains(&goal))?;
        Some(Route::two(first, goal))
    }

    /// The route to the nearest of `goals`, if all shortest paths agree on it.
    ///
    /// They mostly do, and a plain queue is several times cheaper than the referee's heap.
    fn untied_route(
        &self,
        from: Cell,
        goals: impl IntoIterator<Item = Cell>,
        fast: bool,
    ) -> Option<Route> {
        // Counted from 1 at a goal, so that 0 stands for a cell not reached yet.
        let mut depths = [0_u16; CellSet::CAPACITY];
        let mut queue = [from; CellSet::CAPACITY];
        let (mut taken, mut added) = (0, 0);
        for goal in goals {
            depths[goal.index()] = 1;
            queue[added] = goal;
            added += 1;
        }
        while depths[from.index()] == 0 {
            let cell = *queue[..added].get(taken)?;
            taken += 1;
            let depth = depths[cell.index()] + 1;
            // Most cells have two neighbours, so those are taken outside the loop.
            let mut neighbours = self.neighbours(cell);
            let mut reach = |next: Cell| {
                if depths[next.index()] == 0 {
                    depths[next.index()] = depth;
                    queue[added] = next;
                    added += 1;
                }
            };
            if let [a, b, ref rest @ ..] = *neighbours {
                reach(a);
                reach(b);
                neighbours = rest;
            }
            for &next in neighbours {
                reach(next);
            }
        }
        let (mut route, mut at) = (Route::EMPTY, from);
        for depth in (1..depths[from.index()]).rev().take(1 + usize::from(fast)) {
            at = only(self.neighbours(at), |next| depths[next.index()] == depth)?;
            route = route.then(at);
        }
        Some(route)
    }

    fn referee_route(&self, from: Cell, target: Point) -> Route {
        // If the target is a wall, nothing can be nearer to it than the cells beside it.
        let best_possible = u16::from(self.cell(target).is_none());
        let (mut least, mut nearest) = (u16::MAX, from);
        let mut parents = [None; CellSet::CAPACITY];
        let mut frontier = Frontier(ArrayVec::new());
        frontier.0.push(Entry { distance: 0, cell: from, parent: from });
        while least > best_possible
            && let Some(Entry { distance, cell: at, parent }) = frontier.take()
        {
            if parents[at.index()].is_some() {
                continue;
            }
            parents[at.index()] = Some(parent);
            let gap = self.gap(self.point(at), target);
            if gap < least {
                least = gap;
                nearest = at;
            }
            for &cell in self.neighbours(at) {
                if parents[cell.index()].is_none() {
                    frontier.0.push(Entry { distance: distance + 1, cell, parent: at });
                }
            }
        }
        let backwards = std::iter::successors(Some(nearest), |cell| parents[cell.index()]);
        backwards.take_while(|&cell| cell != from).fold(Route::EMPTY, |rest, cell| {
            rest.cells().first().map_or(Route::one(cell), |&next| Route::two(cell, next))
        })
    }

    /// Quirk (stand-in target): nearness ignores walls, and wraps on rows with no tunnel.
    fn gap(&self, a: Point, b: Point) -> u16 {
        let across = a.x.abs_diff(b.x);
        u16::from(a.y.abs_diff(b.y)) + u16::from(across.min(self.width().abs_diff(across)))
    }
}

/// The one cell that is `wanted`, or `None` if there are none or several.
fn only(cells: &[Cell], wanted: impl Fn(Cell) -> bool) -> Option<Cell> {
    let mut found = cells.iter().copied().filter(|&cell| wanted(cell));
    let first = found.next()?;
    found.next().is_none().then_some(first)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    /// Official maps have no open rooms and no sealed ones, so the recorded routes miss those.
    #[test]
    fn the_shortcuts_agree_with_the_heap_on_any_maze() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(6);
        for width in (3..9).cycle().take(48) {
            let maze = Maze::new(width, 5, |_| random.random_bool(0.65)).unwrap();
            for from in maze.cells() {
                for target in (0..10).flat_map(|x| (0..6).map(move |y| Point::new(x, y))) {
                    let expected = maze.referee_route(from, target);
                    for fast in [false, true] {
                        assert_eq!(
                            maze.route_at_pace(from, target, fast),
                            expected.at_pace(fast),
                            "{maze}"
                        );
                    }
                }
            }
        }
    }
}
