//! Bounds on what is eaten in a turn.

use std::iter::Sum;
use std::ops::{Add, Sub};

/// The least and the most pellets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) least: i8,
    pub(super) most: i8,
}

impl Span {
    pub(super) fn new(least: usize, most: usize) -> Self {
        // No turn yields more than ten pellets, so a larger count only has to stay too large.
        Self { least: least.min(50) as i8, most: most.min(50) as i8 }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let both = Self { least: self.least.max(other.least), most: self.most.min(other.most) };
        (both.least <= both.most).then_some(both)
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most + other.most }
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { least: self.least - other.most, most: self.most - other.least }
    }
}

impl Sum for Span {
    fn sum<I: Iterator<Item = Self>>(spans: I) -> Self {
        spans.fold(Self::default(), Add::add)
    }
}
