//! Conditions on working memory: those that are tried at the end, and those that are watched.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Error, Result, inspect::Watch};

/// Watching takes none of an agent's time until it has taken this long in one game. An agent can
/// make it as slow as it likes, and must still come to its limit.
const FREE_TIME: Duration = Duration::from_secs(60);

/// How a condition on working memory came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConditionResult {
    /// It matches.
    Matches,
    /// It does not match, and gets this far.
    Fails(String),
    /// Soar refuses it, for this reason.
    Invalid(String),
}

impl ConditionResult {
    /// Says only whether it matches, since explaining a miss can change the order of later firings.
    pub(super) fn so_far(agent: &Agent, condition: &str) -> Result<Self> {
        let miss = Self::Fails("no match now".to_owned());
        Ok(if agent.matches_now(condition)? { Self::Matches } else { miss })
    }

    pub(super) fn at_end(agent: &Agent, condition: &str) -> Result<Self> {
        let refusal = match agent.matches_now(condition) {
            Ok(true) => return Ok(Self::Matches),
            Ok(false) => None,
            Err(Error::Command(reason)) => Some(reason),
            Err(error @ Error::Nul) => Some(error.to_string()),
            Err(error) => return Err(error),
        };
        // Tried as a rule of its own, a condition gives the clearer account of a miss or a fault.
        match (agent.mismatch(condition), refusal) {
            (Err(Error::Command(reason)), _) | (_, Some(reason)) => Ok(Self::Invalid(reason)),
            (mismatch, None) => Ok(Self::Fails(mismatch?.unwrap_or_default())),
        }
    }
}

/// Conditions that are tried at every moment, each until it has matched.
#[derive(Default)]
pub(super) struct Watches {
    watches: Vec<Watch>,
    /// For each, the decision in which it first matched, from 1.
    first_matches: Vec<Option<u64>>,
    time_taken: Duration,
}

impl Watches {
    pub(super) fn new(agent: &Agent, conditions: &[String]) -> Result<Self> {
        let watches = conditions.iter().map(|condition| agent.watch(condition));
        Ok(Self::of(watches.collect::<Result<_>>()?))
    }

    fn of(watches: Vec<Watch>) -> Self {
        Self { first_matches: vec![None; watches.len()], watches, time_taken: Duration::ZERO }
    }

    pub(super) fn restart(self) -> Self {
        Self::of(self.watches)
    }

    pub(super) fn first_matches(&self) -> &[Option<u64>] {
        &self.first_matches
    }

    pub(super) fn is_free(&self) -> bool {
        self.time_taken < FREE_TIME
    }

    /// Tries those that have not matched yet, during the decision with this number.
    pub(super) fn look(&mut self, agent: &Agent, decision: u64) -> Result<()> {
        let started = Instant::now();
        for (watch, first_match) in self.watches.iter_mut().zip(&mut self.first_matches) {
            if first_match.is_none() && watch.matches(agent)? {
                *first_match = Some(decision);
            }
        }
        self.time_taken += started.elapsed();
        Ok(())
    }
}
