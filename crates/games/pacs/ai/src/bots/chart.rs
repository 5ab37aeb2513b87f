//! Distances and dead ends.

use pacs_engine::{Cell, CellSet, Maze, Timers};

/// Stands for the distance between cells with no path between them.
const UNREACHABLE: u16 = 999;

/// Within how many steps one cell is near another.
const NEAR: u16 = 5;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    distances: Vec<u16>,
    cell_count: usize,
    dead_ends: CellSet,
    near: Vec<CellSet>,
}

impl Chart {
    pub(super) fn new(maze: &Maze) -> Self {
        let count = maze.cell_count();
        let mut distances = vec![UNREACHABLE; count * count];
        let mut near = vec![CellSet::EMPTY; count];
        for (from, row) in maze.cells().zip(distances.chunks_mut(count.max(1))) {
            for (to, distance) in maze.flood(from) {
                row[to.index()] = distance;
                if distance <= NEAR {
                    near[from.index()].insert(to);
                }
            }
        }

        // Removing cells with one exit, over and over, removes exactly the dead ends.
        let mut ways = Vec::from_iter(maze.cells().map(|cell| maze.neighbours(cell).len()));
        let mut tips = Vec::from_iter(maze.cells().filter(|cell| ways[cell.index()] == 1));
        let mut dead_ends = CellSet::EMPTY;
        while let Some(tip) = tips.pop() {
            ways[tip.index()] = 0;
            if let Some(&exit) = maze.neighbours(tip).iter().find(|next| ways[next.index()] > 0) {
                dead_ends.insert(tip);
                ways[exit.index()] -= 1;
                if ways[exit.index()] == 1 {
                    tips.push(exit);
                }
            }
        }
        Self { distances, cell_count: count, dead_ends, near }
    }

    /// The cells from which a chase of a pac on `cell` is worth looking into.
    pub(super) fn near(&self, cell: Cell) -> &CellSet {
        &self.near[cell.index()]
    }

    pub(super) fn distance(&self, from: Cell, to: Cell) -> u16 {
        self.distances[from.index() * self.cell_count + to.index()]
    }

    pub(super) fn in_dead_end(&self, cell: Cell) -> bool {
        self.dead_ends.contains(cell)
    }
}

/// The turns that a pac with these timers needs for `steps`, using no ability.
pub(super) fn turns(timers: Timers, steps: u16) -> u16 {
    steps.div_ceil(2).max(steps.saturating_sub(timers.speed.into()))
}
