//! Maps, configs and scripts.

use serde_json::json;

use super::{LANE, lane, pick};
use crate::support::{Desk, shared};

const OBJECTS: &str = "objects {
    w { block = true; }
    g { ground = true; }
    e { charger = true; energy = 100; }
    h { charger = true; health = 50; }
    m { missiles = true; apply.missiles = 2; }
    M { missile = true; apply.health = -10; apply.energy = -5; update.fly-missile = 1; }
}";

const JAVA_MAP: &str = "objects_file = \"objects.txt\";
objects = [w, g, e, h, m, M];
cells { size = 6; rows {
    0 = [w, w, w, w, w, w];
    1 = [w, g, g-m, g, g, w];
    2 = [w, w, w, w, w, w];
    3 = [w, e, h, m, m, w];
    4 = [w, w, w, w, w, w];
    5 = [w, w, w, w, w, w];
} }";

fn java_desk() -> Desk {
    let desk = lane();
    desk.write("objects.txt", OBJECTS).write("java.txt", JAVA_MAP);
    desk
}

#[test]
fn a_config_picks_the_game_and_each_key_means_what_it_says() {
    let desk = java_desk();
    desk.write(
        "gunner.soar",
        "sp {go (state <s> ^io <io>) (<io> ^input-link.clock 0 ^output-link <out>)
         --> (<out> ^move.direction forward ^fire.weapon missile)}
         soar wait-snc on",
    );
    let config = "general { game = TankSoar; map = java.txt; seed = 5; default_points = 10; }
        tanksoar { missile_hit_award = 7; max_helth = 5; }
        terminals.max_updates = 2;
        players { active_players = [a, b];
            a { productions = gunner.soar; pos = [1,1]; facing = east; missiles = 3; energy = 40; }
            b { color = black; pos = [4,1]; health = 500; } }";
    desk.write("game.cnf", format!("\u{feff}{}", config.replace('\n', "\r\n")));
    let ran = desk.eaters("run --config game.cnf --json", &[]).exits(0);
    let game = ran.says("did you mean `tanksoar.max_health`").json();
    assert_eq!(pick(&game, "seed turns"), json!([5, 2]));
    let keys = "name score health energy missiles";
    assert_eq!(pick(&game["eaters"][0], keys), json!(["red", 17, 1000, 40, 4]));
    assert_eq!(pick(&game["eaters"][1], keys), json!(["black", 9, 490, 1000, 15]));
    desk.eaters("run --config game.cnf --game eaters", &[]).exits(2).says("is for `TankSoar`");
}

#[test]
fn a_config_without_conditions_has_the_usual_ones() {
    let desk = lane();
    desk.write("game.cnf", "general.game = tanksoar; general.map = lane.txt;");
    let game = desk.eaters("run --config game.cnf --json script:sit.txt", &[]).exits(0).json();
    assert_eq!(pick(&game, "end turns"), json!(["turn-limit", 1000]));
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let java = |old, new| JAVA_MAP.replace(old, new);
    for (map, message) in [
        (LANE.replace("<#", "<."), "bad.txt:2:7: a map needs a ring of walls, but (6, 1)"),
        (LANE.replace("...", ".b."), "bad.txt:2:4: 'b' is not a cell of TankSoar"),
        (
            "####\n#..#\n####".into(),
            "bad.txt: the map has too few free cells: it has 2, and needs 5",
        ),
        (LANE.replace(">...<", ">####"), "too few free cells for another tank"),
        (java("1 = [w,", "1 = [g,"), "bad.txt:5:10: a map needs a ring of walls, but (0, 1)"),
        (java("g-m", "e-m"), "bad.txt:5:16: a cell holds at most one charger or missile pack"),
        (java("g-m", "q"), "bad.txt:5:16: `q` is not among this map's `objects`"),
        (java("size = 6", "size = 999"), "`999` is not a whole number from 1 to 256"),
    ] {
        let desk = java_desk();
        desk.write("bad.txt", map)
            .eaters("run --game tanksoar --map bad.txt", &[])
            .exits(2)
            .says(message);
    }
    let desk = lane();
    desk.eaters("run --game tanksoar --map pilars", &[]).exits(2).says("did you mean `pillars`?");
    desk.write("bad.txt", "fire # one\n\nfire jump");
    desk.eaters("run --game tanksoar script:bad.txt", &[])
        .exits(2)
        .says("bad.txt:3:1: `jump` is not");
    for (keys, message) in [
        ("tanksoar.max_missile_packs = 2000000000;", "too few free cells"),
        ("tanksoar.max_health = 0;", "`0` is not a whole number from 1"),
        ("active_players = a; color = pink;", "`pink` is not a tank's colour"),
    ] {
        desk.write("bad.cnf", format!("general.game = tanksoar; general.map = duel; {keys}"));
        desk.eaters("run --config bad.cnf", &[]).exits(2).says("bad.cnf:1:").says(message);
    }
}

#[test]
fn every_built_in_map_is_listed_drawn_and_played() {
    let desk = Desk::new();
    let list = desk.eaters("maps --game tanksoar", &[]).exits(0).stdout;
    let names: Vec<_> = list.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["outpost", "pillars", "quarters", "duel"]);
    for name in names {
        desk.write("copy.txt", desk.eaters("maps --game tanksoar", &[name]).exits(0).stdout);
        let line = "run --game tanksoar patrol patrol --map copy.txt --seed 1 --json";
        let game = desk.eaters(line, &[]).exits(0).json();
        assert!(game["eaters"][0]["hits"].as_i64() > Some(0), "{name}: {game}");
    }
}

#[test]
#[ignore = "reads EATERS_SHARED"]
fn java_files_of_tanksoar_all_play() {
    let (desk, folder) = (Desk::new(), shared("tanksoar/java-files"));
    for (name, floor) in [
        ("default", 129),
        ("chunky", 121),
        ("clumps", 148),
        ("corridor", 115),
        ("empty", 196),
        ("rooms", 142),
        ("sparse", 164),
        ("x", 172),
    ] {
        let map = folder.join(format!("maps/{name}.txt")).display().to_string();
        let drawn = desk.eaters("maps --game tanksoar", &[&map]).exits(0);
        assert_eq!(
            (drawn.stdout.matches(['.', 'e', 'h', 'm']).count(), &*drawn.stderr),
            (floor, "")
        );
        desk.eaters("run --game tanksoar --turns 50 --record game.jsonl --map", &[&map]).exits(0);
        let opening: serde_json::Value =
            serde_json::from_str(desk.read("game.jsonl").lines().next().unwrap()).unwrap();
        let mut usual = tanksoar_soar::Setup::default().rules;
        usual.turns = Some(50);
        assert_eq!(opening["setup"]["rules"], json!(usual));
    }
    let config = folder.join("tanksoar.cnf").display().to_string();
    let game = desk.eaters("run --seed 1 --json --config", &[&config]).exits(0).json();
    assert_eq!(game["end"], "winning-score");
}
