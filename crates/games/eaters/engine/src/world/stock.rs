//! Running counts of what is on the board, so that no turn has to look at all of it.

use eaters_grid::{Points, Position};

use crate::{
    board::{Board, Cell},
    kind::KindId,
};

/// Every change to a game's board goes through here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stock {
    by_kind: [u32; Board::MAX_KINDS],
    food: usize,
    /// How many cells have a closed box. Only the first box in a cell can be seen or opened.
    closed_boxes: usize,
    /// The next turn at whose end some kind of object is gone.
    next_expiry: Option<u32>,
}

impl Stock {
    pub(super) fn of(board: &Board) -> Self {
        let mut stock = Self { next_expiry: next_expiry(board, 0), ..Self::default() };
        // Objects inside a wall can never be reached, so no game should wait for them.
        for cell in
            board.positions().filter(|&at| !board.is_wall(at)).filter_map(|at| board.get(at))
        {
            for kind in cell.kinds() {
                stock.by_kind[usize::from(kind.0)] += 1;
                stock.food += usize::from(board.kind(kind).edible);
            }
            stock.closed_boxes += usize::from(has_closed_box(board, cell));
        }
        stock
    }

    pub(super) fn food(&self) -> usize {
        self.food
    }

    pub(super) fn closed_boxes(&self) -> usize {
        self.closed_boxes
    }

    pub(super) fn points(&self, board: &Board, turns: u32) -> Points {
        let usable = board.kinds().filter(|(_, kind)| kind.edible || kind.opens || kind.underfoot);
        let points = usable.map(|(id, kind)| {
            Points::from(self.by_kind[usize::from(id.0)]) * kind.points_after(turns).max(0)
        });
        let reward =
            board.winning_box.and_then(|at| board.objects(at).find_map(|kind| kind.reward));
        points.sum::<Points>() + Points::from(reward.unwrap_or(0).max(0))
    }

    /// Removes an object from the floor cell that holds it.
    #[inline]
    pub(super) fn remove(&mut self, board: &mut Board, at: Position, kind: KindId) {
        let (object, before) = (Cell::EMPTY.with(kind), board.get(at).unwrap_or_default());
        let after = before.without(object);
        board.set(at, after);
        self.by_kind[usize::from(kind.0)] -= 1;
        self.food -= usize::from(object.holds_any(board.roles.foods));
        if object.holds_any(board.roles.boxes) {
            self.closed_boxes -= usize::from(!before.is_open() && !has_closed_box(board, after));
        }
    }

    pub(super) fn mark_open(&mut self, board: &mut Board, at: Position) {
        let cell = board.get(at).unwrap_or_default();
        self.closed_boxes -= usize::from(has_closed_box(board, cell));
        board.set(at, cell.and(Cell::OPEN));
    }

    /// Removes whatever is gone at the end of `turn`. Nothing is ever added to a board, so all
    /// objects of a kind are the same age and go together.
    #[inline]
    pub(super) fn expire(&mut self, board: &mut Board, turn: u32) {
        if self.next_expiry == Some(turn) {
            self.sweep(board, turn);
        }
    }

    #[cold]
    fn sweep(&mut self, board: &mut Board, turn: u32) {
        let expired = board.kinds().filter(|(_, kind)| kind.last_turn() == Some(turn));
        let expired: Cell = expired.map(|(id, _)| id).collect();
        for at in board.positions() {
            board.set(at, board.get(at).unwrap_or_default().without(expired));
        }
        *self = Self { next_expiry: next_expiry(board, turn), ..Self::of(board) };
    }
}

fn has_closed_box(board: &Board, cell: Cell) -> bool {
    cell.holds_any(board.roles.boxes) && !cell.is_open()
}

fn next_expiry(board: &Board, after: u32) -> Option<u32> {
    board.kinds().filter_map(|(_, kind)| kind.last_turn()).filter(|&turn| turn > after).min()
}
