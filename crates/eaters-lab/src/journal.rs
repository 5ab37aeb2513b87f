//! All that has been done to a worker's game, so that another worker can do the same up to any turn.
//!
//! Soar cannot save an agent, but it repeats a run exactly. So the journal has each change with the
//! files that it read and the moment at which it was stopped. Checksums of working memory catch
//! whatever else may differ.

use std::{path::PathBuf, time::SystemTime};

use eaters_arena::{AnyAction, AnySetup, Player};
use eaters_game::{Exchange, Seat};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::{
    host::{ExcisedRules, Io},
    inspect::Breakpoint,
};

/// This holds a day's edits to a large agent.
const MAX_BYTES: usize = 64 << 20;
/// Beyond this many checksums, every other one is dropped.
const MAX_CHECKSUMS: usize = 4096;

/// Something that changes the game or an agent. Players go by name, since seats shift.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    /// Starts a game with these players, loaded afresh.
    Start(AnySetup, Seed, Vec<Player>, OnLoadError),
    /// Starts another game with the players as they are.
    Reset(AnySetup, Seed),
    Join(Player),
    Leave(String),
    /// Finds out whether these players' files load, and changes nothing.
    TryOut(Vec<Player>),
    Reload(String, ExcisedRules),
    /// Halts a stalled agent, so that the others can play on.
    Halt(String),
    AddBreakpoint(String, Breakpoint),
    RemoveBreakpoint(String, Breakpoint),
    Execute(Typed),
    Step,
    /// Plays turns until something stops them.
    Play,
    PlayOneTurn,
    /// Stands for whatever an outside debugger has done.
    Outside,
}

/// What becomes of an agent whose files do not load.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum OnLoadError {
    Refuse,
    /// It has no rules until its files are mended.
    SeatAnyway,
}

/// A line for an agent's command line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Typed {
    pub(crate) name: String,
    pub(crate) line: String,
}

/// A point in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) turn: u32,
    /// The decisions that have ended since that turn was played.
    pub(crate) decisions: u64,
}

/// A file, with its time and length if it is there.
pub(crate) type Stamp = (PathBuf, Option<(SystemTime, u64)>);

/// A checksum of every agent's working memory, just after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checksum {
    pub(crate) turn: u32,
    pub(crate) value: u64,
}

/// Why a game cannot be played again.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub(crate) enum Unrepeatable {
    #[error("an outside debugger had given commands by then")]
    OutsideDebugger,
    #[error("over {} MiB of files have been loaded", MAX_BYTES >> 20)]
    TooManyFiles,
    #[error("the world has said over {} MiB", MAX_BYTES >> 20)]
    TooMuchSaid,
    /// It holds what an agent did, such as "the rule clock uses `timestamp`, and has fired".
    #[error("{0}")]
    Agent(String),
}

/// All that a change took from outside, and how it ended. The worker sends it piece by piece.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ChangeLog {
    pub(crate) io: Io,
    /// What the humans chose for its first turn.
    pub(crate) pressed: Vec<(Seat, AnyAction)>,
    /// The commands that were executed in the middle of its run.
    pub(crate) typed: Vec<(Moment, Typed)>,
    /// Where its run was told to stop.
    pub(crate) stop: Option<Moment>,
    /// Each player whose files it loaded, with the files as they were.
    pub(crate) loaded: Vec<(String, Vec<Stamp>)>,
    /// The checksum of working memory once it was over.
    pub(crate) final_checksum: Option<u64>,
}

impl ChangeLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.io.is_empty()
            && self.pressed.is_empty()
            && self.typed.is_empty()
            && self.stop.is_none()
            && self.loaded.is_empty()
            && self.final_checksum.is_none()
    }

    fn append(&mut self, later: Self) {
        self.io.append(later.io);
        self.pressed.extend(later.pressed);
        self.typed.extend(later.typed);
        self.stop = self.stop.or(later.stop);
        self.loaded.extend(later.loaded);
        self.final_checksum = later.final_checksum.or(self.final_checksum);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The turns that had been played when the change began.
    pub(crate) turn: u32,
    pub(crate) change: Change,
    pub(crate) log: ChangeLog,
    /// Why it cannot be repeated beyond a point, with the turns that had been played by then.
    unrepeatable: Option<(u32, Unrepeatable)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// Every change since the agents were made. They keep what they learn, so earlier games count.
    pub(crate) entries: Vec<Entry>,
    /// The index of the first entry after the one that began the present game.
    pub(crate) game_start: usize,
    pub(crate) checksums: Vec<Checksum>,
    /// All that a world has been asked and has answered, in all those games.
    pub(crate) exchanges: Vec<Exchange>,
    bytes: usize,
    /// The size of the exchanges, with those for which there was no room.
    bytes_said: usize,
}

