//! What TankSoar adds to the lab: the editor, saved positions, and a tank's senses.

use eaters_game::{
    Draw, Game, LabSupport, SavedPosition, Seat,
    drawing::{BoardLayout, letter},
};
use serde_json::{Value, json};
use tanksoar_engine::{Action, Cell, Newcomer, Object, Seed, Side, Tank, View, World};

use crate::{game::TankSoar, setup::Setup};

/// How much further or less far one key makes a human's radar reach.
const RADAR_STEP: u8 = 2;

impl LabSupport for TankSoar {
    fn fix_choices(&self, newcomer: &mut Newcomer) {
        if let Ok(color) = self.0.clone().add_tank(newcomer.clone()) {
            newcomer.color = Some(color);
        }
    }

    fn palette() -> Option<BoardLayout> {
        Some(Self::start(&Setup::default(), Seed(0)).ok()?.layout())
    }

    fn drawn_map(setup: &Setup) -> Option<String> {
        Some(setup.map.to_string())
    }

    fn saved_position(&self) -> Option<SavedPosition<Self::Setup, Self::StartOptions>> {
        let world = &self.0;
        let drawing = world.draw([]);
        let map = drawing.parse().ok()?;
        let history =
            "the clock, each tank's hits, kills and deaths, and the sounds of the turn before";
        Some(SavedPosition {
            drawing: Some(drawing),
            setup: Setup { map, rules: *world.rules(), midgame: Some(world.midgame()) },
            undrawn: vec!["midgame"],
            starts: world.tanks().iter().map(|tank| newcomer(tank, world)).collect(),
            left_out: if world.turn() > 0 { vec![history] } else { Vec::new() },
        })
    }

    fn switch(&self, seat: Seat, name: &str) -> Option<Action> {
        let tank = self.0.tanks().get(seat.0)?;
        let mut action = Action::WAIT;
        let power = match name {
            "shields" => {
                action.shields = Some(!tank.has_shields_on());
                return Some(action);
            }
            "more-radar" => (tank.radar_setting() + RADAR_STEP).min(Action::MAX_POWER),
            "less-radar" => tank.radar_setting().saturating_sub(RADAR_STEP),
            _ => return None,
        };
        action.radar_power = Some(power);
        action.radar = Some(power > 0);
        Some(action)
    }

    fn senses(&self, seat: Seat) -> Option<Value> {
        self.0.views().nth(seat.0).map(|view| senses(&self.0, &view))
    }
}

fn newcomer(tank: &Tank, world: &World) -> Newcomer {
    Newcomer {
        name: (tank.name() != tank.color().name()).then(|| tank.name().to_owned()),
        color: Some(tank.color()),
        score: tank.score(),
        position: Some(tank.position()),
        facing: Some(tank.facing()),
        health: Some(tank.health()),
        energy: Some(tank.energy()),
        missiles: Some(tank.missiles()),
        shields: tank.has_shields_on(),
        radar: tank.has_radar_on(),
        radar_setting: Some(tank.radar_setting()),
        resumed: world.board().get(tank.position()).is_charger(),
    }
}

/// What `senses.js` shows. The radar's picture is three rows of cells, with the tank facing east.
fn senses(world: &World, view: &View<'_>) -> Value {
    const WIDTH: usize = Action::MAX_POWER as usize + 1;
    let me = view.me();
    let mut cells = [['?'; WIDTH]; 3];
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
        Some(if me.has_radar_on() {
            "radar on".to_owned()
        } else {
            format!("radar off, set to {}", me.radar_setting())
        }),
        view.ground().is_charger().then(|| "on a charger".to_owned()),
        (me.last_turn().respawned && me.record().deaths > 0).then(|| "resurrected".to_owned()),
    ];
    let rules = world.rules();
    json!({
        "facts": Vec::from_iter(facts.into_iter().flatten()),
        "gauges": [
            ["health", me.health(), rules.max_health],
            ["energy", me.energy(), rules.max_energy],
            ["missiles", me.missiles(), rules.missiles],
            ["radar", if me.has_radar_on() { me.radar_setting() } else { 0 }, Action::MAX_POWER],
        ],
        "sensors": [
            ["blocked", sides(&|side| view.is_blocked(side))],
            ["incoming", sides(&|side| view.has_incoming(side))],
            ["rwaves", sides(&|side| view.has_rwaves(side))],
            ["sound", sides(&|side| view.sound() == Some(side))],
        ],
        "radar": {"cells": String::from_iter(cells.as_flattened()), "tanks": tanks},
    })
}
