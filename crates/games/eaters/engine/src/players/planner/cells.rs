//! The planner thinks about one district at a time, so a large board costs it no more than a small one.

use std::{
    array,
    ops::{BitAnd, BitOr, Sub},
};

use eaters_grid::Position;

/// The side of a district. The tutorial's board, less its border, is exactly one.
const SIDE: i32 = 15;

/// A square of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct District(i32, i32);

/// A cell within its district: four bits of row, then four of column.
pub(super) type Spot = u8;

impl District {
    pub(super) fn locate(at: Position) -> (Self, Spot) {
        let (x, y) = (at.x - 1, at.y - 1);
        let spot = y.rem_euclid(SIDE) * 16 + x.rem_euclid(SIDE);
        (Self(x.div_euclid(SIDE), y.div_euclid(SIDE)), spot as Spot)
    }
}

/// A set of a district's cells, a row to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cells([u16; 16]);

impl Cells {
    pub(super) const NONE: Self = Self([0; 16]);
    pub(super) const ALL: Self = {
        let mut rows = [(1 << SIDE) - 1; 16];
        rows[15] = 0;
        Self(rows)
    };

    pub(super) fn holds(&self, spot: Spot) -> bool {
        self.0[usize::from(spot >> 4)] >> (spot & 15) & 1 != 0
    }

    pub(super) fn set(&mut self, spot: Spot, is_in: bool) {
        let (row, column) = (&mut self.0[usize::from(spot >> 4)], spot & 15);
        *row = *row & !(1 << column) | u16::from(is_in) << column;
    }

    /// The cells that lie exactly `reach` north, east, south or west of any of these.
    #[inline]
    pub(super) fn spread(&self, reach: usize) -> Self {
        let row = |y: usize| self.0.get(y).copied().unwrap_or(0);
        Self(array::from_fn(|y| {
            row(y) << reach | row(y) >> reach | row(y.wrapping_sub(reach)) | row(y + reach)
        }))
    }

    /// Hands each cell to `visit`, in reading order. An iterator makes the planner a tenth slower.
    #[inline]
    pub(super) fn visit(&self, mut visit: impl FnMut(Spot)) {
        for (mut row, y) in self.0.into_iter().zip(0..16) {
            while row != 0 {
                visit(y * 16 + row.trailing_zeros() as Spot);
                row &= row - 1;
            }
        }
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl Sub for Cells {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|y| self.0[y] & !other.0[y]))
    }
}
