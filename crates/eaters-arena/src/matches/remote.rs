//! Seats whose agents are in other processes, each with its own copy of the match.

use std::rc::Rc;

use eaters_game::Seat;
use serde::{Deserialize, Serialize};

use super::{Match, participant::Controller};
use crate::{error::PlayError, games::AnyAction, player::Player};

/// What an agent in another process does in the coming turn.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Move {
    /// Its action, unless none of its commands was carried out.
    pub(super) action: Option<AnyAction>,
    /// Whether it has neither halted nor been halted.
    pub(super) is_running: bool,
}

/// Sends an agent's move, and gets what every seat did, unless the game is over.
pub(crate) type Exchange = Box<dyn FnMut(Move) -> Option<Vec<AnyAction>>>;

/// Gives a match the next moves of its agents in other processes.
pub(crate) type AfterTurn = Rc<dyn Fn(&mut Match) -> Result<(), PlayError>>;

/// How a copy of a match that plays one seat keeps in step with the referee's.
pub(super) struct Replica {
    pub(super) exchange: Exchange,
    /// The number of Soar agents in earlier seats, which gives its own a random stream of its own.
    pub(super) index: u64,
    /// Whether the referee has said that no player can act.
    pub(super) is_dismissed: bool,
}

impl Match {
    /// Makes this match the copy that plays the game's Soar agent with this index.
    pub(crate) fn into_replica(self, index: u64, exchange: Exchange) -> Self {
        Self { replica: Some(Replica { exchange, index, is_dismissed: false }), ..self }
    }

    /// Seats a player whose moves are made elsewhere, as those of [`Opponents`](crate::Opponents) are.
    pub fn join_remote(&mut self, player: Player) -> Result<Seat, PlayError> {
        let game = self.joined_by(&player)?;
        self.add(game, player, Controller::Remote(Move { action: None, is_running: true }))
    }

    pub(crate) fn after_each_turn(&mut self, ask_moves: AfterTurn) {
        self.after_turn = Some(ask_moves);
    }

    pub(crate) fn set_move(&mut self, seat: Seat, next: Move) {
        if let Some(participant) = self.participants.get_mut(seat.0) {
            participant.controller = Controller::Remote(next);
        }
    }

    /// In a replica, swaps its agent's action for those of all the seats. Says whether to play them.
    pub(super) fn exchange_actions(&mut self) -> bool {
        let Some(replica) = &mut self.replica else { return true };
        let mut seats = self.participants.iter().zip(std::mem::take(&mut self.last_actions));
        let Some((own, action)) = seats.find(|(participant, _)| participant.soar().is_some())
        else {
            return false;
        };
        let has_acted = own.counts.last_active > self.game.turn();
        let next = Move { action: has_acted.then_some(action), is_running: own.is_running_agent() };
        match (replica.exchange)(next) {
            Some(actions) => self.last_actions = actions,
            None => replica.is_dismissed = true,
        }
        !replica.is_dismissed
    }
}
