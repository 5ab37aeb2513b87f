//! Games recorded from Java TankSoar, played again.

use serde_json::{Value, json};
use tanksoar_engine::{Action, Cell, Direction, End, Position, Rotation, Side, View, World};

use crate::recorded::{self, list};

/// The action that the commands with `^status complete` add up to. How a link reads a command is
/// tested with the link, so an odd spelling of the radar's power is taken from its `result`.
fn action(commands: &Value, result: &Value) -> Action {
    let mut action = Action::WAIT;
    for command in list(commands)
        .iter()
        .filter(|command| list(&command["status"]).contains(&json!("complete")))
    {
        let word = |key: &str| command[key].as_str().unwrap_or_default().to_lowercase();
        match word("name").as_str() {
            "move" => {
                action.movement =
                    Side::ALL.into_iter().find(|side| side.name() == word("direction"));
            }
            "rotate" if command["direction"] == "left" => action.rotation = Some(Rotation::Left),
            "rotate" if command["direction"] == "right" => action.rotation = Some(Rotation::Right),
            "rotate" => action.rotation = Some(Rotation::Neither),
            "fire" => action.fire = true,
            "shields" => action.shields = Some(word("switch") == "on"),
            "radar" => action.radar = Some(word("switch") == "on"),
            "radar-power" => {
                let setting = command["setting"].as_i64().or(result["radar_setting"].as_i64());
                action.radar_power = setting.map(|setting| setting.clamp(0, 255) as u8);
            }
            other => panic!("{other} is no command"),
        }
    }
    action
}

fn tank(view: View<'_>) -> Value {
    let (me, facing) = (view.me(), view.me().facing());
    let letters = |holds: &dyn Fn(Side) -> bool| {
        let ways = Direction::ALL.into_iter().filter(|&way| holds(Side::toward(way, facing)));
        ways.map(|way| &way.name()[..1]).collect::<String>()
    };
    json!({
        "x": me.position().x, "y": me.position().y, "facing": facing, "score": me.score(),
        "health": me.health(), "energy": me.energy(), "missiles": me.missiles(),
        "shields": me.has_shields_on(), "radar": me.has_radar_on(),
        "radar_setting": me.radar_setting(), "radar_distance": view.radar_distance(),
        "blocked": letters(&|side| view.is_blocked(side)),
        "incoming": letters(&|side| view.has_incoming(side)),
        "rwaves": letters(&|side| view.has_rwaves(side)),
        "sound": view.sound().map(|side| side.of(facing)), "smell": view.smell(),
        "respawned": (me.last_turn().respawned && view.turn() > 0).then_some(true),
    })
}

fn check_tanks(world: &World, moment: &Value, at: &str) {
    assert_eq!(world.tanks().len(), list(&moment["tanks"]).len());
    for (view, recorded) in world.views().zip(list(&moment["tanks"])) {
        for (key, value) in tank(view).as_object().unwrap() {
            assert_eq!(*value, recorded[key], "{at}: {key} of {}\n{world}", view.me().color());
        }
    }
}

fn sorted(cells: impl Iterator<Item = Position>) -> Vec<[i32; 2]> {
    let mut cells: Vec<_> = cells.map(<[i32; 2]>::from).collect();
    cells.sort();
    cells
}

fn check_turn(world: &World, turn: &Value, at: &str) {
    check_tanks(world, turn, at);
    let flying = world.missiles().iter().map(|missile| {
        let Position { x, y } = missile.position;
        json!({"x": x, "y": y, "direction": missile.direction, "owner": missile.owner, "age": missile.age})
    });
    let hits = world.hits().iter().map(|hit| json!({"tank": hit.tank, "owner": hit.owner}));
    let packs = world.board().cells().filter(|&(_, cell)| cell == Cell::Pack).map(|(at, _)| at);
    let ends = world.ends().map(|end| match end {
        End::WinningScore => json!("winning_score"),
        _ => json!("max_updates"),
    });
    let kills = world.tanks().iter().filter(|tank| tank.last_turn().died).map(|victim| {
        let killers = world.tanks().iter().filter(|tank| tank.has_killed(victim));
        let mut credit: Vec<_> = killers.map(|tank| tank.name()).collect();
        credit.sort();
        json!({"tank": victim.name(), "credit": credit})
    });
    let unordered = |values: &[Value]| {
        let mut values = values.to_vec();
        for credit in values.iter_mut().filter_map(|death| death.get_mut("credit")?.as_array_mut())
        {
            credit.sort_by_key(Value::to_string);
        }
        values.sort_by_key(Value::to_string);
        values
    };
    assert_eq!(flying.collect::<Vec<_>>(), list(&turn["flying"]), "{at}");
    assert_eq!(hits.collect::<Vec<_>>(), list(&turn["hits"]), "{at}");
    assert_eq!(json!(sorted(packs)), turn["packs"], "{at}");
    assert_eq!(json!(sorted(world.explosions().iter().copied())), turn["explosions"], "{at}");
    assert_eq!(unordered(&kills.collect::<Vec<_>>()), unordered(list(&turn["kills"])), "{at}");
    assert_eq!(unordered(&ends.collect::<Vec<_>>()), unordered(list(&turn["ended"])), "{at}");
}

fn actions(turn: &Value) -> Vec<Action> {
    let tanks = list(&turn["output_links"]).iter().zip(list(&turn["tanks"]));
    tanks.map(|(commands, result)| action(commands, result)).collect()
}

#[test]
fn every_recorded_game_plays_again() {
    let (cases, mut turns) = (recorded::cases(), 0);
    for case in &cases {
        let mut world = recorded::start(case);
        check_tanks(&world, case, &format!("{} at the start", case["id"]));
        for turn in list(&case["turns"]) {
            recorded::step(&mut world, &actions(turn), turn);
            check_turn(&world, turn, &format!("{} on turn {}", case["id"], turn["turn"]));
            turns += 1;
        }
    }
    assert_eq!((cases.len(), turns), (102, 2218));
}

#[test]
fn until_chance_has_a_say_no_recorded_draw_is_needed() {
    let mut turns = 0;
    for case in recorded::cases() {
        let mut world = recorded::start(&case);
        let certain =
            case["chance_from_turn"].as_u64().map_or(usize::MAX, |turn| turn as usize - 1);
        for turn in list(&case["turns"]).iter().take(certain) {
            world.step(&actions(turn));
            for (tank, recorded) in world.tanks().iter().zip(list(&turn["tanks"])) {
                let (at, health) = (tank.position(), tank.health());
                let expected = ["x", "y", "health", "score"].map(|key| &recorded[key]);
                assert_eq!(
                    json!([at.x, at.y, health, tank.score()]),
                    json!(expected),
                    "{}",
                    case["id"]
                );
            }
            turns += 1;
        }
    }
    assert!(turns > 500, "{turns}");
}
