//! An update that is cut short knows less, but is never wrong.

use std::time::{Duration, Instant};

use pacs_ai::{Effort, Examiner, Scorecard, Tracker};
use pacs_engine::{Answer, Game, Orders, Seat, View};

use crate::chaos::{chaotic_orders, random, small_game};
use crate::records::recordings;

/// Updates with a clock that runs out after it has been read `readings` times, and says whether it did.
fn update_within(tracker: &mut Tracker, orders: &Orders, view: &View, readings: usize) -> bool {
    let mut read = 0;
    tracker.update_until(orders, view, &mut || {
        read += 1;
        read > readings
    });
    read > readings
}

/// Follows a game from the first seat, taking in each turn with `update`.
fn follow(
    mut game: Game,
    answers: &[[Answer; 2]],
    mut update: impl FnMut(&mut Tracker, &Orders, &View),
) -> Scorecard {
    let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), Effort::Full);
    let mut examiner = Examiner::new(Seat::First);
    // No input follows the last turn.
    for answers in &answers[..answers.len() - 1] {
        let events = game.play(answers);
        update(&mut tracker, &answers[0].orders, &game.view(Seat::First));
        examiner.mark(&game, &events, &tracker);
    }
    examiner.scorecard().clone()
}

#[test]
fn an_update_cut_short_at_any_point_is_sound() {
    let mut cuts = 0;
    for seed in 0..60 {
        let mut random = random(seed);
        let mut game = small_game(&mut random, (3 + seed as usize % 3, 5), 1 + seed as usize % 5);
        let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), Effort::Percent(5));
        for _ in 0..15 {
            let orders = Seat::BOTH.map(|seat| chaotic_orders(&game, seat, &mut random));
            let events = game.play(&orders.map(Into::into));
            if game.state().outcome().is_some() {
                break;
            }
            let view = game.view(Seat::First);
            for readings in 0.. {
                let mut copy = tracker.clone();
                let was_cut = update_within(&mut copy, &orders[0], &view, readings);
                let mut examiner = Examiner::new(Seat::First);
                examiner.mark(&game, &events, &copy);
                assert_eq!(examiner.scorecard().unsound, 0, "seed {seed}, reading {readings}");
                if !was_cut {
                    tracker = copy;
                    break;
                }
                cuts += 1;
            }
        }
    }
    assert!(cuts > 3000, "{cuts}");
}

#[test]
fn a_tracker_stays_sound_however_often_it_is_cut_short() {
    let mut limits = (0..47).map(|turn| turn * 20 % 47).cycle();
    let mut total = Scorecard::default();
    for recording in recordings().into_iter().step_by(3) {
        total += &follow(recording.start, &recording.answers, |tracker, orders, view| {
            update_within(tracker, orders, view, limits.next().unwrap());
        });
    }
    assert!(total.updates > 2000 && total.unsound == 0, "{total}");
}

#[test]
fn a_distant_deadline_changes_nothing_and_a_passed_one_loses_only_knowledge() {
    let (passed, distant) = (Instant::now(), Instant::now() + Duration::from_secs(86_400));
    let recording = recordings().into_iter().find(|recording| recording.strong).unwrap();
    let [unhurried, in_time, late] = [None, Some(distant), Some(passed)].map(|deadline| {
        follow(recording.start.clone(), &recording.answers, |tracker, orders, view| {
            match deadline {
                Some(deadline) => tracker.update_by(orders, view, deadline),
                None => tracker.update(orders, view),
            };
        })
    });
    assert_eq!(in_time, unhurried);
    assert!(late.unsound == 0 && late.known < unhurried.known, "{late}");
}
