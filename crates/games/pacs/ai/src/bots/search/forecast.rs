//! What each cell will be worth on each coming turn, given where the enemies are likely to eat.

use pacs_engine::Cell;

use super::futures::Futures;
use super::route::{HORIZON, discounts};
use crate::bots::situation::Situation;

/// The discount factor for each turn until a point is won, on a full board and on an empty one. The
/// last pellets lie far apart, so they need more patience.
const EARLY_DISCOUNT: f32 = 0.935;
const LATE_DISCOUNT: f32 = 0.96;

/// What keeping a point from the enemy is worth, beside the point itself.
const DENIAL: f32 = 0.85;
const SUPER_DENIAL: f32 = 0.55;

/// How much more a pellet is worth deep in the enemy's part of the board than deep in ours, where
/// it can wait.
const TERRITORY: f32 = 1.5;

/// What is left of a pac's hold on a cell for each step between them.
const HOLD: f32 = 0.93;

/// The chance in each turn that an enemy next to a pellet eats it, whatever the samples say, and
/// what is left of that for each turn that the enemy would need to get there.
const SURPRISE: f32 = 0.05;
const SUPER_SURPRISE: f32 = 0.3;
const SURPRISE_FADE: f32 = 0.85;

/// What the pellet on each cell is worth going for. A doubtful one counts for less than its chance.
pub(super) fn worths(at: &Situation<'_>) -> Vec<f32> {
    let wary = |worth: f32| worth * worth.min(1.0).sqrt();
    at.maze.cells().map(|cell| wary(at.worth(cell))).collect()
}

pub(super) struct Forecast {
    /// What entering a cell is worth, by cell and then by turn.
    values: Vec<[f32; HORIZON]>,
    discounts: [f32; HORIZON],
}

impl Forecast {
    pub(super) fn new(at: &Situation<'_>, worths: &[f32], futures: &Futures) -> Self {
        let pellets: f32 = at.maze.cells().map(|cell| at.belief.pellet_chance(cell)).sum();
        let fullness = pellets / at.maze.cell_count() as f32;
        let discounts = discounts(EARLY_DISCOUNT * fullness + LATE_DISCOUNT * (1.0 - fullness));

        let mut values = vec![[0.0; HORIZON]; worths.len()];
        for cell in at.maze.cells().filter(|cell| worths[cell.index()] > 0.0) {
            let denial = if at.view.supers.contains(cell) { SUPER_DENIAL } else { DENIAL };
            let urgency = 1.0 + TERRITORY * (enemy_share(at, futures, cell) - 0.5);
            let lost = losses(at, futures, cell);

            // A pellet counts only while it lasts, and counts extra if the enemy would have got it.
            let mut left = 1.0;
            let mut later: f32 = (0..HORIZON).map(|turn| lost[turn] * discounts[turn]).sum();
            for (turn, value) in values[cell.index()].iter_mut().enumerate() {
                let won = (left - 0.5 * lost[turn]) * discounts[turn];
                let denied = later - 0.5 * lost[turn] * discounts[turn];
                *value = worths[cell.index()] * (urgency * won + denial * denied);
                left -= lost[turn];
                later -= lost[turn] * discounts[turn];
            }
        }
        Self { values, discounts }
    }

    /// What entering `cell` is worth, `turn` turns from now.
    pub(super) fn value(&self, turn: usize, cell: Cell) -> f32 {
        self.values[cell.index()][turn]
    }

    pub(super) fn discount(&self, turn: usize) -> f32 {
        self.discounts[turn]
    }

    /// What each pellet that nobody has claimed will be worth at the horizon, undiscounted.
    pub(super) fn leftovers(&self, claims: &[f32]) -> Vec<f32> {
        const LAST: usize = HORIZON - 1;
        let leftover = |(values, &claim): (&[f32; HORIZON], &f32)| {
            if claim > 0.0 { 0.0 } else { values[LAST] / self.discounts[LAST] }
        };
        self.values.iter().zip(claims).map(leftover).collect()
    }
}

/// How far a cell is in the enemy's part of the board, from 0 to 1.
fn enemy_share(at: &Situation<'_>, futures: &Futures, cell: Cell) -> f32 {
    let hold = |from: Cell| HOLD.powi(at.chart.distance(from, cell).into());
    let theirs: f32 =
        futures.enemies[0].iter().map(|enemy| enemy.chance * hold(enemy.pac.cell)).sum();
    let ours: f32 = at.pacs.iter().map(|ours| hold(ours.pac.cell)).sum();
    theirs / (theirs + ours + 1e-9)
}

/// By turn, the chance that the pellet on a cell goes to an enemy then.
fn losses(at: &Situation<'_>, futures: &Futures, cell: Cell) -> [f32; HORIZON] {
    let surprise = if at.view.supers.contains(cell) { SUPER_SURPRISE } else { SURPRISE };
    let mut new_threats = [0.0; HORIZON];
    for enemy in &futures.enemies[0] {
        // A pac that uses SPEED whenever it can takes about three steps in two turns.
        let turns = at.chart.distance(enemy.pac.cell, cell) * 2 / 3;
        if let Some(threat) = new_threats.get_mut(usize::from(turns)) {
            *threat += surprise * enemy.chance * SURPRISE_FADE.powi(turns.into());
        }
    }
    let mut threat = 0.0_f32;
    let mut unsurprised = 1.0;
    let mut unreached = 1.0;
    std::array::from_fn(|turn| {
        let before = unsurprised * unreached;
        threat += new_threats[turn];
        unsurprised *= 1.0 - threat.min(1.0);
        unreached -= futures.arrivals[cell.index()][turn];
        before - unsurprised * unreached
    })
}
