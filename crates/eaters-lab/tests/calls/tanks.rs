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
