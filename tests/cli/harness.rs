//! Scenarios for any agent: scripted input, expectations of the agent itself, and coverage.

use serde_json::{Value, json};

use crate::support::{Desk, Ran, fixture, repository};

pub(crate) fn test(scenario: &str, agent: &str, flags: &str) -> Ran {
    let desk = Desk::new();
    desk.write("s.toml", scenario).write("a.soar", agent);
    desk.eaters(&format!("test s.toml --agent a.soar {flags}"), &[])
}

pub(crate) fn case(keys: &str) -> String {
    format!("game = 'none'\n[[case]]\nname = 'a'\n{keys}")
}

/// Whether each expectation was met.
pub(crate) fn met(ran: &Ran) -> Value {
    ran.json()["checks"].as_array().unwrap().iter().map(|check| check["met"].clone()).collect()
}

fn read(path: String) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn thermostat() -> String {
    read(repository("examples/agents/none/thermostat.soar"))
}

#[test]
fn the_example_passes_and_fires_every_rule() {
    let scenario = read(repository("examples/scenarios/thermostat.toml"));
    test(&scenario, &thermostat(), "--coverage lcov.info").exits(0).prints("6 of 6 rules fired.\n");
}

#[test]
fn each_expectation_can_be_met_and_missed() {
    let counter = read(fixture("count-to-five"));
    for (key, right, wrong) in [
        ("halts", "true", "false"),
        ("min_decisions", "6", "7"),
        ("max_decisions", "6", "5"),
        ("prints", r#"["2,3,4,\ndone"]"#, "['5']"),
        ("never_prints", "['5']", "['1,2']"),
        ("memory", "['(state <s> ^count > 4)']", "['(state <s> ^count 4)']"),
        ("memory", "['(<io> ^input-link)']", "['(<io> ^side-link)']"),
        ("memory", "['(state <s> -^lost)']", "['(state <s> -^count)']"),
    ] {
        let cases = format!("expect.{key} = {right}\n[[case]]\nname = 'b'\nexpect.{key} = {wrong}");
        let results = test(&case(&cases), &counter, "--json").exits(1).json_lines();
        assert_eq!([&results[0]["status"], &results[1]["status"]], ["passed", "failed"], "{key}");
        assert_eq!(results[0]["decisions"], json!([6]));
    }
}

#[test]
fn a_failure_shows_how_far_it_got() {
    let keys = "input.room.degrees = 30\nturns = 3\n[case.expect]
        memory = ['(state <s> ^io.input-link.room.degrees < 20)']
        commands = ['fan', { fan = { power = 'off' } }]";
    test(&case(keys), &thermostat(), "")
        .exits(1)
        .prints("a match of 3 of its 4 tests")
        .prints("fails    (<s> ^io.input-link.room.degrees < 20): there is only 30")
        .prints("the first 1, and then no ^fan (^power off)")
        .prints("  ^fan (^power on)");
}

#[test]
fn input_has_types_and_several_values_and_changes_on_time() {
    let keys = |turns| {
        format!(
            "turns = {turns}
            input = {{ a = {{ n = 1, x = 1.5, s = '1', b = true, gone = 0 }}, m = [{{ k = 1 }}, {{ k = 2 }}] }}
            change = [{{ turn = 4, input.a = {{ n = 2, gone = [] }} }}]
            expect.prints = ['two']
            expect.memory = [
                '(state <s> ^io.input-link <i>) (<i> ^a <a> ^m.k 1 ^m.k 2) (<a> ^x 1.5 ^s |1| ^b true)',
                '(state <s> ^io.input-link.a <a>) (<a> ^n 2 -^n 1 -^gone)']"
        )
    };
    let agent = "soar wait-snc on\nsp {two (state <s> ^io.input-link.a.n 2) --> (write two)}";
    assert_eq!(met(&test(&case(&keys(4)), agent, "--json")), json!([true, true, true]));
    // It halts on seeing the change, before its fourth decision is made.
    let halted = test(&case(&keys(9)), &agent.replace("write two", "halt"), "--json");
    assert_eq!(halted.json()["decisions"], json!([3]));
}

#[test]
fn answers_are_used_up_in_order_and_survive_an_interrupt() {
    let agent = "sp {ask (state <s> ^io.input-link.n <n>) --> (<s> ^operator <o>) (<o> ^n <n>)}
        sp {say (state <s> ^operator.n <n> ^io.output-link <out>) --> (<out> ^got <n>) (interrupt)}";
    let keys = "input.n = 1
        change = [{ command = 'got', times = 1, input.n = 2 }, { command = 'got', times = 1, input.n = 3 }]
        expect = { commands = [{ got = 1 }, { got = 2 }, { got = 3 }], max_decisions = 3 }";
    test(&case(keys), agent, "").exits(0);
}

#[test]
fn a_command_that_comes_with_a_halt_counts() {
    let agent = "sp {go (state <s> ^io.output-link <out>) --> (<out> ^say.text bye) (halt)}";
    let keys = "expect = { commands = [{ say.text = 'bye' }], never_commands = ['say'] }";
    assert_eq!(met(&test(&case(keys), agent, "--json")), json!([true, false]));
}

#[test]
fn they_work_in_a_game_and_with_time_to_think() {
    let scenario = "[[case]]\nname = 'a'\nboard = '#@nnnnn#'\nturns = 3\nthink = 9\n[case.expect]
        position = [4, 0]
        halts = false
        min_decisions = 12
        max_decisions = 12
        commands = ['move', 'move', { move.direction = 'east' }]
        never_commands = ['jump']
        memory = ['(state <s> ^io.input-link.eater.x 4)']";
    test(scenario, &read(fixture("ponderer")), "").exits(0);

    let pacs = "game = 'pacs'\n[[case]]\nname = 'a'\nturns = 2\nopponents = ['forager']
        expect = { commands = ['move'], memory = ['(state <s> ^io.input-link.pac)'] }";
    test(pacs, &read(repository("examples/agents/pacs/forager.soar")), "").exits(0);
}

#[test]
fn what_cannot_be_used_is_refused_with_its_line_before_anything_is_played() {
    for (key, cause) in [
        ("expect.memory = ['(state <s> ^fan on']", "Soar cannot use this condition"),
        ("expect.memory = ['fan on']", "Soar cannot use this condition"),
        ("expect.memory = ['(state <s> ^a b) --> (halt)} #']", "Soar cannot use this condition"),
        ("expect.ever = ['(state <s> ^fan on']", "Soar cannot use this condition"),
        ("expect.never = [':interrupt (state <s> ^io)']", "Soar cannot use this condition"),
        ("expect.only_commands = [[]]", "at least one command"),
        ("expect.only_commands = [['a', 5]]", "give one command"),
        ("expect.prints = ['']", "empty text"),
        ("expect.commands = ['move north']", "give one command"),
        ("expect.min_score = 1", "means nothing"),
        ("input = 5", "give a table"),
        ("input.a = 1979-05-27", "no dates"),
        ("input.a = nan", "finite"),
        ("input.a = [[1]]", "cannot hold a list"),
        ("input = { '^a' = 1 }", "without its ^"),
        (&format!("input{} = 1", ".a".repeat(40)), "more than 32 deep"),
        ("change = [{ input.a = 1 }]", "either a `turn` or a `command`"),
        ("change = [{ turn = 3 }]", "changes nothing"),
        ("change = [{ turn = 10001, input.a = 1 }]", "from 1 to 10000"),
    ] {
        let desk = Desk::new();
        desk.write("good.toml", case("expect.halts = true")).write("a.soar", "");
        desk.write("s.toml", case(&format!("expect.halts = true\n{key}")));
        let ran = desk.eaters("test good.toml s.toml --agent a.soar", &[]).exits(2);
        assert_eq!(ran.says("s.toml:5:").says(cause).stdout, "");
    }
    test("[[case]]\nname = 'a'\ninput.a = 1", "", "").exits(2).says("s.toml:3:").says("own input");
}

#[test]
fn coverage_adds_up_every_game_by_file_and_line() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        case("seeds = 2\nexpect.halts = true\n[[case]]\nname = 'b'\nexpect.halts = true"),
    );
    desk.write("agent/rules/count.soar", read(fixture("count-to-five")));
    desk.write(
        "agent/main.soar",
        "source rules/count.soar\n\ngp {see (state <s> ^count [1 2 77]) --> (<s> ^seen yes)}",
    );
    for agent in ["agent/main.soar", "agent"] {
        let ran = desk.eaters("test s.toml --coverage out/lcov.info --agent", &[agent]).exits(0);
        ran.prints("6 of 7 rules fired. Never fired:").prints("count.soar:30: never\n");
        let lcov = desk.read("out/lcov.info").replace('\\', "/");
        let records =
            lcov.lines().filter(|line| line.starts_with("SF:") || line.starts_with("DA:"));
        assert_eq!(
            Vec::from_iter(records).join(" "),
            "SF:agent/main.soar DA:3,6 SF:agent/rules/count.soar DA:3,3 DA:8,3 DA:13,15 DA:18,15 DA:24,3 DA:30,0"
        );
    }
    desk.write("e.toml", "[[case]]\nname = 'a'\nexpect.min_score = 1");
    desk.eaters("test e.toml --agent greedy --coverage x", &[]).exits(2).says("agent in a file");
}

