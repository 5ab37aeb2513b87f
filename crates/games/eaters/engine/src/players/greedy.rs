use eaters_grid::{Dice, Direction};

use crate::{
    action::{Action, Motion},
    kind::Content,
    players::Player,
    view::View,
};

/// Takes whichever move or jump pays most at once, and remembers nothing.
///
/// When none pays, it wanders without turning back.
#[derive(Clone, Debug)]
pub struct Greedy {
    dice: Dice,
}

impl Greedy {
    /// A player that breaks ties with `dice`.
    pub fn new(dice: Dice) -> Self {
        Self { dice }
    }
}

impl Player for Greedy {
    fn act(&mut self, view: &View<'_>) -> Action {
        let motions =
            Direction::ALL.into_iter().flat_map(|way| [Motion::Move(way), Motion::Jump(way)]);
        let open = motions.filter_map(|motion| Some((motion, gain(view, motion)?)));
        let best = open.max_by_key(|&(motion, gain)| {
            let goes_on = motion.direction() != view.me().facing().opposite();
            (gain, motion.reach() == 1, goes_on, self.dice.below(1 << 16))
        });
        best.map_or(Action::WAIT, |(motion, _)| motion.into())
    }
}

/// What a motion seems to pay, unless it ends in a wall.
fn gain(view: &View<'_>, motion: Motion) -> Option<i32> {
    let target = view.toward(motion.direction(), motion.reach());
    if target.is_some_and(|cell| cell.is_wall()) {
        return None;
    }
    let food = match target.and_then(|cell| cell.food()) {
        Some(Content::BonusFood) => 10,
        Some(_) => 5,
        None => 0,
    };
    let cost = if motion.reach() == 1 { 0 } else { view.rules().jump_penalty };
    Some(cost.saturating_add(food))
}
