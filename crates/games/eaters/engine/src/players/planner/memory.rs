//! What the planner has seen.

use std::collections::HashMap;

use eaters_grid::Position;

use super::cells::{Cells, District};
use crate::view::View;

/// One district as it was last seen. Cells never seen are taken for floor with food on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Survey {
    /// The cells that hold neither a wall nor an eater that stands still.
    pub(super) open: Cells,
    pub(super) food: Cells,
}

impl Survey {
    const UNSEEN: Self = Self { open: Cells::ALL, food: Cells::ALL };
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    districts: HashMap<District, Survey>,
    /// The other eaters in the latest view, by cell and name.
    others: Vec<(Position, String)>,
}

impl Memory {
    /// Returns whether the view shows a way, or food, that was not known to be there.
    pub(super) fn observe(&mut self, view: &View<'_>) -> bool {
        let me = view.me();
        let before = std::mem::take(&mut self.others);
        let mut is_news = false;
        for sight in view.cells() {
            let is_me = sight.position() == me.position();
            // Only an eater that stands still is in the way. Two planners that each went round the
            // other could meet and turn back for ever.
            let mut stands = false;
            if !is_me && let Some(name) = sight.eater() {
                let other = (sight.position(), name.to_owned());
                stands = before.contains(&other) || !self.is_open(sight.position());
                self.others.push(other);
            }
            let is_open = !sight.is_wall() && !stands;
            let has_food = is_open && !is_me && sight.food().is_some();
            is_news |= self.note(sight.position(), is_open, has_food);
        }
        // An eater that sees too little finds its walls by touch.
        let turn = me.last_turn();
        if turn.bumped
            && let Some(motion) = turn.action.motion
        {
            self.note(motion.target(turn.from), false, false);
        }
        is_news
    }

    fn note(&mut self, at: Position, is_open: bool, has_food: bool) -> bool {
        let (district, spot) = District::locate(at);
        let survey = self.districts.entry(district).or_insert(Survey::UNSEEN);
        let is_news = is_open && !survey.open.holds(spot) || has_food && !survey.food.holds(spot);
        survey.open.set(spot, is_open);
        survey.food.set(spot, has_food);
        is_news
    }

    pub(super) fn survey(&self, district: District) -> &Survey {
        self.districts.get(&district).unwrap_or(&Survey::UNSEEN)
    }

    /// Whether a cell is not known to be blocked. No board has a negative coordinate.
    pub(super) fn is_open(&self, at: Position) -> bool {
        let (district, spot) = District::locate(at);
        at.x >= 0 && at.y >= 0 && self.survey(district).open.holds(spot)
    }

    pub(super) fn may_have_food(&self, at: Position) -> bool {
        let (district, spot) = District::locate(at);
        self.survey(district).food.holds(spot)
    }
}
