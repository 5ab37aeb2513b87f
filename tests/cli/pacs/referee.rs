//! Being driven by cg-brutaltester and psyleague.

use serde_json::{Value, json};

use super::programs::BOT;
use crate::support::Desk;

const REFEREE: &str = "pacs referee --turn-ms 100000";
const WALKER: &str = "sh bot 'echo MOVE 0 9 9'";
const SITTER: &str = "sh bot echo";

#[test]
fn brutaltester_reads_the_scores_by_seat_and_gets_a_log() {
    let desk = Desk::new();
    let line = "pacs play --seed -9 --json --turn-ms 100000";
    let game =
        desk.write("bot", BOT).eaters(line, &[&format!("cmd:{WALKER}"), &format!("cmd:{SITTER}")]);
    let scores = &game.json()["scores"];
    assert_ne!(scores[0], scores[1]);

    for [p1, first, p2, second] in [["-p1", WALKER, "-p2", SITTER], ["-p2", SITTER, "-p1", WALKER]]
    {
        let ran =
            desk.eaters(REFEREE, &[p1, first, p2, second, "-d", "seed=-9", "-l", "log"]).exits(0);
        assert_eq!(ran.stdout, format!("{}\n{}\nseed=-9\n", scores[0], scores[1]));
        assert_eq!(ran.stderr, "", "brutaltester takes any of this for an error");
        let log: Value = desk.read("log").parse().unwrap();
        assert_eq!(log["scores"], json!({"0": scores[0], "1": scores[1]}));
        assert!(log["errors"]["1"][0].as_str().unwrap().contains("ROCK"));
    }
}

#[test]
fn psyleague_hears_of_a_failed_program_and_is_not_stopped_by_it() {
    let desk = Desk::new();
    let ran = desk.write("bot", BOT).eaters(REFEREE, &["--psyleague", "exit 3", SITTER]);
    let game = ran.exits(0).says("Crashed on turn 1").json();
    assert_eq!((&game["ranks"], &game["errors"]), (&json!([1, 0]), &json!([1, 0])));
    assert!(game["test_data"]["seed"].is_i64() && game["player_data"][0]["points"] == 0);
}
