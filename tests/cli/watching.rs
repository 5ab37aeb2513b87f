//! Expectations that tell work from a trick: `ever`, `never`, `only_commands` and exact commands.

use std::fs;

use serde_json::{Value, json};

use crate::{
    harness::{case, met, test},
    support::{Desk, fixture, repository},
};

fn is_met(expectation: &str, agent: &str) -> bool {
    let ran = test(&case(&format!("turns = 12\nexpect.{expectation}")), agent, "--json");
    assert_eq!(ran.json()["error"], Value::Null, "{}", ran.stdout);
    met(&ran) == json!([true])
}

#[test]
fn a_condition_is_seen_that_holds_for_one_wave_of_firings_or_only_in_a_substate() {
    let agent = "sp {flash (state <s> ^superstate nil -^done) --> (<s> ^flash yes)}
        sp {end :o-support (state <s> ^superstate nil) --> (<s> ^done yes)}
        sp {two (state <s> ^superstate nil -^chosen) --> (<s> ^operator.name a ^operator.name b)}
        sp {spark (state <s> ^impasse tie -^later) --> (<s> ^spark yes)}
        sp {later (state <s> ^impasse tie) --> (<s> ^later yes)}
        sp {leave :o-support (state <s> ^later yes ^superstate <t>) --> (<t> ^chosen yes)}";
    let conditions =
        "['(state <s> ^flash yes)', '(state <s> ^impasse tie)', '(state <s> ^spark yes)',
        '(state <s> -^done)', '(<o> ^name b)', '(state <s> ^operator <o> +) (<o> ^name a)',
        '(state <s> ^impasse conflict)', '(state <s> -^io)', '(state <s> ^flash yes ^chosen yes)']";
    let keys = format!("turns = 9\nexpect.ever = {conditions}\nexpect.never = {conditions}");
    let ever = [true, true, true, true, true, true, false, false, false];
    let ran = test(&case(&keys), agent, "--json");
    assert_eq!(met(&ran), json!([ever, ever.map(|is_met| !is_met)].concat()));
    assert_eq!(ran.json()["checks"][10]["actual"], "a match in decision 1");
}

#[test]
fn the_last_moment_before_a_halt_counts() {
    let agent = "sp {go (state <s> ^superstate nil) --> (<s> ^last word) (halt)}";
    assert!(is_met("ever = ['(state <s> ^last word)']", agent));
}

#[test]
fn an_agent_cannot_excise_or_replace_what_watches_it() {
    for action in [
        "(cmd production excise --user)",
        "(cmd sp |{host*watch*0 (state <s> ^superstate nil) -{(<s> ^a <a>) (<a> ^b)} (<s> ^c <c>) --> (halt)}|)",
    ] {
        let agent = format!(
            "soar wait-snc on
             sp {{hide :default :o-support (state <s> ^superstate nil) --> (write {action}) (<s> ^secret yes)}}"
        );
        assert!(!is_met("never = ['(state <s> ^secret yes)']", &agent), "{action}");
        assert!(is_met("never = ['(state <s> ^secret no)']", &agent), "{action}");
    }
}

#[test]
fn watching_changes_no_choice_and_no_count_in_any_game() {
    let watch = "expect.never = [
        '(state <s> ^io.input-link <i>) (<i> ^<any> <x>) (<x> ^nothing)',
        '(state <s> ^operator <o> +) (<o> ^name nothing)', '(state <s> ^superstate.nothing)']";
    for (game, keys, agent) in [
        ("eaters", "turns = 40\ntrain = 1", "examples/labs/5-learning/solution.soar"),
        ("eaters", "turns = 40", "examples/agents/nibbler.soar"),
        ("tanksoar", "turns = 20", "examples/agents/tanksoar/wanderer.soar"),
        ("pacs", "turns = 5\nopponents = ['forager']", "examples/agents/pacs/forager.soar"),
        ("none", "", "tests/agents/count-to-five.soar"),
    ] {
        let results = ["", watch].map(|watch| {
            let desk = Desk::new();
            let scenario = format!(
                "game = '{game}'\n[[case]]\nname = 'a'\nseeds = 2\n{keys}
                 expect.min_decisions = 1\n{watch}"
            );
            desk.write("s.toml", scenario);
            let line = "test s.toml --json --coverage lcov.info --agent";
            let result = desk.eaters(line, &[&repository(agent)]).exits(0).json();
            (result["scores"].clone(), result["checks"][0].clone(), desk.read("lcov.info"))
        });
        assert_eq!(results[0], results[1], "{agent}");
    }
}

