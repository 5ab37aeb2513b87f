//! Rules that change under an agent, and what is then said of it.

use super::*;

const EATS_ONCE: &str = "sp {propose (state <s> ^superstate nil) --> (<s> ^operator.name go)}";

fn rules(lab: &TestLab) -> Value {
    lab.look(json!({"pane": "rules", "only": "all", "search": "", "rule": "propose"}), None)
        .unwrap()
}

fn wait_for_error(lab: &TestLab, part: &str) {
    lab.wait_until(|view| {
        view["conditions"][0]["loadError"].as_str().is_some_and(|error| error.contains(part))
    });
}

#[test]
fn files_that_do_not_load_change_nothing() {
    let lab = TestLab::with(PACER);
    lab.execute("run 3");
    let before = rules(&lab);
    let edited = PACER.replace("^name go", "^name run");
    for (broken, cause) in [
        (edited.replace("<way>)}\nsp {tidy", "<way>}\nsp {tidy"), "in the rule apply"),
        (format!("watch 0\n{edited}\nwatch 99"), "agent.soar:8"),
        (format!("excise --all\n{edited}\nsource gone.soar"), "gone.soar"),
    ] {
        lab.save("agent.soar", &broken);
        wait_for_error(&lab, cause);
        assert_eq!((rules(&lab), &lab.condition()["watchLevel"]), (before.clone(), &json!(1)));
    }
}

#[test]
fn a_file_or_folder_that_was_missing_is_loaded_once_it_is_made() {
    for (main, missing) in [("source lib/a.soar", "a.soar"), ("pushd lib; source a.soar", "lib")] {
        let lab = TestLab::with(THINKER);
        lab.save("agent.soar", main);
        wait_for_error(&lab, missing);
        fs::create_dir(lab.folder.path().join("lib")).unwrap();
        lab.save("lib/a.soar", PACER);
        lab.wait_until(|view| view["conditions"][0]["loadError"].is_null());
        assert_eq!(lab.trace("Reloaded"), "Reloaded 3 rules.");
    }
}

#[test]
fn a_reload_adds_only_new_facts_and_passes_settings_that_are_in_force() {
    let agent =
        format!("smem --enable\nsmem --set cache-size 5000\nsmem --add {{(<a> ^is one)}}{PACER}");
    let lab = TestLab::with(&agent);
    lab.save("agent.soar", &(agent + "\nsmem -s cache-size 5000\nsmem --add {(<a> ^is two)}"));
    lab.call(json!({"call": "reload", "name": "red"}));
    assert_eq!(lab.condition()["loadError"], Value::Null);
    let facts = lab.look(json!({"pane": "memory", "root": "@", "open": []}), None).unwrap();
    assert_eq!(facts["rows"].as_array().unwrap().len(), 2);
}

#[test]
fn findings_are_of_the_rules_that_it_has_now() {
    let slips =
        PACER.replace("my-location", "my-locaton") + "\nsp {tidy (state <s> ^io) --> (wrte a)}";
    let findings = |lab: &TestLab| lab.condition()["findings"].to_string();
    for cure in ["source good.soar", "ex --all", "echo; production excise propose; excise tidy"] {
        let lab = TestLab::with(&slips);
        lab.save("good.soar", PACER);
        lab.execute("sp {idle (state <s> ^io) --> (<s> ^idle yes)}");
        let faults = ["my-locaton", "wrte", "replaces"];
        assert!(faults.iter().all(|fault| findings(&lab).contains(fault)), "{}", findings(&lab));
        lab.execute(cure);
        assert!(
            !faults.iter().any(|fault| findings(&lab).contains(fault)),
            "{cure}: {}",
            findings(&lab)
        );
    }
}

#[test]
fn a_stall_is_forgotten_with_its_cause() {
    let stalled = || {
        let lab = TestLab::with(EATS_ONCE);
        lab.press("run");
        lab.wait_until(|view| view["conditions"][0]["atDepthLimit"] == true);
        assert_eq!(lab.condition()["status"], "stalled");
        lab
    };
    let assert_is_well = |lab: &TestLab| {
        lab.wait_for_report();
        let condition = lab.condition();
        assert_eq!(
            (&condition["status"], &condition["atDepthLimit"]),
            (&json!("playing"), &json!(false))
        );
        assert!(!condition["findings"].to_string().contains("Stalled"));
    };
    let lab = stalled();
    lab.execute("init-soar");
    assert_is_well(&lab);

    for is_halted in [false, true] {
        let lab = stalled();
        if is_halted {
            lab.call(json!({"call": "halt", "name": "red"}));
        }
        lab.save("agent.soar", PACER);
        lab.wait_until(|_| lab.trace("Reloaded") == "Reloaded 3 rules.");
        assert_is_well(&lab);
        lab.execute("run 30");
        assert_is_well(&lab);
        assert!(lab.trace("(go)").lines().count() > 25);
    }
}

#[test]
fn restart_keeps_the_seat_of_an_agent_whose_file_has_a_typo() {
    let lab = TestLab::with(PACER);
    lab.save("agent.soar", "sp {broken");
    lab.call(json!({"call": "restart", "keepAll": true}));
    wait_for_error(&lab, "red did not load: agent.soar:1");
    lab.save("agent.soar", PACER);
    lab.wait_until(|view| view["conditions"][0]["loadError"].is_null());
    lab.execute("run 3");
    assert_eq!(lab.trace("(go)").lines().count(), 3);
}
