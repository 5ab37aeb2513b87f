//! Counts the instructions that a turn takes, over the recorded games.
//!
//! It runs itself under Valgrind's callgrind once per measure, collecting inside one function.

#[path = "../tests/engine/records.rs"]
mod records;

use std::hint::black_box;
use std::process::Command;

use pacs_engine::{Game, Plan, Seat, State};

struct Recording {
    seed: i64,
    answers: Vec<[Option<String>; 2]>,
}

fn recordings() -> Vec<Recording> {
    let read = |lines: Vec<serde_json::Value>| {
        let turns = lines[1..lines.len() - 1].iter();
        let answers = turns.map(|turn| serde_json::from_value(turn["stdout"].clone()).unwrap());
        Recording { seed: records::seed(&lines[0]), answers: answers.collect() }
    };
    records::games().map(read).collect()
}

#[inline(never)]
fn new_games(recordings: &[Recording]) -> Vec<Game> {
    recordings.iter().map(|recording| Game::from_seed(recording.seed)).collect()
}

/// All that a referee does in a turn: write inputs, parse answers, find routes and step.
#[inline(never)]
fn whole_turns(recordings: &[Recording], games: &mut [Game]) {
    let mut input = String::new();
    for (recording, game) in recordings.iter().zip(games) {
        for lines in &recording.answers {
            let answers = Seat::BOTH.map(|seat| {
                input.clear();
                game.write_input(seat, &mut input);
                black_box(&input);
                game.parse_answer(seat, lines[seat.index()].as_deref())
            });
            black_box(game.play(&answers));
        }
    }
}

#[inline(never)]
fn bare_steps(turns: &[(State, Plan)]) {
    for (mut state, plan) in turns.iter().map(|(state, plan)| (*state, plan)) {
        black_box(state.step(plan));
        black_box(&state);
    }
}

fn planned(recordings: &[Recording]) -> Vec<(State, Plan)> {
    let mut turns = Vec::new();
    for recording in recordings {
        let mut game = Game::from_seed(recording.seed);
        for lines in &recording.answers {
            let answers =
                Seat::BOTH.map(|seat| game.parse_answer(seat, lines[seat.index()].as_deref()));
            let plan = game.state().plan(game.maze(), [&answers[0].orders, &answers[1].orders]);
            turns.push((*game.state(), plan));
            game.play(&answers);
        }
    }
    turns
}

fn instructions(function: &str) -> usize {
    let output = Command::new("valgrind")
        .arg("--tool=callgrind")
        .arg(format!("--callgrind-out-file={}/{function}.out", env!("CARGO_TARGET_TMPDIR")))
        .arg(format!("--toggle-collect=*::{function}"))
        .args([std::env::current_exe().unwrap(), "measured".into()])
        .output()
        .expect("valgrind must be installed");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let count = log.lines().find_map(|line| line.split_once("Collected : ")).expect("a count").1;
    count.parse().unwrap()
}

fn main() {
    let recordings = recordings();
    let turns = planned(&recordings);
    if std::env::args().any(|argument| argument == "measured") {
        whole_turns(&recordings, &mut new_games(&recordings));
        bare_steps(&turns);
        return;
    }
    println!("new_games: {} instructions a game", instructions("new_games") / recordings.len());
    for (function, limit) in [("whole_turns", 15_000), ("bare_steps", 2_000)] {
        let each = instructions(function) / turns.len();
        println!("{function}: {each} instructions a turn over {} turns", turns.len());
        assert!((1..limit).contains(&each), "the limit is {limit}");
    }
}
