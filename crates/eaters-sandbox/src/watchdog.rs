//! Knowing which agent is at work, ending the process if it overruns, and telling the parent who it was.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use walkdir::WalkDir;

use crate::{
    limits::{Budget, DISK_MIB, Limits, MAX_NEW_FILES, Overrun, Time},
    lock, os,
    parent::hold_scratch,
    stopwatch::Stopwatch,
};

/// This file holds the [`Activity`], for the parent to read after a crash, and then any [`Overrun`].
const ACTIVITY_FILE: &str = ".activity";
const ACTIVITY_BYTES: usize = 8;
const OVERRUN_BYTES: usize = 120;
/// This file lists the folders outside the scratch folder in which the child may be working.
const FOLDERS_FILE: &str = ".folders";

const TICK: Duration = Duration::from_millis(20);
const TICKS_PER_DISK_CHECK: u64 = 5;

/// The work that a child is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    /// The number of the agent that is at work, which is below 255.
    pub agent: usize,
    /// The turns that have been played, unless the agent is loading.
    pub turns: Option<u32>,
}

impl Activity {
    /// The bits that stand for no activity.
    const NONE: u64 = 0;

    fn to_bits(self) -> u64 {
        self.turns.map_or(0, |turns| u64::from(turns) + 1) << 8 | (self.agent as u64 + 1)
    }

    fn from_bits(bits: u64) -> Option<Self> {
        let agent = usize::from(bits as u8).checked_sub(1)?;
        Some(Self { agent, turns: (bits >> 8).checked_sub(1).map(|turns| turns as u32) })
    }
}

/// The last activity of a dead child, with the limit that it overran, if that is why it died.
pub(crate) fn last_record(scratch: &Path) -> (Option<Activity>, Option<Overrun>) {
    let bytes = fs::read(scratch.join(ACTIVITY_FILE)).unwrap_or_default();
    let Some((activity, overrun)) = bytes.split_first_chunk() else { return (None, None) };
    (Activity::from_bits(u64::from_le_bytes(*activity)), serde_json::from_slice(overrun).ok())
}

