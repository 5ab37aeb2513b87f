//! Working out what each tank senses.

use eaters_grid::{Color, Direction, Position};

use super::World;
use crate::{
    board::{Board, Cell},
    side::Side,
};

/// The memory of the search for a sound, kept so that a turn need not allocate it.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// Each cell reached, with the first step to it and its distance.
    queue: Vec<(Position, Option<Direction>, u32)>,
    is_reached: Vec<bool>,
}

impl Search {
    pub(super) fn reserve(&mut self, board: &Board) {
        self.queue.reserve(board.cells.len().min(256));
        self.is_reached.resize(board.cells.len(), false);
    }
}

fn manhattan(a: Position, b: Position) -> u32 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

impl World {
    /// Finds the tanks at which missiles are flying. This comes before respawns, so a tank that has
    /// died still covers the one behind it.
    pub(super) fn sense_incoming(&mut self) {
        for tank in &mut self.tanks {
            tank.senses.incoming = [false; 4];
        }
        for missile in &self.missiles {
            let (from, way) = (missile.position, missile.direction);
            let end = from.toward(way, self.distance_to_block(from, way, i32::MAX));
            if let Some(index) = self.index_at(end) {
                self.tanks[index].senses.incoming[way.opposite() as usize] = true;
            }
        }
    }

    /// Works out every sense but that of incoming missiles.
    pub(super) fn sense(&mut self) {
        for tank in &mut self.tanks {
            tank.senses.rwaves = [false; 4];
        }
        for index in 0..self.tanks.len() {
            self.scan(index);
            self.tanks[index].senses.smell = self.smell(index);
            self.tanks[index].senses.sound = self.listen(index);
        }
    }

    /// Has a tank smell `other`, as recorded elsewhere, if that is among the nearest to it.
    pub fn break_smell_tie(&mut self, color: Color, other: Color) {
        if let (Some(index), Some(to)) =
            (self.index_of(color), self.tank(other).map(|tank| tank.position))
            && let tank = &mut self.tanks[index]
            && let Some((smelt, distance)) = &mut tank.senses.smell
            && manhattan(tank.position, to) == *distance
        {
            *smelt = other;
        }
    }

    /// Finds how far a tank's radar gets, and which tanks feel it.
    fn scan(&mut self, index: usize) {
        let scanner = &self.tanks[index];
        let (from, facing) = (scanner.position, scanner.facing);
        let setting = if scanner.radar { scanner.radar_setting.into() } else { 0 };
        let reach = self.distance_to_block(from, facing, setting);
        self.tanks[index].senses.radar_distance = reach as u8;
        for tank in &mut self.tanks {
            let along = |way: Direction| {
                let (dx, dy) = way.offset();
                (tank.position.x - from.x) * dx + (tank.position.y - from.y) * dy
            };
            let source = match (along(facing), along(Side::Right.of(facing))) {
                (0, -1) if reach > 0 => Side::Right,
                (0, 1) if reach > 0 => Side::Left,
                (ahead, 0) if (1..=reach).contains(&ahead) => Side::Backward,
                (ahead, -1 | 1) if (1..reach).contains(&ahead) => Side::Backward,
                _ => continue,
            };
            tank.senses.rwaves[source.of(facing) as usize] = true;
        }
    }

    /// Finds the nearest other tank. Each that ties with the nearest so far replaces it half of the time.
    fn smell(&mut self, index: usize) -> Option<(Color, u32)> {
        let me = &self.tanks[index];
        let others = self.tanks.iter().filter(|other| other.color != me.color);
        others.map(|other| (other.color, manhattan(me.position, other.position))).reduce(
            |nearest, next| {
                let wins =
                    next.1 < nearest.1 || next.1 == nearest.1 && self.smell_dice.below(2) == 0;
                if wins { next } else { nearest }
            },
        )
    }

    /// A breadth-first search over the floor, through quiet tanks, for the nearest noisy one.
    fn listen(&mut self, index: usize) -> Option<Direction> {
        let Self { board, tanks, search: Search { queue, is_reached }, rules, .. } = self;
        let start = tanks[index].position;
        let noisy = tanks.iter().filter(|tank| tank.position != start && tank.is_noisy());
        // No path is shorter than the Manhattan distance, which rules most cells out.
        let least_left = |at| noisy.clone().map(|tank| manhattan(at, tank.position)).min();

        queue.push((start, None, 0));
        is_reached[board.index(start)] = true;
        let (mut next, mut sound) = (0, None);
        while let Some(&(at, first_step, distance)) = queue.get(next) {
            next += 1;
            match least_left(at) {
                Some(0) => {
                    sound = first_step;
                    break;
                }
                Some(left) if distance + left <= rules.sound_distance => {}
                _ => continue,
            }
            for way in Direction::ALL {
                let cell = at.toward(way, 1);
                if board.get(cell) != Cell::Wall
                    && !std::mem::replace(&mut is_reached[board.index(cell)], true)
                {
                    queue.push((cell, first_step.or(Some(way)), distance + 1));
                }
            }
        }
        for (at, ..) in queue.drain(..) {
            is_reached[board.index(at)] = false;
        }
        sound
    }
}
