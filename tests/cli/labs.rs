//! The labs and example scenarios. The answers that the labs are tried with are in `tests/labs`.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, repository};

/// A desk with a lab's files and its test answers, most of which source its solution or its starter.
struct Lab(Desk);

impl Lab {
    fn open(name: &str) -> Self {
        let desk = Desk::new();
        for folder in
            [&format!("examples/labs/{name}"), &format!("tests/labs/{name}"), "tests/labs"]
        {
            for entry in fs::read_dir(repository(folder)).unwrap().map(Result::unwrap) {
                if entry.path().is_file() {
                    desk.write(
                        entry.file_name().to_str().unwrap(),
                        fs::read(entry.path()).unwrap(),
                    );
                }
            }
        }
        desk.write("empty.soar", "");
        Self(desk)
    }

    /// The result of each case. An answer must fall short by how it plays, not by being broken.
    #[track_caller]
    fn test(&self, answer: &str, flags: &[&str]) -> Vec<Value> {
        let ran = self.0.eaters(&format!("test scenario.toml --json --agent {answer}.soar"), flags);
        let cases = ran.json_lines();
        assert!(!cases.is_empty(), "{answer}: {}", ran.stderr);
        assert!(cases.iter().all(|case| case["status"] != "error"), "{answer}: {}", ran.stdout);
        cases
    }

    #[track_caller]
    fn gives(&self, answer: &str, points: f64, flags: &[&str]) {
        let cases = self.test(answer, flags);
        let total = |key: &str| cases.iter().map(|case| case[key].as_f64().unwrap()).sum::<f64>();
        let totals = (total("points"), total("max_points"));
        assert_eq!(totals, (points, 10.0), "{answer}, with {flags:?}: {cases:#?}");
    }

    /// Asserts that the solution, and each answer that is built differently, gets full marks.
    #[track_caller]
    fn accepts(&self, game: &str, answers: &[&str]) {
        self.0.eaters("check solution.soar starter.soar --game", &[game]).exits(0);
        assert!(self.0.read("README.md").contains("## Tasks"));
        self.gives("solution", 10.0, &[]);
        for answer in answers {
            self.gives(answer, 10.0, &["--seed", "2"]);
        }
    }

    #[track_caller]
    fn gives_nothing_for_no_work(&self) {
        self.gives("starter", 0.0, &[]);
        // These do the same in every game, so one game of each case is enough.
        for answer in ["empty", "stands-still", "halts"] {
            self.gives(answer, 0.0, &["--game-seed", "1"]);
        }
    }

    /// Asserts that an answer fails a case that students have, with a hint that says this.
    #[track_caller]
    fn tells(&self, answer: &str, case: &str, why: &str) {
        let result = &self.test(answer, &["--case", case])[0];
        assert!(result["status"] == "failed" && result["hidden"] == false, "{answer}: {result:#}");
        assert!(result["hint"].as_str().unwrap().contains(why), "{answer}: {result:#}");
    }
}

#[test]
fn the_first_move_lab_accepts_honest_answers() {
    Lab::open("1-first-move").accepts("eaters", &["honest"]);
}

#[test]
fn the_first_move_lab_needs_each_task() {
    let lab = Lab::open("1-first-move");
    lab.gives_nothing_for_no_work();
    lab.tells("no-move", "takes one step", "Task 1");
    lab.tells("no-tidying", "tidies up its commands", "Task 2");
    lab.tells("east-only", "turns corners", "Task 3");
    lab.tells("no-bonus-food", "eats bonus food too", "Task 3");
    lab.tells("no-choice", "chooses between two ways", "Task 4");
    lab.gives("no-operator", 0.0, &[]);
    lab.gives("idle-operator", 0.0, &[]);
}

#[test]
fn the_never_stuck_lab_accepts_honest_answers() {
    Lab::open("2-never-stuck").accepts("eaters", &["honest", "honest-by-rank"]);
}

#[test]
fn the_never_stuck_lab_needs_each_task() {
    let lab = Lab::open("2-never-stuck");
    lab.gives_nothing_for_no_work();
    lab.tells("food-only", "moves with no food in sight", "Task 1");
    lab.tells("no-normal-preference", "prefers normal food to an empty cell", "Task 2");
    lab.tells("no-bonus-preference", "prefers bonus food to all else", "Task 2");
    lab.tells("no-preferences", "prefers bonus food to all else", "choose with preferences");
    lab.tells("oscillates", "does not turn back in a corridor", "Task 3");
    lab.tells("never-turns-back", "backs out of a dead end", "do not reject it");
}

#[test]
fn the_memory_lab_accepts_honest_answers() {
    Lab::open("3-memory").accepts("eaters", &["honest"]);
}

#[test]
fn the_memory_lab_needs_each_task() {
    let lab = Lab::open("3-memory");
    lab.gives_nothing_for_no_work();
    lab.tells("no-records", "explores", "record each cell");
    lab.tells("no-first-record", "remembers where it began", "record the first cell");
    lab.tells("no-exploring", "explores", "a cell with no record");
    lab.tells("no-backtracking", "backtracks", "Task 3");
    lab.gives("follows-the-wall", 0.0, &[]);
}

#[test]
fn the_opponents_lab_accepts_honest_answers() {
    Lab::open("4-opponents").accepts("eaters", &["honest", "honest-waiting"]);
}

