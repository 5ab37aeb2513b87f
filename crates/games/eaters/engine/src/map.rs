//! Recipes for boards.

use std::collections::HashSet;

use eaters_grid::{Dice, Direction, Position, Seed, Stream};
use serde::{Deserialize, Serialize};

use crate::{
    board::{Board, BoardError, Cell},
    boxes::RewardBoxes,
    kind::{Kind, KindId},
};

/// How readily random walls grow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WallOdds {
    /// The chance that a cell with no wall beside it starts one.
    pub start: f64,
    /// The chance that a cell at the end of a wall continues it.
    pub extend: f64,
}

impl Default for WallOdds {
    fn default() -> Self {
        Self { start: 0.25, extend: 0.75 }
    }
}

/// A board, and what is left to chance each time a game is played on it.
///
/// The default is the tutorial's map: [`striped`](Self::striped), 15 by 15, with random walls.
/// A map can also be parsed from a drawing; see [`Kind::GLYPHS`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Map {
    /// The board before anything is drawn at random.
    pub board: Board,
    /// The cells that eaters start on, in order. Eaters beyond these start anywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starts: Vec<Position>,
    /// Whether to add a border and random walls, of the board's own kinds of wall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub random_walls: Option<WallOdds>,
    /// Whether to fill the floor with food, drawn evenly from the board's own kinds of food.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random_food: bool,
}

impl From<Board> for Map {
    fn from(board: Board) -> Self {
        Self { board, starts: Vec::new(), random_walls: None, random_food: false }
    }
}

impl Default for Map {
    fn default() -> Self {
        let open = Self::striped(15, 15).expect("the tutorial's board is within the limits");
        Self { random_walls: Some(WallOdds::default()), ..open }
    }
}

impl Map {
    /// `width` by `height` cells of normal food inside a border, with bonus food in every third
    /// column.
    ///
    /// # Errors
    /// If the board would be too large, or have no floor.
    pub fn striped(width: usize, height: usize) -> Result<Self, BoardError> {
        if width == 0 || height == 0 {
            return Err(BoardError::Size(width, height));
        }
        let mut board = Board::new(width.saturating_add(2), height.saturating_add(2))?;
        let mut cell = |glyph| {
            let kind = board.add_kind(Kind::standard(glyph).unwrap_or_default());
            kind.map(|kind| Cell::EMPTY.with(kind))
        };
        let (wall, normal, bonus) = (cell('#')?, cell('n')?, cell('b')?);
        for at in board.positions() {
            let food = if at.x % 3 == 2 { bonus } else { normal };
            board.set(at, if board.is_inner(at) { food } else { wall });
        }
        Ok(board.into())
    }

    /// Whether a position is a wall, or off the board, whatever the seed.
    pub fn is_always_wall(&self, at: Position) -> bool {
        let gets_border = self.random_walls.is_some() && self.board.roles.walls != Cell::EMPTY;
        self.board.is_wall(at) || gets_border && !self.board.is_inner(at)
    }

    /// The board that a seed makes of this map.
    pub fn generate(&self, seed: Seed) -> Board {
        let mut dice = seed.dice(Stream::Map);
        let mut board = self.board.clone();
        if let Some(odds) = self.random_walls {
            grow_walls(&mut board, odds, &self.starts, &mut dice);
        }
        if self.random_food {
            scatter_food(&mut board, &mut dice);
        }
        if board.roles.rewards != Cell::EMPTY && board.winning_box.is_none() {
            board.winning_box = dice.pick(&RewardBoxes::on(&board).0);
        }
        board
    }
}

/// No cell becomes a wall while it has one on a diagonal. Every wall is therefore straight and
/// stands alone, and no floor cell has walls on three sides.
fn grow_walls(board: &mut Board, odds: WallOdds, starts: &[Position], dice: &mut Dice) {
    let walls: Vec<KindId> = board.roles.walls.kinds().collect();
    for at in board.positions() {
        if !board.is_inner(at) && !board.is_wall(at) {
            replace_food(board, at, dice.pick(&walls));
        }
    }
    let starts: HashSet<_> = starts.iter().collect();
    // Columns first, and one cell short of the south and east: this lopsided order is what gives
    // the tutorial's boards their look, and its agents their scores.
    for x in 2..board.width() as i32 - 3 {
        for y in 2..board.height() as i32 - 3 {
            let at = Position::new(x, y);
            let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
            if corners.iter().any(|&(dx, dy)| board.is_wall(at.offset(dx, dy))) {
                continue;
            }
            let extends = Direction::ALL.iter().any(|&way| board.is_wall(at.toward(way, 1)));
            let chance = if extends { odds.extend } else { odds.start };
            if dice.fraction() < chance && !starts.contains(&at) {
                replace_food(board, at, dice.pick(&walls));
            }
        }
    }
}

fn scatter_food(board: &mut Board, dice: &mut Dice) {
    let foods: Vec<KindId> = board.roles.foods.kinds().collect();
    for at in board.positions() {
        if board.is_inner(at) && !board.is_wall(at) {
            replace_food(board, at, dice.pick(&foods));
        }
    }
}

fn replace_food(board: &mut Board, at: Position, kind: Option<KindId>) {
    if let (Some(cell), Some(kind)) = (board.get(at), kind) {
        board.set(at, cell.without(board.roles.foods).with(kind));
    }
}
