//! One way for one pac to get through one turn.

use pacs_engine::{CellSet, Route};

use super::contact::Trail;
use crate::modes::Modes;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub(super) trail: Trail,
    /// The modes that the pac can have at the end.
    pub(super) ending: Modes,
    /// The cells entered that may have held a pellet.
    pub(super) food: Route,
}

impl Hop {
    pub(super) fn new(trail: Trail, ending: Modes, food: &CellSet) -> Self {
        let [start, middle, end] = trail.0;
        let entered = match (start == middle, middle == end) {
            (true, true) => Route::EMPTY,
            (false, false) => Route::two(middle, end),
            _ => Route::one(end),
        };
        Self { trail, ending, food: within(entered, food) }
    }

    /// The modes in which a pac ends the hop, if it began in one of `modes`.
    pub(super) fn arrival(&self, modes: Modes) -> Modes {
        let [start, middle, end] = self.trail.0;
        self.ending
            & if start == end {
                modes.ticked() | modes.sped() | modes.switched()
            } else if middle == end {
                modes.ticked()
            } else {
                (modes & Modes::FAST).ticked()
            }
    }

    /// The modes in which a pac can begin the hop.
    pub(super) fn departure(&self) -> Modes {
        let [start, middle, end] = self.trail.0;
        if start == end {
            self.ending.unticked() | self.ending.before_ability()
        } else if middle == end {
            self.ending.unticked()
        } else {
            self.ending.unticked() & Modes::FAST
        }
    }
}

/// The cells of `route` that are among `cells`.
pub(super) fn within(route: Route, cells: &CellSet) -> Route {
    match *route.cells() {
        [first, second] if !cells.contains(first) => within(Route::one(second), cells),
        [first, second] if !cells.contains(second) => Route::one(first),
        [only] if !cells.contains(only) => Route::EMPTY,
        _ => route,
    }
}
