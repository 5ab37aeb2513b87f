//! All that has been done to a worker's game, so that another worker can do the same up to any turn.
//!
//! Soar cannot save an agent, but it repeats a run exactly. So the journal has each change with the
//! files that it read and the moment at which it was stopped. Checksums of working memory catch
//! whatever else may differ.

use std::{path::PathBuf, time::SystemTime};

use eaters_arena::Player;
use eaters_game::{LabSupport, Seat};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::{Io, inspect::Breakpoint};

/// A day's edits to a large agent.
const MAX_BYTES: usize = 64 << 20;
/// Beyond this many, every other one is dropped.
const MAX_CHECKSUMS: usize = 4096;

/// Something that changes the game or an agent. Players go by name, since seats shift.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Change<G: LabSupport> {
    /// A game with these players, loaded afresh.
    Start(G::Setup, Seed, Vec<Player<G>>, OnLoadError),
    /// Another game with the players as they are.
    Reset(G::Setup, Seed),
    Join(Player<G>),
    Leave(String),
    Reload(String),
    Park(String),
    SetBreakpoints(String, Vec<Breakpoint>),
    Execute(Typed),
    Step,
    /// Turns, until something stops them.
    Play,
    PlayOneTurn,
    /// Whatever an outside debugger has done.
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
    /// Since that turn was played.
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

/// What the worker adds to the journal. Most of it is about the latest change.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Record<G: LabSupport> {
    /// A change begins, after this many turns.
    Change(u32, Change<G>),
    Io(Io),
    Pressed(Seat, G::Action),
    Typed(Moment, Typed),
    Stopped(Moment),
    Loaded(String, Vec<Stamp>),
    Checksum(Checksum),
    /// The change is over, and this is the checksum of working memory.
    Ended(u64),
}

/// A change, with all that it took from outside.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Entry<G: LabSupport> {
    pub(crate) turn: u32,
    pub(crate) change: Change<G>,
    pub(crate) io: Io,
    /// What the humans chose for its first turn.
    pub(crate) pressed: Vec<(Seat, G::Action)>,
    /// The commands that were executed in the middle of its run.
    pub(crate) typed: Vec<(Moment, Typed)>,
    pub(crate) stop: Option<Moment>,
    /// Each player whose files it loaded, with the files as they were.
    pub(crate) loaded: Vec<(String, Vec<Stamp>)>,
    /// The checksum of working memory once it was over.
    pub(crate) checksum: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Journal<G: LabSupport> {
    /// Since the agents were made. They keep what they learn, so earlier games count too.
    pub(crate) entries: Vec<Entry<G>>,
    /// The index of the first entry after the one that began the present game.
    pub(crate) game_start: usize,
    pub(crate) checksums: Vec<Checksum>,
    /// Whether the last entry's run is to stop sooner than it did.
    pub(crate) is_cut_short: bool,
    bytes: usize,
}

impl<G: LabSupport> Default for Journal<G> {
    fn default() -> Self {
        let (entries, game_start, checksums, is_cut_short, bytes) = Default::default();
        Self { entries, game_start, checksums, is_cut_short, bytes }
    }
}

impl<G: LabSupport> Journal<G> {
    pub(crate) fn record(&mut self, record: Record<G>) {
        match (record, self.entries.last_mut()) {
            (Record::Change(turn, change), _) => {
                if let Change::Start(..) = change {
                    *self = Self::default();
                }
                let (io, pressed, typed, stop, loaded, checksum) = Default::default();
                self.entries.push(Entry {
                    turn,
                    change,
                    io,
                    pressed,
                    typed,
                    stop,
                    loaded,
                    checksum,
                });
            }
            (Record::Checksum(checksum), _) => {
                if self.checksums.len() == MAX_CHECKSUMS {
                    self.checksums = self.checksums.iter().step_by(2).copied().collect();
                }
                self.checksums.push(checksum);
            }
            (Record::Io(io), Some(entry)) => {
                self.bytes += io.size();
                if self.bytes <= MAX_BYTES {
                    entry.io.append(io);
                } else {
                    let too_much =
                        format!("over {} MiB of files have been loaded", MAX_BYTES >> 20);
                    entry.io.unrepeatable = Some(too_much);
                }
            }
            (Record::Pressed(seat, action), Some(entry)) => entry.pressed.push((seat, action)),
            (Record::Typed(moment, typed), Some(entry)) => entry.typed.push((moment, typed)),
            (Record::Stopped(moment), Some(entry)) => entry.stop = entry.stop.or(Some(moment)),
            (Record::Loaded(name, files), Some(entry)) => entry.loaded.push((name, files)),
            (Record::Ended(checksum), Some(entry)) => entry.checksum = Some(checksum),
            (_, None) => {}
        }
    }

    /// Notes that the latest change has begun a game.
    pub(crate) fn begin_game(&mut self) {
        self.game_start = self.entries.len();
        self.checksums.clear();
    }

    /// The typed command that comes next after these entries of its own.
    pub(crate) fn typed_after(&self, earlier: &Self) -> Option<&Typed> {
        match &self.entries.get(earlier.entries.len()).filter(|_| !earlier.is_cut_short)?.change {
            Change::Execute(typed) => Some(typed),
            _ => None,
        }
    }

    /// The journal as it would be had the game gone no further than `turn`, which is not its
    /// latest. Or else the reason why that cannot be repeated.
    pub(crate) fn up_to(&self, turn: u32) -> Result<Self, String> {
        let in_game = &self.entries[self.game_start..];
        // The last of these is the one that played the turn after.
        let begun = in_game.partition_point(|entry| entry.turn <= turn);
        let is_cut_short = in_game[..begun].last().is_some_and(|it| it.turn < turn);
        let kept = if is_cut_short { begun } else { begun.saturating_sub(1) };
        let mut entries = self.entries[..self.game_start + kept].to_vec();
        if let Some(entry) = entries.last_mut().filter(|_| is_cut_short) {
            (entry.stop, entry.checksum) = (Some(Moment { turn, decisions: 0 }), None);
        }
        for entry in &entries {
            if let Change::Outside = entry.change {
                return Err("an outside debugger had given commands by then".to_owned());
            }
            entry.io.unrepeatable.clone().map_or(Ok(()), Err)?;
        }
        let checksums = self.checksums.iter().filter(|it| it.turn <= turn).copied().collect();
        let bytes = entries.iter().map(|entry| entry.io.size()).sum();
        Ok(Self { entries, game_start: self.game_start, checksums, is_cut_short, bytes })
    }
}
