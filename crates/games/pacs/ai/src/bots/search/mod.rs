//! A bot that plans routes for all its pacs together, many turns ahead.

mod encounters;
mod forecast;
mod futures;
mod prospects;
mod route;
mod scent;
mod tactics;
mod team;

use std::time::Instant;

use pacs_engine::{Action, Maze, Orders, PacId, Player, View};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::encounters::Encounters;
use self::forecast::Forecast;
use self::futures::Futures;
use self::route::{Planner, Visit};
use self::scent::Scents;
use self::team::Team;
use super::situation::{Memory, Situation};
use crate::tracker::Effort;

/// Searches for the joint plan that eats the most, soonest, of what the tracker believes is left.
///
/// It first plays out where the enemies are likely to go, which tells what each pellet will be worth
/// and where a pac can trap or be trapped. Then it improves the team's last plan by planning some of
/// the pacs afresh around the others, a fixed number of times or until its deadline.
#[derive(Clone, Debug)]
pub struct Search {
    memory: Memory,
    strategy: Strategy,
}

impl Search {
    /// A bot at the start of a game, whose tracker works this hard.
    pub fn new(effort: Effort) -> Self {
        let strategy = Strategy {
            random: ChaCha8Rng::seed_from_u64(0),
            scents: Scents::default(),
            intentions: Default::default(),
        };
        Self { memory: Memory::new(effort), strategy }
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::new(Effort::default())
    }
}

impl Player for Search {
    fn orders(&mut self, maze: &Maze, view: &View) -> Orders {
        self.memory.turn(maze, view, None, |at| self.strategy.decide(at))
    }

    fn orders_by(&mut self, maze: &Maze, view: &View, deadline: Instant) -> Orders {
        self.memory.turn(maze, view, Some(deadline), |at| self.strategy.decide(at))
    }
}

/// What the search carries from turn to turn.
#[derive(Clone, Debug)]
struct Strategy {
    random: ChaCha8Rng,
    scents: Scents,
    /// What is left of each pac's latest course.
    intentions: [Vec<Visit>; PacId::COUNT],
}

impl Strategy {
    fn decide(&mut self, at: &Situation<'_>) -> Vec<Action> {
        let enemies = self.scents.follow(at);
        let worths = forecast::worths(at);
        let futures = Futures::sample(at, &enemies, &worths, &mut self.random);
        let mut team = Team {
            at,
            forecast: Forecast::new(at, &worths, &futures),
            encounters: Encounters::new(at, &futures),
            openings: at.pacs.iter().map(|ours| tactics::openings(at, &enemies, ours)).collect(),
            planner: Planner::new(at.maze),
        };
        let intentions = at.pacs.iter().map(|ours| self.intentions[ours.id.index()].clone());
        let courses = team.search(&Vec::from_iter(intentions), &mut self.random);
        for (ours, course) in at.pacs.iter().zip(&courses) {
            self.intentions[ours.id.index()] = course.remainder();
        }
        courses.iter().map(|course| course.opening).collect()
    }
}