pub(crate) fn noted_folders(scratch: &Path) -> Vec<PathBuf> {
    let json = fs::read(scratch.join(FOLDERS_FILE)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// What a folder holds.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    bytes: u64,
    files: usize,
}

impl Usage {
    fn of(folder: &Path) -> Self {
        let mut usage = Self::default();
        for entry in WalkDir::new(folder).into_iter().flatten() {
            // On Windows a folder's listing gives a stale size for a file that is being written.
            usage.bytes += fs::metadata(entry.path()).map_or(0, |metadata| metadata.len());
            usage.files += 1;
        }
        usage
    }
}

/// Ends a child whose agent overruns its [`Limits`], and records for the parent which agent was at work.
#[derive(Debug)]
pub struct Watchdog {
    scratch: PathBuf,
    /// The activity that is being timed.
    now: AtomicU64,
    /// The activity that is in the file.
    written: AtomicU64,
    /// Whether the activity has been set since the last tick.
    has_progressed: AtomicBool,
    /// The file of the activity, until it is closed.
    file: Mutex<Option<File>>,
    folders: Mutex<BTreeSet<PathBuf>>,
    budget: Mutex<Budget>,
    /// A confined agent's folder, with the most that it may hold.
    quota: OnceLock<(PathBuf, Usage)>,
}

impl Watchdog {
    pub(crate) fn start(scratch: &Path) -> io::Result<Arc<Self>> {
        let file = File::create(scratch.join(ACTIVITY_FILE))?;
        // Taking the space now means that a full disk cannot fail a later write.
        os::overwrite(&file, &[&[0; ACTIVITY_BYTES][..], &[b' '; OVERRUN_BYTES]].concat())?;
        let watchdog = Arc::new(Self {
            scratch: scratch.to_owned(),
            now: AtomicU64::new(Activity::NONE),
            written: AtomicU64::new(Activity::NONE),
            has_progressed: AtomicBool::new(false),
            file: Mutex::new(Some(file)),
            folders: Mutex::default(),
            budget: Mutex::default(),
            quota: OnceLock::new(),
        });
        let watched = Arc::clone(&watchdog);
        thread::Builder::new().spawn(move || watched.watch())?;
        Ok(watchdog)
    }

    /// Starts every agent's time afresh.
    pub fn reset(&self, limits: Limits) {
        *lock(&self.budget) = Budget::new(limits);
        self.now.store(Activity::NONE, Ordering::Relaxed);
        self.write(Activity::NONE);
    }

    /// Lifts the limits on a whole game for an agent that is known to break at a certain turn, and
    /// must get as far again. This lasts until the next [`reset`](Self::reset).
    pub fn excuse(&self, agent: usize) {
        lock(&self.budget).excused.push(agent);
    }

    /// Gives an agent the [reduced time](Limits::reduced_turn) for a turn, until the next
    /// [`reset`](Self::reset).
    pub fn reduce_limit(&self, agent: usize) {
        lock(&self.budget).reduced.push(agent);
    }

    /// Sets a generous limit on the host's own work between two calls of
    /// [`set_activity`](Self::set_activity), until the next [`reset`](Self::reset). An agent can leave
    /// Soar in a state in which diagnosing or destroying it never ends.
    pub fn limit_host(&self) {
        lock(&self.budget).host = Some(Duration::ZERO);
    }

    /// Limits the memory of this process. The system enforces that where it can, and the watchdog
    /// does elsewhere.
    pub fn limit_memory(&self, limits: Limits) -> io::Result<()> {
        lock(&self.budget).limits.memory_mib = limits.memory_mib;
        os::limit_memory(u64::from(limits.memory_mib) << 20)
    }

    /// Limits what may be added to a folder. The system stops one large file, and this the rest.
    pub fn limit_disk(&self, folder: &Path) -> io::Result<()> {
        let used = Usage::of(folder);
        let most =
            Usage { bytes: used.bytes + (DISK_MIB << 20), files: used.files + MAX_NEW_FILES };
        self.quota.get_or_init(|| (folder.to_owned(), most));
        os::limit_file_size(most.bytes)
    }

    /// Ends the process if this agent has written too much.
    pub fn check_disk(&self, agent: usize) {
        let Some((folder, most)) = self.quota.get() else { return };
        let used = Usage::of(folder);
        let is_over = used.bytes > most.bytes || used.files > most.files;
        if is_over && !lock(&self.budget).excused.contains(&agent) {
            self.abort(Overrun::Disk);
        }
    }

    /// Says which agent is now at work, if any is.
    pub fn set_activity(&self, activity: Option<Activity>) {
        let bits = activity.map_or(Activity::NONE, Activity::to_bits);
        self.now.store(bits, Ordering::Relaxed);
        self.has_progressed.store(true, Ordering::Relaxed);
        // The host's own allocation may be the one that finds the memory gone, so the file goes on
        // naming the last agent.
        if activity.is_some() {
            self.write(bits);
        }
    }

    /// Does work whose time is not that of the agent which is at work.
    pub fn untimed(&self, work: &mut dyn FnMut()) {
        let activity = self.now.swap(Activity::NONE, Ordering::Relaxed);
        self.has_progressed.store(true, Ordering::Relaxed);
        work();
        self.now.store(activity, Ordering::Relaxed);
    }

    /// Tells the parent of a folder in which this process may be working if it crashes, and so may
    /// leave [a report](crate::Child::take_report).
    pub fn note_folder(&self, folder: &Path) {
        let mut folders = lock(&self.folders);
        if !folder.starts_with(&self.scratch) && folders.insert(folder.to_owned()) {
            let json = serde_json::to_vec(&*folders).unwrap_or_default();
            let _held = hold_scratch();
            // At worst the cause of a crash goes untold.
            let _ = fs::write(self.scratch.join(FOLDERS_FILE), json);
        }
    }

    /// Ends the process, and blames the agent that was last at work.
    pub fn abort(&self, overrun: Overrun) -> ! {
        self.abort_for(self.written.load(Ordering::Relaxed), overrun)
    }

    fn abort_for(&self, activity: u64, overrun: Overrun) -> ! {
        let mut bytes = activity.to_le_bytes().to_vec();
        bytes.extend(serde_json::to_vec(&overrun).unwrap_or_default());
        let _held = hold_scratch();
        // The lock is kept, so that no later activity is written over this.
        let file = lock(&self.file);
        if let Some(file) = &*file {
            let _ = os::overwrite(file, &bytes);
        }
        os::die_with_descendants()
    }

    fn write(&self, activity: u64) {
        if self.written.swap(activity, Ordering::Relaxed) != activity
            && let Some(file) = &*lock(&self.file)
        {
            // At worst a crash is blamed on an earlier turn.
            let _ = os::overwrite(file, &activity.to_le_bytes());
        }
    }

    /// Not every file system can remove a folder while a file in it is open.
    pub(crate) fn close_file(&self) {
        *lock(&self.file) = None;
    }

    /// Samples rather than times, so that a turn costs the game no more than a store.
    fn watch(&self) {
        let mut stopwatch = Stopwatch::start();
        for tick in 1_u64.. {
            thread::sleep(TICK);
            let activity = Activity::from_bits(self.now.load(Ordering::Relaxed));
            let time = stopwatch.lap(activity.is_some());
            let Some(activity) = activity else {
                self.charge_host(time);
                continue;
            };
            let overrun = lock(&self.budget).charge(activity, time);
            if let Some(overrun) = overrun.or_else(|| self.memory_overrun()) {
                self.abort_for(activity.to_bits(), overrun);
            }
            if tick % TICKS_PER_DISK_CHECK == 0 {
                self.check_disk(activity.agent);
            }
        }
    }

    fn charge_host(&self, time: Time) {
        let has_progressed = self.has_progressed.swap(false, Ordering::Relaxed);
        let overrun = lock(&self.budget).charge_host(time, has_progressed);
        if let Some(overrun) = overrun
            && self.written.load(Ordering::Relaxed) != Activity::NONE
        {
            self.abort(overrun);
        }
    }

    fn memory_overrun(&self) -> Option<Overrun> {
        let used = os::unlimited_memory()?;
        let most = u64::from(lock(&self.budget).limits.memory_mib) << 20;
        (used > most).then_some(Overrun::Memory)
    }
}
