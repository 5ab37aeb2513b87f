//! Reward boxes: one of them pays and the rest cost, and an info box tells which.

use std::collections::BTreeMap;

use eaters_grid::Position;

use crate::{board::Board, kind::Kind};

/// The colours of the losing boxes, in turn. The winning box is blue and an info box red.
const LOSING_COLORS: [&str; 5] = ["yellow", "purple", "orange", "green", "black"];

/// Where a board's reward boxes were when the game began, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RewardBoxes(pub(crate) Vec<Position>);

impl RewardBoxes {
    pub(crate) fn on(board: &Board) -> Self {
        let rewards =
            |&at: &Position| board.get(at).is_some_and(|cell| cell.holds_any(board.roles.rewards));
        Self(board.positions().filter(rewards).collect())
    }

    /// A reward box's number, from 1.
    fn number(&self, at: Position) -> Option<usize> {
        let index = self.0.binary_search_by_key(&(at.y, at.x), |at| (at.y, at.x));
        index.ok().map(|index| index + 1)
    }

    /// Everything that eaters see on the box of this kind at this position.
    pub(crate) fn labels(
        &self,
        board: &Board,
        at: Position,
        kind: &Kind,
    ) -> BTreeMap<String, String> {
        let mut labels = kind.labels.clone();
        let mut label = |name: &str, value: String| labels.insert(name.to_owned(), value);
        let is_open = board.get(at).is_some_and(|cell| cell.is_open());
        let winner = board.winning_box.and_then(|at| self.number(at));

        if let (Some(number), Some(winner)) = (kind.reward.and(self.number(at)), winner) {
            let color = if number == winner {
                "blue"
            } else {
                let losers_before = number - 1 - usize::from(number > winner);
                LOSING_COLORS[losers_before % LOSING_COLORS.len()]
            };
            label("box-id", number.to_string());
            label("color", color.to_owned());
        } else if kind.informs {
            label("box-id", "0".to_owned());
            label("color", "red".to_owned());
            if is_open && let Some(winner) = winner {
                label("positive-id", winner.to_string());
            }
        }
        if is_open {
            labels.extend(kind.labels_when_open.clone());
        }
        labels
    }
}
