//! Tests of a real project: fixtures, verdicts, functions, lines, and the students' copy.

use serde_json::{Value, json};

use crate::{
    harness::{case, met, test},
    support::Desk,
};

const WAITER: &str = "soar wait-snc on\n";

fn statuses(results: &[Value]) -> Vec<&str> {
    results.iter().map(|result| result["status"].as_str().unwrap()).collect()
}

#[test]
fn fixtures_load_after_the_agent_in_order_and_leave_nothing_for_the_next_case() {
    let desk = Desk::new();
    let mark = |value| format!("sp {{mark (state <s> ^superstate nil) --> (<s> ^mark {value})}}\n");
    desk.write("agent/a.soar", format!("{WAITER}{}alias sp echo", mark("own")));
    desk.write("agent/f/one.soar", mark("forged"));
    desk.write("t/f/one.soar", format!("\u{FEFF}{}\r\nsource lib/two.soar\r\n", mark("one")));
    desk.write("t/f/lib/two.soar", mark("two"));
    let cases = [
        ("source = ['f/one.soar']".to_owned(), "two"),
        (format!("source = ['f/one.soar']\nsoar = '''\n{}'''", mark("three")), "three"),
        (
            "soar = 'excise mark; wm add s1 ^mark added; alias sp print; output agent-writes off'"
                .into(),
            "added",
        ),
        (String::new(), "own"),
    ];
    let cases = cases.iter().map(|(keys, value)| {
        let memory = format!("(state <s> ^mark {value} -^mark <> {value})");
        format!("[[case]]\nname = '{value}'\nturns = 2\n{keys}\nexpect.memory = ['{memory}']\n")
    });
    desk.write("t/s.toml", format!("game = 'none'\n{}", String::from_iter(cases)));
    let line = "test t/s.toml --agent agent/a.soar --jobs 1 --coverage c.info";
    desk.eaters(line, &[]).exits(0).prints("1 of 1 rule fired.\n");
}

#[test]
fn a_fixture_that_cannot_be_used_is_never_the_agents_failure() {
    for (keys, place, cause) in [
        ("source = ['gone.soar']", "s.toml:4:", "cannot read"),
        ("source = ['gap.soar']", "gap.soar:2:", "gone.soar"),
        ("source = ['bad.soar']", "bad.soar:3:", "in the rule bad"),
        ("source = 'bad.soar'", "s.toml:4:", "expected a list"),
        ("soar = '''\ntrace 0\nsp {bad (state <s> ^a b) --> (<s> ^c}'''", "s.toml:6:", "rule bad"),
        ("soar = 'excise no-such-rule'", "s.toml:4:9:", "not found"),
        ("functions.distance = 3", "s.toml:4:", "in quotes"),
        ("requires = ['a']", "s.toml:4:", "no earlier case"),
    ] {
        let desk = Desk::new();
        desk.write("s.toml", case(&format!("{keys}\nexpect.halts = true"))).write("in/a.soar", "");
        desk.write("gap.soar", "\nsource gone.soar").write("bad.soar", "\n\nsp {bad (state <s>}");
        for line in ["test s.toml --agent in/a.soar", "grade s.toml in --out out"] {
            assert_eq!(desk.eaters(line, &[]).exits(2).says(place).says(cause).stdout, "");
        }
    }
}

#[test]
fn a_submission_cannot_replace_a_fixture_or_learn_of_a_hidden_one() {
    let desk = Desk::new();
    let keys = "hidden = true\nturns = 3\nsource = ['judge.soar']\ninput.word = 'zanzibar'
        expect.halts = false\n[[case]]\nname = 'shown'\nturns = 3\nexpect.halts = true";
    desk.write("s.toml", case(keys));
    desk.write("judge.soar", "sp {zanzibar (state <s> ^operator.name go) --> (failed)}");
    let go = "sp {go (state <s> ^superstate nil) --> (<s> ^operator.name go)}";
    desk.write("in/ann/a.soar", format!("source judge.soar\n{go}")).write("in/ann/judge.soar", "");
    let excise = "sp {x (state <s> ^io.input-link.word <w>) --> (write (cmd excise <w>) (cmd alias <w> print))}
        sp {tell (state <s> ^superstate nil) --> (write (cmd alias) (cmd print --all))}";
    desk.write("in/ben.soar", format!("{go}\n{excise}"));
    desk.eaters("grade s.toml in --out out", &[]).exits(0).prints("mean of 0.0 out of 2");
    desk.eaters("test s.toml --agent in/ben.soar --jobs 1 --gradescope g.json", &[]).exits(1);
    for page in ["out/students/ann.html", "out/students/ben.html", "g.json"] {
        assert!(!desk.read(page).contains("zanzibar"), "{page}");
    }
}

