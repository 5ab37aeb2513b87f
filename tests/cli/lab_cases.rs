//! From a red test to the lab, in one command.

use serde_json::{Value, json};

use crate::{
    harness::case,
    open_lab::OpenLab,
    support::{Desk, eventually, repository},
};

impl OpenLab {
    /// Runs the test, which must fail, and opens the lab with the command that it gives.
    fn on_failure(desk: &Desk, agent: &str) -> (Self, Value) {
        let failure = desk.eaters("test s.toml --json --agent", &[agent]).exits(1).json();
        let words = failure["game"]["lab"].as_str().unwrap().split(' ').skip(1);
        let words = words.map(|word| word.trim_matches('"'));
        let lab = Self::start(desk.command(words));
        eventually("the agent is seated", || !lab.met(None).is_empty());
        lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": true}));
        (lab, failure)
    }

    fn met(&self, turn: Option<u32>) -> Vec<Value> {
        let view = self.view(turn);
        view["case"]["expected"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["isMet"].clone())
            .collect()
    }

    fn run_to_the_end(&self) {
        self.call(json!({"call": "run"}));
        eventually("the game is over", || {
            let view = self.view(None);
            view["ending"].is_object() && view["running"] == false
        });
    }
}

fn met_in(failure: &Value) -> Vec<Value> {
    failure["checks"].as_array().unwrap().iter().map(|check| check["met"].clone()).collect()
}

#[test]
fn the_lab_has_a_cases_input_fixtures_and_functions_and_goes_back_and_reloads() {
    let keys = "turns = 6\nfunctions.far = 'yes'\nchange = [{ turn = 4, input.word = 'go' }]
        soar = 'sp {give (state <s> ^superstate nil) --> (<s> ^far (exec far))}'\n[case.expect]
        max_decisions = 6\nprints = ['heard']\nonly_commands = [{ say = 'yes' }]
        ever = ['(state <s> ^io.input-link.word go)']";
    let agent = "soar wait-snc on
        sp {say (state <s> ^io.input-link.word ^far <far> ^io.output-link <out>) --> (<out> ^say no) (write heard)}";
    let desk = Desk::new();
    desk.write("s.toml", case(keys)).write("own/a.soar", agent);
    let (lab, failure) = OpenLab::on_failure(&desk, "own");
    assert_eq!(lab.met(None), [true, false, false, false]);
    lab.run_to_the_end();
    assert_eq!(lab.met(None), [true, true, false, true]);
    assert_eq!(lab.met(None), met_in(&failure));
    for (turn, met) in [(2, [true, false, false, false]), (5, [true, true, false, true])] {
        lab.call(json!({"call": "visit", "turn": turn}));
        assert_eq!(lab.met(Some(turn)), met, "turn {turn}");
    }

    desk.write("own/a.soar", agent.replace("^say no", "^say <far>"));
    let trace = json!({"call": "trace", "name": "agent", "search": "Reloaded", "lines": 9});
    eventually("the file is reloaded", || lab.call(trace.clone())["passages"][0].is_object());
    lab.call(json!({"call": "reset", "seed": lab.view(None)["seed"]}));
    lab.run_to_the_end();
    assert_eq!(lab.met(None), [true; 4]);
}

#[test]
fn a_reload_leaves_what_a_fixture_has_replaced_or_excised() {
    let keys = "turns = 3
        soar = \'\'\'sp {sense (state <s> ^superstate nil) --> (<s> ^v stub)}\nexcise noise\'\'\'
        [case.expect]\nmemory = ['(state <s> ^v stub)', '(state <s> ^mended)']
        never = ['(state <s> ^noise)']";
    let agent = "soar wait-snc on
        sp {sense (state <s> ^superstate nil) --> (<s> ^v old)}
        sp {noise (state <s> ^superstate nil) --> (<s> ^noise old)}";
    let desk = Desk::new();
    desk.write("s.toml", case(keys)).write("a.soar", agent);
    let (lab, _) = OpenLab::on_failure(&desk, "a.soar");
    let mend = "\nsp {mend (state <s> ^superstate nil) --> (<s> ^mended yes)}";
    desk.write("a.soar", agent.replace("old", "new") + mend);
    let trace = json!({"call": "trace", "name": "agent", "search": "fixture", "lines": 9});
    eventually("the file is reloaded", || lab.call(trace.clone())["passages"][0].is_object());
    lab.call(json!({"call": "reload", "name": "agent"}));
    lab.run_to_the_end();
    assert_eq!(lab.met(None), [true; 3]);
}

