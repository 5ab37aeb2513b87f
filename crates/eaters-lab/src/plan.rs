//! What a lab starts with.

use std::path::PathBuf;

use eaters_arena::{
    Player, Roster,
    process::{Limits, Program},
};
use eaters_game::LabSupport;
use eaters_grid::Seed;

/// What a lab starts with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan<G: LabSupport> {
    /// A program that calls [`serve_worker`](crate::serve_worker).
    pub worker: Program,
    /// The first game's board and rules.
    pub setup: G::Setup,
    /// What the page calls that board.
    pub map: String,
    /// The first game's seed.
    pub seed: Seed,
    /// Those who are seated at the start.
    pub players: Vec<Player<G>>,
    /// The built-in players and examples that the page offers.
    pub roster: Roster<G>,
    /// The only folders in which the page may browse and save. Soar starts in the first.
    pub folders: Vec<PathBuf>,
    /// Soar's library. Without it, Soar is looked for when the first agent joins.
    pub soar: Option<PathBuf>,
    /// What an agent may use before it is taken to have hung or run away.
    pub limits: Limits,
    /// The page's port, or 0 for a free one.
    pub port: u16,
    /// A port for outside SML clients, or 0 for a free one.
    pub debugger: Option<u16>,
    /// The most decisions that a turn waits for an agent's output, as [`Options::think`](eaters_arena::Options::think).
    pub think: u32,
}

impl<G: LabSupport> Plan<G> {
    /// A lab on a free port, with no players, in the working directory.
    pub fn new(worker: Program, setup: G::Setup, seed: Seed) -> Self {
        Self {
            worker,
            setup,
            map: String::new(),
            seed,
            players: Vec::new(),
            roster: Roster::default(),
            folders: vec![".".into()],
            soar: None,
            limits: Limits::default(),
            port: 0,
            debugger: None,
            think: 1,
        }
    }
}
