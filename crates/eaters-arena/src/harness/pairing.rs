//! Giving each of several patterns a value of its own.

/// Says whether the pattern with the first index fits the value with the second.
type Fits<'a> = &'a dyn Fn(usize, usize) -> bool;

/// A matching of patterns to values, which grows by augmenting paths.
pub(super) struct Pairing {
    /// For each value, the pattern that has it.
    holders: Vec<Option<usize>>,
}

impl Pairing {
    pub(super) fn new(values: usize) -> Self {
        Self { holders: vec![None; values] }
    }

    /// Whether so many patterns can be paired off with as many values.
    pub(super) fn is_complete(count: usize, fits: Fits<'_>) -> bool {
        let mut pairing = Self::new(count);
        (0..count).all(|pattern| pairing.add(pattern, fits))
    }

    /// Gives a pattern a value, if need be by moving earlier patterns to other values.
    pub(super) fn add(&mut self, pattern: usize, fits: Fits<'_>) -> bool {
        self.assign(pattern, &mut vec![false; self.holders.len()], fits)
    }

    fn assign(&mut self, pattern: usize, tried: &mut [bool], fits: Fits<'_>) -> bool {
        let values = 0..self.holders.len();
        let is_free = |&value: &usize| self.holders[value].is_none() && fits(pattern, value);
        if let Some(value) = values.clone().find(is_free) {
            self.holders[value] = Some(pattern);
            return true;
        }
        for value in values {
            let Some(holder) = self.holders[value] else { continue };
            if tried[value] || !fits(pattern, value) {
                continue;
            }
            tried[value] = true;
            if self.assign(holder, tried, fits) {
                self.holders[value] = Some(pattern);
                return true;
            }
        }
        false
    }
}
