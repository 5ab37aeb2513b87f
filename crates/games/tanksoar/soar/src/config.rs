//! Java TankSoar's `.cnf` files.

use std::{num::NonZeroU32, path::Path};

use eaters_files::{
    FileError, Files, MapSource,
    java::{self, Common, PlayerEntry, Seating, Settings, Start, Word, positive},
};
use eaters_game::{Config, ConfigPlayer, Control, Game};
use tanksoar_engine::{Cell, Newcomer, Rules};

use crate::{
    game::TankSoar,
    maps::{self, BUILT_IN, BuiltIn},
    setup::Setup,
};

/// The file name of the map that the config which comes with Java TankSoar expects.
const STOCK_MAP: &str = "default.txt";

pub(crate) fn read(
    files: &Files,
    file: &Path,
    map: Option<&MapSource>,
) -> Result<Config<TankSoar>, FileError> {
    let source = files.read(file)?;
    let settings = java::parse_config(&source, TankSoar::INFO.name)?;
    let rules = rules(&settings)?;
    let (setup, map_name) = match map {
        Some(map) => {
            settings.get("general.map");
            (maps::load(files, map, rules)?, None)
        }
        None => {
            let name = settings.require("general.map", BUILT_IN[0].name)?.word()?;
            named_map(&settings, &name, rules).map(|(setup, name)| (setup, Some(name)))?
        }
    };
    let board = setup.map.board();
    let seating = Seating {
        a_player: "a tank",
        size: (board.width(), board.height()),
        obstacles: "a wall, a charger, a missile pack",
        is_taken: &|at| board.get(at) != Cell::Floor,
        has_scripts: false,
    };
    let Common { seed, runs, players } = Common::read(&settings, &seating)?;
    let players =
        players.into_iter().map(|entry| player(&settings, entry)).collect::<Result<_, _>>()?;
    for key in ["agent_command", "points_remaining", "food_remaining", "unopened_boxes"] {
        if let Some(setting) = settings.get(&format!("terminals.{key}")) {
            setting.warn(format!("`{}` does nothing: it cannot end a game of tanks", setting.key));
        }
    }
    java::warn_of_unused_keys(&settings);
    Ok(Config { setup, map_name, seed, games: runs, players })
}

/// The game on the map that a config names, and what to call that.
fn named_map(
    config: &Settings<'_>,
    name: &Word<'_>,
    rules: Rules,
) -> Result<(Setup, String), FileError> {
    let built_in = match (BuiltIn::named(&name.text), java::find(config.source, name)) {
        (Some(built_in), _) => built_in,
        (None, Ok(path)) => {
            return Ok((
                maps::read(&config.source.open(&path)?, rules)?,
                path.display().to_string(),
            ));
        }
        (None, Err(missing)) if Path::new(&*name.text).ends_with(STOCK_MAP) => {
            name.warn(format!("{}, so the map `{}` is used", missing.cause(), BUILT_IN[0].name));
            &BUILT_IN[0]
        }
        (None, Err(missing)) => return Err(missing),
    };
    let setup = maps::with_room(built_in.map(), rules).map_err(|cause| name.error(cause))?;
    Ok((setup, built_in.name.to_owned()))
}

fn rules(settings: &Settings<'_>) -> Result<Rules, FileError> {
    let mut rules = Rules::default();
    for (key, least, value) in [
        ("max_missiles", 0, &mut rules.missiles),
        ("max_health", 1, &mut rules.max_health),
        ("max_energy", 0, &mut rules.max_energy),
        ("max_missile_packs", 0, &mut rules.packs),
        ("missile_pack_respawn_chance", 0, &mut rules.pack_chance),
        ("max_sound_distance", 0, &mut rules.sound_distance),
        ("missile_reset_threshold", 0, &mut rules.stalemate_turns),
    ] {
        *value =
            settings.number(&format!("tanksoar.{key}"), least..=i32::MAX as u32)?.unwrap_or(*value);
    }
    for (key, value) in [
        ("collision_penalty", &mut rules.collision_health),
        ("shield_energy_usage", &mut rules.shield_energy),
        ("missile_hit_award", &mut rules.hit_award),
        ("missile_hit_penalty", &mut rules.hit_penalty),
        ("frag_award", &mut rules.kill_award),
        ("frag_penalty", &mut rules.death_penalty),
    ] {
        *value =
            settings.number(&format!("tanksoar.{key}"), i32::MIN..=i32::MAX)?.unwrap_or(*value);
    }
    let [turns, score] = ["terminals.max_updates", "terminals.winning_score"];
    if settings.get(turns).or(settings.get(score)).is_some() {
        rules.turns = positive(settings, turns)?.map(NonZeroU32::get);
        rules.winning_score = positive(settings, score)?.map(|least| least.get().into());
    }
    Ok(rules)
}

fn player(
    settings: &Settings<'_>,
    entry: PlayerEntry,
) -> Result<ConfigPlayer<TankSoar>, FileError> {
    let amount = |key| {
        let amount = positive(settings, &format!("players.{}.{key}", entry.id))?;
        Ok::<_, FileError>(amount.map(NonZeroU32::get))
    };
    let Start { name, color, position, facing, score } = entry.start;
    let start_options = Newcomer {
        name,
        color,
        position,
        facing,
        score,
        health: amount("health")?,
        energy: amount("energy")?,
        missiles: amount("missiles")?,
        ..Newcomer::default()
    };
    let control = match entry.control {
        java::Control::Productions(path) => Control::Agent(path),
        java::Control::Script(_) | java::Control::Human => Control::Human,
    };
    Ok(ConfigPlayer { control, start_options, shutdown_commands: entry.shutdown_commands })
}
