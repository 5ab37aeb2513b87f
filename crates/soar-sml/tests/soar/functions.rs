//! Functions of the host's, which rules call with `exec`.

use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use soar_sml::{Agent, Error};

use crate::support::{Folder, agent, assert_says, kernel, run};

fn unanswered(agent: &Agent) -> Vec<String> {
    let calls = agent.unanswered_calls().into_iter();
    calls.map(|call| format!("{} in {}", call.function, call.rule.unwrap_or_default())).collect()
}

#[test]
fn each_agent_has_its_own_functions() {
    let kernel = kernel();
    let rule = "sp {ask (state <s> ^superstate nil) --> (<s> ^far (exec far 1 | | b) ^none (concat x (exec none) y))}";
    let [first, second, third] = ["a", "b", "c"].map(|name| agent(&kernel, name, rule));
    first.register_function("far", |_| "replaced".to_owned()).unwrap();
    first.register_function("far", |argument| format!("<{argument}>&é")).unwrap();
    first.register_function("none", |_| String::new()).unwrap();
    second.register_function("far", |_| "near".to_owned()).unwrap();
    run(&kernel, 1);

    assert_says(first.execute("print s1").unwrap(), &["^far |<1 b>&é|", "^none xy"]);
    assert_says(second.execute("print s1").unwrap(), &["^far near"]);
    assert_eq!(unanswered(&first), [""; 0]);
    assert_eq!(unanswered(&second), ["none in ask"]);
    assert_eq!(unanswered(&third), ["far in ask", "none in ask"]);
    third.init().unwrap();
    assert_eq!(unanswered(&third), [""; 0]);
}

#[test]
fn an_unanswered_call_names_the_rule_that_fired() {
    let kernel = kernel();
    let rules = "
        sp {never (state <s> ^no such) --> (<s> ^a (exec plan))}
        sp {nested (state <s> ^superstate nil) --> (<s> ^b (concat x (exec |plan| 1)))}
        sp {bare (state <s> ^b) --> (<s> ^c (distance 1 2))}
        sp {last (state <s> ^c) --> (write (exec farewell)) (halt)}";
    let agent = agent(&kernel, "a", rules);
    run(&kernel, 2);
    assert_eq!(unanswered(&agent), ["distance in bare", "farewell in last", "plan in nested"]);
}

#[test]
fn the_calls_of_a_rete_network_are_noticed() {
    let folder = Folder::new();
    let save = "sp {r (state <s> ^superstate nil) --> (<s> ^a (exec f))}; save rete-network -s net";
    kernel().create_agent("a").unwrap().source(folder.write("save.soar", save)).unwrap();
    let kernel = kernel();
    let agent = agent(&kernel, "a", "");
    agent.source(folder.write("load.soar", "rete-net --load net")).unwrap();
    run(&kernel, 1);
    assert_eq!(unanswered(&agent), ["f in r"]);
}

#[test]
fn a_function_can_read_its_agent_but_not_change_its_rules() {
    let kernel = kernel();
    let rule = "sp {r (state <s> ^superstate nil) --> (write (exec look))}";
    let agent = Rc::new(agent(&kernel, "a", rule));
    let own = Rc::downgrade(&agent);
    let look = move |_: &str| {
        let agent = own.upgrade().unwrap();
        for line in ["sp {r (state <s> ^a b) --> (halt)}", "excise r", "soar init", "run 1"] {
            assert!(matches!(agent.execute(line), Err(Error::Running(_))), "{line}");
        }
        agent.execute("print s1").unwrap()
    };
    agent.register_function("look", look).unwrap();
    run(&kernel, 1);
    assert_says(agent.take_printed(), &["^superstate nil"]);
}

#[test]
fn a_function_that_panics_stops_the_run_and_leaves_the_kernel_usable() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", "sp {r (state <s> ^superstate nil) --> (<s> ^a (exec f))}");
    agent.register_function("f", |_| panic!("in a function")).unwrap();
    let payload = panic::catch_unwind(AssertUnwindSafe(|| run(&kernel, 50))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"in a function"));
    assert_eq!(agent.decisions().unwrap(), 1);
    run(&kernel, 1);
    assert_eq!(agent.decisions().unwrap(), 2);
}
