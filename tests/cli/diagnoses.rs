//! Each kind of agent that students write, and what its author is told.

use serde_json::Value;

use crate::support::{Desk, fixture};

const CORRIDOR: &str = "#######\n#@nn..#\n#######\n#n#####";

/// The only eater of a game that ends with exit status 0.
#[track_caller]
fn play(desk: &Desk, map: &str, flags: &str, agent: &str) -> Value {
    desk.write("map.txt", map);
    let line = format!("run --map map.txt --seed 1 --json {flags}");
    desk.eaters(&line, &[agent]).exits(0).json()["eaters"][0].take()
}

#[track_caller]
fn play_rules(rules: &str, flags: &str) -> Value {
    let desk = Desk::new();
    let steps = soar_sml::quote(&fixture("steps"));
    desk.write("a.soar", format!("source {steps}\n{rules}"));
    play(&desk, CORRIDOR, flags, "a.soar")
}

#[track_caller]
fn assert_told(eater: &Value, status: &str, problem: &str, phrases: &[&str]) {
    let diagnosis = eater["diagnosis"].as_str().unwrap_or_else(|| panic!("{eater}"));
    assert_eq!(eater["status"], status, "{diagnosis}");
    assert_eq!(eater["findings"][0]["problem"], problem, "{diagnosis}");
    for phrase in phrases {
        assert!(diagnosis.contains(phrase), "no {phrase:?} in:\n{diagnosis}");
    }
}

#[test]
fn a_tie_names_the_operators_and_the_rule_that_proposed_them() {
    let eater = play(&Desk::new(), "#.@.#", "", &fixture("tie"));
    let phrases =
        ["turn 1.", "tie", "^way east", "^way west", "propose*step", "tie.soar:5", "Hint"];
    assert_told(&eater, "stalled", "operator-tie", &phrases);
}

#[test]
fn a_walk_into_a_wall_is_told_with_the_view() {
    let eater = play(&Desk::new(), CORRIDOR, "", &fixture("bumper"));
    let phrases = ["Stalled on turn 6.", "On turn 5 it walked east into a wall", "\n  ..@##\n"];
    assert_told(&eater, "stalled", "operator-no-change", &phrases);
    assert_eq!((&eater["score"], &eater["wall_bumps"]), (&5.into(), &1.into()));
}

#[test]
fn with_nothing_proposed_the_failing_condition_is_named() {
    let eater = play(&Desk::new(), CORRIDOR, "", &fixture("picky"));
    let phrases =
        ["Stalled on turn 3.", "propose*food", "picky.soar:6", "<< normalfood bonusfood >>"];
    assert_told(&eater, "stalled", "state-no-change", &phrases);
}

#[test]
fn an_operator_that_no_rule_applies_is_named() {
    let rules = "sp {propose (state <s> ^superstate nil) --> (<s> ^operator.name ponder)}";
    let phrases = ["turn 1.", "^name ponder", "No rule applies it"];
    assert_told(&play_rules(rules, ""), "stalled", "operator-no-change", &phrases);
}

#[test]
fn an_unknown_command_is_the_cause_of_its_stall() {
    let rules = "sp {propose (state <s> ^io.input-link.eater.x) --> (<s> ^operator.name go)}
        sp {go (state <s> ^operator.name go ^io.output-link <out>) --> (<out> ^moves.direction east)}";
    let eater = play_rules(rules, "");
    assert_told(&eater, "stalled", "operator-no-change", &["^moves is not a command"]);
    assert_eq!(eater["findings"][1]["problem"], "unknown-command");
}

#[test]
fn an_agent_that_is_busy_but_silent_has_stalled() {
    let rules = "sp {fidget (state <s> ^io.input-link.random) --> (<s> ^operator.name fidget)}";
    assert_told(&play_rules(rules, "--turns 5"), "stalled", "no-command", &["fidget"]);
}

#[test]
fn a_stall_is_so_many_silent_turns_at_the_end() {
    let status = |flags| play(&Desk::new(), CORRIDOR, flags, &fixture("picky"))["status"].take();
    assert_eq!(status("--turns 21"), "playing");
    assert_eq!(status("--turns 22"), "stalled");
    assert_eq!(status("--turns 5 --stall-turns 3"), "stalled");
}

