//! What lies ahead of a pac that has just taken a step.

use pacs_engine::{Cell, Maze};

/// What is left of a walk's value if the pac must first turn back.
const TURNING_BACK: f32 = 0.8;

/// How often the values are passed across the board and back.
const SWEEPS: usize = 2;

/// A step from a cell to one of its neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) from: Cell,
    pub(super) to: Cell,
    /// The step's place in a table of [`Step::count`] entries.
    pub(super) index: usize,
}

impl Step {
    /// The size of a table with an entry for each step.
    pub(super) fn count(maze: &Maze) -> usize {
        4 * maze.cell_count()
    }

    pub(super) fn out_of(maze: &Maze, from: Cell) -> impl Iterator<Item = Self> + Clone {
        let neighbours = maze.neighbours(from).iter().enumerate();
        neighbours.map(move |(exit, &to)| Self { from, to, index: 4 * from.index() + exit })
    }

    pub(super) fn into(maze: &Maze, to: Cell) -> impl Iterator<Item = Self> {
        let step_from = move |&from: &Cell| Self::out_of(maze, from).find(|step| step.to == to);
        maze.neighbours(to).iter().filter_map(step_from)
    }

    pub(super) fn all(maze: &Maze) -> impl Iterator<Item = Self> {
        maze.cells().flat_map(|cell| Self::out_of(maze, cell))
    }
}

/// How a walk over pellets is valued.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appetite {
    /// The discount factor for each step.
    pub(super) fade: f32,
    /// How much of the lesser counts, when a cell's worth and that of the walk beyond it are added.
    pub(super) stacking: f32,
}

/// For each step, the discounted value of the best walk that goes on from it.
pub(super) struct Prospects(Vec<f32>);

impl Prospects {
    pub(super) fn new(maze: &Maze, worths: &[f32], appetite: Appetite) -> Self {
        let steps = Vec::from_iter(Step::all(maze));
        let mut ahead = vec![0.0_f32; Step::count(maze)];
        for _ in 0..SWEEPS {
            for step in steps.iter().chain(steps.iter().rev()) {
                let value = |next: Step| {
                    let beyond = ahead[next.index];
                    if next.to == step.from {
                        return TURNING_BACK * beyond;
                    }
                    let here = worths[next.to.index()];
                    here.max(beyond) + appetite.stacking * here.min(beyond)
                };
                let best = Step::out_of(maze, step.to).map(value).fold(0.0, f32::max);
                ahead[step.index] = appetite.fade * best;
            }
        }
        Self(ahead)
    }

    pub(super) fn after(&self, step: Step) -> f32 {
        self.0[step.index]
    }
}
