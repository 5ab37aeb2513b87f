//! Looking at earlier turns, and playing on from one.

use std::collections::BTreeMap;

use eaters_engine::Stream;

use super::*;

/// Learns, and keeps a random number that nothing outside it shows.
const LEARNER: &str = "
rl --set learning on
sp {value :template (state <s> ^operator <o> +) (<o> ^way <way>) --> (<s> ^operator <o> = 0)}
sp {reward (state <s> ^reward-link <r> ^io.input-link.eater.score <n>) --> (<r> ^reward.value <n>)}
sp {dice (state <s> ^io.input-link.eater <e>) (<e> ^x <x> ^y <y>) --> (<s> ^dice (rand-int 999999))}";

/// All that the panes show of every agent.
fn inside(lab: &TestLab, turn: Option<u64>) -> Value {
    let players = lab.call(json!({"call": "view", "turn": turn}))["frame"]["players"].clone();
    let open = [".io", ".io.input-link", ".io.input-link.eater", ".io.output-link", ".operator"];
    let queries = [
        json!({"pane": "memory", "root": "S1", "open": open}),
        json!({"pane": "operators"}),
        json!({"pane": "rules", "only": "all", "search": ""}),
    ];
    let names = players.as_array().unwrap().iter().map(|player| player["name"].clone());
    let answers =
        names.flat_map(|name| queries.clone().map(|at| (name.clone(), at))).map(|(name, at)| {
            match lab.try_call(json!({"call": "look", "name": name, "at": at, "turn": turn})) {
                Ok(answer) => answer.to_string().replace(r#""changed":true"#, r#""changed":false"#),
                Err(refusal) if refusal.contains("Only a Soar agent") => refusal,
                Err(refusal) => panic!("{refusal}"),
            }
        });
    answers.collect()
}

#[test]
fn every_pause_of_a_random_session_comes_back_as_it_was() {
    for seed in 1..=3 {
        let lab = TestLab::with(&format!("{PACER}{LEARNER}"));
        lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": false}));
        let mut dice = Seed(seed).dice(Stream::Starts);
        let mut pauses = BTreeMap::new();
        for step in 0..24 {
            let players = lab.view()["conditions"].as_array().unwrap().clone();
            match dice.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]).unwrap() {
                0 => lab.press("step"),
                1 => lab.execute("run 7"),
                2 => lab.execute("run 2 --phase"),
                3 => lab.run_a_while(),
                4 => lab.execute("srand"),
                5 => {
                    let more = format!("sp {{mark{step} (state <s> ^io) --> (<s> ^mark {step})}}");
                    lab.save("agent.soar", &format!("{PACER}{LEARNER}\n{more}"));
                    lab.call(json!({"call": "reload", "name": "red"}));
                }
                6 if players.len() < 3 => lab.add(json!({"file": "agent.soar"})),
                7 if players.len() < 3 => lab.add(json!({"named": "random"})),
                8 if players.len() > 1 => {
                    drop(lab.call(json!({"call": "destroy", "name": players[1]["name"]})))
                }
                9 if step < 10 => {
                    lab.call(json!({"call": "reset", "seed": step.to_string()}));
                    pauses.clear();
                }
                10 if lab.turn() > 3 => {
                    let turn = lab.turn() - 3;
                    lab.go_back(turn);
                    pauses.split_off(&turn);
                }
                _ => thread::scope(|scope| {
                    scope.spawn(|| lab.execute("run 2000000000"));
                    lab.wait_for_more_turns();
                    lab.execute(&format!("sp {{typed (state <s> ^io) --> (<s> ^typed {step})}}"));
                    lab.press("stop");
                }),
            }
            pauses.insert(lab.turn(), inside(&lab, None));
        }
        lab.execute("run 3");
        assert!(pauses.len() > 3);
        for (turn, was) in pauses {
            assert_eq!(inside(&lab, Some(turn)), was, "seed {seed}, turn {turn}");
        }
    }
}

