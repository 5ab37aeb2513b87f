//! The truth is never excluded, and the chances are chances.

use pacs_ai::{Effort, Scorecard, Tracker};
use pacs_engine::{Game, Kind, Orders, Player, Random, Seat};

use crate::chaos::{chaotic_orders, mark_wild_game, random, small_game};
use crate::records::recordings;

#[test]
fn the_recorded_games_are_followed_soundly_from_both_seats() {
    let mut total = Scorecard::default();
    for recording in recordings() {
        for card in Scorecard::of_game(recording.start, recording.answers, Effort::Full) {
            total += &card;
        }
    }
    assert_eq!((total.updates, total.unsound), (14_784, 0));
    assert!(total.recall() > Some(0.851), "{total}");
}

#[test]
fn wild_play_on_crowded_boards_is_followed_at_any_effort() {
    let efforts = [Effort::Percent(0), Effort::Percent(1), Effort::Percent(10), Effort::SightOnly];
    let mut updates = 0;
    for (seed, effort) in (0..400).zip(efforts.into_iter().cycle()) {
        let game = small_game(&mut random(seed), (3 + seed as usize % 3, 5), 1 + seed as usize % 5);
        let card = mark_wild_game(game, seed, 40, effort);
        assert_eq!(card.unsound, 0, "seed {seed}");
        updates += card.updates;
    }
    assert!(updates > 5000, "{updates}");
}

#[test]
fn games_that_outlast_what_the_tracker_keeps_are_followed_soundly() {
    for (seed, percent) in [(1, 0), (2, 2), (3, 5), (4, 20)] {
        let mut game = Game::from_seed(seed);
        let (start, mut wanderer) = (game.clone(), Random::new(0));
        // Both sides wait in most turns, so the pellets last to the end.
        let answers = (0..200).map(|turn| {
            let answers = Seat::BOTH.map(|seat| match turn % 4 {
                0 => wanderer.orders(game.maze(), &game.view(seat)).into(),
                _ => Orders::NONE.into(),
            });
            game.play(&answers);
            answers
        });
        for card in Scorecard::of_game(start, answers, Effort::Percent(percent)) {
            assert_eq!((card.updates, card.unsound), (199, 0), "seed {seed}");
        }
    }
}

#[test]
fn a_game_joined_in_the_middle_is_followed_soundly() {
    for seed in 0..60 {
        let (mut game, mut random) = (small_game(&mut random(seed), (5, 5), 3), random(seed));
        for _ in 0..4 {
            game.play(&Seat::BOTH.map(|seat| chaotic_orders(&game, seat, &mut random).into()));
        }
        assert_eq!(mark_wild_game(game, seed, 20, Effort::Percent(5)).unsound, 0, "seed {seed}");
    }
}

#[test]
fn chances_add_up_and_never_deny_what_is_possible() {
    for (seed, effort) in
        [(1, Effort::Percent(10)), (2, Effort::Percent(0)), (3, Effort::SightOnly)]
    {
        let (mut game, mut random) = (Game::from_seed(seed), random(0));
        let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), effort);
        for _ in 0..40 {
            let orders = Seat::BOTH.map(|seat| chaotic_orders(&game, seat, &mut random));
            let (before, earlier) = (*game.state(), tracker.belief().clone());
            let events = game.play(&orders.map(Into::into));
            if game.state().outcome().is_some() {
                break;
            }
            for step in events.steps() {
                for key in
                    step.killed.of(Seat::First).iter().filter(|&key| step.moved.contains(key))
                {
                    let kind: Kind = before.pac(key).unwrap().kind;
                    assert!(earlier.danger(step.cell(key), kind) > 0.0);
                }
            }

            let belief = tracker.update(&orders[0], &game.view(Seat::First));
            let mut total = 0.0;
            for cell in game.maze().cells() {
                let chance = belief.pellet_chance(cell);
                assert_eq!(
                    (chance == 0.0, chance == 1.0),
                    (belief.empty().contains(cell), belief.pellets().contains(cell))
                );
                total += chance;
            }
            let left = game.state().pellets().len() + game.state().supers().len();
            assert!((total - left as f32).abs() < 0.1, "{total} for {left}");
            for enemy in belief.enemies() {
                assert!(enemy.states().all(|(pac, chance)| chance > 0.0 && enemy.may_be(&pac)));
                assert!((enemy.states().map(|(_, chance)| chance).sum::<f32>() - 1.0).abs() < 1e-3);
                assert!((enemy.kinds().map(|(_, chance)| chance).sum::<f32>() - 1.0).abs() < 1e-3);
            }
        }
    }
}

#[test]
fn a_scorecard_catches_a_tracker_that_was_misled() {
    // The far pellet is missing, which the first view cannot show.
    let game: Game = "0.#.a\n#.#.#\n.._..".parse().unwrap();
    let turn = Seat::BOTH.map(|seat| game.parse_answer(seat, Some("")));
    assert_eq!(Scorecard::of_game(game, [turn], Effort::Full)[0].unsound, 1);
}
