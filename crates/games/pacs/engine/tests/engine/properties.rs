//! What must hold in any game, however it is played.

use pacs_engine::{Events, Game, Greedy, InputReader, PacKey, Player, Random, Seat, State};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Ten pacs in a small ring, so that blocks and kills happen on most turns.
const CROWD: &str = "
    #########
    .0a*1.b2.
    #.#.#.#.#
    #c3.d*4e#
    #########";

fn check_turn(before: &State, events: &Events, game: &Game) {
    let after = game.state();
    let total = |s: &State| s.score(Seat::First) + s.score(Seat::Second) + s.points_left();
    assert_eq!(total(before), total(after), "a pellet was shared or lost");
    assert!(!after.living().is_empty(), "both players were wiped out");

    let mut living = before.living();
    let mut cells: Vec<_> = before.pacs().map(|(_, pac)| pac.cell).collect();
    for step in events.steps() {
        let from = |key: PacKey| cells[key.index()];
        for p in living.iter() {
            assert_eq!(
                step.moved.contains(p),
                game.maze().neighbours(from(p)).contains(&step.cell(p))
            );
            for q in living.iter().filter(|&q| q != p) {
                let passed = step.cell(p) == from(q) && step.cell(q) == from(p);
                assert!(!passed, "two pacs passed through each other");
                if step.cell(p) == step.cell(q) {
                    let died = [p, q].map(|pac| step.killed.contains(pac));
                    assert_ne!(died[0], died[1], "exactly one of two pacs on a cell dies");
                }
            }
        }
        assert!((step.killed & (step.ate_pellet | step.ate_super)).is_empty());
        living = living - step.killed;
        cells = before.pacs().map(|(key, _)| step.cell(key)).collect();
    }
    for (key, pac) in after.pacs().filter(|&(key, _)| after.living().contains(key)) {
        let was = before.pac(key).unwrap();
        assert!(pac.timers.speed == 0 || pac.timers.speed + 4 == pac.timers.cooldown);
        assert!(pac.advanced <= 1 + u8::from(was.timers.is_fast()));
        assert_eq!(pac.advanced == 0, pac.cell == was.cell, "a pac went out and back");
    }
}

fn check_game(mut game: Game, mut players: [Box<dyn Player>; 2]) {
    let mut readers = [InputReader::new(), InputReader::new()];
    while game.state().outcome().is_none() {
        let answers = Seat::BOTH.map(|seat| {
            let (mut input, view) = (String::new(), game.view(seat));
            game.write_input(seat, &mut input);
            assert_eq!(readers[seat.index()].read_block(&input).as_ref(), Ok(&view));
            let orders = players[seat.index()].orders(game.maze(), &view);
            let answer = game.parse_answer(seat, Some(&orders.to_string()));
            assert_eq!(answer, orders.into());
            answer
        });
        let before = *game.state();
        let events = game.play(&answers);
        check_turn(&before, &events, &game);
    }
    assert!(game.state().turns_played() <= 200);
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2020);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn invariants_hold_on_official_maps(map: i64, seed: u64) {
        check_game(Game::from_seed(map), [Box::new(Random::new(seed)), Box::new(Greedy::new())]);
    }
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn invariants_hold_in_a_crowd(a: u64, b: u64) {
        check_game(CROWD.parse().unwrap(), [Box::new(Random::new(a)), Box::new(Random::new(b))]);
    }

    #[test]
    fn official_maps_are_mirrored_and_connected(seed: i64) {
        let game = Game::from_seed(seed);
        let maze = game.maze();
        prop_assert!(maze.cells().all(|cell| maze.mirror(cell).is_some()));
        prop_assert_eq!(maze.flood(maze.cells().next().unwrap()).count(), maze.cell_count());
        prop_assert_eq!(game.state().supers().len(), 4);
    }

    #[test]
    fn any_answer_leaves_a_sound_position(line in "((MOVE|SWITCH|WAIT|ROCK|-?[0-9]|.)[ |]){0,12}") {
        let mut game: Game = CROWD.parse().unwrap();
        let before = *game.state();
        let events = game.play(&Seat::BOTH.map(|seat| game.parse_answer(seat, Some(&line))));
        check_turn(&before, &events, &game);
    }

    #[test]
    fn a_drawing_is_refused_or_prints_as_itself(text in "0[#_.*1b]{2}a(\n[#_.*2cé=]{3,5}){0,2}") {
        if let Ok(game) = text.parse::<Game>() {
            prop_assert_eq!(game.to_string(), text + "\n");
        }
    }
}

#[test]
fn the_state_is_small() {
    assert!(size_of::<State>() < 256);
}

#[test]
fn routing_and_stepping_allocate_nothing() {
    let game: Game = CROWD.parse().unwrap();
    let mut players = [Random::new(1), Random::new(2)];
    let (maze, mut state) = (game.maze(), *game.state());
    while state.outcome().is_none() {
        let [a, b] = Seat::BOTH.map(|s| players[s.index()].orders(maze, &state.view(maze, s)));
        let counted = allocation_counter::measure(|| {
            state.step(&state.plan(maze, [&a, &b]));
        });
        assert_eq!(counted.count_total, 0);
    }
    assert!(state.living().len() < 10, "the game should have held a kill");
}
