//! What a game of TankSoar starts from.

use std::path::Path;

use eaters_files::MapSource;
use eaters_game::{BoardError, Config, GameSetup, MapInfo, SetupError, with_files};
use serde::{Deserialize, Serialize};
use tanksoar_engine::{Direction, DrawingError, Map, Midgame, Newcomer, Rules};

use crate::{config, game::TankSoar, maps};

/// The map and rules of a game. The default is the tutorial's rules on the map `outpost`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The map.
    pub map: Map,
    /// The rules.
    pub rules: Rules,
    /// What else there is, if the game is taken up in the middle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub midgame: Option<Midgame>,
}

impl Setup {
    /// A game of these rules on this map.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self { map, rules, midgame: None }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(maps::BUILT_IN[0].map(), Rules::default())
    }
}

impl GameSetup<TankSoar> for Setup {
    fn limit_turns(&mut self, turns: Option<u32>) {
        self.rules.turns = turns;
    }

    fn can_end(&self) -> bool {
        self.rules.turns.is_some() || self.rules.winning_score.is_some()
    }

    fn maps() -> Vec<MapInfo> {
        let info = |map: &maps::BuiltIn| MapInfo {
            name: map.name,
            description: map.description,
            size: None,
        };
        maps::BUILT_IN.iter().map(info).collect()
    }

    fn with_map(&self, map: &MapSource) -> Result<Self, SetupError> {
        let rules = maps::without_object_rules(self.rules);
        Ok(with_files(|files| maps::load(files, map, rules))?)
    }

    fn with_drawing(&self, drawing: &str) -> Result<Self, SetupError> {
        let map = drawing.parse().map_err(|error: DrawingError| SetupError::Drawing {
            line: error.line,
            column: Some(error.column),
            cause: error.fault.to_string(),
        })?;
        let rules = maps::without_object_rules(self.rules);
        Ok(maps::with_room(map, rules).map_err(BoardError::new)?)
    }

    fn read_config(file: &Path, map: Option<&MapSource>) -> Result<Config<TankSoar>, SetupError> {
        Ok(with_files(|files| config::read(files, file, map))?)
    }

    fn start_options(facing: Option<Direction>, score: i64) -> Newcomer {
        Newcomer { facing, score, ..Newcomer::default() }
    }

    fn player_name(newcomer: &mut Newcomer) -> Option<&mut Option<String>> {
        Some(&mut newcomer.name)
    }
}
