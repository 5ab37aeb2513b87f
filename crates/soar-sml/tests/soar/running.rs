use std::ops::ControlFlow::{Break, Continue};
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use soar_sml::{Error, Event, Kernel, Library, Phase, RunEnd};

use crate::support::{COUNTER, agent, assert_says, each_turn, kernel, run};

fn at_count(count: u32, action: &str) -> String {
    format!("{COUNTER}\nsp {{special (state <s> ^count {count}) --> {action}}}")
}

#[test]
fn the_version_is_a_release_name() {
    assert!(Library::VERSIONS.contains(&kernel().version()));
}

#[test]
fn each_decision_is_one_turn() {
    let kernel = kernel();
    let agents = [agent(&kernel, "a", COUNTER), agent(&kernel, "b", COUNTER)];
    for decisions in [0, 1, 1, 7] {
        let mut turns = 0;
        assert_eq!(each_turn(&kernel, decisions, || turns += 1), RunEnd::Completed);
        assert_eq!(turns, decisions);
    }
    assert_eq!(agents.map(|agent| agent.decisions().unwrap()), [9, 9]);
}

#[test]
fn the_callback_stops_the_run_at_once_and_quietly() {
    for names in [&["a"][..], &["a", "b"]] {
        let kernel = kernel();
        let agents: Vec<_> = names.iter().map(|name| agent(&kernel, name, COUNTER)).collect();
        for round in 1..=3 {
            let mut turns = 0;
            let end = kernel.run(u64::MAX, |_| {
                turns += 1;
                if turns == 4 { Break(()) } else { Continue(()) }
            });
            assert_eq!((end.unwrap(), turns), (RunEnd::Stopped, 4));
            for agent in &agents {
                assert_eq!(agent.decisions().unwrap(), 4 * round);
                assert_eq!(agent.take_printed(), "");
            }
        }
    }
}

#[test]
fn a_panic_in_the_callback_resumes_after_the_run() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", COUNTER);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| kernel.run(100, |_| panic!("boom"))));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"boom"));
    assert_eq!(run(&kernel, 2), RunEnd::Completed);
    assert_eq!(agent.decisions().unwrap(), 3);
}

#[test]
fn a_callback_may_look_but_not_upset_the_run() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", &format!("{COUNTER}\nalias again run 1"));
    let mut turns = 0;
    each_turn(&kernel, 3, || {
        turns += 1;
        assert_says(agent.execute("p s1").unwrap(), &[&format!("^count {turns}")]);
        assert!(agent.execute("nonsense").is_err());
        let upsetting = [
            "run",
            "ru 1",
            "step",
            "again",
            "init-soar",
            "echo; soa init",
            "excise --all",
            "time d",
        ];
        for line in upsetting {
            assert!(matches!(agent.execute(line), Err(Error::Running(_))), "{line}");
        }
        assert!(matches!(agent.init(), Err(Error::Running(_))));
        assert!(matches!(agent.park(), Err(Error::Running(_))));
        assert!(matches!(agent.source("x.soar"), Err(Error::Running(_))));
        assert!(matches!(kernel.create_agent("b"), Err(Error::Running(_))));
        assert!(matches!(kernel.run(1, |_| Continue(())), Err(Error::Running(_))));
    });
    assert_eq!(turns, 3);
}

#[test]
fn an_agent_dropped_in_a_callback_goes_when_the_run_ends() {
    let kernel = kernel();
    let mut first = Some(agent(&kernel, "a", COUNTER));
    let second = agent(&kernel, "b", COUNTER);
    each_turn(&kernel, 5, || first = None);
    assert_eq!(second.decisions().unwrap(), 5);

    let again = agent(&kernel, "a", &at_count(1, "(write back)"));
    run(&kernel, 1);
    assert_eq!(again.take_printed(), "back");
}

#[test]
fn names_are_unique() {
    let kernel = kernel();
    let _agent = kernel.create_agent("red \"one\" <é>").unwrap();
    assert!(matches!(kernel.create_agent("red \"one\" <é>"), Err(Error::AgentName(_))));
    assert!(matches!(kernel.create_agent(""), Err(Error::AgentName(_))));
}

#[test]
fn a_thread_has_one_kernel_which_its_agents_keep_alive() {
    let agent = agent(&kernel(), "a", COUNTER);
    assert!(matches!(Kernel::new(&Library::find().unwrap()), Err(Error::KernelExists)));
    agent.execute("run 2").unwrap();
    assert_eq!(agent.decisions().unwrap(), 2);
    drop(agent);
    assert_eq!(run(&kernel(), 1), RunEnd::Halted);
}

