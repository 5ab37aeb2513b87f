//! TankSoar, through each command.

mod agents;
mod files;

use serde_json::{Value, json};

use crate::support::{Desk, repository};

/// Two tanks face to face. The chargers and packs are behind a wall, so nothing is left to chance.
const LANE: &str = "#######\n#>...<#\n#######\n#ehmmm#\n#######\n";

fn lane() -> Desk {
    let desk = Desk::new();
    desk.write("lane.txt", LANE).write("sit.txt", "wait").write("shoot.txt", "fire\n".repeat(3));
    desk
}

fn pick(entry: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| entry[key].clone()).collect()
}

const DUEL: &str = "run --game tanksoar --map lane.txt script:shoot.txt script:sit.txt --seed 1";

#[test]
fn results_have_the_tanks_own_numbers() {
    let desk = lane();
    let game = desk.eaters(DUEL, &["--turns", "4", "--json", "--csv", "a.csv"]).exits(0).json();
    let keys = "name score x y health energy missiles hits kills deaths";
    assert_eq!(pick(&game["eaters"][0], keys), json!(["red", 4, 1, 1, 1000, 1000, 12, 2, 0, 0]));
    assert_eq!(pick(&game["eaters"][1], keys), json!(["blue", -2, 5, 1, 200, 1000, 15, 0, 0, 0]));
    let csv = desk.read("a.csv");
    let rows: Vec<_> = csv.lines().collect();
    assert!(rows[0].ends_with("idle_turns,health,energy,missiles,hits,kills,deaths"), "{csv}");
    assert_eq!(rows[1], "1,1,4,turn-limit,red,script:shoot.txt,4,playing,0,1,1000,1000,12,2,0,0");

    let game = desk.eaters(DUEL, &["--turns", "5", "--json"]).exits(0).json();
    assert_eq!(pick(&game["eaters"][0], "score kills"), json!([9, 1]));
    assert_eq!(pick(&game["eaters"][1], "score deaths health"), json!([-5, 1, 1000]));
    desk.eaters(DUEL, &["--turns", "5"]).exits(0).prints("hits  kills  deaths");
    desk.eaters(DUEL, &["--think", "3"]).exits(2).says("--think is not for TankSoar");
}

#[test]
fn the_default_game_is_won_by_the_fighter_and_a_seed_keeps_it() {
    let game = Desk::new().eaters("run --game tanksoar --seed 1 --json", &[]).exits(0).json();
    assert_eq!(pick(&game, "end turns"), json!(["winning-score", 675]));
    let keys = "player score findings";
    assert_eq!(pick(&game["eaters"][0], keys), json!(["fighter", 50, []]));
    assert_eq!(pick(&game["eaters"][1], keys), json!(["patrol", 12, []]));
}

#[test]
fn a_game_is_watched_recorded_and_played_back() {
    let desk = lane();
    let frame = "##R>->  ->B<##";
    desk.eaters(DUEL, &["--turns", "2", "--watch", "--record", "game.jsonl"])
        .exits(0)
        .prints(frame);
    desk.eaters("replay game.jsonl", &[]).exits(0).prints("R red 0 (h1000 e1000 m13)");
    desk.eaters("replay game.jsonl --html game.html", &[]).exits(0);
    assert!(desk.read("game.html").contains("drawMissile"));
}

#[test]
fn a_replay_of_version_1_still_plays() {
    let replay = repository("tests/replays/tanksoar-1.jsonl");
    Desk::new().eaters("replay --verify", &[&replay]).exits(0);
}

#[test]
fn a_scenario_can_expect_hits_kills_and_deaths() {
    let desk = lane();
    let case = |expect: &str| {
        let keys = "map = 'lane.txt'\nturns = 5\nopponents = ['script:sit.txt']";
        format!("game = 'tanksoar'\n[[case]]\nname = 'duel'\n{keys}\nexpect = {{ {expect} }}")
    };
    let test = "test s.toml --agent script:shoot.txt";
    desk.write("s.toml", case("min_hits = 3, min_kills = 1, max_deaths = 0, min_missiles = 12"));
    desk.eaters(test, &[]).exits(0);
    desk.write("s.toml", case("min_kills = 2"));
    desk.eaters(test, &[]).exits(1).prints("kills of at least 2");
    desk.write("s.toml", case("max_deaths = 0").replace("sit.txt", "shoot.txt"));
    desk.eaters("test s.toml --agent script:sit.txt", &[]).exits(1).prints("deaths of at most 0");
    desk.write("s.toml", "[[case]]\nname = 'a'\nexpect.min_kills = 1");
    desk.eaters(test, &[])
        .exits(2)
        .says("s.toml:3:20: `min_kills` means nothing in the game `eaters`");
}

#[test]
fn a_class_is_graded_and_plays_a_round_robin() {
    let (desk, lab) = (Desk::new(), repository("examples/labs/8-subgoals"));
    for (student, file) in [("ada", "solution"), ("ben", "starter")] {
        desk.write(
            &format!("in/{student}.soar"),
            std::fs::read(format!("{lab}/{file}.soar")).unwrap(),
        );
    }
    desk.eaters("grade", &[&format!("{lab}/scenario.toml"), "in", "--out", "grades"]).exits(0);
    let grades = desk.read("grades/gradebook.csv");
    assert!(grades.lines().any(|row| row.starts_with("ada,,10,10,")), "{grades}");

    let line = "tournament --game tanksoar in --map duel --games 2 --turns 100 --out league";
    let table = desk.eaters(line, &[]).exits(0).stdout;
    assert!(table.find("ada").unwrap() < table.find("ben").unwrap(), "{table}");
    assert!(desk.read("league/eaters-results.json").contains("round-robin"));
}

#[test]
fn the_manual_has_the_schemas_tables() {
    use soar_sml::Schema;
    let page =
        std::fs::read_to_string(repository("docs/tanksoar.md")).unwrap().replace("\r\n", "\n");
    for link in [Schema::INPUT_LINK, Schema::OUTPUT_LINK] {
        let table = tanksoar_soar::schema().markdown(link);
        assert!(page.contains(&table), "docs/tanksoar.md needs:\n{table}");
    }
}
