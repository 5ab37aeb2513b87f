//! What the server and its worker say to each other. Players go by name, since seats shift.

use std::path::PathBuf;

use eaters_arena::{
    Event, Game, Player, Seat,
    process::{self, Limits},
    replay::Ending,
};
use eaters_engine::Seed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::Identifier;

use crate::{
    error::Result,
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
