//! A game for a worker to play, and what it says meanwhile.

use eaters_game::{BotSpec, Game, Seat};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use crate::{
    matches::Options,
    player::{Player, PlayerKind},
    process::Limits,
    replay::{Entry, Opening},
};

/// A game for a [`Worker`](crate::Worker) to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Job<G: Game> {
    /// The board and rules.
    pub setup: G::Setup,
    /// The seed.
    pub seed: Seed,
    /// The players, by seat.
    pub players: Vec<Player<G>>,
    /// How agents are treated.
    pub options: Options,
    /// What agents may use.
    pub limits: Limits,
    /// Agents that have hung before. They get a tenth of the time for any one turn, so that a hang
    /// in each of many games does not cost the whole limit each time.
    pub reduced_limit: Vec<Seat>,
    /// Whether to send [`Event::Opening`] and [`Event::Entry`].
    pub report_turns: bool,
    /// Whether to send [`Event::Printed`].
    pub report_printing: bool,
    /// Whether to send it for the players' startup and shutdown commands, even if for nothing else.
    #[serde(default)]
    pub report_commands: bool,
    /// The program's own commands among those, whose replies are not worth showing.
    #[doc(hidden)]
    #[serde(default)]
    pub quiet_commands: Vec<String>,
    /// Whether to fill in [`Standing::soar`](crate::Standing::soar).
    #[serde(default)]
    pub report_counts: bool,
    /// Whether to keep the agents, with what they learn, for the worker's next job. That job takes
    /// them over if it has the same players and asks for this too. A crash or time-out loses them.
    pub keep_agents: bool,
    /// Whether each Soar agent gets a process of its own, and a copy of its [files](Player::folder)
    /// to which it is confined, [as far as the system can](crate::process::not_enforced). It can
    /// then affect nothing but its own moves. With several agents this is another game than the
    /// same seed gives in a shared kernel, since each has its own random generator.
    #[serde(default)]
    pub isolated: bool,
    /// Whether a run with no world must be followed decision by decision, to find where it dies.
    #[serde(default)]
    pub(super) is_exact: bool,
}

impl<G: Game> Job<G> {
    /// A game with the default options and limits, of which only the outcome is wanted.
    pub fn new(setup: G::Setup, seed: Seed, players: Vec<Player<G>>) -> Self {
        Self {
            setup,
            seed,
            players,
            options: Options::default(),
            limits: Limits::default(),
            reduced_limit: Vec::new(),
            report_turns: false,
            report_printing: false,
            report_commands: false,
            quiet_commands: Vec::new(),
            report_counts: false,
            keep_agents: false,
            isolated: false,
            is_exact: false,
        }
    }

    /// Whether nothing needs to hear of each turn.
    pub(super) fn is_batched(&self) -> bool {
        let has_harness = self.players.iter().any(|player| player.harness.is_some());
        !(G::INFO.has_world()
            || has_harness
            || self.report_turns
            || self.report_commands
            || self.keep_agents
            || self.is_exact)
    }

    /// Whether it needs Soar.
    pub fn has_agents(&self) -> bool {
        self.players.iter().any(|player| player.source().is_some())
    }

    pub(super) fn starts_processes(&self) -> bool {
        let starts =
            |kind: &PlayerKind<G>| matches!(kind, PlayerKind::Bot(bot) if bot.starts_processes());
        self.players.iter().any(|player| starts(&player.kind))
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
#[serde(bound = "")]
#[non_exhaustive]
pub enum Event<G: Game> {
    /// The game begins. After a crash or time-out it begins again, with the culprit left out from
    /// that turn on, and its entries come again. No other event is repeated.
    Opening(Opening<G>),
    /// The next line of its replay.
    Entry(Entry<G>),
    /// An agent printed something: its `write` output, its trace, or a warning of Soar's.
    Printed {
        /// The agent's seat.
        seat: Seat,
        /// Its name in the game.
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
