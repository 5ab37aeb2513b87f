//! What a game of Eaters starts from: maps, and the configs of Java Eaters.

use std::path::Path;

use eaters_engine::{Direction, DrawingError, Ending, Map, Newcomer, Rules, Seed};
use eaters_files::MapSource;
use eaters_formats::{BuiltinMap, Controller, Loader, PlayerConfig};
use eaters_game::{Config, ConfigPlayer, Control, GameSetup, MapInfo, SetupError, with_files};
use serde::{Deserialize, Serialize};

use crate::{bots::EaterBot, game::Eaters};

/// The map and rules of a game. The default is the tutorial's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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

impl GameSetup<Eaters> for Setup {
    fn limit_turns(&mut self, turns: Option<u32>) {
        self.rules.ending.turns = turns;
    }

    fn can_end(&self) -> bool {
        self.rules.ending != Ending::NEVER
    }

    fn resolve(&self, seed: Seed) -> Self {
        let mut map = Map::from(self.map.generate(seed));
        map.starts.clone_from(&self.map.starts);
        Self::new(map, self.rules)
    }

    fn maps() -> Vec<MapInfo> {
        let info = |map: &BuiltinMap| {
            let board = map.map().board;
            let any = if map.is_resizable() { " or any" } else { "" };
            let size = format!("{}x{}{any}", board.width() - 2, board.height() - 2);
            MapInfo { name: map.name(), description: map.description(), size: Some(size) }
        };
        BuiltinMap::ALL.iter().map(info).collect()
    }

    fn with_map(&self, map: &MapSource) -> Result<Self, SetupError> {
        Ok(Self::new(with_files(|files| Loader::of(files).map_from(map))?, self.rules))
    }

    fn with_drawing(&self, drawing: &str) -> Result<Self, SetupError> {
        let map = drawing.parse().map_err(|error: DrawingError| SetupError::Drawing {
            line: error.line,
            column: Some(error.column),
            cause: error.fault.to_string(),
        })?;
        Ok(Self::new(map, self.rules))
    }

    fn read_config(file: &Path, map: Option<&MapSource>) -> Result<Config<Eaters>, SetupError> {
        let config = with_files(|files| {
            let mut loader = Loader::of(files);
            match map {
                Some(map) => loader.map_from(map).and_then(|map| loader.config_on(file, map)),
                None => loader.config(file),
            }
        })?;
        Ok(Config {
            setup: Self::new(config.map, config.rules),
            map_name: config.map_name,
            seed: config.seed,
            games: config.runs,
            players: config.players.into_iter().map(player).collect(),
        })
    }

    fn start_options(facing: Option<Direction>, score: i64) -> Newcomer {
        let mut newcomer = Newcomer::default().with_score(score);
        newcomer.facing = facing;
        newcomer
    }

    fn player_name(newcomer: &mut Newcomer) -> Option<&mut Option<String>> {
        Some(&mut newcomer.name)
    }
}

fn player(config: PlayerConfig) -> ConfigPlayer<Eaters> {
    let control = match config.controller {
        Controller::Productions(path) => Control::Agent(path),
        Controller::Script { path, actions } => Control::Script(path, EaterBot::Script(actions)),
        Controller::Human => Control::Human,
    };
    ConfigPlayer {
        control,
        start_options: config.eater,
        shutdown_commands: config.shutdown_commands,
    }
}
