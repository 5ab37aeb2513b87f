//! The best course for one pac, by beam search.

use std::ops::Range;

use arrayvec::ArrayVec;
use pacs_engine::{Action, Cell, CellSet, Kind, Maze, Pac, Timers};

use super::prospects::Step;
use crate::bots::duel::cells;

/// How many turns ahead our pacs are planned.
pub(super) const HORIZON: usize = 18;

/// For how many turns a ready pac may put off SPEED, as it does to win a race over a step or two.
const PATIENCE: usize = 3;

const COOLDOWNS: usize = 11;

/// The powers of a discount factor, by turn.
pub(super) fn discounts(factor: f32) -> [f32; HORIZON] {
    std::array::from_fn(|turn| factor.powi(turn as i32))
}

/// A turn, counted from 0, and a cell that a pac enters in it.
pub(super) type Visit = (usize, Cell);

/// The points that a pac stands to win and to lose in fights.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Odds {
    pub(super) prize: f32,
    pub(super) risk: f32,
}

/// What a pac can win on its way.
pub(super) trait Terrain {
    /// What entering a cell on a turn is worth.
    fn gain(&self, turn: usize, cell: Cell) -> f32;

    /// What is still to be had by a pac that ends a turn with this step.
    fn promise(&self, _turn: usize, _step: Step) -> f32 {
        0.0
    }

    /// What a pac that ends a turn like this stands to win and lose in fights.
    fn odds(&mut self, _turn: usize, _pac: &Pac) -> Odds {
        Odds::default()
    }
}

/// For how many turns a search looks ahead, and how many courses it keeps from turn to turn.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub(super) depth: usize,
    pub(super) width: usize,
}

/// A pac's plan.
#[derive(Clone, Debug)]
pub(super) struct Course {
    pub(super) opening: Action,
    pub(super) visits: Vec<Visit>,
    /// How it ends each turn.
    pub(super) states: Vec<Pac>,
    /// The estimated value of its later fights, and of the pellets beyond its last cell.
    pub(super) prospect: f32,
}

impl Course {
    /// The visits after its first turn, as they will be counted once that has been played.
    pub(super) fn remainder(&self) -> Vec<Visit> {
        let later = |&(turn, cell): &Visit| Some((turn.checked_sub(1)?, cell));
        self.visits.iter().filter_map(later).collect()
    }
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    entered: [Option<Cell>; 2],
    pac: Pac,
    /// The value of its opening and of its pellets.
    score: f32,
    /// The best prize and the worst risk along its course. A pac has only one fight that counts.
    odds: Odds,
    /// The estimated value of the pellets ahead of it.
    promise: f32,
    /// The sum of those values, by which courses are compared.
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
            children: Children {
                nodes: Vec::new(),
                slots: vec![0; maze.cell_count() * Kind::ALL.len() * COOLDOWNS],
            },
        }
    }

    /// The course of `depth` turns that starts with one of `openings` and makes the most of `terrain`.
    pub(super) fn best(
        &mut self,
        maze: &Maze,
        pac: &Pac,
        openings: &[(Action, f32)],
        Beam { depth, width }: Beam,
        terrain: &mut impl Terrain,
    ) -> Course {
        self.open(pac, openings, |cell| terrain.gain(0, cell));
        for turn in 1..depth {
            self.expand(maze, turn, terrain);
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
            let (kind, timers) = match action {
                Action::Walk(_) => (pac.kind, pac.timers),
                Action::Speed => (pac.kind, Timers::AFTER_SPEED),
                Action::Switch(kind) => (kind, Timers::AFTER_SWITCH),
            };
            let cell = walk.last().copied().unwrap_or(pac.cell);
            let score = value + walk.iter().map(|&cell| gain(cell)).sum::<f32>();
            self.nodes.push(Node {
                parent: 0,
                entered: [walk.first().copied(), walk.get(1).copied()],
                pac: Pac { timers: timers.ticked(), ..Pac::new(cell, kind) },
                score,
                odds: Odds::default(),
                promise: 0.0,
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
    fn expand(&mut self, maze: &Maze, turn: usize, terrain: &mut impl Terrain) {
        for (index, eaten) in self.beam().zip(&self.eaten) {
            let node = self.nodes[index];
            let Pac { cell, timers, .. } = node.pac;
            // A fast pac takes a single step only to eat, or to the end of a dead end.
            let is_short = |step: &Step| {
                let eats = !eaten.contains(step.to) && terrain.gain(turn, step.to) > 0.0;
                !timers.is_fast() || eats || maze.neighbours(step.to).len() == 1
            };
            let short_walks: ArrayVec<_, 4> = Step::out_of(maze, cell).filter(is_short).collect();
            let mut offer = |entered: [Option<Cell>; 2], last: Option<Step>, timers: Timers| {
                let mut child = Node { parent: index as u32, entered, ..node };
                child.pac.timers = timers.ticked();
                for cell in entered.into_iter().flatten() {
                    child.pac.cell = cell;
                    if !eaten.contains(cell) {
                        child.score += terrain.gain(turn, cell);
                    }
                }
                let odds = terrain.odds(turn, &child.pac);
                child.odds.prize = child.odds.prize.max(odds.prize);
                child.odds.risk = child.odds.risk.max(odds.risk);
                if let Some(step) = last {
                    child.promise = terrain.promise(turn, step);
                }
                child.rank = child.score + child.odds.prize - child.odds.risk + child.promise;
                self.children.offer(child);
            };
            if timers.is_ready() || maze.neighbours(cell).is_empty() {
                offer([None; 2], None, Timers::AFTER_SPEED);
                if turn >= PATIENCE {
                    continue;
                }
            }
            for step in short_walks {
                offer([Some(step.to), None], Some(step), timers);
            }
            if timers.is_fast() {
                for &next in maze.neighbours(cell) {
                    for step in Step::out_of(maze, next).filter(|step| step.to != cell) {
                        offer([Some(next), Some(step.to)], Some(step), timers);
                    }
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
        let mut states = Vec::new();
        for turn in (0..depth).rev() {
            visits.extend(self.nodes[index].entered.into_iter().flatten().map(|cell| (turn, cell)));
            states.push(self.nodes[index].pac);
            if turn > 0 {
                index = self.nodes[index].parent as usize;
            }
        }
        states.reverse();
        Course { opening: openings[index].0, visits, states, prospect }
    }
}

/// The candidates for the next turn's beam.
struct Children {
    nodes: Vec<Node>,
    /// For each cell, type and cooldown, one more than the index of the best child there.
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

    /// Keeps the best child for each cell, type and cooldown, so that the beam stays spread out.
    fn offer(&mut self, child: Node) {
        let slot = &mut self.slots[slot(&child)];
        match usize::from(*slot).checked_sub(1) {
            None => {
                self.nodes.push(child);
                *slot = self.nodes.len() as u16;
            }
            Some(rival) if self.nodes[rival].rank < child.rank => self.nodes[rival] = child,
            Some(_) => {}
        }
    }
}

fn slot(node: &Node) -> usize {
    let Pac { cell, kind, timers, .. } = node.pac;
    let cooldown = usize::from(timers.cooldown).min(COOLDOWNS - 1);
    (cell.index() * Kind::ALL.len() + kind as usize) * COOLDOWNS + cooldown
}
