//! Leaving a district that has been eaten bare.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, hash_map::Entry},
};

use eaters_grid::Position;

use super::memory::Memory;
use crate::action::Motion;

/// How many moves a jump counts as on the way.
const JUMP: u32 = 6;

/// The way to the nearest cell, in any district, that may have food.
#[derive(Clone, Debug, Default)]
pub(super) struct Journey {
    /// Each motion and the cell that it starts from, the last first.
    steps: Vec<(Position, Motion)>,
    /// A search from here found nothing, and would find nothing again.
    hopeless_from: Option<Position>,
}

impl Journey {
    /// Allows another search, because there is news.
    pub(super) fn allow_new_search(&mut self) {
        self.hopeless_from = None;
    }

    /// The next motion, unless the journey is over, blocked or upset by a teleport.
    pub(super) fn go_on(&mut self, memory: &Memory, at: Position) -> Option<Motion> {
        let step = self.steps.pop();
        let step = step.filter(|&(from, motion)| from == at && memory.is_open(motion.target(at)));
        if step.is_none() {
            self.steps.clear();
        }
        step.map(|(_, motion)| motion)
    }

    /// The first motion of a new journey, if there is anywhere to go.
    pub(super) fn set_out(&mut self, memory: &Memory, start: Position) -> Option<Motion> {
        if self.hopeless_from == Some(start) {
            return None;
        }
        // For each cell reached, the index of the motion that led to it.
        let mut arrivals = HashMap::new();
        let mut queue = BinaryHeap::from([Reverse((0, <[i32; 2]>::from(start), 0))]);
        while let Some(Reverse((cost, at, arrival))) = queue.pop() {
            let mut at = Position::from(at);
            let Entry::Vacant(entry) = arrivals.entry(at) else { continue };
            entry.insert(arrival);
            if memory.may_have_food(at) {
                while at != start {
                    let motion = Motion::ALL[arrivals[&at]];
                    at = at.toward(motion.direction().opposite(), motion.reach());
                    self.steps.push((at, motion));
                }
                return self.go_on(memory, start);
            }
            for (index, motion) in Motion::ALL.into_iter().enumerate() {
                let next = motion.target(at);
                if memory.is_open(next) && !arrivals.contains_key(&next) {
                    let cost = cost + if motion.reach() == 1 { 1 } else { JUMP };
                    queue.push(Reverse((cost, next.into(), index)));
                }
            }
        }
        self.hopeless_from = Some(start);
        None
    }
}
