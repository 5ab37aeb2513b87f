//! Putting tanks, chargers and packs on the board.

use eaters_grid::{Color, Dice, Direction, Position};

use super::{Draws, World};
use crate::{
    action::Action,
    board::{Board, Cell},
    map::Map,
    rules::Rules,
    tank::{Colors, LastTurn, Newcomer, Record, Senses, Tank},
};

/// Draws that may miss before the free cells are counted instead.
const BLIND_DRAWS: usize = 100;
/// Room for the missiles, hits and explosions of all but a rare turn.
const USUAL_MISSILES: usize = 64;

/// A map that is too small for a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the map has too few free cells: it has {free}, and needs {objects} for the chargers and \
     missile packs that the game adds, and one for each tank"
)]
pub struct TooFewCells {
    free: usize,
    objects: usize,
}

/// Why a tank cannot join a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddTankError {
    /// The world has seven tanks already.
    #[error("a game has at most {} tanks", World::MAX_TANKS)]
    Full,
    /// Another tank has that colour.
    #[error("there is already a {0} tank")]
    ColorTaken(Color),
    /// Another tank has that name.
    #[error("there is already a tank named `{0}`")]
    NameTaken(String),
    /// The name is empty, too long or holds a control character.
    #[error("{0:?} cannot be a tank's name: use 1 to {max} printable characters", max = eaters_grid::MAX_NAME)]
    BadName(String),
    /// The map has room for only this many tanks, beside its chargers and packs.
    #[error(
        "the map has too few free cells for another tank: beside its chargers and missile packs it has {0}"
    )]
    NoRoom(usize),
}

fn missing_chargers(board: &Board) -> impl Iterator<Item = Cell> + use<> {
    let chargers = [Cell::EnergyCharger, Cell::HealthCharger];
    chargers.map(|kind| (board.count(kind) == 0).then_some(kind)).into_iter().flatten()
}

/// How many tanks fit. There are never more packs than at the start, so each can always respawn.
pub(super) fn capacity(map: &Map, rules: &Rules) -> Result<usize, TooFewCells> {
    let board = map.board();
    let packs = (rules.packs as usize).saturating_sub(board.count(Cell::Pack));
    let objects = packs.saturating_add(missing_chargers(board).count());
    let free = board.count(Cell::Floor);
    let is_enough = |&left: &usize| left >= map.starts().len().max(1);
    free.checked_sub(objects).filter(is_enough).ok_or(TooFewCells { free, objects })
}

/// One of the floor cells that are not `taken`, each as likely as any other.
fn random_cell(
    board: &Board,
    dice: &mut Dice,
    taken: impl Fn(Position) -> bool,
) -> Option<Position> {
    let is_free = |&at: &Position| board.get(at) == Cell::Floor && !taken(at);
    let mut blind = (0..BLIND_DRAWS).map(|_| board.position(dice.below(board.cells.len())));
    blind.find(is_free).or_else(|| {
        let mut free = board.cells().map(|(at, _)| at).filter(is_free);
        let count = free.clone().count();
        free.nth(dice.below(count))
    })
}

impl World {
    /// Puts a tank on the board, between any two turns. It acts after those already there.
    ///
    /// # Errors
    /// If there is no room, or its name or colour is taken. The world is then unchanged.
    pub fn add_tank(&mut self, newcomer: Newcomer) -> Result<Color, AddTankError> {
        let (color, name) = self.identify(newcomer.color, newcomer.name)?;
        let no_room = AddTankError::NoRoom(self.capacity);
        if self.tanks.len() >= self.capacity {
            return Err(no_room);
        }
        let drawn = self.starts.iter().find(|start| self.is_free(start.position));
        let is_free_charger = |at| self.board.get(at).is_charger() && self.tank_at(at).is_none();
        let can_start =
            |&at: &Position| self.is_free(at) || newcomer.resumed && is_free_charger(at);
        let wanted = newcomer.position.filter(can_start).map(|at| (at, None));
        let (position, facing) = match wanted.or(drawn.map(|start| (start.position, start.facing)))
        {
            Some(start) => start,
            None => (self.random_start(None).ok_or(no_room)?, None),
        };
        let facing = newcomer.facing.or(facing).unwrap_or_else(|| self.random_facing());
        let (from, reached) = (position, position);
        self.tanks.push(Tank {
            name,
            color,
            position,
            facing,
            score: newcomer.score,
            health: newcomer.health.unwrap_or(self.rules.max_health),
            energy: newcomer.energy.unwrap_or(self.rules.max_energy),
            missiles: newcomer.missiles.unwrap_or(self.rules.missiles),
            shields: newcomer.shields,
            radar: newcomer.radar,
            radar_setting: newcomer.radar_setting.unwrap_or(0).min(Action::MAX_POWER),
            record: Record::default(),
            last_turn: LastTurn { from, reached, respawned: true, ..LastTurn::default() },
            senses: Senses::default(),
            heading: None,
            has_fired: false,
            killers: Colors::default(),
        });
        self.missiles.reserve(USUAL_MISSILES);
        self.hits.reserve(USUAL_MISSILES);
        self.explosions.reserve(USUAL_MISSILES);
        self.search.reserve(&self.board);
        self.sense_incoming();
        self.sense();
        Ok(color)
    }

