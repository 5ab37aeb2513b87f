//! What the server and its worker say to each other.

use std::path::PathBuf;

use eaters_arena::{Event, Player, process, process::Limits};
use eaters_game::{Ending, LabSupport, Seat};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::Identifier;

use crate::{
    error::Result,
    journal::{Change, Journal, Record},
    page::{Origin, PlayerCondition, Settings},
};

pub(crate) type Reply<G> = process::Reply<Update<G>, Result<Value>>;

/// A worker's first request. The answer is the port of its relay, if it has one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WorkerConfig {
    pub(crate) soar: Option<PathBuf>,
    pub(crate) folder: PathBuf,
    pub(crate) limits: Limits,
    pub(crate) debugger: Option<u16>,
    pub(crate) settings: Settings,
    pub(crate) think: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Command<G: LabSupport> {
    Change(Change<G>),
    Run,
    Stop,
    Set(Settings),
    Press(G::Action),
    /// Has a new worker do all that is in a journal. The answer is the [`fingerprint`] of its game.
    Rebuild(Journal<G>),
    /// Has it play on from there, and open this port for outside debuggers.
    TakeOver(Settings, Option<u16>),
    Look {
        name: String,
        at: Query,
    },
}

/// What one pane of the debugger wants to know.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "pane", rename_all = "kebab-case")]
pub(crate) enum Query {
    /// A tree with the branches at these paths open, and why the element with a timetag is there.
    Memory {
        /// An identifier, `@` with or without a number, or `episodes`.
        root: String,
        open: Vec<String>,
        /// Without one, the latest.
        episode: Option<u64>,
        why: Option<u64>,
    },
    Operators {
        state: Option<Identifier>,
    },
    Matches {
        rule: String,
    },
    /// The rules of one sort whose names hold some text, and the source of one.
    Rules {
        only: RuleFilter,
        search: String,
        rule: Option<String>,
    },
    /// The names of the rules, to choose from.
    Breakpoints,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RuleFilter {
    All,
    NeverFired,
    Learning,
    Chunks,
}

/// All that shows of a game, to compare with another.
pub(crate) fn fingerprint<G: LabSupport>(game: &G) -> Value {
    let labels = vec![String::new(); game.seats()];
    serde_json::json!([game.to_string(), eaters_game::drawing::scene(game, &labels, &[])])
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Update<G: LabSupport> {
    /// A line of the game's replay.
    Game(Event<G>),
    /// The player that `Start` meant for this seat was refused.
    JoinFailed(Seat),
    Trace {
        name: String,
        origin: Origin,
        text: String,
    },
    Journal(Record<G>),
    Report(Report<G>),
    /// Whether the agents have started or stopped running.
    Running(bool),
    /// Something went wrong that no request is waiting to hear.
    Notice(String),
}

impl<G: LabSupport> From<Event<G>> for Update<G> {
    fn from(event: Event<G>) -> Self {
        Self::Game(event)
    }
}

/// All about a game that its history does not tell.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Report<G: LabSupport> {
    pub(crate) players: Vec<Player<G>>,
    pub(crate) conditions: Vec<PlayerCondition>,
    pub(crate) ending: Option<Ending>,
    /// The human whose key the run is waiting for.
    pub(crate) awaited: Option<String>,
    pub(crate) debuggers: usize,
    /// The breakpoint that the agents stand at.
    pub(crate) hit: Option<String>,
}

impl<G: LabSupport> Default for Report<G> {
    fn default() -> Self {
        let (players, conditions, ending, awaited, debuggers, hit) = Default::default();
        Self { players, conditions, ending, awaited, debuggers, hit }
    }
}
