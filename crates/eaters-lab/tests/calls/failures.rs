//! What the lab says when Soar cannot do what it was asked.

use eaters_sandbox::Limits;
use eaters_soar::{Eaters, Setup};
use serde_json::json;

use crate::TestLab;

#[test]
fn passing_the_memory_limit_is_called_that_and_leaves_no_log_behind() {
    let lab = TestLab::open_within::<Eaters>(
        Limits { memory_mib: 100, ..Limits::default() },
        Setup::default(),
        "sp {start (state <s> ^superstate nil) --> (<s> ^text xx)}
         sp {double (state <s> ^text <t>) --> (<s> ^text (concat <t> <t> <t> <t>))}",
        1,
    );
    lab.try_call(json!({"call": "execute", "name": "red", "line": "run 1"})).unwrap_err();
    lab.wait_until(|view| !view["death"].is_null());
    let death = lab.view()["death"]["message"].to_string();
    assert!(death.contains("ran out of memory"), "{death}");
    assert!(!lab.folder.path().join("soar_crash_log.txt").exists());
}

#[test]
fn only_a_picture_of_memory_is_said_to_be_in_the_memory_tab() {
    let lab = TestLab::with("");
    // Nothing has been explained, and there is no such setting, so both fail whatever is installed.
    lab.execute("visualize ebc_analysis");
    lab.execute("visualize no-such-setting");
    assert_eq!(lab.trace("explain formation").lines().count(), 1);
    assert_eq!(lab.trace("Memory tab"), "");
}

#[test]
fn an_interrupt_names_its_agent_and_its_rule() {
    let lab = TestLab::with("sp {stop (state <s> ^superstate nil) --> (interrupt)}");
    lab.try_call(json!({"call": "run"})).unwrap();
    lab.wait_until(|view| !view["notice"].is_null());
    let notice = lab.view()["notice"].to_string();
    assert!(notice.contains("red interrupted the run, in the rule stop"), "{notice}");
}

#[test]
fn the_impasse_at_which_a_tank_interrupts_is_among_its_findings() {
    let rules = "
        sp {propose (state <s> ^superstate nil ^io.input-link.clock)
            --> (<s> ^operator <a> + ^operator <b> +) (<a> ^name this) (<b> ^name that)}
        sp {monitor (state <s> ^impasse tie) --> (interrupt)}";
    let lab = TestLab::open::<tanksoar_soar::TankSoar>(Default::default(), rules, 1);
    lab.try_call(json!({"call": "run"})).unwrap();
    lab.wait_until(|view| view["conditions"][0]["findings"].to_string().contains("interrupted"));
    let findings = lab.view()["conditions"][0]["findings"].to_string();
    assert!(findings.contains("in the rule monitor") && findings.contains("tie"), "{findings}");
    assert_eq!(lab.view()["conditions"][0]["isStuckAtInterrupt"], true);
}
