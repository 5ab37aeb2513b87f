//! Where a hidden enemy has probably gone, if it heads for pellets and seldom turns back.
//!
//! The tracker spreads an enemy over all the empty floor that it may have crossed. Here those
//! chances are weighed again, by a filter over the last step that the enemy took.

use pacs_engine::{Maze, Pac, PacId, Timers};

use super::prospects::{Appetite, Prospects, Step};
use crate::belief::Enemy;
use crate::bots::situation::{Sighting, Situation};

/// An enemy takes a step in proportion to this power of what it leads to.
const GREED: i32 = 5;
const APPETITE: Appetite = Appetite { fade: 0.88, stacking: 0.8 };

/// How much less often an enemy turns back than it takes another step that is as good.
const TURNING_BACK: f32 = 0.12;

/// The share of each turn's result that is the tracker's own, so that a wrong guess is soon mended.
const DOUBT: f32 = 0.15;

/// For each enemy and each [`Step`], the chance that it will begin the next turn after that step.
#[derive(Clone, Debug, Default)]
pub(super) struct Scents([Vec<f32>; PacId::COUNT]);

impl Scents {
    /// Takes in a turn, and gives the states that each living enemy may be in.
    pub(super) fn follow(&mut self, at: &Situation<'_>) -> Vec<Vec<Sighting>> {
        let lures = lures(at);
        let mut enemies = Vec::new();
        for enemy in at.belief.enemies() {
            let scent = &mut self.0[enemy.id().index()];
            scent.resize(lures.len(), 0.0);
            let factors = correct(at.maze, scent, enemy);
            let reweighed = |(pac, chance): (Pac, f32)| Sighting {
                pac,
                chance: chance * factors[pac.cell.index()],
            };
            let states = Vec::from_iter(enemy.states().map(reweighed));
            predict(at.maze, scent, &states, &lures);
            enemies.push(states);
        }
        enemies
    }
}

/// How attractive each step is.
fn lures(at: &Situation<'_>) -> Vec<f32> {
    let worths = Vec::from_iter(at.maze.cells().map(|cell| at.worth(cell)));
    let prospects = Prospects::new(at.maze, &worths, APPETITE);
    let mut lures = vec![0.0; Step::count(at.maze)];
    for step in Step::all(at.maze) {
        // The small constant lets an enemy wander where there is nothing to eat.
        let value = 0.6 * worths[step.to.index()] + prospects.after(step) + 1e-3;
        lures[step.index] = value.powi(GREED);
    }
    lures
}

/// Holds a predicted scent against what the tracker knows. Gives, by cell, the factor by which the
/// result differs from the tracker's chance.
fn correct(maze: &Maze, scent: &mut Vec<f32>, enemy: &Enemy) -> Vec<f32> {
    const TINY: f32 = 1e-12;
    let mut corrected = vec![0.0; scent.len()];
    for (cell, chance) in enemy.cells() {
        // The tracker's chance holds the evidence of earlier turns too, so only a part of it is news.
        let news = chance.sqrt().sqrt();
        for step in Step::into(maze, cell) {
            corrected[step.index] = scent[step.index] * news + TINY;
        }
    }
    let total: f32 = corrected.iter().sum();
    let doubt = if total > 1e-9 { DOUBT } else { 1.0 };

    let mut factors = vec![1.0; maze.cell_count()];
    for (cell, chance) in enemy.cells() {
        let predicted: f32 = Step::into(maze, cell).map(|step| corrected[step.index]).sum();
        let mixed = (1.0 - doubt) * predicted / total.max(TINY) + doubt * chance;
        for step in Step::into(maze, cell) {
            corrected[step.index] *= mixed / predicted;
        }
        factors[cell.index()] = mixed / chance;
    }
    *scent = corrected;
    factors
}

/// Moves a scent on by a turn.
fn predict(maze: &Maze, scent: &mut [f32], states: &[Sighting], lures: &[f32]) {
    let mut paces = [0.0; 3];
    for Sighting { pac, chance } in states {
        for (pace, habit) in paces.iter_mut().zip(pace_habits(pac.timers)) {
            *pace += chance * habit;
        }
    }
    let once = after_a_step(maze, scent, lures);
    let twice = after_a_step(maze, &once, lures);
    for (index, chance) in scent.iter_mut().enumerate() {
        *chance = paces[0] * *chance + paces[1] * once[index] + paces[2] * twice[index];
    }
}

/// How often a pac with these timers takes no step, one and two.
fn pace_habits(timers: Timers) -> [f32; 3] {
    if timers.is_ready() {
        [0.92, 0.08, 0.0]
    } else if timers.is_fast() {
        [0.02, 0.06, 0.92]
    } else {
        [0.03, 0.97, 0.0]
    }
}

fn after_a_step(maze: &Maze, scent: &[f32], lures: &[f32]) -> Vec<f32> {
    let mut moved = vec![0.0; scent.len()];
    for last in Step::all(maze).filter(|step| scent[step.index] > 1e-6) {
        let lure =
            |next: Step| lures[next.index] * if next.to == last.from { TURNING_BACK } else { 1.0 };
        let total: f32 = Step::out_of(maze, last.to).map(lure).sum();
        for next in Step::out_of(maze, last.to) {
            moved[next.index] += scent[last.index] * lure(next) / total;
        }
    }
    moved
}