#[test]
fn the_lab_plays_the_very_game_that_failed() {
    let desk = Desk::new();
    let keys = "turns = 25\nseeds = 4\nopponents = ['random']\nexpect.min_score = 9999";
    desk.write(
        "s.toml",
        format!("[[case]]\nname = 'a'\n{keys}\nexpect.never = ['(state <s> ^no)']"),
    );
    desk.write("a.soar", std::fs::read(repository("examples/agents/wanderer.soar")).unwrap());
    let (lab, failure) = OpenLab::on_failure(&desk, "a.soar");
    lab.run_to_the_end();
    let game = failure["game"]["number"].as_u64().unwrap() as usize;
    assert_eq!(lab.view(None)["ending"]["scores"][0], failure["scores"][game - 1]);
    assert_eq!(lab.met(None), met_in(&failure));
    desk.eaters("lab --scenario s.toml --case b --agent a.soar", &[]).exits(2).says("no case");
}

/// Opens the lab on a case's failure, and holds its last board against that of the test's game.
fn assert_plays_the_same(scenario: &str, agent: &str) -> (OpenLab, Value, Desk) {
    let desk = Desk::new();
    desk.write("s.toml", scenario);
    let (lab, failure) = OpenLab::on_failure(&desk, agent);
    let repeat = failure["game"]["repeat"].as_str().unwrap().strip_prefix("eaters ").unwrap();
    desk.eaters(&repeat.replace('"', ""), &["--replays", "replays"]).exits(1);
    let file = std::fs::read_dir(desk.path("replays")).unwrap().next().unwrap().unwrap();
    let tested = std::fs::read_to_string(file.path()).unwrap();
    lab.run_to_the_end();
    assert_eq!(turns_of(&lab.request("GET", "replay.jsonl", "")), turns_of(&tested));
    assert_eq!(lab.met(None), met_in(&failure));
    (lab, failure, desk)
}

fn turns_of(replay: &str) -> Vec<Value> {
    let lines = replay.lines().map(|line| line.parse::<Value>().unwrap());
    let turns: Vec<_> = lines.filter_map(|line| line.get("do").cloned()).collect();
    assert!(turns.len() > 10, "{replay}");
    turns
}

#[test]
fn the_lab_gives_soar_opponents_the_random_choices_that_they_had_in_the_test() {
    for (game, agent) in [("eaters", "wanderer"), ("tanksoar", "fighter"), ("pacs", "forager")] {
        let keys = format!("turns = 15\nopponents = ['{agent}']\nexpect.min_score = 9999");
        let scenario = format!("game = '{game}'\n[[case]]\nname = 'a'\n{keys}");
        let (lab, _, _desk) = assert_plays_the_same(&scenario, agent);
        let first = lab.view(None);
        lab.call(json!({"call": "go-back", "gameId": first["gameId"], "turn": 5}));
        lab.run_to_the_end();
        assert_eq!(lab.view(None)["frame"], first["frame"], "{game}");

        // Soar may order its choices otherwise after an init, so one reset is held against another.
        let reset = json!({"call": "reset", "seed": first["seed"]});
        lab.call(reset.clone());
        lab.run_to_the_end();
        let second = lab.view(None);
        lab.call(reset.clone());
        lab.call(json!({"call": "step"}));
        lab.call(reset);
        lab.run_to_the_end();
        assert_eq!(lab.view(None)["frame"], second["frame"], "{game}");
    }
}

#[test]
fn the_lab_plays_the_training_and_the_earlier_games_first() {
    for opponents in ["[]", "['learner']"] {
        let keys = format!("opponents = {opponents}\nturns = 20\ntrain = 3\nseeds = 6");
        let scenario =
            |least: &Value| format!("[[case]]\nname = 'a'\n{keys}\nexpect.min_score = {least}");
        let desk = Desk::new();
        desk.write("s.toml", scenario(&json!(9999)));
        let scores = desk.eaters("test s.toml --json --agent learner", &[]).json()["scores"].take();
        // The first game then passes, and a later one fails.
        let scenario = scenario(&scores[0]);
        let (lab, failure, _desk) = assert_plays_the_same(&scenario, "learner");
        assert_ne!(failure["game"]["number"], 1);
        lab.call(json!({"call": "visit", "turn": 10}));
        assert!(lab.view(Some(10))["conditions"][0].is_object());
    }
}
