//! The rules, on drawn boards, generated boards and games recorded from Java Eaters.

mod boxes;
mod collisions;
mod endings;
mod golden;
mod joining;
mod maps;
mod moves;
mod players;
mod properties;
mod seeds;
mod views;

use eaters_engine::{Action, Ending, Map, Newcomer, Points, Rules, Seed, World};

fn endless() -> Rules {
    let mut rules = Rules::default();
    rules.ending = Ending::NEVER;
    rules
}

/// A game with an eater on each of the map's start cells.
fn game_on(map: &Map, rules: Rules, seed: u64) -> World {
    let mut world = World::new(map, rules, Seed(seed));
    for _ in &map.starts {
        world.add_eater(Newcomer::default()).unwrap();
    }
    world
}

/// An endless game on a drawing.
fn game(drawing: &str) -> World {
    game_on(&drawing.parse().unwrap(), endless(), 1)
}

/// Plays turns that are set apart by spaces. Commas set apart the eaters' actions in a turn.
fn play(world: &mut World, turns: &str) {
    for turn in turns.split_whitespace() {
        let actions: Vec<Action> = turn.split(',').map(|word| word.parse().unwrap()).collect();
        world.step(&actions);
    }
}

fn scores(world: &World) -> Vec<Points> {
    world.eaters().iter().map(|eater| eater.score()).collect()
}

/// The board, with a slash between its rows, and the scores after `turns` on a drawing.
fn after(drawing: &str, turns: &str) -> (String, Vec<Points>) {
    let mut world = game(&drawing.replace('/', "\n"));
    play(&mut world, turns);
    (world.to_string().trim_end().replace('\n', "/"), scores(&world))
}

#[track_caller]
fn check(drawing: &str, turns: &str, expected: &str, expected_scores: &[Points]) {
    assert_eq!(after(drawing, turns), (expected.to_owned(), expected_scores.to_vec()));
}