#[test]
fn a_class_can_be_graded_and_new_input_is_a_new_scenario() {
    let desk = Desk::new();
    let scenario =
        case("input.room.degrees = 30\nturns = 3\nexpect.memory = ['(state <s> ^fan on)']");
    desk.write("s.toml", &scenario).write("class/ada.soar", thermostat());
    desk.write("class/ben.soar", read(fixture("count-to-five")));
    desk.eaters("grade s.toml class --out out", &[]).exits(0).prints("mean of 0.5 out of 1");
    desk.write("s.toml", scenario.replace("30", "10"));
    desk.eaters("grade s.toml class --out out", &[]).exits(2).says("scenario");
}

#[test]
fn a_condition_that_soar_would_misread_is_refused() {
    for (condition, cause) in [
        ("(state <s> –^fan on)", "en dash, and Soar would drop it. Write `-`."),
        ("(state <s> ^fan on", "Expected `)`"),
        ("(state <s> ^fan on) --> (halt)", "give only the conditions"),
    ] {
        let scenario = case(&format!("expect.memory = ['{condition}']"));
        test(&scenario, &thermostat(), "").exits(2).says("s.toml:4:").says(cause);
    }
}

#[test]
fn commands_of_one_decision_are_met_in_any_order_but_each_only_once() {
    let agent = "sp {a (state <s> ^io.output-link <out>) --> (<out> ^say a ^say b)}";
    for (commands, is_met) in [
        ("{ say = 'a' }, { say = 'b' }", true),
        ("{ say = 'b' }, { say = 'a' }", true),
        ("'say', { say = 'a' }", true),
        ("'say', { say = 'b' }", true),
        ("{ say = 'a' }, { say = 'a' }", false),
        ("'say', 'say', 'say'", false),
    ] {
        let scenario = case(&format!("turns = 3\nexpect.commands = [{commands}]"));
        assert_eq!(met(&test(&scenario, agent, "--json")), json!([is_met]), "{commands}");
    }
}

