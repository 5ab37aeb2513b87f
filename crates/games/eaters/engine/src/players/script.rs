use crate::{action::Action, players::Player, view::View};

/// Plays a fixed list of actions, one a turn, and then stands still.
#[derive(Clone, Debug)]
pub struct Script(std::vec::IntoIter<Action>);

impl Script {
    /// A player that plays `actions` in order.
    pub fn new(actions: Vec<Action>) -> Self {
        Self(actions.into_iter())
    }
}

impl Player for Script {
    fn act(&mut self, _: &View<'_>) -> Action {
        self.0.next().unwrap_or_default()
    }
}
