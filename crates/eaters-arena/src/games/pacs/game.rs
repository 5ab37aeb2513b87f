//! The engine's game, with seats.

use std::fmt;

use eaters_engine::Seed;
use pacs_engine::{Answer, Events, Maze, State, View};
use serde::{Deserialize, Serialize};

use crate::game::Seat;

/// How a player would like to start. Pacs gives it no say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {}

/// A game of Pacs in progress. The pacs of a seat that nobody has taken stand still.
#[derive(Clone, Debug)]
pub struct Pacs {
    pub(super) engine: pacs_engine::Game,
    pub(super) seed: Seed,
    pub(super) seats: usize,
    /// A drawn board may start late in a game, so this is not always the engine's count.
    pub(super) turn: u32,
    pub(super) turn_limit: Option<u32>,
    pub(super) last_answers: [Answer; 2],
    pub(super) last_events: Events,
}

impl Pacs {
    /// The names of the players, by seat.
    pub const NAMES: [&str; 2] = ["yellow", "blue"];

    /// The engine's name for a seat. Any after the first is the second.
    pub fn side(seat: Seat) -> pacs_engine::Seat {
        pacs_engine::Seat::BOTH[seat.0.min(1)]
    }

    /// The engine's game.
    pub fn engine(&self) -> &pacs_engine::Game {
        &self.engine
    }

    /// The walls.
    pub fn maze(&self) -> &Maze {
        self.engine.maze()
    }

    /// The whole position, with no fog.
    pub fn state(&self) -> &State {
        self.engine.state()
    }

    /// What the player in a seat is told this turn.
    pub fn view(&self, seat: Seat) -> View {
        self.engine.view(Self::side(seat))
    }

    /// The answers of the latest turn as the referee read them, by seat.
    pub fn last_answers(&self) -> &[Answer; 2] {
        &self.last_answers
    }

    /// What happened in the latest turn.
    pub fn last_events(&self) -> &Events {
        &self.last_events
    }
}

impl fmt::Display for Pacs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine.fmt(f)
    }
}
