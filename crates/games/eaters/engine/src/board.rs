//! The grid, and the objects on it.

mod saved;

use std::{fmt, sync::Arc};

use eaters_grid::Position;
use serde::{Deserialize, Serialize};

use crate::kind::{Content, Kind, KindId};

/// The objects in one cell: at most one of each of the board's kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u32);

impl Cell {
    /// Bare floor.
    pub const EMPTY: Self = Self(0);
    /// The top bit says that the cell's box is open. Each of the others stands for a kind.
    pub(crate) const OPEN: Self = Self(1 << Board::MAX_KINDS);

    /// This cell, with an object of one more kind.
    pub const fn with(self, kind: KindId) -> Self {
        Self(self.0 | 1 << kind.0)
    }

    /// The kinds of its objects.
    #[inline]
    pub fn kinds(self) -> impl Iterator<Item = KindId> + Clone {
        let mut bits = self.without(Self::OPEN).0;
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| KindId(bits.trailing_zeros() as u8));
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }

    /// Whether it holds a box that has been opened.
    pub const fn is_open(self) -> bool {
        self.holds_any(Self::OPEN)
    }

    pub(crate) const fn holds_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<KindId> for Cell {
    fn from_iter<I: IntoIterator<Item = KindId>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// For each thing that a kind can do, the kinds that do it. A rule then costs one mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    pub(crate) all: Cell,
    pub(crate) walls: Cell,
    pub(crate) foods: Cell,
    pub(crate) boxes: Cell,
    pub(crate) underfoot: Cell,
    pub(crate) rewards: Cell,
}

/// A board that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0, or longer than [`Board::MAX_SIDE`].
    #[error("a board of {0} by {1} cells is not possible: a side is from 1 to {max}", max = Board::MAX_SIDE)]
    Size(usize, usize),
    /// There are more than [`Board::MAX_KINDS`] kinds of object.
    #[error("a board has at most {} kinds of object", Board::MAX_KINDS)]
    TooManyKinds,
}

/// A rectangle of cells. Everything beyond its edge counts as wall.
///
/// It prints as a drawn map, with one letter for each cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "saved::SavedBoard", try_from = "saved::SavedBoard")]
pub struct Board {
    width: u32,
    height: u32,
    cells: Vec<Cell>,
    /// Each kind, and how it looks to an eater.
    kinds: Arc<Vec<(Kind, Content)>>,
    pub(crate) roles: Roles,
    pub(crate) winning_box: Option<Position>,
}

impl Board {
    /// The most cells along a side, border included.
    pub const MAX_SIDE: usize = 1024;
    /// The most kinds of object on one board.
    pub const MAX_KINDS: usize = 31;

