//! A game in progress.

mod collisions;
mod midgame;
mod missiles;
mod senses;
mod spawning;
mod turn;

use std::{fmt, sync::Arc};

use eaters_grid::{Color, Dice, Direction, Position, Seed, Stream};

pub use self::{
    midgame::Midgame,
    missiles::{Hit, Missile},
    spawning::{AddTankError, TooFewCells},
    turn::Draws,
};
use crate::{
    board::{Board, Cell},
    map::{ARROWS, Map, Start},
    rules::{End, Rules},
    tank::Tank,
    view::View,
};

/// A game in progress: the board, the tanks, their missiles and the turn.
///
/// It prints as a drawn map, with an arrow for each tank.
#[derive(Clone, Debug)]
pub struct World {
    board: Board,
    /// How many packs are on the board.
    packs: usize,
    tanks: Vec<Tank>,
    /// The missiles in flight, oldest first.
    missiles: Vec<Missile>,
    hits: Vec<Hit>,
    explosions: Vec<Position>,
    turn: u32,
    turns_without_shot: u32,
    is_won: bool,
    rules: Rules,
    seed: Seed,
    starts: Arc<[Start]>,
    /// The most tanks that are sure of a free cell whenever they respawn.
    capacity: usize,
    pack_dice: Dice,
    start_dice: Dice,
    smell_dice: Dice,
    search: senses::Search,
}

impl World {
    /// The most tanks in one world: one of each colour.
    pub const MAX_TANKS: usize = Color::ALL.len();

    /// A game with no tanks yet. The seed places the chargers and packs that the map lacks.
    ///
    /// # Errors
    /// If the map has no room for those and for a tank.
    pub fn new(map: &Map, rules: Rules, seed: Seed) -> Result<Self, TooFewCells> {
        let mut world = Self::bare(map, rules, seed)?;
        world.place_missing_objects((rules.packs as usize).saturating_sub(world.packs));
        Ok(world)
    }

    fn bare(map: &Map, rules: Rules, seed: Seed) -> Result<Self, TooFewCells> {
        Ok(Self {
            board: map.board().clone(),
            packs: map.board().count(Cell::Pack),
            tanks: Vec::new(),
            missiles: Vec::new(),
            hits: Vec::new(),
            explosions: Vec::new(),
            turn: 0,
            turns_without_shot: 0,
            is_won: false,
            rules,
            seed,
            starts: map.starts().into(),
            capacity: spawning::capacity(map, &rules)?,
            pack_dice: seed.dice(Stream::Map),
            start_dice: seed.dice(Stream::Starts),
            smell_dice: seed.dice(Stream::Teleports),
            search: senses::Search::default(),
        })
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The tanks, in the order in which they act.
    pub fn tanks(&self) -> &[Tank] {
        &self.tanks
    }

    /// The tank of a colour.
    pub fn tank(&self, color: Color) -> Option<&Tank> {
        self.tanks.iter().find(|tank| tank.color == color)
    }

    /// The tank in a cell.
    pub fn tank_at(&self, at: Position) -> Option<&Tank> {
        self.tanks.iter().find(|tank| tank.position == at)
    }

    /// What the tank of a colour senses.
    pub fn view(&self, color: Color) -> Option<View<'_>> {
        self.tank(color).map(|me| View { world: self, me })
    }

    /// What each tank senses, in their order.
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        self.tanks.iter().map(|me| View { world: self, me })
    }

    /// The missiles in flight, oldest first.
    pub fn missiles(&self) -> &[Missile] {
        &self.missiles
    }

    /// The hits of the latest turn, in order.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// The cells where a missile ended its flight in the latest turn, or that a respawning tank left.
    pub fn explosions(&self) -> &[Position] {
        &self.explosions
    }

    /// The number of turns played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its seed.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Every reason that the game is over. There are none while it goes on.
    pub fn ends(&self) -> impl Iterator<Item = End> + use<> {
        let is_last_turn = self.rules.turns.is_some_and(|last| self.turn >= last);
        let ends =
            [self.is_won.then_some(End::WinningScore), is_last_turn.then_some(End::TurnLimit)];
        ends.into_iter().flatten()
    }

    /// A drawn map of the board as it stands, with a start where each of these tanks is.
    pub fn draw<'t>(&self, tanks: impl IntoIterator<Item = &'t Tank>) -> String {
        let tanks = tanks.into_iter().filter(|tank| self.board.get(tank.position) != Cell::Wall);
        self.board.draw(tanks.map(|tank| (tank.position, ARROWS[tank.facing as usize])))
    }

    pub(crate) fn is_blocked(&self, at: Position) -> bool {
        self.board.get(at) == Cell::Wall || self.tank_at(at).is_some()
    }

    /// How far it is to the first wall or tank, looking no further than `reach`.
    fn distance_to_block(&self, from: Position, way: Direction, reach: i32) -> i32 {
        (1..reach).find(|&cells| self.is_blocked(from.toward(way, cells))).unwrap_or(reach)
    }

    fn index_at(&self, at: Position) -> Option<usize> {
        self.tanks.iter().position(|tank| tank.position == at)
    }

    fn index_of(&self, color: Color) -> Option<usize> {
        self.tanks.iter().position(|tank| tank.color == color)
    }

    fn explode(&mut self, at: Position) {
        if !self.explosions.contains(&at) {
            self.explosions.push(at);
        }
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(&self.tanks))
    }
}
