//! `eaters pacs bot`, `track` and `score`.

use std::fs::File;

use serde_json::json;

use crate::support::{Desk, Ran, repository};

const FIRST_TURN: &str = "9 5\n#########\n#   #   #\n### # ###\n#       #\n#########\n\
                          0 0\n1\n0 1 1 1 ROCK 0 0\n2\n2 1 1\n3 1 1\n";
const SECOND_TURN: &str = "1 1\n1\n0 1 2 1 ROCK 0 0\n1\n3 1 1\n";

fn given(input: &str, line: &str) -> Ran {
    let desk = Desk::new();
    let input = File::open(desk.write("input", input).path("input")).unwrap();
    desk.command(line.split(' ')).stdin(input).output().unwrap().into()
}

#[test]
fn track_reports_after_each_block() {
    let transcript = format!("{FIRST_TURN}MOVE 0 2 1\n{SECOND_TURN}");
    let reports = given(&transcript, "pacs track").exits(0).json_lines();
    assert_eq!((reports.len(), &reports[1]["turn"]), (2, &json!(2)));
    let enemy = json!({"id": 0, "cells": [[6, 1]], "types": ["ROCK"], "cooldowns": [0]});
    assert_eq!(reports[1]["enemies"], json!([enemy]));
    let blind = given(&transcript, "pacs track --sight-only").exits(0).json_lines();
    assert!(blind[1]["enemies"][0]["cells"].as_array().unwrap().len() > 1);
}

#[test]
fn a_bot_answers_each_block_and_ends_with_its_input() {
    for line in ["pacs bot", "pacs bot heuristic", "pacs bot search-sight"] {
        let answer = given(FIRST_TURN, line).exits(0).stdout;
        assert!(answer == "SPEED 0\n" || answer.starts_with("MOVE 0 "), "{line}: {answer}");
    }
}

#[test]
fn bad_input_is_refused_at_its_line() {
    for line in ["pacs bot", "pacs track"] {
        given(&FIRST_TURN.replace("ROCK", "STONE"), line).exits(2).says("standard input: line 9");
    }
}

#[test]
fn score_marks_both_seats_and_the_tracker_knows_more_than_sight() {
    let replay = repository("tests/replays/pacs-1.jsonl");
    let [full, blind] = ["", "--sight-only"].map(|flag| {
        Desk::new().eaters(&format!("pacs score --json {flag}"), &[&replay]).exits(0).json_lines()
    });
    for seat in [0, 1] {
        assert_eq!(
            (&full[seat]["unsound"], &full[seat]["eaten"]),
            (&json!(0), &blind[seat]["eaten"])
        );
        assert!(full[seat]["known"].as_u64() > blind[seat]["known"].as_u64());
    }
    let eaters = repository("tests/replays/eaters-1.jsonl");
    Desk::new().eaters("pacs score", &[&eaters]).exits(2).says("eaters-1.jsonl:1");
}
