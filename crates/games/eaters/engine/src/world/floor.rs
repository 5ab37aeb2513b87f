//! Choosing a cell at random, for a start or a teleport.

use eaters_grid::{Dice, Position};

use crate::board::Board;

/// The cells that are not walls.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Floor {
    inner: Vec<Position>,
    /// The cells in the outermost ring, on a board without a border. They are a last resort.
    outer: Vec<Position>,
}

impl Floor {
    pub(super) fn of(board: &Board) -> Self {
        let floor = board.positions().filter(|&at| !board.is_wall(at));
        let (inner, outer) = floor.partition(|&at| board.is_inner(at));
        Self { inner, outer }
    }

    /// Any free cell, each as likely as the next. Only eaters make a cell unfree, so both searches
    /// are short however large the board.
    pub(super) fn pick(
        &self,
        dice: &mut Dice,
        is_free: impl Fn(Position) -> bool,
    ) -> Option<Position> {
        let has_room = |cells: &&Vec<Position>| cells.iter().any(|&at| is_free(at));
        let cells = [&self.inner, &self.outer].into_iter().find(has_room)?;
        std::iter::from_fn(|| dice.pick(cells)).find(|&at| is_free(at))
    }
}
