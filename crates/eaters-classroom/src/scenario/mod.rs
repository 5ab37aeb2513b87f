//! Scenarios: the games that an agent must play, and what is expected of it.

mod behaviour;
mod expectation;
mod file;
mod harness;
mod position;
mod reader;

use std::{path::PathBuf, time::Duration};

use eaters_arena::{Player, harness::Harness};
use eaters_files::FileError;
use eaters_game::Game;
use toml::Spanned;

pub(crate) use self::{
    behaviour::{Behaviour, TextSearch},
    expectation::{Expectation, Played},
};
pub use self::{expectation::Check, file::ScenarioFile};

/// The cases of a [`ScenarioFile`], ready to be played.
#[derive(Clone, Debug)]
pub struct Scenario<G: Game> {
    pub(crate) path: PathBuf,
    text: String,
    pub(crate) title: String,
    pub(crate) cases: Vec<Case<G>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Case<G: Game> {
    pub(crate) name: String,
    /// Its place in the file, from 1.
    pub(crate) number: usize,
    pub(crate) setup: G::Setup,
    pub(crate) start_options: G::StartOptions,
    pub(crate) opponents: Vec<Player<G>>,
    pub(crate) turns: u32,
    pub(crate) games: u32,
    /// The games that come first and do not count. With any, one agent plays them all.
    pub(crate) training: u32,
    pub(crate) time: Duration,
    pub(crate) points: f64,
    pub(crate) hidden: bool,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) behaviours: Vec<Behaviour>,
    /// The most decisions that a turn waits for output.
    pub(crate) think: u32,
    pub(crate) harness: Harness,
    /// What to tell the author of an agent that fails it.
    pub(crate) hint: Option<String>,
    /// Its conditions on working memory, with their places in the file.
    conditions: Vec<Spanned<String>>,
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

    /// Whether any opponent is a Soar agent, or there are conditions for Soar to read.
    pub fn needs_soar(&self) -> bool {
        self.opponents().any(|player| player.source().is_some())
            || self.conditions().next().is_some()
    }

    /// The conditions on working memory, of all the cases.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &String> {
        self.cases.iter().flat_map(|case| &case.conditions).map(Spanned::get_ref)
    }

    /// An error in the one of those with this index.
    pub(crate) fn condition_error(&self, index: usize, reason: &str) -> FileError {
        let condition = self.cases.iter().flat_map(|case| &case.conditions).nth(index);
        let offset = condition.map_or(0, |condition| condition.span().start);
        let cause = format!("Soar cannot use this condition: {reason}");
        FileError::at(&self.path, &self.text, offset, cause)
    }

    pub(crate) fn opponents(&self) -> impl Iterator<Item = &Player<G>> {
        self.cases.iter().flat_map(|case| &case.opponents)
    }
}
