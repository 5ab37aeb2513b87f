//! Scenarios: the games that an agent must play, and what is expected of it.

mod behaviour;
mod case;
mod checks;
mod expectation;
mod file;
mod harness;
mod keys;
mod position;
mod reader;
mod students;

use std::path::{Path, PathBuf};

use eaters_arena::{GameName, Player};
use eaters_files::FileError;
use eaters_grid::Seed;

pub(crate) use self::{
    case::Case,
    checks::{Played, Unmet},
};
pub use self::{
    case::CaseGame,
    checks::{Check, Expectations},
    file::ScenarioFile,
};
use crate::digest::digest_of;

/// The cases of a [`ScenarioFile`], ready to be played.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) path: PathBuf,
    text: String,
    pub(crate) title: String,
    pub(crate) game: GameName,
    pub(crate) cases: Vec<Case>,
}

impl Scenario {
    /// Keeps only the case that a word of a command line names.
    pub fn keep_case(&mut self, wanted: &str) {
        let number = self.find_case(wanted).map(|case| case.number);
        self.cases.retain(|case| Some(case.number) == number);
    }

    /// One game of the case that a word names, for a debugger to play. It has the last of
    /// the seeds, which follow any training. Without seeds, it is the first game that `eaters test`
    /// plays by default.
    pub fn game(&self, wanted: &str, agent: &Player, seeds: &[Seed]) -> Option<CaseGame> {
        Some(self.find_case(wanted)?.game(agent, seeds, self.folder()))
    }

    /// A case is named by its name, by the word that a failure gives for it, or by its number.
    fn find_case(&self, wanted: &str) -> Option<&Case> {
        let cases = || self.cases.iter();
        cases()
            .find(|case| case.name == wanted)
            .or_else(|| cases().find(|case| case.argument() == wanted))
            .or_else(|| cases().find(|case| wanted.parse() == Ok(case.number)))
    }

    /// The names of its cases.
    pub fn case_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// Whether any opponent is a Soar agent, or there are conditions or fixtures for Soar to read.
    pub fn needs_soar(&self) -> bool {
        let has_soar_text =
            |case: &Case| !case.conditions.is_empty() || !case.harness.fixtures.is_empty();
        self.opponents().any(|player| player.source().is_some())
            || self.cases.iter().any(has_soar_text)
    }

    /// A fingerprint of all that its results depend on. Its comments are left out.
    pub(crate) fn digest(&self) -> String {
        let file = self.path.file_name().unwrap_or_default().to_string_lossy();
        let cases: Vec<_> = self.cases.iter().map(Case::digested_parts).collect();
        digest_of(&(file, &self.title, cases))
    }

    /// Whether the same games could get other verdicts now than from the first two releases, which
    /// compared commands loosely and as they were spelt, dropped some of what an agent wrote, and
    /// counted a game whose opponent had crashed.
    pub(crate) fn has_changed_its_meaning(&self) -> bool {
        let may_crash = |player: &Player| player.source().is_some() || player.command().is_some();
        let compares_texts =
            |case: &Case| case.harness.compares_commands() || !case.expectations.texts().is_empty();
        self.cases.iter().any(compares_texts) || self.opponents().any(may_crash)
    }

    /// The folder from which the paths in it start.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// An error at a byte of its file.
    pub(crate) fn error(&self, offset: usize, cause: &str) -> FileError {
        FileError::at(&self.path, &self.text, offset, cause)
    }

    /// Warns of something at a byte of the file.
    pub(crate) fn warn(&self, offset: usize, cause: &str) {
        let line = self.error(offset, cause).line().unwrap_or_default();
        log::warn!("{}:{line}: {cause}", self.path.display());
    }

    pub(crate) fn opponents(&self) -> impl Iterator<Item = &Player> {
        self.cases.iter().flat_map(|case| &case.opponents)
    }
}
