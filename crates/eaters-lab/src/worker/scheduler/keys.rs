//! The keys of human players, which are dealt out in the order of their seats.

use std::{
    collections::{HashSet, VecDeque},
    time::{Duration, Instant},
};

use eaters_arena::{AnyAction, Match, PlayerKind};
use eaters_game::Seat;

use crate::protocol::Key;

/// Keys that are pressed faster than they are played are dropped beyond this many.
const MAX_KEYS: usize = 8;
/// A key that has waited this long was meant for a position that has gone.
const MAX_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Keys {
    waiting: VecDeque<(Key<AnyAction>, Instant)>,
    /// The humans who have chosen their action for the coming turn.
    decided: HashSet<Seat>,
}

impl Keys {
    pub(super) fn new() -> Self {
        Self { waiting: VecDeque::new(), decided: HashSet::new() }
    }

    pub(super) fn press(&mut self, key: Key<AnyAction>) {
        if self.waiting.len() < MAX_KEYS {
            self.waiting.push_back((key, Instant::now()));
        }
    }

    pub(super) fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn drop_waiting(&mut self) {
        self.waiting.clear();
    }

    /// Whether a human has chosen an action for the coming turn, which then waits for no clock.
    pub(super) fn is_any_decided(&self) -> bool {
        !self.decided.is_empty()
    }

    pub(super) fn next_turn(&mut self) {
        self.decided.clear();
    }

    /// The first human who has not chosen an action for the coming turn.
    pub(super) fn undecided(&self, game: &Match) -> Option<Seat> {
        humans(game).find(|seat| !self.decided.contains(seat))
    }

    /// Gives waiting keys to the undecided, and says whether any took one.
    pub(super) fn deal(&mut self, game: &mut Match) -> bool {
        let before = self.decided.len();
        self.waiting.retain(|(_, pressed)| pressed.elapsed() < MAX_WAIT);
        while let Some(seat) = self.undecided(game)
            && let Some((key, _)) = self.waiting.pop_front()
        {
            let action = match key {
                Key::Action(action) => Some(action),
                Key::Switch(name) => game.game().switch(seat, &name),
            };
            if let Some(action) = action {
                game.press(seat, action);
                self.decided.insert(seat);
            }
        }
        self.decided.len() > before
    }
}

pub(super) fn humans(game: &Match) -> impl Iterator<Item = Seat> {
    game.players()
        .filter(|(_, player)| matches!(player.kind, PlayerKind::Human))
        .map(|(seat, _)| seat)
}
