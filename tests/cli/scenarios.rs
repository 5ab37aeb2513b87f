//! `eaters test`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{
    class::{GOOD, HANG, zip},
    support::{Desk, Ran, fixture, repository},
};

/// A case on a row of food, with these lines added.
fn row(name: &str, lines: &str) -> String {
    format!("[[case]]\nname = '{name}'\nboard = '#@nnb.#'\nturns = 3\n{lines}\n")
}

fn desk_with(scenario: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", scenario);
    desk
}

fn column(cases: &[Value], key: &str) -> Value {
    cases.iter().map(|case| case[key].clone()).collect()
}

#[test]
fn each_expectation_passes_at_its_bound_and_fails_past_it() {
    // It goes east for 20 points, then bumps once and has nothing more to do.
    let board = "board = '#@nnb#m#'\nturns = 30\nstart_score = 7";
    for (met, unmet, actual) in [
        ("min_score = 22", "min_score = 23", "22"),
        ("min_mean_score = 22", "min_mean_score = 22.5", "22"),
        ("max_mean_score = 22", "max_mean_score = 21.5", "22"),
        ("position = [4, 0]", "position = [3, 0]", "(4, 0)"),
        ("max_wall_bumps = 1", "max_wall_bumps = 0", "1"),
        ("max_idle_turns = 26", "max_idle_turns = 25", "26"),
        ("min_score = -1", "never_stalls = true", "a stall"),
    ] {
        let case = |name, expect| format!("[[case]]\nname = '{name}'\n{board}\nexpect.{expect}\n");
        let desk = desk_with(&(case("met", met) + &case("unmet", unmet)));
        let cases =
            desk.eaters("test s.toml --json --agent", &[&fixture("bumper")]).exits(1).json_lines();
        assert_eq!(column(&cases, "status"), json!(["passed", "failed"]), "{unmet}");
        assert_eq!(column(&cases, "points"), json!([1.0, 0.0]));
        assert_eq!(cases[1]["checks"][0]["actual"], actual);
    }
}

#[test]
fn a_draw_is_not_a_win() {
    let case = |name: &str, board: &str| {
        format!(
            "[[case]]\nname = '{name}'\nboard = '{board}'\nturns = 1\nopponents = ['greedy']\nexpect.wins_at_least = 1\n"
        )
    };
    let desk = desk_with(
        &[case("win", "#@b#@n#"), case("draw", "#@n#@n#"), case("loss", "#@n#@b#")].concat(),
    );
    let cases = desk.eaters("test s.toml --json --agent greedy", &[]).exits(1).json_lines();
    assert_eq!(column(&cases, "status"), json!(["passed", "failed", "failed"]));
}

#[test]
fn halting_does_not_save_idle_turns() {
    let desk = desk_with("[[case]]\nname = 'a'\nturns = 50\nexpect.max_idle_turns = 5");
    desk.write("a.soar", "sp {quit (state <s> ^superstate nil) --> (halt)}");
    desk.eaters("test s.toml --agent a.soar", &[]).exits(1).prints("actual    50");
}

#[test]
fn seeds_follow_from_the_seed_the_name_and_the_number_alone() {
    let case = |name: &str| {
        format!("[[case]]\nname = '{name}'\nturns = 30\nseeds = 4\nexpect.min_score = 999\n")
    };
    let desk = desk_with(&(case("a") + &case("b")));
    desk.write("b.toml", case("b"));
    let test = |line| desk.eaters(line, &["--json", "--agent", "random"]).exits(1).json_lines();
    let both = test("test s.toml --jobs 1");
    assert_eq!(both, test("test s.toml --jobs 3"));
    assert_eq!(both[1]["scores"], test("test b.toml")[0]["scores"]);
    assert_ne!(both[0]["scores"], both[1]["scores"]);
    assert_ne!(both[0]["scores"], test("test s.toml --seed 2")[0]["scores"]);

    // Worked out by another program. If it changed, so would everybody's grades.
    desk.write("one.toml", row("a", "expect.min_score = 999"));
    assert_eq!(test("test one.toml")[0]["game"]["seed"], 182_387_398_873_483_u64);
}

