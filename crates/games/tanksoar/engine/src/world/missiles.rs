//! Missiles, from launch to hit.

use eaters_grid::{Color, Direction, Position};
use serde::{Deserialize, Serialize};

use super::World;
use crate::tank::Colors;

/// A missile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Missile {
    /// The cell it is in.
    pub position: Position,
    /// The cell that it was in a turn ago, or was fired from.
    #[serde(skip)]
    pub from: Position,
    /// Its heading.
    pub direction: Direction,
    /// The tank that fired it, unless that has left the game.
    pub owner: Option<Color>,
    /// Its age in turns, which is 0 in the turn of its launch.
    pub age: u32,
}

/// A missile's hit on a tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The tank that was hit.
    pub tank: Color,
    /// The missile's owner.
    pub owner: Option<Color>,
}

impl World {
    /// A tank that has driven into a missile's cell is hit only if they meet head-on.
    pub(super) fn meet_missiles(&mut self, index: usize, heading: Direction, order: &[Hit]) {
        let (tank, first) = (&self.tanks[index], self.hits.len());
        let met = self.missiles.extract_if(.., |missile| {
            (missile.position, missile.direction) == (tank.position, heading.opposite())
        });
        self.hits.extend(met.map(|missile| Hit { tank: tank.color, owner: missile.owner }));
        self.land_hits(first, order);
    }

    pub(super) fn fly_missiles(&mut self, order: &[Hit]) {
        let (mut missiles, first) = (std::mem::take(&mut self.missiles), self.hits.len());
        missiles.retain_mut(|missile| {
            missile.age = missile.age.saturating_add(1);
            missile.from = missile.position;
            let since_sprint = missile.age.checked_sub(self.rules.missile_sprint_age);
            let sprints = since_sprint.is_some_and(|turns| turns.is_multiple_of(3));
            self.advance(missile) && (!sprints || self.advance(missile))
        });
        self.missiles = missiles;
        self.land_hits(first, order);
    }

    pub(super) fn launch_missiles(&mut self) {
        let first = self.hits.len();
        for index in 0..self.tanks.len() {
            let tank = &self.tanks[index];
            let (from, direction, owner) = (tank.position, tank.facing, Some(tank.color));
            let mut missile = Missile { position: from, from, direction, owner, age: 0 };
            if tank.has_fired && self.advance(&mut missile) {
                self.missiles.push(missile);
            }
        }
        self.land_hits(first, &[]);
    }

    /// Moves a missile by one cell, and says whether it flies on.
    fn advance(&mut self, missile: &mut Missile) -> bool {
        missile.position = missile.position.toward(missile.direction, 1);
        if !self.is_blocked(missile.position) {
            return true;
        }
        let victim = self.tank_at(missile.position).map(|tank| tank.color);
        self.hits.extend(victim.map(|tank| Hit { tank, owner: missile.owner }));
        self.explode(missile.position);
        false
    }

    /// Lands the hits from `first` on: oldest missile first, unless `order` has them in another.
    fn land_hits(&mut self, first: usize, order: &[Hit]) {
        let hits = &mut self.hits[first..];
        if let Some(recorded) = order.get(first..first + hits.len()) {
            let count = |hits: &[Hit], hit| hits.iter().filter(|&other| other == hit).count();
            if recorded.iter().all(|hit| count(recorded, hit) == count(hits, hit)) {
                hits.copy_from_slice(recorded);
            }
        }
        for index in first..self.hits.len() {
            self.land(self.hits[index]);
        }
    }

    fn land(&mut self, Hit { tank, owner }: Hit) {
        let Some(victim) = self.index_of(tank) else { return };
        let (victim, rules) = (&mut self.tanks[victim], &self.rules);
        if victim.shields {
            victim.add_energy(rules.hit_energy, rules);
        } else {
            victim.add_health(rules.hit_health, rules);
        }
        victim.gain(rules.hit_penalty);
        if self.board.get(victim.position).is_charger() {
            victim.health = 0;
        }
        let nobody = Colors::default();
        victim.check_health(owner.map_or(nobody, |owner| nobody.with(owner)));
        if let Some(owner) = self.tanks.iter_mut().find(|tank| Some(tank.color) == owner) {
            owner.gain(rules.hit_award);
            owner.record.hits = owner.record.hits.saturating_add(1);
        }
    }
}
