//! What agents' files and rules do to a host, short of hanging or crashing its process.

use std::env;

use soar_sml::{Agent, RunEnd};

use crate::support::{
    COUNTER, Folder, ROUTES, agent, assert_says, each_turn, kernel, kernel_on, run, sourced,
};

#[test]
fn commands_that_soar_does_not_have_get_advice() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", "");
    let folder = Folder::new();
    for (line, advice) in [
        ("indiff -g", "older Soar. Use `decide indifferent-selection`"),
        ("learn -RLoff", "older Soar. Write `rl --set learning off`"),
        ("o-support-mode 4", "remove it"),
        ("soruce other.soar", "Did you mean `source`?"),
        ("sp{a (state <s>) --> (halt)}", "a space between"),
        ("set speed 3", "Tcl"),
        ("watch\u{a0}1", "no-break space"),
        ("This agent will go north", "start it with `#`"),
    ] {
        let error = agent.source(folder.write("old.soar", format!("\n{line}"))).unwrap_err();
        assert_says(error, &["old.soar:2: ", advice]);
    }
    assert_says(agent.execute("indiff").unwrap_err(), &["older Soar"]);
    let loaded = agent.source(folder.write("old.soar", "echo deprecated\nlearn --on")).unwrap();
    let [warning] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
    assert_says(warning, &["old.soar:2: ", "chunk always"]);
}

#[test]
fn rules_that_go_wrong_only_warn() {
    let kernel = kernel();
    for (rules, warning) in [
        (
            "sp {zero (state <s> ^superstate nil) --> (<s> ^n 0)}
             sp {more (state <s> ^n <n>) --> (<s> ^n (+ <n> 1))}",
            "max-elaborations",
        ),
        ("sp {divide (state <s> ^superstate nil) --> (<s> ^n (div 1 0))}", "zero"),
    ] {
        let agent = sourced(&kernel, rules);
        assert_eq!(run(&kernel, 2), RunEnd::Completed);
        assert_says(agent.take_printed(), &[warning]);
    }
}

#[test]
fn a_file_of_comments_has_no_rules_and_tcl_and_unknown_functions_do_no_harm() {
    let kernel = kernel();
    let agent = sourced(&kernel, "# nothing\r# at all\rsoar tcl on");
    assert_eq!(agent.rule_names().unwrap(), [""; 0]);
    agent
        .execute("sp {call (state <s> ^superstate nil) --> (<s> ^n (exec unknown) ^m 1)}")
        .unwrap();
    assert_eq!(run(&kernel, 2), RunEnd::Completed);
    assert_says(agent.execute("print s1").unwrap(), &["^m 1"]);
}

#[test]
fn logs_land_beside_the_agent() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", "");
    let folder = Folder::new();
    let before = env::current_dir().unwrap();
    let text =
        "output log trace.txt\noutput log --close\noutput command-to-file state.txt print s1";
    agent.source(folder.write("agent.soar", text)).unwrap();
    assert!(folder.path("trace.txt").is_file() && folder.path("state.txt").is_file());
    assert_eq!(env::current_dir().unwrap(), before);
}

#[test]
fn a_run_hidden_in_a_file_is_skipped() {
    let kernel = kernel();
    for hidden in ["run", "r", "step", "ru 5", "alias go run\ngo"] {
        assert_eq!(sourced(&kernel, &format!("{COUNTER}\n{hidden}")).decisions().unwrap(), 0);
    }
}

#[test]
fn a_hundred_rounds_of_init_and_reload_each_play_as_a_fresh_agent_does() {
    let folder = Folder::new();
    let file = folder.write(
        "agent.soar",
        "watch 1
         sp {pick (state <s> ^io.input-link <in>) (<in> ^turn <t> ^dial.side <side>)
             --> (<s> ^operator <o> + =) (<o> ^name <side>)}
         sp {send (state <s> ^operator.name <side> ^io.output-link <out>) --> (<out> ^turn.to <side>)}
         sp {clear (state <s> ^operator <o> ^io.output-link <out>) (<out> ^turn <c>) (<c> ^status)
             --> (<out> ^turn <c> -)}",
    );
    for route in ROUTES {
        let kernel = kernel_on(route);
        let play = |agent: &Agent| {
            agent.source(&file).unwrap();
            let input = agent.input();
            let turn = input.add(input.root(), "turn", 0).unwrap();
            let (dial, _) = input.add_id(input.root(), "dial").unwrap();
            input.link(dial, "self", dial).unwrap();
            for side in ["left", "right"] {
                input.add(dial, "side", side).unwrap();
            }
            kernel.seed(11).unwrap();
            agent.take_printed();
            let mut sides = Vec::new();
            each_turn(&kernel, 8, || {
                for command in agent.output().take_commands() {
                    agent.output().add_status(&command, "complete").unwrap();
                    sides.push(command.parameter("to").cloned());
                }
                input.replace(turn, sides.len() as u32).unwrap();
            });
            (sides, agent.take_printed(), agent.execute("print --depth 3 i1").unwrap())
        };
        let agent = agent(&kernel, "a", "");
        let fresh = play(&agent);
        assert_eq!(fresh.0.len(), 8);
        for round in 0..100 {
            agent.init().unwrap();
            assert_eq!(play(&agent), fresh, "round {round}");
        }
    }
}

#[test]
fn a_rules_command_that_fails_does_not_fail_the_run() {
    let kernel = kernel();
    let agent =
        agent(&kernel, "a", "sp {r (state <s> ^superstate nil) --> (write (cmd nonsense))}");
    assert_eq!(agent.run_unattended(3).unwrap().0, 3);
    assert_says(agent.take_printed(), &["No such command: nonsense"]);
}
