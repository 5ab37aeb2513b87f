//! What only TankSoar has in the lab.

use tanksoar_soar::TankSoar;

use super::*;

fn facts(lab: &TestLab, seat: usize) -> String {
    lab.call(json!({"call": "view", "believer": seat}))["belief"]["facts"].to_string()
}

#[test]
fn each_humans_switches_are_its_own() {
    let lab = TestLab::open::<TankSoar>(Default::default(), "soar wait-snc on", 1);
    for _ in 0..2 {
        lab.add(json!("human"));
    }
    assert!(!facts(&lab, 1).contains("resurrected"));
    let turns = [["shields", "more-radar"], ["shields", "shields"], ["more-radar", "less-radar"]];
    let expected = [
        ["shields on\",\"radar off", "shields off\",\"radar on"],
        ["shields off\",\"radar off", "shields on\",\"radar on"],
        ["shields off\",\"radar on", "shields on\",\"radar off"],
    ];
    for (turn, (switches, expected)) in (1..).zip(turns.into_iter().zip(expected)) {
        for switch in switches {
            lab.call(json!({"call": "press", "switch": switch}));
        }
        lab.wait_until(|view| view["last"] == turn);
        for (seat, expected) in (1..).zip(expected) {
            assert!(facts(&lab, seat).contains(expected), "turn {turn}: {}", facts(&lab, seat));
        }
    }
}

#[test]
fn a_java_maps_rules_go_with_that_map() {
    let lab = TestLab::open::<TankSoar>(Default::default(), "soar wait-snc on", 1);
    let objects = "objects { w { block = true; } g { ground = true; }
        e { charger = true; energy = 7; } m { missiles = true; apply.missiles = 2; } }";
    let map = "objects_file = \"objects.txt\"; objects = [w, g, e, m];
        cells { size = 5; rows { 0 = [w, w, w, w, w]; 1 = [w, e, g, g, w]; 2 = [w, g, g, g, w];
        3 = [w, g, g, m, w]; 4 = [w, w, w, w, w]; } }";
    lab.save("objects.txt", objects);
    lab.save("java.txt", map);
    let rules_on = |map: &str| {
        lab.call(json!({"call": "reset", "seed": "1", "map": map}));
        let replay = lab.request("GET", "replay.jsonl", "").unwrap();
        Playback::open(replay.as_bytes()).unwrap().opening().setup.get::<TankSoar>().rules
    };
    let usual = rules_on("duel");
    assert_eq!(rules_on("java.txt").charger_energy, 7);
    assert_eq!(rules_on("duel"), usual);
}
