//! Where the enemies are likely to go, from a sample of their futures.

use pacs_engine::{Cell, Pac};
use rand::Rng;
use rand::seq::SliceRandom;

use super::route::{Beam, Course, HORIZON, Planner, Terrain, discounts};
use crate::bots::duel::actions;
use crate::bots::situation::{Sighting, Situation};

const SAMPLES: usize = 18;
const BEAM: Beam = Beam { depth: 14, width: 7 };

/// An enemy's discount factor for each turn until it eats a pellet.
const DISCOUNT: f32 = 0.93;

/// The random noise in what a small and a super pellet are worth to an enemy, whose strategy is unknown.
const WHIM: f32 = 0.35;
const SUPER_WHIM: f32 = 0.9;

/// How much less an enemy wants a pellet that a teammate is about to eat.
const COURTESY: f32 = 0.9;

pub(super) struct Futures {
    /// By cell and turn, the chance that an enemy first gets there then.
    pub(super) arrivals: Vec<[f32; HORIZON]>,
    /// By turn, the states in which the enemies may end it.
    pub(super) enemies: [Vec<Sighting>; HORIZON],
}

impl Futures {
    /// Lets the enemies, which may be in these states, go after pellets of these worths.
    pub(super) fn sample(
        at: &Situation<'_>,
        states: &[Vec<Sighting>],
        worths: &[f32],
        random: &mut impl Rng,
    ) -> Self {
        let mut draws = Vec::from_iter(states.iter().map(|states| draw(states, random)));
        let mut planner = Planner::new(at.maze);
        let mut samples: Vec<Vec<Course>> = Vec::new();
        while samples.is_empty() || (samples.len() < SAMPLES && !at.is_late()) {
            // The enemies take turns to have the first choice.
            if !draws.is_empty() {
                draws.rotate_left(1);
            }
            let mut pasture = Pasture::new(worths, random);
            let mut courses = Vec::new();
            for pac in draws.iter_mut().filter_map(Vec::pop) {
                let actions = actions(at.maze, &pac).into_iter();
                let openings = Vec::from_iter(actions.map(|action| (action, 0.0)));
                let course = planner.best(at.maze, &pac, &openings, BEAM, &mut pasture);
                note_arrivals(&mut pasture.arrivals, &course);
                courses.push(course);
            }
            samples.push(courses);
        }
        Self::average(worths.len(), &samples)
    }

    fn average(cell_count: usize, samples: &[Vec<Course>]) -> Self {
        let share = 1.0 / samples.len() as f32;
        let mut futures =
            Self { arrivals: vec![[0.0; HORIZON]; cell_count], enemies: Default::default() };
        for courses in samples {
            let mut arrivals = vec![None; cell_count];
            for course in courses {
                note_arrivals(&mut arrivals, course);
                for (enemies, &pac) in futures.enemies.iter_mut().zip(&course.states) {
                    match enemies.iter_mut().find(|known| known.pac == pac) {
                        Some(known) => known.chance += share,
                        None => enemies.push(Sighting { pac, chance: share }),
                    }
                }
            }
            for (chances, arrival) in futures.arrivals.iter_mut().zip(arrivals) {
                if let Some(turn) = arrival {
                    chances[turn] += share;
                }
            }
        }
        futures
    }
}

/// Keeps, for each cell, the first turn on which some course enters it.
fn note_arrivals(arrivals: &mut [Option<usize>], course: &Course) {
    for &(turn, cell) in &course.visits {
        let first = arrivals[cell.index()].get_or_insert(turn);
        *first = turn.min(*first);
    }
}

/// The board as a simulated enemy sees it.
struct Pasture {
    tastes: Vec<f32>,
    /// For each cell, the turn on which one of its teammates first gets there.
    arrivals: Vec<Option<usize>>,
    discounts: [f32; HORIZON],
}

impl Pasture {
    fn new(worths: &[f32], random: &mut impl Rng) -> Self {
        let taste = |&worth: &f32| {
            let whim = if worth > 1.0 { SUPER_WHIM } else { WHIM };
            worth * (1.0 + whim * random.random_range(-1.0..1.0))
        };
        Self {
            tastes: worths.iter().map(taste).collect(),
            arrivals: vec![None; worths.len()],
            discounts: discounts(DISCOUNT),
        }
    }
}

impl Terrain for Pasture {
    fn gain(&self, turn: usize, cell: Cell) -> f32 {
        let wanted = match self.arrivals[cell.index()] {
            None => 1.0,
            Some(arrival) if arrival <= turn => 0.0,
            Some(arrival) => 1.0 - COURTESY * self.discounts[arrival - turn],
        };
        wanted * self.tastes[cell.index()] * self.discounts[turn]
    }
}

/// A state for each sample, at even intervals of chance, which spreads them better than independent
/// draws. They are shuffled, so that the first few are a fair sample too.
fn draw(states: &[Sighting], random: &mut impl Rng) -> Vec<Pac> {
    let mut drawn = Vec::new();
    let mut passed = random.random::<f32>();
    for state in states {
        passed += state.chance * SAMPLES as f32;
        drawn.resize(passed as usize, state.pac);
    }
    drawn.shuffle(random);
    drawn
}
