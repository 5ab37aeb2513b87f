//! The built-in players' scores and speed: `cargo bench -p eaters-engine --bench players [-- SEED]`.

use std::time::Instant;

use eaters_engine::{Map, Newcomer, Points, Rules, Seed, Stream, World, players::Builtin};

const GAMES: u64 = 300;

fn score(builtin: Builtin, seed: Seed) -> Points {
    let mut world = World::new(&Map::default(), Rules::default().with_turns(200), seed);
    let color = world.add_eater(Newcomer::default()).expect("the board has room");
    let mut player = builtin.player(seed.dice(Stream::Player(color)));
    while !world.is_over() {
        let view = world.view(color).expect("the eater is on the board");
        world.step(&[player.act(&view)]);
    }
    world.eaters()[0].score()
}

fn main() {
    let first = std::env::args().find_map(|arg| arg.parse().ok()).unwrap_or(0);
    for &builtin in Builtin::ALL {
        let start = Instant::now();
        let total: Points = (first..first + GAMES).map(|seed| score(builtin, Seed(seed))).sum();
        let (mean, each) = (total as f64 / GAMES as f64, start.elapsed() / GAMES as u32);
        println!("{builtin:8} mean {mean:6.1} over {GAMES} games of 200 turns, {each:.1?} a game");
    }
}
