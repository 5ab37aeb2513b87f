//! Taking a game up in the middle.

use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use super::{Missile, TooFewCells, World};
use crate::{map::Map, rules::Rules};

/// What a game in progress has, beside its board and its tanks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Midgame {
    /// The missiles in flight, oldest first.
    pub missiles: Vec<Missile>,
    /// How far the game has come towards a stalemate.
    pub turns_without_shot: u32,
}

impl World {
    /// A game with no tanks yet that goes on from the middle of another. No pack is added to the
    /// map at the start.
    ///
    /// # Errors
    /// If the map has no room for the chargers, the packs and a tank.
    pub fn resume(
        map: &Map,
        rules: Rules,
        seed: Seed,
        midgame: &Midgame,
    ) -> Result<Self, TooFewCells> {
        let mut world = Self::bare(map, rules, seed)?;
        world.place_missing_objects(0);
        world.missiles = midgame
            .missiles
            .iter()
            .map(|missile| Missile { from: missile.position, ..*missile })
            .collect();
        world.turns_without_shot = midgame.turns_without_shot;
        Ok(world)
    }

    /// What [`resume`](Self::resume) needs of this game.
    pub fn midgame(&self) -> Midgame {
        Midgame { missiles: self.missiles.clone(), turns_without_shot: self.turns_without_shot }
    }
}
