//! What each opening action is worth in fights with the enemies nearby.

use pacs_engine::{Action, Pac};

use crate::bots::duel::{Bout, actions, cells, hunt};
use crate::bots::situation::{FIGHTING_RANGE, OurPac, Sighting, Situation};

/// How much of a kill or a death it is to have a chase that can be won, and what is left of that
/// for each turn that the chase takes.
const HUNTING: f32 = 0.7;
const HUNTED: f32 = 0.6;
const PER_TURN_OF_CHASE: f32 = 0.93;

/// The points lost by being blocked, and by trying again a step that was just blocked.
const BLOCK: f32 = 0.5;
const RETRY: f32 = 1.2;

/// How often an enemy finds the reply that is worst for us, if it sees our pac and if not.
const CUNNING: f32 = 0.5;
const BLIND_CUNNING: f32 = 0.05;

/// What a pac of each side is worth, in points.
pub(super) struct Stakes {
    pub(super) ours: f32,
    pub(super) theirs: f32,
}

impl Stakes {
    /// Each side can expect a share of the points left in proportion to its pacs. Our own count
    /// more than that.
    pub(super) fn new(at: &Situation<'_>) -> Self {
        let left: f32 = at.maze.cells().map(|cell| at.worth(cell)).sum();
        let (ours, theirs) = (at.pacs.len() as f32, at.belief.enemies().len().max(1) as f32);
        let unit = left / ((ours + theirs) * (ours + theirs - 1.0));
        // The loss of a side's last pac hands the other all that is left.
        let stake = |pacs: f32, others: f32| if pacs == 1.0 { left } else { unit * others };
        Self { ours: 1.55 * stake(ours, theirs) + 2.0, theirs: 1.1 * stake(theirs, ours) + 1.0 }
    }
}

/// Every action of a pac, with the points that it stands to win or lose by kills and blocks.
pub(super) fn openings(
    at: &Situation<'_>,
    enemies: &[Vec<Sighting>],
    ours: &OurPac,
) -> Vec<(Action, f32)> {
    let stakes = Stakes::new(at);
    let mut openings =
        Vec::from_iter(actions(at.maze, &ours.pac).into_iter().map(|action| (action, 0.0)));

    let near = enemies.iter().flat_map(|states| {
        at.likeliest_near(states.iter().copied(), ours.pac.cell, FIGHTING_RANGE)
    });
    for Sighting { pac: enemy, chance } in near {
        if chance < 0.005 {
            continue;
        }
        let sees_us = at.maze.sight(enemy.cell).contains(ours.pac.cell);
        let cunning = if sees_us { CUNNING } else { BLIND_CUNNING };
        let replies = habits(at, &enemy, ours, sees_us);
        for (action, value) in &mut openings {
            let (mut usual, mut worst) = (0.0, f32::MAX);
            for &(reply, share) in &replies {
                let result = match at.ring.bout((&ours.pac, *action), (&enemy, reply)) {
                    Bout::Won => stakes.theirs,
                    Bout::Lost => -stakes.ours,
                    Bout::Open { ours, theirs, blocked } => {
                        HUNTING * stakes.theirs * chase(at, &ours, &theirs)
                            - HUNTED * stakes.ours * chase(at, &theirs, &ours)
                            - if blocked { BLOCK } else { 0.0 }
                    }
                };
                usual += share * result;
                worst = worst.min(result);
            }
            *value += chance * (usual + cunning * (worst - usual));
        }
    }
    for (action, value) in &mut openings {
        if ours.denied.is_some() && cells(action).first() == ours.denied.as_ref() {
            *value -= RETRY;
        }
    }
    openings
}

/// How near `hunter` is to a sure kill, from 0 if it has none to 1.
pub(super) fn chase(at: &Situation<'_>, hunter: &Pac, prey: &Pac) -> f32 {
    hunt(at.maze, at.chart, hunter, prey).map_or(0.0, |turns| PER_TURN_OF_CHASE.powi(turns.into()))
}

/// How likely each of an enemy's actions is, if it plays as most bots do.
fn habits(at: &Situation<'_>, enemy: &Pac, ours: &OurPac, sees_us: bool) -> Vec<(Action, f32)> {
    let gap = at.chart.distance(enemy.cell, ours.pac.cell);
    let threatened = sees_us && gap <= 2 + u16::from(ours.pac.timers.is_fast());
    let habit = |action: Action| match action {
        Action::Speed if threatened => 1.5,
        Action::Speed => 12.0,
        Action::Switch(kind) if threatened && kind.beats(ours.pac.kind) => 6.0,
        Action::Switch(_) => 0.05,
        Action::Walk(route) => {
            let Some(&end) = route.cells().last() else { return 0.2 };
            let pace = if enemy.timers.is_fast() && route.cells().len() == 1 { 0.15 } else { 1.0 };
            let food: f32 = route.cells().iter().map(|&cell| at.worth(cell)).sum();
            let closes =
                at.chart.distance(route.cells()[0], ours.pac.cell) < gap || end == ours.pac.cell;
            let approaches = sees_us && closes;
            let mood = if approaches && enemy.kind.beats(ours.pac.kind) {
                3.0
            } else if approaches && ours.pac.kind.beats(enemy.kind) {
                0.1
            } else {
                1.0
            };
            pace * mood * (0.5 + 1.5 * food)
        }
    };
    let mut habits =
        Vec::from_iter(actions(at.maze, enemy).into_iter().map(|action| (action, habit(action))));
    let total: f32 = habits.iter().map(|(_, share)| share).sum();
    for (_, share) in &mut habits {
        *share /= total;
    }
    habits
}
