//! A game for a worker to play, and what it says meanwhile.

use std::path::PathBuf;

use eaters_game::Seat;
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use crate::{
    games::AnySetup,
    matches::{Match, Options},
    player::{Player, Source},
    process::Limits,
    replay::{Entry, Opening},
};

/// A game for a [`WorkerHandle`](crate::WorkerHandle) to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The board and rules.
    pub setup: AnySetup,
    /// The seed.
    pub seed: Seed,
    /// The players, by seat.
    pub players: Vec<Player>,
    /// How agents are treated.
    pub options: Options,
    /// What agents may use.
    pub limits: Limits,
    /// Agents that have hung before. They get a tenth of the time for any one turn, so that a hang
    /// in each of many games does not cost the whole limit each time.
    pub reduced_limit: Vec<Seat>,
    /// What the worker tells of the game, besides how it comes out.
    pub reporting: Reporting,
    /// Whether to keep the agents, with what they learn, for the worker's next job. That job takes
    /// them over if it has the same players and asks for this too. A crash or time-out loses them.
    pub keep_agents: bool,
    /// Whether each Soar agent gets a process of its own, and a copy of its [files](Player::folder)
    /// to which it is [confined](soar_sml::Agent::confine). It can
    /// then affect nothing but its own moves. With several agents this is another game than the
    /// same seed gives in a shared kernel, since each has its own random generator.
    pub isolated: bool,
    /// Whether a run with no world must be followed decision by decision, to find where it dies.
    pub(super) is_exact: bool,
}

/// What a worker tells of a game, besides how it comes out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reporting {
    /// Whether to send [`Event::Opening`] and [`Event::Entry`].
    pub turns: bool,
    /// Whether to send [`Event::Printed`].
    pub printing: bool,
    /// Whether to send what the players' startup and shutdown commands print, even if nothing else.
    pub commands: bool,
    /// The program's own commands among those, whose replies are not worth showing.
    pub quiet_commands: Vec<String>,
    /// Whether to fill in [`Standing::soar`](crate::Standing::soar).
    pub counts: bool,
}

/// What makes two players the same Soar agent, whose process can then serve both.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Identity {
    source: Source,
    folder: Option<PathBuf>,
}

impl Identity {
    pub(super) fn of(player: &Player) -> Option<Self> {
        Some(Self { source: player.source()?.clone(), folder: player.folder.clone() })
    }
}

impl Job {
    /// A game with the default options and limits, of which only the outcome is wanted.
    pub fn new(setup: AnySetup, seed: Seed, players: Vec<Player>) -> Self {
        Self {
            setup,
            seed,
            players,
            options: Options::default(),
            limits: Limits::default(),
            reduced_limit: Vec::new(),
            reporting: Reporting::default(),
            keep_agents: false,
            isolated: false,
            is_exact: false,
        }
    }

    /// Whether it is an agent's run with no world, of whose single turns nobody needs to hear.
    pub(super) fn is_plain_run(&self) -> bool {
        let has_harness = self.players.iter().any(|player| player.harness.is_some());
        let is_followed = has_harness || self.reporting.turns || self.reporting.commands;
        !self.setup.game().info().has_world() && !is_followed && !self.keep_agents
    }

    /// Whether it is played in batches of decisions.
    pub(super) fn is_batched(&self) -> bool {
        self.is_plain_run() && !self.is_exact
    }

    /// The players, with their seats.
    pub(super) fn seats(&self) -> impl Iterator<Item = (Seat, &Player)> {
        (0..).map(Seat).zip(&self.players)
    }

    /// Whether it needs Soar.
    pub fn has_agents(&self) -> bool {
        self.players.iter().any(|player| player.source().is_some())
    }

    pub(super) fn starts_processes(&self) -> bool {
        self.players.iter().any(|player| player.command().is_some())
    }

    /// Whether its agents need processes beside the worker's. A lone one can have the worker's own,
    /// which is faster, unless that has bots to start.
    pub(super) fn needs_referee(&self) -> bool {
        let agents = self.players.iter().filter(|player| player.source().is_some()).count();
        self.isolated && (agents > 1 || (agents == 1 && self.starts_processes()))
    }
}

/// Something that a worker says while it plays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The game begins. After a crash or time-out it begins again, with the culprit left out from
    /// that turn on, and its entries come again. No other event is repeated.
    Opening(Opening),
    /// The next line of its replay.
    Entry(Entry),
    /// An agent printed something: its `write` output, its trace, or a warning of Soar's.
    Printed {
        /// The agent's seat.
        seat: Seat,
        /// The agent's name in the game.
        name: String,
        /// The text, which need not be whole lines.
        text: String,
    },
    /// Soar doubted something in an agent's files.
    Warning {
        /// The agent's seat.
        seat: Seat,
        /// The file, line and doubt.
        message: String,
    },
}

impl Event {
    /// The events that begin a replay, with the players that are seated already.
    pub fn opening(setup: &AnySetup, game: &Match) -> Vec<Self> {
        let mut events = vec![Self::Opening(game.opening(setup))];
        events.extend(game.players().map(|(_, player)| Self::joining(player)));
        events
    }

    /// The event that adds a player to the replay.
    pub fn joining(player: &Player) -> Self {
        let start_options = player.start_options.clone();
        Self::Entry(Entry::Join { player: player.label.clone(), start_options })
    }

    /// The event that adds the latest turn to the replay.
    pub fn latest_turn(game: &Match) -> Self {
        Self::Entry(Entry::Turn(game.last_actions().to_vec()))
    }
}
