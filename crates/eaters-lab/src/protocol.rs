//! What the server and its worker say to each other.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use eaters_arena::{
    AnyAction, AnyGame, GameName, Player,
    process::Limits,
    replay::{Entry, Opening},
};
use eaters_game::{Ending, Exchange, Seat, WorldFailure};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::{Identifier, host::Inventory};

use crate::{
    error::WorkerError,
    journal::{Change, ChangeLog, Checksum, Journal},
    page::{Answer, Matches, Operators, Origin, PlayerCondition, Rules, Settings, Tree, Work},
};

/// The role that a lab gives its workers, for which a program calls [`serve`](crate::serve).
pub const ROLE: &str = "lab";

pub(crate) type Reply = eaters_sandbox::Reply<Update, Result<Response, WorkerError>>;

/// A worker's first request, which is answered with [`Response::Ready`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WorkerConfig {
    pub(crate) game: GameName,
    pub(crate) soar: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) limits: Limits,
    pub(crate) debugger: Option<u16>,
    pub(crate) settings: Settings,
    pub(crate) think: u32,
    /// The texts that a case looks for in what the first player writes.
    pub(crate) texts: Vec<String>,
    /// The seeds of the games that the agent under test plays before the one that is shown.
    pub(crate) earlier_games: Vec<Seed>,
}

/// What the server asks of a worker. It is answered with [`Response::Done`], unless it says otherwise.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Command {
    Change(Change),
    Run,
    Stop,
    Set(Settings),
    Press(Key<AnyAction>),
    /// Has a new worker do all that is in a journal. It is answered with [`Response::Rebuilt`].
    Rebuild(Journal),
    /// Has a rebuilt worker examine its players. It is answered with [`Response::Report`].
    Examine,
    /// Has a rebuilt worker bring a world's program to its turn. It is answered with [`Response::CaughtUp`].
    CatchUp,
    /// Has a rebuilt worker play on, and open this port for outside debuggers.
    TakeOver(Settings, Option<u16>),
    /// Looks into an agent. It is answered with the response that the query names.
    Look {
        name: String,
        at: Query,
    },
}

/// What a human has pressed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Key<A> {
    Action(A),
    /// The name of a key whose action depends on who presses it, such as that of a tank's shields.
    Switch(String),
}

/// What a worker answers, once it has carried out a command.
#[derive(Serialize, Deserialize)]
pub(crate) enum Response {
    Done,
    Ready {
        debugger_port: Option<u16>,
    },
    Rebuilt(Fingerprint),
    /// It holds how many of the journal's exchanges lead up to the turn.
    CaughtUp(usize),
    Report(Report),
    Memory(Tree),
    Operators(Operators),
    Matches(Matches),
    Rules(Rules),
    RuleNames(Vec<String>),
    Work(Work),
    Inventory(Inventory),
}

impl Response {
    /// What the page is sent, if this answers a [`Query`].
    pub(crate) fn into_pane(self) -> Option<Answer> {
        match self {
            Self::Memory(tree) => Some(Answer::Memory(tree)),
            Self::Operators(operators) => Some(Answer::Operators(operators)),
            Self::Matches(matches) => Some(Answer::Matches(matches)),
            Self::Rules(rules) => Some(Answer::Rules(rules)),
            Self::Work(work) => Some(Answer::Work(work)),
            Self::RuleNames(names) => Some(Answer::RuleNames(names)),
            _ => None,
        }
    }
}

/// What one pane of the debugger wants to know.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "pane", rename_all = "kebab-case")]
pub(crate) enum Query {
    Memory(MemoryQuery),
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
    /// What would be lost with the agent.
    Work,
    /// All that the agent has, to hold against what it has later.
    Inventory,
    /// What would be lost if the agent were as it was when this was taken.
    WorkSince {
        earlier: Inventory,
    },
}

/// Asks for a memory as a tree.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MemoryQuery {
    /// The top of the tree: an identifier, `@` with or without a number, or `episodes`.
    pub(crate) root: String,
    /// The paths of the branches that are open.
    pub(crate) open: Vec<String>,
    /// The number of the episode, unless it is the latest.
    pub(crate) episode: Option<u64>,
    /// The timetag of an element to explain.
    pub(crate) why: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RuleFilter {
    All,
    NeverFired,
    Learning,
    Chunks,
}

/// A hash of all that shows of a game, to compare with another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) fn of(game: &AnyGame) -> Self {
        let labels = vec![String::new(); game.seats()];
        let mut hasher = DefaultHasher::new();
        game.to_string().hash(&mut hasher);
        serde_json::to_vec(&game.frame(&labels, &[])).ok().hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// What a worker tells the server without being asked.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Update {
    /// The worker has begun the change that a request asked for, after this many turns.
    BeganRequest {
        id: u64,
        turn: u32,
    },
    /// The worker has begun a change that nobody sent it, such as the reload of a saved file.
    BeganOwnChange {
        change: Change,
        turn: u32,
    },
    /// There is more for the log of the latest change.
    Logged(ChangeLog),
    Checksum(Checksum),
    /// A world has been asked these things, and has answered.
    Exchanged(Vec<Exchange>),
    GameStarted(Opening),
    /// The game's replay has another line.
    Played(Entry),
    /// Somebody has come or gone, and these are the players now.
    Seated(Vec<Player>),
    /// The player that `Start` meant for this seat was refused.
    JoinFailed(Seat),
    Trace {
        name: String,
        origin: Origin,
        text: String,
    },
    /// The agents have come to where they rest after the latest turn, so all that has been traced so
    /// far belongs to that turn. Whatever is traced later belongs to the next, unless this comes again.
    Rested,
    Report(Report),
    /// The agents have started or stopped running.
    Running(bool),
    /// Something went wrong that no request is waiting to hear.
    Notice(String),
    /// The latest notice no longer holds.
    NoNotice,
}

/// All about a game that its history does not tell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) conditions: Vec<PlayerCondition>,
    pub(crate) ending: Option<Ending>,
    /// How the world has gone wrong. The history learns of a failed call only at the end of its turn.
    pub(crate) failure: Option<WorldFailure>,
    /// The human whose key the run is waiting for.
    pub(crate) awaited: Option<String>,
    pub(crate) debuggers: usize,
    /// The breakpoint that the agents stand at.
    pub(crate) hit: Option<String>,
    /// If the first player is under test, the game so far and the texts that it has written.
    pub(crate) test: Option<(eaters_arena::Outcome, Vec<String>)>,
}
