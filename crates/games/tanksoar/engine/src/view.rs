//! What one tank senses.

use eaters_grid::{Color, Points, Position};

use crate::{board::Cell, side::Side, tank::Tank, world::World};

/// One of the three columns of the radar's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Column {
    Left,
    Center,
    Right,
}

impl Column {
    /// The three columns, from left to right.
    pub const ALL: [Self; 3] = [Self::Left, Self::Center, Self::Right];

    /// The word that agents use.
    pub const fn name(self) -> &'static str {
        ["left", "center", "right"][self as usize]
    }
}

/// What the radar shows in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// A tank, which hides whatever it stands on.
    Tank(Color),
    /// A cell with no tank in it.
    Cell(Cell),
}

impl Object {
    /// The word that agents use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tank(_) => "tank",
            Self::Cell(cell) => ["obstacle", "open", "energy", "health", "missiles"][cell as usize],
        }
    }
}

/// One cell of the radar's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Echo {
    /// Its column.
    pub column: Column,
    /// How far ahead it is. 0 is beside the tank.
    pub distance: u8,
    /// Where it is on the board.
    pub position: Position,
    /// What is in it.
    pub object: Object,
}

/// What one tank senses, which is all that its player may know.
#[derive(Clone, Copy, Debug)]
pub struct View<'w> {
    pub(crate) world: &'w World,
    pub(crate) me: &'w Tank,
}

impl<'w> View<'w> {
    /// The tank itself.
    pub fn me(&self) -> &'w Tank {
        self.me
    }

    /// The number of turns played.
    pub fn turn(&self) -> u32 {
        self.world.turn()
    }

    /// What the tank stands on.
    pub fn ground(&self) -> Cell {
        self.world.board().get(self.me.position)
    }

    /// The score of the tank of a colour, if there is one.
    pub fn score_of(&self, color: Color) -> Option<Points> {
        self.world.tank(color).map(Tank::score)
    }

    /// Whether that tank gained or lost points in the latest turn, even if they add up to nothing.
    pub fn has_scored(&self, color: Color) -> bool {
        self.world.tank(color).is_some_and(|tank| tank.last_turn.scored)
    }

    /// Whether a wall or a tank is next to it on that side.
    pub fn is_blocked(&self, side: Side) -> bool {
        self.world.is_blocked(self.me.position.toward(side.of(self.me.facing), 1))
    }

    /// Whether a missile is flying at it from that side.
    pub fn has_incoming(&self, side: Side) -> bool {
        self.me.senses.incoming[side.of(self.me.facing) as usize]
    }

    /// Whether another tank's radar reaches it from that side.
    pub fn has_rwaves(&self, side: Side) -> bool {
        self.me.senses.rwaves[side.of(self.me.facing) as usize]
    }

    /// The first step of the way to the nearest tank that it hears.
    pub fn sound(&self) -> Option<Side> {
        self.me.senses.sound.map(|way| Side::toward(way, self.me.facing))
    }

    /// The nearest other tank, and its Manhattan distance through walls.
    pub fn smell(&self) -> Option<(Color, u32)> {
        self.me.senses.smell
    }

    /// How far its radar's beam gets, which is 0 if the radar is off.
    pub fn radar_distance(&self) -> u8 {
        self.me.senses.radar_distance
    }

    /// The radar's picture, nearest first and then from left to right.
    pub fn radar(&self) -> impl Iterator<Item = Echo> + use<'w> {
        let world = self.world;
        scanned_cells(self.me).map(move |(column, distance, at)| {
            let tank = world.tank_at(at).map(|tank| Object::Tank(tank.color));
            let object = tank.unwrap_or(Object::Cell(world.board().get(at)));
            Echo { column, distance, position: at, object }
        })
    }
}

/// The side columns start beside the tank, and end one cell short of the beam.
fn scanned_cells(tank: &Tank) -> impl Iterator<Item = (Column, u8, Position)> + use<> {
    let (reach, position, facing) = (tank.senses.radar_distance, tank.position, tank.facing);
    let cells = (0..=reach).flat_map(|distance| Column::ALL.map(|column| (column, distance)));
    cells
        .filter(move |&(column, distance)| match column {
            Column::Center => distance > 0,
            Column::Left | Column::Right => distance < reach,
        })
        .map(move |(column, distance)| {
            let ahead = position.toward(facing, distance.into());
            (column, distance, ahead.toward(Side::Right.of(facing), column as i32 - 1))
        })
}
