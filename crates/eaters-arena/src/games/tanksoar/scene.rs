//! TankSoar, for the board and the gauges in a web page.

use serde_json::{Value, json};
use tanksoar_engine::{
    Action, Board, Cell, Color, Direction, LastTurn, Object, Side, Tank, View, World,
};

use crate::{
    drawing::{Effect, Look, Piece, Role, Scene, Stage, letter},
    game::Game,
};

pub(super) fn stage(board: &Board) -> Stage {
    let look = |cell: Cell, shape, color, label: Option<&str>| {
        (cell.glyph(), Look { shape, color, label: label.map(str::to_owned) })
    };
    let looks = [
        look(Cell::Wall, "wall", "wall", None),
        look(Cell::EnergyCharger, "bolt", "orange", Some("energy charger")),
        look(Cell::HealthCharger, "plus", "green", Some("health charger")),
        look(Cell::Pack, "pack", "teal", Some("missiles")),
    ];
    Stage {
        game: World::NAME,
        width: board.width(),
        height: board.height(),
        looks: looks.into(),
        vision: None,
        legend: Some("A ring is a shield"),
    }
}

pub(super) fn pieces(world: &World, labels: &[String]) -> Scene {
    let role = |(tank, label): (&Tank, &String)| Role {
        name: tank.name().to_owned(),
        label: label.clone(),
        color: tank.color().name(),
        mark: letter(tank.color()),
        score: tank.score(),
        did: if world.turn() == 0 { String::new() } else { action_text(tank.last_turn()) },
        stats: vec![
            ("health", tank.health().into()),
            ("energy", tank.energy().into()),
            ("missiles", tank.missiles().into()),
        ],
        fog: None,
    };
    Scene {
        turn: world.turn(),
        players: world.tanks().iter().zip(labels).map(role).collect(),
        pieces: world.tanks().iter().enumerate().map(piece).collect(),
        effects: effects(world),
        ..Scene::default()
    }
}

fn quarter_turns(direction: Direction) -> u8 {
    (direction as u8 + 3) % 4
}

fn piece((seat, tank): (usize, &Tank)) -> Piece {
    let LastTurn { action, from, reached, bumped, respawned, died, .. } = tank.last_turn();
    // The page shows a collision as a burst and a landing elsewhere, which is what a respawn is.
    let has_vanished = died || respawned && reached != tank.position();
    let mut path = vec![from.into(), reached.into(), tank.position().into()];
    if !has_vanished {
        path.dedup();
    }
    let tags = [
        (has_vanished, "collided"),
        (bumped && action.movement == Some(Side::Forward), "bumped"),
        (tank.has_shields_on(), "shielded"),
    ];
    Piece {
        seat,
        mark: letter(tank.color()),
        path,
        facing: quarter_turns(tank.facing()),
        tags: tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)).collect(),
        unseen: None,
    }
}

fn effects(world: &World) -> Vec<Effect> {
    let beams = world.views().filter(|view| view.radar_distance() > 0).map(|view| {
        let (from, facing) = (view.me().position(), view.me().facing());
        let to = from.toward(facing, view.radar_distance().into());
        Effect { shape: "beam", color: view.me().color().name(), from: from.into(), to: to.into() }
    });
    let missiles = world.missiles().iter().map(|missile| Effect {
        shape: "missile",
        color: missile.owner.map_or("muted", Color::name),
        from: missile.from.into(),
        to: missile.position.into(),
    });
    let explosion = |at: [i32; 2]| Effect { shape: "explosion", color: "orange", from: at, to: at };
    let explosions = world.explosions().iter().map(|&at| explosion(at.into()));
    beams.chain(missiles).chain(explosions).collect()
}

fn action_text(LastTurn { action, bumped, collided, died, respawned, .. }: LastTurn) -> String {
    let events = [
        (bumped, ", hit a wall"),
        (collided, ", collided"),
        (died, ", died"),
        (respawned && !died, ", placed afresh"),
    ];
    let events = events.into_iter().filter(|&(holds, _)| holds);
    events.fold(action.to_string(), |text, (_, event)| text + event)
}

/// What `senses.js` shows. The radar's picture is three rows of cells, with the tank facing east.
pub(super) fn senses(world: &World, view: &View<'_>) -> Value {
    const WIDTH: usize = Action::MAX_POWER as usize + 1;
    let (me, mut cells) = (view.me(), [['?'; WIDTH]; 3]);
    cells[1][0] = view.ground().glyph();
    let mut tanks = vec![json!({"color": me.color(), "mark": letter(me.color()), "at": [0, 1]})];
    for echo in view.radar() {
        let (x, y) = (usize::from(echo.distance), echo.column as usize);
        cells[y][x] = match echo.object {
            Object::Cell(cell) => cell.glyph(),
            Object::Tank(color) => {
                tanks.push(json!({"color": color, "mark": letter(color), "at": [x, y]}));
                Cell::Floor.glyph()
            }
        };
    }
    let sides = |holds: &dyn Fn(Side) -> bool| {
        Vec::from_iter(Side::ALL.into_iter().filter(|&side| holds(side)).map(Side::name))
    };
    let smell = view.smell().map(|(color, distance)| format!("{color} at {distance}"));
    let facts = [
        Some(format!("{}, facing {}", me.position(), me.facing())),
        Some(format!("smells {}", smell.as_deref().unwrap_or("nobody"))),
        Some(format!("shields {}", if me.has_shields_on() { "on" } else { "off" })),
        Some(format!("radar {}", if me.has_radar_on() { "on" } else { "off" })),
        view.ground().is_charger().then(|| "on a charger".to_owned()),
        me.last_turn().respawned.then(|| "resurrected".to_owned()),
    ];
    let rules = world.rules();
    json!({
        "facts": Vec::from_iter(facts.into_iter().flatten()),
        "gauges": [
            ["health", me.health(), rules.max_health],
            ["energy", me.energy(), rules.max_energy],
            ["missiles", me.missiles(), rules.missiles],
            ["radar", me.radar_setting(), Action::MAX_POWER],
        ],
        "sensors": [
            ["blocked", sides(&|side| view.is_blocked(side))],
            ["incoming", sides(&|side| view.has_incoming(side))],
            ["rwaves", sides(&|side| view.has_rwaves(side))],
            ["sound", sides(&|side| view.sound() == Some(side))],
        ],
        "radar": {"cells": String::from_iter(cells.as_flattened()), "tanks": tanks},
        "controls": {"shields": me.has_shields_on(), "radar": me.has_radar_on(), "power": me.radar_setting()},
    })
}
