//! `eaters run`, when all goes well.

use serde_json::json;

use crate::support::{Desk, fixture};

#[test]
fn with_no_player_the_embedded_soar_agent_plays_a_drawn_seed() {
    let ran = Desk::new().eaters("run --turns 200 --json", &[]).exits(0);
    let game = ran.json();
    assert!(game["soar_version"].as_str().unwrap().starts_with("9.6."));
    assert_eq!(game["eaters"][0]["player"], "mapper");
    assert!(game["eaters"][0]["score"].as_i64().unwrap() > 700, "{game}");
    ran.says(&format!("--seed {}", game["seed"]));
}

#[test]
fn a_game_is_one_line_of_json() {
    let desk = Desk::new();
    desk.write("map.txt", "######\n#@nb.#\n######").write("east.txt", "(move: east) (move: east)");
    let game =
        desk.eaters("run script:east.txt --map map.txt --seed 3 --json", &[]).exits(0).json();
    let eater = json!({
        "name": "red", "player": "script:east.txt", "score": 15, "x": 3, "y": 1,
        "status": "playing", "diagnosis": null, "wall_bumps": 0, "idle_turns": 0, "findings": [],
    });
    let expected =
        json!({"seed": 3, "turns": 2, "end": "food-gone", "soar_version": null, "eaters": [eater]});
    assert_eq!(game, expected);
}

#[test]
fn a_seed_gives_one_game_alone_and_in_any_batch() {
    let desk = Desk::new();
    let play = |flags: &str| {
        let line = format!("run wanderer random deliberator --turns 40 --json {flags}");
        desk.eaters(&line, &[&fixture("walker")]).exits(0).stdout
    };
    let batch = play("--seed 10 --games 4 --jobs 1");
    assert_eq!(batch, play("--seed 10 --games 4 --jobs 2"));
    let alone: Vec<_> = (10..14).map(|seed| play(&format!("--seed {seed}"))).collect();
    assert_eq!(batch, alone.concat());
    assert_ne!(alone[0].replace("\"seed\":10", "\"seed\":11"), alone[1]);
}

#[test]
fn the_seed_fixes_soars_own_choices() {
    let desk = Desk::new();
    desk.write("map.txt", ".......\n.......\n...@...\n.......\n.......");
    desk.write("a.soar", format!("source {{{}}}\ndecide srand 1", fixture("walker")));
    let games = desk.eaters("run a.soar --map map.txt --turns 30 --seed 0 --games 6 --json", &[]);
    let mut ends: Vec<_> =
        games.json_lines().iter().map(|game| game["eaters"].to_string()).collect();
    ends.dedup();
    assert!(ends.len() > 1, "a file's own seed made every game the same");
}

#[test]
fn exactly_the_turns_asked_for_are_played_and_each_has_a_move() {
    for turns in [0, 1, 7] {
        let line = format!("run --map open --seed 1 --json --turns {turns}");
        let game = Desk::new().eaters(&line, &[&fixture("walker")]).exits(0).json();
        assert_eq!((&game["turns"], &game["end"]), (&json!(turns), &json!("turn-limit")));
        assert_eq!(game["eaters"][0]["idle_turns"], 0);
        assert_eq!(game["eaters"][0]["status"], "playing");
    }
}

#[test]
fn eaters_are_named_by_colour_unless_named() {
    let line = "run random random random random random random random --seed 1 --turns 1 --json";
    let game = Desk::new().eaters(line, &["--name", "Zoë \"Z\""]).exits(0).json();
    let names: Vec<_> =
        game["eaters"].as_array().unwrap().iter().map(|eater| &eater["name"]).collect();
    assert_eq!(names, ["Zoë \"Z\"", "blue", "yellow", "green", "purple", "black", "orange"]);
}

#[test]
fn a_name_stays_text_in_soar() {
    let desk = Desk::new();
    desk.write("a.soar", "sp {a (state <s> ^io.input-link.eater.name <n>) --> (write <n>) (halt)}");
    let name = "x\"; echo {$y} [z] <&>";
    desk.eaters("run a.soar --seed 1 --name", &[name]).exits(0).says(name);
}

#[test]
fn a_batch_is_summed_up() {
    let desk = Desk::new();
    desk.write("map.txt", "#@bb#\n#####\n#@nn#");
    desk.write("east.txt", "(move: east) (move: east)");
    let line = "run script:east.txt script:east.txt --map map.txt --seed 5 --games 3";
    let summary = "\
3 games from seed 5, of 2.0 turns each

name  player           mean   sd  min  max  wins  status
red   script:east.txt  20.0  0.0   20   20     3  playing
blue  script:east.txt  10.0  0.0   10   10     0  playing
";
    assert_eq!(desk.eaters(line, &[]).exits(0).stdout, summary);
}

#[test]
fn the_summary_is_that_of_the_games() {
    let desk = Desk::new();
    let games = desk.eaters("run random --seed 1 --games 9 --turns 50 --json", &[]).json_lines();
    let scores: Vec<_> =
        games.iter().map(|game| game["eaters"][0]["score"].as_f64().unwrap()).collect();
    let mean = scores.iter().sum::<f64>() / 9.0;
    let sd = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 8.0).sqrt();
    desk.eaters("run random --seed 1 --games 9 --turns 50", &[])
        .prints(&format!("{mean:.1}  {sd:.1}"));
}

