//! The board, the sensors, the trace, the inspector and the status show one moment.

use eaters_arena::{AnyAction, AnySetup, GameName, Match, Options, replay::Entry};
use eaters_engine::Stream;
use eaters_game::GameSetup;
use pacs_soar::Pacs;
use tanksoar_soar::TankSoar;

use super::*;

const TURNS: u64 = 9;

/// It takes two decisions over each turn that `^clock` counts, and gives `command` in the second.
fn two_step(clock: &str, test: &str, command: &str) -> String {
    format!(
        "sp {{aim (state <s> ^io.input-link.{clock} <c> -^aimed <c>)
         --> (<s> ^operator <o>) (<o> ^name aim ^at <c>)}}
         sp {{apply*aim (state <s> ^operator <o>) (<o> ^name aim ^at <c>) --> (<s> ^aimed <c>)}}
         sp {{act (state <s> ^io.input-link.{clock} <c> ^aimed <c>) --> (<s> ^operator.name act)}}
         sp {{apply*act (state <s> ^operator.name act ^io.output-link <out> {test})
         --> (write (crlf) acting) (<out> {command})}}"
    )
}

/// One way of filling a lab.
#[derive(Clone, Copy, Debug, PartialEq)]
enum World {
    Eaters,
    ThinkingEaters,
    TankSoar,
    Pacs,
    None,
}

impl World {
    /// Opens a lab of so many Soar agents, whose game ends after `turns`.
    fn open(self, agents: usize, turns: u64) -> TestLab {
        fn open<G: LabSupport>(rules: &str, think: u32, turns: u64) -> TestLab {
            let mut setup = G::Setup::default();
            setup.limit_turns(Some(turns as u32));
            TestLab::open::<G>(setup, &format!("watch 4\n{rules}"), think)
        }
        let lab = match self {
            Self::Eaters => open::<Eaters>(PACER, 1, turns),
            Self::ThinkingEaters => open::<Eaters>(PACER, 5, turns),
            Self::TankSoar => {
                open::<TankSoar>(&two_step("clock", "", "^rotate.direction left"), 1, turns)
            }
            Self::Pacs => {
                let rules = two_step("turn", "^io.input-link.pac.id <id>", "^wait.id <id>");
                open::<Pacs>(&format!("soar wait-snc on\n{rules}"), 1, turns)
            }
            Self::None => open::<NoGame>(ENDLESS_COUNTER, 1, turns),
        };
        lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": false}));
        for _ in 1..agents {
            lab.add(json!({"file": "agent.soar"}));
        }
        if self == Self::Pacs && agents == 1 {
            lab.add(json!({"named": "greedy"}));
        }
        lab
    }

    /// The paths of some constants on the input link that change as the game goes on, or as players come.
    fn changing_input(self) -> &'static [&'static str] {
        match self {
            Self::Eaters | Self::ThinkingEaters => &["eater.x", "eater.y", "eater.score"],
            Self::TankSoar => &["x", "y", "clock", "smell.color"],
            Self::Pacs => &["turn"],
            Self::None => &[],
        }
    }

    fn has_open_seats(self) -> bool {
        !matches!(self, Self::Pacs | Self::None)
    }
}

const LABS: [(World, usize); 8] = [
    (World::None, 1),
    (World::Eaters, 1),
    (World::Eaters, 2),
    (World::ThinkingEaters, 2),
    (World::TankSoar, 1),
    (World::TankSoar, 2),
    (World::Pacs, 1),
    (World::Pacs, 2),
];

/// All that the page would show of one Soar agent.
#[derive(Debug, PartialEq)]
struct Screen {
    board: Value,
    senses: Value,
    condition: Value,
    /// The path and value of each row of working memory.
    memory: Vec<(String, String)>,
    goals: Value,
    /// The lines that Soar has printed.
    trace: Vec<String>,
}

impl Screen {
    /// The screen of each Soar agent, at an earlier turn or else now.
    fn all(lab: &TestLab, turn: Option<u64>) -> Vec<Self> {
        if let Some(turn) = turn {
            lab.call(json!({"call": "visit", "turn": turn}));
        }
        let view = lab.call(json!({"call": "view", "turn": turn}));
        let conditions = view["conditions"].as_array().unwrap();
        assert_eq!(conditions.len(), view["frame"]["players"].as_array().unwrap().len());
        let seats = (0..conditions.len()).filter(|&seat| conditions[seat]["kind"] == "soar");
        seats.map(|seat| Self::of(lab, seat, turn)).collect()
    }

