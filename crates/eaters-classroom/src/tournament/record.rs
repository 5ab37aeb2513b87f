//! What a tournament's folder stores: the plan in its manifest, and a record for each batch.

use eaters_arena::{Problem, Status};
use eaters_engine::Seed;
use serde::{Deserialize, Serialize};

use super::schedule::Format;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(super) game: String,
    pub(super) format: Format,
    pub(super) rounds: u32,
    /// Each one's name and ID.
    pub(super) players: Vec<(String, Option<String>)>,
    pub(super) absentees: Vec<Absentee>,
}

/// A contestant that could not be loaded, and so is in nobody's games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Absentee {
    /// Its name.
    pub name: String,
    /// Its student's ID.
    pub id: Option<String>,
    /// What went wrong.
    pub cause: String,
}

/// The results of one batch.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct BatchResult {
    pub(super) games: Vec<GameResult>,
    /// Why each game that is missing could not be played.
    pub(super) missing: Vec<String>,
    /// Of its first game, if that is in the first round.
    pub(super) replay: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct GameResult {
    pub(super) round: u32,
    pub(super) seed: Seed,
    pub(super) turns: u32,
    pub(super) end: String,
    pub(super) seats: Vec<SeatResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SeatResult {
    pub(super) player: String,
    pub(super) score: i64,
    pub(super) status: Status,
    /// What stopped it, if anything did.
    pub(super) problem: Option<Problem>,
}

impl SeatResult {
    /// Whoever crashes or hangs loses to all who do not.
    pub(super) fn sort_key(&self) -> (bool, i64) {
        (!self.status.is_failure(), self.score)
    }
}
