//! What a lab starts with.

use std::{fmt, path::PathBuf, sync::Arc};

use eaters_arena::{
    AnySetup, Outcome, Player, Roster,
    process::{Limits, Program},
};
use eaters_grid::Seed;

use crate::page::Expected;

/// What a lab starts with.
#[derive(Clone, Debug)]
pub struct LabConfig {
    /// A program that calls [`serve`](crate::serve).
    pub worker: Program,
    /// The first game's board and rules.
    pub setup: AnySetup,
    /// What the page calls the first game's board.
    pub map: String,
    /// The first game's seed.
    pub seed: Seed,
    /// The players who are seated at the start.
    pub players: Vec<Player>,
    /// The built-in players and examples that the page offers.
    pub roster: Roster,
    /// The only folders in which the page may browse and save. Soar starts in the first.
    pub folders: Vec<PathBuf>,
    /// Soar's library.
    pub soar: PathBuf,
    /// What an agent may use before it is taken to have hung or run away.
    pub limits: Limits,
    /// The page's port, or 0 for a free one.
    pub port: u16,
    /// A port for outside SML clients, or 0 for a free one.
    pub debugger: Option<u16>,
    /// The most decisions that a turn waits for an agent's output.
    pub think: u32,
    /// The case of a scenario that the first player is tested on, if any.
    pub case: Option<LabCase>,
}

/// Says how each expectation stands, given the game so far and the texts that have been written.
pub type Judge = dyn Fn(Outcome, Vec<String>) -> Vec<Expected> + Send + Sync;

/// A case of a scenario. Its input, fixtures and functions come with the first player's harness.
#[derive(Clone)]
pub struct LabCase {
    /// The case's name.
    pub name: String,
    /// The seeds of the games that the agent plays unseen, and learns from, whenever it is loaded.
    pub earlier_games: Vec<Seed>,
    /// The texts to look for in what the agent writes.
    pub texts: Vec<String>,
    /// What holds the game against the case's expectations.
    pub judge: Arc<Judge>,
}

impl fmt::Debug for LabCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LabCase").field(&self.name).finish()
    }
}
