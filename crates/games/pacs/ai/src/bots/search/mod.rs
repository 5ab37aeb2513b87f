//! A bot that plans routes for all its pacs together, many turns ahead.

mod forecast;
mod route;
mod tactics;

use pacs_engine::{Action, Cell, Maze, Orders, Player, View};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use self::forecast::{Forecast, HORIZON};
use self::route::{Course, Planner};
use super::duel::collide;
use super::situation::{Memory, Situation};
use crate::tracker::Effort;

/// The work budget: how often a pair of pacs is planned afresh, for each pac beyond the first.
const TRIES: usize = 3;

/// How many courses of one pac are kept from turn to turn.
const WIDTH: usize = 24;

/// The points that a plan loses for each teammate that a pac runs into.
const COLLISION: f32 = 50.0;

/// Searches for the joint plan that eats the most, soonest, of what the tracker believes is left.
///
/// It first plays out where the enemies are likely to eat, and weighs each opening action against
/// their replies. Then it improves a plan for the team by planning some of the pacs afresh around
/// the others, a fixed number of times.
#[derive(Clone, Debug)]
pub struct Search {
    memory: Memory,
    random: ChaCha8Rng,
}

impl Search {
    /// A bot at the start of a game, whose tracker works this hard.
    pub fn new(effort: Effort) -> Self {
        Self { memory: Memory::new(effort), random: ChaCha8Rng::seed_from_u64(0) }
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::new(Effort::default())
    }
}

impl Player for Search {
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders {
        self.memory.turn(maze, view, |at| {
            let mut team = Team {
                at,
                forecast: Forecast::new(at, &mut self.random),
                openings: at.pacs.iter().map(|ours| tactics::openings(at, ours)).collect(),
                planner: Planner::new(at.maze),
            };
            team.search(&mut self.random).iter().flatten().map(|course| course.opening).collect()
        })
    }
}

/// A course for each of [`Situation::pacs`], or `None` while it is being planned afresh.
type JointPlan = Vec<Option<Course>>;

struct Team<'a> {
    at: &'a Situation<'a>,
    forecast: Forecast,
    /// For each pac, what it can do now, and what that is worth in fights.
    openings: Vec<Vec<(Action, f32)>>,
    planner: Planner,
}

impl Team<'_> {
    fn search(&mut self, random: &mut ChaCha8Rng) -> JointPlan {
        let mut order = Vec::from_iter(0..self.at.pacs.len());
        let mut best = vec![None; order.len()];
        self.replan(&mut best, &order);
        let mut best_value = self.value(&best);
        for _ in 0..TRIES * order.len().saturating_sub(1) {
            order.shuffle(random);
            // Pacs that are far apart do not compete for pellets, so gain nothing from joint planning.
            let from = self.at.pacs[order[0]].pac.cell;
            if let Some(rest) = order.get_mut(1..3) {
                rest.sort_by_key(|&index| {
                    self.at.chart.distance(from, self.at.pacs[index].pac.cell)
                });
            }
            let mut plan = best.clone();
            self.replan(&mut plan, &order[..2]);
            let value = self.value(&plan);
            if value > best_value {
                best = plan;
                best_value = value;
            }
        }
        best
    }

    /// Drops the courses of `pacs`, and plans them in that order around all the others.
    fn replan(&mut self, plan: &mut JointPlan, pacs: &[usize]) {
        for &index in pacs {
            plan[index] = None;
        }
        for &index in pacs {
            let openings = self.openings[index]
                .iter()
                .map(|&(action, value)| (action, value - self.crowding(plan, index, action)));
            let (openings, claims) = (Vec::from_iter(openings), self.claims(plan));
            let gain = |turn: usize, cell: Cell| {
                (self.forecast.value(turn, cell) - claims[cell.index()]).max(0.0)
            };
            let pull = self.forecast.pull(self.at, &claims);
            let shape = (HORIZON, WIDTH);
            plan[index] = Some(self.planner.best(
                self.at.maze,
                &self.at.pacs[index].pac,
                &openings,
                shape,
                gain,
                |turn, cell| self.forecast.discount(turn) * pull[cell.index()],
            ));
        }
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
    fn claims(&self, plan: &JointPlan) -> Vec<f32> {
        let mut claims = vec![0.0_f32; self.at.maze.cell_count()];
        for &(turn, cell) in plan.iter().flatten().flat_map(|course| &course.visits) {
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
        self.claims(plan).iter().sum::<f32>() + fights.sum::<f32>()
    }
}
