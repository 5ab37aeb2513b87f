//! Scenarios: the games that an agent must play, and what is expected of it.

mod expectation;
mod file;
mod reader;

use std::{path::PathBuf, time::Duration};

use eaters_arena::{Game, Player};

pub(crate) use self::expectation::{Expectation, Played};
pub use self::{expectation::Check, file::ScenarioFile};

/// The cases of a [`ScenarioFile`], ready to be played.
#[derive(Clone, Debug)]
pub struct Scenario<G: Game> {
    pub(crate) path: PathBuf,
    pub(crate) title: String,
    pub(crate) cases: Vec<Case<G>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Case<G: Game> {
    pub(crate) name: String,
    /// Its place in the file, from 1.
    pub(crate) number: usize,
    pub(crate) setup: G::Setup,
    pub(crate) entrant: G::Entrant,
    pub(crate) opponents: Vec<Player<G>>,
    pub(crate) turns: u32,
    pub(crate) games: u32,
    /// The games that come first and do not count. With any, one agent plays them all.
    pub(crate) training: u32,
    pub(crate) time: Duration,
    pub(crate) points: f64,
    pub(crate) hidden: bool,
    pub(crate) expectations: Vec<Expectation>,
}

impl<G: Game> Scenario<G> {
    /// Keeps only the case with this name, or failing that this number, from 1.
    pub fn keep_case(&mut self, wanted: &str) {
        let named = self.cases.iter().find(|case| case.name == wanted).map(|case| case.number);
        let number = named.or(wanted.parse().ok());
        self.cases.retain(|case| Some(case.number) == number);
    }

    /// The names of its cases.
    pub fn case_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// Whether any opponent is a Soar agent.
    pub fn needs_soar(&self) -> bool {
        self.opponents().any(|player| player.source().is_some())
    }

    pub(crate) fn opponents(&self) -> impl Iterator<Item = &Player<G>> {
        self.cases.iter().flat_map(|case| &case.opponents)
    }
}
