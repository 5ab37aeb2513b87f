//! The little that the lab must know of each game.

mod eaters;
mod pacs;

use std::{collections::HashMap, path::Path};

use eaters_arena::Seat;
use eaters_engine::Seed;
use eaters_render::film::{Stage, Subject};
use serde_json::Value;
use soar_sml::{Agent, Identifier};

use crate::error::Result;

/// A game that the lab can host. Its members are the lab's own business, and may change.
pub trait Playable: Subject {
    /// Whether players come and go during a game. If not, all seats are always taken.
    #[doc(hidden)]
    const OPEN_SEATS: bool;
    /// Whether Step is one of Soar's decisions, rather than a turn.
    #[doc(hidden)]
    const STEPS_BY_DECISION: bool;

    /// Whatever follows a game to work out its players' beliefs.
    #[doc(hidden)]
    type Trackers: Default + Send;

    /// The names and descriptions of the built-in maps.
    #[doc(hidden)]
    fn maps() -> Vec<(&'static str, &'static str)>;

    /// The set-up on another map, which is a built-in one's name or else a file.
    #[doc(hidden)]
    fn on_map(setup: &Self::Setup, map: &Path) -> Result<Self::Setup>;

    /// The set-up on a drawn map.
    #[doc(hidden)]
    fn on_drawing(setup: &Self::Setup, drawing: &str) -> Result<Self::Setup>;

    /// How the letters of a drawn map look, if the page can edit one.
    #[doc(hidden)]
    fn palette() -> Option<Stage> {
        None
    }

    /// The inverse of [`Game::seed_text`](eaters_arena::Game::seed_text).
    #[doc(hidden)]
    fn parse_seed(text: &str) -> Option<Seed>;

    /// Settles what the game would choose for an entrant, so that it is the same after a reset.
    #[doc(hidden)]
    fn pin(&self, _entrant: &mut Self::Entrant) {}

    /// The objects on an agent's input link that stand for cells, though they have no `^x` and `^y`.
    #[doc(hidden)]
    fn linked_cells(&self, _: Seat, _: &Agent) -> Result<HashMap<Identifier, [i64; 2]>> {
        Ok(HashMap::new())
    }

    /// The board and the other keys of a scenario's case that starts a player from this position.
    #[doc(hidden)]
    fn as_case(&self, seat: Seat) -> Result<(String, toml::Table)>;

    /// What a player could believe after a turn, in a game with fog.
    #[doc(hidden)]
    fn belief(
        _: &mut Self::Trackers,
        _: Seat,
        _turn: u32,
        _game_after: impl Fn(u32) -> Result<Self>,
    ) -> Result<Option<Value>> {
        Ok(None)
    }
}
