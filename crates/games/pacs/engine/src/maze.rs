//! The walls: what never changes during a game.

use std::fmt;

use arrayvec::ArrayVec;

use crate::cell::{Cell, CellSet, Direction, Point};

/// Why a grid of walls and floor is not a usable maze.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MazeError {
    /// It is too small or too large.
    #[error(
        "the board is {width} by {height}, but must be 3 to {max} wide and 1 to {max} high",
        max = Maze::MAX_SIDE
    )]
    Size {
        /// The width given.
        width: usize,
        /// The height given.
        height: usize,
    },
    /// It has more floor than a [`CellSet`] holds.
    #[error("the board has more than {} floor cells", CellSet::CAPACITY)]
    TooMuchFloor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Floor {
    point: Point,
    towards: [Option<Cell>; 4],
    neighbours: ArrayVec<Cell, 4>,
}

/// The walls and floor of a board.
///
/// A row whose first and last cells are both floor is a tunnel: those two are neighbours.
/// Methods that take a [`Cell`] may panic if it comes from another maze.
/// A maze prints as the protocol's rows, `#` for wall and a space for floor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    width: u8,
    height: u8,
    grid: Vec<Option<Cell>>,
    floor: Vec<Floor>,
    sights: Vec<CellSet>,
}

impl Maze {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 64;

    /// Builds a maze by asking of every place whether it is floor.
    ///
    /// # Errors
    ///
    /// If the size, or the amount of floor, is past the limits.
    pub fn new(
        width: usize,
        height: usize,
        mut is_floor: impl FnMut(Point) -> bool,
    ) -> Result<Self, MazeError> {
        Self::check_size(width, height)?;
        let grid = Vec::with_capacity(width * height);
        let (width, height) = (width as u8, height as u8);
        let mut maze = Self { width, height, grid, floor: Vec::new(), sights: Vec::new() };
        for y in 0..maze.height {
            for x in 0..maze.width {
                let point = Point { x, y };
                let cell = is_floor(point).then_some(Cell(maze.floor.len() as u16));
                maze.grid.push(cell);
                if cell.is_some() {
                    maze.floor.push(Floor {
                        point,
                        towards: [None; 4],
                        neighbours: ArrayVec::new(),
                    });
                }
            }
        }
        if maze.floor.len() > CellSet::CAPACITY {
            return Err(MazeError::TooMuchFloor);
        }
        for index in 0..maze.floor.len() {
            maze.link(index);
        }
        maze.sights = maze.survey();
        Ok(maze)
    }

    pub(crate) fn check_size(width: usize, height: usize) -> Result<(), MazeError> {
        let fits = (3..=Self::MAX_SIDE).contains(&width) && (1..=Self::MAX_SIDE).contains(&height);
        if fits { Ok(()) } else { Err(MazeError::Size { width, height }) }
    }

    fn link(&mut self, index: usize) {
        let towards = self.beside(self.floor[index].point);
        let floor = &mut self.floor[index];
        floor.towards = towards;
        for &next in towards.iter().flatten() {
            floor.neighbours.push(next);
        }
    }

    /// What each cell sees. The cells of a straight run all see that run, so it is walked once.
    fn survey(&self) -> Vec<CellSet> {
        let mut sights = vec![CellSet::EMPTY; self.floor.len()];
        for [back, on] in [[Direction::Left, Direction::Right], [Direction::Up, Direction::Down]] {
            let mut done = CellSet::EMPTY;
            for cell in self.cells() {
                if !done.contains(cell) {
                    let cells = || self.ray(cell, back).chain([cell]).chain(self.ray(cell, on));
                    let run = CellSet::from_iter(cells());
                    for cell in cells() {
                        sights[cell.index()] |= run;
                    }
                    done |= run;
                }
            }
        }
        sights
    }

    /// The floor next to a place, in the order of [`Direction::ALL`]. Rows wrap.
    pub(crate) fn beside(&self, Point { x, y }: Point) -> [Option<Cell>; 4] {
        let left = x.checked_sub(1).unwrap_or(self.width - 1);
        let right = if x + 1 == self.width { 0 } else { x + 1 };
        [(left, y), (right, y), (x, y.wrapping_sub(1)), (x, y.saturating_add(1))]
            .map(|(x, y)| self.cell(Point { x, y }))
    }

    /// The number of columns.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u8 {
        self.height
    }

    /// The number of floor cells.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.floor.len()
    }

    /// Every floor cell, in reading order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        (0..self.floor.len() as u16).map(Cell)
    }

    /// The floor cell at `point`, or `None` for a wall or a place off the board.
    #[inline]
    pub fn cell(&self, point: Point) -> Option<Cell> {
        if point.x >= self.width {
            return None;
        }
        *self.grid.get(usize::from(point.y) * usize::from(self.width) + usize::from(point.x))?
    }

    /// Where `cell` is.
    #[inline]
    pub fn point(&self, cell: Cell) -> Point {
        self.floor[cell.index()].point
    }

    /// The cell's mirror image, left to right, if that is floor. On official maps it always is.
    pub fn mirror(&self, cell: Cell) -> Option<Cell> {
        let Point { x, y } = self.point(cell);
        self.cell(Point { x: self.width - 1 - x, y })
    }

    /// The next cell in `direction`, unless a wall is there.
    #[inline]
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.floor[cell.index()].towards[direction as usize]
    }

    /// The cells one step away, in the order of [`Direction::ALL`].
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> &[Cell] {
        &self.floor[cell.index()].neighbours
    }

    /// The straight run of floor from `cell`, near to far, up to a wall or back round to `cell`.
    #[inline]
    pub fn ray(&self, cell: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
        let mut at = cell;
        std::iter::from_fn(move || {
            at = self.neighbour(at, direction).filter(|&next| next != cell)?;
            Some(at)
        })
    }

    /// What a pac on `cell` sees: its own cell and the four rays.
    #[inline]
    pub fn sight(&self, cell: Cell) -> CellSet {
        self.sights[cell.index()]
    }

    /// Every cell that can be reached from `start`, with its distance, nearest first.
    pub fn flood(&self, start: Cell) -> impl Iterator<Item = (Cell, u16)> {
        let mut queue = std::collections::VecDeque::from([(start, 0)]);
        let mut met = CellSet::from_iter([start]);
        std::iter::from_fn(move || {
            let (cell, distance) = queue.pop_front()?;
            for &next in self.neighbours(cell) {
                if met.insert(next) {
                    queue.push_back((next, distance + 1));
                }
            }
            Some((cell, distance))
        })
    }

    pub(crate) fn write_rows(&self, out: &mut String) {
        let mut rows = Vec::with_capacity(self.grid.len() + usize::from(self.height));
        for row in self.grid.chunks(usize::from(self.width)) {
            rows.extend(row.iter().map(|cell| if cell.is_some() { b' ' } else { b'#' }));
            rows.push(b'\n');
        }
        out.push_str(str::from_utf8(&rows).expect("rows are ASCII"));
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = String::new();
        self.write_rows(&mut rows);
        f.write_str(&rows)
    }
}
