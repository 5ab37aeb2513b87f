//! What the processes of `eaters_sandbox` mean for a game.

use std::{path::Path, time::Duration};

use eaters_game::{Finding, Problem, Seat, Status};
use eaters_sandbox::{Activity, Cause, Child, DISK_MIB, Exit, MAX_NEW_FILES, Overrun, Watchdog};
pub use eaters_sandbox::{Limits, Parent, Program};
use serde::{Deserialize, Serialize};

/// Soar writes this where it is working when it gives up, and then crashes in some other way.
const CRASH_LOG: &str = "soar_crash_log.txt";
const MAX_REASON_CHARACTERS: usize = 200;

/// Whatever guards a [`Match`](crate::Match) against its agents' hangs and crashes.
pub trait Overseer {
    /// Soar is about to work on the agent in this seat, or has stopped working on any. `turns` have
    /// been played, unless the agent is loading.
    fn set_active(&self, seat: Option<Seat>, turns: Option<u32>);

    /// Does work in the middle of an agent's run, whose time is not the agent's.
    fn untimed(&self, work: &mut dyn FnMut()) {
        work();
    }

    /// An agent has been loaded whose working directory is this folder.
    fn agent_works_in(&self, _folder: &Path) {}

    /// A rule of the agent that was last at work has run `soar init` while other agents are running.
    fn agent_reinitialized(&self) {}
}

impl Overseer for Watchdog {
    fn set_active(&self, seat: Option<Seat>, turns: Option<u32>) {
        self.set_activity(seat.map(|Seat(agent)| Activity { agent, turns }));
    }

    fn untimed(&self, work: &mut dyn FnMut()) {
        Watchdog::untimed(self, work);
    }

    fn agent_works_in(&self, folder: &Path) {
        self.note_folder(folder);
    }

    /// Soar would crash or hang in another agent's phase, and that agent would get the blame.
    fn agent_reinitialized(&self) {
        self.abort(Overrun::Interference);
    }
}

/// How a process that hosts Soar has died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    /// The last agent that Soar worked on.
    pub seat: Option<Seat>,
    /// The turns played by then, unless that agent was loading.
    pub turns: Option<u32>,
    /// The turn from which the agent is left out when the game is played again. Without one, it is
    /// not even loaded.
    pub(crate) out_from: Option<u32>,
    pub(crate) cause: DeathCause,
}

/// Why a process that hosts Soar has died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DeathCause {
    Overrun(Overrun),
    /// An operator, or a system short of memory, ended it.
    Killed(Exit),
    Crash {
        exit: Exit,
        /// The first line of Soar's crash log, if it left one.
        reason: Option<String>,
    },
}

impl Death {
    /// Finds out how a child died, once its replies have ended with this last line.
    pub fn of(mut child: Child, last_output: &str) -> Self {
        let remains = child.remains();
        let log = child.take_report(CRASH_LOG).unwrap_or_default();
        let cause = match remains.cause {
            Cause::Overrun(overrun) => DeathCause::Overrun(overrun),
            Cause::Killed(exit) => DeathCause::Killed(exit),
            Cause::Ended(exit) => crash(exit, last_output, &log),
        };
        let turns = remains.activity.and_then(|activity| activity.turns);
        let seat = remains.activity.map(|activity| Seat(activity.agent));
        Self { seat, turns, out_from: turns, cause }
    }

    pub(crate) fn is_for_lack_of_memory(&self) -> bool {
        self.cause == DeathCause::Overrun(Overrun::Memory)
    }

    /// Whether the agent crashed or timed out.
    pub(crate) fn status(&self) -> Status {
        match self.cause {
            DeathCause::Overrun(Overrun::Turn(_) | Overrun::Game(_) | Overrun::Clock(_)) => {
                Status::TimedOut
            }
            _ => Status::Crashed,
        }
    }

