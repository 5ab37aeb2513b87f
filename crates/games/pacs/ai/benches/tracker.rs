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
    (effort, limit): (Effort, Option<Duration>),
    times: &mut Vec<Duration>,
) -> Scorecard {
    let mut game = recording.start.clone();
    let mut tracker = Tracker::new(game.maze(), &game.view(seat), effort);
    let mut examiner = Examiner::new(seat);
    // No input follows the last turn.
    for answers in &recording.answers[..recording.answers.len() - 1] {
        let events = game.play(answers);
        let (view, start) = (game.view(seat), ThreadTime::now());
        let is_late = &mut || limit.is_some_and(|limit| start.elapsed() >= limit);
        tracker.update_until(&answers[seat.index()].orders, &view, is_late);
        times.push(start.elapsed());
        examiner.mark(&game, &events, &tracker);
    }
    examiner.scorecard().clone()
}

/// The process's greatest resident size, where the system says.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}

fn main() {
    let recordings = records::recordings();
    let limits = [None, Some(Duration::from_millis(1)), Some(Duration::ZERO)];
    let full = limits.map(|limit| (Effort::Full, limit));
    for (effort, limit) in [(Effort::SightOnly, None)].into_iter().chain(full) {
        let deadline = limit.map_or(String::new(), |limit| format!(", deadline after {limit:?}"));
        let mut all = Scorecard::default();
        for (name, strong) in [("strong against strong", true), ("others", false)] {
            let (mut card, mut times) = (Scorecard::default(), Vec::new());
            for recording in recordings.iter().filter(|recording| recording.strong == strong) {
                for seat in Seat::BOTH {
                    card += &follow(recording, seat, (effort, limit), &mut times);
                }
            }
            times.sort();
            let [median, p99, worst] =
                [50, 99, 100].map(|rank| times[(times.len() - 1) * rank / 100]);
            let [error, chance] =
                [card.pellet_error(), card.true_cell_chance()].map(Option::unwrap);
            println!("{effort:?}{deadline}, {name}: {card}");
            println!(
                "  squared error of pellet chances {error:.1}; chance of the true cell {chance:.2}"
            );
            println!(
                "  CPU time: median {median:.1?}, 99th percentile {p99:.1?}, worst {worst:.1?}"
            );
            assert_eq!(card.unsound, 0);
            if effort == Effort::Full && limit.is_none() {
                let least_recall = if strong { 0.891 } else { 0.790 };
                assert!(card.recall() >= Some(least_recall) && card.median_cells() <= Some(8));
            }
            all += &card;
        }
        println!("{effort:?}{deadline}, all games: {all}");
    }
    if let Some(peak) = peak_memory() {
        println!("peak memory, with the recordings: {peak}");
    }
}
