//! Java Eaters' `.cnf` files.

mod paths;
mod players;

use std::num::NonZeroU32;

use eaters_engine::{Ending, FoodRule, Map, Rules, Seed, Vision};

use eaters_files::{
    FileError, Source,
    java::{self, Common, Seating, Settings, positive},
};

pub use self::players::{Controller, PlayerConfig};

/// What a `.cnf` file asks for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// The map, with the file's odds if its walls are random.
    pub map: Map,
    /// The map's name or path, unless the caller gave the map.
    pub map_name: Option<String>,
    /// The rules. Their ending is [`Ending::NEVER`] if the file turns no condition on.
    pub rules: Rules,
    /// The seed, if the file gives one.
    pub seed: Option<Seed>,
    /// How many games to play, if the file says.
    pub runs: Option<NonZeroU32>,
    /// The active players, in the order listed. There may be none.
    pub players: Vec<PlayerConfig>,
}

pub(crate) fn read(source: &Source<'_>, map: Option<Map>) -> Result<Config, FileError> {
    let settings = java::parse_config(source, "eaters")?;
    let (mut map, map_name) = match map {
        Some(map) => {
            settings.get("general.map");
            (map, None)
        }
        None => {
            let name = settings.require("general.map", "random-walls")?.word()?;
            paths::map(source, &name).map(|(map, name)| (map, Some(name)))?
        }
    };
    let start = probability(&settings, "eaters.low_probability")?;
    let extend = probability(&settings, "eaters.high_probability")?;
    if let Some(odds) = &mut map.random_walls {
        odds.start = start.unwrap_or(odds.start);
        odds.extend = extend.unwrap_or(odds.extend);
    }

    let seating = Seating {
        a_player: "an eater",
        size: (map.board.width(), map.board.height()),
        obstacles: "a wall",
        is_taken: &|at| map.is_always_wall(at),
        has_scripts: true,
    };
    let rules = rules(&settings)?;
    let Common { seed, runs, players } = Common::read(&settings, &seating)?;
    java::warn_of_unused_keys(&settings);
    let players = players.into_iter().map(|entry| PlayerConfig::read(source, entry));
    Ok(Config { map, map_name, rules, seed, runs, players: players.collect::<Result<_, _>>()? })
}

fn rules(settings: &Settings<'_>) -> Result<Rules, FileError> {
    let mut rules = Rules::default();
    if let Some(vision) = settings.get("eaters.vision") {
        let radius = vision.word()?.number(0..=i64::from(Vision::MAX))?;
        rules.vision = radius.try_into().map_err(|cause| vision.error(cause))?;
    }
    let penalty = |key| settings.number(key, i32::MIN..=i32::MAX);
    rules.wall_penalty = penalty("eaters.wall_penalty")?.unwrap_or(rules.wall_penalty);
    rules.jump_penalty = penalty("eaters.jump_penalty")?.unwrap_or(rules.jump_penalty);

    let mut ending = Ending::NEVER;
    ending.turns = positive(settings, "terminals.max_updates")?.map(NonZeroU32::get);
    ending.winning_score = positive(settings, "terminals.winning_score")?.map(|n| n.get().into());
    ending.points_gone = settings.flag("terminals.points_remaining")?;
    ending.boxes_open = settings.flag("terminals.unopened_boxes")?;
    ending.stop_sim = settings.flag("terminals.agent_command")?;
    if settings.flag("terminals.food_remaining")? {
        ending.food = FoodRule::End;
    }
    rules.ending = ending;
    Ok(rules)
}

fn probability(settings: &Settings<'_>, key: &str) -> Result<Option<f64>, FileError> {
    let Some(setting) = settings.get(key) else { return Ok(None) };
    let text = setting.word()?.text;
    let chance = text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
    chance.map(Some).ok_or_else(|| setting.error(format!("`{text}` is not a number from 0 to 1")))
}
