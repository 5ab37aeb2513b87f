//! `eaters tournament`.

use std::{collections::BTreeSet, process::Stdio};

use serde_json::{Value, json};

use crate::{
    class::{GOOD, assert_same, records, rows},
    support::{Desk, eventually, repository},
};

fn board(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/leaderboard.json")).unwrap()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn solo_games_are_those_of_eaters_run() {
    let desk = Desk::new();
    let flags = ["--games", "12", "--turns", "50", "--seed", "5", "--map", "random"];
    desk.eaters("tournament random wanderer --out out", &flags)
        .exits(0)
        .prints("wanderer is better than random");
    let games = desk.eaters("run wanderer --json", &flags).json_lines();
    let scores: Vec<_> =
        games.iter().map(|game| game["eaters"][0]["score"].as_f64().unwrap()).collect();
    let mean = scores.iter().sum::<f64>() / 12.0;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 11.0;

    let board = board(&desk);
    let score = &board["players"][0]["score"];
    assert!((score["mean"].as_f64().unwrap() - mean).abs() < 1e-3);
    let high = mean + 2.201 * (variance / 12.0).sqrt();
    assert!((score["interval"][1].as_f64().unwrap() - high).abs() < 1e-2);
    assert_eq!(board["head_to_head"], json!([[null, 1.0], [0.0, null]]));
    assert_eq!(rows(&desk.path("out/games.csv")).len(), 24);
    assert_eq!(desk.read("out/leaderboard.html").matches("srcdoc=").count(), 2);
}

#[test]
fn a_player_is_no_better_than_itself() {
    for format in ["solo", "round-robin"] {
        let desk = Desk::new();
        let ran = desk
            .eaters("tournament greedy greedy --games 20 --turns 50 --out out --format", &[format]);
        ran.exits(0).prints("is not significant");
        let board = board(&desk);
        assert_eq!(column(&board["players"], "name"), json!(["greedy", "greedy (2)"]));
        // Only with paired seeds and rotated seats are they exactly equal.
        assert_eq!(column(&board["players"], "rank"), json!([1, 1]));
        assert_eq!(board["comparison"]["p_value"], 1.0);
    }
}