#[cfg(unix)]
#[test]
fn a_failure_is_explained_saved_and_repeated_by_its_command() {
    for more in ["facing = 'West'\nstart_score = 3\nopponents = ['wanderer']", "train = 2"] {
        let desk = desk_with(&format!(
            "[[case]]\nname = \"it's $hard\"\nturns = 150\nseeds = 5\n{more}\nexpect.min_score = 9999"
        ));
        desk.write("my agent.soar", crate::class::whole(include_str!("../agents/picky.soar")));
        let test =
            |flags| desk.eaters(flags, &["s.toml", "--seed", "77", "--agent", "my agent.soar"]);
        let case = test("test --json").exits(1).json();
        let (game, repeat) = (&case["game"], case["game"]["repeat"].as_str().unwrap());
        let replay = desk.read(game["replay_file"].as_str().unwrap());
        let text = test("test").exits(1).prints("expected  a score of at least 9999 in each game");
        text.prints("#################    #################")
            .prints("Stalled on turn")
            .prints(repeat);
        desk.eaters("replay --verify", &[game["replay_file"].as_str().unwrap()]).exits(0);

        let line = format!("eaters() {{ \"$0\" \"$@\"; }}; {repeat} --json --replays again");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_eaters")]).current_dir(desk.path(""));
        let again = Ran::from(shell.output().unwrap()).exits(1).json();
        assert_eq!(desk.read(again["game"]["replay_file"].as_str().unwrap()), replay);
        assert_eq!(again["diagnosis"], case["diagnosis"]);
        assert!(!repeat.contains("--seed"), "the seed may be a secret");
    }
}

