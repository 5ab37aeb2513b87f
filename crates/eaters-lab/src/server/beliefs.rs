//! Following a game with a player's tracker.

use std::collections::BTreeMap;

use eaters_arena::{AnyGame, AnyTracker, GameName};
use eaters_game::Seat;
use serde_json::Value;

use crate::error::InternalError;

/// The tracker of each player that has been asked about, and its belief after each turn so far.
#[derive(Default)]
pub(crate) struct Beliefs(BTreeMap<Seat, (AnyTracker, Vec<Value>)>);

impl Beliefs {
    /// What a player could believe after a turn, in a game with fog.
    pub(crate) fn after(
        &mut self,
        game: GameName,
        seat: Seat,
        turn: u32,
        game_after: impl Fn(u32) -> Result<AnyGame, InternalError>,
    ) -> Result<Option<Value>, InternalError> {
        let Some(fresh) = game.tracker(seat) else { return Ok(None) };
        let (tracker, beliefs) = self.0.entry(seat).or_insert((fresh, Vec::new()));
        for next in beliefs.len() as u32..=turn {
            beliefs.push(tracker(&game_after(next)?));
        }
        Ok(beliefs.get(turn as usize).cloned())
    }
}
