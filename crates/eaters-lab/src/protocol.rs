//! What the server and its worker say to each other. Players go by name, since seats shift.

use std::{path::PathBuf, time::Duration};

use eaters_arena::{
    Event, Game, Player, Seat, Status,
    process::{self, Limits},
    replay::Ending,
};
use eaters_engine::Seed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::Identifier;

use crate::error::Result;

pub(crate) type Reply<G> = process::Reply<Update<G>, Result<Value>>;

/// A worker's first request. The answer is the port of its relay, if it has one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WorkerConfig {
    pub(crate) soar: Option<PathBuf>,
    pub(crate) folder: PathBuf,
    pub(crate) limits: Limits,
    pub(crate) debugger: Option<u16>,
    pub(crate) settings: Settings,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    /// The least time that a turn of a run takes, in milliseconds.
    pub(crate) pace: u16,
    pub(crate) reload_on_save: bool,
}

impl Settings {
    pub(crate) fn pace(self) -> Duration {
        Duration::from_millis(self.pace.into())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { pace: 200, reload_on_save: true }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Command<G: Game> {
    /// A game with these players, loaded afresh.
    Start(G::Setup, Seed, Vec<Player<G>>),
    /// Another game with the players as they are.
    Reset(G::Setup, Seed),
    Run,
    Stop,
    Step,
    Set(Settings),
    Press(G::Action),
    Join(Player<G>),
    Leave(String),
    Reload(String),
    Park(String),
    Execute {
        name: String,
        line: String,
    },
    Look {
        name: String,
        at: Query,
    },
}

/// What one pane of the debugger wants to know.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "pane", rename_all = "kebab-case")]
pub(crate) enum Query {
    /// The tree under an identifier, with the branches at these paths open.
    Memory {
        root: String,
        open: Vec<String>,
    },
    Operators {
        state: Option<Identifier>,
    },
    Matches {
        rule: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Update<G: Game> {
    /// A line of the game's replay.
    Game(Event<G>),
    /// The player that `Start` meant for this seat was refused.
    JoinFailed(Seat),
    Trace {
        name: String,
        origin: Origin,
        text: String,
    },
    Report(Report<G>),
    /// Whether the agents have started or stopped running.
    Running(bool),
    /// Something went wrong that no request is waiting to hear.
    Notice(String),
}

impl<G: Game> From<Event<G>> for Update<G> {
    fn from(event: Event<G>) -> Self {
        Self::Game(event)
    }
}

/// Where a piece of a trace came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Origin {
    Soar,
    Typed,
    Answer,
    Error,
    Finding,
    Lab,
}

/// All about a game that its history does not tell.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Report<G: Game> {
    pub(crate) players: Vec<Player<G>>,
    pub(crate) conditions: Vec<PlayerCondition>,
    pub(crate) ending: Option<Ending>,
    /// The human whose key the run is waiting for.
    pub(crate) awaited: Option<String>,
    pub(crate) debuggers: usize,
}

impl<G: Game> Default for Report<G> {
    fn default() -> Self {
        let (players, conditions, ending, awaited, debuggers) = Default::default();
        Self { players, conditions, ending, awaited, debuggers }
    }
}

/// How a player is doing.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PlayerCondition {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) status: Status,
    pub(crate) at_depth_limit: bool,
    pub(crate) watch_level: u8,
    /// Why its files did not load when they were last read.
    pub(crate) load_error: Option<String>,
    /// What `eaters check` would say, and then what went wrong in play.
    pub(crate) findings: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Soar,
    Human,
    BuiltIn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) turn: Option<u32>,
    pub(crate) message: String,
}
