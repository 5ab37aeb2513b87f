//! What each cell will be worth on each coming turn, given where the enemies are likely to eat.

use pacs_engine::{Cell, Pac};
use rand::Rng;

use super::route::Planner;
use crate::bots::duel::actions;
use crate::bots::situation::Situation;

/// How many turns ahead our pacs are planned.
pub(super) const HORIZON: usize = 14;

/// The discount factor for each turn until a point is won.
const DISCOUNT: f32 = 0.9;

/// The discount factor for each step to a pellet.
const FADE: f32 = 0.9;

/// How many futures of the enemy are sampled, and the turns and beam width of each.
const SAMPLES: usize = 6;
const ENEMY_SEARCH: (usize, usize) = (10, 8);

/// The random noise in what a pellet is worth to a simulated enemy.
const WHIM: f32 = 0.5;

/// How often an enemy really eats what it is forecast to.
const TRUST: f32 = 0.8;

/// What keeping a point from the enemy is worth, beside the point itself.
const DENIAL: f32 = 0.5;

pub(super) struct Forecast {
    /// What entering a cell is worth, by turn and then by cell.
    values: Vec<Vec<f32>>,
    discounts: Vec<f32>,
}

impl Forecast {
    pub(super) fn new(at: &Situation<'_>, random: &mut impl Rng) -> Self {
        let discounts =
            Vec::from_iter(std::iter::successors(Some(1.0), |d| Some(d * DISCOUNT)).take(HORIZON));
        let worths = Vec::from_iter(at.maze.cells().map(|cell| at.worth(cell)));
        let taken = play_out(at, &worths, &discounts, random);

        // A pellet counts only while it lasts, and counts extra if the enemy would have got it.
        let mut values = vec![worths; HORIZON];
        for cell in 0..at.maze.cell_count() {
            let mut later: f32 = (0..HORIZON).map(|turn| taken[turn][cell] * discounts[turn]).sum();
            let mut left = 1.0;
            for turn in 0..HORIZON {
                let now = TRUST * taken[turn][cell];
                let denied = later - 0.5 * taken[turn][cell] * discounts[turn];
                values[turn][cell] *= (left - 0.5 * now) * discounts[turn] + DENIAL * denied;
                left -= now;
                later -= taken[turn][cell] * discounts[turn];
            }
        }
        Self { values, discounts }
    }

    /// What entering `cell` is worth, `turn` turns from now.
    pub(super) fn value(&self, turn: usize, cell: Cell) -> f32 {
        self.values[turn][cell.index()]
    }

    pub(super) fn discount(&self, turn: usize) -> f32 {
        self.discounts[turn]
    }

    /// For each cell, the discounted value of unclaimed pellets nearby. This steers the beam, and leads
    /// pacs to pellets beyond the end of their plans.
    pub(super) fn pull(&self, at: &Situation<'_>, claims: &[f32]) -> Vec<f32> {
        let last = self.values.len() - 1;
        let scale = 1.0 / self.discounts[last];
        let mut pull = Vec::from_iter(
            self.values[last]
                .iter()
                .zip(claims)
                .map(|(value, &claim)| if claim > 0.0 { 0.0 } else { value * scale }),
        );

        for _ in 0..2 {
            for cell in at.maze.cells().chain(Vec::from_iter(at.maze.cells()).into_iter().rev()) {
                let near = at
                    .maze
                    .neighbours(cell)
                    .iter()
                    .map(|next| pull[next.index()])
                    .fold(0.0, f32::max);
                pull[cell.index()] = pull[cell.index()].max(FADE * near);
            }
        }
        pull
    }
}

/// By turn and cell, the share of sampled futures in which an enemy first gets there then.
fn play_out(
    at: &Situation<'_>,
    worths: &[f32],
    discounts: &[f32],
    random: &mut impl Rng,
) -> Vec<Vec<f32>> {
    let mut taken = vec![vec![0.0; worths.len()]; discounts.len()];
    let mut planner = Planner::new(at.maze);

    let mut draws = Vec::from_iter(
        at.belief.enemies().iter().map(|enemy| draw(enemy.states(), SAMPLES, random)),
    );
    for sample in 0..SAMPLES {
        // The enemy knows less than we do about our pellets, and its strategy is unknown.
        let tastes = Vec::from_iter(
            worths.iter().map(|worth| worth * (1.0 + WHIM * random.random_range(-1.0..1.0))),
        );
        let mut firsts = vec![usize::MAX; worths.len()];
        if !draws.is_empty() {
            draws.rotate_left(1);
        }
        for pac in draws.iter().filter_map(|draws| draws.get(sample)) {
            let openings =
                Vec::from_iter(actions(at.maze, pac).into_iter().map(|action| (action, 0.0)));
            let gain = |turn: usize, cell: Cell| {
                if firsts[cell.index()] <= turn {
                    0.0
                } else {
                    tastes[cell.index()] * discounts[turn]
                }
            };
            for (turn, cell) in
                planner.best(at.maze, pac, &openings, ENEMY_SEARCH, gain, |_, _| 0.0).visits
            {
                firsts[cell.index()] = firsts[cell.index()].min(turn);
            }
        }
        for (cell, first) in firsts.into_iter().enumerate().filter(|&(_, first)| first < HORIZON) {
            taken[first][cell] += 1.0 / SAMPLES as f32;
        }
    }
    taken
}

/// `count` states at even intervals of chance, which spreads them better than independent draws.
fn draw(states: impl Iterator<Item = (Pac, f32)>, count: usize, random: &mut impl Rng) -> Vec<Pac> {
    let (mut drawn, mut passed) = (Vec::new(), random.random::<f32>());
    for (pac, chance) in states {
        passed += chance * count as f32;
        drawn.resize(passed as usize, pac);
    }
    drawn
}
