//! Turns that wait for an agent's output.

use serde_json::{Value, json};

use crate::support::{Desk, fixture};

/// Each eater's column and idle turns after eight turns in a corridor of its own.
fn corridors(agents: &[&str], flags: &str) -> Value {
    let desk = Desk::new();
    desk.write("map.txt", "#@nnnnnnnnn#\n############\n#@nnnnnnnnn#");
    desk.write("quitter.soar", "sp {quit (state <s> ^io.input-link.eater.x 1) --> (halt)}");
    let line = format!("run --map map.txt --seed 1 --turns 8 --json --record game.jsonl {flags}");
    let game = desk.eaters(&line, agents).exits(0).json();
    desk.eaters("replay game.jsonl --verify", &[]).exits(0);
    game["eaters"]
        .as_array()
        .unwrap()
        .iter()
        .map(|eater| json!([eater["x"], eater["idle_turns"]]))
        .collect()
}

#[test]
fn a_turn_waits_for_up_to_so_many_decisions() {
    let ponderer = fixture("ponderer");
    assert_eq!(corridors(&[&ponderer], ""), json!([[3, 6]]));
    assert_eq!(corridors(&[&ponderer], "--think 2"), json!([[5, 4]]));
    assert_eq!(corridors(&[&ponderer], "--think 4"), json!([[9, 0]]));
    assert_eq!(corridors(&[&ponderer], "--think 1000"), json!([[9, 0]]));
}

#[test]
fn an_agent_that_has_moved_stands_still_while_another_thinks() {
    let ponderer = fixture("ponderer");
    for (agents, expected) in [
        (["nibbler", &ponderer], json!([[9, 0], [9, 0]])),
        ([&ponderer, "nibbler"], json!([[9, 0], [9, 0]])),
        ([&ponderer, "quitter.soar"], json!([[9, 0], [1, 8]])),
    ] {
        assert_eq!(corridors(&agents, "--think 50"), expected);
    }
}
