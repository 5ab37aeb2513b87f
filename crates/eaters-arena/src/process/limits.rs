//! What an agent may use, and the account of what it has used.

use std::{collections::HashMap, fmt, time::Duration};

use eaters_game::Seat;
use serde::{Deserialize, Serialize};

/// What an isolated agent may add to its folder.
pub(crate) const DISK_MIB: u64 = 64;
pub(crate) const MAX_NEW_FILES: usize = 1000;

const MIN_REDUCED_LIMIT: Duration = Duration::from_millis(250);
/// The clock allows this many times the CPU time. At `nice 19`, one busy neighbour costs 68 times.
const CLOCK_FACTOR: u32 = 100;

/// What a Soar agent may use. Its time is the CPU time that Soar spends on it, and any that it
/// sleeps, so a busy machine costs it nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Its time to load, and for any one turn.
    pub turn: Duration,
    /// Its time for a whole game, loading included.
    pub game: Option<Duration>,
    /// The memory of its process in MiB, which agents share unless they are isolated.
    pub memory_mib: u32,
}

impl Limits {
    /// The same, with this much time for a whole game, to spend on its turns as it likes.
    pub fn with_timeout(self, game: Duration) -> Self {
        Self { turn: game, game: Some(game), ..self }
    }

    /// The time for a turn of an agent that is [on probation](crate::Job::on_probation).
    pub fn reduced_turn(self) -> Duration {
        (self.turn / 10).max(MIN_REDUCED_LIMIT).min(self.turn)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { turn: Duration::from_secs(10), game: None, memory_mib: 1024 }
    }
}

/// Why an agent's process was ended. It displays as a clause, and a hint if there is a true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Overrun {
    Turn(Duration),
    Game(Duration),
    /// This long passed, and it had not yet had its time. That is the machine's fault.
    Clock(Duration),
    Memory,
    Disk,
    /// One of its rules ran `soar init`, which Soar does not survive with other agents running.
    Reinitialized,
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turn(it) => {
                write!(f, "it was still at work after {} s.", it.as_secs_f64())
            }
            Self::Game(it) => {
                write!(f, "it had used its {} s for the game.", it.as_secs_f64())
            }
            Self::Clock(it) => write!(
                f,
                "the machine was too busy to give it its CPU time in {} s, which is not the agent's fault.",
                it.as_secs_f64()
            ),
            Self::Memory => f.write_str(
                "it ran out of memory.\nHint: the usual cause is a string or structure that grows \
                 until it passes the memory limit (--memory).",
            ),
            Self::Disk => write!(
                f,
                "it wrote more than {DISK_MIB} MiB, or more than {MAX_NEW_FILES} files.\n\
                 Hint: turn off any log or database file that it does not need."
            ),
            Self::Reinitialized => f.write_str(
                "one of its rules reinitialised Soar, which would break the other agents.\n\
                 Hint: look for a `cmd` action that runs `soar init`.",
            ),
        }
    }
}

/// A stretch of time, as it counts against an agent and by the clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Time {
    pub(super) own: Duration,
    pub(super) clock: Duration,
}

impl std::ops::AddAssign for Time {
    fn add_assign(&mut self, more: Self) {
        (self.own, self.clock) = (self.own + more.own, self.clock + more.clock);
    }
}

impl Time {
    fn overrun(self, limit: Duration, kind: fn(Duration) -> Overrun) -> Option<Overrun> {
        let backstop = limit.saturating_mul(CLOCK_FACTOR).max(Duration::from_secs(30));
        let by_clock = (self.clock > backstop).then_some(Overrun::Clock(backstop));
        (self.own > limit).then(|| kind(limit)).or(by_clock)
    }
}

#[derive(Debug, Default)]
pub(super) struct Budget {
    pub(super) limits: Limits,
    /// These are known to break at a certain turn, and must get as far again.
    pub(super) replayed: Vec<Seat>,
    /// These have the reduced limit for a turn.
    pub(super) hung_before: Vec<Seat>,
    game: HashMap<Seat, Time>,
    turn: HashMap<Seat, (Option<u32>, Time)>,
}

impl Budget {
    pub(super) fn new(limits: Limits, replayed: Vec<Seat>, hung_before: Vec<Seat>) -> Self {
        Self { limits, replayed, hung_before, ..Self::default() }
    }

    pub(super) fn charge(&mut self, seat: Seat, turns: Option<u32>, time: Time) -> Option<Overrun> {
        let (latest, turn) = self.turn.entry(seat).or_default();
        if std::mem::replace(latest, turns) != turns {
            *turn = Time::default();
        }
        *turn += time;
        let game = self.game.entry(seat).or_default();
        *game += time;
        let for_game = self.limits.game.filter(|_| !self.replayed.contains(&seat));
        let has_hung = self.hung_before.contains(&seat);
        let for_turn = if has_hung { self.limits.reduced_turn() } else { self.limits.turn };
        let of_game = for_game.and_then(|limit| game.overrun(limit, Overrun::Game));
        of_game.or(turn.overrun(for_turn, Overrun::Turn))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_is_only_a_backstop() {
        let seconds = Duration::from_secs;
        let charge = |own, clock| {
            let mut budget =
                Budget::new(Limits::default().with_timeout(seconds(2)), vec![], vec![]);
            let time = Time { own: Duration::from_millis(own), clock: seconds(clock) };
            (0..10).find_map(|turn| budget.charge(Seat(0), Some(turn), time))
        };
        assert_eq!(charge(190, 19), None);
        assert_eq!(charge(210, 1), Some(Overrun::Game(seconds(2))));
        assert_eq!(charge(10, 21), Some(Overrun::Clock(seconds(200))));
    }
}