    /// Takes a tank off the board, between any two turns. Its missiles fly on, and pay nobody.
    pub fn remove_tank(&mut self, color: Color) -> Option<Tank> {
        let tank = self.tanks.remove(self.index_of(color)?);
        for missile in &mut self.missiles {
            missile.owner.take_if(|owner| *owner == color);
        }
        self.sense_incoming();
        self.sense();
        Some(tank)
    }

    fn identify(
        &self,
        color: Option<Color>,
        name: Option<String>,
    ) -> Result<(Color, String), AddTankError> {
        let is_taken = |name: &str| self.tanks.iter().any(|tank| tank.name == name);
        let free = Color::ALL.into_iter().filter(|&color| self.tank(color).is_none());
        // A tank that is named after a colour gets that colour, and none gets another's name.
        let best = free
            .min_by_key(|color| (name.as_deref() != Some(color.name()), is_taken(color.name())));
        let color = color.unwrap_or(best.ok_or(AddTankError::Full)?);
        let name = name.unwrap_or_else(|| color.name().to_owned());
        if self.tank(color).is_some() {
            Err(AddTankError::ColorTaken(color))
        } else if is_taken(&name) {
            Err(AddTankError::NameTaken(name))
        } else if !eaters_grid::is_valid_name(&name) {
            Err(AddTankError::BadName(name))
        } else {
            Ok((color, name))
        }
    }

    /// Places the chargers that the board lacks, and this many packs.
    pub(super) fn place_missing_objects(&mut self, packs: usize) {
        let objects = missing_chargers(&self.board).chain(std::iter::repeat_n(Cell::Pack, packs));
        // The starts are kept free.
        for start in self.starts.iter() {
            self.board.set(start.position, Cell::Wall);
        }
        for object in objects {
            if let Some(at) = random_cell(&self.board, &mut self.pack_dice, |_| false) {
                self.board.set(at, object);
            }
        }
        for start in self.starts.iter() {
            self.board.set(start.position, Cell::Floor);
        }
        self.packs += packs;
    }

    pub(super) fn spawn_pack(&mut self, draws: Option<&Draws>) {
        if self.packs >= self.rules.packs as usize {
            return;
        }
        let at = match draws {
            Some(draws) => draws.pack.filter(|&at| self.is_free(at)),
            None if self.pack_dice.below(100) < self.rules.pack_chance as usize => {
                let has_tank = |at| self.tanks.iter().any(|tank| tank.position == at);
                random_cell(&self.board, &mut self.pack_dice, has_tank)
            }
            None => None,
        };
        if let Some(at) = at {
            self.board.set(at, Cell::Pack);
            self.packs += 1;
        }
    }

    /// Puts a tank on the board afresh. Its switches, its radar's setting and its score are kept.
    pub(super) fn respawn(&mut self, index: usize, draws: Option<&Draws>) {
        let (color, left) = (self.tanks[index].color, self.tanks[index].position);
        let mut recorded = draws.into_iter().flat_map(|draws| &draws.respawns);
        let (position, facing) = match recorded
            .find(|&&(tank, at, _)| tank == color && self.board.get(at) == Cell::Floor)
        {
            Some(&(_, position, facing)) => (position, facing),
            None => (self.random_start(Some(color)).unwrap_or(left), self.random_facing()),
        };
        self.explode(left);
        let (tank, rules) = (&mut self.tanks[index], &self.rules);
        tank.position = position;
        tank.facing = facing;
        tank.last_turn.respawned = true;
        tank.health = rules.max_health;
        tank.energy = rules.max_energy;
        tank.missiles = rules.missiles;
        tank.senses.incoming = [false; 4];
    }

    fn is_free(&self, at: Position) -> bool {
        self.board.get(at) == Cell::Floor && self.tank_at(at).is_none()
    }

    /// A free cell, once the tank of the colour `lifted` is off the board.
    fn random_start(&mut self, lifted: Option<Color>) -> Option<Position> {
        let others = self.tanks.iter().filter(|tank| Some(tank.color) != lifted);
        let has_tank = |at| others.clone().any(|tank| tank.position == at);
        random_cell(&self.board, &mut self.start_dice, has_tank)
    }

    fn random_facing(&mut self) -> Direction {
        Direction::ALL[self.start_dice.below(4)]
    }
}
