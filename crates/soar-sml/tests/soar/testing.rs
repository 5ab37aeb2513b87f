//! What a test of an agent needs: watches, scripts and verdicts.

use std::ops::ControlFlow;

use soar_sml::{Event, Script, inspect::Verdict};

use crate::support::{Folder, agent, assert_says, kernel, run, sourced};

/// It chooses at random among the proposals of several rules, and learns chunks in a substate.
const GAMBLER: &str = "chunk always
    sp {start (state <s> ^superstate nil -^n) --> (<s> ^operator.name start)}
    sp {apply*start (state <s> ^operator.name start) --> (<s> ^n 0 ^coin a b c)}
    sp {any (state <s> ^n <n> ^coin <c>) --> (<s> ^operator <o> + =) (<o> ^pick <c> ^n <n>)}
    sp {one (state <s> ^n <n> -^lost) --> (<s> ^operator <o> + =) (<o> ^pick x ^n <n>)}
    sp {two (state <s> ^n <n> ^type state) --> (<s> ^operator <o> + =) (<o> ^pick y ^n <n>)}
    sp {step (state <s> ^superstate <t>) (<t> ^operator <o> ^n <n>) (<o> ^pick <p> ^n <n>)
        --> (<t> ^n <n> - (+ <n> 1)) (write <p>)}";

#[test]
fn a_watched_run_fires_the_same_rules_in_the_same_order() {
    let kernel = kernel();
    let conditions = [
        "(state <s> ^n <n> ^nothing <x>)",
        "(state <s> ^n <n> ^coin <c>) (<c> ^nothing)",
        "(state <s> ^superstate <t>) (<t> ^operator.pick)",
    ];
    for seed in 1..=5 {
        let [plain, watched] = [&[][..], &conditions].map(|conditions| {
            let agent = agent(&kernel, "a", GAMBLER);
            agent.set_trace_level(3).unwrap();
            let mut watches =
                Vec::from_iter(conditions.iter().map(|each| agent.watch(each).unwrap()));
            let mut has_matched = vec![false; watches.len()];
            kernel.seed(seed).unwrap();
            let look = |event: Event<'_>| {
                if let Event::MemoryChanged { .. } = event {
                    for (watch, has_matched) in watches.iter_mut().zip(&mut has_matched) {
                        *has_matched |= watch.matches(&agent).unwrap();
                    }
                }
                ControlFlow::Continue(())
            };
            kernel.run(30, look).unwrap();
            assert_eq!(has_matched, [false, false, true][..conditions.len()]);
            let trace = Vec::from_iter(agent.take_printed().split_whitespace().map(str::to_owned));
            (trace, agent.counts().unwrap(), agent.firing_counts().unwrap(), agent.rules().unwrap())
        });
        assert!(plain.1.chunks > 0);
        assert_eq!(plain, watched);
    }
}

#[test]
fn a_script_brings_its_files_with_it_and_keeps_their_lines() {
    let (kernel, folder) = (kernel(), Folder::new());
    folder.write(
        "f/main.soar",
        "pushd lib\r\nsource a.soar\r\npopd\r\nsp {last (state <s> ^b) --> (halt)}",
    );
    folder.write("f/lib/a.soar", "\n\nsp {first (state <s> ^a) --> (halt)}");
    folder.write("loop.soar", "\nsource loop.soar");
    let mut script = Script::default();
    script.add_file(&folder.path(""), "f/main.soar").unwrap();
    let error = script.clone().add_file(&folder.path(""), "loop.soar").unwrap_err();
    assert_says(&error, &["sources itself"]);
    assert_eq!(error.location.unwrap().line, 2);
    drop(folder);

    let agent = agent(&kernel, "a", "alias sp echo");
    agent.source_script(&script).unwrap();
    let place = |rule| agent.rule_location(rule).unwrap().to_string().replace('\\', "/");
    assert_eq!([place("first"), place("last")], ["f/lib/a.soar:3", "f/main.soar:4"]);
    assert_eq!(agent.lost_script_rule(), None);
    agent.execute("sp {last (state <s> ^c) --> (halt)}").unwrap();
    assert_eq!(agent.lost_script_rule().as_deref(), Some("last"));
}

#[test]
fn a_verdict_is_known_by_the_rule_that_fired() {
    let kernel = kernel();
    let agent = sourced(
        &kernel,
        "sp {good (state <s> ^superstate nil ^nothing) --> (succeeded)}
         sp {quiet (state <s> ^superstate nil) --> (write |(failed)|)}
         gp {bad (state <s> ^type [state other]) --> ( failed )}",
    );
    assert_eq!(agent.verdicts().unwrap(), []);
    run(&kernel, 2);
    let [call] = &agent.verdicts().unwrap()[..] else { panic!() };
    assert_eq!(call.verdict, Verdict::Failed);
    assert_says(&call.rule, &["bad", "agent.soar:3"]);
}