#[test]
fn everyone_has_every_seat_on_every_seed() {
    for (format, games_each) in [("--format round-robin", 3 * 14), ("--table-size 4", 3 * 4)] {
        let desk = Desk::new();
        let line = format!(
            "tournament {} --games 3 --turns 10 --out out {format}",
            "random greedy ".repeat(4)
        );
        desk.eaters(&line, &[]).exits(0);
        let rows = rows(&desk.path("out/games.csv"));
        let seats: BTreeSet<_> =
            rows.iter().map(|row| (&row["player"], &row["seed"], &row["seat"])).collect();
        assert_eq!(seats.len(), 8 * 3 * if games_each == 12 { 4 } else { 2 });
        assert_eq!(column(&board(&desk)["players"], "games"), json!(vec![games_each; 8]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_one_that_hangs_crashes_or_does_not_load_is_blamed() {
    let desk = Desk::new();
    desk.write("in/<b>=good.soar", GOOD)
        .write("in/=hang.soar", crate::class::HANG)
        .write("in/glutton.soar", crate::class::GLUTTON);
    desk.write("in/typo.soar", "sp {").write("in/essay.pdf", "");
    let flags = "--games 1 --turns 60 --format tables --timeout 4 --memory 100 --out";
    desk.eaters(&format!("tournament in {flags} out"), &[]).exits(0).says("typo did not load");
    let board = board(&desk);
    let player = |name: &str| {
        board["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
    };
    assert_eq!(player("<b>=good")["troubles"], json!({}));
    assert_eq!(player("<b>=good")["wins"]["mean"], 1.0);
    assert_eq!(player("=hang")["troubles"], json!({"timed-out": 3}));
    assert_eq!(player("glutton")["troubles"], json!({"crashed": 3}));
    assert_eq!(column(&board["absentees"], "name"), json!(["essay", "typo"]));
    assert!(rows(&desk.path("out/games.csv")).iter().all(|row| row["turns"] == "60"));
    assert!(rows(&desk.path("out/leaderboard.csv")).iter().any(|row| row["player"] == "'=hang"));
    assert!(!desk.read("out/leaderboard.html").contains("<b>=good"));

    desk.eaters(&format!("tournament in/typo.soar greedy random {flags} named"), &[]).exits(1);
}

#[test]
fn one_that_stops_loading_midway_costs_the_others_nothing() {
    let desk = Desk::new();
    desk.write("fickle.soar", include_str!("../../examples/agents/pacs/forager.soar"));
    // The first game's bot spoils the file, which the second game then reads.
    let play = "tournament --game pacs --games 1 --turns 5 --jobs 1 --out out fickle.soar";
    desk.eaters(play, &["cmd:echo oops>fickle.soar"]).exits(1);
    let games = rows(&desk.path("out/games.csv"));
    let own = Vec::from_iter(
        games
            .iter()
            .filter(|row| row["player"].contains("fickle") && !row["player"].contains("cmd:")),
    );
    assert_eq!((own.len(), &*own[1]["status"]), (2, "crashed"));
}

#[test]
fn a_kill_shards_and_a_change_all_end_in_the_same_files() {
    let desk = Desk::new();
    for name in ["a", "b", "c"] {
        desk.write(&format!("in/{name}.soar"), GOOD);
    }
    desk.write("mine.soar", "source rules.soar").write("rules.soar", GOOD);
    let play = "tournament in mine.soar greedy --games 3 --turns 60 --format round-robin --out";
    desk.eaters(play, &["out"]).exits(0);

    let mut doomed =
        desk.command(play.split(' ').chain(["killed"])).stdout(Stdio::null()).spawn().unwrap();
    eventually("a bout is played", || records(&desk.path("killed")) > 0);
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    desk.eaters(play, &["killed"]).exits(0).says("were done already");
    assert_same(&desk.path("out"), &desk.path("killed"));

    for (folder, shard) in [("x", "1/3"), ("y", "2/3"), ("x", "3/3")] {
        desk.eaters(play, &[folder, "--shard", shard]).exits(0);
    }
    desk.eaters("merge x y --out x", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("x"));

    desk.write("rules.soar", include_str!("../../examples/agents/nibbler.soar"));
    desk.eaters(play, &["out"]).exits(0).says("6 of 10 bouts were done");
    desk.eaters(play, &["out", "--seed", "2"]).exits(2).says("settings (seed)");
}

#[test]
fn a_result_is_not_reused_once_a_file_that_its_player_uses_has_changed() {
    let desk = Desk::new();
    desk.write(
        "mine.soar",
        format!("{GOOD}\nsp {{later (state <s> ^never) --> (cmd source |more.soar|)}}"),
    );
    let players = ["mine.soar", "cmd:exit 0 \"my bot.txt\" > errors.log"];
    let play = || desk.eaters("tournament greedy --games 1 --turns 2 --out out", &players);
    desk.write("more.soar", "").write("my bot.txt", "");
    play();
    desk.write("errors.log", "Something else.");
    play().says("3 of 3 bouts were done");
    for file in ["more.soar", "my bot.txt", "brain/weights.json"] {
        desk.write(file, "# Changed.");
        play().says("2 of 3 bouts were done");
    }
}

#[test]
fn a_project_or_a_zip_is_one_player() {
    let desk = Desk::new();
    desk.write("p/e.vsa", "").write("p/e.soar", "source e/all.soar").write("p/e/all.soar", GOOD);
    desk.write("z.zip", crate::class::zip(&[("a.soar", GOOD.as_bytes())]));
    desk.eaters("tournament p z.zip --games 1 --turns 5 --out out", &[]).exits(0);
    assert_eq!(column(&board(&desk)["players"], "name"), json!(["p", "z"]));
}

#[test]
fn pacs_is_a_round_robin() {
    let desk = Desk::new();
    desk.eaters("tournament random forager --game pacs --games 2 --turns 40 --out out", &[])
        .exits(0);
    let board = board(&desk);
    assert_eq!(column(&board["players"], "name"), json!(["forager", "random"]));
    assert_eq!((&board["format"], &board["games"]), (&json!("round-robin"), &json!(4)));
    assert!(desk.read("out/leaderboard.html").contains("srcdoc="));
}

#[test]
fn what_cannot_be_played_is_refused() {
    for (line, cause) in [
        ("random greedy --game pacs --format solo", "cannot be played as solo"),
        ("random greedy --game pacs --turns 201", "at most 200 turns"),
        ("random --format round-robin", "at least 2 players"),
        ("random greedy --format solo --table-size 3", "--table-size is for"),
        ("random greedy --format tables --map corridor:1x1", "no free cell"),
        ("random greedy --shard 0/3", "from 1 to N"),
        ("random gredy", "Did you mean `greedy`"),
    ] {
        let desk = Desk::new();
        desk.eaters(&format!("tournament --games 2 --out out {line}"), &[]).exits(2).says(cause);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn the_first_format_of_results_is_still_read_and_resumed() {
    let desk = Desk::new();
    desk.eaters("merge --out out", &[&repository("tests/results/tournament-1")]).exits(0);
    assert_eq!(column(&board(&desk)["players"], "name"), json!(["greedy", "random"]));
    let play =
        "tournament random greedy --games 2 --turns 5 --map tiny --format round-robin --out out";
    desk.eaters(play, &[]).exits(0).says("1 of 1 bouts were done");
}

#[test]
fn every_player_sees_a_loss_with_its_diagnosis_and_a_command_that_repeats_it() {
    let tie = crate::class::whole(include_str!("../agents/tie.soar"));
    for format in ["solo", "round-robin", "tables"] {
        let desk = Desk::new();
        desk.write("a.soar", GOOD).write("b.soar", GOOD).write("tie.soar", &tie);
        let play =
            "tournament . random random random random greedy --games 3 --turns 25 --map tiny";
        desk.eaters(play, &["--format", format, "--out", "out"]).exits(0);
        let (games, leaderboard) =
            (rows(&desk.path("out/games.csv")), desk.read("out/leaderboard.html"));
        for player in ["a", "b", "tie", "random"] {
            assert!(leaderboard.contains(&format!("players/{player}.html")));
            let page = desk.read(&format!("out/players/{player}.html"));
            assert!(page.contains("srcdoc=") && !page.contains("eaters-"), "{format} {player}");
            assert_eq!(page.contains("Operator tie"), player == "tie");

            let command = page.split("<pre>eaters ").nth(1).unwrap().split('<').next().unwrap();
            let game = desk.eaters(command, &["--json"]).json();
            let shown = page.split("<p>").nth(1).unwrap().split("<b>").skip(1);
            let shown = shown.map(|text| text.split('<').next().unwrap().parse::<i64>().unwrap());
            let seats = game["eaters"].as_array().unwrap();
            let shown: Vec<_> = shown.take(seats.len()).collect();
            assert_eq!(column(&game["eaters"], "score"), json!(shown), "{command}");
            let is_it = |row: &&std::collections::BTreeMap<String, String>| {
                row["player"] == player && row["seed"].parse().ok() == game["seed"].as_u64()
            };
            let mut own =
                games.iter().filter(is_it).map(|row| row["score"].parse::<i64>().unwrap());
            assert!(own.any(|own| shown.contains(&own)
                && (seats.len() == 1 || shown.iter().any(|&score| score > own))));
        }
    }
}