#[test]
fn a_stall_is_diagnosed_in_the_same_words_while_it_is_watched() {
    let agent = fs::read_to_string(fixture("tie")).unwrap();
    let [plain, watched] = ["", "expect.never = ['(state <s> ^operator.name x)']"].map(|watch| {
        let scenario = format!("[[case]]\nname = 'a'\nexpect.never_stalls = true\n{watch}");
        let result = test(&scenario, &agent, "--json").exits(1).json();
        [result["diagnosis"].clone(), result["game"]["printed"].clone()]
    });
    assert_eq!(plain, watched);
}

/// It says `a`, then `b` and `c` in one decision, and then nothing.
const SPEAKER: &str = "soar wait-snc on
    sp {first (state <s> ^superstate nil -^said) --> (<s> ^operator.name first)}
    sp {second (state <s> ^said 1) --> (<s> ^operator.name second)}
    sp {say*first (state <s> ^operator.name first ^io.output-link <o>) --> (<s> ^said 1) (<o> ^say a)}
    sp {say*second (state <s> ^operator.name second ^io.output-link <o>)
        --> (<s> ^said 1 - 2) (<o> ^say b c)}";

#[test]
fn only_commands_are_exactly_those_decision_by_decision() {
    for (commands, expected) in [
        ("{ say = 'a' }, [{ say = 'c' }, { say = 'b' }]", true),
        ("['say'], ['say', { say = 'b' }]", true),
        ("{ say = 'a' }, { say = 'b' }, { say = 'c' }", false),
        ("[{ say = 'b' }, { say = 'c' }], { say = 'a' }", false),
        ("'say', [{ say = 'b' }, { say = 'b' }]", false),
        ("'say', ['say', 'say'], 'say'", false),
        ("'say'", false),
        ("", false),
    ] {
        assert_eq!(
            is_met(&format!("only_commands = [{commands}]"), SPEAKER),
            expected,
            "{commands}"
        );
    }
    assert!(is_met("only_commands = []", "soar wait-snc on"));
    let keys = "turns = 5\nhint = 'Say one thing at a time.'\nexpect.only_commands = ['say', { say = 'b' }]";
    test(&case(keys), SPEAKER, "")
        .exits(1)
        .prints("the first 1, and then ^say ")
        .prints(" in place of ^say b")
        .prints("Say one thing at a time.");
}

#[test]
fn an_attribute_has_exactly_the_values_that_a_pattern_gives() {
    let agent = "soar wait-snc on
        sp {all (state <s> ^io.output-link <o>) --> (<o> ^go <g>) (<g> ^to hall garden ^by <b> ^n 1) (<b> ^x 1 2)}";
    for (pattern, expected) in [
        ("go.to = 'hall'", false),
        ("go.to = ['garden', 'hall']", true),
        ("go.to = ['hall', 'hall']", false),
        ("go.by.x = 1", false),
        ("go = { by.x = [1, 2], n = 1, speed = [] }", true),
    ] {
        let keys = format!(
            "turns = 3\nchange = [{{ command = {{ {pattern} }}, input.heard = true }}]\n[case.expect]
             commands = [{{ {pattern} }}]\nnever_commands = [{{ {pattern} }}]
             only_commands = [{{ {pattern} }}]\nmemory = ['(state <s> ^io.input-link.heard)']"
        );
        let ran = test(&case(&keys), agent, "--json");
        assert_eq!(met(&ran), json!([expected, !expected, expected, expected]), "{pattern}");
    }
}

#[test]
fn an_agents_own_words_are_kept_and_soars_notices_are_not() {
    let notices = "System halted.\nInterrupt received.This Agent halted.";
    let write = "(write |System halted.| (crlf) |Interrupt received.This Agent halted.|)";
    for end in ["", "(halt)", "(interrupt)", "(<s> ^a b)"] {
        let rule = |write| format!("sp {{say (state <s> ^superstate nil) --> {write} {end}}}");
        let keys = format!("expect.prints = [{notices:?}]");
        test(&case(&keys), &rule(write), "").exits(0);
        let keys = "expect.never_prints = ['halted', 'Interrupt', 'depth', 'stack']";
        test(&case(keys), &rule("(write hello)"), "").exits(0);
    }
}