#[test]
fn a_crash_or_time_out_is_an_error_for_that_case_only() {
    let case = |score: u8| {
        // Only the case in which the agent sleeps needs a short limit.
        let timeout = if score == 101 { 1 } else { 600 };
        row(
            &format!("from {score}"),
            &format!("start_score = {score}\nseeds = 3\ntimeout = {timeout}\nexpect.min_score = 0"),
        )
    };
    let desk = desk_with(&[case(101), case(0), case(102)].concat());
    let on = |score| format!("(state <s> ^io.input-link.eater.score {score}) -->");
    let glutton = crate::class::GLUTTON.replace("-^text", "-^text ^io.input-link.eater.score 102");
    desk.write("a.soar", format!("{GOOD}\nsp {{nap {} (wait 100000000)}}", on(106)));
    let cases =
        desk.eaters("test s.toml --agent a.soar --json --junit j.xml", &[]).exits(1).json_lines();
    assert_eq!(column(&cases, "error"), json!(["timed-out", null, null]));
    assert_eq!(column(&cases, "points"), json!([0.0, 1.0, 1.0]));
    assert!(desk.read("j.xml").contains(r#"tests="3" failures="0" errors="1""#));
    desk.eaters("replay --verify", &[cases[0]["game"]["replay_file"].as_str().unwrap()]).exits(0);

    if cfg!(target_os = "linux") {
        desk.write("s.toml", [case(102), case(0)].concat().replace("turns = 3", "turns = 60"));
        desk.write("a.soar", glutton);
        let ran = desk.eaters("test s.toml --agent a.soar --json --memory 100 --timeout 60", &[]);
        assert_eq!(column(&ran.exits(1).json_lines(), "error"), json!(["crashed", null]));
    }
}

#[test]
fn an_agent_that_does_not_load_still_gets_its_reports() {
    let desk = desk_with(&(row("a", "expect.min_score = 0") + &row("b", "expect.min_score = 0")));
    let ran =
        desk.eaters("test s.toml --gradescope out/r.json --agent", &[&fixture("syntax-error")]);
    assert_eq!(ran.exits(1).prints("2 in error").stdout.matches("syntax-error.soar:5").count(), 1);
    let results: Value = serde_json::from_str(&desk.read("out/r.json")).unwrap();
    assert_eq!(results["score"], 0.0);
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("syntax-error.soar:5"));
}

#[test]
fn an_opponent_that_does_not_load_is_not_the_agents_fault() {
    let desk = desk_with(&row("a", "opponents = ['o.soar']\nexpect.min_score = 0"));
    desk.write("o.soar", "sp {");
    desk.eaters("test s.toml --agent greedy", &[]).exits(2).says("o.soar did not load");
}

#[test]
fn a_win_over_an_opponent_that_has_hung_is_no_pass() {
    let desk = desk_with(&row("a", "opponents = ['o.soar']\nexpect.wins_at_least = 1.0"));
    desk.write("o.soar", HANG);
    let ran = desk.eaters("test s.toml --agent greedy --timeout 1 --json", &[]).exits(1);
    let case = &ran.json_lines()[0];
    assert_eq!((&case["error"], &case["points"]), (&json!("not-played"), &json!(0.0)));
    assert!(case["diagnosis"].to_string().contains("the opponent o.soar ended as timed"), "{case}");
}

#[test]
fn a_case_that_is_too_short_for_a_stall_still_gets_a_true_diagnosis() {
    let propose = "sp {propose (state <s> ^io.input-link.eater.x) --> (<s> ^operator.name go)}";
    let apply = "sp {apply (state <s> ^operator ^io.output-link <out>) --> (<out> ^move.direction east)}
        sp {clear (state <s> ^operator ^io.output-link <out>) (<out> ^move <m>) (<m> ^status) --> (<out> ^move <m> -)}";
    for (rules, turns, diagnosis) in [
        (propose.to_owned(), "turns = 1", "Its one decision gave no command"),
        (format!("{propose}\n{apply}"), "turns = 9", "On turn 4 it walked east into a wall"),
    ] {
        let desk = desk_with(
            &row("a", "expect.min_score = 20").replace("turns = 3", turns).replace(".#", "#n#"),
        );
        desk.write("a.soar", rules);
        desk.eaters("test s.toml --agent a.soar", &[]).exits(1).prints(diagnosis);
    }
}

#[test]
fn a_folder_or_zip_is_searched_for_its_agent() {
    let desk = desk_with(&row("a", "expect.min_score = 20"));
    desk.write("in/lab/a.soar", GOOD).write("in.zip", zip(&[("lab\\a.soar", GOOD.as_bytes())]));
    desk.eaters("test s.toml --agent in.zip", &[]).exits(0);
    desk.eaters("test s.toml --agent in", &[]).exits(0);
    desk.write("in/lab/b.soar", "sp {");
    desk.eaters("test s.toml --agent in", &[]).exits(1).prints("could be a.soar or b.soar");
    desk.eaters("test s.toml --agent in --entry A.soar", &[]).exits(0);
}

#[test]
fn what_is_learnt_in_one_case_does_not_reach_another() {
    let case = |name, train| {
        format!(
            "[[case]]\nname = '{name}'\nturns = 50\nseeds = 2\ntrain = {train}\nexpect.min_score = 0\n"
        )
    };
    let desk = desk_with(&[case("a", 4), case("b", 1), case("c", 0)].concat());
    let test = |more| desk.eaters("test s.toml --agent learner --json --jobs 1", more).json_lines();
    assert_eq!(test(&[])[1..], [test(&["--case", "b"]), test(&["--case", "3"])].concat());
}

#[test]
fn a_faulty_scenario_is_refused_with_its_line() {
    let expect = "expect.min_score = 1";
    for (lines, line, cause) in [
        (format!("turn = 3\n{expect}"), 3, "unknown key `turn`"),
        ("[case.expect]\nmin_scor = 1".into(), 4, "unknown key `min_scor`"),
        (format!("{expect}\n[[cases]]"), 4, "unknown key `cases`"),
        ("turns = 3".into(), 1, "expects nothing"),
        ("expect = { never_stalls = false }".into(), 1, "expects nothing"),
        (format!("{expect}\n[[case]]\nname = 'a'\n{expect}"), 5, "a name of its own"),
        (format!("board = \"\"\"\n###\n#@#\n#x#\n\"\"\"\n{expect}"), 6, "'x' is not a cell"),
        (format!("board = '#@#'\nmap = 'open'\n{expect}"), 4, "not both"),
        (format!("map = 'opne'\n{expect}"), 3, "did you mean `open`"),
        (format!("seeds = 0\n{expect}"), 3, "from 1 to"),
        (format!("turns = -1\n{expect}"), 3, "from 1 to"),
        (format!("points = nan\n{expect}"), 3, "from 0 to"),
        (format!("turns = '3'\n{expect}"), 3, "invalid type"),
        (format!("facing = 'up'\n{expect}"), 3, "not a direction"),
        (format!("opponents = ['gredy']\n{expect}"), 3, "Did you mean `greedy`"),
        (format!("board = '#@#'\nopponents = ['greedy']\n{expect}"), 1, "no free cell"),
        ("expect.wins_at_least = 0.5".into(), 3, "nobody to beat"),
        ("opponents = ['random']\nexpect.wins_at_least = 50".into(), 4, "from 0 to 1"),
        ("expect.position = [1, 2, 3]".into(), 3, "give [x, y]"),
    ] {
        let desk = desk_with(&format!("[[case]]\nname = 'a'\n{lines}\n"));
        let ran = desk.eaters("test s.toml --agent greedy", &[]);
        ran.exits(2).says(&format!("s.toml:{line}:")).says(cause);
    }
    desk_with("").eaters("test s.toml --agent greedy", &[]).exits(2).says("no cases");
    let chess = desk_with(&format!("game = 'chess'\n{}", row("a", expect)));
    chess.eaters("test s.toml --agent greedy", &[]).exits(2).says("s.toml:1:");
}

#[test]
fn a_scenario_saved_on_windows_is_the_same() {
    let text =
        std::fs::read_to_string(repository("examples/labs/1-first-move/scenario.toml")).unwrap();
    let test = |text: &str| {
        let solution = repository("examples/labs/1-first-move/solution.soar");
        desk_with(text).eaters("test s.toml --json --agent", &[&solution]).exits(0).stdout
    };
    assert_eq!(test(&format!("\u{FEFF}{}", text.replace('\n', "\r\n"))), test(&text));
}

#[test]
fn pacs_has_scenarios_too() {
    let case = "game = 'pacs'\n[[case]]\nname = 'a'\nboard = '''\n#######\n#0.*#a#\n#######'''\nturns = 2\n";
    let desk = desk_with(&format!("{case}opponents = ['random']\nexpect.min_score = 12"));
    let case_line = desk.eaters("test s.toml --agent forager --json", &[]).exits(1).json();
    assert_eq!(case_line["scores"], json!([11]));
    desk.eaters("replay --verify", &[case_line["game"]["replay_file"].as_str().unwrap()]).exits(0);
    desk.write("s.toml", format!("{case}expect.min_score = 1"));
    desk.eaters("test s.toml --agent greedy", &[]).exits(2).says("opponents");
    desk.write("s.toml", format!("{case}opponents = ['random']\nexpect.position = [1, 1]"));
    desk.eaters("test s.toml --agent greedy", &[]).exits(2).says("s.toml:10:");
}

#[test]
fn gradescope_counts_hidden_cases_and_shows_nothing_of_them() {
    let hidden = |name, least| {
        row(name, &format!("hidden = true\npoints = 2.5\nexpect.min_score = {least}"))
    };
    let desk = desk_with(
        &[row("seen", "expect.min_score = 21"), hidden("x", 20), hidden("y", 4321)].concat(),
    );
    desk.eaters("test s.toml --agent greedy --gradescope r.json", &[]).exits(1);
    let results: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert_eq!((&results["score"], &results["stdout_visibility"]), (&json!(2.5), &json!("hidden")));
    assert_eq!(
        column(tests, "visibility"),
        json!(["visible", "after_published", "after_published"])
    );
    assert_eq!(column(tests, "score"), json!([0.0, 2.5, 0.0]));
    assert_eq!(column(tests, "status"), json!(["failed", "passed", "failed"]));
    assert!(desk.read("r.json").contains("at least 21") && !desk.read("r.json").contains("4321"));
}

#[test]
#[ignore = "needs Python, in EATERS_PYTHON"]
fn reports_stay_valid_whatever_is_in_names_and_traces() {
    const READER: &str = "
import json, xml.etree.ElementTree as xml
case = xml.parse('j.xml').find('testsuite/testcase')
test = json.load(open('r.json', encoding='utf-8'))['tests'][0]
print(json.dumps([case.get('name'), test['name'], case.findtext('failure'), case.findtext('system-out'), test['output']]))";
    let name = r#"<b a=\"1\">&amp; ]]> ' \u0000\u001B[31m\uFFFF é"#;
    let desk = desk_with(&format!(
        "title = \"{name}\"\n[[case]]\nname = \"{name}\"\nturns = 2\nexpect.min_score = 99"
    ));
    let rule =
        b"sp {|</failure>\x07| (state <s> ^superstate nil) --> (write |]]><x>&\x01\x1b[0m|)}";
    desk.write("a.soar", rule);
    let ran =
        desk.eaters("test s.toml --agent a.soar --trace 3 --junit j.xml --gradescope r.json", &[]);
    assert!(!ran.exits(1).stdout.contains(['\0', '\x01', '\x07', '\x1b']));

    let mut python =
        Command::new(std::env::var_os("EATERS_PYTHON").expect("EATERS_PYTHON is not set"));
    let read = Ran::from(python.args(["-c", READER]).current_dir(desk.path("")).output().unwrap());
    let read: Vec<String> = serde_json::from_value(read.exits(0).json()).unwrap();
    assert_eq!(read[..2], ["<b a=\"1\">&amp; ]]> ' \u{FFFD}\u{FFFD}[31m\u{FFFD} é"; 2]);
    for text in &read[2..] {
        assert!(
            text.contains("]]><x>&\u{FFFD}\u{FFFD}[0m") && text.contains("</failure>"),
            "{text}"
        );
    }
}

#[test]
fn scenarios_of_one_title_keep_their_own_tests_and_replays() {
    let desk = Desk::new();
    let scenario = row("a", "expect.min_score = 999");
    desk.write("x/scenario.toml", &scenario).write("y/scenario.toml", &scenario);
    desk.eaters("test x/scenario.toml y/scenario.toml --agent greedy --junit j.xml", &[]).exits(1);
    let junit = desk.read("j.xml");
    assert!(
        junit.contains(r#"classname="scenario">"#)
            && junit.contains(r#"classname="scenario (2)">"#)
    );
    assert_eq!(std::fs::read_dir(desk.path("eaters-failures")).unwrap().count(), 2);
}

#[test]
fn the_command_for_a_learners_missed_mean_plays_every_game() {
    let scenario =
        "[[case]]\nname = 'a'\nturns = 9\ntrain = 1\nseeds = 9\nexpect.min_mean_score = 999";
    let desk = desk_with(scenario);
    let case = desk.eaters("test s.toml --agent wanderer --json", &[]).exits(1).json();
    assert_ne!(case["game"]["number"], 9);
    let words = case["game"]["repeat"].as_str().unwrap().strip_prefix("eaters ").unwrap();
    let again = desk.eaters(&words.replace(['"', '\''], ""), &["--json"]).exits(1).json();
    assert_eq!(again, case);
}

#[test]
fn a_warning_that_soar_repeats_is_shown_once() {
    let desk = desk_with("[[case]]\nname = 'a'\nturns = 9\nexpect.min_score = 999");
    let rules = "soar max-elaborations 3\nsp {a (state <s> ^superstate nil) --> (<s> ^n 0)}\n\
                 sp {b (state <s> ^n <n>) --> (<s> ^n (+ <n> 1))}";
    let case = desk.write("a.soar", rules).eaters("test s.toml --agent a.soar --json", &[]).json();
    let printed = case["game"]["printed"].as_str().unwrap();
    assert_eq!(printed.matches("proceeding to decide phase").count(), 1, "{printed}");
}

#[test]
fn a_windows_path_or_curly_quotes_are_refused_with_their_cause() {
    for (key, cause) in [
        (r#"map = "maps\two.txt""#, "write paths with /"),
        (r#"map = "maps\one.txt""#, "write paths with /"),
        (r#"map = "maps\under.txt""#, "write paths with /"),
        (r#"opponents = ["bots\red.soar"]"#, "write paths with /"),
        ("map = “open”", "curly quotes"),
    ] {
        let desk = desk_with(&format!("[[case]]\nname = 'a'\n{key}\nexpect.min_score = 0"));
        desk.eaters("test s.toml --agent greedy", &[]).exits(2).says("s.toml:3:").says(cause);
    }
}
