//! Each rule of `heuristic` on a drawn board, and what `search` sees beyond them.

use std::time::{Duration, Instant};

use pacs_ai::{Effort, Heuristic, Search};
use pacs_engine::{Game, Greedy, Player, Seat};

use crate::chaos::{chaotic_orders, random, small_game};

/// `/` separates the lines of a drawing.
fn game(board: &str) -> Game {
    board.replace('/', "\n").parse().unwrap()
}

fn answer(bot: &mut dyn Player, board: &str) -> String {
    let game = game(board);
    bot.orders(game.maze(), &game.view(Seat::First)).to_string()
}

fn heuristic(board: &str) -> String {
    answer(&mut Heuristic::default(), board)
}

fn both(board: &str) -> [String; 2] {
    [heuristic(board), answer(&mut Search::default(), board)]
}

#[test]
fn a_cornered_enemy_is_hunted_before_pellets_are_eaten() {
    let board = "#..........0_a_#/0 = cooldown 5/a = scissors, cooldown";
    assert_eq!(both(&format!("{board} 3")), ["MOVE 0 12 0"; 2]);
    assert_eq!(heuristic(&format!("{board} 1")), "MOVE 0 10 0", "it could switch in time");
}

#[test]
fn a_hunter_of_the_wrong_type_switches_first() {
    assert_eq!(both("#..........0_a_#/a = rock, cooldown 4"), ["SWITCH 0 PAPER"; 2]);
}

#[test]
fn a_trapped_pac_switches_to_the_type_that_kills_its_hunter() {
    assert_eq!(both("#0a......#/a = paper, cooldown 5"), ["SWITCH 0 SCISSORS"; 2]);
}

#[test]
fn a_trapped_pac_that_cannot_switch_yet_backs_away() {
    assert_eq!(both("#___0a......#/0 = cooldown 2/a = paper, cooldown 5"), ["MOVE 0 3 0"; 2]);
}

#[test]
fn speed_is_used_at_once_unless_a_super_pellet_or_a_killer_is_near() {
    assert_eq!(both("#...........0..........#a#"), ["SPEED 0"; 2]);
    assert_eq!(heuristic("#...........0*.........#a#"), "MOVE 0 13 0");
    assert_ne!(heuristic("#...........0__a#/a = paper, cooldown 5"), "SPEED 0");
}

#[test]
fn each_super_pellet_goes_to_the_nearest_pac() {
    let board = "#*__0....1___*#a#b#/0 = cooldown 9/1 = cooldown 9";
    assert_eq!(both(board), ["MOVE 0 3 0|MOVE 1 10 0"; 2]);
}

#[test]
fn a_super_pellet_that_an_enemy_will_reach_first_is_left() {
    assert_eq!(both("#.....0______*a#/0 = cooldown 9/a = rock, cooldown 9"), ["MOVE 0 5 0"; 2]);
}

#[test]
fn a_fast_pac_takes_two_steps_towards_the_richer_side() {
    assert_eq!(both("#._0_.....#a#/0 = fast 5"), ["MOVE 0 5 0"; 2]);
}

#[test]
fn teammates_claim_different_routes() {
    let board = "#...__01.......#a#b#/0 = cooldown 9/1 = cooldown 9";
    assert_eq!(both(board), ["MOVE 0 5 0|MOVE 1 8 0"; 2]);
}

#[test]
fn a_dead_end_is_left_for_later() {
    let board = "#....0....#/#####_###_#/#####_____#/a##########/0 = cooldown 9";
    assert_eq!(heuristic(board), "MOVE 0 6 0");
}

#[test]
fn pellets_are_not_worth_a_step_into_a_killers_reach() {
    let board = "____0.a..../0 = cooldown 9/a = paper, cooldown 9";
    assert_eq!(heuristic(board), "MOVE 0 3 0");
    assert_ne!(answer(&mut Search::default(), board), "MOVE 0 5 0");
}

#[test]
fn search_sends_the_farther_pac_when_the_nearer_has_better_to_do() {
    let board = "#........0__.___1#a#b#/0 = cooldown 9/1 = cooldown 9";
    assert_eq!(answer(&mut Search::default(), board), "MOVE 0 8 0|MOVE 1 15 0");
}

fn bots(effort: Effort) -> [Box<dyn Player>; 2] {
    [Box::new(Heuristic::new(effort)), Box::new(Search::new(effort))]
}

fn play(mut game: Game, bot: &mut dyn Player) -> Game {
    let mut greedy = Greedy::new();
    while game.state().outcome().is_none() {
        let ours = bot.orders(game.maze(), &game.view(Seat::First));
        game.play(&[ours.into(), greedy.orders(game.maze(), &game.view(Seat::Second)).into()]);
    }
    game
}

#[test]
fn both_bots_beat_greedy_and_play_the_same_game_twice() {
    for seed in 0..4 {
        let [first, again] = [0; 2].map(|_| {
            bots(Effort::Percent(10)).map(|mut bot| play(Game::from_seed(seed), bot.as_mut()))
        });
        assert_eq!(first, again);
        assert_eq!(
            first.map(|game| game.state().outcome().unwrap().winner()),
            [Some(Seat::First); 2]
        );
    }
}

fn play_by(mut game: Game, bot: &mut dyn Player, allowed: Duration) -> Game {
    let mut greedy = Greedy::new();
    while game.state().outcome().is_none() {
        let ours = bot.orders_by(game.maze(), &game.view(Seat::First), Instant::now() + allowed);
        game.play(&[ours.into(), greedy.orders(game.maze(), &game.view(Seat::Second)).into()]);
    }
    game
}

#[test]
fn a_far_deadline_changes_nothing_and_with_no_time_at_all_a_bot_still_wins() {
    let [free, patient, hurried] = [(); 3].map(|()| bots(Effort::Percent(10)));
    for ((mut free, mut patient), mut hurried) in free.into_iter().zip(patient).zip(hurried) {
        let start = Game::from_seed(5);
        let game = play(start.clone(), free.as_mut());
        assert_eq!(play_by(start.clone(), patient.as_mut(), Duration::from_secs(3600)), game);

        let cut_short = play_by(start, hurried.as_mut(), Duration::ZERO);
        assert_ne!(cut_short, game);
        assert_eq!(cut_short.state().outcome().unwrap().winner(), Some(Seat::First));
    }
}

#[test]
fn both_bots_play_on_any_board_against_anything() {
    for seed in 0..60 {
        let mut random = random(seed);
        for mut bot in bots(if seed % 2 == 0 { Effort::Percent(5) } else { Effort::SightOnly }) {
            let mut game =
                small_game(&mut random, (3, 1 + seed as usize % 6 + 1), 1 + seed as usize % 5);
            while game.state().outcome().is_none() && game.state().turns_played() < 25 {
                let line = bot.orders(game.maze(), &game.view(Seat::First)).to_string();
                let ours = game.parse_answer(Seat::First, Some(&line));
                assert_eq!(ours.fault, None);
                game.play(&[ours, chaotic_orders(&game, Seat::Second, &mut random).into()]);
            }
        }
    }
}
