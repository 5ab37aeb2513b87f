//! `--record` and `eaters replay`.

use std::process::Stdio;

use crate::support::{Desk, Ran, eventually, repository};

fn recorded() -> Desk {
    let desk = Desk::new();
    let line = "run wanderer greedy random --map random-walls:5x5 --seed 3 --turns 12";
    desk.eaters(line, &["--record", "game.jsonl"]).exits(0);
    desk
}

#[test]
fn a_replay_shows_the_game_that_was_watched_without_soar() {
    let desk = Desk::new();
    let frames = |ran: Ran| ran.exits(0).stdout.split("Seed ").next().unwrap().to_owned();
    let watched = desk.eaters("run jumper random --seed 3 --turns 9 --watch --record game", &[]);
    let mut replay = desk.command(["replay", "game"]);
    let replayed = replay.env("EATERS_SOAR", "nowhere").output().unwrap();
    assert_eq!(frames(watched), frames(replayed.into()));
    desk.eaters("replay game --turn 4", &[]).exits(0).prints("turn 4 ");
    desk.eaters("replay game --turn 10", &[]).exits(2).says("has 9 turns");
}

#[test]
fn a_replay_of_every_version_verifies() {
    let fixture = repository("tests/replays/eaters-1.jsonl");
    Desk::new().eaters("replay --verify", &[&fixture]).exits(0).prints("all 24 turns");
}

#[test]
fn any_edit_fails_verification_at_its_line() {
    let desk = recorded();
    let text = desk.read("game.jsonl");
    let lines: Vec<_> = text.lines().collect();
    let fails_at = |edited: String, line: usize| {
        assert_ne!(edited, text);
        desk.write("edited", edited)
            .eaters("replay edited --verify", &[])
            .exits(1)
            .says(&format!("edited:{line}"));
    };
    fails_at(text.replace("\"seed\":3", "\"seed\":4"), 1);
    fails_at(text.replace("\"wall_penalty\":-5", "\"wall_penalty\":0"), 1);
    fails_at(text.replacen("#nb", "#bb", 1), 1);
    fails_at(text.replace("\"greedy\"", "\"planner\""), 3);
    fails_at(text.replace(lines[6], &format!("{{\"do\":[\".\"{}", &lines[6][10..])), 7);
    fails_at(text.replace(&format!("{}\n", lines[6]), ""), 7);
    fails_at(text.replace("\"scores\":[", "\"scores\":[1"), lines.len());
    fails_at(format!("{text}{}\n", lines[6]), lines.len() + 1);
    fails_at(lines[..9].join("\n"), 9);
}

#[test]
fn a_replay_verifies_however_it_was_saved() {
    let desk = recorded();
    let text = desk.read("game.jsonl").replace('\n', " \r\n\r\n").replace("\":", "\": ");
    desk.write("mailed", format!("\u{feff}{text}")).eaters("replay mailed --verify", &[]).exits(0);
}

#[test]
fn a_killed_game_leaves_a_readable_replay() {
    let desk = Desk::new();
    desk.write("map.txt", "@...");
    let line = "run random --map map.txt --seed 1 --turns 4000000000 --record game.jsonl";
    let mut run = desk.command(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
    let size = || desk.path("game.jsonl").metadata().map_or(0, |file| file.len());
    eventually("some turns are saved", || size() > 2000);
    run.kill().unwrap();
    run.wait().unwrap();
    desk.write("torn", &desk.read("game.jsonl")[..1990]);
    desk.eaters("replay torn", &[]).exits(0).prints("unfinished after");
    desk.eaters("replay game.jsonl --verify", &[]).exits(1).says("there is no ending");
}

#[test]
fn a_batch_has_a_replay_for_each_game() {
    let desk = Desk::new();
    desk.eaters("run greedy --seed 50 --games 10 --turns 5 --record g.jsonl", &[]).exits(0);
    desk.eaters("replay g-01.jsonl --verify", &[]).exits(0).prints("Seed 50");
    desk.eaters("replay g-10.jsonl --verify", &[]).exits(0).prints("Seed 59");
}

#[test]
fn any_turn_can_be_exported_as_svg() {
    let desk = recorded();
    desk.eaters("replay game.jsonl --svg last.svg", &[]).exits(0);
    desk.eaters("replay game.jsonl --svg early.svg --turn 2", &[]).exits(0);
    assert!(desk.read("last.svg").starts_with("<svg"));
    assert!(desk.read("early.svg").to_lowercase().contains("turn 2"));
}

#[test]
fn what_is_not_a_readable_replay_says_so() {
    let desk = recorded();
    let text = desk.read("game.jsonl");
    for (contents, message) in [
        (String::new(), "bad:1: this is not a replay"),
        ("sp {a}".to_owned(), "bad:1: this is not a replay"),
        ("[".repeat(100_000), "bad:1: this is not a replay"),
        (text.replace("\"version\":1", "\"version\":2"), "of version 2"),
        (text.replace("\"game\":\"eaters\"", "\"game\":\"chess\""), "chess"),
        (text.replacen("{\"do\":[", "{\"do\":[,", 1), "bad:5:8: this line is damaged"),
        (text[..60].to_owned(), "bad:1: this line is cut short"),
        (text.replacen("{\"do\":[", "{\"do\":[\n", 1), "bad:5: this line is cut short"),
        (text.replacen("{\"do\":", "{\"go\":", 1), "bad:5: this line is no part of a replay"),
        (text.replacen("{\"do\":", "[1]\n", 1), "bad:5: this line is no part of a replay"),
        (text.replacen("\"player\":", "\"who\":", 1), "bad:2: this line should say who joins"),
        (text.replacen("\"seed\":", "\"sed\":", 1), "bad:1: the `seed` of this replay is missing"),
        (text.replacen("\"setup\":", "\"set\":", 1), "bad:1: the `setup` of this replay"),
        (text.replacen("{\"do\":[", "{\"do\":[\"up\",", 1), "`up` is not an action"),
        (text.replacen("{\"do\":[", "{\"do\":[\"n\",", 1), "4 actions for 3 players"),
    ] {
        desk.write("bad", contents).eaters("replay bad", &[]).exits(2).says(message);
    }
    desk.eaters("replay none", &[]).exits(2).says("cannot read none");
}

#[test]
fn an_export_overwrites_neither_the_replay_nor_the_other_export() {
    let desk = recorded();
    let text = desk.read("game.jsonl");
    for flag in ["--svg", "--html"] {
        desk.eaters("replay game.jsonl", &[flag, "./game.jsonl"])
            .exits(2)
            .says("the replay itself");
    }
    assert_eq!(desk.read("game.jsonl"), text);
    desk.eaters("replay game.jsonl --svg out --html out", &[]).exits(2).says("two flags name");
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_as_a_pipe() {
    let desk = Desk::new();
    let piped = desk.command(["replay", "/dev/stdin"]).stdin(Stdio::piped()).output().unwrap();
    Ran::from(piped).exits(2).says("not a pipe");
}

#[test]
fn an_export_says_that_it_has_no_fog() {
    let desk = recorded();
    desk.eaters("replay game.jsonl --fog 1 --html out.html", &[]).exits(0).says("the whole board");
}

#[test]
fn a_folder_is_not_taken_for_the_start_of_each_replays_name() {
    for folder in ["games/", ".."] {
        let line = "run greedy --turns 1 --games 2 --record";
        Desk::new().eaters(line, &[folder]).exits(2).says("that is a folder");
    }
}
