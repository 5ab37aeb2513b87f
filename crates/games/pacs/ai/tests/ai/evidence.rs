//! Each kind of evidence, on a drawn board.

use pacs_ai::{Effort, Tracker};
use pacs_engine::{Game, Kind, Point, Seat};

/// The first player's tracker after some turns, each a pair of answers. `/` separates rows.
fn follow(board: &str, turns: &[[&str; 2]], effort: Effort) -> (Game, Tracker) {
    let mut game: Game = board.replace('/', "\n").parse().unwrap();
    let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), effort);
    for lines in turns {
        let answers = Seat::BOTH.map(|seat| game.parse_answer(seat, Some(lines[seat.index()])));
        game.play(&answers);
        assert_eq!(game.state().outcome(), None);
        tracker.update(&answers[0].orders, &game.view(Seat::First));
    }
    assert_eq!(tracker.restarts(), 0);
    (game, tracker)
}

/// The belief, drawn: a letter where that enemy may be, else `_` empty, `.` pellet, `?` unknown.
fn believed(board: &str, turns: &[[&str; 2]]) -> String {
    let (game, tracker) = follow(board, turns, Effort::Full);
    let (maze, belief) = (game.maze(), tracker.belief());
    let mark = |point| {
        let Some(cell) = maze.cell(point) else { return '#' };
        match belief.enemies().iter().find(|enemy| enemy.cells().any(|(at, _)| at == cell)) {
            Some(enemy) => char::from(b'a' + enemy.id().index() as u8),
            None if belief.empty().contains(cell) => '_',
            None if belief.pellets().contains(cell) => '.',
            None => '?',
        }
    };
    let row = |y| String::from_iter((0..maze.width()).map(|x| mark(Point::new(x, y))));
    Vec::from_iter((0..maze.height()).map(row)).join("/")
}

const ROOMS: &str = "#...0...#...a...#";

#[test]
fn the_enemy_starts_as_our_mirror_image() {
    assert_eq!(believed(ROOMS, &[]), "#..._...#...a...#");
}

#[test]
fn an_enemy_that_gains_nothing_has_entered_no_full_cell() {
    assert_eq!(believed(ROOMS, &[["", ""], ["", "SPEED 0"]]), "#..._...#...a...#");
}

#[test]
fn a_gain_says_how_far_it_went_but_not_which_way() {
    assert_eq!(believed(ROOMS, &[["", "MOVE 0 15 0"]]), "#..._...#..a_a..#");
    assert_eq!(believed(ROOMS, &[["", "MOVE 0 15 0"]; 2]), "#..._...#.a?_?a.#");
}

#[test]
fn a_long_run_of_gains_rules_out_a_short_dead_end() {
    let board = "#....0.#.a....#";
    assert_eq!(believed(board, &[["", "MOVE 0 13 0"]; 2]), "#...._.#.__a..#");
}

#[test]
fn a_super_pellet_tells_by_going_and_by_staying() {
    let board = "#.*.0...#...a.*.#";
    assert_eq!(believed(board, &[["", "MOVE 0 9 0"]; 2]), "#..._...#.a__...#");
    let board = "#*.0...*#*...a.*#";
    assert_eq!(believed(board, &[["", "MOVE 0 15 0"]; 2]), "#.._....#....__a#");
}

#[test]
fn two_pellets_in_a_turn_give_away_an_earlier_speed() {
    let (_, tracker) = follow(ROOMS, &[["", "SPEED 0"]], Effort::Full);
    let enemy = &tracker.belief().enemies()[0];
    assert_eq!((Vec::from_iter(enemy.cooldowns()), enemy.kinds().count()), (vec![0, 9], 3));

    let (_, tracker) = follow(ROOMS, &[["", "SPEED 0"], ["", "MOVE 0 9 0"]], Effort::Full);
    let enemy = &tracker.belief().enemies()[0];
    assert_eq!(Vec::from_iter(enemy.cooldowns()), [8]);
    assert_eq!(Vec::from_iter(enemy.kinds().map(|(kind, _)| kind)), [Kind::Rock]);
}