#[test]
fn threads_take_turns_even_after_a_panic() {
    let play = |fail: bool| {
        let kernel = kernel();
        let agent = agent(&kernel, "a", COUNTER);
        run(&kernel, 200);
        assert!(!fail, "on purpose");
        agent.decisions().unwrap()
    };
    let threads = [true, false, false, false].map(|fail| thread::spawn(move || play(fail)));
    assert_eq!(threads.map(|thread| thread.join().ok()), [None, Some(200), Some(200), Some(200)]);
}

#[test]
fn the_others_play_on_when_one_halts() {
    let kernel = kernel();
    let a = agent(&kernel, "a", &at_count(2, "(halt)"));
    let b = agent(&kernel, "b", &at_count(9, "(halt)"));
    let mut turns = 0;
    assert_eq!(each_turn(&kernel, 5, || turns += 1), RunEnd::Completed);
    assert_eq!((turns, a.is_halted(), b.is_halted()), (5, true, false));
    assert_eq!(run(&kernel, 50), RunEnd::Halted);
    assert_eq!(run(&kernel, 50), RunEnd::Halted);

    a.init().unwrap();
    assert_eq!(run(&kernel, 1), RunEnd::Completed);
    assert_eq!((a.is_halted(), a.decisions().unwrap()), (false, 1));
}

#[test]
fn an_interrupt_costs_nobody_a_turn() {
    let kernel = kernel();
    let rules = [COUNTER, &at_count(3, "(interrupt)"), COUNTER];
    let agents: Vec<_> =
        ["a", "b", "c"].iter().zip(rules).map(|(n, r)| agent(&kernel, n, r)).collect();
    let mut turns = 0;
    let mut turn = || {
        turns += 1;
        assert!(agents.iter().all(|agent| agent.decisions().unwrap() == turns));
    };
    assert_eq!(each_turn(&kernel, 10, &mut turn), RunEnd::Interrupted);
    assert_eq!(each_turn(&kernel, 10, &mut turn), RunEnd::Completed);
    assert!(turns > 10 && !agents[1].is_at_depth_limit().unwrap());
}

#[test]
fn an_agent_at_the_depth_limit_is_parked_and_costs_nobody_a_turn() {
    for stuck_name in ["a", "c", "e"] {
        let kernel = kernel();
        let healthy = [agent(&kernel, "b", COUNTER), agent(&kernel, "d", COUNTER)];
        let stuck = agent(&kernel, stuck_name, "");
        let mut turns = 0;
        let mut turn = || {
            turns += 1;
            assert!(healthy.iter().all(|agent| agent.decisions().unwrap() == turns));
        };
        assert_eq!(each_turn(&kernel, 99, &mut turn), RunEnd::Completed);
        assert!(!stuck.is_at_depth_limit().unwrap());
        assert_eq!(each_turn(&kernel, 99, &mut turn), RunEnd::Interrupted);
        assert!(stuck.is_at_depth_limit().unwrap() && !stuck.is_halted());
        assert!(!healthy[0].is_at_depth_limit().unwrap());

        stuck.park().unwrap();
        assert!(stuck.is_halted());
        assert_eq!(each_turn(&kernel, 50, &mut turn), RunEnd::Completed);
        assert!(turns >= 148);

        stuck.init().unwrap();
        assert_eq!(run(&kernel, 200), RunEnd::Interrupted);
        assert!(stuck.is_at_depth_limit().unwrap() && !stuck.is_halted());
    }
}

#[test]
fn typed_commands_drive_the_same_callback() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", COUNTER);
    let events_of = |line: &str| {
        let mut events = Vec::new();
        let executed = agent.execute_with(line, |event| {
            events.push(format!("{event:?}"));
            if events.len() == 3 { Break(()) } else { Continue(()) }
        });
        (events, executed.unwrap().end)
    };
    let output = "AfterOutput";
    let init = "Reinitialized { agent: \"a\" }";
    assert_eq!(events_of("step").0, [output]);
    assert_eq!(events_of("run 4 -p").0, [""; 0]);
    assert_eq!(events_of("run 1 -p").0, [output]);
    assert_eq!(events_of("init-soar").0, [init]);
    assert_eq!(events_of("init-soar; run 1").0, [init, output]);
    assert_eq!(events_of("run"), (vec![output.to_owned(); 3], RunEnd::Stopped));
}

