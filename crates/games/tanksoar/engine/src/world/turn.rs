//! The steps of a turn.

use eaters_grid::{Color, Direction, Position};

use super::{World, collisions::Claims, missiles::Hit};
use crate::{
    action::Action,
    board::Cell,
    tank::{Colors, LastTurn},
};

/// What chance decided in a turn that was played elsewhere, for playing it again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draws {
    /// Where a pack appeared, if one did.
    pub pack: Option<Position>,
    /// Where each tank that respawned was put, and its facing.
    pub respawns: Vec<(Color, Position, Direction)>,
    /// The turn's hits. Those of one step land in this order.
    pub hits: Vec<Hit>,
}

impl World {
    /// Plays one turn, with an action for each tank in order. A tank without one waits.
    pub fn step(&mut self, actions: &[Action]) {
        self.play(actions, None);
    }

    /// Plays one turn with `draws` in place of the world's own, wherever they are possible.
    pub fn step_with_draws(&mut self, actions: &[Action], draws: &Draws) {
        self.play(actions, Some(draws));
    }

    fn play(&mut self, actions: &[Action], draws: Option<&Draws>) {
        let hit_order = draws.map_or(&[][..], |draws| &draws.hits);
        self.take_orders(actions);
        for index in 0..self.tanks.len() {
            self.work_controls(index);
            self.check_way_ahead(index);
        }
        let mut claims = Claims::default();
        for index in 0..self.tanks.len() {
            self.claim(index, &mut claims);
            self.charge(index);
            self.pay_energy(index);
        }
        self.settle_collisions(claims);
        self.move_tanks(hit_order);
        self.fly_missiles(hit_order);
        self.launch_missiles();
        self.sense_incoming();
        self.spawn_pack(draws);
        self.settle_deaths(draws);
        self.break_stalemate(draws);
        self.sense();
        let is_enough = |least| self.tanks.iter().any(|tank| tank.score >= least);
        self.is_won = self.rules.winning_score.is_some_and(is_enough);
    }

    fn take_orders(&mut self, actions: &[Action]) {
        self.turn = self.turn.saturating_add(1);
        self.hits.clear();
        self.explosions.clear();
        for (index, tank) in self.tanks.iter_mut().enumerate() {
            let action = actions.get(index).copied().unwrap_or_default();
            let (from, reached) = (tank.position, tank.position);
            tank.last_turn = LastTurn { action, from, reached, ..LastTurn::default() };
            let movement = if action.rotation.is_some() { None } else { action.movement };
            tank.heading = movement.map(|side| side.of(tank.facing));
            tank.killers = Colors::default();
        }
    }

    fn work_controls(&mut self, index: usize) {
        let tank = &mut self.tanks[index];
        let Action { rotation, fire, shields, radar, radar_power, .. } = tank.last_turn.action;
        tank.has_fired = fire && tank.missiles > 0;
        tank.missiles -= u32::from(tank.has_fired);
        tank.facing = rotation.map_or(tank.facing, |rotation| rotation.side().of(tank.facing));
        tank.shields = shields.unwrap_or(tank.shields);
        tank.radar = radar.unwrap_or(tank.radar);
        tank.radar_setting = radar_power.unwrap_or(tank.radar_setting).min(Action::MAX_POWER);
    }

    /// A later tank's claim may still cancel the move, and the charge is kept all the same.
    fn charge(&mut self, index: usize) {
        let (tank, rules) = (&mut self.tanks[index], &self.rules);
        match self.board.get(tank.target()) {
            Cell::HealthCharger if tank.health < rules.max_health => {
                tank.add_health(rules.charger_health, rules);
            }
            Cell::EnergyCharger if tank.energy < rules.max_energy => {
                tank.add_energy(rules.charger_energy, rules);
            }
            _ => {}
        }
    }

    fn pay_energy(&mut self, index: usize) {
        let (tank, rules) = (&mut self.tanks[index], &self.rules);
        tank.shields &= tank.energy > 0;
        if tank.shields {
            tank.add_energy(rules.shield_energy, rules);
        }
        tank.radar &= tank.energy > 0 || tank.radar_setting == 0;
        if tank.radar {
            tank.radar_setting = tank.radar_setting.min(tank.energy.try_into().unwrap_or(u8::MAX));
            tank.add_energy(-i32::from(tank.radar_setting), rules);
        }
    }

    fn move_tanks(&mut self, hit_order: &[Hit]) {
        for tank in &mut self.tanks {
            tank.position = tank.target();
            tank.last_turn.reached = tank.position;
        }
        for index in 0..self.tanks.len() {
            let tank = &mut self.tanks[index];
            let Some(heading) = tank.heading.take() else { continue };
            if self.board.get(tank.position) == Cell::Pack {
                tank.missiles = tank.missiles.saturating_add(self.rules.pack_missiles);
                self.board.set(tank.position, Cell::Floor);
                self.packs -= 1;
            }
            self.meet_missiles(index, heading, hit_order);
        }
    }

    fn settle_deaths(&mut self, draws: Option<&Draws>) {
        for index in 0..self.tanks.len() {
            let victim = &mut self.tanks[index];
            if !victim.last_turn.died {
                continue;
            }
            victim.gain(self.rules.death_penalty);
            victim.record.deaths += 1;
            let killers = victim.killers.without(victim.color);
            for killer in self.tanks.iter_mut().filter(|tank| killers.contains(tank.color)) {
                killer.gain(self.rules.kill_award);
                killer.record.kills = killer.record.kills.saturating_add(1);
            }
            self.respawn(index, draws);
        }
    }

    fn break_stalemate(&mut self, draws: Option<&Draws>) {
        self.turns_without_shot =
            self.turns_without_shot.saturating_add(u32::from(self.tanks.len() > 1));
        if self.tanks.iter().any(|tank| tank.has_fired) {
            self.turns_without_shot = 0;
        }
        let has_death = self.tanks.iter().any(|tank| tank.last_turn.died);
        if self.turns_without_shot >= self.rules.stalemate_turns && !has_death {
            self.turns_without_shot = 0;
            for index in 0..self.tanks.len() {
                self.respawn(index, draws);
            }
        }
    }
}
