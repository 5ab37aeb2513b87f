use eaters_grid::{Dice, Direction};

use crate::{action::Action, players::Player, view::View};

/// Moves at random, but never into a wall that it can see.
#[derive(Clone, Debug)]
pub struct Random {
    dice: Dice,
}

impl Random {
    /// A player that makes its choices with `dice`.
    pub fn new(dice: Dice) -> Self {
        Self { dice }
    }
}

impl Player for Random {
    fn act(&mut self, view: &View<'_>) -> Action {
        let is_open = |&way: &Direction| !view.toward(way, 1).is_some_and(|cell| cell.is_wall());
        let mut ways = Direction::ALL.into_iter().filter(is_open);
        let choice = self.dice.below(ways.clone().count());
        ways.nth(choice).map_or(Action::WAIT, Action::go)
    }
}
