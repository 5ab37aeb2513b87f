//! Knowing which agent is at work, ending the process if it overruns, and telling the parent who it was.

use std::{
    fs,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use eaters_game::Seat;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{
    limits::{Budget, DISK_MIB, Limits, MAX_NEW_FILES, Overrun},
    os,
    stopwatch::Stopwatch,
};

/// Holds the [`Activity`], for the parent to read after a crash, and then any [`Overrun`].
const ACTIVITY_FILE: &str = ".activity";
const ACTIVITY_BYTES: usize = 8;
const OVERRUN_BYTES: usize = 120;

const TICK: Duration = Duration::from_millis(20);
const TICKS_PER_DISK_CHECK: u64 = 5;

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
        let bytes = fs::read(scratch.join(ACTIVITY_FILE)).unwrap_or_default();
        let Some((activity, overrun)) = bytes.split_first_chunk() else {
            return Default::default();
        };
        (Self(u64::from_le_bytes(*activity)), serde_json::from_slice(overrun).ok())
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
    budget: Mutex<Budget>,
    /// An isolated agent's folder, with the bytes and the files that it may hold.
    quota: OnceLock<(PathBuf, u64, usize)>,
}

impl Watchdog {
    pub(super) fn start(scratch: &Path) -> io::Result<Arc<Self>> {
        let file = File::create(scratch.join(ACTIVITY_FILE))?;
        // Taking the space now means that a full disk cannot fail a later write.
        os::overwrite(&file, &[&[0; ACTIVITY_BYTES][..], &[b' '; OVERRUN_BYTES]].concat())?;
        let (now, written, budget, quota) = Default::default();
        let watchdog = Arc::new(Self { now, written, file: Mutex::new(Some(file)), budget, quota });
        let watched = Arc::clone(&watchdog);
        thread::Builder::new().spawn(move || watched.watch())?;
        Ok(watchdog)
    }

    /// Starts every agent's time afresh.
    pub fn reset(&self, limits: Limits) {
        self.reset_with(limits, Vec::new(), Vec::new());
    }

    pub(crate) fn reset_with(&self, limits: Limits, replayed: Vec<Seat>, hung_before: Vec<Seat>) {
        *lock(&self.budget) = Budget::new(limits, replayed, hung_before);
        self.now.store(0, Ordering::Relaxed);
        self.write(Activity::default());
    }

    /// Has the system apply the limit on memory to this process, where it can.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn limit_memory(&self, limits: Limits) -> io::Result<()> {
        os::limit_memory(u64::from(limits.memory_mib) << 20)
    }

    /// Limits what may be added to a folder. The system stops one large file, and this the rest.
    pub(crate) fn limit_disk(&self, folder: &Path) -> io::Result<()> {
        let (bytes, files) = usage(folder);
        let bytes = bytes + (DISK_MIB << 20);
        self.quota.get_or_init(|| (folder.to_owned(), bytes, files + MAX_NEW_FILES));
        os::limit_file_size(bytes)
    }

    /// Ends the process if the agent in this seat has written too much.
    pub(crate) fn check_disk(&self, seat: Seat) {
        let Some((folder, max_bytes, max_files)) = self.quota.get() else { return };
        let (bytes, files) = usage(folder);
        if (bytes > *max_bytes || files > *max_files)
            && !lock(&self.budget).replayed.contains(&seat)
        {
            self.abort(Overrun::Disk);
        }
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

    /// Ends the process, and blames the agent that was last at work.
    pub(crate) fn abort(&self, overrun: Overrun) -> ! {
        self.abort_for(Activity(self.written.load(Ordering::Relaxed)), overrun)
    }

    fn abort_for(&self, activity: Activity, overrun: Overrun) -> ! {
        let mut bytes = activity.0.to_le_bytes().to_vec();
        bytes.extend(serde_json::to_vec(&overrun).unwrap_or_default());
        let _held = super::hold_scratch();
        // The lock is kept, so that no later activity is written over this.
        let file = lock(&self.file);
        let _ = file.as_ref().map(|file| os::overwrite(file, &bytes));
        os::die_with_descendants()
    }

    fn write(&self, activity: Activity) {
        if self.written.swap(activity.0, Ordering::Relaxed) != activity.0 {
            // At worst a crash is blamed on an earlier turn.
            let _ =
                lock(&self.file).as_ref().map(|it| os::overwrite(it, &activity.0.to_le_bytes()));
        }
    }

    /// Not every file system can remove a folder while a file in it is open.
    pub(super) fn close_file(&self) {
        *lock(&self.file) = None;
    }

    /// Samples rather than times, so that a turn costs the game no more than a store.
    fn watch(&self) {
        let mut stopwatch = Stopwatch::start();
        for tick in 1_u64.. {
            thread::sleep(TICK);
            let activity = Activity(self.now.load(Ordering::Relaxed));
            let time = stopwatch.lap(activity.seat().is_some());
            let Some(seat) = activity.seat() else { continue };
            let mut budget = lock(&self.budget);
            let max_memory = u64::from(budget.limits.memory_mib) << 20;
            let memory = os::unlimited_memory().filter(|&it| it > max_memory);
            let overrun = budget.charge(seat, activity.turns(), time);
            drop(budget);
            if let Some(overrun) = overrun.or(memory.map(|_| Overrun::Memory)) {
                self.abort_for(activity, overrun);
            } else if tick % TICKS_PER_DISK_CHECK == 0 {
                self.check_disk(seat);
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bytes and the files in a folder.
fn usage(folder: &Path) -> (u64, usize) {
    // On Windows a folder's listing gives a stale size for a file that is being written.
    let sizes = WalkDir::new(folder).into_iter().flatten().flat_map(|it| fs::metadata(it.path()));
    sizes.fold((0, 0), |(bytes, files), it| (bytes + it.len(), files + 1))
}
