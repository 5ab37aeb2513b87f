//! Each rule and quirk, on a drawn board.

use pacs_engine::{Ending, Events, Game, Point, Seat, Status};

fn game(drawing: &str) -> Game {
    drawing.parse().unwrap()
}

fn play(game: &mut Game, first: &str, second: &str) -> Events {
    let first = game.parse_answer(Seat::First, Some(first));
    let second = game.parse_answer(Seat::Second, Some(second));
    game.play(&[first, second])
}

/// The board after one turn, with `/` between rows.
fn after(drawing: &str, first: &str, second: &str) -> String {
    let mut game = game(&drawing.replace('/', "\n"));
    play(&mut game, first, second);
    game.to_string().trim_end().replace('\n', "/")
}

#[test]
fn a_slow_pac_takes_one_step_and_a_fast_one_two() {
    assert_eq!(after("#0.......a#/a = fast 1", "MOVE 0 5 0", "MOVE 0 5 0"), "#_0....a__#");
}

#[test]
fn a_tunnel_joins_the_ends_of_a_row() {
    assert_eq!(after("0..#a#...", "MOVE 0 7 0", ""), "_..#a#..0");
}

#[test]
fn equal_types_block_each_other() {
    assert_eq!(after("#0.a#", "MOVE 0 2 0", "MOVE 0 2 0"), "#0.a#");
}

#[test]
fn a_block_travels_down_a_queue() {
    assert_eq!(after("#210a.#", "MOVE 0 4 0|MOVE 1 3 0|MOVE 2 2 0", ""), "#210a.#");
}

#[test]
fn a_pac_may_follow_into_a_vacated_cell() {
    assert_eq!(after("#0a..#", "MOVE 0 2 0", "MOVE 0 3 0"), "#_0a.#");
}

#[test]
fn in_a_swap_the_stronger_walks_in_and_kills() {
    assert_eq!(after("#0a.#/a = scissors", "MOVE 0 2 0", "MOVE 0 1 0"), "#_0.#");
}

#[test]
fn a_victim_eats_nothing() {
    let mut game = game("#.0*a.b#\n a = paper");
    play(&mut game, "MOVE 0 3 0", "MOVE 0 3 0");
    assert_eq!(Seat::BOTH.map(|seat| game.state().score(seat)), [0, 10]);
}

#[test]
fn a_switch_counts_in_the_same_turn() {
    assert_eq!(after("#0a.#/a = paper", "SWITCH 0 SCISSORS", "MOVE 0 1 0"), "#0_.#");
}

#[test]
fn speed_gives_five_fast_turns_in_ten() {
    let mut game = game("#0.a#");
    let shown: Vec<_> = (0..11)
        .map(|_| {
            play(&mut game, "SPEED 0", "");
            let timers = game.view(Seat::First).mine[0].timers;
            format!("{}{}", timers.speed, timers.cooldown)
        })
        .collect();
    assert_eq!(shown.join(" "), "59 48 37 26 15 04 03 02 01 00 59");
}

#[test]
fn blocked_pacs_kill_without_contact_only_if_both_moved_last_turn() {
    let orders = ("MOVE 0 2 0|MOVE 1 2 0", "MOVE 0 1 0");
    let board = "#0a1.b#/1 = rock/0 = moved 1/a = scissors";
    assert_eq!(after(board, orders.0, orders.1), "#0a1.b#");
    assert_eq!(after(&format!("{board}, moved 1"), orders.0, orders.1), "#0_1.b#");
}

#[test]
fn a_second_try_needs_someone_with_a_two_cell_route() {
    // Pacs 0 and 1 swap in vain on both tries, so only the number of steps tells.
    let board = "#01.#a..#\n0 = fast 2\na = fast 2";
    for (second, steps) in [("MOVE 0 6 0", 1), ("MOVE 0 7 0", 2)] {
        let events = play(&mut game(board), "MOVE 0 2 0|MOVE 1 1 0", second);
        assert_eq!(events.steps().len(), steps);
    }
}

#[test]
fn a_wall_target_may_be_replaced_across_an_edge_with_no_tunnel() {
    let game = game("####a0._");
    let from = game.maze().cell(Point::new(5, 0)).unwrap();
    let route = game.maze().route(from, Point::new(0, 0));
    assert_eq!(route.cells().iter().map(|&c| game.maze().point(c).x).collect::<Vec<_>>(), [6, 7]);
}

#[test]
fn the_last_player_in_gets_the_points_left_except_on_the_last_turn() {
    for (turn, scores) in [(199, [3, 0]), (200, [0, 0])] {
        let mut game = game(&format!("#0...a#\nturn = {turn}"));
        play(&mut game, "", "nonsense");
        assert_eq!(game.state().outcome().unwrap().scores, scores);
        assert_eq!(game.state().status(Seat::Second), Status::Invalid);
    }
}

#[test]
fn a_player_who_is_out_can_still_win() {
    let mut game = game("#0...a#\nscores = 0 3");
    play(&mut game, "", "MOVE 0 1 0|nonsense");
    assert_eq!(game.state().outcome().unwrap().winner(), Some(Seat::Second));
}

#[test]
fn a_decided_game_drops_its_second_step_and_then_stays_as_it_is() {
    let mut game = game("#0*..a#\n0 = fast 3");
    assert_eq!(play(&mut game, "MOVE 0 3 0", "").steps().len(), 1);
    assert_eq!(game.state().outcome().unwrap().ending, Ending::Unreachable);
    let ended = game.clone();
    assert!(play(&mut game, "nonsense", "MOVE 0 1 0").steps().is_empty());
    assert_eq!(game, ended);
}

#[test]
fn walls_hide_small_pellets_and_living_enemies() {
    let game = game(
        "#####
         #0.a#
         #.#.#
         #.*b#",
    );
    let mut input = String::new();
    game.write_input(Seat::First, &mut input);
    let turn = "0 0\n2\n0 1 1 1 ROCK 0 0\n0 0 3 1 ROCK 0 0\n4\n2 1 1\n1 2 1\n1 3 1\n2 3 10\n";
    assert_eq!(input, format!("5 4\n#####\n#   #\n# # #\n#   #\n{turn}"));
}