#[test]
fn a_turn_in_the_middle_of_a_run_is_as_if_it_had_stopped_there_and_the_game_goes_on_alike() {
    let [long, short] = ["run 41", "run 18"].map(|run| {
        let lab = TestLab::with(&format!("{PACER}{LEARNER}"));
        lab.add(json!({"file": "agent.soar"}));
        lab.execute(run);
        lab
    });
    assert_eq!(inside(&long, Some(17)), inside(&short, None));
    let end = inside(&long, None);
    let selections = long.trace("(go)");

    let stale = long.view()["gameId"].clone();
    long.go_back(17);
    assert_eq!((long.turn(), long.trace("(go)")), (17, short.trace("(go)")));
    long.execute("run 23");
    long.call(json!({"call": "go-back", "gameId": stale, "turn": 17}));
    assert_eq!((inside(&long, None), long.trace("(go)")), (end, selections));
    assert_eq!(inside(&long, Some(17)), inside(&short, None));
}

#[test]
fn a_humans_keys_are_played_again() {
    let lab = TestLab::with(PACER);
    lab.add(json!("human"));
    let mut pauses = Vec::new();
    for (turn, key) in (1..).zip(["N", "E", ".", "S", "W"]) {
        lab.call(json!({"call": "press", "action": key}));
        lab.wait_until(|view| view["last"] == turn);
        pauses.push((turn, inside(&lab, None)));
    }
    for (turn, was) in pauses {
        assert_eq!(inside(&lab, Some(turn)), was);
    }
}

#[test]
fn playing_on_takes_the_rules_as_they_are_now_and_keeps_the_breakpoints() {
    let lab = TestLab::with(PACER);
    lab.execute("run 11");
    lab.save("agent.soar", THINKER);
    lab.wait_until(|_| lab.trace("Reloaded") == "Reloaded 1 rule.");
    lab.call(json!({"call": "break", "name": "red", "at": {"rule": "ponder"}, "on": true}));
    assert_eq!(
        lab.look(json!({"pane": "breakpoints"}), Some(4)),
        Ok(json!(["apply", "propose", "tidy"]))
    );
    lab.go_back(4);
    lab.wait_until(|_| lab.look(json!({"pane": "breakpoints"}), None) == Ok(json!(["ponder"])));
    assert_eq!((lab.turn(), &lab.condition()["breakpoints"]), (4, &json!([{"rule": "ponder"}])));
}

#[test]
fn going_back_writes_no_file_again() {
    let lab = TestLab::with(PACER);
    lab.execute("command-to-file out.txt print s1");
    lab.execute("run 5");
    lab.save("out.txt", "mine");
    lab.look(json!({"pane": "operators"}), Some(2)).unwrap();
    assert_eq!(fs::read_to_string(lab.folder.path().join("out.txt")).unwrap(), "mine");
}

#[test]
fn a_past_that_cannot_be_repeated_is_refused_from_then_on() {
    for (line, cause) in [
        (
            "sp {clock (state <s> ^io) --> (<s> ^time (timestamp))}",
            "the rule clock uses `timestamp`",
        ),
        ("sp {keep (state <s> ^io) --> (cmd save agent x)}", "the rule keep uses `cmd save`"),
        ("smem --set path facts.db; smem --set database file", "`smem` database in a file"),
    ] {
        let lab = TestLab::with(PACER);
        for line in ["run 4", line, "run 4"] {
            lab.execute(line);
        }
        assert!(lab.look(json!({"pane": "operators"}), Some(2)).is_ok());
        let refusal = lab.look(json!({"pane": "operators"}), Some(5)).unwrap_err();
        assert!(
            refusal.starts_with("Turn 5 cannot be rebuilt exactly") && refusal.contains(cause),
            "{refusal}"
        );
        assert!(
            lab.try_call(json!({"call": "go-back", "gameId": lab.view()["gameId"], "turn": 5}))
                .is_err()
        );
        assert_eq!(lab.turn(), 7);
    }
}

