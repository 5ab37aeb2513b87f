//! What a world's game starts from.

use std::path::Path;

use eaters_game::{Game, GameSetup, SetupError, WorldProgram};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    answer::{Reply, Shared},
    game::World,
};

pub(crate) const COMMAND_PREFIX: &str = "cmd:";
pub(crate) const GYM_PREFIX: &str = "gym:";

/// A world's program, and what it is told to start from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// A replay has no program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    program: Option<WorldProgram>,
    pub(crate) settings: Map<String, Value>,
    pub(crate) turns: Option<u32>,
    /// What came of the reset, once there has been one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reset: Option<Shared<Reply>>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { program: None, settings: Map::new(), turns: Some(World::INFO.turns), reset: None }
    }
}

impl GameSetup<World> for Setup {
    fn limit_turns(&mut self, turns: Option<u32>) {
        self.turns = turns;
    }

    fn resolve(&self, _: Seed) -> Self {
        Self { program: None, ..self.clone() }
    }

    fn named(word: &str, folder: &Path) -> Result<Self, SetupError> {
        let program = WorldProgram::new(word, &command_line(word)?, folder);
        Ok(Self { program: Some(program), ..Self::default() })
    }

    fn program(&self) -> Option<&WorldProgram> {
        self.program.as_ref()
    }
}

/// The line for the shell that starts the world which a word names.
fn command_line(word: &str) -> Result<String, SetupError> {
    let Some(name) = word.strip_prefix(GYM_PREFIX) else {
        let line = word.strip_prefix(COMMAND_PREFIX).filter(|line| !line.trim().is_empty());
        return line.map(str::to_owned).ok_or(SetupError::NoProgram(
            "give the world's command line, as in \"cmd:python3 world.py\"",
        ));
    };
    // No shell gives any of these a meaning.
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:".contains(character);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        return Err(SetupError::NoProgram(
            "give the name of a Gymnasium environment, as in gym:FrozenLake-v1",
        ));
    }
    Ok(format!("python3 -m eaters.gym_world {name}"))
}
