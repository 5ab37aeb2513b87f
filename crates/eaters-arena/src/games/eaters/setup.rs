//! What a game of Eaters starts from: maps, and the configs of Java Eaters.

use std::path::Path;

use eaters_engine::{Map, Rules, World};
use eaters_formats::{Controller, FileError, PlayerConfig};
use serde::{Deserialize, Serialize};

use super::Native;
use crate::{
    player::{Mind, Player},
    setup::{Config, load},
};

/// The map and rules of a game. The default is the tutorial's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The map.
    pub map: Map,
    /// The rules.
    pub rules: Rules,
}

impl Setup {
    /// A game of these rules on this map.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self { map, rules }
    }
}

pub(super) fn read_config(file: &Path, map: Option<&Path>) -> Result<Config<World>, FileError> {
    let config = load(|loader| match map {
        Some(map) => loader.map(map).and_then(|map| loader.config_on(file, map)),
        None => loader.config(file),
    })?;
    Ok(Config {
        setup: Setup::new(config.map, config.rules),
        map_name: config.map_name,
        seed: config.seed,
        games: config.runs,
        players: config.players.into_iter().map(player).collect(),
    })
}

fn player(config: PlayerConfig) -> Player<World> {
    let mut player = match config.controller {
        Controller::Productions(path) => Player::soar(path),
        Controller::Script { path, actions } => {
            Player::new(format!("script:{}", path.display()), Mind::Native(Native::Script(actions)))
        }
        Controller::Human => Player::new("human", Mind::Human),
    };
    player.entrant = config.eater;
    player.with_shutdown_commands(config.shutdown_commands)
}
