//! The page's calls, answered by a real worker with real Soar.

mod failures;
mod going_back;
mod losses;
mod moments;
mod panes;
mod reloading;
mod tanks;
#[cfg(unix)]
mod worlds;

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use eaters_arena::{
    AnySetup, GameName, Player, Roster,
    process::{Limits, Program},
    replay::Playback,
};
use eaters_engine::{Ending, Seed};
use eaters_game::LabSupport;
use eaters_lab::{Lab, LabConfig};
use eaters_no_game::NoGame;
use eaters_soar::{Eaters, Setup};
use serde_json::{Value, json};
use soar_sml::Library;
use tempfile::TempDir;

const PACER: &str = "
sp {propose (state <s> ^io.input-link.my-location.<way>.content <> wall)
--> (<s> ^operator <o> + =) (<o> ^name go ^way <way>)}
sp {apply (state <s> ^operator.way <way> ^io.output-link <out>) --> (<out> ^move.direction <way>)}
sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^move <m>) (<m> ^status)
--> (<out> ^move <m> -)}";
const ENDLESS_COUNTER: &str = "
sp {begin (state <s> ^superstate nil -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 1)}
sp {add (state <s> ^count <n>) --> (<s> ^operator.name add)}
sp {apply*add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}";
const THINKER: &str = "soar wait-snc on
sp {ponder (state <s> ^io.input-link.eater.name nobody) --> (<s> ^operator.name ponder)}";

struct TestLab {
    url: String,
    folder: TempDir,
}

impl TestLab {
    /// A game that never ends, at full speed, with these rules in `agent.soar` playing red.
    fn with(rules: &str) -> Self {
        Self::within(Limits::default(), rules)
    }

    fn within(limits: Limits, rules: &str) -> Self {
        let mut setup = Setup::default();
        setup.rules.ending = Ending::NEVER;
        let lab = Self::open_within::<Eaters>(limits, setup, rules, 1);
        lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": true}));
        lab
    }

    fn open<G: LabSupport>(setup: G::Setup, rules: &str, think: u32) -> Self {
        Self::open_within::<G>(Limits::default(), setup, rules, think)
    }

    fn open_within<G: LabSupport>(
        limits: Limits,
        setup: G::Setup,
        rules: &str,
        think: u32,
    ) -> Self {
        // The worker is this test program again, which gets as far as here in one of its tests.
        let arguments = ["--exact", "a_step_is_a_decision", "as-worker"];
        if std::env::args().any(|argument| argument == arguments[2]) {
            let served = eaters_lab::serve(&eaters_sandbox::Parent::connect().unwrap());
            if let Err(error) = &served {
                // The server reads a worker's last words, and `eprintln!` would be captured here.
                std::io::stderr().write_all(format!("{error}\n").as_bytes()).unwrap();
            }
            std::process::exit(served.is_err().into());
        }
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("agent.soar"), rules).unwrap();
        let worker = Program::new(std::env::current_exe().unwrap(), arguments);
        let mut player = Player::soar(folder.path().join("agent.soar"));
        player.label = "agent.soar".to_owned();
        let config = LabConfig {
            worker,
            setup: AnySetup::new::<G>(setup),
            map: String::new(),
            seed: Seed(1),
            players: vec![player],
            roster: Roster::new(GameName::of::<G>()),
            folders: vec![folder.path().to_owned()],
            soar: Library::find().unwrap().path().to_owned(),
            limits,
            port: 0,
            debugger: None,
            case: None,
            think,
        };
        let lab = Lab::open(config).unwrap();
        let url = lab.page().url();
        thread::spawn(move || lab.serve());
        let lab = Self { url, folder };

