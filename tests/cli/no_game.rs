//! Agents that need no world.

use serde_json::{Value, json};

use crate::support::{Desk, fixture};

fn alone(rules: &str, flags: &str) -> Value {
    let desk = Desk::new();
    desk.write("a.soar", rules);
    desk.eaters(&format!("run --game none a.soar --seed 1 --json {flags}"), &[]).exits(0).json()
}

fn ending(game: &Value) -> Value {
    json!([game["end"], game["turns"], game["eaters"][0]["status"]])
}

#[test]
fn a_run_ends_at_the_halt_and_prints_what_soar_does() {
    let (desk, agent) = (Desk::new(), fixture("count-to-five"));
    let ran = desk.eaters("run --game none --seed 1 --record run.jsonl", &[&agent]).exits(0);
    assert_eq!(ran.prints("halted after 6 decisions").stderr.trim_end(), "0,1,2,3,4,\ndone");
    desk.eaters("replay run.jsonl --verify", &[]).exits(0).prints("halted after 6 turns");

    for (turns, end) in
        [(6, json!(["halted", 6, "halted"])), (5, json!(["turn-limit", 5, "playing"]))]
    {
        let line = format!("run --game none --seed 1 --json --record run.jsonl --turns {turns}");
        let game = desk.eaters(&line, &[&agent]).exits(0).json();
        assert_eq!((ending(&game), &game["eaters"][0]["findings"]), (end, &json!([])));
        desk.eaters("replay run.jsonl --verify", &[]).exits(0);
    }
}

#[test]
fn the_seed_is_soars_own() {
    let desk = Desk::new();
    let roll = "sp {roll (state <s> ^superstate nil) --> (write (rand-int 1000000)) (halt)}";
    desk.write("a.soar", roll);
    desk.write("b.soar", roll.replace("(write", "(cmd decide srand 42) (write"));
    let written = |line| desk.eaters(line, &[]).exits(0).stderr;
    let own = written("run --game none b.soar --seed 1");
    assert!(own.contains(written("run --game none a.soar --seed 42").trim()), "{own}");
    assert!(!own.contains(written("run --game none a.soar --seed 43").trim()), "{own}");
}

#[test]
fn an_interrupt_ends_a_run() {
    let game = alone("sp {stop (state <s> ^impasse no-change) --> (interrupt)}", "");
    assert_eq!(
        (&game["end"], &game["eaters"][0]["diagnosis"]),
        (&json!("interrupted"), &json!(null))
    );
}

#[test]
fn a_stall_is_dated_and_diagnosed_without_a_board() {
    let rules = std::fs::read_to_string(fixture("count-to-five")).unwrap().replace("(halt)", "");
    let game = alone(&rules, "");
    assert_eq!(ending(&game), json!(["stalled", 106, "stalled"]));
    let diagnosis = game["eaters"][0]["diagnosis"].as_str().unwrap();
    assert!(
        diagnosis.starts_with("Stalled on turn 7.") && diagnosis.contains("(halt)"),
        "{diagnosis}"
    );
    assert!(!diagnosis.contains("food"), "{diagnosis}");
}

#[test]
fn endless_elaboration_is_diagnosed() {
    let flicker =
        "soar max-elaborations 4\nsp {flicker (state <s> ^superstate nil -^on) --> (<s> ^on 1)}";
    for rules in [flicker.to_owned(), format!("soar wait-snc on\n{flicker}")] {
        let game = alone(&rules, "--quiet");
        let finding = &game["eaters"][0]["findings"][0];
        assert_eq!(
            (&game["end"], &finding["problem"]),
            (&json!("stalled"), &json!("max-elaborations"))
        );
        assert!(finding["message"].as_str().unwrap().contains("flicker ("), "{finding}");
    }
}

/// Counts for ever, writing each number, and has these rules too.
fn counter(more: &str) -> String {
    std::fs::read_to_string(fixture("count-to-five"))
        .unwrap()
        .replace("< 5", "<any>")
        .replace("^count 5", "^count -1")
        + more
}

/// Without `--record`, decisions are run in batches.
#[test]
fn a_run_is_the_same_whether_or_not_each_decision_is_followed() {
    let at_700 = |action| format!("sp {{late (state <s> ^count 700 -^on) --> {action}}}");
    for (rule, end) in [
        (String::new(), "turn-limit"),
        (at_700("(halt)"), "halted"),
        (at_700("(interrupt)"), "interrupted"),
        (format!("soar max-elaborations 4\n{}", at_700("(<s> ^on 1)")), "stalled"),
        (at_700("(<s> ^operator <o> + !)"), "stalled"),
        (at_700("(write (div -9223372036854775808 -1))"), "crashed"),
    ] {
        if end == "crashed" && !cfg!(target_arch = "x86_64") {
            continue;
        }
        let desk = Desk::new();
        desk.write("a.soar", counter(&rule));
        let run = |more| desk.eaters("run --game none a.soar --seed 1 --turns 2000 --json", more);
        let (fast, exact) = (run(&[]), run(&["--record", "run.jsonl"]));
        assert_eq!((&fast.json()["end"], fast.json()), (&json!(end), exact.json()), "{rule}");
        assert_eq!(fast.stderr, exact.stderr, "{rule}");
        assert!(fast.stderr.contains("0,1,2,") && fast.stderr.contains(",698,"), "{rule}");
    }
}

#[test]
fn on_a_board_such_an_agent_is_told_so_and_still_fails_never_stalls() {
    let (desk, agent) = (Desk::new(), fixture("count-to-five"));
    for (turns, status) in [("3", "playing"), ("100", "halted")] {
        let ran = desk.eaters("run --seed 1 --json --turns", &[turns, &agent]).says("--game none");
        assert_eq!(ran.json()["eaters"][0]["status"], status);
        assert!(!ran.stderr.contains("Stalled"), "{}", ran.stderr);
    }
    desk.write("s.toml", "[[case]]\nname = 'a'\nturns = 3\nexpect.never_stalls = true");
    desk.eaters("test s.toml --agent", &[&agent]).exits(1).prints("--game none");
}

#[test]
fn any_use_of_the_links_passes_the_check() {
    let desk = Desk::new();
    desk.write(
        "a.soar",
        "sp {a (state <s> ^io <i>) (<i> ^input-link.a.b c ^output-link <o>) --> (<o> ^d.e f)}",
    );
    desk.eaters("check --game none a.soar", &[]).exits(0).prints("ok (1 rule)");
}

#[test]
fn what_needs_a_world_is_refused() {
    let desk = Desk::new();
    desk.write("a.soar", "");
    for (line, cause) in [
        ("run", "needs 1 player"),
        ("run a.soar a.soar --seed 1", "one agent at a time"),
        ("run a.soar --map open", "has no map"),
        ("run a.soar --seed 1 --think 5", "--think is not for"),
        ("run greedy", "Give the path of a Soar file."),
        ("tournament a.soar --games 1 --out out", "no scores"),
    ] {
        desk.eaters(line, &["--game", "none"]).exits(2).says(cause);
    }
}

#[test]
fn a_batch_is_measured_in_decisions_and_an_unapplied_operator_draws_no_guess() {
    let desk = Desk::new();
    desk.write("a.soar", "sp {go (state <s> ^superstate nil) --> (<s> ^operator.name go)}");
    let ran = desk.eaters("run --game none a.soar --seed 1 --games 2", &[]);
    let printed = &ran.exits(0).prints("Mean decisions").prints("Operator no-change").stdout;
    assert!(!printed.contains("wait-snc"), "{printed}");
}