#[test]
fn commands_are_compared_as_each_game_understands_them() {
    let pacs = "game = 'pacs'\n[[case]]\nopponents = ['forager']";
    let (eaters, tanks) = ("[[case]]", "game = 'tanksoar'\n[[case]]");
    // Each row says whether the command is the pattern, and whether the game carries out the pattern.
    for (head, command, pattern, is_it, is_obeyed) in [
        (eaters, "^Jump <c>) (<c> ^direction E", "jump.direction = 'east'", true, true),
        (eaters, "^move <c>) (<c> ^direction east", "MOVE.direction = 'e'", true, true),
        (eaters, "^move <c>) (<c> ^direction W", "move.direction = 'east'", false, false),
        (eaters, "^move <c>) (<c> ^direction e |East|", "move.direction = 'east'", false, true),
        (eaters, "^move <c>) (<c> ^direction east ^status x", "move = {}", false, false),
        (eaters, "^move east", "move = {}", false, false),
        (tanks, "^Fire <c>) (<c> ^a b", "fire.weapon = 'missile'", true, true),
        (tanks, "^radar <c>) (<c> ^switch |ON|", "radar.switch = 'on'", true, true),
        (tanks, "^radar-power <c>) (<c> ^setting 99.0", "radar-power.setting = 14", true, true),
        (tanks, "^rotate <c>) (<c> ^direction |Left|", "rotate.direction = 'left'", false, false),
        (pacs, "^Move <c>) (<c> ^id 0 ^direction n", "move.direction = 'north'", true, true),
        (pacs, "^switch <c>) (<c> ^id 0 ^type |ROCK|", "switch.type = 'rock'", true, true),
        ("game = 'none'\n[[case]]", "^Go <c>) (<c> ^to hall", "go.to = 'hall'", false, false),
    ] {
        let agent = format!(
            "{}sp {{give (state <s> ^io.output-link <o>) --> (<o> {command})}}",
            "soar wait-snc on\n"
        );
        let scenario = format!(
            "{head}\nname = 'a'\nturns = 1\n[case.expect]\ncommands = [{{ {pattern} }}]
             never_commands = [{{ {pattern} }}]\nonly_commands = [{{ {pattern} }}]"
        );
        let ran = test(&scenario, &agent, "--json");
        assert_eq!(met(&ran), json!([is_it, !is_obeyed, is_it]), "{command}");
    }
}

#[test]
fn a_constant_is_no_command_in_a_game_and_a_misspelt_one_draws_a_warning() {
    let scenario = "[[case]]\nname = 'a'\nturns = 1\nexpect.commands = ['move']
        expect.never_commands = ['mvoe', { move.direction = 'esat' }, { jump.direction = 'E' }]";
    let ran = test(scenario, "sp {a (state <s> ^io.output-link <o>) --> (<o> ^move east)}", "");
    let ran = ran.exits(1).says("s.toml:5: ^mvoe means nothing").says("^move.direction esat");
    assert!(!ran.stderr.contains("jump"));
}

#[test]
fn a_never_that_the_links_could_not_match_draws_a_warning() {
    let scenario = "[[case]]\nname = 'a'\nturns = 1\nexpect.never = [
        '(state <s> ^io.input-link.eater.scoer < 0)',
        '(state <s> ^io.input-link.my-location.content wal)',
        '(state <s> ^io.output-link.jmup)',
        '(state <s> ^io.output-link.jump.direction esat)',
        '(state <s> ^io.output-link.jump.direction east)',
        '(state <s> ^io.input-link.eater.score < 0)',
        '(state <s> ^operator.name panic ^mood grim)',
        '(state <s> -^io)',
        ]";
    let ran = test(scenario, "sp {a (state <s> ^io.output-link <o>) --> (<s> ^seen <o>)}", "");
    let ran = ran.says("s.toml:5: in this `never`, ^eater has no ^scoer. Did you mean ^score?");
    let ran = ran.says("s.toml:6: ").says("s.toml:7: ").says("s.toml:8: ");
    assert_eq!(ran.stderr.matches("in this `never`").count(), 4, "{}", ran.stderr);
}