#[test]
fn a_verdict_decides_a_case_and_its_rule_is_named() {
    let rule = |name, call| format!("sp {{{name} (state <s> ^superstate nil) --> ({call})}}\n");
    let (good, bad) = (rule("good", "succeeded"), rule("bad", "failed"));
    test(&case("expect.succeeds = true"), &good, "").exits(0);
    test(&case("expect.succeeds = true"), &rule("stop", "halt"), "")
        .exits(1)
        .prints("none, and a halt");
    let both = test(&case("expect.succeeds = true"), &format!("{good}{bad}"), "--json").exits(1);
    assert_eq!(met(&both), json!([false, true]));
    for scenario in
        [case("expect.halts = true"), "[[case]]\nname = 'a'\nexpect.min_score = 0".into()]
    {
        test(&scenario, &bad, "").exits(1).prints("a call from the rule bad (a.soar:1)");
    }

    let fugitive = rule("bad", "failed) (cmd excise bad");
    test(&case("expect.halts = true"), &fugitive, "").exits(1).prints("the rule bad");

    let desk = Desk::new();
    for (agent, said) in [(good, "good (a.soar:1) called (succeeded)"), (bad, "called (failed)")] {
        let ran = desk.write("a.soar", agent).eaters("run --game none a.soar --seed 1", &[]);
        assert!(!ran.prints(said).stderr.contains("unit test"));
    }
}

#[test]
fn functions_answer_calls_and_a_call_that_nothing_answers_is_told() {
    let agent = format!(
        "{WAITER}sp {{ask (state <s> ^superstate nil) --> (<s> ^far (exec distance a b))}}"
    );
    let keys = "turns = 2\nfunctions.distance = '3'\nexpect.memory = ['(state <s> ^far |3|)']
        [[case]]\nname = 'b'\nturns = 2\nexpect.halts = false";
    let results = test(&case(keys), &agent, "--json --jobs 1").exits(0).json_lines();
    assert_eq!(
        [&results[0]["problems"], &results[1]["problems"]],
        [&json!([]), &json!(["unanswered-call"])]
    );
    let said = "The rule ask (a.soar:2) called (exec distance ...), which nothing answers";
    test(&case(keys), &agent, "").prints(said);
    test(&case(keys), &agent.replace("distance", "|far away|"), "").prints("(exec far away ...)");
    test(&case(keys), &agent.replace("distance", "<s>"), "").prints("a name that it computes");
    Desk::new().write("a.soar", agent).eaters("run --game none a.soar --turns 2", &[]).prints(said);
}

