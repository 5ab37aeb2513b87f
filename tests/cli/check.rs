//! `eaters check`.

use crate::support::{Desk, Ran, fixture, repository};

#[test]
fn each_slip_has_its_line_and_a_suggestion() {
    let ran = Desk::new().eaters("check", &[&fixture("slips")]).exits(1);
    let lines: Vec<_> = ran.stdout.lines().collect();
    let expected = [
        ("slips.soar:4:", "Did you mean ^content?"),
        ("slips.soar:9:", "Did you mean normalfood?"),
        ("slips.soar:14:", "view"),
        ("slips.soar:21:", "Did you mean ^move?"),
        ("slips.soar:", "4 findings"),
    ];
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, (place, advice)) in lines.iter().zip(expected) {
        assert!(line.contains(place) && line.contains(advice), "{line}");
    }
}

#[test]
fn working_agents_pass() {
    let line = "check --strict nibbler wanderer jumper deliberator learner mapper";
    let more = ["walker", "project", "roundabout", "attached"].map(fixture);
    let ran = Desk::new().eaters(line, &more.each_ref().map(String::as_str)).exits(0);
    assert_eq!(ran.stdout.matches(": ok").count(), 10);
}

#[test]
fn warnings_replacements_and_load_errors_fail_and_the_rest_are_still_checked() {
    let agents = ["litterer", "namesakes", "old-command", "syntax-error", "walker"].map(fixture);
    let ran = Desk::new().eaters("check --json", &agents.each_ref().map(String::as_str)).exits(1);
    let reports = ran.json_lines();
    assert_eq!(reports[0]["findings"][0]["line"], 6);
    assert_eq!(reports[1]["findings"][0]["line"], 11);
    assert!(reports[2]["error"].as_str().unwrap().contains("old-command.soar:3"));
    assert!(reports[3]["error"].as_str().unwrap().contains("syntax-error.soar:5"));
    assert_eq!(
        (&reports[4]["rules"], &reports[4]["findings"]),
        (&3.into(), &serde_json::json!([]))
    );
}

#[test]
fn a_configs_vision_widens_the_view() {
    let desk = Desk::new();
    desk.write("far.cnf", "general.map = open; eaters.vision = 3;");
    desk.eaters("check --config far.cnf", &[&fixture("slips")]).exits(1).prints("3 findings");
}

#[test]
fn only_soar_agents_can_be_checked() {
    Desk::new().eaters("check greedy", &[]).exits(2).says("not a Soar agent");
    Desk::new().eaters("check none.soar", &[]).exits(2).says("none.soar");
}

#[test]
fn a_command_is_blamed_only_for_its_own_faults() {
    let check = |conditions: &str, action: &str| {
        let desk = Desk::new();
        let proposal = "sp {propose (state <s> ^io.input-link.my-location.<d>.content empty)
            --> (<s> ^operator <o> + =) (<o> ^name move ^way <d>)}";
        desk.write(
            "a.soar",
            format!("{proposal}\nsp {{apply (state <s> {conditions}) --> {action}}}"),
        );
        desk.eaters("check a.soar", &[])
    };
    let action = "(<l> ^move.direction <d>)";
    check("^io.output-link <l> ^operator.way <d>", action).exits(0);
    assert!(!check("^io.output-link <l> ^operator.wya <d>", action).stdout.contains("needs a"));
    check("^io.output-link <l> ^operator.way <e>", action)
        .exits(1)
        .prints("no condition binds <d>");
    check("^io.input-link <l> ^operator.way <d>", action).exits(1).prints("put on the input link");
}

#[test]
fn all_of_a_files_errors_are_listed_with_their_columns() {
    let desk = Desk::new();
    let rules = "sp {one (state <s> –^a) --> (halt)}\nsp {two (state <s> ^a <x>)\n--> (<s> ^odd ((mod <x> 2)*8))}\nfrobnicate";
    desk.write("a.soar", rules);
    let ran = desk.eaters("check a.soar", &[]).exits(1).prints("(this is Soar 9.");
    let places: Vec<_> = ran.stdout.lines().filter_map(|line| line.split_once(": ")).collect();
    let places: Vec<_> =
        places.iter().map(|(place, _)| place.rsplit(['/', '\\']).next().unwrap()).collect();
    assert_eq!(places, ["a.soar:1:20", "a.soar:3:16", "a.soar:4:1", "a.soar"], "{}", ran.stdout);

    let errors = desk.eaters("check --json a.soar", &[]).exits(1).json()["errors"].take();
    let places: Vec<_> =
        errors.as_array().unwrap().iter().map(|error| [&error["line"], &error["column"]]).collect();
    assert_eq!(places, [[1, 20], [3, 16], [4, 1]]);
    desk.eaters("run a.soar", &[]).exits(1).says("a.soar:1:20: ").says("a.soar:3:16: ");
}