#[test]
fn the_flag_for_a_game_must_agree_with_the_scenario() {
    let scenario = case("turns = 1\nexpect.halts = false");
    test(&scenario, "", "--game none").exits(0);
    test(&scenario, "", "--game tanksoar").exits(2).says("for the game `none`, not `tanksoar`");
    test(&scenario.replace("game = 'none'", ""), "", "--game none")
        .exits(2)
        .says("game = \"none\"");
}

#[test]
fn a_value_of_the_wrong_kind_is_told_in_plain_words() {
    for (keys, cause) in [
        ("expect.prints = 'done'", "expected a list"),
        ("turns = '3'", "expected a whole number"),
        ("turns =\u{a0}3", "no-break space"),
    ] {
        test(&case(keys), "", "").exits(2).says("s.toml:4:").says(cause);
    }
}

#[test]
fn coverage_has_a_rule_between_bars_under_its_files_plain_path() {
    let desk = Desk::new();
    desk.write("s.toml", case("expect.halts = true")).write("agent/lib/b.soar", "source ../c.soar");
    desk.write("agent/c.soar", "sp {|my rule| (state <s> ^nope) --> (halt)}");
    desk.write("agent/a.soar", "source lib/b.soar\nsp {end (state <s> ^io) --> (halt)}");
    let ran = desk.eaters("test s.toml --agent agent/a.soar --coverage c.info", &[]);
    ran.exits(0).prints("1 of 2 rules fired");
    assert!(desk.read("c.info").replace('\\', "/").contains("SF:agent/c.soar\nFN:1,my rule\n"));
    let twice = "test s.toml --agent agent/a.soar --coverage c.info --junit ./c.info";
    desk.eaters(twice, &[]).exits(2).says("two flags name the file");
}

#[test]
fn text_that_looks_like_a_number_is_shown_between_bars() {
    let agent = "sp {go (state <s> ^io.output-link <out>) --> (<out> ^go.to |5|)}";
    let scenario = case("turns = 2\nexpect.commands = [{ go = { to = 5 } }]");
    test(&scenario, agent, "").exits(1).prints("^go (^to 5)").prints("^go (^to |5|)");
}
