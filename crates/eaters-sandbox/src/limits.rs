//! What an agent may use, and the account of what it has used.

use std::{collections::HashMap, time::Duration};

use serde::{Deserialize, Serialize};

use crate::watchdog::Activity;

/// How many MiB a confined agent may add to its folder.
pub const DISK_MIB: u64 = 64;
/// How many files a confined agent may add to its folder.
pub const MAX_NEW_FILES: usize = 1000;

const MIN_REDUCED_LIMIT: Duration = Duration::from_millis(250);
/// The clock allows this many times the CPU time. At `nice 19`, one busy neighbour costs 68 times.
const CLOCK_FACTOR: u32 = 100;

/// The CPU time after which the host is taken to hang, if it has done nothing but work on one agent.
const HOST_LIMIT: Duration = Duration::from_secs(60);

/// What a Soar agent may use. Its time is the CPU time that Soar spends on it, and any that it
/// sleeps, so a busy machine costs it nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The time to load, and for any one turn.
    pub turn: Duration,
    /// The time for a whole game, loading included.
    pub game: Option<Duration>,
    /// The memory of its process in MiB, which agents share unless they are isolated.
    pub memory_mib: u32,
}

impl Limits {
    /// These limits with this much time for a whole game, which an agent may spend as it likes.
    pub fn with_timeout(self, game: Duration) -> Self {
        Self { turn: game, game: Some(game), ..self }
    }

    /// The time for a turn of an agent that has hung before.
    pub fn reduced_turn(self) -> Duration {
        (self.turn / 10).max(MIN_REDUCED_LIMIT).min(self.turn)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { turn: Duration::from_secs(10), game: None, memory_mib: 1024 }
    }
}

/// Why an agent's process was ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overrun {
    /// It took longer than this to load, or for one turn.
    Turn(Duration),
    /// It took longer than this for the whole game.
    Game(Duration),
    /// This long passed, and it had not yet had its time. That is the machine's fault.
    Clock(Duration),
    /// It used too much memory.
    Memory,
    /// It added too much to its folder.
    Disk,
    /// It did something that the other agents in its process would not survive.
    Interference,
}

/// A stretch of time, as it counts against an agent and by the clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Time {
    pub(super) own: Duration,
    pub(super) clock: Duration,
}

impl std::ops::AddAssign for Time {
    fn add_assign(&mut self, more: Self) {
        self.own += more.own;
        self.clock += more.clock;
    }
}

impl Time {
    fn overrun(self, limit: Duration, kind: fn(Duration) -> Overrun) -> Option<Overrun> {
        let backstop = limit.saturating_mul(CLOCK_FACTOR).max(Duration::from_secs(30));
        let by_clock = (self.clock > backstop).then_some(Overrun::Clock(backstop));
        (self.own > limit).then(|| kind(limit)).or(by_clock)
    }
}

/// The time that each agent has used, by its number.
#[derive(Debug, Default)]
pub(super) struct Budget {
    pub(super) limits: Limits,
    /// These agents are known to break at a certain turn, and must get as far again.
    pub(super) excused: Vec<usize>,
    /// These agents have the reduced limit for a turn.
    pub(super) reduced: Vec<usize>,
    accounts: HashMap<usize, Account>,
    /// The CPU time since the host last made progress, if that is limited.
    pub(super) host: Option<Duration>,
}

#[derive(Debug, Default)]
struct Account {
    game: Time,
    /// The turns that had been played when the time in `turn` began.
    turns: Option<u32>,
    turn: Time,
}

impl Budget {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Counts time in which no agent was at work.
    pub(super) fn charge_host(&mut self, time: Time, has_progressed: bool) -> Option<Overrun> {
        let used = self.host.as_mut()?;
        *used = if has_progressed { Duration::ZERO } else { *used + time.own };
        let limit = HOST_LIMIT.max(self.limits.turn);
        (*used > limit).then_some(Overrun::Turn(limit))
    }

    pub(super) fn charge(&mut self, activity: Activity, time: Time) -> Option<Overrun> {
        let Activity { agent, turns } = activity;
        let account = self.accounts.entry(agent).or_default();
        if account.turns != turns {
            account.turns = turns;
            account.turn = Time::default();
        }
        account.turn += time;
        account.game += time;
        if let Some(limit) = self.limits.game
            && !self.excused.contains(&agent)
            && let Some(overrun) = account.game.overrun(limit, Overrun::Game)
        {
            return Some(overrun);
        }
        let is_reduced = self.reduced.contains(&agent);
        let limit = if is_reduced { self.limits.reduced_turn() } else { self.limits.turn };
        account.turn.overrun(limit, Overrun::Turn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_is_stopped_only_if_it_makes_no_progress() {
        let time = Time { own: HOST_LIMIT * 2 / 5, clock: HOST_LIMIT };
        let charge = |host, progress: [bool; 5]| {
            let mut budget = Budget { host, ..Budget::default() };
            progress.into_iter().find_map(|has_progressed| budget.charge_host(time, has_progressed))
        };
        let limited = Some(Duration::ZERO);
        assert_eq!(charge(limited, [false; 5]), Some(Overrun::Turn(HOST_LIMIT)));
        assert_eq!(charge(limited, [false, false, true, false, false]), None);
        assert_eq!(charge(None, [false; 5]), None);
    }

    #[test]
    fn the_clock_is_only_a_backstop() {
        let seconds = Duration::from_secs;
        let charge = |own, clock| {
            let mut budget = Budget::new(Limits::default().with_timeout(seconds(2)));
            let time = Time { own: Duration::from_millis(own), clock: seconds(clock) };
            (0..10).find_map(|turn| budget.charge(Activity { agent: 0, turns: Some(turn) }, time))
        };
        assert_eq!(charge(190, 19), None);
        assert_eq!(charge(210, 1), Some(Overrun::Game(seconds(2))));
        assert_eq!(charge(10, 21), Some(Overrun::Clock(seconds(200))));
    }
}
