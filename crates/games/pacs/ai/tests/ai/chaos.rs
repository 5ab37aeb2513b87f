//! Boards and play that make blocks, kills and odd orders common.

use pacs_ai::{Effort, Scorecard};
use pacs_engine::{Answer, Game, Kind, Maze, Order, Orders, Player, Point, Random, Seat};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// An opening on a mirrored board, which unlike official ones may have open rooms and sealed ones.
pub(crate) fn small_game(
    random: &mut impl Rng,
    (half, height): (usize, usize),
    pacs: usize,
) -> Game {
    let mut rows = vec![vec!['#'; 2 * half + 1]; height];
    let mut places = Vec::from_iter((0..height).flat_map(|y| (0..=half).map(move |x| (x, y))));
    places.shuffle(random);
    let mut pairs =
        Vec::from_iter("01234".chars().zip("abcde".chars()).take(pacs).chain([('*', '*')]));
    for (x, y) in places {
        let is_floor = random.random_bool(if x % 2 == 1 && y % 2 == 1 { 0.1 } else { 0.8 });
        let plain = if is_floor { ('.', '.') } else { ('#', '#') };
        let (ours, theirs) = pairs.pop_if(|_| x < half).unwrap_or(plain);
        let x = if random.random() { x } else { 2 * half - x };
        rows[y][x] = ours;
        rows[y][2 * half - x] = theirs;
    }
    Vec::from_iter(rows.into_iter().map(String::from_iter)).join("\n").parse().unwrap()
}

/// Orders that ignore the fog: they chase any pac or pellet, aim at walls, and waste abilities.
pub(crate) fn chaotic_orders(game: &Game, seat: Seat, random: &mut impl Rng) -> Orders {
    let (maze, state) = (game.maze(), game.state());
    let pacs = Vec::from_iter(state.living().iter().map(|key| state.pac(key).unwrap().cell));
    let step = |maze: &Maze, from, random: &mut dyn rand::RngCore| {
        *maze.neighbours(from).choose(random).unwrap_or(&from)
    };
    let orders = state.living().of(seat).iter().filter_map(|key| {
        let from = state.pac(key)?.cell;
        let target = match random.random_range(0..16) {
            0 => return None,
            1..4 => return Some((key.id(), Order::Speed)),
            4 => return Some((key.id(), Order::Switch(*Kind::ALL.choose(random)?))),
            5 => Point::new(
                random.random_range(0..maze.width()),
                random.random_range(0..maze.height()),
            ),
            6..9 => maze.point(*pacs.choose(random)?),
            9..11 => maze.point(step(maze, from, random)),
            11..13 => maze.point(step(maze, step(maze, from, random), random)),
            _ => maze.point(maze.flood(from).find(|&(cell, _)| state.pellets().contains(cell))?.0),
        };
        Some((key.id(), Order::Move(target)))
    });
    orders.collect()
}

/// Marks both seats over at most `turns` of a game. The seed makes each side random or chaotic.
pub(crate) fn mark_wild_game(start: Game, seed: u64, turns: usize, effort: Effort) -> Scorecard {
    let (mut game, mut random, mut wanderer) = (start.clone(), random(seed), Random::new(seed));
    let calm = Seat::BOTH.map(|_| random.random_bool(0.3));
    let answers = std::iter::repeat_with(|| {
        let answers = Seat::BOTH.map(|seat| {
            if calm[seat.index()] {
                Answer::from(wanderer.orders(game.maze(), &game.view(seat)))
            } else {
                chaotic_orders(&game, seat, &mut random).into()
            }
        });
        game.play(&answers);
        answers
    });
    let [mut card, other] = Scorecard::of_game(start, answers.take(turns), effort);
    card += &other;
    card
}
