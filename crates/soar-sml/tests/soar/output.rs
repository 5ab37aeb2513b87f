use soar_sml::{Error, Phase, Value};

use crate::support::{COUNTER, ROUTES, agent, assert_says, each_turn, kernel, kernel_on, run};

const SEND: &str = "
    sp {send (state <s> ^operator.from <n> ^io.output-link <out>) --> (<out> ^move.step <n>)}";
const TIDY: &str = "
    sp {tidy (state <s> ^operator <o> ^io.output-link <out>) (<out> ^move <m>)
        (<m> ^status complete) --> (<out> ^move <m> -)}";

#[test]
fn commands_come_once_with_typed_parameters() {
    let kernel = kernel();
    let agent = agent(
        &kernel,
        "a",
        "sp {act (state <s> ^superstate nil ^io.output-link <out>) -->
            (<out> ^jump <j> ^flag up)
            (<j> ^direction north ^far 2 ^force 0.5 ^7 |12| ^plan <p>) (<p> ^back <j>)}",
    );
    run(&kernel, 1);
    let commands = agent.output().take_commands();
    let named = |name| commands.iter().find(|command| command.name() == name).unwrap();
    assert_eq!(commands.len(), 2);
    assert_eq!(named("flag").value().as_str(), Some("up"));
    let jump = named("jump");
    assert_eq!(jump.parameter("direction"), Some(&Value::String("north".into())));
    assert_eq!(jump.parameter("far"), Some(&Value::Int(2)));
    assert_eq!(jump.parameter("force"), Some(&Value::Float(0.5)));
    assert_eq!(jump.parameter("7"), Some(&Value::String("12".into())));
    let plan = jump.parameter("plan").unwrap().as_id().unwrap();
    assert_eq!(agent.output().attributes(plan), [("back".into(), jump.value().clone())]);

    run(&kernel, 1);
    assert_eq!(agent.output().take_commands(), []);
    assert_eq!(agent.output().commands(), commands);
}

#[test]
fn an_answered_command_is_removed_by_its_agent() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", &format!("{COUNTER}{SEND}{TIDY}"));
        let mut steps = Vec::new();
        each_turn(&kernel, 6, || {
            for command in agent.output().take_commands() {
                steps.push(command.parameter("step").unwrap().as_int().unwrap());
                agent.output().add_status(&command, "complete").unwrap();
            }
        });
        assert_eq!(steps, [1, 2, 3, 4, 5]);
        assert_eq!(agent.output().command_count(), 1);
    }
}

#[test]
fn commands_that_pile_up_are_counted_and_kept_in_order() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", &format!("{COUNTER}{SEND}"));
    run(&kernel, 51);
    assert_eq!(agent.output().command_counts(), [("move".to_owned(), 50)].into());
    let commands = agent.output().take_commands();
    let steps = commands.iter().map(|command| command.parameter("step").unwrap().as_int().unwrap());
    assert!(steps.eq(1..=50));

    agent.init().unwrap();
    assert_eq!(agent.output().command_count(), 0);
    assert!(matches!(agent.output().add_status(&commands[0], "late"), Err(Error::StaleHandle)));
    run(&kernel, 3);
    assert_eq!(agent.output().take_commands().len(), 2);
}

#[test]
fn a_status_given_mid_decision_reaches_only_a_command_that_is_still_there() {
    let retract = "sp {retract (state <s> ^operator.from 2 ^io.output-link <out>)
        (<out> ^move <m>) (<m> ^step 1) --> (<out> ^move <m> -)}";
    for route in ROUTES {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", &format!("{COUNTER}{SEND}\n{retract}"));
        kernel.stop_before(Phase::Apply).unwrap();
        run(&kernel, 3);
        for _ in 0..2 {
            let [command] = &agent.output().take_commands()[..] else { panic!("not one command") };
            agent.output().add_status(command, "complete").unwrap();
            run(&kernel, 1);
        }
        assert_eq!(agent.execute("print (* ^status *)").unwrap().matches("^status").count(), 1);
        assert_says(agent.execute("print (* ^status *)").unwrap(), &["^step 2"]);
    }
}

#[test]
fn the_whole_state_may_hang_on_the_link() {
    let kernel = kernel();
    let rule = "sp {all (state <s> ^superstate nil ^io.output-link <out>) --> (<out> ^state <s>)}";
    let agent = agent(&kernel, "a", &format!("{COUNTER}\n{rule}"));
    let wme = agent.input().add(agent.input().root(), "tick", 0).unwrap();
    each_turn(&kernel, 5, || agent.input().replace(wme, 1).unwrap());
    let [command] = &agent.output().take_commands()[..] else { panic!("not one command") };
    assert_eq!(command.parameter("count"), Some(&Value::Int(5)));
}

#[test]
fn both_routes_read_the_same_values() {
    let rule = "sp {act (state <s> ^superstate nil ^io.output-link <out>) --> (<out> ^say <c>)
        (<c> ^third (/ 1.0 3) ^tiny -0.0000001 ^vast (* 1.0e300 1.0e300) ^2.5 -7 ^<c> |é b|
             ^nan (- (* 1.0e300 1.0e300) (* 1.0e300 1.0e300)) ^self <c>)}";
    let [direct, messages] = ROUTES.map(|route| {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", rule);
        run(&kernel, 1);
        agent.init().unwrap();
        run(&kernel, 1);
        let mut parameters = agent.output().take_commands()[0].parameters().to_vec();
        // Each C++ library has its own words for what is not a number.
        parameters.retain(|(name, value)| name != "nan" || !value.to_string().contains("nan"));
        parameters
    });
    assert_eq!(direct, messages);
    assert_eq!(direct.len(), 6);
    assert!(direct.contains(&("third".into(), Value::Float(0.333333))));
}
