//! One way for one pac to get through one turn.

use std::hint::select_unpredictable as select;

use pacs_engine::{Cell, CellSet, Route};

use super::contact::Trail;
use super::spots::Spot;
use crate::modes::Modes;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub(super) trail: Trail,
    /// The modes that the pac can have at the end.
    pub(super) ending: Modes,
    /// Whether the pac enters a cell that may hold a pellet, on its way and at its end.
    feeds: [bool; 2],
}

impl Hop {
    pub(super) fn new(trail: Trail, ending: Modes, food: &CellSet) -> Self {
        let [start, middle, end] = trail.0;
        Self { trail, ending, feeds: [start != middle && middle != end, start != end] }.within(food)
    }

    pub(super) fn start(&self) -> Cell {
        self.trail.0[0]
    }

    pub(super) fn end(&self) -> Cell {
        self.trail.0[2]
    }

    /// Where the hop ends, and in which modes.
    pub(super) fn spot(&self) -> Spot {
        Spot { cell: self.end(), modes: self.ending }
    }

    /// The same hop, if only the cells of `food` may hold a pellet.
    pub(super) fn within(self, food: &CellSet) -> Self {
        let ([_, middle, end], [first, second]) = (self.trail.0, self.feeds);
        Self { feeds: [first & food.contains(middle), second & food.contains(end)], ..self }
    }

    /// The cells entered that may have held a pellet.
    pub(super) fn food(&self) -> Route {
        let [_, middle, end] = self.trail.0;
        match self.feeds {
            [true, true] => Route::two(middle, end),
            [true, false] => Route::one(middle),
            [false, true] => Route::one(end),
            [false, false] => Route::EMPTY,
        }
    }

    /// The indices of the cells of [`Hop::food`], filled up with `none`. Loops over many hops use
    /// this form, because it needs no branch.
    pub(super) fn food_or(&self, none: usize) -> [usize; 2] {
        let index = |step: usize| self.trail.0[step + 1].index();
        [select(self.feeds[0], index(0), none), select(self.feeds[1], index(1), none)]
    }

    pub(super) fn food_count(&self) -> usize {
        usize::from(self.feeds[0]) + usize::from(self.feeds[1])
    }

    /// The modes in which a pac ends the hop, if it began in one of `modes`.
    pub(super) fn arrival(&self, modes: Modes) -> Modes {
        let abilities = select(self.stands(), modes.sped() | modes.switched(), Modes::NONE);
        self.ending & ((modes & self.pace()).ticked() | abilities)
    }

    /// The modes in which a pac can begin the hop.
    pub(super) fn departure(&self) -> Modes {
        let abilities = select(self.stands(), self.ending.before_ability(), Modes::NONE);
        (self.ending.unticked() & self.pace()) | abilities
    }

    fn stands(&self) -> bool {
        self.start() == self.end()
    }

    /// The modes that are fast enough for the hop.
    fn pace(&self) -> Modes {
        select(self.trail.0[1] == self.end(), Modes::ANY, Modes::FAST)
    }
}
