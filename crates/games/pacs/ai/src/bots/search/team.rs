//! The best courses for all our pacs together.

use pacs_engine::{Action, Cell, Pac};
use rand::Rng;
use rand::seq::SliceRandom;

use super::encounters::Encounters;
use super::forecast::Forecast;
use super::prospects::{Appetite, Prospects, Step};
use super::route::{Beam, Course, HORIZON, Odds, Planner, Terrain, Visit};
use crate::bots::duel::collide;
use crate::bots::situation::Situation;

/// The work budget: how often a pair of pacs is planned afresh, for each pac beyond the first.
const TRIES: usize = 2;

const BEAM: Beam = Beam { depth: HORIZON, width: 30 };

/// How the pellets beyond the end of a course are valued, and how much they count.
const APPETITE: Appetite = Appetite { fade: 0.9, stacking: 0.6 };
const PROSPECT: f32 = 0.8;

/// The points that a plan loses for each teammate that a pac runs into.
const COLLISION: f32 = 50.0;

/// A course for each of [`Situation::pacs`], or `None` while it is being planned afresh.
type JointPlan = Vec<Option<Course>>;

pub(super) struct Team<'a> {
    pub(super) at: &'a Situation<'a>,
    pub(super) forecast: Forecast,
    pub(super) encounters: Encounters<'a>,
    /// For each pac, what it can do now, and what that is worth in fights.
    pub(super) openings: Vec<Vec<(Action, f32)>>,
    pub(super) planner: Planner,
}

impl Team<'_> {
    /// A course for each pac. `intentions` has what is left of each one's course of the last turn.
    pub(super) fn search(
        &mut self,
        intentions: &[Vec<Visit>],
        random: &mut impl Rng,
    ) -> Vec<Course> {
        let mut order = Vec::from_iter(0..self.at.pacs.len());
        // To begin from the last plan keeps the work of earlier turns, and stops pacs dithering.
        let mut best = vec![None; order.len()];
        for &index in &order {
            best[index] = Some(self.course(&best, index, &intentions[index + 1..]));
        }
        if !self.at.is_late() {
            self.try_afresh(&mut best, &order);
        }
        for _ in 0..TRIES * order.len().saturating_sub(1) {
            if self.at.is_late() {
                break;
            }
            order.shuffle(random);
            // Pacs that are far apart do not compete for pellets, so gain nothing from joint planning.
            let from = self.at.pacs[order[0]].pac.cell;
            let distance =
                |index: usize| self.at.chart.distance(from, self.at.pacs[index].pac.cell);
            if order.len() > 2 && distance(order[2]) < distance(order[1]) {
                order.swap(1, 2);
            }
            self.try_afresh(&mut best, &order[..2]);
        }
        best.into_iter().flatten().collect()
    }

    /// Plans `pacs` again in that order around all the others, and keeps the result if it is better.
    fn try_afresh(&mut self, best: &mut JointPlan, pacs: &[usize]) {
        let mut plan = best.clone();
        for &index in pacs {
            plan[index] = None;
        }
        for &index in pacs {
            plan[index] = Some(self.course(&plan, index, &[]));
        }
        if self.value(&plan) > self.value(best) {
            *best = plan;
        }
    }

    /// The best course for one pac, given its teammates' courses and intentions.
    fn course(&mut self, plan: &JointPlan, index: usize, intentions: &[Vec<Visit>]) -> Course {
        let crowded =
            |&(action, value): &(Action, f32)| (action, value - self.crowding(plan, index, action));
        let openings = Vec::from_iter(self.openings[index].iter().map(crowded));
        let claims = self.claims(plan, intentions);
        let prospects = Prospects::new(self.at.maze, &self.forecast.leftovers(&claims), APPETITE);
        let mut field =
            Field { forecast: &self.forecast, encounters: &mut self.encounters, claims, prospects };
        self.planner.best(self.at.maze, &self.at.pacs[index].pac, &openings, BEAM, &mut field)
    }

    /// What an opening loses by running into teammates.
    fn crowding(&self, plan: &JointPlan, index: usize, action: Action) -> f32 {
        let others = self.at.pacs.iter().zip(plan).enumerate().filter(|(other, _)| *other != index);
        let ours = (&self.at.pacs[index].pac, action);
        let hit = others.filter(|(_, (other, course))| {
            course.as_ref().is_some_and(|course| collide(ours, (&other.pac, course.opening)))
        });
        COLLISION * hit.count() as f32
    }

    /// For each cell, the value of its pellet to the first pac that gets there.
    fn claims(&self, plan: &JointPlan, intentions: &[Vec<Visit>]) -> Vec<f32> {
        let mut claims = vec![0.0_f32; self.at.maze.cell_count()];
        let planned = plan.iter().flatten().map(|course| &course.visits);
        for &(turn, cell) in planned.chain(intentions).flatten() {
            claims[cell.index()] = claims[cell.index()].max(self.forecast.value(turn, cell));
        }
        claims
    }

    fn value(&self, plan: &JointPlan) -> f32 {
        let fights = plan.iter().flatten().enumerate().map(|(index, course)| {
            let opening = self.openings[index].iter().find(|(action, _)| *action == course.opening);
            opening.map_or(0.0, |(_, value)| *value) + course.prospect
                - self.crowding(plan, index, course.opening)
        });
        self.claims(plan, &[]).iter().sum::<f32>() + fights.sum::<f32>()
    }
}

/// The board as one of our pacs sees it, given what its teammates have claimed.
struct Field<'a, 'team> {
    forecast: &'team Forecast,
    encounters: &'team mut Encounters<'a>,
    claims: Vec<f32>,
    prospects: Prospects,
}

impl Terrain for Field<'_, '_> {
    fn gain(&self, turn: usize, cell: Cell) -> f32 {
        (self.forecast.value(turn, cell) - self.claims[cell.index()]).max(0.0)
    }

    fn promise(&self, turn: usize, step: Step) -> f32 {
        PROSPECT * self.forecast.discount(turn) * self.prospects.after(step)
    }

    fn odds(&mut self, turn: usize, pac: &Pac) -> Odds {
        self.encounters.odds(turn, pac)
    }
}
