//! Checks the tracker against the truth on a million updates of random and chaotic play.
//!
//! A number after `--` makes it check that percentage of them.

#[path = "../tests/ai/chaos.rs"]
mod chaos;

use pacs_ai::{Effort, Scorecard};
use pacs_engine::Game;

use crate::chaos::{mark_wild_game, random, small_game};

/// A name, and the opening for each seed.
type Boards = (&'static str, fn(u64) -> Game);

const CROWDED: Boards = ("crowded boards", crowded);
const OFFICIAL: Boards = ("official maps", official);

fn crowded(seed: u64) -> Game {
    let size = (3 + seed as usize % 4, 3 + seed as usize / 4 % 5);
    small_game(&mut random(seed), size, 1 + seed as usize / 20 % 5)
}

fn official(seed: u64) -> Game {
    Game::from_seed(seed.cast_signed())
}

/// Plays whole games, from the one after `seed`, until they hold this many updates.
fn soak(seed: &mut u64, (name, board): Boards, effort: Effort, updates: u64) {
    let mut total = Scorecard::default();
    while total.updates < updates {
        *seed += 1;
        total += &mark_wild_game(board(*seed), *seed, 200, effort);
        assert_eq!(total.unsound, 0, "{name}, {effort:?}, seed {seed}");
    }
    println!("{name}, {effort:?}: {total}");
}

fn main() {
    let percent: u64 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(100);
    let seed = &mut 0;
    soak(seed, CROWDED, Effort::Percent(10), 460 * percent);
    soak(seed, OFFICIAL, Effort::Full, 50 * percent);

    // A low effort costs less, and merges worlds far more often.
    let seed = &mut 1_000_000;
    soak(seed, CROWDED, Effort::Percent(1), 3000 * percent);
    soak(seed, CROWDED, Effort::Full, 3000 * percent);
    soak(seed, OFFICIAL, Effort::Percent(3), 3500 * percent);
}
