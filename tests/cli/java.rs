//! Playing what Java Eaters could load.

use serde_json::json;

use crate::support::{Desk, fixture, shared};

#[test]
fn a_config_sets_up_the_whole_game_and_flags_override_it() {
    let desk = Desk::new();
    desk.write("lab/row.txt", "#########\n#.nnnnnn#\n#########\n#.b.bbbb#\n#########");
    desk.write("lab/hops.txt", "(jump: east) (move: east)");
    desk.write("lab/agent.soar", format!("source {}", soar_sml::quote(&fixture("bumper"))));
    desk.write(
        "lab/game.cnf",
        "general { game = eaters; map = row.txt; seed = 40; runs = 2; }
         terminals.max_updates = 3; eaters.jump_penalty = -1; eaters.vison = 1;
         players {
             active_players = [a, b];
             a { name = Ada; pos = [1,1]; points = 100; productions = agent.soar;
                 shutdown_commands = [\"echo bye\", \"output command-to-file rules.txt print\"]; }
             b { color = green; pos = [1,3]; script = hops.txt; }
         }",
    );
    let ran = desk.eaters("run --config lab/game.cnf --json", &[]).exits(0);
    let games = ran.says("did you mean `eaters.vision`").says("bye").json_lines();
    assert_eq!(games.iter().map(|game| &game["seed"]).collect::<Vec<_>>(), [40, 41]);
    let brief =
        |seat: usize| ["name", "score", "x"].map(|key| games[0]["eaters"][seat][key].clone());
    assert_eq!(json!([brief(0), brief(1)]), json!([["Ada", 115, 4], ["green", 9, 4]]));
    assert!(desk.read("rules.txt").contains("propose*east"));

    let line = "run greedy --config lab/game.cnf --seed 7 --games 1 --turns 5 --map open --json";
    let game = desk.eaters(line, &[]).exits(0).json();
    assert_eq!(json!([game["seed"], game["turns"], game["eaters"][1]]), json!([7, 5, null]));
}

#[test]
fn a_game_with_no_turn_limit_ends_with_its_scripts() {
    let desk = Desk::new();
    desk.write("two.txt", "(move: east) (move: west)");
    desk.write("game.cnf", "general.map = open; terminals.food_remaining = true;");
    let game = desk.eaters("run script:two.txt --config game.cnf --json", &[]).exits(0).json();
    assert_eq!(json!([game["turns"], game["end"]]), json!([2, "no-eater-can-act"]));
}

#[test]
fn a_soar_agent_can_walk_among_boxes() {
    let line = "run --map boxes --seed 1 --games 5 --turns 200 --json";
    for game in Desk::new().eaters(line, &["wanderer"]).exits(0).json_lines() {
        assert_eq!(game["eaters"][0]["status"], "playing");
    }
}

#[test]
#[ignore = "reads EATERS_SHARED"]
fn java_files_all_play() {
    let mut files = vec![shared("eaters/java-files")];
    let (mut maps, mut configs) = (0, 0);
    while let Some(file) = files.pop() {
        let Ok(text) = std::fs::read_to_string(&file) else {
            files.extend(file.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        };
        let (line, count) = match file.extension() {
            Some(extension) if extension == "cnf" => ("run --seed 1 --json --config", &mut configs),
            _ if text.contains("objects_file") => {
                ("run --seed 1 --turns 60 --json --map", &mut maps)
            }
            _ => continue,
        };
        let game = Desk::new().eaters(line, &[file.to_str().unwrap()]).exits(0).json();
        assert!(game["turns"].as_u64() > Some(0), "{file:?}: {game}");
        *count += 1;
    }
    assert_eq!((maps, configs), (15, 1));
}
