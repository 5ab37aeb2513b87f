//! Reading a caller that asks again within microseconds of each answer.
//!
//! Waking a process on an idle core can take three times as long as a turn. So the next line is
//! awaited without sleeping, for as long as that pays.

use std::{
    io,
    time::{Duration, Instant},
};

use crate::os;

/// How long a line is awaited without sleeping.
const AWAKE: Duration = Duration::from_micros(100);
/// After each wait in vain, twice as many lines are slept for, up to this many.
const MAX_SLEEPS: u32 = 256;

/// The lines of standard input, up to its end or its first error.
pub fn eager_lines() -> impl Iterator<Item = String> {
    let mut lines = io::stdin().lines();
    let (mut sleeps, mut sleeps_left) = (0, 0);
    std::iter::from_fn(move || {
        if sleeps_left > 0 {
            sleeps_left -= 1;
        } else {
            let start = Instant::now();
            while os::stdin_is_empty() && start.elapsed() < AWAKE {}
            sleeps = if start.elapsed() < AWAKE { 0 } else { MAX_SLEEPS.min(2 * sleeps + 1) };
            sleeps_left = sleeps;
        }
        lines.next()?.ok()
    })
}
