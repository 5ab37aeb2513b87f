//! Java Eaters' `.cnf` files.

mod paths;
mod players;

use std::num::NonZeroU32;

use eaters_engine::{Ending, FoodRule, Map, Rules, Seed, Vision};

pub use self::players::{Controller, PlayerConfig};
use crate::{
    error::FileError,
    files::Source,
    java::settings::{Settings, fallbacks},
};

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

/// Keys of Java Eaters that have no effect here, and why.
const INERT: [(&[&str], &str); 5] = [
    (
        &["general.headless", "general.cycle_time_slice", "general.preferences_file"],
        "there is no window to set up",
    ),
    (&["general.force_human"], "no keyboard overrides an agent"),
    (
        &["soar.spawn_debuggers", "soar.port", "soar.remote", "soar.optimized"],
        "a config neither starts a debugger nor opens or joins a port",
    ),
    (&["soar.soar_print", "soar.max_memory_usage"], "a config does not change Soar's settings"),
    (
        &[
            "terminals.fuel_remaining",
            "terminals.passenger_delivered",
            "terminals.passenger_pick_up",
        ],
        "it belongs to another game",
    ),
];

pub(crate) fn read(source: &Source<'_>, map: Option<Map>) -> Result<Config, FileError> {
    let settings = Settings::parse(source)?;
    if let Some(game) = settings.get("general.game").map(|game| game.word()).transpose()?
        && !game.text.eq_ignore_ascii_case("eaters")
    {
        return Err(game.error(format!("this config is for `{}`, not for eaters", game.text)));
    }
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

    // Java's seeds are signed, and a negative one keeps its bits.
    let seed = settings.number("general.seed", i128::from(i64::MIN)..=u64::MAX.into())?;
    let config = Config {
        rules: rules(&settings)?,
        seed: seed.map(|seed| Seed(seed as u64)),
        runs: positive(&settings, "general.runs")?,
        players: players::read(&settings, &map)?,
        map,
        map_name,
    };
    settings.warn_of_unused(|key| inert(key).or_else(|| players::inactive(&settings, key)));
    Ok(config)
}

fn inert(key: &str) -> Option<String> {
    if key.starts_with("clients.") {
        return Some("a config starts no other programs".to_owned());
    }
    let is_meant = |known: &&str| fallbacks(known).any(|spelling| spelling == key);
    INERT.iter().find(|(keys, _)| keys.iter().any(is_meant)).map(|&(_, reason)| reason.to_owned())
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

/// A number that is off unless it is above 0.
fn positive(settings: &Settings<'_>, key: &str) -> Result<Option<NonZeroU32>, FileError> {
    let number = settings.number(key, i32::MIN..=i32::MAX)?;
    Ok(number.and_then(|number| NonZeroU32::new(number.try_into().ok()?)))
}

fn probability(settings: &Settings<'_>, key: &str) -> Result<Option<f64>, FileError> {
    let Some(setting) = settings.get(key) else { return Ok(None) };
    let text = setting.word()?.text;
    let chance = text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
    chance.map(Some).ok_or_else(|| setting.error(format!("`{text}` is not a number from 0 to 1")))
}
