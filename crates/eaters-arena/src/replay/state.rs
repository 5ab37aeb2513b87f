//! The game that a replay's lines add up to, and their running check.

use eaters_game::{Ending, Seat};
use serde_json::Value;

use super::{
    entry::{Entry, Opening},
    error::ReplayFault,
};
use crate::games::AnyGame;

#[derive(Debug)]
pub(super) struct State {
    pub(super) game: AnyGame,
    pub(super) players: Vec<String>,
    pub(super) ending: Option<Ending>,
    crc: crc32fast::Hasher,
}

impl State {
    pub(super) fn new(opening: &Opening) -> Result<Self, ReplayFault> {
        let game = opening.setup.start(opening.seed)?;
        Ok(Self { game, players: Vec::new(), ending: None, crc: crc32fast::Hasher::new() })
    }

    pub(super) fn apply(&mut self, entry: &Entry) -> Result<(), ReplayFault> {
        match entry {
            _ if self.ending.is_some() => return Err(ReplayFault::AfterEnding),
            Entry::Join { player, start_options } => {
                self.game.join(start_options)?;
                self.players.push(player.clone());
            }
            Entry::Leave(seat) => {
                self.game.leave(*seat)?;
                self.players.remove(seat.0);
            }
            Entry::Turn(_) if self.game.end().is_some() => {
                return Err(ReplayFault::AfterLastTurn(self.game.turn()));
            }
            Entry::Turn(actions) if actions.len() != self.game.seats() => {
                return Err(ReplayFault::ActionCount {
                    actions: actions.len(),
                    seats: self.game.seats(),
                });
            }
            Entry::Turn(actions) => self.game.step(actions),
            Entry::End(ending) => self.ending = Some(ending.clone()),
        }
        Ok(())
    }

    /// Whether the ending, if there is one, is that of the game.
    pub(super) fn ends_as_recorded(&self) -> bool {
        let Some(ending) = &self.ending else { return true };
        let players = Seat::all().map_while(|seat| self.game.status(seat));
        let scores: Vec<_> = players.map(|player| player.score).collect();
        // With no world, an agent that halts on the last turn has the last word.
        let reason_fits =
            !self.game.info().has_world() || self.game.end().is_none_or(|end| end == ending.reason);
        ending.turns == self.game.turn() && ending.scores == scores && reason_fits
    }

    /// The check of a line that has just been applied. Spacing and the order of keys do not count.
    pub(super) fn check(&mut self, mut line: Value) -> String {
        line.sort_all_objects();
        self.crc.update(line.to_string().as_bytes());
        for player in Seat::all().map_while(|seat| self.game.status(seat)) {
            let at = player.position.unwrap_or_default();
            self.crc.update(&player.score.to_le_bytes());
            for number in [i64::from(at.x), at.y.into()] {
                self.crc.update(&number.to_le_bytes());
            }
        }
        format!("{:08x}", self.crc.clone().finalize())
    }
}
