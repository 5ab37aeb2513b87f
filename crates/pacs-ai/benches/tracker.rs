//! The tracker's soundness, sharpness and time on the recorded games, from both seats.

#[path = "../tests/ai/records.rs"]
mod records;

use std::time::Duration;

use cpu_time::ThreadTime;
use pacs_ai::{Effort, Examiner, Scorecard, Tracker};
use pacs_engine::Seat;
use records::Recording;

fn follow(
    recording: &Recording,
    seat: Seat,
    effort: Effort,
    times: &mut Vec<Duration>,
) -> Scorecard {
    let mut game = recording.start.clone();
    let mut tracker = Tracker::new(game.maze(), &game.view(seat), effort);
    let mut examiner = Examiner::new(seat);
    // No input follows the last turn.
    for answers in &recording.answers[..recording.answers.len() - 1] {
        let events = game.play(answers);
        let (view, start) = (game.view(seat), ThreadTime::now());
        tracker.update(&answers[seat.index()].orders, &view);
        times.push(start.elapsed());
        examiner.mark(&game, &events, &tracker);
    }
    examiner.scorecard().clone()
}

fn main() {
    let recordings = records::recordings();
    let every: usize = std::env::var("EVERY").map_or(1, |v| v.parse().unwrap());
    for strong in [true, false] {
        if !strong && std::env::var("OTHERS").is_err() {
            break;
        }
        let (mut card, mut times) = (Scorecard::default(), Vec::new());
        for (n, recording) in recordings.iter().enumerate().filter(|(_, r)| r.strong == strong) {
            for seat in Seat::BOTH {
                if every == 2 && (n + seat.index()) % 2 == 1 {
                    continue;
                }
                let one = follow(recording, seat, Effort::Full, &mut times);
                if std::env::var("EACH").is_ok() {
                    println!(
                        "{n} pacs {} missed {} {one}",
                        recording.start.state().living().len() / 2,
                        one.eaten - one.known
                    );
                }
                card += &one;
            }
        }
        times.sort();
        let mean = times.iter().sum::<Duration>() / times.len() as u32;
        println!(
            "{card} {:.2} err {:.2} true {:.3} mean {mean:.1?} p99 {:.1?} max {:.1?}",
            100.0 * card.recall().unwrap(),
            card.pellet_error().unwrap(),
            card.true_cell_chance().unwrap(),
            times[times.len() * 99 / 100],
            times.last().unwrap()
        );
    }
}
