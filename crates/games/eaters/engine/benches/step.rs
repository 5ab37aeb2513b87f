//! The cost of [`World::step`]: `cargo bench -p eaters-engine --bench step [-- EATERS]`.
//!
//! Under callgrind, `--toggle-collect='*play_turns*'` counts the steps and nothing else.

use std::{hint::black_box, time::Instant};

use eaters_engine::{Action, Map, Newcomer, Rules, Seed, Stream, World, players::Builtin};

const GAMES: u64 = 200;

/// A fresh world, and the turns that greedy players would play in it.
fn rehearse(seed: Seed, eaters: usize) -> (World, Vec<Vec<Action>>) {
    let mut world = World::new(&Map::default(), Rules::default().with_turns(200), seed);
    let mut players: Vec<_> = (0..eaters)
        .map(|_| world.add_eater(Newcomer::default()).expect("at most seven eaters"))
        .map(|color| Builtin::Greedy.player(seed.dice(Stream::Player(color))))
        .collect();
    let fresh = world.clone();
    let mut turns = Vec::new();
    while !world.is_over() {
        let actions: Vec<_> = world.views().zip(&mut players).map(|(v, p)| p.act(&v)).collect();
        world.step(&actions);
        turns.push(actions);
    }
    (fresh, turns)
}

#[inline(never)]
fn play_turns(world: &mut World, turns: &[Vec<Action>]) {
    for actions in turns {
        black_box(&mut *world).step(actions);
    }
}

fn main() {
    let eaters = std::env::args().find_map(|arg| arg.parse().ok()).unwrap_or(1);
    let mut games: Vec<_> = (0..GAMES).map(|seed| rehearse(Seed(seed), eaters)).collect();
    let eater_turns: usize = games.iter().map(|(_, turns)| turns.len() * eaters).sum();
    let start = Instant::now();
    for (world, turns) in &mut games {
        play_turns(world, turns);
    }
    let each = start.elapsed().as_nanos() as f64 / eater_turns as f64;
    println!("{eater_turns} eater-turns, {each:.1} ns each");
}
