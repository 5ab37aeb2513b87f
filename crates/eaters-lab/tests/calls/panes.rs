//! Breakpoints, and the panes that explain an agent.

use super::*;

const COUNTER: &str = "
sp {begin (state <s> ^superstate nil -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 1)}
sp {add (state <s> ^count { <n> < 9 }) --> (<s> ^operator.name add)}
sp {apply*add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
sp {big (state <s> ^count > 4) --> (<s> ^size |rather big|)}
sp {unused (state <s> ^count 100) --> (halt)}";

fn no_game(rules: &str) -> TestLab {
    TestLab::open::<NoGame>(Default::default(), rules, 1)
}

fn set(lab: &TestLab, at: &Value, on: bool) -> Result<Value, String> {
    lab.try_call(json!({"call": "break", "name": lab.name(), "at": at, "on": on}))
}

fn run_to_a_stop(lab: &TestLab) -> String {
    lab.press("run");
    lab.wait_until(|view| view["running"] == false);
    lab.wait_for_report();
    lab.view()["hit"].as_str().unwrap_or_default().to_owned()
}

fn row(lab: &TestLab, root: &str, attribute: &str) -> Value {
    let tree = lab.look(json!({"pane": "memory", "root": root, "open": []}), None).unwrap();
    let found = tree["rows"].as_array().unwrap().iter().find(|row| row["attribute"] == attribute);
    found.cloned().unwrap_or_default()
}

fn why(lab: &TestLab, root: &str, attribute: &str) -> Value {
    let timetag = row(lab, root, attribute)["timetag"].clone();
    let at = json!({"pane": "memory", "root": root, "open": [], "why": timetag});
    lab.look(at, None).unwrap()["why"].clone()
}

#[test]
fn each_kind_of_breakpoint_stops_in_the_phase_where_it_happens() {
    for (at, says, count) in [
        (json!({"operator": "add"}), "(O2 ^name add) was selected", "1"),
        (json!({"operator": ""}), "(O1 ^name begin) was selected", ""),
        (json!({"rule": "apply*add"}), "the rule apply*add fired", "2"),
        (json!({"condition": "(state <s> ^count > 6)"}), "came to match", "7"),
        (json!({"impasse": ""}), "an impasse (state no-change) made S2", "9"),
    ] {
        for is_typed in [false, true] {
            let lab = no_game(COUNTER);
            set(&lab, &at, true).unwrap();
            if is_typed {
                lab.execute("run 50")
            } else {
                drop(run_to_a_stop(&lab))
            }
            assert!(lab.view()["hit"].as_str().unwrap().contains(says), "{}", lab.view()["hit"]);
            assert_eq!(row(&lab, "S1", "count")["value"].as_str().unwrap_or_default(), count);
            assert_eq!(
                lab.look(json!({"pane": "breakpoints"}), None).unwrap().as_array().unwrap().len(),
                6
            );
            assert_eq!(lab.trace("host*") + &lab.trace("interrupt"), "");
        }
    }
}

#[test]
fn a_condition_stops_once_until_it_has_ceased_to_match_and_a_bad_one_is_refused() {
    let lab = no_game(COUNTER);
    set(&lab, &json!({"condition": "(state <s> ^size)"}), true).unwrap();
    for bad in ["(state <s> ^size", "(state <s> –^size)", "size"] {
        set(&lab, &json!({"condition": bad}), true).unwrap_err();
    }
    assert_ne!(run_to_a_stop(&lab), "");
    assert_eq!(
        (run_to_a_stop(&lab), &lab.condition()["atDepthLimit"]),
        (String::new(), &json!(true))
    );
}

#[test]
fn breakpoints_cost_no_agent_a_turn() {
    let play = |breakpoints: &[(&str, &Value)]| {
        let lab = TestLab::with(PACER);
        for _ in 0..2 {
            lab.add(json!({"file": "agent.soar"}));
        }
        for (name, at) in breakpoints {
            lab.call(json!({"call": "break", "name": name, "at": at, "on": true}));
        }
        for is_typed in [true, false, false].into_iter().cycle().take_while(|_| lab.turn() < 12) {
            if is_typed || breakpoints.is_empty() {
                lab.execute("run 5");
            } else {
                assert_ne!(run_to_a_stop(&lab), "");
            }
        }
        lab.look(json!({"pane": "operators"}), Some(10)).unwrap();
        lab.call(json!({"call": "view", "turn": 10}))["frame"].clone()
    };
    let unbroken = play(&[]);
    let kinds = [json!({"rule": "propose"}), json!({"operator": "go"}), json!({"rule": "apply"})];
    let all: Vec<_> = ["red", "blue", "yellow"]
        .iter()
        .flat_map(|&name| kinds.iter().map(move |at| (name, at)))
        .collect();
    for breakpoints in [1, 2, 3, 9].into_iter().flat_map(|count| all.chunks(count)) {
        assert!(play(breakpoints) == unbroken, "{breakpoints:?}");
    }
}

#[test]
fn an_element_tells_its_rule_its_support_and_what_that_matched() {
    let lab = no_game(COUNTER);
    lab.execute("run 7");
    let size = why(&lab, "S1", "size");
    assert_eq!(size["element"], "(S1 ^size |rather big|)");
    let firing = &size["firings"][0];
    assert_eq!((&firing["rule"], &firing["location"]), (&json!("big"), &json!("agent.soar:6")));
    assert_eq!(
        (&firing["isPersistent"], &firing["matched"][0]["text"]),
        (&json!(false), &json!("(S1 ^count 6)"))
    );

    // All that this rule matched has gone, and its place in Soar's memory has been used again.
    let firing = &why(&lab, "S1", "count")["firings"][0];
    assert_eq!((&firing["rule"], &firing["isPersistent"]), (&json!("apply*add"), &json!(true)));
    let matched = firing["matched"].as_array().unwrap();
    assert!(
        matched.len() == 3 && matched.iter().all(|element| element["timetag"].is_null()),
        "{firing}"
    );
    assert!(firing.to_string().contains("^name add"));

    let firing = &why(&lab, "S1", "operator")["firings"][0];
    assert_eq!((&firing["rule"], &firing["preference"]), (&json!("add"), &json!("+")));
    for attribute in ["superstate", "io", "smem"] {
        assert!(why(&lab, "S1", attribute)["reason"].as_str().unwrap().starts_with("Soar itself"));
    }
    let lab = TestLab::with(PACER);
    lab.press("step");
    assert!(why(&lab, "I2", "eater")["reason"].as_str().unwrap().starts_with("It is input"));
}

#[test]
fn the_rules_come_with_firings_values_and_chunks() {
    let lab = no_game(&format!(
        "chunk always\nrl --set learning on{COUNTER}
sp {{worth (state <s> ^operator <o> +) (<o> ^name add) --> (<s> ^operator <o> = 0.5)}}
sp {{result (state <s> ^superstate <top>) (<top> ^count 9) --> (<top> ^finished yes)}}"
    ));
    lab.execute("run 11");
    let rules = |only: &str| {
        lab.look(json!({"pane": "rules", "only": only, "search": "", "rule": "big"}), None).unwrap()
    };
    let all = rules("all");
    assert!(all["rows"][0]["name"].as_str().unwrap().starts_with("chunk"));
    assert_eq!((&all["rows"][1]["name"], &all["rows"][1]["firings"]), (&json!("add"), &json!(8)));
    assert_eq!(all["source"]["text"], COUNTER.lines().nth(5).unwrap());
    assert_eq!(rules("chunks")["rows"].as_array().unwrap().len(), 1);
    assert!(rules("never-fired")["rows"].to_string().contains("unused"));
    let value = rules("learning")["rows"][0]["value"].as_f64().unwrap();
    lab.execute("print worth");
    assert!(value < 0.5 && lab.trace("^operator <o> =").contains(&value.to_string()));
}

#[test]
fn semantic_memory_and_episodes_can_be_browsed() {
    let lab = no_game(COUNTER);
    let look = |root: &str, episode: Option<u64>| {
        lab.look(json!({"pane": "memory", "root": root, "open": [], "episode": episode}), None)
    };
    assert!(look("@1", None).unwrap_err().contains("smem --enable"));
    assert!(look("episodes", None).unwrap_err().contains("epmem --enable"));
    lab.execute("smem --add {(@1 ^name |Al B| ^friend @2) (@2 ^name bo ^friend @1)}");
    lab.execute("smem --enable; epmem --enable; epmem --set trigger dc");
    lab.execute("sp {recall (state <s> ^smem.command <c>) --> (<c> ^query.name bo)}; run 5");
    assert_eq!(look("@", None).unwrap()["rows"][1]["hint"], "bo");
    assert_eq!(
        (&row(&lab, "@1", "name")["value"], &row(&lab, "@1", "friend")["branch"]),
        (&json!("Al B"), &json!("closed"))
    );
    assert_eq!(look("@7", None).unwrap_err(), "Semantic memory has no @7.");
    let episode = look("episodes", Some(2)).unwrap();
    assert_eq!((&episode["episode"], &episode["rows"][0]["value"]), (&json!([2, 4]), &json!("2")));

    let result = row(&lab, "L1", "result")["value"].clone();
    let retrieved = why(&lab, result.as_str().unwrap(), "retrieved");
    assert!(retrieved["reason"].as_str().unwrap().starts_with("Soar itself"), "{retrieved}");
}

#[test]
fn no_other_element_is_named_in_place_of_one_that_has_gone() {
    let lab = no_game(COUNTER);
    lab.execute("run 6");
    // The spare agent's elements take the places of those that have gone.
    lab.call(json!({"call": "reload", "name": lab.name()}));
    let firing = &why(&lab, "S1", "count")["firings"][0];
    assert!(
        firing["matched"].as_array().unwrap().iter().all(|element| element["timetag"].is_null())
    );

    lab.execute("sp {poem (state <s> ^superstate nil) --> (<s> ^verse |one\ntwo|)}; run 1");
    assert_eq!(why(&lab, "S1", "verse")["firings"][0]["rule"], "poem");
}

#[test]
fn a_rule_that_halts_is_a_breakpoint_too_and_a_restart_keeps_it() {
    let halts = "sp {end (state <s> ^io.input-link.eater.score > 20) --> (halt)}";
    for lab in [TestLab::with(&format!("{PACER}\n{halts}")), no_game(&COUNTER.replace("100", "3"))]
    {
        let rule = if lab.name() == "red" { "end" } else { "unused" };
        if rule == "end" {
            lab.add(json!({"named": "greedy"}));
        }
        set(&lab, &json!({"rule": rule}), true).unwrap();
        lab.call(json!({"call": "restart", "keepAll": true}));
        assert!(run_to_a_stop(&lab).contains(&format!("the rule {rule} fired")));
        assert_eq!(lab.condition()["status"], "halted");
    }
}