    fn of(lab: &TestLab, seat: usize, turn: Option<u64>) -> Self {
        let view = lab.call(json!({"call": "view", "turn": turn, "believer": seat}));
        let condition = view["conditions"][seat].clone();
        let name = &condition["name"];
        let look = |at| lab.call(json!({"call": "look", "name": name, "at": at, "turn": turn}));
        let open = [".io", ".io.input-link", ".io.input-link.eater", ".io.input-link.smell"];
        let tree = look(json!({"pane": "memory", "root": "S1", "open": open}));
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let rows = tree["rows"].as_array().unwrap().iter();

        let query =
            json!({"call": "trace", "name": name, "turn": turn, "search": "", "lines": 5000});
        let excerpt = lab.call(query);
        let passages = excerpt["passages"].as_array().unwrap().iter();
        let printed = passages.filter(|passage| passage["origin"] == "soar");
        let lines = printed.flat_map(|passage| passage["text"].as_str().unwrap().lines());
        Self {
            board: view["frame"].clone(),
            senses: view["belief"].clone(),
            memory: rows.map(|row| (text(&row["path"]), text(&row["value"]))).collect(),
            goals: look(json!({"pane": "operators"}))["goals"].clone(),
            trace: lines.map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect(),
            condition,
        }
    }

    fn input(&self, path: &str) -> &str {
        let path = format!(".io.input-link.{path}");
        self.memory.iter().find(|(other, _)| *other == path).map_or("", |(_, value)| value)
    }

    /// Holds a typed `print`, a typed `matches` and the Matches tab to the input that Memory shows.
    fn assert_commands_agree(&self, lab: &TestLab, world: World, context: &str) {
        let name = &self.condition["name"];
        let path_and_value = |path: &&str| format!("^{path} {} ", self.input(path));
        let tests: String = world.changing_input().iter().map(path_and_value).collect();
        let probe = format!(
            "sp {{probe (state <s> ^io.input-link <in>) (<in> {tests}) --> (<s> ^probed yes)}}"
        );
        let line = format!("print i2 -d 2\n{probe}\nmatches probe");
        lab.call(json!({"call": "execute", "name": name, "line": line}));
        let trace = lab.call(json!({"call": "trace", "name": name, "search": "", "lines": 200}));
        let mut passages = trace["passages"].as_array().unwrap().iter();
        let answer = passages.rfind(|passage| passage["origin"] == "answer").unwrap();
        let answer = answer["text"].as_str().unwrap().replace([')', '\n'], " ");
        // The conditions that `matches` lists have the same words.
        let printed = answer.split("(state <s>").next().unwrap();
        for path in world.changing_input() {
            let element = format!("^{} {} ", path.rsplit('.').next().unwrap(), self.input(path));
            assert!(printed.contains(&element), "{context}: {element} in {printed}");
        }
        assert!(answer.contains(" 1 complete matches"), "{context}: {answer}");

        let at = json!({"pane": "matches", "rule": "probe"});
        let matches = lab.call(json!({"call": "look", "name": name, "at": at}));
        let shown = (&matches["rule"], &matches["complete"]);
        assert_eq!(shown, (&json!("probe"), &json!(1)), "{context}");
        lab.call(json!({"call": "execute", "name": name, "line": "excise probe"}));
    }

    /// The number of the trace's last decision, and what was decided.
    fn last_decision(&self) -> Option<(u64, &str)> {
        self.trace.iter().rev().find_map(|line| {
            let (number, decided) = line.split_once(':')?;
            Some((number.parse().ok()?, decided.trim()))
        })
    }

    fn assert_is_one_moment(&self, world: World, context: &str) {
        let turn = self.board["turn"].as_u64().unwrap();
        let context = format!("{context}, turn {turn}, {}", self.condition["name"]);
        let decisions = self.condition["decisions"].as_u64().unwrap();
        assert_eq!(self.last_decision().map_or(0, |(number, _)| number), decisions, "{context}");
        let goal = self.goals.as_array().unwrap().last().unwrap();
        if let Some((id, name)) = goal["operator"].as_str().and_then(|text| text.split_once(' ')) {
            let selection = self.trace.iter().rfind(|line| line.contains("O: O")).unwrap();
            assert!(selection.ends_with(&format!("O: {id} ({name})")), "{context}: {selection}");
        }

        let players = self.board["players"].as_array().unwrap();
        let seat = players.iter().position(|player| player["name"] == self.condition["name"]);
        let place = |x: &str, y: &str| {
            let path = self.board["pieces"][seat.unwrap()]["path"].as_array().unwrap();
            let on_link = format!("[{},{}]", self.input(x), self.input(y));
            assert_eq!(on_link, path.last().unwrap().to_string(), "{context}");
        };
        match world {
            World::Eaters | World::ThinkingEaters => {
                place("eater.x", "eater.y");
                let score = players[seat.unwrap()]["score"].to_string();
                assert_eq!(self.input("eater.score"), score, "{context}");
            }
            World::TankSoar => {
                place("x", "y");
                assert_eq!(self.input("clock"), turn.to_string(), "{context}");
                let smell = match self.input("smell.color") {
                    "none" => "smells nobody".to_owned(),
                    color => format!("smells {color} at {}", self.input("smell.distance")),
                };
                assert_eq!(self.senses["facts"][1], smell, "{context}");
            }
            World::Pacs => assert_eq!(self.input("turn"), (turn + 1).to_string(), "{context}"),
            World::None => assert_eq!(decisions, turn, "{context}"),
        }
    }
}

