//! `eaters pacs`, and the other commands on games of Pacs.

mod agents;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod referee;
mod tracking;

use serde_json::json;

use crate::support::{Desk, repository};

/// Each player has a corridor of its own, so neither can disturb the other.
const CORRIDORS: &str = "\
#########
#0......#
#########
#a......#
#########
";

fn desk_with(board: &str) -> Desk {
    let desk = Desk::new();
    desk.write("board", board);
    desk
}

#[test]
fn a_batch_plays_each_seed_from_both_seats_and_reports_by_argument() {
    let desk = Desk::new();
    let batch = desk.eaters("pacs play greedy random --seed -1 --games 2 --json", &[]).exits(0);
    let games = batch.json_lines();
    let seats: Vec<_> = games.iter().map(|game| json!([game["seed"], game["swapped"]])).collect();
    assert_eq!(json!(seats), json!([[-1, false], [-1, true], [0, false], [0, true]]));
    for game in &games {
        assert_eq!(game["winner"], 0);
        assert_eq!(game["players"], json!(["greedy", "random"]));
    }
    let alone = |players| desk.eaters(&format!("pacs play {players} --seed 0 --json"), &[]).json();
    assert_eq!(alone("greedy random"), games[2]);
    let swapped = alone("random greedy");
    assert_eq!(json!([swapped["scores"][1], swapped["scores"][0]]), games[3]["scores"]);

    let table = desk.eaters("pacs play greedy random --seed -1 --games 2", &[]);
    table.prints("4 games from seed -1").prints("player 1  greedy");
}

#[test]
fn seeds_are_the_referees_signed_ones_and_wrap_round() {
    let line = "pacs play random random --games 2 --json --seed 9223372036854775807";
    let games = Desk::new().eaters(line, &[]).exits(0).json_lines();
    assert_eq!((&games[0]["seed"], &games[2]["seed"]), (&json!(i64::MAX), &json!(i64::MIN)));
}

#[test]
fn a_draw_has_no_winner() {
    let ran = desk_with(CORRIDORS).eaters("pacs play greedy greedy --board board --json", &[]);
    let game = ran.exits(0).json();
    let result = ["turns", "scores", "winner", "status", "end"].map(|field| &game[field]);
    assert_eq!(json!(result), json!([6, [6, 6], null, ["playing", "playing"], "pellets-gone"]));
}

#[test]
fn wrong_usage_names_its_cause() {
    let desk = desk_with("#####\n#0?a#\n#####");
    for (line, cause) in [
        ("pacs play greedy", "<PLAYER>"),
        ("pacs play greedy gredy", "Did you mean `greedy`?"),
        ("pacs play greedy cmd:", "give a command line"),
        ("pacs play greedy random --turn-ms 0", "--turn-ms"),
        ("pacs play greedy random --board board", "board:2: '?' is not a cell"),
        ("pacs play greedy random --logs board", "cannot write board"),
        ("pacs referee -p1 true", "give two programs"),
        ("pacs referee -p1 true -p2 true -d 7", "give seed=N"),
    ] {
        desk.eaters(line, &[]).exits(2).says(cause);
    }
}

#[test]
fn watching_shows_what_the_replay_does() {
    let desk = desk_with(CORRIDORS);
    let line = "pacs play greedy greedy --board board --seed -3 --watch --record game";
    let watched = desk.eaters(line, &[]).exits(0).prints("##    0r. . . . ##");
    let replayed = desk.eaters("replay game", &[]).exits(0).prints("Seed -3: pellets-gone");
    let frames = |text: &str| text.split("Seed").next().unwrap().to_owned();
    assert_eq!(frames(&watched.stdout), frames(&replayed.stdout));

    let fogged = desk.eaters("replay game --turn 2 --fog 2", &[]).exits(0);
    fogged.prints("##::::::::::::::##").prints("##    ar. . . . ##").prints("as blue sees it");
    desk.eaters("replay game --fog 3", &[]).exits(2).says("no player 3");
}

#[test]
fn a_replay_of_every_version_verifies_until_it_is_edited() {
    let desk = Desk::new();
    let saved = std::fs::read_to_string(repository("tests/replays/pacs-1.jsonl")).unwrap();
    desk.write("game", &saved).eaters("replay game --verify", &[]).exits(0).prints("Seed -42");
    desk.write("game", saved.replacen("SPEED 0", "WAIT 0", 1));
    desk.eaters("replay game --verify", &[]).exits(1).says("game:4");
}

#[test]
fn the_manual_has_the_tables_of_the_schema() {
    let manual = std::fs::read_to_string(repository("docs/pacs.md")).unwrap();
    for link in [soar_sml::Schema::INPUT_LINK, soar_sml::Schema::OUTPUT_LINK] {
        let table = pacs_soar::schema().markdown(link);
        assert!(manual.contains(&table), "docs/pacs.md needs:\n{table}");
    }
}
