//! The symbols that both links use.

use pacs_engine::{Direction, Kind};

/// The names are those of Eaters, so that rules carry over.
pub(crate) const DIRECTIONS: [(&str, Direction); 4] = [
    ("north", Direction::Up),
    ("east", Direction::Right),
    ("south", Direction::Down),
    ("west", Direction::Left),
];

pub(crate) fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Rock => "rock",
        Kind::Paper => "paper",
        Kind::Scissors => "scissors",
    }
}

pub(crate) fn truth(is_true: bool) -> &'static str {
    if is_true { "true" } else { "false" }
}
