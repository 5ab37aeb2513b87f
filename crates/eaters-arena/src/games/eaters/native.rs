//! The eaters that are not Soar agents.

use eaters_engine::{Action, Player, World, players::Builtin};
use serde::{Deserialize, Serialize};

use crate::game::{Bot, Seat};

/// An eater that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Native {
    /// One of the engine's players.
    Builtin(Builtin),
    /// A list of actions, one a turn.
    Script(Vec<Action>),
}

impl Bot<World> for Box<dyn Player> {
    fn act(&mut self, world: &World, seat: Seat) -> Action {
        world.views().nth(seat.0).map(|view| self.as_mut().act(&view)).unwrap_or_default()
    }
}