#[test]
fn the_gain_is_shared_among_the_pacs() {
    // Pac b's only pellet is a super one, so a gain of 1 was pac a's.
    let board = "#..0#*1#b*#a..#";
    assert_eq!(believed(board, &[["", "MOVE 0 13 0"]]), "#.._#._#b.#_a.#");
}

#[test]
fn a_pellet_seen_later_refutes_an_old_way() {
    let board = "#..0.#.a..#/####.#.####/####...####";
    let walk = ["MOVE 0 6 2", ""];
    let turns = [["MOVE 0 6 2", "MOVE 0 9 0"], walk, walk, walk, walk];
    assert_eq!(believed(board, &turns[..4]), "#..__#aaa.#/####_#.####/####__.####");
    assert_eq!(believed(board, &turns), "#..__#.aa.#/####_#.####/####___####");
}

#[test]
fn a_block_at_a_corner_shows_an_enemy_of_our_type_round_it() {
    // The enemy stands behind the corner, but its gains would fit other cells too.
    let board = "#.0.#.a.#/###.#.###/###...###";
    let turns = [["MOVE 0 5 2", ""]; 4];
    let turns = [&turns[..], &[["", "MOVE 0 5 0"], ["", "MOVE 0 5 1"]]].concat();
    assert_eq!(believed(board, &turns), "#.__#a_a#/###_#a###/###__.###");
    let kinds = |last| {
        let (_, tracker) = follow(board, &[&turns[..], &[["", ""], last]].concat(), Effort::Full);
        let enemy = &tracker.belief().enemies()[0];
        (enemy.cells().len(), enemy.kinds().count())
    };
    assert_eq!(kinds(["", ""]), (4, 3));
    assert_eq!(kinds(["MOVE 0 5 2", "MOVE 0 5 2"]), (2, 1), "it was there, as a rock, in step 1");
}

#[test]
fn our_shortfall_shows_a_pellet_gone_round_a_corner() {
    let board = "#..0#a..#/###.#.###/###...###";
    let down = ["", "MOVE 0 4 2"];
    let turns = [["SPEED 0", "MOVE 0 4 2"], down, down, ["MOVE 0 3 1", "MOVE 0 5 2"]];
    let (game, tracker) =
        follow(board, &[&turns[..], &[["MOVE 0 4 2", "MOVE 0 5 1"]]].concat(), Effort::Full);
    assert_eq!(game.state().score(Seat::First), 2);
    assert_eq!(
        game.maze().cells().filter(|&cell| tracker.belief().empty().contains(cell)).count(),
        7
    );
}

#[test]
fn a_hidden_killer_makes_cells_dangerous_only_for_its_prey() {
    let (game, tracker) = follow(ROOMS, &[["", "MOVE 0 15 0"]], Effort::Full);
    let danger =
        |x, kind| tracker.belief().danger(game.maze().cell(Point::new(x, 0)).unwrap(), kind);
    assert!(danger(12, Kind::Scissors) > 0.99, "it is next to this cell either way");
    assert!((danger(14, Kind::Scissors) - 0.5).abs() < 0.01);
    assert_eq!([danger(14, Kind::Paper), danger(15, Kind::Scissors)], [0.0; 2]);
    assert!(danger(13, Kind::Paper) > 0.0, "it may stand there and switch");
}

#[test]
fn sight_alone_knows_only_what_it_saw() {
    let (_, tracker) = follow(ROOMS, &[["MOVE 0 1 0", "MOVE 0 15 0"]], Effort::SightOnly);
    assert_eq!(
        (tracker.belief().empty().len(), tracker.belief().enemies()[0].cells().len()),
        (2, 7)
    );
}

#[test]
fn orders_that_were_not_the_real_ones_cause_a_restart_from_sight() {
    let (mut game, mut tracker) = follow(ROOMS, &[], Effort::Full);
    game.play(&Seat::BOTH.map(|seat| game.parse_answer(seat, Some("MOVE 0 1 0"))));
    tracker.update(&pacs_engine::Orders::NONE, &game.view(Seat::First));
    assert_eq!((tracker.restarts(), tracker.belief().enemies()[0].cells().len()), (1, 7));
}
