//! How sure a result is. The samples are seeds, since games on one seed are not independent.

use eaters_render::Sample;
use serde::Serialize;
use special::Beta;

use crate::text::rounded;

/// The level of significance, which is also one less the confidence of an interval.
pub(super) const ALPHA: f64 = 0.05;
/// A normal value lies within this many deviations of its mean, but for a chance of [`ALPHA`].
const CRITICAL_Z: f64 = 1.959_964;

/// A mean over the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its 95% confidence interval by Student's t, given two seeds or more.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The same in percent.
    pub fn in_percent(self) -> Self {
        Self {
            mean: 100.0 * self.mean,
            interval: self.interval.map(|ends| ends.map(|end| 100.0 * end)),
        }
    }

    /// The interval as words, to stand beside a mean with this many decimals. It has one fewer, unless
    /// it would then seem to leave the mean out.
    pub fn interval_text(self, decimals: usize) -> String {
        let Some([low, high]) = self.interval else { return String::new() };
        let fewer = decimals.saturating_sub(1);
        let [from, to] = [low, high].map(|end| rounded(end, fewer as i32));
        if (from..=to).contains(&rounded(self.mean, decimals as i32)) {
            format!("{from:.fewer$} to {to:.fewer$}")
        } else {
            format!("{low:.decimals$} to {high:.decimals$}")
        }
    }
}

/// The mean and its standard error. Values that are all alike have an error of exactly 0.
fn mean_and_error(values: &[f64]) -> (f64, Option<f64>) {
    let sample: Sample = values.iter().copied().collect();
    (sample.mean().unwrap_or(0.0), sample.standard_error().map(|error| rounded(error, 12)))
}

impl Estimate {
    pub(super) fn of(values: &[f64]) -> Self {
        let (mean, error) = mean_and_error(values);
        let interval = error.map(|error| {
            let margin = critical_t(values.len() - 1) * error;
            [rounded(mean - margin, 4), rounded(mean + margin, 4)]
        });
        Self { mean: rounded(mean, 4), interval }
    }

    /// The estimate for shares from 0 to 1. If they are all alike, as when every game is won, t would
    /// claim certainty, and Wilson's interval is given instead.
    pub(super) fn of_shares(shares: &[f64]) -> Self {
        let Self { mean, interval } = Self::of(shares);
        let interval = interval.map(|[low, high]| {
            if low < high { [low.max(0.0), high.min(1.0)] } else { wilson(mean, shares.len()) }
        });
        Self { mean, interval }
    }
}

fn wilson(share: f64, size: usize) -> [f64; 2] {
    let pull = CRITICAL_Z.powi(2) / size as f64;
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    // Adding 0 turns -0 into 0.
    [-margin, margin].map(|margin| rounded((share + pull / 2.0 + margin) / (1.0 + pull), 4) + 0.0)
}

/// The chance of differences this far from 0 if their true mean is 0. If they are all alike, t would
/// claim certainty, so only their sign counts.
pub(super) fn t_test(differences: &[f64]) -> f64 {
    match mean_and_error(differences) {
        (mean, Some(error)) if error > 0.0 => {
            let t = mean / error;
            let freedom = (differences.len() - 1) as f64;
            incomplete_beta(freedom / (freedom + t * t), freedom / 2.0, 0.5)
        }
        _ => sign_test(differences),
    }
}

/// The chance of signs this uneven if each were the toss of a coin. Zeros do not count.
pub(super) fn sign_test(differences: &[f64]) -> f64 {
    let above = differences.iter().filter(|&&difference| difference > 0.0).count();
    let below = differences.iter().filter(|&&difference| difference < 0.0).count();
    if above == below {
        return 1.0;
    }
    let tail = incomplete_beta(0.5, above.max(below) as f64, above.min(below) as f64 + 1.0);
    (2.0 * tail).min(1.0)
}

/// The value that Student's t lies within, but for a chance of [`ALPHA`].
fn critical_t(freedom: usize) -> f64 {
    let freedom = freedom as f64;
    let half = freedom / 2.0;
    let share = ALPHA.inv_inc_beta(half, 0.5, half.ln_beta(0.5));
    (freedom * (1.0 - share) / share).sqrt()
}

/// The regularised incomplete beta function, which gives the tails of t and of the binomial.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    x.inc_beta(a, b, a.ln_beta(b))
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
    fn an_interval_as_shown_holds_its_mean() {
        let text =
            |mean, low, high| Estimate { mean, interval: Some([low, high]) }.interval_text(1);
        assert_eq!(text(3.5, 1.2, 5.8), "1 to 6");
        assert_eq!(text(3.5, 3.5, 3.5), "3.5 to 3.5");
        assert_eq!(text(3.2, 3.1, 3.3), "3.1 to 3.3");
    }

    #[test]
    fn eight_wins_to_two_may_be_luck() {
        let seeds = [&[1.0; 8][..], &[-0.5; 2], &[0.0; 5]].concat();
        assert_eq!(rounded(sign_test(&seeds), 9), 2.0 * (1.0 + 10.0 + 45.0) / 1024.0);
    }

    #[test]
    fn a_few_alike_results_prove_nothing() {
        assert_eq!(
            [&[][..], &[5.0], &[0.0; 9], &[1.0; 3]].map(|seeds| rounded(t_test(seeds), 9)),
            [1.0, 1.0, 1.0, 0.25]
        );
        assert_eq!(Estimate::of_shares(&[1.0; 10]).interval, Some([0.7225, 1.0]));
        assert_eq!(rounded(t_test(&[0.1; 7]), 9), 2.0 / 128.0);
        assert_eq!(Estimate::of(&[3.0]).interval, None);
    }
}
