//! The best course for one pac, by beam search.

use std::ops::Range;

use pacs_engine::{Action, Cell, CellSet, Maze, Pac, Timers};

use crate::bots::duel::cells;

/// For how many turns a ready pac may put off SPEED, as it does to win a race over a step or two.
const PATIENCE: usize = 3;

const COOLDOWNS: usize = 11;

/// A pac's plan.
#[derive(Clone, Debug)]
pub(super) struct Course {
    pub(super) opening: Action,
    /// The cells that it enters, each with the turn, counted from 0.
    pub(super) visits: Vec<(usize, Cell)>,
    /// The estimated value of the pellets beyond its last cell.
    pub(super) prospect: f32,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    entered: [Option<Cell>; 2],
    cell: Cell,
    timers: Timers,
    score: f32,
    /// The score, plus the estimated value of the pellets near the cell.
    rank: f32,
}

pub(super) struct Planner {
    /// Every node kept, turn after turn.
    nodes: Vec<Node>,
    /// For each node of the latest turn, the cells that its course has entered.
    eaten: Vec<CellSet>,
    children: Children,
}

impl Planner {
    pub(super) fn new(maze: &Maze) -> Self {
        Self {
            nodes: Vec::new(),
            eaten: Vec::new(),
            children: Children { nodes: Vec::new(), slots: vec![0; maze.cell_count() * COOLDOWNS] },
        }
    }

    /// The course of `depth` turns that starts with one of `openings` and makes the most of `gain`
    /// and then `promise`, keeping `width` courses from turn to turn.
    pub(super) fn best(
        &mut self,
        maze: &Maze,
        pac: &Pac,
        openings: &[(Action, f32)],
        (depth, width): (usize, usize),
        gain: impl Fn(usize, Cell) -> f32,
        promise: impl Fn(usize, Cell) -> f32,
    ) -> Course {
        self.open(pac, openings, |cell| gain(0, cell));
        for turn in 1..depth {
            self.expand(maze, turn, |cell| gain(turn, cell), |cell| promise(turn, cell));
            // A pac that has just used SPEED is behind for now, so the first turns are kept whole.
            self.keep_best(if turn <= PATIENCE { 2 * width } else { width });
        }
        self.trace_back(openings, depth)
    }

    /// Starts the beam with a node for each opening.
    fn open(&mut self, pac: &Pac, openings: &[(Action, f32)], gain: impl Fn(Cell) -> f32) {
        self.nodes.clear();
        self.eaten.clear();
        for &(action, value) in openings {
            let walk = cells(&action);
            let timers = match action {
                Action::Walk(_) => pac.timers,
                Action::Speed => Timers::AFTER_SPEED,
                Action::Switch(_) => Timers::AFTER_SWITCH,
            };
            let score = value + walk.iter().map(|&cell| gain(cell)).sum::<f32>();
            self.nodes.push(Node {
                parent: 0,
                entered: [walk.first().copied(), walk.get(1).copied()],
                cell: walk.last().copied().unwrap_or(pac.cell),
                timers: timers.ticked(),
                score,
                rank: score,
            });
            self.eaten.push(walk.iter().copied().collect());
        }
    }

    /// The indices of the nodes of the latest turn.
    fn beam(&self) -> Range<usize> {
        self.nodes.len() - self.eaten.len()..self.nodes.len()
    }

    /// Offers a child for everything that each node of the beam can do in `turn`.
    fn expand(
        &mut self,
        maze: &Maze,
        turn: usize,
        gain: impl Fn(Cell) -> f32,
        promise: impl Fn(Cell) -> f32,
    ) {
        for (index, eaten) in self.beam().zip(&self.eaten) {
            let node = self.nodes[index];
            let gain = |cell: Cell| if eaten.contains(cell) { 0.0 } else { gain(cell) };
            let mut offer = |entered, cell, timers: Timers, score: f32| {
                self.children.offer(Node {
                    parent: index as u32,
                    entered,
                    cell,
                    timers: timers.ticked(),
                    score,
                    rank: score + promise(cell),
                });
            };
            if node.timers.is_ready() || maze.neighbours(node.cell).is_empty() {
                offer([None; 2], node.cell, Timers::AFTER_SPEED, node.score);
                if turn >= PATIENCE {
                    continue;
                }
            }
            for &next in maze.neighbours(node.cell) {
                let score = node.score + gain(next);
                let ends = maze.neighbours(next);
                if !node.timers.is_fast() || score > node.score || ends.len() == 1 {
                    offer([Some(next), None], next, node.timers, score);
                }
                for &end in ends.iter().filter(|&&end| node.timers.is_fast() && end != node.cell) {
                    offer([Some(next), Some(end)], end, node.timers, score + gain(end));
                }
            }
        }
    }

    /// Makes the `width` children that rank highest the new beam.
    fn keep_best(&mut self, width: usize) {
        let (first, parents) = (self.beam().start, self.eaten.len());
        for child in self.children.take_best(width) {
            let mut eaten = self.eaten[child.parent as usize - first];
            eaten.extend(child.entered.into_iter().flatten());
            self.eaten.push(eaten);
            self.nodes.push(child);
        }
        self.eaten.drain(..parents);
    }

    /// Follows the beam's best node back to its opening.
    fn trace_back(&self, openings: &[(Action, f32)], depth: usize) -> Course {
        let by_rank = |&a: &usize, &b: &usize| self.nodes[a].rank.total_cmp(&self.nodes[b].rank);
        let mut index = self.beam().max_by(by_rank).unwrap_or(0);
        let prospect = self.nodes[index].rank - self.nodes[index].score;
        let mut visits = Vec::new();
        for turn in (0..depth).rev() {
            visits.extend(self.nodes[index].entered.into_iter().flatten().map(|cell| (turn, cell)));
            if turn > 0 {
                index = self.nodes[index].parent as usize;
            }
        }
        Course { opening: openings[index].0, visits, prospect }
    }
}

/// The candidates for the next turn's beam.
struct Children {
    nodes: Vec<Node>,
    /// For each cell and cooldown, one more than the index of the best child there.
    slots: Vec<u16>,
}

impl Children {
    /// Takes out the `width` children that rank highest, and forgets the others.
    fn take_best(&mut self, width: usize) -> impl Iterator<Item = Node> {
        for child in &self.nodes {
            self.slots[slot(child)] = 0;
        }
        if self.nodes.len() > width {
            self.nodes.select_nth_unstable_by(width, |a, b| b.rank.total_cmp(&a.rank));
            self.nodes.truncate(width);
        }
        self.nodes.drain(..)
    }

    /// Keeps the best child for each cell and cooldown, so that the beam stays spread out.
    fn offer(&mut self, child: Node) {
        let slot = &mut self.slots[slot(&child)];
        match usize::from(*slot).checked_sub(1) {
            None => {
                self.nodes.push(child);
                *slot = self.nodes.len() as u16;
            }
            Some(rival) if self.nodes[rival].score < child.score => self.nodes[rival] = child,
            Some(_) => {}
        }
    }
}

fn slot(node: &Node) -> usize {
    node.cell.index() * COOLDOWNS + usize::from(node.timers.cooldown).min(COOLDOWNS - 1)
}
