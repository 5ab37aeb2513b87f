//! What came of some of a case's games.

use eaters_arena::PlayError;

use super::{CaseError, Coverage};
use crate::scenario::Played;

/// The results of some of a case's games, up to the first error.
#[derive(Default)]
pub(super) struct Games {
    pub(super) played: Vec<Played>,
    /// The training game in which the agent crashed or timed out.
    pub(super) in_training: Option<Played>,
    pub(super) error: Option<PlayError>,
    /// Whether the agent had the reduced time for a turn.
    pub(super) had_reduced_limit: bool,
    pub(super) coverage: Coverage,
}

impl Games {
    pub(super) fn load_failed(cause: &str) -> Self {
        let error = PlayError::load("", cause);
        Self { error: Some(error), ..Self::default() }
    }

    pub(super) fn case_error(&self) -> Option<CaseError> {
        match &self.error {
            Some(PlayError::Load { .. }) => Some(CaseError::DidNotLoad),
            Some(_) => Some(CaseError::NotPlayed),
            None => CaseError::of(self.last()?.standing.status),
        }
    }

    /// Whether the agent failed before its first turn.
    pub(super) fn failed_at_start(&self) -> bool {
        let cause = self.last().and_then(|game| game.standing.findings.first());
        match self.case_error() {
            Some(CaseError::Crashed | CaseError::TimedOut) => {
                cause.is_some_and(|cause| cause.turn.is_none())
            }
            error => error == Some(CaseError::DidNotLoad),
        }
    }

    /// Adds the games that follow these.
    pub(super) fn extend(&mut self, later: Self) {
        if self.case_error().is_none() {
            self.played.extend(later.played);
            self.coverage.merge(&later.coverage);
            self.in_training = later.in_training;
            self.error = later.error;
        }
    }

    pub(super) fn last(&self) -> Option<&Played> {
        self.in_training.as_ref().or(self.played.last())
    }
}
