//! The game that a replay's lines add up to, and their running check.

use serde_json::Value;

use super::{
    entry::{Ending, Entry, Opening},
    error::ReplayFault,
};
use crate::{
    error::PlayError,
    game::{Game, Seat},
};

#[derive(Debug)]
pub(super) struct State<G: Game> {
    pub(super) game: G,
    pub(super) players: Vec<String>,
    pub(super) ending: Option<Ending>,
    crc: crc32fast::Hasher,
}

impl From<PlayError> for ReplayFault {
    fn from(error: PlayError) -> Self {
        Self::Impossible(error.to_string())
    }
}

impl<G: Game> State<G> {
    pub(super) fn new(opening: &Opening<G>) -> Result<Self, ReplayFault> {
        let game = G::start(&opening.setup, opening.seed)?;
        Ok(Self { game, players: Vec::new(), ending: None, crc: crc32fast::Hasher::new() })
    }

    pub(super) fn apply(&mut self, entry: &Entry<G>) -> Result<(), ReplayFault> {
        let impossible = |why: String| Err(ReplayFault::Impossible(why));
        match entry {
            _ if self.ending.is_some() => return impossible("this comes after the ending".into()),
            Entry::Join { player, entrant } => {
                self.game.join(entrant)?;
                self.players.push(player.clone());
            }
            Entry::Leave(seat) => {
                self.game.leave(*seat)?;
                self.players.remove(seat.0);
            }
            Entry::Turn(_) if self.game.end().is_some() => {
                return impossible(format!("the game was over after turn {}", self.game.turn()));
            }
            Entry::Turn(actions) if actions.len() != self.game.seats() => {
                let (actions, seats) = (actions.len(), self.game.seats());
                return impossible(format!("this turn has {actions} actions for {seats} players"));
            }
            Entry::Turn(actions) => self.game.step(actions),
            Entry::End(ending) => self.ending = Some(ending.clone()),
        }
        Ok(())
    }

    /// Whether the ending, if there is one, is that of the game.
    pub(super) fn ends_as_recorded(&self) -> bool {
        self.ending.as_ref().is_none_or(|ending| {
            let scores = (0..).map_while(|seat| self.game.piece(Seat(seat))).map(|it| it.score);
            ending.turns == self.game.turn()
                && scores.eq(ending.scores.iter().copied())
                // With no world, an agent that halts on the last turn has the last word.
&& self.game.end().is_none_or(|reason| reason == ending.reason || !G::HAS_WORLD)
        })
    }

    /// The check of a line that has just been applied. Spacing and the order of keys do not count.
    pub(super) fn check(&mut self, mut line: Value) -> String {
        line.sort_all_objects();
        self.crc.update(line.to_string().as_bytes());
        for piece in (0..).map_while(|seat| self.game.piece(Seat(seat))) {
            let at = piece.position.unwrap_or_default();
            for number in [piece.score, at.x.into(), at.y.into()] {
                self.crc.update(&number.to_le_bytes());
            }
        }
        format!("{:08x}", self.crc.clone().finalize())
    }
}