#[test]
fn a_negation_of_an_unbound_variable_is_found() {
    let desk = Desk::new();
    desk.write("a.soar", "sp {a (state <s> ^superstate nil)\n(<cell> -^content wall) --> (halt)}");
    desk.eaters("check a.soar", &[]).exits(1).prints("a.soar:2: in a: no condition binds <cell>");
}

#[test]
fn a_warning_about_the_state_fails_only_a_strict_check() {
    let desk = Desk::new();
    desk.write("a.soar", "sp {propose (state <s> ^superstate nil) --> (<s> ^operator.name move)}\nsp {apply (state <s>\n^operator.name mvoe) --> (<s> ^moved yes)}");
    let warning =
        "a.soar:3: warning: in apply: no rule proposes an operator named mvoe. Did you mean move?";
    for game in ["eaters", "none"] {
        desk.eaters("check a.soar --game", &[game])
            .exits(0)
            .prints(warning)
            .prints("a.soar: ok (2 rules, 1 warning)");
    }
    desk.eaters("check a.soar --strict", &[]).exits(1).prints("a.soar: 2 rules, 1 warning");
    let report = &desk.eaters("check a.soar --strict --json", &[]).exits(1).json_lines()[0];
    assert_eq!(
        (&report["findings"][0].is_null(), &report["warnings"][0]["line"]),
        (&true, &3.into())
    );
}

/// Rules with a finding, a warning, and a warning of Soar's own.
const FLAWED: [&str; 3] = [
    "sp {look (state <s> ^io.input-link.my-locaton) --> (<s> ^seen yes)}",
    "sp {rest (state <s> ^seen yes ^tired) --> (<s> ^rested yes)}",
    "sp {stray (state <s> ^seen yes) (<far> ^rested yes) --> (<s> ^lost yes)}",
];

#[test]
fn a_comment_silences_the_rule_below_it_and_no_other() {
    let check = |text: String| {
        let desk = Desk::new();
        desk.write("a.soar", text);
        desk.eaters("check --strict a.soar", &[])
    };
    let [look, rest, stray] = FLAWED;
    for comment in
        ["# eaters: allow\n", "  ##Eaters:allow (for now)\r\n  ", "# eaters: allow\n# Why.\n"]
    {
        check(format!("{comment}{look}\n{comment}{rest}\n{comment}{stray}")).exits(0);
        let ran = check(format!("{comment}{look}\n{rest}")).exits(1).prints("in rest:");
        assert!(!ran.stdout.contains("in look"), "{}", ran.stdout);
    }
    for comment in ["# eaters: allow\n\n", "# eaters: allowed\n", "echo # eaters: allow\n"] {
        check(format!("{comment}{look}")).exits(1).prints("in look:");
    }
    let family = "gp {ways (state <s> ^io.input-link.my-locaton.[east west]) --> (<s> ^seen yes)}";
    check(family.to_owned()).exits(1);
    check(format!("# eaters: allow\n{family}")).exits(0);
}

#[test]
fn a_baseline_accepts_todays_findings_wherever_their_rules_move() {
    let desk = Desk::new();
    let [look, rest, stray] = FLAWED;
    desk.write("a.soar", FLAWED.join("\n"));
    desk.eaters("check a.soar --save-baseline base.json", &[]).exits(0).says("accepts 3 findings");
    let stored = std::fs::read_to_string(repository("tests/baselines/version-1.json")).unwrap();
    assert_eq!(desk.read("base.json"), stored.replace('\r', ""));

    desk.write("base.json", format!("\u{feff}{}", desk.read("base.json").replace('\n', "\r\n")));
    desk.write("a.soar", format!("\n\n{stray}\nsource parts/more.soar"));
    desk.write("parts/more.soar", format!("{rest}\n{look}"));
    let check = || desk.eaters("check a.soar --strict --baseline base.json", &[]);
    check().exits(0).prints("a.soar: ok (3 rules, 3 accepted)");

    // The same slip in another rule is new, and so is another slip in the same rule.
    let copy = look.replace("look", "peek").replace("^seen yes", "^seen twice");
    for (more, new) in [
        (format!("{rest}\n{look}\n{copy}"), "in peek:"),
        (format!("{look}\n{}", rest.replace("^tired", "^tired ^hungry")), "^hungry"),
    ] {
        desk.write("parts/more.soar", more);
        let ran = check().exits(1).prints(new);
        assert_eq!(ran.stdout.lines().count(), 2, "{}", ran.stdout);
    }
}