#[test]
fn what_an_agent_writes_and_traces_goes_to_standard_error() {
    let desk = Desk::new();
    desk.write("map.txt", "#@nnn#");
    let run = |flags: &str| {
        let ran = desk
            .eaters(&format!("run --map map.txt --seed 1 --json {flags}"), &[&fixture("attached")]);
        assert_eq!(ran.json()["eaters"][0]["score"], 15);
        ran.exits(0).stderr
    };
    assert_eq!(run("").matches("done move").count(), 2);
    assert!(!run("").contains("(step)"));
    assert_eq!(run("--trace 1").matches("(step)").count(), 3);
    assert!(run("--trace 3").contains("Firing apply*actions"));
    assert!(!run("--quiet").contains("done move"));
}

#[test]
fn watching_shows_every_turn() {
    let desk = Desk::new();
    desk.write("map.txt", "#@nnn#");
    let ran = desk.eaters("run greedy --map map.txt --seed 1 --watch", &[]).exits(0);
    let turns: Vec<_> = ran.stdout.lines().filter_map(|line| line.strip_prefix("turn ")).collect();
    assert_eq!(turns.iter().map(|line| &line[..1]).collect::<Vec<_>>(), ["0", "1", "2", "3"]);
    assert!(!ran.stdout.contains('\x1b'));

    let ran = desk.eaters("run greedy --map map.txt --seed 1 --watch --json", &[]).says("turn 3");
    assert_eq!(ran.json()["turns"], 3);
}

#[test]
fn an_agent_file_plays_the_same_however_and_wherever_it_was_saved() {
    let desk = Desk::new();
    let rules =
        std::fs::read_to_string(crate::support::repository("examples/agents/wanderer.soar"));
    let rules = rules.unwrap();
    let odd = "mes agents/él{ève $1; #2.soar";
    desk.write("plain.soar", &rules).write(odd, format!("\u{feff}{}", rules.replace('\n', "\r\n")));
    let play = |file| {
        let mut game = desk.eaters("run --seed 2 --turns 30 --json", &[file]).exits(0).json();
        assert_eq!(game["eaters"][0]["player"].take(), file);
        game
    };
    assert_eq!(play("plain.soar"), play(odd));
}

#[test]
fn every_example_agent_and_built_in_map_plays_without_a_finding() {
    let desk = Desk::new();
    let line = "run wanderer jumper deliberator learner mapper planner --seed 1 --turns 60 --json";
    for eater in desk.eaters(line, &[]).exits(0).json()["eaters"].as_array().unwrap() {
        assert_eq!((&eater["status"], &eater["diagnosis"]), (&json!("playing"), &json!(null)));
    }
    let listing = desk.eaters("maps", &[]).exits(0).prints("random-walls").stdout;
    for map in listing.lines().skip(1).filter_map(|line| line.split(' ').next()) {
        let game = desk.eaters("run --seed 1 --turns 10 --json --map", &[map]).exits(0).json();
        assert!(game["turns"].as_u64() > Some(0), "{map}");
    }
}

#[test]
fn a_map_that_was_drawn_can_be_played() {
    let desk = Desk::new();
    desk.write("drawn.txt", desk.eaters("maps random-walls:9x5 --seed 4", &[]).exits(0).stdout);
    assert_eq!(desk.read("drawn.txt").lines().map(str::len).collect::<Vec<_>>(), [11; 7]);
    let play = |map| desk.eaters("run greedy --seed 4 --json --map", &[map]).exits(0).stdout;
    assert_eq!(play("drawn.txt"), play("random-walls:9x5"));
}

#[test]
fn completions_know_the_commands() {
    Desk::new().eaters("completions bash", &[]).exits(0).prints("--keep-agent");
}

#[test]
#[cfg(unix)]
fn tables_hold_no_control_characters_and_nobody_wins_alone() {
    let (desk, file) = (Desk::new(), "a\x1b[2J\nb.soar");
    desk.write(file, format!("source {}", soar_sml::quote(&fixture("walker"))));
    for flags in ["", "--games 2", "greedy --games 2"] {
        let table = desk.eaters(&format!("run --turns 1 {flags}"), &[file]).exits(0).stdout;
        assert!(table.contains("a\u{FFFD}[2J\u{FFFD}b"), "{table}");
        assert_eq!(table.contains("wins"), flags.contains("greedy"));
    }
}

#[test]
fn an_earlier_csv_is_replaced_only_once_a_game_has_been_played() {
    let (desk, earlier) = (Desk::new(), "earlier\n".repeat(100));
    desk.write("games.csv", &earlier).write("broken.soar", "sp {");
    desk.eaters("run broken.soar --csv games.csv", &[]).exits(1);
    desk.eaters("run --game pacs greedy random --think 2 --csv games.csv", &[]).exits(2);
    assert_eq!(desk.read("games.csv"), earlier);
    desk.eaters("run greedy --turns 1 --csv games.csv", &[]).exits(0);
    assert_eq!(desk.read("games.csv").lines().count(), 2);
}

#[test]
fn a_config_is_not_taken_for_a_map() {
    let desk = Desk::new();
    desk.write("a.cnf", "general { game = eaters; map = a.emap; }\nterminals.max_updates = 5;");
    for game in ["eaters", "tanksoar"] {
        desk.eaters("maps a.cnf --game", &[game])
            .exits(2)
            .says("a.cnf: this is a config, not a map");
    }
}
