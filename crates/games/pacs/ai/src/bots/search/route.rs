//! The best course for one pac, by beam search.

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
    children: Vec<Node>,
    /// By cell and cooldown, one more than the index of the best child there.
    slots: Vec<u16>,
}

impl Planner {
    pub(super) fn new(maze: &Maze) -> Self {
        Self {
            nodes: Vec::new(),
            children: Vec::new(),
            slots: vec![0; maze.cell_count() * COOLDOWNS],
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
        self.nodes.clear();
        let mut beam = Vec::new();
        for &(action, value) in openings {
            let walk = cells(&action);
            let timers = match action {
                Action::Walk(_) => pac.timers,
                Action::Speed => Timers::AFTER_SPEED,
                Action::Switch(_) => Timers::AFTER_SWITCH,
            };
            let score = value + walk.iter().map(|&cell| gain(0, cell)).sum::<f32>();
            let (entered, cell) =
                ([0, 1].map(|i| walk.get(i).copied()), walk.last().copied().unwrap_or(pac.cell));
            self.nodes.push(Node {
                parent: 0,
                entered,
                cell,
                timers: timers.ticked(),
                score,
                rank: score,
            });
            beam.push(CellSet::from_iter(walk.iter().copied()));
        }

        let mut next_beam = Vec::new();
        for turn in 1..depth {
            let first = self.nodes.len() - beam.len();
            for (index, eaten) in (first..).zip(&beam) {
                let node = self.nodes[index];
                let gain = |cell: Cell| if eaten.contains(cell) { 0.0 } else { gain(turn, cell) };
                let mut offer = |entered, cell, timers: Timers, score: f32| {
                    let rank = score + promise(turn, cell);
                    self.offer(Node {
                        parent: index as u32,
                        entered,
                        cell,
                        timers: timers.ticked(),
                        score,
                        rank,
                    });
                };
                if node.timers.is_ready() || maze.neighbours(node.cell).is_empty() {
                    offer([None; 2], node.cell, Timers::AFTER_SPEED, node.score);
                    if turn >= PATIENCE {
                        continue;
                    }
                }
                for &next in maze.neighbours(node.cell) {
                    let (score, ends) = (node.score + gain(next), maze.neighbours(next));
                    if !node.timers.is_fast() || score > node.score || ends.len() == 1 {
                        offer([Some(next), None], next, node.timers, score);
                    }
                    for &end in
                        ends.iter().filter(|&&end| node.timers.is_fast() && end != node.cell)
                    {
                        offer([Some(next), Some(end)], end, node.timers, score + gain(end));
                    }
                }
            }
            self.children.iter().for_each(|child| self.slots[slot(child)] = 0);
            // A pac that has just used SPEED is behind for now, so the first turns are kept whole.
            let width = if turn <= PATIENCE { 2 * width } else { width };
            if self.children.len() > width {
                self.children.select_nth_unstable_by(width, |a, b| b.rank.total_cmp(&a.rank));
                self.children.truncate(width);
            }
            next_beam.extend(self.children.iter().map(|child| {
                let mut eaten = beam[child.parent as usize - first];
                eaten.extend(child.entered.into_iter().flatten());
                eaten
            }));
            self.nodes.append(&mut self.children);
            beam.clear();
            std::mem::swap(&mut beam, &mut next_beam);
        }

        let last = self.nodes.len() - beam.len()..self.nodes.len();
        let mut index =
            last.max_by(|&a, &b| self.nodes[a].rank.total_cmp(&self.nodes[b].rank)).unwrap_or(0);
        let (prospect, mut visits) = (self.nodes[index].rank - self.nodes[index].score, Vec::new());
        for turn in (0..depth).rev() {
            visits.extend(self.nodes[index].entered.into_iter().flatten().map(|cell| (turn, cell)));
            if turn > 0 {
                index = self.nodes[index].parent as usize;
            }
        }
        Course { opening: openings[index].0, visits, prospect }
    }

    /// Keeps the best child for each cell and cooldown, so that the beam stays spread out.
    fn offer(&mut self, child: Node) {
        let slot = &mut self.slots[slot(&child)];
        match usize::from(*slot).checked_sub(1) {
            None => {
                self.children.push(child);
                *slot = self.children.len() as u16;
            }
            Some(rival) if self.children[rival].score < child.score => self.children[rival] = child,
            Some(_) => {}
        }
    }
}

fn slot(node: &Node) -> usize {
    node.cell.index() * COOLDOWNS + usize::from(node.timers.cooldown).min(COOLDOWNS - 1)
}
