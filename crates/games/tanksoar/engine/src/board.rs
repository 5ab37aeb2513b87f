//! The ground, and what lies on it.

use eaters_grid::Position;

/// What is in a cell, tanks and flying missiles apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Trees or rocks.
    Wall,
    /// Bare ground.
    Floor,
    /// It fills up a tank's energy.
    EnergyCharger,
    /// It fills up a tank's health.
    HealthCharger,
    /// A pack of missiles.
    Pack,
}

impl Cell {
    /// Every kind of cell.
    pub const ALL: [Self; 5] =
        [Self::Wall, Self::Floor, Self::EnergyCharger, Self::HealthCharger, Self::Pack];

    /// Its letter in a drawn map.
    pub const fn glyph(self) -> char {
        ['#', '.', 'e', 'h', 'm'][self as usize]
    }

    /// Whether it is either charger, on which any hit or crash is fatal.
    pub const fn is_charger(self) -> bool {
        matches!(self, Self::EnergyCharger | Self::HealthCharger)
    }
}

/// A rectangle of cells inside a ring of walls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) width: usize,
    /// The cells, in reading order.
    pub(crate) cells: Vec<Cell>,
}

impl Board {
    /// The most cells along a side, the ring included.
    pub const MAX_SIDE: usize = 256;

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// What is in a cell. Beyond the board there is only wall.
    pub fn get(&self, at: Position) -> Cell {
        let is_on_board = (0..self.width as i32).contains(&at.x) && at.y >= 0;
        if !is_on_board {
            return Cell::Wall;
        }
        self.cells.get(self.index(at)).copied().unwrap_or(Cell::Wall)
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Position, Cell)> + Clone {
        self.cells.iter().enumerate().map(|(index, &cell)| (self.position(index), cell))
    }

    pub(crate) fn set(&mut self, at: Position, cell: Cell) {
        let index = self.index(at);
        self.cells[index] = cell;
    }

    pub(crate) fn count(&self, kind: Cell) -> usize {
        self.cells.iter().filter(|&&cell| cell == kind).count()
    }

    pub(crate) fn index(&self, at: Position) -> usize {
        (at.y as usize).saturating_mul(self.width).saturating_add(at.x as usize)
    }

    pub(crate) fn position(&self, index: usize) -> Position {
        Position::new((index % self.width) as i32, (index / self.width) as i32)
    }

    /// The board as a drawn map, with `marks` in place of some cells.
    pub(crate) fn draw(&self, marks: impl Iterator<Item = (Position, char)>) -> String {
        let mut glyphs: Vec<char> = self.cells.iter().map(|cell| cell.glyph()).collect();
        for (at, mark) in marks {
            glyphs[self.index(at)] = mark;
        }
        glyphs.chunks(self.width).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }
}