#[test]
fn waiting_in_place_of_substates_is_diagnosed_too() {
    let rules = format!("soar wait-snc on\nsource {}", soar_sml::quote(&fixture("picky")));
    assert_told(
        &play_rules(&rules, "--turns 150"),
        "stalled",
        "state-no-change",
        &["propose*food"],
    );
}

#[test]
fn the_others_play_on_past_a_stalled_eater_and_alone_it_ends_the_game() {
    let desk = Desk::new();
    let line = "run --seed 1 --turns 130 --json";
    let game = desk.eaters(line, &[&fixture("tie"), &fixture("walker"), &fixture("tie")]).json();
    let statuses: Vec<_> = (0..3).map(|seat| &game["eaters"][seat]["status"]).collect();
    assert_eq!(statuses, ["stalled", "playing", "stalled"]);
    assert_eq!((&game["turns"], &game["eaters"][1]["idle_turns"]), (&130.into(), &0.into()));

    let ran = desk.eaters(line, &[&fixture("tie")]).exits(0);
    assert!(ran.stderr.starts_with("red ("), "{}", ran.stderr);
    let game = ran.json();
    assert_eq!((&game["turns"], &game["end"]), (&99.into(), &"no-eater-can-act".into()));
}

#[test]
fn a_diagnosis_is_printed_once_for_a_batch() {
    let ran = Desk::new().eaters("run --seed 1 --games 3 --turns 5", &[&fixture("tie")]).exits(0);
    assert_eq!(ran.prints("stalled in 3").stdout.matches("Stalled on turn 1").count(), 1);
}

#[test]
fn commands_that_pile_up_are_counted_beside_soars_warning() {
    let eater = play(&Desk::new(), "#@..#", "--turns 100", &fixture("litterer"));
    assert_told(&eater, "playing", "pile-up", &["100 ^move", "litterer.soar:6", "<mvoe>"]);
    let ran = Desk::new().eaters("run --seed 1 --turns 1 --games 3", &[&fixture("litterer")]);
    assert_eq!(ran.exits(0).stderr.matches("warning: ").count(), 1);
}

#[test]
fn rules_that_share_a_name_are_both_located() {
    let eater = play(&Desk::new(), CORRIDOR, "--turns 3", &fixture("namesakes"));
    assert_told(&eater, "playing", "rule-replaced", &["namesakes.soar:5", "namesakes.soar:11"]);
}

#[test]
fn each_kind_of_bad_command_is_reported_once() {
    let rules = "sp {blurt (state <s> ^superstate nil ^io <io>)
        (<io> ^input-link.random ^output-link <out>)
        --> (<out> ^move <a> <b> <c> ^jump north ^hop <d>)
            (<a> ^direction none) (<b> ^direction none) (<c> ^direction up)}";
    let findings = play_rules(rules, "--turns 9")["findings"].take();
    let mut problems: Vec<_> =
        findings.as_array().unwrap().iter().map(|finding| &finding["problem"]).collect();
    problems.sort_by_key(|problem| problem.as_str());
    let expected = ["constant-command", "malformed-command", "second-command", "unknown-command"];
    assert_eq!(problems, expected);
}

#[test]
fn agents_that_work_draw_no_diagnosis() {
    for agent in ["roundabout", "attached"] {
        let eater = play(&Desk::new(), "#@nnn#", "", &fixture(agent));
        assert_eq!((&eater["score"], &eater["diagnosis"]), (&15.into(), &Value::Null), "{agent}");
    }
    for agent in [fixture("project"), fixture("forager"), "deliberator".to_owned()] {
        let eater = play(&Desk::new(), "....\n.@..\n....", "--turns 300", &agent);
        assert_eq!((&eater["status"], &eater["diagnosis"]), (&"playing".into(), &Value::Null));
    }
}

#[test]
fn agents_that_do_not_load_are_told_where() {
    for (agent, place, cause) in [
        ("syntax-error", "syntax-error.soar:5", "propose*step"),
        ("project-with-a-gap", "project-with-a-gap.soar:4", "lost"),
        ("old-command", "old-command.soar:3", "rl --set"),
    ] {
        let ran = Desk::new().eaters("run --seed 1 --json", &[&fixture(agent)]).exits(1);
        assert_eq!(ran.says(place).says(cause).stdout, "");
    }
}

