//! The mean and the spread of some numbers, for every chart, table and leaderboard.

/// Some numbers, in memory that does not grow with their count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    size: usize,
    sum: f64,
    /// Unlike the sum divided by the size, this is exactly right for numbers that are all alike.
    running_mean: f64,
    /// The sum of their squared differences from the mean.
    squares: f64,
}

impl Sample {
    /// Adds a number, by Welford's method, which stays accurate when the spread is small.
    pub fn add(&mut self, value: f64) {
        let from_old_mean = value - self.running_mean;
        self.size += 1;
        self.sum += value;
        self.running_mean += from_old_mean / self.size as f64;
        self.squares += from_old_mean * (value - self.running_mean);
    }

    /// How many numbers there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Their mean, if there are any.
    pub fn mean(&self) -> Option<f64> {
        (self.size > 0).then(|| self.sum / self.size as f64)
    }

    /// Their standard deviation, if there are two or more.
    pub fn deviation(&self) -> Option<f64> {
        (self.size > 1).then(|| (self.squares / (self.size - 1) as f64).sqrt())
    }

    /// The standard error of their mean, if there are two or more.
    pub fn standard_error(&self) -> Option<f64> {
        Some(self.deviation()? / (self.size as f64).sqrt())
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sample = Self::default();
        for value in values {
            sample.add(value);
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_spread_of_large_numbers_is_kept() {
        let sample: Sample = [4.0, 7.0, 13.0, 16.0].into_iter().map(|value| 1e9 + value).collect();
        assert_eq!(sample.mean(), Some(1e9 + 10.0));
        assert_eq!(sample.deviation(), Some(30_f64.sqrt()));
        assert_eq!(sample.standard_error(), Some(30_f64.sqrt() / 2.0));
        assert_eq!(Sample::from_iter([3.0]).deviation(), None);
        assert_eq!(Sample::default().mean(), None);
    }
}
