//! Reading the games recorded from Java TankSoar, in `tests/golden`. The link's tests use this too.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use tanksoar_engine::{Action, Color, Draws, Hit, Map, Newcomer, Position, Rules, Seed, World};

pub(crate) fn cases() -> Vec<Value> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../tests/golden/tanksoar.jsonl.gz");
    let lines = BufReader::new(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()));
    lines.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// A list that may be left out.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn position(thing: &Value) -> Position {
    read(&json!([thing["x"], thing["y"]]))
}

fn rules(config: &Value) -> Rules {
    let mut rules = Rules { turns: None, winning_score: None, ..Rules::default() };
    for (key, value) in config.as_object().unwrap() {
        match key.as_str() {
            "tanksoar.max_missiles" => rules.missiles = read(value),
            "tanksoar.max_health" => rules.max_health = read(value),
            "tanksoar.max_energy" => rules.max_energy = read(value),
            "tanksoar.collision_penalty" => rules.collision_health = read(value),
            "tanksoar.shield_energy_usage" => rules.shield_energy = read(value),
            "tanksoar.max_missile_packs" => rules.packs = read(value),
            "tanksoar.missile_pack_respawn_chance" => rules.pack_chance = read(value),
            "tanksoar.missile_hit_award" => rules.hit_award = read(value),
            "tanksoar.missile_hit_penalty" => rules.hit_penalty = read(value),
            "tanksoar.frag_award" => rules.kill_award = read(value),
            "tanksoar.frag_penalty" => rules.death_penalty = read(value),
            "tanksoar.max_sound_distance" => rules.sound_distance = read(value),
            "tanksoar.missile_reset_threshold" => rules.stalemate_turns = read(value),
            "terminals.max_updates" => rules.turns = read(value),
            "terminals.winning_score" => rules.winning_score = read(value),
            "general.default_points" | "terminals.agent_command" => {}
            other => panic!("unknown key {other}"),
        }
    }
    rules
}

/// The world before the first turn.
pub(crate) fn start(case: &Value) -> World {
    let map: Map = read(&case["board"]);
    let mut world = World::new(&map, rules(&case["config"]), Seed(0)).unwrap();
    for tank in list(&case["tanks"]) {
        let newcomer = Newcomer {
            color: read(&tank["name"]),
            position: Some(position(tank)),
            facing: read(&tank["facing"]),
            score: read(&tank["score"]),
            health: read(&tank["health"]),
            energy: read(&tank["energy"]),
            missiles: read(&tank["missiles"]),
            ..Newcomer::default()
        };
        world.add_tank(newcomer).unwrap();
    }
    break_ties(&mut world, case);
    world
}

/// Plays a turn, with the choices that chance made in the recording.
pub(crate) fn step(world: &mut World, actions: &[Action], turn: &Value) {
    let mut draws = Draws { pack: read(&turn["pack_spawned"]), ..Draws::default() };
    for (tank, recorded) in world.tanks().iter().zip(list(&turn["tanks"])) {
        if !recorded["respawned"].is_null() {
            draws.respawns.push((tank.color(), position(recorded), read(&recorded["facing"])));
        }
    }
    let hit = |hit: &Value| Hit { tank: read(&hit["tank"]), owner: read(&hit["owner"]) };
    draws.hits = list(&turn["hits"]).iter().map(hit).collect();
    world.step_with_draws(actions, &draws);
    break_ties(world, turn);
}

fn break_ties(world: &mut World, moment: &Value) {
    let colors: Vec<Color> = world.tanks().iter().map(|tank| tank.color()).collect();
    for (color, recorded) in colors.into_iter().zip(list(&moment["tanks"])) {
        if !recorded["smell_tie"].is_null() {
            world.break_smell_tie(color, read(&recorded["smell"][0]));
        }
    }
}
