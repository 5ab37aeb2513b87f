//! The eaters that are not Soar agents.

use std::path::Path;

use eaters_engine::{Action, Player, Stream, World, players::Builtin};
use eaters_formats::Loader;
use serde::{Deserialize, Serialize};

use crate::{
    error::{PlayError, PlayerError},
    game::{self, Bot, Seat},
};

/// An eater that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Native {
    /// One of the engine's players.
    Builtin(Builtin),
    /// A list of actions, one a turn.
    Script(Vec<Action>),
}

impl game::Native<World> for Native {
    fn names() -> Vec<&'static str> {
        Builtin::ALL.iter().map(|player| player.name()).collect()
    }

    fn parse(word: &str, folder: &Path) -> Option<Result<Self, PlayerError>> {
        let Some(file) = word.strip_prefix("script:") else {
            return word.parse().ok().map(Self::Builtin).map(Ok);
        };
        let mut loader = Loader::new();
        let script = loader.script(folder.join(file));
        loader.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        Some(script.map(Self::Script).map_err(|error| PlayerError::Unusable(error.to_string())))
    }

    fn bot(&self, world: &World, seat: Seat) -> Result<Box<dyn Bot<World>>, PlayError> {
        let color = world.eaters().get(seat.0).ok_or_else(|| seat.vacancy())?.color();
        Ok(match self {
            Self::Builtin(name) => Box::new(name.player(world.seed().dice(Stream::Player(color)))),
            Self::Script(actions) => Box::new(actions.clone().into_iter()),
        })
    }
}

impl Bot<World> for Box<dyn Player> {
    fn act(&mut self, world: &World, seat: Seat) -> Action {
        world.views().nth(seat.0).map(|view| self.as_mut().act(&view)).unwrap_or_default()
    }
}

impl Bot<World> for std::vec::IntoIter<Action> {
    fn act(&mut self, _: &World, _: Seat) -> Action {
        self.next().unwrap_or_default()
    }

    fn is_spent(&self) -> bool {
        self.len() == 0
    }
}