        lab.wait_until(|view| view["conditions"][0].is_object());
        lab
    }

    fn request(&self, method: &str, route: &str, body: &str) -> Result<String, String> {
        let (host, path) = self.url["http://".len()..].split_once('/').unwrap();
        let mut stream = TcpStream::connect(host).unwrap();
        let headers = format!(
            "Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(stream, "{method} /{path}{route} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        if head.contains(" 200 OK") { Ok(body.to_owned()) } else { Err(body.to_owned()) }
    }

    fn try_call(&self, call: Value) -> Result<Value, String> {
        Ok(self.request("POST", "call", &call.to_string())?.parse().unwrap())
    }

    fn call(&self, call: Value) -> Value {
        self.try_call(call).unwrap()
    }

    fn press(&self, button: &str) {
        self.call(json!({"call": button}));
    }

    fn add(&self, player: Value) {
        self.call(json!({"call": "new", "player": player, "entrant": {}, "seat": 0}));
    }

    fn name(&self) -> Value {
        self.view()["conditions"][0]["name"].clone()
    }

    fn execute(&self, line: &str) {
        self.call(json!({"call": "execute", "name": self.name(), "line": line}));
    }

    fn save(&self, file: &str, text: &str) {
        fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn look(&self, at: Value, turn: Option<u64>) -> Result<Value, String> {
        self.try_call(json!({"call": "look", "name": self.name(), "at": at, "turn": turn}))
    }

    fn condition(&self) -> Value {
        self.view()["conditions"][0].clone()
    }

    fn view(&self) -> Value {
        self.call(json!({"call": "view"}))
    }

    fn turn(&self) -> u64 {
        self.view()["last"].as_u64().unwrap()
    }

    fn trace(&self, search: &str) -> String {
        let call = json!({"call": "trace", "name": self.name(), "search": search, "lines": 500});
        let excerpt = self.call(call);
        let passages = excerpt["passages"].as_array().unwrap().iter();
        passages.map(|passage| passage["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    fn wait_until(&self, holds: impl Fn(&Value) -> bool) {
        for _ in 0..12_000 {
            if holds(&self.view()) {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("it never came to pass: {}", self.view());
    }

    /// The worker says that a run has stopped before it reports why, but both before this answer.
    fn wait_for_report(&self) {
        self.look(json!({"pane": "breakpoints"}), None).unwrap();
    }

    fn go_back(&self, turn: u64) {
        self.call(json!({"call": "go-back", "gameId": self.view()["gameId"], "turn": turn}));
    }

    fn run_a_while(&self) {
        self.press("run");
        self.wait_for_more_turns();
        self.press("stop");
        self.wait_until(|view| view["running"] == false);
        self.wait_for_report();
    }

    fn wait_for_more_turns(&self) {
        let turn = self.turn();
        self.wait_until(|view| view["running"] == true && view["last"].as_u64() > Some(turn + 2));
    }
}

#[test]
fn a_step_is_a_decision() {
    let lab = TestLab::with(PACER);
    for turn in 0..3 {
        lab.press("step");
        assert_eq!((lab.turn(), &lab.view()["running"]), (turn, &json!(false)));
    }
    assert_eq!(lab.trace("(go)").lines().count(), 3);
}

#[test]
fn run_outlasts_commands_and_joins_until_stop() {
    let lab = TestLab::with(PACER);
    lab.press("run");
    lab.wait_for_more_turns();
    lab.execute("watch 0");
    assert_eq!(lab.view()["conditions"][0]["watchLevel"], 0);
    lab.add(json!({"named": "greedy"}));
    lab.wait_for_more_turns();
    lab.press("stop");
    lab.wait_until(|view| view["running"] == false);

    let replay = lab.request("GET", "replay.jsonl", "").unwrap();
    let mut playback = Playback::open(replay.as_bytes()).unwrap();
    while playback.next_entry().unwrap().is_some() {}
    assert_eq!(playback.players(), ["agent.soar", "greedy"]);
    assert_eq!(u64::from(playback.game().turn()), lab.turn());
}

#[test]
fn a_typed_run_replaces_the_labs_and_can_be_stopped() {
    let lab = TestLab::with(PACER);
    lab.press("run");
    lab.wait_for_more_turns();
    lab.execute("run 3");
    assert_eq!(lab.view()["running"], false);
    thread::scope(|scope| {
        scope.spawn(|| lab.execute("run 2000000000"));
        lab.wait_for_more_turns();
        lab.press("stop");
    });
    assert_eq!(lab.view()["running"], false);
}

#[test]
fn a_run_waits_for_a_humans_key() {
    let lab = TestLab::with(PACER);
    lab.add(json!("human"));
    lab.press("run");
    assert_eq!((&lab.view()["awaited"], lab.turn()), (&json!("blue"), 0));
    for turn in 1..=2 {
        lab.call(json!({"call": "press", "action": "."}));
        lab.wait_until(|view| view["last"] == turn && view["awaited"] == "blue");
    }
    lab.press("stop");
    lab.wait_until(|view| view["running"] == false && view["awaited"].is_null());
    lab.call(json!({"call": "press", "action": "."}));
    lab.wait_until(|view| view["last"] == 3 && view["running"] == false);
}

#[test]
fn a_silent_agent_is_stalled_only_twenty_turns_after_each_load() {
    let lab = TestLab::with(THINKER);
    let status = || lab.view()["conditions"][0]["status"].clone();
    lab.execute("run 20");
    assert_eq!((lab.turn(), status()), (19, json!("playing")));
    lab.press("step");
    assert_eq!(status(), "stalled");
    lab.call(json!({"call": "reload", "name": "red"}));
    assert_eq!(status(), "playing");
}

#[test]
fn a_saved_file_is_reloaded_and_its_error_reported() {
    let lab = TestLab::with(PACER);
    let save = |rules: &str| lab.save("agent.soar", rules);
    save("\nsp {broken (state <s>");
    let error = |view: &Value| view["conditions"][0]["loadError"].as_str().map(str::to_owned);
    lab.wait_until(|view| error(view).is_some_and(|error| error.contains("reload: agent.soar:2")));
    save(THINKER);
    lab.wait_until(|view| error(view).is_none());
    assert_eq!(lab.trace("Reloaded"), "Reloaded 1 rule.");
}

#[test]
fn the_panes_look_into_the_agent() {
    let lab = TestLab::with(PACER);
    let look = |at: Value| lab.call(json!({"call": "look", "name": "red", "at": at}));
    lab.execute("watch 3");
    lab.execute("run 2");
    assert_eq!(lab.view()["conditions"][0]["watchLevel"], 3);
    let rows = look(json!({"pane": "memory", "root": "i3", "open": []}))["rows"].clone();
    assert_eq!((&rows[0]["attribute"], &rows[0]["changed"]), (&json!("move"), &json!(true)));
    let operators = look(json!({"pane": "operators"}));
    assert!(operators["goals"][0]["operator"].as_str().unwrap().ends_with(" go"));
    assert_eq!(look(json!({"pane": "matches", "rule": "apply"}))["complete"], 1);
}

#[test]
fn a_reset_keeps_the_players_and_a_refused_call_changes_nothing() {
    let lab = TestLab::with(PACER);
    lab.execute("run 4");
    let refusal = lab.try_call(json!({"call": "reset", "seed": "x"})).unwrap_err();
    assert_eq!((&*refusal, lab.turn()), ("`x` is not a seed: give a whole number.", 3));
    lab.call(json!({"call": "reset", "seed": "7"}));
    assert_eq!((&lab.view()["seed"], lab.turn(), lab.name()), (&json!("7"), 0, json!("red")));
    lab.call(json!({"call": "destroy", "name": "red"}));
    assert!(lab.try_call(json!({"call": "run"})).unwrap_err().contains("nobody to play"));
}

#[test]
fn with_time_to_think_a_turn_waits_for_output() {
    let lab = TestLab::open::<Eaters>(Setup::default(), THINKER, 10);
    lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": true}));
    lab.execute("run 25");
    assert_eq!((lab.turn(), &lab.view()["conditions"][0]["decisions"]), (2, &json!(25)));
}

#[test]
fn with_no_game_an_agent_that_does_not_load_leaves_an_empty_one_to_type_at() {
    let lab = TestLab::open::<NoGame>(Default::default(), "sp {broken", 1);
    assert!(lab.condition()["loadError"].as_str().unwrap().contains("did not load: agent.soar:1"));
    lab.execute("sp {stop (state <s> ^superstate nil -^impase) --> (halt)}");
    assert!(lab.trace("impase").contains("Did you mean ^impasse?"));
    lab.press("run");
    lab.wait_until(|view| view["ending"]["reason"] == "halted");
    lab.execute("init-soar");
    assert!(lab.view()["ending"].is_null());
}

#[test]
fn a_saved_test_comes_with_the_command_that_runs_it() {
    let lab = TestLab::with(PACER);
    lab.execute("run 3");
    let game = &lab.view()["gameId"];
    let position = lab.call(json!({"call": "position", "gameId": game, "turn": 1, "name": "red"}));
    let saved = lab.call(json!({
        "call": "save-test", "file": "my $tests", "name": "a", "position": position, "turns": 1,
        "expect": {"min_score": 1},
    }));
    assert_eq!(saved["command"], r#"eaters test my" $"tests.toml --agent agent.soar"#);
    let scenario = fs::read_to_string(lab.folder.path().join("my $tests.toml")).unwrap();
    assert!(scenario.contains("board = "));
}

#[test]
fn a_line_that_must_wait_for_a_run_is_executed_once() {
    for line in ["wm add s1 ^mark *; step", "alias go run 1; wm add s1 ^mark *; go"] {
        let lab = TestLab::with(PACER);
        lab.call(json!({"call": "set", "pace": 100, "reloadOnSave": true}));
        thread::scope(|scope| {
            scope.spawn(|| lab.execute("run 12"));
            lab.wait_until(|view| view["last"].as_u64() > Some(1));
            lab.execute(line);
        });
        let state = lab.look(json!({"pane": "memory", "root": "S1", "open": []}), None).unwrap();
        let rows = state["rows"].as_array().unwrap();
        assert_eq!(rows.iter().filter(|row| row["attribute"] == "mark").count(), 1, "{line}");
        assert_eq!(lab.turn(), 12);
    }
}

#[test]
fn a_reset_after_a_step_is_not_taken_for_an_agents_own_init() {
    let lab = TestLab::with(PACER);
    lab.add(json!({"file": "agent.soar"}));
    lab.press("step");
    lab.call(json!({"call": "reset", "seed": "2"}));
    lab.execute("run 3");
    assert_eq!((lab.turn(), &lab.view()["death"]), (2, &Value::Null));
}