#[test]
fn a_diagnosis_does_not_depend_on_whether_the_agent_is_listened_to() {
    for agent in ["tie", "bumper", "picky"].map(fixture) {
        let play = |flag| play(&Desk::new(), ".@nn#\n####n", flag, &agent)["diagnosis"].take();
        assert!(play("--quiet").is_string());
        assert_eq!(play("--quiet"), play("--trace 1"));
    }
}

#[test]
fn an_operator_without_its_plus_is_pointed_out() {
    let rules = "sp {half (state <s> ^superstate nil) --> (<s> ^operator <o> =) (<o> ^name step)}";
    assert_told(&play_rules(rules, ""), "stalled", "state-no-change", &["half", "without the `+`"]);
}

#[test]
fn a_loop_of_elaborations_is_named_and_the_rule_that_it_starves_is_not_said_to_have_fired() {
    let walker = format!("source {}\n", soar_sml::quote(&fixture("walker")));
    let flip = "sp {flip (state <s> ^superstate nil -^flag) --> (<s> ^flag yes)}";
    let pair = "sp {flip (state <s> ^superstate nil -^b) --> (<s> ^a 1)}
                sp {flop (state <s> ^a 1) --> (<s> ^b 1)}
                sp {onlooker (state <s> ^b 1) --> (<s> ^c 1)}";
    for (rules, flags) in
        [(flip, "--turns 25 --quiet"), (flip, "--turns 200"), (pair, "--turns 25")]
    {
        let desk = Desk::new();
        desk.write("a.soar", format!("{walker}{rules}"));
        let eater = play(&desk, CORRIDOR, flags, "a.soar");
        assert_told(
            &eater,
            "stalled",
            "operator-no-change",
            &["still waiting to fire", "In the loop: flip ("],
        );
        assert_eq!(eater["findings"][1]["problem"], "max-elaborations");
        let diagnosis = eater["diagnosis"].as_str().unwrap();
        assert_eq!(diagnosis.contains("flop ("), rules == pair, "{diagnosis}");
        assert!(
            ["applied by", "Hint", "onlooker"].iter().all(|word| !diagnosis.contains(word)),
            "{diagnosis}"
        );
    }
}

#[test]
fn a_long_chain_of_elaborations_is_not_called_a_loop() {
    let link =
        |n: u32| format!("sp {{link*{n} (state <s> ^step{n}) --> (<s> ^step{} 1)}}\n", n + 1);
    let walker = soar_sml::quote(&fixture("walker"));
    let start = "sp {start (state <s> ^superstate nil) --> (<s> ^step0 1)}";
    let desk = Desk::new();
    desk.write(
        "a.soar",
        format!("source {walker}\n{start}\n{}", (0..150).map(link).collect::<String>()),
    );
    let eater = play(&desk, CORRIDOR, "--turns 9", "a.soar");
    assert_told(&eater, "playing", "max-elaborations", &["From turn 1", "in 1 phase", "No loop"]);
}

#[test]
fn a_constant_that_is_proposed_is_counted_in_its_tie() {
    let rules =
        "sp {rate (state <s> ^superstate nil) --> (<s> ^operator <o> + =, 5) (<o> ^name a)}";
    assert_told(
        &play_rules(rules, ""),
        "stalled",
        "operator-tie",
        &["2 operators", "the constant 5, proposed by rate"],
    );
}

#[test]
fn a_missing_attribute_is_followed_back_to_the_rule_that_would_add_it() {
    let rules = "sp {see (state <s> ^io.input-link.eater.score 99) --> (<s> ^rich yes)}
                 sp {go (state <s> ^rich yes) --> (<s> ^operator.name step)}
                 sp {lost (state <s> ^superstate nil) (<cell> -^content wall) --> (<s> ^operator.name step)}";
    let phrases = [
        "go (",
        "does not match either: see (",
        "it finds only 0",
        "no other condition binds <cell>",
    ];
    assert_told(&play_rules(rules, ""), "stalled", "state-no-change", &phrases);
}

#[test]
fn an_agent_that_is_cut_short_in_a_substate_is_not_said_to_select_operators() {
    let eater = play(&Desk::new(), "#n@n#", "--turns 1", "deliberator");
    assert_told(&eater, "stalled", "no-command", &["at work in the substate S2 (operator tie)"]);
    assert!(!eater["diagnosis"].as_str().unwrap().contains("Hint"));
}