#[test]
fn a_rule_that_cannot_be_repeated_costs_only_the_turns_from_its_firing() {
    for action in
        ["(write (cmd command-to-file |dump.txt| print <s>))", "(write (timestamp)) (halt)"]
    {
        let rule = format!("sp {{dump (state <s> ^io.input-link.eater.score > 20) --> {action}}}");
        let lab = TestLab::with(&format!("{PACER}\n{rule}"));
        lab.add(json!({"named": "greedy"}));
        lab.execute("run 15");
        lab.press("step");
        lab.press("step");
        let score = |turn| {
            lab.call(json!({"call": "view", "turn": turn}))["frame"]["players"][0]["score"].as_i64()
        };
        let fired = (1..lab.turn()).find(|&turn| score(turn) > Some(20)).unwrap();
        lab.look(json!({"pane": "operators"}), Some(fired - 1)).unwrap();
        let refusal = lab.look(json!({"pane": "operators"}), Some(fired)).unwrap_err();
        assert!(refusal.contains("the rule dump uses"), "{refusal}");
    }
}

#[test]
fn a_difference_that_nothing_recorded_is_caught_by_the_checksum() {
    let lab = TestLab::with(PACER);
    for _ in 0..4 {
        lab.press("step");
    }
    // Soar reads this into every new agent by itself.
    lab.save("settings.soar", "sp {extra (state <s> ^io) --> (<s> ^extra yes)}\n");
    let refusal = lab.look(json!({"pane": "operators"}), Some(2)).unwrap_err();
    assert!(refusal.contains("did something else"), "{refusal}");
}

/// Labs whose agents crash once they have `^doomed yes`, each in another way.
fn labs_that_can_crash(more_rules: &str) -> impl Iterator<Item = TestLab> {
    let mut crashes = vec![
        "sp {start (state <s> ^doomed yes) --> (<s> ^text xx)}
         sp {grow (state <s> ^text <t>) --> (<s> ^text (concat <t> <t> <t> <t>))}",
    ];
    // An ARM processor gives this division a result.
    if cfg!(target_arch = "x86_64") {
        crashes
            .push("sp {divide (state <s> ^doomed yes) --> (<s> ^n (div -9223372036854775808 -1))}");
    }
    crashes.into_iter().map(move |crash| {
        let limits = Limits { memory_mib: 100, ..Limits::default() };
        TestLab::within(limits, &format!("{PACER}\n{crash}\n{more_rules}"))
    })
}

#[test]
fn the_turns_before_a_crash_can_be_played_on_from() {
    for lab in labs_that_can_crash("") {
        lab.execute("run 6");
        let crash = "sp {doom (state <s> ^io) --> (<s> ^doomed yes)}; run 1";
        lab.try_call(json!({"call": "execute", "name": "red", "line": crash})).unwrap_err();
        lab.go_back(3);
        lab.execute("run 10");
        assert_eq!((lab.turn(), &lab.view()["death"]), (13, &Value::Null));
    }
}

#[test]
fn a_crash_at_full_speed_loses_no_turn() {
    let doom = "sp {doom (state <s> ^io.input-link.eater.score > 20) --> (<s> ^doomed yes)}";
    for lab in labs_that_can_crash(doom) {
        let _ = lab.try_call(json!({"call": "run"}));
        lab.wait_until(|view| !view["death"].is_null());
        let death = lab.view()["death"]["message"].to_string();
        assert!(lab.turn() > 1 && death.contains(&format!("turn {}", lab.turn() + 1)), "{death}");
    }
}

#[test]
fn the_trace_has_a_player_who_has_left_but_no_command_that_was_undone() {
    let lab = TestLab::with(PACER);
    lab.add(json!({"named": "greedy"}));
    for line in ["run 4", "echo undone; run 3"] {
        lab.execute(line);
    }
    lab.call(json!({"call": "destroy", "name": "red"}));
    lab.press("step");
    lab.go_back(3);
    assert_eq!((lab.trace("(go)").lines().count(), lab.trace("undone")), (4, String::new()));
}

#[test]
fn the_trace_is_set_as_it_was() {
    let lab = TestLab::with(&format!("watch 0{PACER}"));
    for line in ["w --productions --rl", "run 6", "watch"] {
        lab.execute(line);
    }
    let settings = lab.trace(" o");
    lab.go_back(3);
    lab.execute("watch");
    let switches = |text: &str| {
        Vec::from_iter(text.lines().filter(|line| line.contains(" on ")).map(str::to_owned))
    };
    assert!(!switches(&settings).is_empty());
    assert_eq!(switches(&lab.trace(" o")), switches(&settings));
}
