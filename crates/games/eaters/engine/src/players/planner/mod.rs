//! A player that remembers, and plans a tour of the food.

mod cells;
mod distances;
mod memory;
mod tour;
mod travel;

use eaters_grid::Dice;

use self::{cells::District, memory::Memory, tour::Tour, travel::Journey};
use crate::{
    action::{Action, Motion},
    players::Player,
    view::View,
};

/// How many moves a jump counts as. It costs what a turn earns, so it is worth it only when turns
/// are short, or there is no way round.
const HURRIED_JUMP: u8 = 4;
const LEISURELY_JUMP: u8 = 16;

/// Walls still out of sight may make a tour this much longer.
const MARGIN: i32 = 20;

/// Remembers all that it has seen, and follows the shortest tour of the food that it can find.
///
/// It hopes for food wherever it has not looked, and mends its tour as walls come into view. It
/// goes round eaters that stand still, and opens no boxes.
#[derive(Clone, Debug)]
pub struct Planner {
    dice: Dice,
    memory: Memory,
    tour: Tour,
    jump: u8,
    journey: Journey,
}

impl Planner {
    /// A player for one game, which searches with `dice`.
    pub fn new(dice: Dice) -> Self {
        Self {
            dice,
            memory: Memory::default(),
            tour: Tour::default(),
            jump: LEISURELY_JUMP,
            journey: Journey::default(),
        }
    }

    /// The next motion of the tour, unless nothing in this district can be reached from within it.
    fn tour_district(&mut self, view: &View<'_>) -> Option<Motion> {
        let at = view.me().position();
        let (district, here) = District::locate(at);
        let survey = self.memory.survey(district);
        self.tour.distances.update(survey.open, self.jump);
        self.tour.revise(here, survey.food);
        self.tour.improve(&mut self.dice);

        let (goal, jump) = (self.tour.next_stop()?, self.jump);
        let turns_left = view.rules().ending.turns.unwrap_or(u32::MAX).saturating_sub(view.turn());
        if i64::from(self.tour.length() + MARGIN) > turns_left.into() {
            self.jump = HURRIED_JUMP;
        }

        let ways = Motion::ALL.into_iter().filter_map(|motion| {
            let (there, spot) = District::locate(motion.target(at));
            (there == district && survey.open.holds(spot)).then_some((motion, spot))
        });
        let best = ways.min_by_key(|&(motion, spot)| {
            let cost = if motion.reach() == 1 { 1 } else { u32::from(jump) };
            let rest = u32::from(self.tour.distances.between(spot, goal));
            (cost + rest, !survey.food.holds(spot), motion.reach())
        });
        best.map(|(motion, _)| motion)
    }
}

impl Player for Planner {
    fn act(&mut self, view: &View<'_>) -> Action {
        let at = view.me().position();
        if self.memory.observe(view) {
            self.journey.allow_new_search();
        }
        let motion = (self.journey.go_on(&self.memory, at))
            .or_else(|| self.tour_district(view))
            .or_else(|| self.journey.set_out(&self.memory, at));
        motion.map_or(Action::WAIT, Action::from)
    }
}
