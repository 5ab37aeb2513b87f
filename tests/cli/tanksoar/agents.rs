//! How a turn treats a Soar agent, and what is said of one that goes wrong.

use serde_json::{Value, json};

use super::{lane, pick};
use crate::support::repository;

/// Counts its decisions, and has `^count` for other rules to test.
const COUNTER: &str = "
    sp {start (state <s> ^superstate nil -^count) --> (<s> ^operator.name start)}
    sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 1)}
    sp {count (state <s> ^count <n>) --> (<s> ^operator.name count)}
    sp {apply*count (state <s> ^operator.name count ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
    sp {tell (state <s> ^count <n> ^io.input-link.clock 2) --> (write |at | <n> |;|)}";

/// The decision in which an agent first sees the clock at 2, beside another agent or alone.
fn decision_of_third_turn(rules: &str, others: &[&str]) -> u32 {
    let desk = lane();
    desk.write("a.soar", format!("{COUNTER}\n{rules}"));
    let ran = desk.eaters("run --game tanksoar --map lane.txt --seed 1 --turns 3 a.soar", others);
    let said = ran.exits(0).stderr;
    said.split("at ").nth(1).unwrap().split(';').next().unwrap().parse::<u32>().unwrap() + 1
}

#[test]
fn a_turn_lasts_until_something_is_added_to_the_output_link() {
    let at = |count: u32, action: &str| {
        let state =
            format!("(state <s> ^operator.name count ^count {} ^io.output-link <out>)", count - 1);
        format!("sp {{at*{count} {state} {action}}}\n")
    };
    let command = at(3, "--> (<out> ^move.direction none)");
    for others in [&[][..], &["wanderer"]] {
        let third_turn = |rules: &str| decision_of_third_turn(rules, others);
        assert_eq!(third_turn(""), 31);
        assert_eq!(third_turn("soar max-nil-output-cycles 5"), 11);
        assert_eq!(third_turn(&at(3, "--> (<out> ^remark hello)")), 19);
        let addition = at(5, "(<out> ^move <move>) --> (<move> ^extra yes)");
        assert_eq!(third_turn(&format!("{command}{addition}")), 6);
        let removal = at(5, "(<out> ^move <move>) --> (<out> ^move <move> -)");
        assert_eq!(third_turn(&format!("{command}{removal}")), 19);
    }
}

/// The first seat of a game against a wanderer, which must play on to the end.
fn played(rules: &str) -> Value {
    let desk = lane();
    desk.write("a.soar", rules);
    let line = "run --game tanksoar --map duel --seed 1 --turns 30 --json a.soar wanderer";
    let game = desk.eaters(line, &[]).json();
    assert_eq!(json!([game["turns"], game["eaters"][1]["idle_turns"]]), json!([30, 0]));
    game["eaters"][0].clone()
}

/// Two levels of goals, under which a tank turns on the spot until the clock reads 5.
const GOALS: &str = "
    sp {top (state <s> ^superstate nil) --> (<s> ^operator.name guard)}
    sp {name (state <s> ^superstate.operator.name <goal>) --> (<s> ^name <goal>)}
    sp {io (state <s> ^superstate.io <io>) --> (<s> ^io <io>)}
    sp {guard*look (state <s> ^name guard) --> (<s> ^operator.name look)}
    sp {look*turn (state <s> ^name look ^io.input-link.clock < 5) --> (<s> ^operator.name turn)}
    sp {apply*turn (state <s> ^operator.name turn ^io.output-link <out>) --> (<out> ^rotate.direction left)}
    sp {tidy (state <s> ^superstate nil ^operator.name ^io.output-link <out>)
        (<out> ^rotate <c>) (<c> ^status) --> (<out> ^rotate <c> -)}";

/// The tutorial's way of keeping substates from piling up.
const WAIT: &str = "
    sp {wait (state <s> ^attribute state ^choices none -^operator.name wait) --> (<s> ^operator.name wait)}";

fn assert_diagnosis(entry: &Value, status: &str, problem: &str, texts: &[&str]) {
    let message = entry["diagnosis"].as_str().unwrap();
    assert_eq!(json!([entry["status"], entry["findings"][0]["problem"]]), json!([status, problem]));
    assert_eq!(pick(entry, "idle_turns"), json!([25]), "{message}");
    for text in texts.iter().chain(&["Its goals, from the top: guard > look."]) {
        assert!(message.contains(text), "no {text:?} in:\n{message}");
    }
}

#[test]
fn a_stall_names_the_goals_and_what_failed_beneath_them() {
    let texts = ["Stalled on turn 6.", "no-change of look", "look*turn", "on turn 5: rotate-left"];
    assert_diagnosis(&played(GOALS), "stalled", "state-no-change", &texts);
    assert_diagnosis(&played(&format!("{GOALS}{WAIT}")), "stalled", "state-no-change", &texts);
}

#[test]
fn a_tank_that_stops_itself_idles_and_is_diagnosed() {
    let monitor = |action| {
        let rule = format!("sp {{stop (state <s> ^attribute state ^choices none) --> {action}}}");
        played(&format!("{GOALS}{WAIT}\n{rule}"))
    };
    for action in ["(interrupt)", "(cmd stop-soar --self)"] {
        let texts = ["Interrupted Soar on turn 6", "look*turn"];
        assert_diagnosis(&monitor(action), "stalled", "interrupt", &texts);
    }
    assert_diagnosis(
        &monitor("(halt)"),
        "halted",
        "halt",
        &["Halted on turn 6, in the rule stop ("],
    );
    let named = ["Interrupted Soar on turn 6, in the rule stop ("];
    assert_diagnosis(&monitor("(interrupt)"), "stalled", "interrupt", &named);
}

#[test]
fn substates_on_purpose_draw_no_alarm() {
    let entry = played(&GOALS.replace("clock < 5", "clock"));
    assert_eq!(pick(&entry, "status idle_turns findings"), json!(["playing", 0, []]));

    let ambush =
        "sp {look*wait (state <s> ^name look ^io.input-link.clock >= 5 -^operator.name wait)
                  --> (<s> ^operator.name wait)}";
    let entry = played(&format!("{GOALS}\n{ambush}"));
    assert_eq!(pick(&entry, "status idle_turns findings"), json!(["playing", 25, []]));
}

#[test]
fn an_agent_saved_as_a_rete_file_plays() {
    let desk = lane();
    let fighter = soar_sml::quote(&repository("examples/agents/tanksoar/fighter.soar"));
    let file = soar_sml::quote(&desk.path("tank/saved.soarx").to_string_lossy());
    desk.write("tank/save.soar", format!("source {fighter}\nsave rete-net --save {file}"));
    desk.write("tank/load.soar", "rete-net --load \"saved.soarx\"\ninit-soar");
    desk.eaters("check --game tanksoar tank/save.soar", &[]).exits(0);
    let line = "run --game tanksoar --map lane.txt --seed 1 --turns 9 --json tank/load.soar script:sit.txt";
    let game = desk.eaters(line, &[]).exits(0).json();
    assert!(game["eaters"][0]["kills"].as_i64() > Some(0), "{game}");
}

#[test]
fn check_knows_the_links() {
    let desk = lane();
    desk.eaters("check --game tanksoar wanderer fighter", &[]).exits(0);
    desk.write(
        "a.soar",
        "sp {a (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>)
               (<in> ^blocked.foward no ^radar.tank.position centre ^smell.distance none)
         -->   (<out> ^move.direction north)}",
    );
    let ran = desk.eaters("check --game tanksoar a.soar", &[]).exits(1);
    ran.prints("^forward").prints("center").prints("north").prints("3 findings");
    desk.eaters("check a.soar", &[]).exits(1).says("check it with --game tanksoar");
}
