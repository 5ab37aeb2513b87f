use eaters_formats::Loader;

use crate::{headline, warnings};

fn letters(script: &str) -> (String, Vec<String>) {
    let mut loader = Loader::in_memory([("s", script)]);
    let actions: Vec<String> = loader.script("s").unwrap().iter().map(|a| a.to_string()).collect();
    (actions.join(" "), warnings(&mut loader))
}

#[test]
fn each_group_is_one_turn() {
    let script = "(move: east)(dont-eat)\n\n ( Move : \"N\" ) # then\n(open) (wait) (move: none)";
    assert_eq!(letters(script), ("e d n o . .".into(), vec![]));
}

#[test]
fn scripts_can_jump() {
    assert_eq!(letters("(jump: west) (jump: s, dont-eat, open) (stop-sim)").0, "W Sdo x");
}

#[test]
fn any_other_word_is_an_idle_turn_with_a_warning() {
    let (actions, warnings) = letters("(opne)\n(jump)");
    assert_eq!(actions, ". .");
    assert!(warnings[0].starts_with("s:1:2:") && warnings[0].ends_with("did you mean `open`?"));
    assert!(warnings[1].starts_with("s:2:2: a jump with no direction"));
}

#[test]
fn an_empty_script_draws_a_warning() {
    assert_eq!(letters("# to do").1, ["s:1:1: the script has no turns, so its eater only waits"]);
}

#[test]
fn faults_are_placed() {
    for (script, start) in [
        ("(move: up)", "s:1:8: `up` is not a direction"),
        ("(move east)", "s:1:6: expected `:`"),
        ("(move: east\n(open)", "s:1:12: expected `)`"),
        ("\nmove: east", "s:2:1: expected `(`"),
        ("(mvoe: east)", "s:1:2: `mvoe` is not a command: did you mean `move`?"),
        ("(move: n, jump: n)", "s:1:11: a turn has only one"),
        ("(", "s:1:2: expected a command"),
    ] {
        let error = headline(Loader::in_memory([("s", script)]).script("s"));
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn warnings_are_limited() {
    let (_, warnings) = letters(&"(zzz)".repeat(10_000));
    assert_eq!((warnings.len(), &*warnings[50]), (51, "s: further warnings are left out"));
}
