//! Tanks that run into walls and each other.

use eaters_grid::Position;

use super::World;
use crate::{board::Cell, tank::Colors};

/// The cells that tanks want, in the order first claimed. A tank claims at most two: where it was
/// going, and where it stays.
#[derive(Default)]
pub(super) struct Claims {
    cells: [(Position, Colors); 2 * World::MAX_TANKS],
    len: usize,
}

impl Claims {
    fn on(&mut self, cell: Position) -> &mut Colors {
        let known = self.cells[..self.len].iter().position(|&(at, _)| at == cell);
        let index = known.unwrap_or(self.len);
        self.len = self.len.max(index + 1);
        self.cells[index].0 = cell;
        &mut self.cells[index].1
    }
}

impl World {
    /// Stops a tank that is heading into a wall, or would pass through a tank that comes its way.
    pub(super) fn check_way_ahead(&mut self, index: usize) {
        let Some(heading) = self.tanks[index].heading else { return };
        let target = self.tanks[index].target();
        if self.board.get(target) == Cell::Wall {
            let tank = &mut self.tanks[index];
            tank.heading = None;
            tank.last_turn.bumped = true;
            tank.add_health(self.rules.collision_health, &self.rules);
            tank.check_health(Colors::default());
        } else if let Some(other) = self.index_at(target)
            && self.tanks[other].heading == Some(heading.opposite())
        {
            let both =
                Colors::default().with(self.tanks[index].color).with(self.tanks[other].color);
            self.crash(both);
        }
    }

    /// A tank whose cell is contested stays where it is, which may stop the tank behind it in turn.
    pub(super) fn claim(&mut self, index: usize, claims: &mut Claims) {
        let (cell, color) = (self.tanks[index].target(), self.tanks[index].color);
        let earlier = *claims.on(cell);
        if earlier.len() == 1
            && let Some(rival) = self.tanks.iter().position(|tank| earlier.contains(tank.color))
        {
            self.cancel_move(rival, claims);
        }
        let claimants = claims.on(cell);
        *claimants = claimants.with(color);
        if earlier.len() > 0 {
            self.cancel_move(index, claims);
        }
    }

    fn cancel_move(&mut self, index: usize, claims: &mut Claims) {
        if self.tanks[index].heading.take().is_some() {
            self.claim(index, claims);
        }
    }

    /// Crashes the tanks that claim one cell. The order of the cells decides only who gets a kill,
    /// and is the one that Java TankSoar's hash table gives.
    pub(super) fn settle_collisions(&mut self, mut claims: Claims) {
        let claims = &mut claims.cells[..claims.len];
        if claims.iter().any(|(_, claimants)| claimants.len() > 1) {
            // A stable sort of so few allocates nothing.
            claims.sort_by_key(|(at, _)| (at.y - at.x + 1).rem_euclid(16));
            for &(_, claimants) in claims.iter() {
                if claimants.len() > 1 {
                    self.crash(claimants);
                }
            }
        }
    }

    fn crash(&mut self, tanks: Colors) {
        let damage = self.rules.collision_health.saturating_mul(tanks.len() as i32 - 1);
        for tank in self.tanks.iter_mut().filter(|tank| tanks.contains(tank.color)) {
            tank.heading = None;
            tank.last_turn.collided = true;
            tank.add_health(damage, &self.rules);
            if self.board.get(tank.position).is_charger() {
                tank.health = 0;
            }
            tank.check_health(tanks);
        }
    }
}
