//! The rules, on drawn boards, generated boards and games recorded from Java TankSoar.

mod golden;
mod maps;
mod properties;
mod recorded;
mod rules;

use tanksoar_engine::{Action, Map, Newcomer, Rules, Seed, World};

fn endless() -> Rules {
    Rules { turns: None, winning_score: None, ..Rules::default() }
}

/// A game with a tank on each of the map's starts.
fn game_on(drawing: &str, rules: Rules, seed: u64) -> World {
    let map: Map = drawing.parse().unwrap();
    let mut world = World::new(&map, rules, Seed(seed)).unwrap();
    for _ in map.starts() {
        world.add_tank(Newcomer::default()).unwrap();
    }
    world
}

/// Plays a turn, given each tank's action as text.
fn play(world: &mut World, actions: &[&str]) {
    let actions: Vec<Action> = actions.iter().map(|action| action.parse().unwrap()).collect();
    world.step(&actions);
}