#[test]
fn every_pause_and_every_earlier_turn_of_a_random_session_is_one_moment() {
    for (seed, (world, agents)) in (0..).zip(LABS) {
        let lab = world.open(agents, 150);
        let mut dice = Seed(seed).dice(Stream::Starts);
        let mut context = format!("{agents} of {world:?}");
        let check = |turn, context: &str| {
            for screen in Screen::all(&lab, turn) {
                screen.assert_is_one_moment(world, context);
                if turn.is_none() && world != World::None {
                    screen.assert_commands_agree(&lab, world, context);
                }
            }
        };
        check(None, &context);
        for _ in 0..10 {
            let players = lab.view()["conditions"].as_array().unwrap().clone();
            let deeds =
                ["step", "run 5", "run 2 --phase", "Run", "back", "new", "destroy", "reset"];
            let deed = dice.pick(&deeds).unwrap();
            match deed {
                "step" => lab.press("step"),
                "reset" => drop(lab.call(json!({"call": "reset", "seed": "5"}))),
                "Run" => {
                    lab.call(json!({"call": "set", "pace": 20, "reloadOnSave": false}));
                    lab.run_a_while();
                    lab.call(json!({"call": "set", "pace": 0, "reloadOnSave": false}));
                }
                "back" => lab.go_back(lab.turn().saturating_sub(2)),
                "new" if world.has_open_seats() => lab.add(json!({"file": "agent.soar"})),
                "destroy" if world.has_open_seats() && players.len() > 1 => {
                    lab.call(json!({"call": "destroy", "name": players[1]["name"]}));
                }
                "new" | "destroy" => continue,
                line => lab.execute(line),
            }
            context += &format!(", {deed}");
            check(None, &context);
        }
        lab.execute("run 9");
        for back in [1, 2, 5] {
            check(Some(lab.turn().saturating_sub(back)), &context);
        }
    }
}

#[test]
fn a_turn_that_a_run_went_past_is_shown_as_if_it_had_been_stepped_to() {
    for (world, agents) in LABS {
        let stepped = world.open(agents, TURNS);
        let mut screens = std::collections::BTreeMap::new();
        while stepped.turn() < TURNS {
            screens.insert(stepped.turn(), Screen::all(&stepped, None));
            stepped.press("step");
        }
        let run = world.open(agents, TURNS);
        run.press("run");
        run.wait_until(|view| view["last"] == TURNS && view["running"] == false);
        run.wait_for_report();
        assert_eq!(Screen::all(&run, None), Screen::all(&stepped, None), "{agents} of {world:?}");
        for turn in [1, 5] {
            assert_eq!(Screen::all(&run, Some(turn)), screens[&turn], "{agents} of {world:?}");
        }
    }
}

#[test]
fn with_no_game_the_turn_is_soars_count_of_decisions() {
    let lab = World::None.open(1, 100);
    lab.execute("run 12");
    assert_eq!(lab.turn(), 12);
    for turn in [0, 1, 11] {
        let screens = Screen::all(&lab, Some(turn));
        assert_eq!(screens[0].condition["decisions"], turn);
        screens[0].assert_is_one_moment(World::None, "run 12");
    }
}

/// Its choices hang on the order in which its rules come to match, and so on how its input arrives.
const GAMBLER: &str = "
sp {walk (state <s> ^io.input-link.my-location.<way>.content <> wall)
--> (<s> ^operator <o> + =) (<o> ^name go ^way <way>)}
sp {gamble (state <s> ^io.input-link.random)
--> (<s> ^operator <o> + =) (<o> ^name go ^way north)}
sp {apply (state <s> ^operator.way <way> ^io.output-link <out>) --> (<out> ^move.direction <way>)}
sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^move <m>) (<m> ^status)
--> (<out> ^move <m> -)}";