#[test]
fn what_belongs_to_another_game_is_said_to() {
    let desk = Desk::new();
    let example = |file| crate::support::repository(&format!("examples/agents/{file}.soar"));
    desk.eaters("run --turns 30", &[&example("tanksoar/wanderer")]).prints("`--game tanksoar`");
    desk.eaters("run --game tanksoar", &[&example("nibbler")]).prints("`--game eaters`");
    desk.eaters("run fighter", &[]).exits(2).says("`--game tanksoar`");
    desk.eaters("run --map outpost", &[]).exits(2).says("`--game tanksoar`");
    desk.write("objects.txt", "objects { e { charger = true; energy = 250; } }")
        .write("map.txt", "objects_file = objects.txt; objects = [e]; cells.size = 3;");
    desk.eaters("run --map map.txt", &[]).exits(2).says("this map is for TankSoar");
}

#[test]
fn paths_on_the_terminal_start_from_the_users_folder() {
    let desk = Desk::new();
    desk.write("a.soar", "sp {go (state <s> ^io.input-link.lost) --> (<s> ^operator <o> +)}");
    desk.eaters("run a.soar --turns 3", &[]).prints("go (a.soar:1) fails");
}

/// The only finding of an agent that runs with no game.
#[track_caller]
fn run_alone(rules: &str, turns: u32) -> Value {
    let desk = Desk::new();
    desk.write("a.soar", rules);
    let line = format!("run --game none a.soar --seed 1 --json -q --turns {turns}");
    desk.eaters(&line, &[]).exits(0).json()["eaters"][0].take()
}

#[test]
fn a_look_ahead_with_no_end_is_dated_from_its_first_tie() {
    let lift = std::fs::read_to_string(fixture("lift")).unwrap();
    assert_eq!(run_alone(&lift, 1000)["diagnosis"], Value::Null);

    let endless =
        lift.replace("(<s> ^verdict failure)", "(<s> ^mood low)").replace("^goal 4", "^goal 4.5");
    let agent = run_alone(&endless, 1000);
    let phrases =
        ["Stalled on turn 2. The look-ahead recursed to the depth limit", "recognises failure"];
    assert_told(&agent, "stalled", "depth-limit", &phrases);
    assert!(!agent["diagnosis"].as_str().unwrap().contains("indifferent"), "{agent}");
}

#[test]
fn a_late_stall_is_dated_from_its_impasse_though_each_substate_does_some_work() {
    // Every state counts to three, and then ties. The top state has further to count.
    let rules =
        "sp {propose*start (state <s> ^superstate <above> -^n) --> (<s> ^operator.start <above>)}
        sp {start*top (state <s> ^operator.start nil) --> (<s> ^n -700)}
        sp {start*below (state <s> ^operator.start <> nil) --> (<s> ^n 0)}
        sp {count (state <s> ^n { <n> < 3 }) --> (<s> ^operator.from <n>)}
        sp {apply*count (state <s> ^operator.from <n>) --> (<s> ^n <n> - ^n (+ <n> 1))}
        sp {tea (state <s> ^n 3) --> (<s> ^operator.name tea)}
        sp {coffee (state <s> ^n 3) --> (<s> ^operator.name coffee)}";
    for turns in [1300, 1502] {
        let agent = run_alone(rules, turns);
        assert_told(
            &agent,
            "stalled",
            "operator-tie",
            &["Stalled on about turn", "Operator tie: 2"],
        );
        let turn = agent["findings"][0]["turn"].as_u64().unwrap();
        assert!((705..=709).contains(&turn), "{agent}");
    }
}

#[test]
fn an_agent_that_is_busy_but_silent_is_told_which_rules_have_never_fired() {
    let rules = "sp {fidget (state <s> ^io.input-link.random) --> (<s> ^operator.name fidget)}
                 sp {leave (state <s> ^operator.name fidgit) --> (<s> ^left yes)}";
    let phrases =
        ["These rules have never fired: ", "leave (a.soar:", "named fidgit. Did you mean fidget?"];
    assert_told(&play_rules(rules, "--turns 5"), "stalled", "no-command", &phrases);
}
