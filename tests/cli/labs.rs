//! The labs and example scenarios.

use crate::support::{Desk, repository};

fn assert_lab(lab: &str) {
    assert_lab_of("eaters", lab);
}

fn assert_lab_of(game: &str, lab: &str) {
    let file = |name: &str| repository(&format!("examples/labs/{lab}/{name}"));
    let (desk, scenario) = (Desk::new(), file("scenario.toml"));
    let test = |agent| desk.eaters("test", &[&scenario, "--agent", &file(agent)]);
    test("solution.soar").exits(0).prints("; 10 of 10 points");
    // It must fall short by how it plays, not by being broken.
    test("starter.soar").exits(1).prints("failed, 0 in error");
    desk.eaters("check --game", &[game, &file("solution.soar"), &file("starter.soar")]).exits(0);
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
fn subgoals() {
    assert_lab_of("tanksoar", "8-subgoals");
}

#[test]
fn example_agents_pass_the_example_scenarios() {
    for (scenario, agent) in [("basics", "wanderer"), ("pacs", "forager")] {
        let scenario = repository(&format!("examples/scenarios/{scenario}.toml"));
        Desk::new().eaters("test --agent", &[agent, &scenario]).exits(0);
    }
}

/// What a lab's solution scores with one piece of text in place of another.
fn points_with(lab: &str, old: &str, new: &str) -> String {
    let file = |name: &str| repository(&format!("examples/labs/{lab}/{name}"));
    let solution = std::fs::read_to_string(file("solution.soar")).unwrap().replace("\r\n", "\n");
    assert!(solution.contains(old));
    let desk = Desk::new();
    desk.write("a.soar", solution.replace(old, new));
    let ran = desk.eaters("test --agent a.soar", &[&file("scenario.toml")]);
    ran.stdout.trim().rsplit("; ").next().unwrap().to_owned()
}

#[test]
fn the_first_lab_misses_a_rule_that_tidies_up() {
    assert_eq!(points_with("1-first-move", "^status)", "^never)"), "9 of 10 points");
}

#[test]
fn the_second_lab_may_make_empty_cells_worst() {
    let points = points_with(
        "2-never-stuck",
        "^operator <meal> > <other>",
        "^operator <other> <)}\n\
        sp {worst (state <s> ^operator <o> +) (<o> ^onto empty) --> (<s> ^operator <o> <",
    );
    assert_eq!(points, "10 of 10 points");
}

#[test]
fn the_handouts_tournaments_can_be_played() {
    for lab in ["2-never-stuck", "4-opponents"] {
        let read = |name| {
            std::fs::read_to_string(repository(&format!("examples/labs/{lab}/{name}"))).unwrap()
        };
        let desk = Desk::new();
        desk.write("eater.soar", read("solution.soar")).write("starter.soar", read("starter.soar"));
        let handout = read("README.md");
        let line = handout.split(['`', '\n']).find_map(|it| it.strip_prefix("eaters tournament "));
        // As written, but for the number of games.
        let mut words: Vec<_> = line.unwrap().split_whitespace().collect();
        let games = words.iter().position(|&it| it == "--games").unwrap();
        words[games + 1] = "1";
        desk.eaters("tournament", &words).exits(0);
    }
}

#[test]
fn look_ahead() {
    assert_lab_of("none", "6-look-ahead");
    assert_eq!(points_with("6-look-ahead", "chunk always", ""), "7 of 10 points");
}

#[test]
fn semantic_memory() {
    assert_lab_of("none", "7-semantic-memory");
}
