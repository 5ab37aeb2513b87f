//! What a tournament's folder stores: the plan in its manifest, and a record for each batch.

use std::collections::BTreeMap;

use eaters_game::{End, Problem, Score, Status};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use super::schedule::Format;
use crate::folder::Plan;

/// Who plays whom.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TournamentPlan {
    pub(super) game: String,
    pub(super) format: Format,
    pub(super) rounds: u32,
    /// The name and ID of each player.
    pub(super) players: Vec<(String, Option<String>)>,
    pub(super) absentees: Vec<Absentee>,
}

impl Plan for TournamentPlan {
    type Work = BatchResult;

    fn entrants(&self) -> Vec<String> {
        let present = self.players.iter().map(|(name, id)| (name, id));
        let all =
            present.chain(self.absentees.iter().map(|absentee| (&absentee.name, &absentee.id)));
        all.map(|(name, id)| id.as_ref().map_or(name.clone(), |id| format!("{name} {id}")))
            .collect()
    }
}

/// A contestant that could not be loaded, and so is in nobody's games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub(crate) struct BatchResult {
    pub(crate) games: Vec<GameResult>,
    /// Why each game that is missing could not be played.
    pub(super) missing: Vec<String>,
    /// The replay of its first game.
    pub(super) replay: Option<String>,
    /// The replays of the other games among the losses, by their indices. Format 1 has none.
    #[serde(default)]
    pub(super) other_replays: BTreeMap<usize, String>,
    /// There is at most one for each player. Format 1 has none.
    #[serde(default)]
    pub(crate) losses: Vec<Loss>,
}

impl BatchResult {
    pub(super) fn replay_of(&self, game: usize) -> Option<&String> {
        if game == 0 { self.replay.as_ref() } else { self.other_replays.get(&game) }
    }
}

/// What a player's page tells of a game that it lost, or of its worst if it played alone.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Loss {
    pub(super) player: String,
    /// An index into the batch's games.
    pub(crate) game: usize,
    pub(super) diagnosis: Option<String>,
    pub(super) wall_bumps: u32,
    pub(super) idle_turns: u32,
    pub(super) repeat: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    pub(super) round: u32,
    pub(super) seed: Seed,
    pub(super) turns: u32,
    pub(super) end: End,
    pub(crate) seats: Vec<SeatResult>,
}

impl GameResult {
    pub(super) fn is_lost_by(&self, seat: usize) -> bool {
        self.seats.iter().any(|other| other.sort_key() > self.seats[seat].sort_key())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeatResult {
    pub(super) player: String,
    pub(super) score: Score,
    pub(crate) status: Status,
    /// What stopped it, if anything did.
    pub(crate) problem: Option<Problem>,
}

impl SeatResult {
    /// Whoever crashes or hangs loses to all who do not.
    pub(super) fn sort_key(&self) -> (bool, Score) {
        (!self.status.is_failure(), self.score)
    }
}
