//! The bots, and the knowledge of mazes and fights that they share.

mod chart;
mod duel;
mod heuristic;
mod search;
mod situation;

pub use heuristic::Heuristic;
pub use search::Search;