#[test]
fn a_failure_gives_its_file_and_line_everywhere() {
    let desk = Desk::new();
    let keys =
        "turns = 2\nexpect.halts = false\nexpect.never = [\n'(state <s> ^no)',\n'(state <s> ^io)']";
    desk.write("t/s.toml", case(keys));
    desk.write("a.soar", "sp {say (state <s> ^superstate nil) --> (write |::error::forged|)}");
    let test = |flags: &str| desk.eaters(&format!("test t/s.toml --agent a.soar {flags}"), &[]);
    test("--junit j.xml").exits(1).prints("\nt/s.toml:8: ").prints("> ::error::forged");
    assert!(desk.read("j.xml").contains(r#"file="t/s.toml" line="8""#));
    let result = test("--json").json();
    assert_eq!((&result["file"], &result["line"]), (&json!("t/s.toml"), &json!(8)));
    assert_eq!(result["checks"][0]["line"], 5);

    let mut command = desk.command(["test", "t/s.toml", "--agent", "a.soar"]);
    command.env("GITHUB_ACTIONS", "true").env_remove("GITHUB_WORKSPACE");
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(said.contains("::error file=t/s.toml,line=8,title=a::expected at no moment"), "{said}");
}

#[test]
fn a_case_earns_its_points_only_with_those_that_it_requires() {
    let keys = "expect.halts = false\n[[case]]\nname = 'b'\nexpect.halts = true
        [[case]]\nname = 'c'\nrequires = ['b']\nexpect.halts = true
        [[case]]\nname = 'd'\nrequires = ['a', 'b']\nexpect.halts = true
        [[case]]\nname = 'e'\nrequires = ['d']\nhidden = true\nexpect.halts = true";
    let results = test(&case(keys), "sp {a (state <s> ^io) --> (halt)}", "--json").json_lines();
    assert_eq!(statuses(&results), ["failed", "passed", "passed", "failed", "failed"]);
    assert_eq!(results[4]["points"], 0.0);
}

#[test]
fn the_students_copy_has_nothing_of_a_hidden_case() {
    let desk = Desk::new();
    let scenario = "# The lab.\ntitle = 'Lab'\n
# About secret one.\n[[case]]\nname = 'secret one'\nhidden = true # secret\nmap = 'secret.txt'
source = ['secret.soar', 'f/both.soar']\n[case.expect]\nmin_score = 1\n# The secret answer.\n
# About the first.\n[[case]]\nname = 'first'\nmap = '../maps/row.txt'\nturns = 1
opponents = ['script:moves.txt']\nsource = ['f/both.soar']\nexpect.min_score = 0\n
[[case]]\nname = 'secret two'\nhidden = true\nopponents = ['secret.soar']\nexpect.min_score = 1\n# secret\n";
    desk.write("lab/s.toml", scenario).write("lab/moves.txt", "(move: west)");
    desk.write("maps/row.txt", "#@nn@#")
        .write("lab/secret.txt", "#@n#")
        .write("lab/secret.soar", "");
    desk.write("lab/f/both.soar", "source more.soar").write("lab/f/more.soar", "");
    let listed =
        desk.eaters("new out --students lab/s.toml", &[]).exits(0).stdout.replace('\\', "/");
    assert_eq!(
        listed,
        "out/lab/f/both.soar\nout/lab/f/more.soar\nout/lab/moves.txt\nout/lab/s.toml\nout/maps/row.txt\n"
    );
    let copy = desk.read("out/lab/s.toml");
    assert!(
        !copy.contains("secret")
            && copy.contains("# The lab.")
            && copy.contains("# About the first."),
        "{copy}"
    );
    desk.eaters("test out/lab/s.toml --agent greedy", &[]).exits(0).prints("1 passed");

    let inline =
        "case = [ # secret\n{ name = 'secret', hidden = true, expect.min_score = 1 }, # secret
        { name = 'shown', expect.min_score = 1 }] # secret";
    desk.write("i.toml", inline).eaters("new inline --students i.toml", &[]).exits(0);
    assert!(
        !desk.read("inline/i.toml").contains("secret")
            && desk.read("inline/i.toml").contains("shown")
    );
}

#[test]
fn the_students_copy_has_no_hidden_case_that_is_commented_out() {
    let old = "# [[case]]\n# name = 'secret'\n# hidden = true\n\n# expect.prints = ['secret']\n";
    let scenario = format!(
        "# The lab.\ntitle = 'Lab'\n{old}[[case]]\nname = 'a'\n{old}expect.min_score = 0
# About b.\n[[case]]\nname = 'b'\nexpect.min_score = 0\n{old}"
    );
    let desk = Desk::new();
    desk.write("s.toml", scenario).eaters("new out --students s.toml", &[]).exits(0);
    let copy = desk.read("out/s.toml");
    assert!(!copy.contains("secret"), "{copy}");
    assert!(copy.contains("# The lab.") && copy.contains("# About b."), "{copy}");
    desk.eaters("test out/s.toml --agent greedy", &[]).exits(0).prints("2 passed");
}

#[test]
fn no_lab_reaches_students_with_a_hidden_case_or_a_solution() {
    let desk = Desk::new();
    for number in 1..=8 {
        let listed = desk.eaters(&format!("new --lab {number}"), &[]).exits(0).stdout;
        assert!(listed.contains("README.md") && listed.contains("starter.soar"));
        assert!(!listed.contains("solution"));
        assert!(!desk.read(&format!("lab-{number}/scenario.toml")).contains("hidden = true"));
    }
}