    /// A board of bare floor.
    ///
    /// # Errors
    /// If a side is 0 or longer than [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(BoardError::Size(width, height));
        }
        Ok(Self {
            width: width as u32,
            height: height as u32,
            cells: vec![Cell::EMPTY; width * height],
            kinds: Arc::default(),
            roles: Roles::default(),
            winning_box: None,
        })
    }

    /// Makes a kind of object available for this board's cells.
    ///
    /// # Errors
    /// If the board has [`MAX_KINDS`](Self::MAX_KINDS) already.
    pub fn add_kind(&mut self, kind: Kind) -> Result<KindId, BoardError> {
        if self.kinds.len() == Self::MAX_KINDS {
            return Err(BoardError::TooManyKinds);
        }
        let id = KindId(self.kinds.len() as u8);
        let Roles { all, walls, foods, boxes, underfoot, rewards } = &mut self.roles;
        for (role, plays_it) in [
            (all, true),
            (walls, kind.blocks),
            (foods, kind.edible),
            (boxes, kind.opens),
            (underfoot, kind.underfoot),
            (rewards, kind.reward.is_some()),
        ] {
            if plays_it {
                *role = role.with(id);
            }
        }
        let content = match kind.symbol.as_str() {
            "wall" => Content::Wall,
            "empty" => Content::Empty,
            "eater" => Content::Eater,
            "normalfood" => Content::NormalFood,
            "bonusfood" => Content::BonusFood,
            symbol => {
                let lookalike = self.kinds().find(|(_, other)| other.symbol == symbol);
                Content::Custom(lookalike.map_or(id, |(first, _)| first))
            }
        };
        Arc::make_mut(&mut self.kinds).push((kind, content));
        Ok(id)
    }

    /// The number of columns, border included.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The number of rows, border included.
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The kinds of object that its cells can hold.
    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        (0..).map(KindId).zip(self.kinds.iter().map(|(kind, _)| kind))
    }

    pub(crate) fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[usize::from(id.0)].0
    }

    #[inline]
    pub(crate) fn content(&self, id: KindId) -> Content {
        self.kinds[usize::from(id.0)].1
    }

    /// Every position on the board, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let (width, height) = (self.width as i32, self.height as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| Position::new(x, y)))
    }

    /// A cell, unless it is off the board.
    #[inline]
    pub fn get(&self, at: Position) -> Option<Cell> {
        self.cells.get(self.index(at)?).copied()
    }

    /// Replaces a cell. Positions off the board, and kinds that it does not have, are ignored.
    #[inline]
    pub fn set(&mut self, at: Position, cell: Cell) {
        if let Some(index) = self.index(at) {
            self.cells[index] = cell.only(self.roles.all.and(Cell::OPEN));
        }
    }

    /// The objects in a cell.
    pub fn objects(&self, at: Position) -> impl Iterator<Item = &Kind> {
        self.get(at).unwrap_or_default().kinds().map(|id| self.kind(id))
    }

    /// Whether a position is a wall, or off the board.
    #[inline]
    pub fn is_wall(&self, at: Position) -> bool {
        self.get(at).is_none_or(|cell| cell.holds_any(self.roles.walls))
    }

    /// The letter for a cell in a drawn map. Of several objects it shows a wall, else a box, else
    /// food.
    pub fn glyph(&self, at: Position) -> char {
        let Some(cell) = self.get(at) else { return '#' };
        let Roles { walls, boxes, foods, underfoot, .. } = self.roles;
        let shown = [walls, boxes, foods, underfoot].map(|role| cell.only(role).kinds().next());
        shown.into_iter().flatten().next().map_or('.', |id| self.kind(id).glyph())
    }

    /// The reward box that pays, if the board has reward boxes and one has been chosen.
    pub fn winning_box(&self) -> Option<Position> {
        self.winning_box
    }

    /// Chooses the reward box that pays, in place of the choice that the seed would make.
    pub fn set_winning_box(&mut self, at: Position) {
        self.winning_box = Some(at);
    }

    /// This board, with each kind as it is after some turns, and without those that no cell holds.
    pub(crate) fn aged(&self, turns: u32) -> Self {
        let held = self.cells.iter().fold(Cell::EMPTY, |all, &cell| all.and(cell));
        let mut board = Self { kinds: Arc::default(), roles: Roles::default(), ..self.clone() };
        let mut ids = [None; Self::MAX_KINDS];
        for id in held.kinds() {
            ids[usize::from(id.0)] = board.add_kind(self.kind(id).aged(turns)).ok();
        }
        for cell in &mut board.cells {
            let objects: Cell = cell.kinds().filter_map(|id| ids[usize::from(id.0)]).collect();
            *cell = objects.and(cell.only(Cell::OPEN));
        }
        board
    }

    /// Whether a position is on the board, but not in its outermost ring.
    pub(crate) fn is_inner(&self, Position { x, y }: Position) -> bool {
        (1..self.width as i32 - 1).contains(&x) && (1..self.height as i32 - 1).contains(&y)
    }

    #[inline]
    fn index(&self, at: Position) -> Option<usize> {
        // A negative coordinate becomes a huge one.
        let (x, y) = (at.x as u32, at.y as u32);
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for at in self.positions() {
            let end = if at.x + 1 == self.width as i32 { "\n" } else { "" };
            write!(f, "{}{end}", self.glyph(at))?;
        }
        Ok(())
    }
}
