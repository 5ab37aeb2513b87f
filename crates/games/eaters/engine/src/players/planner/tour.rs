//! The order in which to eat a district: a travelling salesman's path, improved a little each turn.

use std::ops::Range;

use eaters_grid::Dice;

use super::{
    cells::{Cells, Spot},
    distances::{Distances, UNREACHABLE},
};

/// How many changes are tried each turn, for each stop. More would score a little more.
const EFFORT: usize = 10;

/// What to add to a spot to get one near it. Side neighbours are the likeliest to help.
const NEARBY: [i8; 16] = [1, -1, 16, -16, 1, -1, 16, -16, 15, -15, 17, -17, 2, -2, 32, -32];

/// The eater's cell, and then every cell that it means to visit.
#[derive(Clone, Debug, Default)]
pub(super) struct Tour {
    stops: Vec<Spot>,
    pub(super) distances: Distances,
}

impl Tour {
    pub(super) fn next_stop(&self) -> Option<Spot> {
        self.stops.get(1).copied()
    }

    pub(super) fn length(&mut self) -> i32 {
        (0..self.stops.len()).map(|index| self.leg(index, index + 1)).sum()
    }

    /// Starts from `here` and visits whichever of `wanted` can be reached, in the old order if it can.
    pub(super) fn revise(&mut self, here: Spot, wanted: Cells) {
        let mut missing = Cells::NONE;
        wanted.visit(|spot| missing.set(spot, self.distances.between(here, spot) != UNREACHABLE));
        self.stops.retain(|&stop| missing.holds(stop));
        self.stops.insert(0, here);
        for &stop in &self.stops {
            missing.set(stop, false);
        }
        missing.visit(|spot| {
            let last = self.stops.len();
            self.stops.push(spot);
            let best = (0..last).min_by_key(|&before| {
                let after = if before + 1 == last { last + 1 } else { before + 1 };
                self.leg(before, last) + self.leg(last, after) - self.leg(before, after)
            });
            self.stops[best.unwrap_or(0) + 1..].rotate_right(1);
        });
    }

    /// Tries random changes, and keeps each that makes the tour no longer.
    pub(super) fn improve(&mut self, dice: &mut Dice) {
        let count = self.stops.len();
        let mut places = [0; 256];
        self.renumber(&mut places, 0..count);
        for _ in 0..count * EFFORT {
            let roll = dice.below(count << 8);
            let (one, near, style) = (roll >> 8, roll & 15, roll >> 4 & 15);
            let near = self.stops[one].wrapping_add_signed(NEARBY[near]);
            let other = usize::from(places[usize::from(near)]);
            if self.stops[other] != near {
                continue;
            }
            let (low, high) = (one.min(other), one.max(other));
            let changed = match style {
                0..3 => self.reverse(low + 1, high),
                3..6 => self.reverse(low, high - 1),
                6 => self.reverse(one + 1, count - 1),
                7..12 => self.shift(one..one + [1, 2, 2, 4, 6][style - 7], other, false),
                _ => self.shift(one..one + style - 11, other.saturating_sub(1), true),
            };
            if let Some(changed) = changed {
                self.renumber(&mut places, changed);
            }
        }
    }

    fn renumber(&self, places: &mut [u8; 256], range: Range<usize>) {
        for index in range {
            places[usize::from(self.stops[index])] = index as u8;
        }
    }

    /// The distance between two stops. Past the last one, the tour is over and costs nothing.
    #[inline]
    fn leg(&mut self, from: usize, to: usize) -> i32 {
        match (self.stops.get(from), self.stops.get(to)) {
            (Some(&from), Some(&to)) => self.distances.between(from, to).into(),
            _ => 0,
        }
    }

    /// Visits the stops from `first` to `last` backwards. Returns those that moved, if any did.
    fn reverse(&mut self, first: usize, last: usize) -> Option<Range<usize>> {
        if first == 0 || first >= last {
            return None;
        }
        let old = self.leg(first - 1, first) + self.leg(last, last + 1);
        let new = self.leg(first - 1, last) + self.leg(first, last + 1);
        (new <= old).then(|| {
            self.stops[first..=last].reverse();
            first..last + 1
        })
    }

    /// Moves a run of stops, flipped or not, to follow the stop at `host`.
    fn shift(&mut self, run: Range<usize>, host: usize, flips: bool) -> Option<Range<usize>> {
        let (first, last, span) = (run.start, run.end - 1, run.len());
        if first == 0 || last >= self.stops.len() || (first - 1..=last).contains(&host) {
            return None;
        }
        let (head, tail) = if flips { (last, first) } else { (first, last) };
        let old = self.leg(first - 1, first) + self.leg(last, last + 1) + self.leg(host, host + 1);
        let new = self.leg(first - 1, last + 1) + self.leg(host, head) + self.leg(tail, host + 1);
        (new <= old).then(|| {
            if flips {
                self.stops[first..=last].reverse();
            }
            if host < first {
                self.stops[host + 1..=last].rotate_right(span);
                host + 1..last + 1
            } else {
                self.stops[first..=host].rotate_left(span);
                first..host + 1
            }
        })
    }
}
