//! A player's score.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Number;

const SIGNIFICANT_DIGITS: usize = 12;
const MAX_DECIMALS: usize = 10;

/// A score, which may have a fraction. A whole one is exact, and is written without a point.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Number", into = "Number")]
pub struct Score(Points);

#[derive(Clone, Copy, Debug)]
enum Points {
    Whole(i64),
    /// A finite number that no `i64` holds.
    Real(f64),
}

impl Default for Points {
    fn default() -> Self {
        Self::Whole(0)
    }
}

impl Score {
    /// The score as an integer, if it is one.
    pub fn whole(self) -> Option<i64> {
        if let Points::Whole(points) = self.0 { Some(points) } else { None }
    }

    /// The nearest float.
    pub fn as_f64(self) -> f64 {
        match self.0 {
            Points::Whole(points) => points as f64,
            Points::Real(points) => points,
        }
    }

    /// The score without the error that a sum of floats gathers. Its fraction is rounded to 12
    /// significant digits, and to at most 10 decimals for the sake of a sum that should be 0.
    #[must_use]
    pub fn rounded(self) -> Self {
        let Points::Real(points) = self.0 else { return self };
        let whole_digits = format!("{:.0}", points.abs().trunc()).len();
        let decimals = SIGNIFICANT_DIGITS.saturating_sub(whole_digits).min(MAX_DECIMALS);
        let rounded = format!("{points:.decimals$}").parse().ok();
        rounded.and_then(Number::from_f64).map_or(self, Self::from)
    }

    /// The score's bytes, for a checksum.
    pub fn to_le_bytes(self) -> [u8; 8] {
        self.whole().map_or(self.as_f64().to_le_bytes(), i64::to_le_bytes)
    }
}

impl From<i64> for Score {
    fn from(points: i64) -> Self {
        Self(Points::Whole(points))
    }
}

impl From<Number> for Score {
    fn from(number: Number) -> Self {
        let real = number.as_f64().unwrap_or_default();
        let is_whole = real.fract() == 0.0 && real.abs() < i64::MAX as f64;
        let whole = number.as_i64().or(is_whole.then_some(real as i64));
        Self(whole.map_or(Points::Real(real), Points::Whole))
    }
}

impl From<Score> for Number {
    fn from(score: Score) -> Self {
        match score.0 {
            Points::Whole(points) => points.into(),
            Points::Real(points) => Self::from_f64(points).unwrap_or(0.into()),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        // Large integers that differ can have the same nearest float.
        self.as_f64().total_cmp(&other.as_f64()).then(self.whole().cmp(&other.whole()))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Number::from(*self).fmt(f)
    }
}

/// How finely the means of some scores are shown. Fractions and rates of success need more decimals
/// than counts of points do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Precision {
    has_fraction: bool,
    largest: f64,
}

impl Precision {
    /// The precision for these scores.
    pub fn of(scores: impl IntoIterator<Item = f64>) -> Self {
        let mut precision = Self::default();
        for score in scores {
            precision.add(score);
        }
        precision
    }

    /// Takes one more score into account.
    pub fn add(&mut self, score: f64) {
        self.has_fraction |= score.fract() != 0.0;
        self.largest = self.largest.max(score.abs());
    }

    /// The decimals of a mean.
    pub fn decimals(self) -> usize {
        if self.has_fraction || self.largest == 1.0 { 3 } else { 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_ordered_and_written_exactly() {
        let texts = ["-3", "-0.5", "0", "0.30000000000000004", "9223372036854775806"];
        let texts = [&texts[..], &["9223372036854775807", "1e+300"]].concat();
        let scores: Vec<Score> =
            texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
        assert!(scores.is_sorted_by(|lower, higher| lower < higher));
        assert_eq!(serde_json::to_string(&scores).unwrap(), format!("[{}]", texts.join(",")));
        for (text, whole) in [("2.0", 2), ("-0.0", 0)] {
            assert_eq!(serde_json::from_str::<Score>(text).unwrap().whole(), Some(whole));
        }
    }
}
