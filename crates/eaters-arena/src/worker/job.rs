//! A game for a worker to play, and what it says meanwhile.

use eaters_engine::Seed;
use serde::{Deserialize, Serialize};

use crate::{
    game::{Game, Seat},
    matches::Options,
    player::Player,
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
    pub on_probation: Vec<Seat>,
    /// Whether to send [`Event::Opening`] and [`Event::Entry`].
    pub report_turns: bool,
    /// Whether to send [`Event::Printed`].
    pub report_printing: bool,
    /// Whether to keep the agents, with what they learn, for the worker's next job. That job takes
    /// them over if it has the same players and asks for this too. A crash or time-out loses them.
    pub keep_agents: bool,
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
            on_probation: Vec::new(),
            report_turns: false,
            report_printing: false,
            keep_agents: false,
        }
    }

    /// Whether it needs Soar.
    pub fn has_agents(&self) -> bool {
        self.players.iter().any(|player| player.source().is_some())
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