    /// The account of it, for the agent's author.
    pub fn finding(&self) -> Finding {
        let turn = self.turns.map(|turns| turns.saturating_add(1));
        let when = turn.map_or("while loading".to_owned(), |turn| format!("on turn {turn}"));
        let (problem, what) = match self.status() {
            Status::TimedOut => (Problem::TimeOut, "Timed out"),
            _ => (Problem::Crash, "Crashed"),
        };
        let cause = format!("{what} {when}: {}", self.explanation());
        Finding { hint: self.hint().map(str::to_owned), ..Finding::new(problem, turn, cause) }
    }

    fn explanation(&self) -> String {
        let seconds = Duration::as_secs_f64;
        match &self.cause {
            DeathCause::Overrun(Overrun::Turn(limit)) => {
                format!("it was still at work after {} s.", seconds(limit))
            }
            DeathCause::Overrun(Overrun::Game(limit)) => {
                format!("it had used its {} s for the game.", seconds(limit))
            }
            DeathCause::Overrun(Overrun::Clock(limit)) => format!(
                "the machine was too busy to give it its CPU time in {} s, which is not the agent's \
                 fault.",
                seconds(limit)
            ),
            DeathCause::Overrun(Overrun::Memory) => "it ran out of memory.".to_owned(),
            DeathCause::Overrun(Overrun::Disk) => {
                format!("it wrote more than {DISK_MIB} MiB, or more than {MAX_NEW_FILES} files.")
            }
            DeathCause::Overrun(Overrun::Interference) => {
                "one of its rules reinitialised Soar, which would break the other agents."
                    .to_owned()
            }
            DeathCause::Crash { exit, reason: Some(reason) } => {
                format!("Soar ended with {exit}.\nIt said: {reason}")
            }
            DeathCause::Crash { exit: exit @ Exit::ArithmeticFault, .. } => {
                format!("Soar ended with {exit}.")
            }
            DeathCause::Crash { exit, .. } | DeathCause::Killed(exit) => {
                format!("Soar ended with {exit}.\nIt gave no reason.")
            }
        }
    }

    /// A hint is given only for a cause that is known.
    fn hint(&self) -> Option<&'static str> {
        Some(match self.cause {
            DeathCause::Overrun(Overrun::Turn(_) | Overrun::Game(_)) if self.turns.is_none() => {
                "if its files are only large, give it longer with --timeout."
            }
            DeathCause::Overrun(Overrun::Turn(_) | Overrun::Game(_)) => {
                "look for rules whose actions make them match again or run `init-soar`, or conditions \
                 that match in a great many ways. If it is only slow, give it longer with --timeout."
            }
            DeathCause::Overrun(Overrun::Memory) => {
                "the usual cause is a string or structure that grows until it passes the memory \
                 limit (--memory)."
            }
            DeathCause::Overrun(Overrun::Disk) => {
                "turn off any log or database file that it does not need."
            }
            DeathCause::Overrun(Overrun::Interference) => {
                "look for a `cmd` action that runs `soar init`."
            }
            DeathCause::Crash { exit: Exit::ArithmeticFault, reason: None } => {
                "look at the rules that use `div` or `mod`, which cannot divide the smallest integer \
                 by -1."
            }
            _ => return None,
        })
    }
}

/// Reads a crashed process's last words. They are all that Soar, Rust's allocator and C++ leave to
/// show that an allocation has failed.
fn crash(exit: Exit, last_output: &str, log: &str) -> DeathCause {
    const OUT_OF_MEMORY: [&str; 4] =
        ["failed to allocate", "memory allocation", "bad_alloc", "bad allocation"];
    let is_said = |words: &&str| last_output.contains(words) || log.contains(words);
    if exit == Exit::OutOfMemory || OUT_OF_MEMORY.iter().any(is_said) {
        return DeathCause::Overrun(Overrun::Memory);
    }
    let reason = log.lines().map(str::trim).find(|line| !line.is_empty());
    let reason = reason.map(|line| line.chars().take(MAX_REASON_CHARACTERS).collect());
    DeathCause::Crash { exit, reason }
}
