//! The labs and example scenarios.

use crate::support::{Desk, repository};

fn assert_lab(lab: &str) {
    let file = |name: &str| repository(&format!("examples/labs/{lab}/{name}"));
    let (desk, scenario) = (Desk::new(), file("scenario.toml"));
    let test = |agent| desk.eaters("test", &[&scenario, "--agent", &file(agent)]);
    test("solution.soar").exits(0).prints("; 10 of 10 points");
    // It must fall short by how it plays, not by being broken.
    test("starter.soar").exits(1).prints("failed, 0 in error");
    desk.eaters("check", &[&file("solution.soar"), &file("starter.soar")]).exits(0);
    assert!(std::fs::read_to_string(file("README.md")).unwrap().contains("## Tasks"));
}

#[test]
fn first_move() {
    assert_lab("1-first-move");
}

#[test]
fn never_stuck() {
    assert_lab("2-never-stuck");
}

#[test]
fn memory() {
    assert_lab("3-memory");
}

#[test]
fn opponents() {
    assert_lab("4-opponents");
}

#[test]
fn learning() {
    assert_lab("5-learning");
}

#[test]
fn example_agents_pass_the_example_scenarios() {
    for (scenario, agent) in [("basics", "wanderer"), ("pacs", "forager")] {
        let scenario = repository(&format!("examples/scenarios/{scenario}.toml"));
        Desk::new().eaters("test --agent", &[agent, &scenario]).exits(0);
    }
}
