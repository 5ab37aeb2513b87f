//! Programs that play Eaters and TankSoar in lines of JSON.

use serde_json::{Value, json};

use crate::support::Desk;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// It writes all that it is sent to `heard.jsonl`, and answers with a Python expression of `turn`.
fn player(desk: &Desk, answer: &str) -> String {
    let program = format!(
        "import json, sys
heard = open('heard.jsonl', 'w')
for line in sys.stdin:
    heard.write(line)
    message = json.loads(line)
    turn = message['turn']
    if 'end' not in message:
        print({answer}, flush=True)
heard.close()"
    );
    desk.write("player.py", program);
    format!("cmd:{PYTHON} player.py")
}

fn heard(desk: &Desk) -> Vec<Value> {
    desk.read("heard.jsonl").lines().map(|line| line.parse().unwrap()).collect()
}

/// A Soar agent that gives these commands anew on every turn.
fn agent(commands: &str) -> String {
    format!(
        "sp {{act (state <s> ^io <io>) (<io> ^input-link.random ^output-link <out>)
         --> (<out> {commands})}}\nsoar wait-snc on"
    )
}

#[test]
#[ignore = "needs Python"]
fn a_program_and_a_soar_agent_that_make_the_same_moves_get_the_same_game() {
    for (game, opponent, commands, answer) in [
        ("eaters", "wanderer", "^jump.direction east", r#"{"jump": {"direction": "east"}}"#),
        (
            "tanksoar",
            "patrol",
            "^rotate.direction left ^fire.weapon missile",
            r#"{"rotate": {"direction": "left"}, "fire": {}}"#,
        ),
    ] {
        let desk = Desk::new();
        let program = player(&desk, &format!("'{answer}'"));
        desk.write("a.soar", agent(commands));
        let [by_program, by_agent] = [program.as_str(), "a.soar"].map(|first| {
            let line = format!("run --game {game} --seed 5 --turns 25 --record game.jsonl --json");
            let mut result = desk.eaters(&line, &[first, opponent]).exits(0).json();
            result["soar_version"].take();
            let own = result["eaters"][0].as_object_mut().unwrap();
            own.retain(|key, _| key != "player" && key != "soar");
            // The first two lines of a replay name the player, and every checksum depends on them.
            let replay = desk.read("game.jsonl");
            let mut turns: Vec<Value> =
                replay.lines().skip(2).map(|line| line.parse().unwrap()).collect();
            for turn in &mut turns {
                turn["check"].take();
            }
            (result, turns)
        });
        assert_eq!(by_program, by_agent, "{game}");
        desk.eaters("replay game.jsonl --verify", &[]).exits(0);
    }
}

#[test]
#[ignore = "needs Python"]
fn an_eater_is_sent_its_view_each_turn_and_then_the_end() {
    let desk = Desk::new();
    let program = player(&desk, r#"'{"move": {"direction": "east"}}'"#);
    desk.write("map.txt", "#####\n#@nb#\n#####");
    desk.eaters("run --map map.txt --turns 1 --seed 1", &[&program]).exits(0);
    let [first, last] = &heard(&desk)[..] else { panic!("{:?}", heard(&desk)) };
    assert_eq!((&first["turn"], first.get("end")), (&json!(0), None));
    let keys = Vec::from_iter(first["input"].as_object().unwrap().keys());
    assert_eq!(keys, ["eater", "random", "view"]);
    assert_eq!(
        first["input"]["view"][2],
        json!(["wall", "wall", "eater", "normalfood", "bonusfood"])
    );
    assert_eq!((&last["turn"], &last["end"]), (&json!(1), &json!("turn-limit")));
    assert_eq!(last["input"]["eater"]["score"], 5);
}

#[test]
#[ignore = "needs Python"]
fn a_tank_is_sent_each_attribute_of_its_input_link() {
    let desk = Desk::new();
    let program = player(&desk, r#"'{"radar": {"switch": "on"}, "radar-power": {"setting": 9}}'"#);
    let show = "sp {show (state <s> ^io.input-link <in>) (<in> ^clock 1 ^<a>) --> (write (crlf) |has | <a> (crlf))}";
    desk.write("a.soar", agent("^radar.switch on ^radar-power.setting 9") + "\n" + show);
    let line = "run --game tanksoar --seed 2 --turns 2";
    desk.eaters(line, &[&program, "patrol"]).exits(0);
    let ran = desk.eaters(line, &["a.soar", "patrol"]).exits(0);
    let printed = ran.stdout + &ran.stderr;
    let names = printed.lines().filter_map(|line| line.split_once("has "));
    let mut attributes = Vec::from_iter(names.map(|(_, name)| name));
    attributes.sort_unstable();
    attributes.dedup();
    let input = &heard(&desk)[1]["input"];
    assert_eq!(Vec::from_iter(input.as_object().unwrap().keys()), attributes);
    assert!(input["radar"].as_object().unwrap().values().all(Value::is_array), "{input}");
}

#[test]
#[ignore = "needs Python"]
fn a_kept_program_plays_every_game() {
    let desk = Desk::new();
    let program = player(&desk, "'{}'");
    desk.eaters("run --games 3 --keep-agent --turns 2", &[&program]).exits(0);
    let turns = Vec::from_iter(heard(&desk).iter().map(|message| message["turn"].clone()));
    assert_eq!(turns, [0, 1, 2].repeat(3));
}

#[test]
#[ignore = "needs Python"]
fn a_program_that_goes_wrong_is_named_with_its_turn_and_the_others_play_on() {
    for (on_turn_3, status, words) in [
        ("'hello'", "invalid", &["Out on turn 3", "not JSON", "It sent: hello"][..]),
        ("'[]'", "invalid", &["Out on turn 3", "It sent: []"]),
        (r#"'{"move": {"direction": true}}'"#, "invalid", &["`direction`", "wrong type"]),
        ("1 / 0", "crashed", &["Crashed on turn 3", "ZeroDivisionError"]),
        (r#"'{"move": "north"}'"#, "playing", &["On turn 3, ^move north was ignored"]),
    ] {
        let desk = Desk::new();
        let program = player(&desk, &format!("{on_turn_3} if turn == 2 else '{{}}'"));
        let game = desk.eaters("run --seed 1 --turns 9 --json", &[&program, "greedy"]).json();
        let own = &game["eaters"][0];
        assert_eq!((&own["status"], &game["turns"]), (&json!(status), &json!(9)), "{own}");
        let message = own["findings"][0]["message"].as_str().unwrap();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_program_can_be_tested_and_be_an_opponent() {
    let desk = Desk::new();
    let program = player(&desk, r#"'{"move": {"direction": "east"}}'"#);
    let case = "[[case]]\nname = 'a'\nturns = 2\nexpect.min_score = 5\nboard = '''\n@nn\n@nn'''";
    desk.write("s.toml", format!("{case}\nopponents = ['{program}']"));
    desk.eaters("test s.toml --agent nibbler", &[]).exits(0);
    assert_eq!(heard(&desk)[2]["input"]["eater"]["x"], 2);
    desk.write("s.toml", format!("{case}\nopponents = ['nibbler']"));
    desk.eaters("test s.toml --agent", &[&program]).exits(0);
}

/// A shell's `*` would put a student's choice of name on the instructor's command line.
#[test]
#[cfg(unix)]
fn a_file_is_never_taken_for_a_command() {
    let desk = Desk::new();
    desk.write("cmd:touch mark", crate::class::GOOD);
    desk.eaters("run --turns 2", &["cmd:touch mark"]).exits(0);
    assert!(!desk.path("mark").exists());
}
