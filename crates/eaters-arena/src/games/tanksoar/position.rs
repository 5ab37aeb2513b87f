//! A position of TankSoar, as the start of a test.

use tanksoar_engine::{Newcomer, Tank, World};

use super::Setup;
use crate::saved_position::SavedPosition;

pub(super) fn of(world: &World) -> Option<SavedPosition<World>> {
    let drawing = world.draw([]);
    let mut setup = Setup::new(drawing.parse().ok()?, *world.rules());
    setup.midgame = Some(world.midgame());
    let history =
        "the clock, each tank's hits, kills and deaths, and the sounds of the turn before";
    Some(SavedPosition {
        drawing: Some(drawing),
        setup,
        undrawn: vec!["midgame"],
        entrants: world.tanks().iter().map(|tank| newcomer(tank, world)).collect(),
        left_out: Vec::from_iter((world.turn() > 0).then_some(history)),
    })
}

fn newcomer(tank: &Tank, world: &World) -> Newcomer {
    let mut it = Newcomer::default();
    it.name = (tank.name() != tank.color().name()).then(|| tank.name().to_owned());
    (it.color, it.score) = (Some(tank.color()), tank.score());
    (it.position, it.facing) = (Some(tank.position()), Some(tank.facing()));
    (it.health, it.energy) = (Some(tank.health()), Some(tank.energy()));
    (it.missiles, it.shields) = (Some(tank.missiles()), tank.has_shields_on());
    (it.radar, it.radar_setting) = (tank.has_radar_on(), Some(tank.radar_setting()));
    it.resumed = world.board().get(tank.position()).is_charger();
    it
}
