//! Noticing that an agent's rules do not settle, and which of them keep firing.
//!
//! Soar cuts a phase short after `max-elaborations` rounds of firing. All that it gives is a printed
//! warning, so firing counts are compared across the decisions that follow the first.

use std::collections::HashMap;

use crate::error::Result;

const WARNING: &str = "Warning: reached max-elaborations";

/// For how many decisions the counts are kept up, in wait for a second warning.
const DECISIONS_WATCHED: u32 = 8;

type Counts = Vec<(String, u64)>;

/// What has happened since the agent's last init.
#[derive(Default)]
pub(crate) struct Elaborations {
    /// How many phases were cut short.
    pub(crate) cut_short: u64,
    /// Whether a phase of the latest decision was.
    pub(crate) in_last_decision: bool,
    /// The rules that fired more than once in a decision that was cut short, the busiest first.
    pub(crate) repeating: Vec<String>,
    pub(crate) in_this_decision: bool,
    pub(crate) decisions: u64,
    /// The firing counts after the last decision, while they are kept up.
    counts: HashMap<String, u64>,
    decisions_to_watch: Option<u32>,
}

impl Elaborations {
    pub(crate) fn scan(&mut self, printed: &[u8]) {
        if printed.len() >= WARNING.len() {
            let warnings = String::from_utf8_lossy(printed).matches(WARNING).count();
            self.cut_short += warnings as u64;
            self.in_this_decision |= warnings > 0;
        }
    }

    pub(crate) fn end_decision(
        &mut self,
        firing_counts: impl FnOnce() -> Result<Counts>,
    ) -> Result<()> {
        self.decisions += 1;
        self.in_last_decision = std::mem::take(&mut self.in_this_decision);
        // The first comparison has to be with the start, so it spans all the decisions so far.
        let (span, left) = match (self.decisions_to_watch, self.in_last_decision) {
            (None, false) | (Some(0), _) => return Ok(()),
            (None, true) => (self.decisions, DECISIONS_WATCHED),
            (Some(_), true) => (1, 0),
            (Some(left), false) => (1, left - 1),
        };
        self.decisions_to_watch = Some(left);
        let now = firing_counts()?;
        if self.in_last_decision {
            let since = |(name, count): &(String, u64)| {
                count.saturating_sub(self.counts.get(name).copied().unwrap_or(0))
            };
            let mut repeating: Vec<_> = now.iter().filter(|rule| since(rule) >= 2 * span).collect();
            repeating.sort_by_key(|rule| (std::cmp::Reverse(since(rule)), &rule.0));
            self.repeating = repeating.into_iter().map(|(name, _)| name.clone()).collect();
        }
        self.counts = now.into_iter().filter(|(_, count)| *count > 0 && left > 0).collect();
        Ok(())
    }
}
