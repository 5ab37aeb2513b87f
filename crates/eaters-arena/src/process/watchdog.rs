//! Knowing which agent is at work, for how long, and who was when the process died.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::os;
use crate::game::Seat;

/// Holds the [`Activity`], for the parent to read after a crash.
const ACTIVITY_FILE: &str = ".activity";
/// Holds the activity and the limit, once an agent has overrun it.
const OVERRUN_FILE: &str = ".overrun";

const MIN_REDUCED_LIMIT: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(20);
/// A longer gap between ticks means that the machine slept, which is no agent's fault.
const LONGEST_TICK: Duration = Duration::from_millis(200);

/// What a Soar agent may use. Times are by the wall clock, while Soar works on that agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Its time to load, and for any one turn.
    pub turn: Duration,
    /// Its time for a whole game, loading included.
    pub game: Option<Duration>,
    /// The memory of the process, which a game's agents share, in MiB.
    pub memory_mib: u32,
}

impl Limits {
    /// The same, with this much time for a whole game, to spend on its turns as it likes.
    pub fn with_timeout(self, game: Duration) -> Self {
        Self { turn: game, game: Some(game), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { turn: Duration::from_secs(10), game: None, memory_mib: 1024 }
    }
}

/// The agent at work, and the turns played unless it is loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Activity(u64);

impl Activity {
    fn new(seat: Seat, turns: Option<u32>) -> Self {
        Self(turns.map_or(0, |turns| u64::from(turns) + 1) << 8 | (seat.0 as u64 + 1))
    }

    pub(super) fn seat(self) -> Option<Seat> {
        usize::from(self.0 as u8).checked_sub(1).map(Seat)
    }

    pub(super) fn turns(self) -> Option<u32> {
        (self.0 >> 8).checked_sub(1).map(|turns| turns as u32)
    }

    /// The last activity of a dead child, with the limit that it overran, if that is why it died.
    pub(super) fn last(scratch: &Path) -> (Self, Option<Overrun>) {
        let read = |name| fs::read(scratch.join(name)).unwrap_or_default();
        if let Ok((activity, overrun)) = serde_json::from_slice(&read(OVERRUN_FILE)) {
            return (activity, Some(overrun));
        }
        (Self(read(ACTIVITY_FILE).try_into().map_or(0, u64::from_le_bytes)), None)
    }
}

/// The limit that an agent overran.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Overrun {
    Turn(Duration),
    Game(Duration),
}

#[derive(Debug, Default)]
struct TimeBudget {
    limits: Limits,
    /// These have no limit for the game as a whole.
    no_game_limit: Vec<Seat>,
    /// These have a tenth of the limit for a turn.
    hung_before: Vec<Seat>,
    game: HashMap<Seat, Duration>,
    turn: HashMap<Seat, (Option<u32>, Duration)>,
}

impl TimeBudget {
    fn charge(&mut self, seat: Seat, turns: Option<u32>, time: Duration) -> Option<Overrun> {
        let turn = self.turn.entry(seat).or_default();
        *turn = (turns, if turn.0 == turns { turn.1 + time } else { time });
        let game = self.game.entry(seat).or_default();
        *game += time;
        let limit =
            self.limits.game.filter(|limit| *game > *limit && !self.no_game_limit.contains(&seat));
        let mut allowed = self.limits.turn;
        if self.hung_before.contains(&seat) {
            allowed = (allowed / 10).max(MIN_REDUCED_LIMIT).min(allowed);
        }
        let turn = (turn.1 > allowed).then_some(Overrun::Turn(allowed));
        limit.map(Overrun::Game).or(turn)
    }
}

/// Ends a child whose agent overruns its [`Limits`], and records which agent was running for the
/// parent. Feed it through [`Match::overseen_by`](crate::Match::overseen_by).
#[derive(Debug)]
pub struct Watchdog {
    now: AtomicU64,
    written: AtomicU64,
    /// Until it is closed.
    file: Mutex<Option<File>>,
    budget: Mutex<TimeBudget>,
}

impl Watchdog {
    pub(super) fn start(scratch: &Path) -> io::Result<Arc<Self>> {
        let file = File::create(scratch.join(ACTIVITY_FILE))?;
        // Taking the space now means that a full disk cannot fail a later write.
        os::overwrite(&file, &[0; 8])?;
        let (now, written, budget) = Default::default();
        let watchdog = Arc::new(Self { now, written, file: Mutex::new(Some(file)), budget });
        let (watched, overrun_file) = (Arc::clone(&watchdog), scratch.join(OVERRUN_FILE));
        thread::Builder::new().spawn(move || watched.watch(overrun_file))?;
        Ok(watchdog)
    }

    /// Starts every agent's time afresh.
    pub fn reset(&self, limits: Limits) {
        self.reset_with(limits, Vec::new(), Vec::new());
    }

    pub(crate) fn reset_with(
        &self,
        limits: Limits,
        no_game_limit: Vec<Seat>,
        hung_before: Vec<Seat>,
    ) {
        *self.budget.lock().unwrap_or_else(PoisonError::into_inner) =
            TimeBudget { limits, no_game_limit, hung_before, ..TimeBudget::default() };
        self.now.store(0, Ordering::Relaxed);
        self.write(Activity::default());
    }

    /// Applies the limit on memory to this process, and to those that it starts.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn limit_memory(&self, limits: Limits) -> io::Result<()> {
        os::limit_memory(u64::from(limits.memory_mib) << 20)
    }

    /// Says whose agent is now at work, if anybody's, and how many turns have been played unless
    /// it is loading.
    pub fn set_active(&self, seat: Option<Seat>, turns: Option<u32>) {
        let activity = seat.map(|seat| Activity::new(seat, turns));
        self.now.store(activity.unwrap_or_default().0, Ordering::Relaxed);
        // The host's own allocation may be the one that finds the memory gone, so the file goes on
        // naming the last agent.
        if let Some(activity) = activity {
            self.write(activity);
        }
    }

    fn write(&self, activity: Activity) {
        if self.written.swap(activity.0, Ordering::Relaxed) != activity.0 {
            // At worst a crash is blamed on an earlier turn.
            let _ = self.file().as_ref().map(|file| os::overwrite(file, &activity.0.to_le_bytes()));
        }
    }

    /// Not every file system can remove a folder while a file in it is open.
    pub(super) fn close_file(&self) {
        *self.file() = None;
    }

    fn file(&self) -> MutexGuard<'_, Option<File>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Samples rather than times, so that a turn costs the game no more than a store.
    fn watch(&self, overrun_file: PathBuf) -> ! {
        loop {
            let start = Instant::now();
            thread::sleep(TICK);
            let activity = Activity(self.now.load(Ordering::Relaxed));
            let Some(seat) = activity.seat() else { continue };
            let mut budget = self.budget.lock().unwrap_or_else(PoisonError::into_inner);
            let time = start.elapsed().min(LONGEST_TICK);
            if let Some(overrun) = budget.charge(seat, activity.turns(), time) {
                let _ =
                    fs::write(&overrun_file, serde_json::json!([activity, overrun]).to_string());
                os::die_with_descendants();
            }
        }
    }
}
