//! The built-in players.

use std::time::Instant;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::cell::{Cell, CellSet};
use crate::maze::Maze;
use crate::orders::{Order, Orders};
use crate::pac::Kind;
use crate::view::View;

/// Something that plays one game of Pacs, knowing only what its input says.
pub trait Player {
    /// The orders for a turn. It is called once for each turn, in order, with the same maze.
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders;

    /// The orders for a turn, in place of [`orders`](Self::orders), for a player under a clock. One
    /// that thinks for long stops at `deadline`, and gives the best that it has found.
    fn orders_by(&mut self, maze: &Maze, view: &View, _deadline: Instant) -> Orders {
        self.orders(maze, view)
    }
}

/// Walks at random, and now and then uses an ability.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// A player whose choices follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn wander(&mut self, maze: &Maze, from: Cell) -> Cell {
        maze.neighbours(from).choose(&mut self.0).copied().unwrap_or(from)
    }
}

impl Player for Random {
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders {
        let mut orders = Orders::NONE;
        for pac in view.my_living() {
            let order = match self.0.random_range(0..12_u8) {
                0..3 if pac.timers.is_ready() => Order::Speed,
                roll @ 3..6 if pac.timers.is_ready() => {
                    Order::Switch(Kind::ALL[usize::from(roll % 3)])
                }
                _ => {
                    let next = self.wander(maze, pac.cell);
                    let end = if pac.timers.is_fast() { self.wander(maze, next) } else { next };
                    Order::Move(maze.point(end))
                }
            };
            orders.set(pac.id, order);
        }
        orders
    }
}

/// Sends each pac to the nearest cell that it has not seen empty, and uses no abilities.
///
/// It walks round other pacs, and no two of its own choose the same cell.
#[derive(Clone, Debug, Default)]
pub struct Greedy {
    seen_empty: CellSet,
}

impl Greedy {
    /// A player at the start of a game.
    pub fn new() -> Self {
        Self::default()
    }

    /// The first step towards the nearest wanted cell, and that cell, avoiding `closed`.
    fn nearest(&self, maze: &Maze, from: Cell, mut closed: CellSet) -> Option<(Cell, Cell)> {
        let first_steps = maze.neighbours(from).iter().map(|&first| (first, first));
        let mut queue = std::collections::VecDeque::from_iter(first_steps);
        while let Some((first, cell)) = queue.pop_front() {
            if closed.insert(cell) {
                if !self.seen_empty.contains(cell) {
                    return Some((first, cell));
                }
                queue.extend(maze.neighbours(cell).iter().map(|&next| (first, next)));
            }
        }
        None
    }
}

impl Player for Greedy {
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders {
        self.seen_empty |= view.sight(maze) - view.pellets - view.supers;
        let living = view.mine.iter().chain(&view.theirs).filter(|pac| pac.is_alive());
        let mut closed: CellSet = living.map(|pac| pac.cell).collect();
        let mut orders = Orders::NONE;
        for pac in view.my_living() {
            if let Some((first, goal)) = self.nearest(maze, pac.cell, closed) {
                closed.extend([first, goal]);
                orders.set(pac.id, Order::Move(maze.point(first)));
            }
        }
        orders
    }
}
