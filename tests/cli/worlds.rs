//! Worlds that are programs. Most of these are shell scripts, so that they need no Python.

use serde_json::{Value, json};

use crate::support::{Desk, repository};

/// It goes on giving `^go.from N` for the `^count N` that it sees, and removes what is answered.
const WALKER: &str = "
soar wait-snc on
sp {propose (state <s> ^io.input-link.count <n>) --> (<s> ^operator <o> +) (<o> ^from <n>)}
sp {apply (state <s> ^operator.from <n> ^io.output-link <out>) --> (<out> ^go.from <n>)}
sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^go <g>) (<g> ^status)
--> (<out> ^go <g> -)}";

#[test]
fn a_stored_replay_opens_without_its_program() {
    let desk = Desk::new();
    let fixture = repository("tests/replays/world-1.jsonl");
    desk.eaters("replay --verify", &[&fixture]).exits(0).prints("arrived after 3").prints("3.25");
    desk.eaters("replay --turn 2", &[&fixture]).exits(0).prints("at 2");
    desk.eaters("replay --html page.html", &[&fixture]).exits(0);
}

#[test]
fn a_word_that_names_no_program_is_refused() {
    let desk = Desk::new();
    desk.write("a.soar", WALKER);
    for (word, advice) in [
        ("world", "cmd:..., gym:..."),
        ("cmd: ", "cmd:python3 world.py"),
        ("gym:a;b", "gym:FrozenLake-v1"),
    ] {
        desk.eaters("run a.soar --game", &[word]).exits(2).says(advice);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_world_in_a_folder_with_spaces_is_played_and_tested() {
    let python = if cfg!(windows) { "python" } else { "python3" };
    let world = "import json, sys
for line in sys.stdin:
    message = json.loads(line)
    count = 0 if 'reset' in message else count + len(message['commands'])
    print(json.dumps({'input': {'count': count}, 'score': count / 4}), flush=True)";
    let scenario = format!(
        "game = 'cmd:{python} \"my world.py\"'
        [[case]]\nname = 'a'\nturns = 5\nseeds = 3\nexpect.min_mean_score = 1.25"
    );
    let desk = Desk::new();
    desk.write("a.soar", WALKER).write("a b/my world.py", world).write("a b/t.toml", scenario);
    let game = format!("cmd:{python} \"a b/my world.py\"");
    let ran = desk.eaters("run a.soar --turns 5 --json --game", &[&game]).exits(0);
    assert_eq!(ran.json()["eaters"][0]["score"], 1.25);
    desk.eaters("test --agent a.soar", &["a b/t.toml"]).exits(0);
}

/// The argument with which a test's own program serves as a world or a player. That needs neither a
/// shell nor Python, which Wine lacks.
const SERVE: &str = "serve-lines";

fn own_program(test: &str) -> String {
    let program = std::env::current_exe().unwrap();
    let nowhere = if cfg!(windows) { "NUL" } else { "/dev/null" };
    // The test harness has standard output to itself, so the answers go by standard error.
    format!("cmd:\"{}\" --exact {test} {SERVE} --nocapture 2>&1 >{nowhere}", program.display())
}

/// A world that scores the number in `data/prize.txt` for each command, or an eater that goes east.
fn serve_lines() {
    let prize: u32 = std::fs::read_to_string("data/prize.txt").unwrap().parse().unwrap();
    let mut count = 0;
    for line in std::io::stdin().lines() {
        let message: Value = line.unwrap().parse().unwrap();
        let commands = message["commands"].as_array().map(Vec::len);
        count = commands.map_or(0, |commands| count + commands as u32);
        if message["turn"].is_null() {
            eprintln!("{}", json!({"input": {"count": count}, "score": count * prize}));
        } else if message["end"].is_null() {
            eprintln!("{}", json!({"move": {"direction": "east"}}));
        }
    }
}

#[test]
fn a_program_is_a_world_or_a_player_on_every_system() {
    if std::env::args().any(|argument| argument == SERVE) {
        return serve_lines();
    }
    let program = own_program("worlds::a_program_is_a_world_or_a_player_on_every_system");
    let desk = Desk::new();
    desk.write("data/prize.txt", "1").write("class/ann.soar", WALKER);
    let ran = desk.eaters("run class/ann.soar --turns 5 --json --game", &[&program]).exits(0);
    assert_eq!(ran.json()["eaters"][0]["score"], 5);
    desk.write("east.txt", "(move: east)".repeat(3));
    let [by_program, by_script] = [program.as_str(), "script:east.txt"].map(|player| {
        let result = desk.eaters("run --seed 3 --turns 3 --json", &[player]).exits(0).json();
        ["x", "y", "score", "status"].map(|key| result["eaters"][0][key].clone())
    });
    assert_eq!(by_program, by_script);
    desk.write("data/prize.txt", "much");
    desk.eaters("run class/ann.soar --game", &[&program]).exits(2).says("failed at its reset");
}

#[cfg(unix)]
mod in_the_shell {
    use serde_json::{Value, json};

    use super::{Desk, WALKER};

    const GAME: &str = "cmd:sh world.sh";

    /// It counts the turns with a command, and ends at 3. `first` runs before each answer.
    fn counter(first: &str) -> String {
        format!(
            r#"echo started >> starts
while read -r line; do
  printf '%s\n' "$line" >> heard
  status=; end=null
  case "$line" in
    *reset*) n=0;;
    *go*) n=$((n + 1)); status='"complete"';;
  esac
  {first}
  [ $n = 3 ] && end='"arrived"'
  echo "{{\"input\": {{\"count\": $n}}, \"status\": [$status], \"score\": $n.25, \"end\": $end, \"picture\": \"at $n\"}}"
done"#
        )
    }

    /// It gives these answers in order, and then `{}`.
    fn canned(answers: &[Value]) -> String {
        let answer = |answer: &Value| format!("hear; echo '{answer}'\n");
        let answers: String = answers.iter().map(answer).collect();
        let hear = r#"hear() { read -r line && printf '%s\n' "$line" >> heard; }"#;
        format!("{hear}\n{answers}while hear; do echo '{{}}'; done")
    }

    fn desk(world: &str, agent: &str) -> Desk {
        let desk = Desk::new();
        desk.write("world.sh", world).write("a.soar", agent);
        desk
    }

    fn heard(desk: &Desk) -> Vec<Value> {
        desk.read("heard").lines().map(|line| line.parse().unwrap()).collect()
    }

    fn scenario(keys: &str) -> String {
        format!("game = '{GAME}'\n[[case]]\nname = 'walk'\n{keys}")
    }

    #[test]
    fn a_game_follows_the_protocol_and_its_replay_starts_nothing() {
        let desk = desk(&counter(""), WALKER);
        let line = "run a.soar --seed 7 --json --record game.jsonl --game";
        let result = desk.eaters(line, &[GAME]).exits(0).json();
        let agent = &result["eaters"][0];
        assert_eq!((&result["end"], &result["turns"]), (&json!("arrived"), &json!(3)));
        assert_eq!((&agent["score"], &agent["findings"]), (&json!(3.25), &json!([])));
        let mut expected = vec![json!({"reset": {"seed": 7, "settings": {}}})];
        expected.extend((0..3).map(|from| json!({"commands": [{"go": {"from": from}}]})));
        assert_eq!(heard(&desk), expected);

        let replay = desk.read("game.jsonl");
        assert!(!replay.contains("world.sh"));
        let program = json!({"word": GAME, "line": "sh world.sh", "folder": desk.path("")});
        let named =
            replay.replacen("\"settings\"", &format!("\"program\":{program},\"settings\""), 1);
        desk.write("named.jsonl", named);
        desk.eaters("replay game.jsonl --verify", &[]).exits(0);
        desk.eaters("replay named.jsonl --turn 1", &[]).exits(0).prints("at 1");
        assert_eq!(desk.read("starts"), "started\n");
    }

    #[test]
    fn only_input_that_has_changed_makes_rules_fire_again() {
        let inputs = [
            json!({"room": {"name": "hall", "heat": 1}, "key": ["a", "b"], "box": [{"n": 1}, {"n": 2}]}),
            json!({"room": {"name": "hall", "heat": 1.5}, "key": ["c", "a"], "box": [{"n": 2}]}),
            Value::Null,
            json!({"room": "none", "key": "a", "box": [{"n": 3}, {"n": 2}]}),
            json!({}),
            json!({"key": "a"}),
        ];
        let rules = ["room.name", "room.heat", "key", "box.n"].map(|path| {
            let name = path.replace('.', "-");
            format!("sp {{{name} (state <s> ^io.input-link.{path} <v>) --> (write <v> (crlf))}}\n")
        });
        let world = canned(&inputs.map(|input| json!({"input": input})));
        let desk = desk(&world, &(rules.concat() + "soar wait-snc on"));
        let ran = desk.eaters("run a.soar --seed 1 --turns 7 --game", &[GAME]).exits(0);
        let mut written: Vec<_> = ran.stderr.split_whitespace().collect();
        written.sort_unstable();
        assert_eq!(written, ["1", "1", "1.500000", "2", "3", "a", "a", "b", "c", "hall"]);
    }

    #[test]
    fn commands_keep_their_structure_and_each_gets_its_own_status() {
        let agent = "soar wait-snc on
        sp {give (state <s> ^io.output-link <out>)
        --> (<out> ^put <p> ^loop <l>) (<p> ^thing a b ^at.x 1.5) (<l> ^again <l>)}
        sp {then (state <s> ^io.output-link <out>) (<out> ^put.status busy ^loop.status error)
        --> (<out> ^fly.to moon)}";
        let answers = [json!({}), json!({"status": ["busy"]}), json!({"status": ["error"]})];
        let desk = desk(&canned(&answers), agent);
        let ran = desk.eaters("run a.soar --seed 1 --turns 2 --json --game", &[GAME]).exits(0);
        let mut heard = heard(&desk);
        heard[1]["commands"][0]["put"]["thing"]
            .as_array_mut()
            .unwrap()
            .sort_by_key(Value::to_string);
        assert_eq!(
            heard[1],
            json!({"commands": [{"put": {"thing": ["a", "b"], "at": {"x": 1.5}}}]})
        );
        assert_eq!(heard[2], json!({"commands": [{"fly": {"to": "moon"}}]}));
        assert_eq!(ran.json()["eaters"][0]["idle_turns"], 1);
        ran.says("^loop was not sent to the world: it leads back to itself");
    }

    #[test]
    fn calls_go_to_the_world_and_its_time_is_not_the_agents() {
        let agent = "soar wait-snc on
        sp {ask (state <s> ^io.output-link <out>) --> (<out> ^tell.it (exec distance 3))}
        sp {vain (state <s> ^io.input-link.later) --> (<s> ^x (exec nobody))}";
        let answers = [json!({}), json!({"result": "5"}), json!({"input": {"later": true}})];
        let slow = canned(&answers).replace("hear; echo", "hear; sleep 1.2; echo");
        let desk = desk(&slow, agent);
        let ran = desk.eaters("run a.soar --seed 1 --turns 2 --timeout 1 --game", &[GAME]).exits(0);
        let heard = heard(&desk);
        assert_eq!(heard[1], json!({"call": "distance", "argument": "3"}));
        assert_eq!(heard[2], json!({"commands": [{"tell": {"it": "5"}}]}));
        ran.prints("called (exec nobody ...), which nothing answers");
    }

    #[test]
    fn a_failure_is_named_with_its_turn_its_line_and_standard_error() {
        let too_deep =
            format!(r#"echo '{{"input": {}1{}}}'"#, r#"{"a":"#.repeat(40), "}".repeat(40));
        for (deed, account) in [
            ("echo hello", "not JSON"),
            (r#"echo '{"score": "high"}'; continue"#, r#"It sent: {"score": "high"}"#),
            (r#"echo '{"inputs": {}}'; continue"#, "unknown field `inputs`"),
            (r#"echo '{"input": {"a": [[1]]}}'; continue"#, "cannot hold a list"),
            (r#"echo '{"status": ["a", "b"]}'; continue"#, "more entries than the commands"),
            (r#"echo '{"end": ""}'; continue"#, "1 to 100 characters"),
            ("echo '[]'; continue", "must be an object"),
            (r#"echo '{"input": []}'; continue"#, r#"It sent: {"input": []}"#),
            (r#"echo '{"reasons": ["a", "b"]}'; continue"#, "`reasons` has more entries"),
            (&too_deep, "more than 32 deep"),
            ("head -c 5000000 /dev/zero", "at most 4 MiB"),
            ("exit 3", "exit status: 3"),
        ] {
            let world = counter(&format!("if [ $n = 2 ]; then echo oops >&2; {deed}; fi"));
            let desk = desk(&world, WALKER);
            let ran = desk.eaters("run a.soar --seed 1 --record game.jsonl --game", &[GAME]);
            ran.exits(2).says("`cmd:sh world.sh` failed on turn 2").says(account).says("  oops");
            desk.eaters("replay game.jsonl --verify", &[]).exits(0).prints("world-failed");
        }
    }

    #[test]
    fn a_list_is_no_answer_to_a_call_and_no_answer_of_a_players() {
        let agent = "sp {ask (state <s> ^superstate nil) --> (<s> ^far (exec distance 3))}";
        let desk = desk(&canned(&[json!({}), json!(["5"])]), agent);
        desk.eaters("run a.soar --seed 1 --game", &[GAME]).exits(2).says("must be an object");
        desk.write("world.sh", canned(&[json!([])]));
        let ran = desk.eaters("run --seed 1 --turns 1 --json", &[GAME]);
        assert_eq!(ran.json()["eaters"][0]["status"], "invalid");
    }

    #[test]
    fn a_program_that_never_answers_is_told_to_serve() {
        let desk = desk("exit 0", WALKER);
        desk.eaters("run a.soar --seed 1 --game", &[GAME]).exits(2).says("`.serve()`");
        desk.write("world.sh", "exit 1");
        assert!(!desk.eaters("run a.soar --game", &[GAME]).exits(2).stderr.contains("serve"));
    }

    #[test]
    fn a_refusal_has_its_reason_and_a_command_with_no_arguments_is_no_slip() {
        let agent =
            "sp {give (state <s> ^superstate nil ^io.output-link <out>) --> (<out> ^open <x>)}";
        let answers = [json!({}), json!({"status": ["error"], "reasons": ["it is\tlocked."]})];
        let desk = desk(&canned(&answers).replace("echo", "printf '%s\\n'"), agent);
        let ran = desk.eaters("run a.soar --seed 1 --turns 25 --json --game", &[GAME]);
        let findings = ran.json()["eaters"][0]["findings"].to_string();
        assert!(findings.contains("with ^status error: it is locked.\""), "{findings}");
        assert!(findings.contains("Stalled") && !findings.contains("binds"), "{findings}");
        desk.eaters("check a.soar --game", &[GAME]).exits(0).says("not checked against them");
    }

    #[test]
    fn a_short_case_that_ends_in_a_state_no_change_is_diagnosed() {
        let agent = WALKER.replace("soar wait-snc on", "").replace("count <n>", "count {<n> < 1}")
            + "\nsp {later (state <s> ^io.input-link.cuont 1) --> (<s> ^operator.from 1)}";
        let desk = desk(&counter(""), &agent);
        desk.write("t.toml", scenario("turns = 6\nexpect.min_score = 3"));
        let ran = desk.eaters("test t.toml --agent a.soar --json", &[]).exits(1);
        let case = &ran.json_lines()[0];
        assert_eq!((&case["status"], &case["problems"]), (&json!("failed"), &json!([])));
        assert!(case["diagnosis"].to_string().contains("Did you mean ^count?"), "{case}");
    }

    #[test]
    fn the_noise_of_floats_is_no_part_of_a_score() {
        for (sent, kept) in [
            (json!(-0.1 - 0.1 - 0.1), json!(-0.3)),
            (json!(0.1 + 0.2 - 0.3), json!(0)),
            (json!(0.7), json!(0.7)),
            (json!(123_456_789_012_345_i64), json!(123_456_789_012_345_i64)),
        ] {
            let desk = desk(r#"while read line; do cat answer; done"#, WALKER);
            desk.write("answer", format!("{}\n", json!({"score": sent, "end": "over"})));
            let mean =
                if kept.is_f64() { format!(", min_mean_score = {kept}") } else { String::new() };
            desk.write(
                "t.toml",
                scenario(&format!("seeds = 3\nexpect = {{ min_score = {kept}{mean} }}")),
            );
            let ran = desk.eaters("test t.toml --agent a.soar --json", &[]).exits(0);
            assert_eq!(ran.json_lines()[0]["scores"][0], kept);
        }
    }

    #[test]
    fn a_world_that_fails_gives_no_grade_on_gradescope_and_no_rank() {
        let desk = desk("echo oops >&2; exit 1", WALKER);
        desk.write("t.toml", scenario("expect.min_score = 3")).write("r.json", r#"{"score": 1}"#);
        desk.eaters("test t.toml --agent a.soar --gradescope r.json", &[]).exits(2).says("oops");
        assert!(!desk.path("r.json").exists());

        desk.write("b.soar", "soar wait-snc on");
        let line = "tournament a.soar b.soar --games 2 --out league --game";
        let ran = desk.eaters(line, &[GAME]).exits(1).prints("played no game");
        assert!(!ran.stdout.contains("0.0") && !ran.stdout.contains("significant"));
        let board: Value = desk.read("league/leaderboard.json").parse().unwrap();
        assert_eq!(
            (&board["players"], &board["unranked"][1]["name"]),
            (&json!([]), &json!("b.soar"))
        );
        assert!(desk.read("league/leaderboard.csv").contains(",b.soar,,0,,,,,,,played no game"));
        assert!(desk.read("league/leaderboard.html").contains("played no game"));
    }

    #[test]
    fn a_world_that_leaves_after_one_game_is_told_to_stay() {
        let desk = desk(r#"read line; echo '{"end": "over"}'"#, WALKER);
        desk.eaters("run a.soar --seed 1 --game", &[GAME]).exits(0).prints("over after 0 turns");
        let ran = desk.eaters("run a.soar --seed 1 --games 2 --jobs 1 --game", &[GAME]);
        ran.exits(2).says("must go on reading after an `end`");
    }

    #[test]
    fn the_students_copy_of_a_scenario_has_its_world() {
        let desk = Desk::new();
        desk.write("lab/t.toml", scenario("expect.min_score = 3")).write("a.soar", WALKER);
        desk.write("lab/world.sh", counter("")).write("lab/secret.sh", "");
        desk.eaters("new copy --students lab/t.toml", &[]).exits(0);
        desk.eaters("test copy/t.toml --agent a.soar", &[]).exits(0);
        assert!(!desk.path("copy/secret.sh").exists());
    }

    #[test]
    fn a_case_starts_the_world_beside_its_scenario_with_its_settings() {
        let desk = Desk::new();
        let keys = "seeds = 2\nsettings = { size = 3, door = { open = true } }
            expect = { min_score = 3.25, clean_output = true, memory = ['(state <s> ^io.input-link.count 3)'] }
            [[case]]\nname = 'far'\nexpect.min_mean_score = 3.3";
        desk.write("a.soar", WALKER).write("lab/t.toml", scenario(keys));
        desk.write("lab/world.sh", counter(""));
        let ran = desk.eaters("test lab/t.toml --agent a.soar --json", &[]).exits(1);
        let cases = ran.json_lines();
        assert_eq!(
            (&cases[0]["status"], &cases[0]["scores"]),
            (&json!("passed"), &json!([3.25, 3.25]))
        );
        assert_eq!(cases[1]["checks"][0]["actual"], "3.25");
        assert_eq!(cases[1]["game"]["boards"], json!(["at 0", "at 3"]));
        assert!(desk.read("lab/heard").contains(r#""settings":{"door":{"open":true},"size":3}"#));
        desk.eaters("test lab/t.toml --agent a.soar --game cmd:other", &[]).exits(2);
    }

    #[test]
    fn a_world_that_fails_leaves_a_submission_ungraded_until_it_is_mended() {
        let desk = Desk::new();
        desk.write("t.toml", scenario("expect.min_score = 3"));
        desk.write("class/ann.soar", WALKER).write("class/bob.soar", "soar wait-snc on");
        let statuses = |status| {
            let ran = desk.eaters("grade t.toml class --out out", &[]).exits(status);
            assert_eq!(ran.stderr.contains("It sent: hello"), status == 1);
            let grades = desk.read("out/gradebook.csv");
            let rows = grades.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
            rows.map(|row| format!("{} {}", row[2], row[5])).collect::<Vec<_>>()
        };
        // It goes on running, and the confined agent's process cannot end it.
        desk.write("world.sh", counter("[ $n = 2 ] && echo hello && sleep 600"));
        assert_eq!(statuses(1), [" not-graded", "0 failed"]);
        #[cfg(target_os = "linux")]
        crate::support::eventually("the world has gone", || desk.processes() == 0);
        desk.write("world.sh", counter(""));
        assert_eq!(statuses(0), ["1 passed", "0 failed"]);
    }

    #[test]
    fn one_program_serves_an_experiment_and_a_tournament_ranks_fractions() {
        let desk = desk(&counter(""), WALKER);
        let line = "run a.soar --seed 1 --games 3 --jobs 1 --csv games.csv --game";
        desk.eaters(line, &[GAME]).exits(0).prints("3.250");
        assert_eq!(desk.read("starts"), "started\n");
        assert!(desk.read("games.csv").contains(",3.25,"));
        desk.eaters("run a.soar --games 2 --runs 2 --eval 1 --game", &[GAME]).exits(0);

        desk.write("idle.soar", "soar wait-snc on");
        let line = "tournament idle.soar a.soar --games 2 --turns 5 --out league --game";
        let ran = desk.eaters(line, &[GAME]).exits(0);
        assert!(ran.stdout.find("3.250").unwrap() < ran.stdout.find("0.250").unwrap());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn nothing_of_a_world_outlives_the_run_or_ctrl_c() {
        use crate::support::eventually;

        let desk = desk(&format!("sleep 600 &\n{}", counter("")), WALKER);
        desk.eaters("run a.soar --seed 1 --game", &[GAME]).exits(0);
        eventually("its helper has gone", || desk.processes() == 0);

        desk.write("world.sh", "trap '' INT TERM; sleep 600 & : > waiting; sleep 600");
        let mut run =
            desk.interruptible(["run", "a.soar", "--seed", "1", "--game", GAME]).spawn().unwrap();
        eventually("the world has started", || desk.path("waiting").exists());
        let kill = format!("kill -INT {}", run.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        run.wait().unwrap();
        eventually("all has gone", || desk.processes() == 0);
    }
}