#[test]
fn a_baseline_never_hides_a_load_error_or_replaces_another_file() {
    let desk = Desk::new();
    desk.write("a.soar", FLAWED[0]).write("broken.soar", "sp {").write("notes.txt", "mine");
    desk.eaters("check a.soar --save-baseline base.json", &[]).exits(0);
    let saved = desk.read("base.json");
    desk.eaters("check broken.soar --baseline base.json", &[]).exits(1);
    desk.eaters("check broken.soar --save-baseline base.json", &[]).exits(1).says("not written");
    assert_eq!(desk.read("base.json"), saved);
    desk.eaters("check a.soar --save-baseline notes.txt", &[]).exits(2).says("notes.txt");
    assert_eq!(desk.read("notes.txt"), "mine");

    desk.eaters("check a.soar --baseline none.json", &[]).exits(2).says("none.json");
    desk.write("base.json", saved.replace("unknown-attribute", "odd"));
    desk.eaters("check a.soar --baseline base.json", &[]).exits(2).says("base.json:");
    desk.write("base.json", saved.replace(": 1,", ": 2,"));
    desk.eaters("check a.soar --baseline base.json", &[]).exits(2).says("version 2");
}

#[test]
fn under_github_actions_each_finding_is_an_annotation_from_the_repositorys_root() {
    let desk = Desk::new();
    desk.write("lab,1/a.soar", FLAWED[..2].join("\n"))
        .write("lab,1/b.soar", "\nsp {100% (state <s> ^a)");
    let check = |flags: &[&str]| {
        let mut command = desk.command(["check", "a.soar", "b.soar"].iter().chain(flags));
        command.current_dir(desk.path("lab,1")).env("GITHUB_ACTIONS", "true");
        Ran::from(command.env("GITHUB_WORKSPACE", desk.path("")).output().unwrap()).exits(1)
    };
    let ran = check(&["--json"]);
    assert_eq!(ran.json_lines().len(), 2);
    let lines: Vec<_> = ran.stderr.lines().collect();
    let starts = [
        "::error file=lab%2C1/a.soar,line=1,title=eaters check a.soar::in look: ",
        "::warning file=lab%2C1/a.soar,line=2,title=eaters check a.soar::",
        "::error file=lab%2C1/b.soar,line=2,col=",
    ];
    assert_eq!(lines.len(), starts.len(), "{lines:#?}");
    assert!(lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{lines:#?}");
    check(&["--strict"]).says("::error file=lab%2C1/a.soar,line=2,");
    assert!(!desk.eaters("check lab,1/a.soar", &[]).stderr.contains("::"));
}

#[test]
#[cfg(unix)]
fn a_path_that_reaches_the_users_folder_through_a_link_is_shortened() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    std::os::unix::fs::symlink(desk.path(""), elsewhere.path("é link")).unwrap();
    desk.write("rules/a.soar", "sp {broken");
    let agent = elsewhere.path("é link/rules/a.soar");
    desk.eaters("run --seed 1", &[agent.to_str().unwrap()]).exits(1).says(" rules/a.soar:1:");
}

#[test]
fn a_beginners_slip_that_soar_loads_comes_with_what_to_change() {
    let rule = "sp {step (state <s> ^io.input-link.my-location <here>)
        (<here> ^content << empty eater >>) --> (<s> ^operator <o> + =) (<o> ^name step)}";
    let desk = Desk::new();
    desk.write("a.soar", rule).eaters("check --strict a.soar", &[]).exits(0);
    for (right, wrong, advice) in [
        ("(<here>", "(<her>", "Did you mean <here>?"),
        ("state ", "", "as in `(state <s>`"),
        ("^operator", "^opertor", "Did you mean ^operator?"),
        ("<< empty eater >>", "<<empty eater>>", "a space after `<<`"),
        ("+ =", "+=", "Write `+ =`"),
    ] {
        desk.write("a.soar", rule.replace(right, wrong));
        desk.eaters("check a.soar", &[]).exits(1).prints(advice);
    }
    desk.write("b.soar.txt", rule).eaters("check b.soar", &[]).exits(2).says("mean `b.soar.txt`?");
}
