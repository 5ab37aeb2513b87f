//! How sure a result is. The samples are seeds, since games on one seed are not independent.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use serde::Serialize;

use crate::text::rounded;

/// One less the confidence of an interval, and the level of significance.
pub(super) const ALPHA: f64 = 0.05;

/// A mean over the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its 95% confidence interval by Student's t, given two seeds or more.
    pub interval: Option<[f64; 2]>,
}

struct Sample {
    size: usize,
    mean: f64,
    standard_error: f64,
}

impl Sample {
    fn of(values: &[f64]) -> Self {
        let n = values.len().max(1) as f64;
        let mean = values.iter().sum::<f64>() / n + 0.0;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let standard_error = rounded((squares / (n - 1.0).max(1.0) / n).sqrt(), 12);
        Self { size: values.len(), mean, standard_error }
    }
}

impl Estimate {
    pub(super) fn of(values: &[f64]) -> Self {
        let Sample { size, mean, standard_error } = Sample::of(values);
        let margin = (size > 1).then(|| critical_t(size - 1) * standard_error);
        let interval = margin.map(|margin| [mean - margin, mean + margin].map(|it| rounded(it, 4)));
        Self { mean: rounded(mean, 4), interval }
    }

    /// Of shares from 0 to 1. If they are all alike, as when every game is won, t would claim
    /// certainty, and Wilson's interval is given instead.
    pub(super) fn of_shares(shares: &[f64]) -> Self {
        let Self { mean, interval } = Self::of(shares);
        let interval = interval.map(|[low, high]| {
            if low < high { [low.max(0.0), high.min(1.0)] } else { wilson(mean, shares.len()) }
        });
        Self { mean, interval }
    }
}

fn wilson(share: f64, size: usize) -> [f64; 2] {
    let pull = 1.959_964_f64.powi(2) / size as f64;
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    [-margin, margin].map(|margin| rounded((share + pull / 2.0 + margin) / (1.0 + pull), 4) + 0.0)
}

/// The chance of differences this far from 0 if their true mean is 0. If they are all alike, t would
/// claim certainty, so only their sign counts.
pub(super) fn t_test(differences: &[f64]) -> f64 {
    let Sample { size, mean, standard_error } = Sample::of(differences);
    if standard_error == 0.0 {
        return sign_test(differences);
    }
    let angle = (mean.abs() / standard_error).atan2((size as f64 - 1.0).sqrt());
    (1.0 - t_within(angle, size - 1)).max(0.0)
}

/// The chance of signs this uneven if each were the toss of a coin. Zeros do not count.
pub(super) fn sign_test(differences: &[f64]) -> f64 {
    let count = |sign: f64| differences.iter().filter(|&it| it * sign > 0.0).count();
    let (tosses, fewer) = (count(1.0) + count(-1.0), count(1.0).min(count(-1.0)));
    let (mut tail, mut log_chance) = (0.0, -LN_2 * tosses as f64);
    for heads in 0..=fewer {
        tail += log_chance.exp();
        log_chance += ((tosses - heads) as f64 / (heads + 1) as f64).ln();
    }
    (2.0 * tail).min(1.0)
}

/// The chance that Student's t lies within `±√freedom · tan(angle)`, by its finite series.
fn t_within(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cos } else { 1.0 });
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { 2.0 / PI * (angle + sin * sum) } else { sin * sum }
}

fn critical_t(freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        *(if t_within(middle, freedom) < 1.0 - ALPHA { &mut low } else { &mut high }) = middle;
    }
    low.tan() * (freedom as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (freedom, t) in [(1, 12.706), (2, 4.303), (3, 3.182), (19, 2.093), (1000, 1.962)] {
            assert_eq!(rounded(critical_t(freedom), 3), t);
        }
    }

    #[test]
    fn students_own_example_is_significant() {
        let extra_sleep = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        assert_eq!(rounded(t_test(&extra_sleep), 6), 0.002833);
        assert_eq!(
            Estimate::of(&extra_sleep),
            Estimate { mean: 1.58, interval: Some([0.7001, 2.4599]) }
        );
    }

    #[test]
    fn eight_wins_to_two_may_be_luck() {
        let seeds = [&[1.0; 8][..], &[-0.5; 2], &[0.0; 5]].concat();
        assert_eq!(rounded(sign_test(&seeds), 9), 2.0 * (1.0 + 10.0 + 45.0) / 1024.0);
    }

    #[test]
    fn a_few_alike_results_prove_nothing() {
        assert_eq!(
            [&[][..], &[5.0], &[0.0; 9], &[1.0; 3]].map(|it| rounded(t_test(it), 9)),
            [1.0, 1.0, 1.0, 0.25]
        );
        assert_eq!(Estimate::of_shares(&[1.0; 10]).interval, Some([0.7225, 1.0]));
        assert_eq!(Estimate::of(&[3.0]).interval, None);
    }
}
