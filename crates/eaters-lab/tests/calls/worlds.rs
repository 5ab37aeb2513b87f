//! A world that is a program, here a shell script.

use eaters_game::GameSetup;
use eaters_world::World;

use super::*;

/// It counts turns and calls. From turn 3 on it shows the file `mood` too, and it obeys `trouble`.
const WORLD: &str = r#"echo started >> starts
while read -r line; do
  case "$line" in
    *reset*) n=0; calls=0;;
    *call*) calls=$((calls + 1)); echo "{\"result\": \"call$calls\"}"; continue;;
    *) n=$((n + 1));;
  esac
  mood=; [ $n -ge 3 ] && mood=$(cat mood)
  [ -e trouble ] && echo broken >&2 && exit 1
  echo "{\"input\": {\"count\": $n}, \"score\": $n.5, \"picture\": \"at $n $mood\"}"
done"#;
const CALLER: &str = "
sp {propose (state <s> ^io.input-link.count <n>) --> (<s> ^operator <o> +) (<o> ^name wait ^n <n>)}
sp {ask (state <s> ^io.input-link.count <n>) --> (<s> ^heard (exec next <n>))}";

struct WorldLab {
    lab: TestLab,
    home: TempDir,
}

impl WorldLab {
    /// A lab that has played five turns.
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("world.sh"), WORLD).unwrap();
        fs::write(home.path().join("mood"), "calm").unwrap();
        let setup = eaters_world::Setup::named("cmd:sh world.sh", home.path()).unwrap();
        let this = Self { lab: TestLab::open::<World>(setup, CALLER, 1), home };
        this.step_to(5);
        this
    }

    fn step_to(&self, turn: u64) {
        while self.lab.turn() < turn {
            self.lab.press("step");
        }
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.home.path().join(file), text).unwrap();
    }

    fn starts(&self) -> usize {
        fs::read_to_string(self.home.path().join("starts")).unwrap().lines().count()
    }

    fn picture(&self, turn: Option<u64>) -> Value {
        self.lab.call(json!({"call": "view", "turn": turn}))["frame"]["picture"]["text"].clone()
    }

    fn memory(&self, turn: u64) -> String {
        let query = json!({"pane": "memory", "root": "S1", "open": []});
        self.lab.look(query, Some(turn)).unwrap().to_string()
    }
}

#[test]
fn looking_back_needs_no_program_and_a_rewind_brings_one_to_that_turn() {
    let world = WorldLab::new();
    assert_eq!(world.picture(Some(2)), "at 2 \n");
    assert!(world.memory(2).contains("call3"));
    assert_eq!(world.starts(), 1);

    world.lab.go_back(2);
    world.step_to(4);
    assert_eq!((world.picture(None), world.starts()), (json!("at 4 calm\n"), 2));
    assert!(world.memory(3).contains("call4"));
    let view = world.lab.view();
    assert_eq!(
        (&view["notice"], &view["frame"]["players"][0]["score"]),
        (&json!(null), &json!(4.5))
    );
}

#[test]
fn a_world_that_answers_differently_is_found_out_before_or_after_the_rewind() {
    let world = WorldLab::new();
    world.write("mood", "wild");
    let call = json!({"call": "go-back", "gameId": world.lab.view()["gameId"], "turn": 4});
    let refusal = world.lab.try_call(call).unwrap_err();
    assert!(refusal.contains("answered differently on turn 3"), "{refusal}");
    assert!(refusal.contains("calm") && refusal.contains("wild"), "{refusal}");
    assert_eq!(world.picture(None), "at 5 calm\n");

    world.lab.go_back(1);
    world.step_to(2);
    assert_eq!(world.lab.view()["notice"], json!(null));
    world.step_to(3);
    let notice = world.lab.view()["notice"].to_string();
    assert!(notice.contains("answered differently on turn 3"), "{notice}");
}

#[test]
fn a_failure_ends_the_game_and_reset_starts_the_edited_program() {
    let world = WorldLab::new();
    world.write("trouble", "");
    world.step_to(6);
    let view = world.lab.view();
    assert_eq!(view["ending"]["reason"], "world-failed");
    assert_eq!(view["conditions"][0]["status"], "playing");
    let failure = view["failure"].to_string();
    assert!(failure.contains("failed on turn 6") && failure.contains("broken"), "{failure}");

    world.write("world.sh", &WORLD.replace("trouble", "nothing").replace("at $n", "now $n"));
    world.lab.call(json!({"call": "reset", "seed": "1"}));
    world.step_to(2);
    world.lab.go_back(1);
    assert_eq!(world.picture(None), "now 1 \n");
}
