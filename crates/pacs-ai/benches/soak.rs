//! Checks the tracker against the truth on a million updates of random and chaotic play.

#[path = "../tests/ai/chaos.rs"]
mod chaos;

use pacs_ai::{Effort, Scorecard};
use pacs_engine::Game;

use crate::chaos::{mark_wild_game, random, small_game};

fn crowded(seed: u64) -> Game {
    let size = (3 + seed as usize % 4, 3 + seed as usize / 4 % 5);
    small_game(&mut random(seed), size, 1 + seed as usize / 20 % 5)
}

fn official(seed: u64) -> Game {
    Game::from_seed(seed.cast_signed())
}

fn main() {
    let mut seed = 1_000_000;
    // A low effort costs less, and merges worlds far more often.
    for (name, board, effort, updates) in [
        ("crowded boards", crowded as fn(u64) -> Game, Effort::Percent(1), 300_000),
        ("crowded boards", crowded, Effort::Full, 300_000),
        ("official maps", official, Effort::Percent(3), 350_000),
        ("official maps", official, Effort::Full, 50_000),
    ] {
        let mut total = Scorecard::default();
        while total.updates < updates {
            seed += 1;
            total += &mark_wild_game(board(seed), seed, 200, effort);
            assert_eq!(total.unsound, 0, "{name}, {effort:?}, seed {seed}");
        }
        println!("{name}, {effort:?}: {total}");
    }
}
