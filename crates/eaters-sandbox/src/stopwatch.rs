//! Measuring the time that counts against an agent: Soar's CPU time, and any that it sleeps.
//!
//! Sleep counts because `(wait)` can hold up a game without using the CPU. Waiting for the CPU or
//! the disk does not.

use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

use crate::{limits::Time, os};

/// A longer lap means that the machine was asleep or the process stopped.
const LONGEST_LAP: Duration = Duration::from_millis(200);
/// Where the system does not say that a thread sleeps, it is taken to if it gets next to no CPU time
/// for this long. Windows runs even the most starved thread every four seconds.
const STILL_FOR: Duration = Duration::from_secs(10);
/// Some systems count CPU time in ticks of up to 16 ms.
const NEXT_TO_NOTHING: Duration = Duration::from_millis(35);

/// Times the rest of the process, from a thread of its own.
pub(super) struct Stopwatch {
    lap_start: Instant,
    cpu: Duration,
    /// The laps since the process last did any work to speak of.
    still: Time,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self { lap_start: Instant::now(), cpu: cpu_of_other_threads(), still: Time::default() }
    }

    /// The time since the last lap. `is_timed` says whether an agent is at work.
    pub(super) fn lap(&mut self, is_timed: bool) -> Time {
        let clock = std::mem::replace(&mut self.lap_start, Instant::now()).elapsed();
        let cpu = cpu_of_other_threads().saturating_sub(self.cpu);
        self.cpu += cpu;
        let lap = Time { own: cpu, clock: clock.min(LONGEST_LAP) };

        self.still += lap;
        if !is_timed || self.still.own > NEXT_TO_NOTHING {
            self.still = Time::default();
        }
        let slept = if is_timed && cpu < lap.clock / 2 { self.slept(lap) } else { Duration::ZERO };
        Time { own: cpu + slept, ..lap }
    }

    /// How long the agent has slept, after a lap in which it had little CPU time.
    fn slept(&mut self, lap: Time) -> Duration {
        match os::main_thread_sleeps() {
            Some(true) => lap.clock - lap.own,
            None if self.still.clock > STILL_FOR => std::mem::take(&mut self.still).clock,
            _ => Duration::ZERO,
        }
    }
}

fn cpu_of_other_threads() -> Duration {
    let process = ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default();
    process.saturating_sub(ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default())
}
