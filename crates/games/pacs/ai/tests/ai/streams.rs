//! `play` and `track` over text.

use std::time::Duration;

use pacs_ai::{Effort, Heuristic, play, track};
use pacs_engine::{Game, Player, Seat};
use serde_json::{Value, json};

/// No answer takes this long, however busy the machine is.
const PATIENT: Duration = Duration::from_secs(3600);

/// Turn 1's block is lines 1 to 8, and its answer is line 9.
fn transcript(answers: &[&str]) -> String {
    let (mut game, mut text): (Game, _) = ("#0..#..a#".parse().unwrap(), String::new());
    for line in answers {
        game.write_input(Seat::First, &mut text);
        text += &format!("{line}\n");
        game.play(
            &[(Seat::First, *line), (Seat::Second, "MOVE 0 6 0")]
                .map(|(seat, line)| game.parse_answer(seat, Some(line))),
        );
    }
    text
}

/// The reports, without their times.
fn tracked(text: impl AsRef<[u8]>) -> Result<Vec<Value>, String> {
    let mut output = Vec::new();
    track(text.as_ref(), &mut output, Effort::Full).map_err(|error| error.to_string())?;
    let report = |line| {
        let mut report: Value = serde_json::from_str(line).unwrap();
        assert!(report.as_object_mut().unwrap().remove("micros").unwrap().is_u64());
        report
    };
    Ok(str::from_utf8(&output).unwrap().lines().map(report).collect())
}

#[test]
fn track_reports_each_turn_in_version_1() {
    let enemy = |x| json!([{"id": 0, "cells": [[x, 0]], "types": ["ROCK"], "cooldowns": [0]}]);
    let expected = [
        json!({"version": 1, "turn": 1, "empty": [[1, 0], [7, 0]], "enemies": enemy(7)}),
        json!({"version": 1, "turn": 2, "empty": [[1, 0], [2, 0], [6, 0], [7, 0]], "enemies": enemy(6)}),
    ];
    assert_eq!(tracked(transcript(&["MOVE 0 2 0", "SPEED 0"])).unwrap(), expected);
}

#[test]
fn a_transcript_reads_the_same_however_it_was_saved() {
    let clean = transcript(&["", "MOVE 0 2 0 hello", "", "SPEED 0"]);
    let expected = tracked(&clean);
    assert_eq!(expected.as_ref().map(Vec::len), Ok(4));
    for text in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\n\n").into_bytes(),
        clean.to_lowercase().into_bytes(),
        clean.replace("SPEED 0\n", "").into_bytes(),
        clean.replace("SPEED 0\n", "42 is a fault, which ends the game").into_bytes(),
        clean.replace("hello", &"x".repeat(10_000)).into_bytes(),
        clean
            .replace("hello", "h~llo")
            .bytes()
            .map(|byte| if byte == b'~' { 0xe9 } else { byte })
            .collect(),
    ] {
        assert_eq!(tracked(&text), expected, "{}", String::from_utf8_lossy(&text));
    }
    assert_eq!(tracked(""), Ok(Vec::new()));
}

#[test]
fn a_bad_transcript_names_its_line_and_cause() {
    let clean = transcript(&["MOVE 0 2 0", "SPEED 0"]);
    for (text, message) in [
        (
            clean.replace("MOVE 0 2 0\n", ""),
            "line 9: expected the player's answer to the turn above",
        ),
        (clean.replace("MOVE 0 2 0", "MOVE 0 9 0"), "off the board"),
        (clean.replace("MOVE 0 2 0", "WAIT 0"), "line 14: turn 2 cannot follow"),
        (clean.replace("\n1 1\n", "\n1 7\n"), "line 14: turn 2 cannot follow"),
        (clean.replace("\n1 1\n", "\n\n1 one\n"), "line 11: expected `myScore opponentScore`"),
        (clean.replace("3 0 1\nSPEED 0\n", ""), "line 13: the input ends early"),
        (clean.replace("MOVE 0 2 0", &" ".repeat(2 << 20)), "line 9: the line is longer than"),
    ] {
        let error = tracked(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn any_number_changed_in_a_transcript_is_tracked_or_refused() {
    let clean = transcript(&["SPEED 0", "MOVE 0 2 0", "", ""]);
    let mut refused = 0;
    for (at, _) in clean.match_indices(|c: char| c.is_ascii_digit()) {
        for number in ["0", "1", "3", "6", "10", "65535"] {
            let text = format!("{}{number}{}", &clean[..at], &clean[at + 1..]);
            refused += usize::from(tracked(&text).is_err_and(|error| error.starts_with("line ")));
            let blocks = text.lines().filter(|line| !line.starts_with(['M', 'S']));
            let outcome = play(
                &mut Heuristic::default(),
                PATIENT,
                Vec::from_iter(blocks).join("\n").as_bytes(),
                Vec::new(),
            );
            assert!(outcome.err().is_none_or(|error| error.to_string().starts_with("line ")));
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn play_answers_each_block_as_the_bot_does() {
    let (mut game, mut bot) = (Game::from_seed(5), Heuristic::default());
    let (mut input, mut expected) = (String::new(), String::new());
    for _ in 0..10 {
        game.write_input(Seat::Second, &mut input);
        let orders = bot.orders(game.maze(), &game.view(Seat::Second));
        expected += &format!("{orders}\n");
        game.play(&[Default::default(), orders.into()]);
    }
    let mut output = Vec::new();
    play(&mut Heuristic::default(), PATIENT, input.as_bytes(), &mut output).unwrap();
    assert_eq!(String::from_utf8(output).unwrap(), expected);
}