fn as_json(actions: &[AnyAction]) -> Value {
    actions.iter().map(|action| json!(action.stored(GameName::Eaters))).collect()
}

/// The actions of the turns in the lab's replay.
fn turns_played(lab: &TestLab) -> Vec<Value> {
    let replay = lab.request("GET", "replay.jsonl", "").unwrap();
    let mut playback = Playback::open(replay.as_bytes()).unwrap();
    let mut turns = Vec::new();
    while let Some(entry) = playback.next_entry().unwrap() {
        if let Entry::Turn(actions) = entry {
            turns.push(as_json(&actions));
        }
    }
    turns
}

#[test]
fn input_that_is_shown_before_the_first_turn_leaves_the_game_as_it_is_outside_the_lab() {
    for agents in 1..=3 {
        let lab = TestLab::with(GAMBLER);
        let file = lab.folder.path().join("agent.soar");
        for _ in 1..agents {
            lab.add(json!({"file": "agent.soar"}));
        }
        lab.execute("run 13");
        let mut game =
            Match::new(&AnySetup::usual(GameName::Eaters), Seed(1), Options::default()).unwrap();
        for _ in 0..agents {
            game.join(Player::soar(&file)).unwrap();
        }
        let mut turns = Vec::new();
        game.play_while(&mut |game| {
            turns.push(as_json(game.last_actions()));
            turns.len() < 12
        })
        .unwrap();
        assert_eq!(turns_played(&lab), turns, "{agents} agents");
    }
}

#[test]
fn the_start_an_init_a_newcomer_and_a_departure_are_on_the_input_link_at_once() {
    for (world, agents) in [(World::Eaters, 1), (World::TankSoar, 1)] {
        let lab = world.open(agents, 100);
        let check = |deed: &str| {
            for screen in Screen::all(&lab, None) {
                let context = format!("{agents} of {world:?}, after {deed}");
                screen.assert_is_one_moment(world, &context);
                screen.assert_commands_agree(&lab, world, &context);
            }
        };
        lab.execute("init-soar");
        check("an init");
        // The second newcomer comes in the middle of a game.
        for _ in 0..2 {
            lab.add(json!({"file": "agent.soar"}));
            check("New");
            lab.call(json!({"call": "destroy", "name": lab.view()["conditions"][1]["name"]}));
            check("Destroy");
            lab.execute("run 3");
        }
    }
}

#[test]
fn a_newcomer_does_not_cost_an_eater_the_move_that_it_has_chosen() {
    let only_gambles = format!("{GAMBLER}\nexcise walk");
    let lab = TestLab::with(&only_gambles);
    lab.execute("run 2");
    lab.add(json!({"named": "greedy"}));
    lab.press("step");
    let turns = turns_played(&lab);
    assert_eq!((turns.len(), &turns[1][0]), (2, &turns[0][0]));
}

#[test]
fn an_agent_that_is_told_to_stop_before_its_input_has_no_status_yet() {
    let lab = TestLab::with(PACER);
    lab.execute("soar stop-phase input; step");
    lab.execute("print -d 2 i3");
    assert_eq!((lab.trace("^direction").lines().count(), &*lab.trace("^status")), (1, ""));
}

#[test]
fn a_rule_that_interrupts_on_matching_the_first_input_is_named() {
    let lab =
        TestLab::with("sp {look :interrupt (state <s> ^io.input-link.eater) --> (<s> ^seen yes)}");
    lab.wait_for_report();
    assert_eq!(lab.view()["notice"], "red interrupted the run, in the rule look (agent.soar:1).");
}

#[test]
fn an_earlier_turn_has_none_of_the_later_findings_and_banners() {
    let stalls = "sp {go (state <s> ^superstate nil) --> (<s> ^operator.name go)}";
    let lab = TestLab::with(stalls);
    lab.press("run");
    lab.wait_until(|view| view["conditions"][0]["atDepthLimit"] == true);
    let past = || lab.call(json!({"call": "view", "turn": 3}));
    assert_eq!(past()["conditions"], json!([]));
    lab.call(json!({"call": "visit", "turn": 3}));
    let condition = &past()["conditions"][0];
    assert_eq!(
        (&condition["status"], &condition["atDepthLimit"]),
        (&json!("playing"), &json!(false))
    );
    assert!(!condition["findings"].to_string().contains("Stalled"));
    assert_eq!(past()["present"]["players"][0]["name"], "red");
}