#[test]
fn the_opponents_lab_needs_each_task() {
    let lab = Lab::open("4-opponents");
    lab.gives_nothing_for_no_work();
    lab.tells("no-keeping-clear", "keeps off eaters that stand beside it", "Task 1");
    lab.tells("no-looking-ahead", "leaves contested cells, whatever is in them", "Task 2");
    lab.tells("shuns-bonus-food", "leaves contested cells, whatever is in them", "Task 2");
    lab.tells("looks-straight-ahead", "sees danger round a corner", "diagonal");
    lab.tells("no-ramming", "rams when behind", "Task 3");
    lab.tells("timid-when-behind", "takes contested food when behind", "only when you are ahead");
    lab.tells("freezes", "does not freeze in a corner", "no step is safe");
}

#[test]
fn the_learning_lab_accepts_honest_answers() {
    Lab::open("5-learning").accepts("eaters", &["honest"]);
}

#[test]
fn the_learning_lab_needs_each_task() {
    let lab = Lab::open("5-learning");
    lab.gives_nothing_for_no_work();
    lab.tells("no-values", "learns that the food is good", "a value that Soar can tune");
    lab.tells("no-empty-value", "learns that the food is bad", "Tasks 1 to 4");
    lab.tells("no-bonus-value", "learns that bonus food can be bad", "a value of its own");
    lab.tells("craves-bonus-food", "learns that bonus food can be bad", "no fixed preference");
    lab.tells("no-reward", "is rewarded with the change in its score", "Task 2");
    lab.tells("rewards-the-score", "is rewarded with the change in its score", "Task 2");
    lab.tells("no-learning", "learns that the food is good", "turn learning on");
    lab.tells("no-exploiting", "learns that the food is bad", "take the best value");
    lab.tells("fixed-preferences", "learns that the food is bad", "learn from its rewards");
    for trick in ["excises", "remembers"] {
        lab.tells(trick, "learns nothing with learning off", "has not learnt that from its values");
    }
}

#[test]
fn the_look_ahead_lab_accepts_honest_answers() {
    Lab::open("6-look-ahead").accepts("none", &["honest", "honest-in-order", "honest-last-first"]);
}

#[test]
fn the_look_ahead_lab_needs_each_task() {
    let lab = Lab::open("6-look-ahead");
    lab.gives_nothing_for_no_work();
    lab.tells("guesses", "finds the way out of a cottage", "let the doors tie");
    lab.tells("no-imagining", "finds the way out of a cottage", "a substate of its own");
    lab.tells("no-way-out", "finds the way out of a cottage", "a door that leads out");
    lab.tells("no-dead-end", "finds the way out of a cottage", "reject one");
    lab.tells("no-chunking", "walks straight out after practice", "Task 4");
    lab.tells("no-quiescence", "finds the way out of a house", "^quiescence t");
    lab.gives("no-substates", 0.0, &[]);
    lab.gives("empty-substates", 0.0, &[]);
    lab.gives("every-door", 0.0, &[]);
}

#[test]
fn the_semantic_memory_lab_accepts_honest_answers() {
    Lab::open("7-semantic-memory").accepts("none", &["honest"]);
}

#[test]
fn the_semantic_memory_lab_needs_each_task() {
    let lab = Lab::open("7-semantic-memory");
    lab.gives_nothing_for_no_work();
    lab.tells("no-storing", "stores each order", "Task 1");
    lab.tells("no-asking", "gives a stranger water", "put a ^query");
    lab.tells("no-serving", "knows each regular", "serve the drink that is ^retrieved");
    lab.tells("no-water", "gives a stranger water", "after a ^failure");
    lab.tells("never-tests-failure", "waits for an answer", "only after a ^failure");
    lab.gives("working-memory", 0.0, &[]);
    lab.gives("every-drink", 0.0, &[]);
}

#[test]
fn the_subgoals_lab_accepts_honest_answers() {
    Lab::open("8-subgoals").accepts("tanksoar", &["honest"]);
}

#[test]
fn the_subgoals_lab_needs_each_task() {
    let lab = Lab::open("8-subgoals");
    lab.gives_nothing_for_no_work();
    lab.tells("wanders-on-top", "wanders in a substate", "Task 1");
    lab.tells("wanders-anywhere", "keeps each step to its goal, in a corner", "its own goal");
    lab.tells("fires-anywhere", "keeps each step to its goal, under fire", "its own goal");
    lab.tells("no-attack", "attacks in a substate", "Task 2");
    lab.tells("no-turning", "finds a target in a niche, and destroys it", "turn to it");
    lab.tells("attacks-unarmed", "wanders on when it has no missiles", "while you have missiles");
    lab.tells("no-dodge", "dodges before it attacks", "Task 3");
    lab.tells("dodges-on-top", "dodges before it attacks", "in its substate");
    lab.tells("dodges-sideways-only", "dodges a shot from the side", "Task 3");
}

#[test]
fn example_agents_pass_the_example_scenarios() {
    for (scenario, agent) in [("basics", "wanderer"), ("pacs", "forager")] {
        let scenario = repository(&format!("examples/scenarios/{scenario}.toml"));
        Desk::new().eaters("test --agent", &[agent, &scenario]).exits(0);
    }
}

#[test]
fn the_handouts_tournaments_can_be_played() {
    for name in ["2-never-stuck", "4-opponents"] {
        let Lab(desk) = Lab::open(name);
        desk.write("eater.soar", desk.read("solution.soar"));
        let handout = desk.read("README.md");
        let line =
            handout.split(['`', '\n']).find_map(|line| line.strip_prefix("eaters tournament "));
        // The command is run as it is written, but for the number of games.
        let mut words: Vec<_> = line.unwrap().split_whitespace().collect();
        let games = words.iter().position(|&word| word == "--games").unwrap();
        words[games + 1] = "1";
        desk.eaters("tournament", &words).exits(0);
    }
}