impl Journal {
    /// Adds a change that the worker has begun, after this many turns.
    pub(crate) fn begin(&mut self, turn: u32, change: Change) {
        if let Change::Start(..) = change {
            *self = Self::default();
        }
        let unrepeatable =
            matches!(change, Change::Outside).then_some((turn, Unrepeatable::OutsideDebugger));
        self.entries.push(Entry { turn, change, log: ChangeLog::default(), unrepeatable });
    }

    /// Adds to the log of the latest change, after this many turns.
    pub(crate) fn log(&mut self, turn: u32, mut log: ChangeLog) {
        let Some(entry) = self.entries.last_mut() else { return };
        if let Some(deed) = log.io.unrepeatable.take() {
            entry.unrepeatable.get_or_insert((turn, Unrepeatable::Agent(deed)));
        }
        self.bytes += log.io.size();
        if self.bytes > MAX_BYTES {
            log.io = Io::default();
            entry.unrepeatable.get_or_insert((turn, Unrepeatable::TooManyFiles));
        }
        entry.log.append(log);
    }

    /// Adds exchanges with a world to the latest change, after this many turns.
    pub(crate) fn add_exchanges(&mut self, turn: u32, exchanges: Vec<Exchange>) {
        self.bytes_said += exchanges.iter().map(Exchange::size).sum::<usize>();
        if self.bytes_said <= MAX_BYTES {
            self.exchanges.extend(exchanges);
        } else if let Some(entry) = self.entries.last_mut() {
            entry.unrepeatable.get_or_insert((turn, Unrepeatable::TooMuchSaid));
        }
    }

    /// Forgets all but the first exchanges, once the game has gone back to the end of those.
    pub(crate) fn keep_exchanges(&mut self, count: usize) {
        self.exchanges.truncate(count);
        self.bytes_said = self.exchanges.iter().map(Exchange::size).sum();
    }

    pub(crate) fn add_checksum(&mut self, checksum: Checksum) {
        if self.checksums.len() == MAX_CHECKSUMS {
            self.checksums = self.checksums.iter().step_by(2).copied().collect();
        }
        self.checksums.push(checksum);
    }

    /// Notes that the latest change has begun a game.
    pub(crate) fn begin_game(&mut self) {
        self.game_start = self.entries.len();
        self.checksums.clear();
    }

    /// The journal as it would be had the game gone no further than `turn`, which is not its latest.
    /// The later exchanges stay, so that the world can be held to them.
    pub(crate) fn up_to(&self, turn: u32) -> Result<Self, Unrepeatable> {
        let in_game = &self.entries[self.game_start..];
        // The last of these is the one that played the turn after.
        let begun = in_game.partition_point(|entry| entry.turn <= turn);
        let is_cut_short = in_game[..begun].last().is_some_and(|entry| entry.turn < turn);
        let kept = if is_cut_short { begun } else { begun.saturating_sub(1) };
        let mut entries = self.entries[..self.game_start + kept].to_vec();
        if is_cut_short && let Some(entry) = entries.last_mut() {
            entry.log.stop = Some(Moment { turn, decisions: 0 });
            entry.log.final_checksum = None;
            entry.unrepeatable.take_if(|(since, _)| *since > turn);
        }
        if let Some((_, cause)) = entries.iter().find_map(|entry| entry.unrepeatable.clone()) {
            return Err(cause);
        }
        let mut checksums = self.checksums.clone();
        checksums.retain(|checksum| checksum.turn <= turn);
        let bytes = entries.iter().map(|entry| entry.log.io.size()).sum();
        let exchanges = self.exchanges.clone();
        Ok(Self { entries, checksums, exchanges, bytes, ..*self })
    }
}
