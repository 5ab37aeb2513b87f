//! TankSoar, for the board in a web page.

use eaters_game::drawing::{Effect, Frame, Look, Piece, PlayerView, letter};
use tanksoar_engine::{Cell, Color, Direction, LastTurn, Side, Tank, World};

pub(super) fn looks() -> Vec<(char, Look)> {
    let look = |cell: Cell, shape, color, label: &str| {
        (cell.glyph(), Look { shape, color, label: Some(label.to_owned()) })
    };
    vec![
        (Cell::Wall.glyph(), Look::WALL),
        look(Cell::EnergyCharger, "bolt", "orange", "energy charger"),
        look(Cell::HealthCharger, "plus", "green", "health charger"),
        look(Cell::Pack, "pack", "teal", "missiles"),
    ]
}

pub(super) fn pieces(world: &World, labels: &[String]) -> Frame {
    let player = |(tank, label): (&Tank, &String)| PlayerView {
        name: tank.name().to_owned(),
        label: label.clone(),
        color: tank.color().name(),
        mark: letter(tank.color()),
        score: tank.score().into(),
        did: if world.turn() == 0 { String::new() } else { action_text(tank.last_turn()) },
        stats: vec![
            ("health", tank.health().into()),
            ("energy", tank.energy().into()),
            ("missiles", tank.missiles().into()),
        ],
        fog: None,
    };
    Frame {
        turn: world.turn(),
        players: world.tanks().iter().zip(labels).map(player).collect(),
        pieces: world.tanks().iter().enumerate().map(piece).collect(),
        effects: effects(world),
        ..Frame::default()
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
    let mut text = action.to_string();
    for (holds, event) in events {
        if holds {
            text += event;
        }
    }
    text
}
