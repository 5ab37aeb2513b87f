//! What a tournament's folder stores: the plan in its manifest, and a record for each batch.

use std::collections::BTreeMap;

use eaters_game::{End, Problem, Status};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use super::schedule::Format;
use crate::{folder, folder::Work};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(super) game: String,
    pub(super) format: Format,
    pub(super) rounds: u32,
    /// Each one's name and ID.
    pub(super) players: Vec<(String, Option<String>)>,
    pub(super) absentees: Vec<Absentee>,
}

impl folder::Plan for Plan {
    type Work = BatchResult;

    fn entrants(&self) -> Vec<String> {
        let present = self.players.iter().map(|(name, id)| (name, id));
        let all = present.chain(self.absentees.iter().map(|it| (&it.name, &it.id)));
        all.map(|(name, id)| id.as_ref().map_or(name.clone(), |id| format!("{name} {id}")))
            .collect()
    }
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
pub(crate) struct BatchResult {
    pub(super) games: Vec<GameResult>,
    /// Why each game that is missing could not be played.
    pub(super) missing: Vec<String>,
    /// Of its first game.
    pub(super) replay: Option<String>,
    /// Of the other games among the losses, by their indices.
    #[serde(default)]
    pub(super) other_replays: BTreeMap<usize, String>,
    /// At most one for each player.
    #[serde(default)]
    pub(super) losses: Vec<Loss>,
}

impl BatchResult {
    pub(super) fn replay_of(&self, game: usize) -> Option<&String> {
        if game == 0 { self.replay.as_ref() } else { self.other_replays.get(&game) }
    }
}

impl Work for BatchResult {
    fn is_consistent(&self) -> bool {
        self.losses.iter().all(|loss| loss.game < self.games.len())
    }

    /// A crash with no problem is that of a player whose files could not be loaded.
    fn may_blame_wrongly(&self) -> bool {
        let mut seats = self.games.iter().flat_map(|game| &game.seats);
        seats.any(|it| {
            matches!((it.status, it.problem), (Status::TimedOut, _) | (Status::Crashed, None))
        })
    }
}

/// What a player's page tells of a game that it lost, or of its worst if it played alone.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Loss {
    pub(super) player: String,
    /// An index into the batch's games.
    pub(super) game: usize,
    pub(super) diagnosis: Option<String>,
    pub(super) wall_bumps: u32,
    pub(super) idle_turns: u32,
    pub(super) repeat: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GameResult {
    pub(super) round: u32,
    pub(super) seed: Seed,
    pub(super) turns: u32,
    pub(super) end: End,
    pub(super) seats: Vec<SeatResult>,
}

impl GameResult {
    pub(super) fn is_lost_by(&self, seat: usize) -> bool {
        self.seats.iter().any(|other| other.sort_key() > self.seats[seat].sort_key())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
