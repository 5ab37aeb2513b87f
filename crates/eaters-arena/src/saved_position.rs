//! The middle of a game, as the start of another.

use crate::game::Game;

/// All that a scenario's case needs to go on from a position.
#[doc(hidden)]
#[derive(Debug)]
pub struct SavedPosition<G: Game> {
    /// The board as a drawn map with no starts, unless a drawing cannot hold it.
    pub drawing: Option<String>,
    pub setup: G::Setup,
    /// The fields of the set-up, beside its rules, that the drawing does not give.
    pub undrawn: Vec<&'static str>,
    /// By seat.
    pub entrants: Vec<G::Entrant>,
    /// What is lost even so, each as a phrase.
    pub left_out: Vec<&'static str>,
}