#[test]
fn news_of_an_init_comes_when_the_other_agents_can_follow() {
    let kernel = kernel();
    let a = agent(&kernel, "a", COUNTER);
    let b = agent(&kernel, "b", COUNTER);
    run(&kernel, 3);
    let follow = |_: Event<'_>| {
        b.init().unwrap();
        Continue(())
    };
    a.execute_with("init-soar", follow).unwrap();
    assert_eq!((a.decisions().unwrap(), b.decisions().unwrap()), (0, 0));
}

#[test]
fn phases_are_announced_on_request() {
    let kernel = kernel();
    let _a = agent(&kernel, "a", COUNTER);
    kernel.announce_phases(true).unwrap();
    let _b = agent(&kernel, "b", COUNTER);
    let order = || {
        let mut order = String::new();
        let callback = |event: Event<'_>| {
            order += if let Event::BeforePhase { agent } = event { agent } else { "." };
            Continue(())
        };
        kernel.run(1, callback).unwrap();
        order
    };
    assert_eq!(order(), "ababababab.");
    kernel.announce_phases(false).unwrap();
    assert_eq!(order(), ".");
}

#[test]
fn one_seed_gives_one_run_whatever_the_aliases() {
    let draw = "sp {draw (state <s> ^count <n>) --> (write (rand-int 1000000) | |)}";
    let aliases = "alias run echo; alias soar echo; alias decide echo; alias alias echo";
    let kernel = kernel();
    let agent = agent(&kernel, "a", &format!("{COUNTER}\n{draw}\n{aliases}"));
    let draws = |seed| {
        agent.init().unwrap();
        kernel.seed(seed).unwrap();
        assert_eq!(kernel.run(100, |_| Break(())).unwrap(), RunEnd::Stopped);
        run(&kernel, 4);
        agent.take_printed()
    };
    for seed in [0, 1, u32::MAX] {
        assert_eq!(draws(seed).split_whitespace().count(), 5);
        assert_eq!(draws(seed), draws(seed));
        assert_ne!(draws(seed), draws(seed ^ 1));
    }
}

#[test]
fn aliases_and_output_settings_go_with_the_last_agent() {
    let kernel = kernel();
    let rules = "alias print echo; alias p echo; unalias step; output agent-writes off
                 output warnings off; output enabled off";
    drop(agent(&kernel, "a", rules));
    let agent = agent(&kernel, "a", &at_count(1, "(write hello)"));
    assert_says(agent.execute("step; print s1; p i1").unwrap(), &["^count 1", "^input-link"]);
    assert_eq!(agent.take_printed(), "hello");
    let loose = agent.execute("sp {loose (state <s> ^a b) (<x> ^c d) --> (<s> ^e f)}").unwrap();
    assert_says(loose, &["not connected"]);
}

#[test]
fn runs_stop_before_the_chosen_phase() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", COUNTER);
    agent.set_timers(false).unwrap();
    for (phase, name) in [
        (Phase::Propose, "propos"),
        (Phase::Decide, "deci"),
        (Phase::Apply, "apply"),
        (Phase::Output, "output"),
        (Phase::Input, "input"),
    ] {
        kernel.stop_before(phase).unwrap();
        run(&kernel, 2);
        let summary = agent.execute("soar").unwrap();
        assert_says(summary.lines().find(|line| line.contains("Next phase")).unwrap(), &[name]);
    }
}

#[test]
fn unread_output_is_bounded_and_keeps_the_newest() {
    let kernel = kernel();
    let chatter =
        format!("sp {{chat (state <s> ^count <n>) --> (write |{}| <n>)}}", "x".repeat(900));
    let agent = agent(&kernel, "a", &format!("{COUNTER}\n{chatter}"));
    run(&kernel, 3000);
    let printed = agent.take_printed();
    assert!(printed.len() < (2 << 20) + 100 && printed.ends_with("x3000"));
    assert_says(printed.lines().next().unwrap(), &["were dropped"]);
}

#[test]
fn an_unattended_run_takes_no_more_decisions_than_it_is_given() {
    let agent = agent(&kernel(), "a", COUNTER);
    for decisions in [0, 3] {
        assert_eq!(agent.run_unattended(decisions).unwrap(), (decisions, RunEnd::Completed));
        assert_eq!(agent.decisions().unwrap(), u64::from(decisions));
    }
}
