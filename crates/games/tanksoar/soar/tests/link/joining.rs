//! What the recorded games do not show: mistakes in words, `init-soar`, and tanks that come and go.

use serde_json::{Value, json};
use tanksoar_engine::{Color, Newcomer, Rules, Seed, World};

use crate::puppet::Stage;

fn lone_tank() -> Stage {
    let map = "#########\n#>..#ehm#\n#...#mm##\n#########".parse().unwrap();
    let mut world = World::new(&map, Rules::default(), Seed(0)).unwrap();
    world.add_tank(Newcomer::default()).unwrap();
    Stage::new(world)
}

fn fresh(stage: &Stage) -> Value {
    let fresh = stage.puppets[0].input.iter().filter(|element| element[3] == 1);
    let mut names: Vec<_> = fresh.map(|element| element[1].as_str().unwrap()).collect();
    names.sort();
    json!(names)
}

#[test]
fn a_tank_that_comes_or_goes_blinks_nothing_else() {
    let mut stage = lone_tank();
    let actions = stage.decide(&["(<out> ^move.direction backward)"]);
    stage.world.step(&actions);
    stage.look();

    let newcomer = Newcomer { position: Some([3, 2].into()), ..Newcomer::default() };
    stage.world.add_tank(newcomer).unwrap();
    stage.decide(&[""]);
    stage.look();
    assert_eq!(fresh(&stage), json!(["blue", "clock", "color", "distance", "random"]));

    stage.world.remove_tank(Color::Blue);
    stage.decide(&[""]);
    stage.look();
    assert!(stage.puppets[0].input.iter().all(|element| element[1] != "blue"));
}

#[test]
fn the_link_is_whole_again_after_an_init() {
    let mut stage = lone_tank();
    stage.puppets[0].agent.init().unwrap();
    stage.look();
    assert_eq!(stage.puppets[0].input.len(), 37);
}

#[test]
fn each_mistake_says_what_came_of_it() {
    let mut stage = lone_tank();
    for (output, message) in [
        ("^jump.direction left", "^jump is not a command, so it got ^status error"),
        ("^move left", "^move left was ignored"),
        ("^radar.power 3", "^radar has no ^switch"),
        ("^move.direction north", "^move.direction north got ^status error"),
        ("^radar-power.setting |0x-1|", "^radar-power.setting 0x-1 got ^status error"),
        (
            "^rotate.direction |LEFT|",
            "^rotate.direction LEFT got ^status complete but did not turn",
        ),
        ("^shields.switch up", "^shields.switch up got ^status complete and counted as off"),
        ("^fire.weapon missile ^fire.weapon missile", "a second ^fire in one turn"),
        ("^move.direction left ^rotate.direction left", "a ^move in the same turn as a ^rotate"),
    ] {
        stage.decide(&[format!("(<out> {output})")]);
        stage.look();
        let [mistake] = &stage.puppets[0].mistakes[..] else { panic!("{output}") };
        assert!(mistake.to_string().starts_with(message), "{mistake}");
    }
}
