//! What passes between a worker and its process.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::{Event, Job};
use crate::{
    checkup::Checkup,
    error::PlayError,
    game::{Game, Seat},
    outcome::Outcome,
    process::Death,
};

/// In place of one, `null` asks the process to exit.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Request<G: Game> {
    /// Soar's library, if the task needs it.
    pub(super) soar: Option<PathBuf>,
    pub(super) task: Task<G>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Task<G: Game> {
    /// With how earlier tries of this job ended.
    Play(Box<Job<G>>, Vec<Death>),
    /// The job is not played, and its first player is checked.
    Check(Box<Job<G>>),
    /// What a kept agent has learnt.
    Learnt(Seat),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Reply<G: Game> {
    Events(Vec<Event<G>>),
    Done(Result<Answer, PlayError>),
    /// Follows `Done` once the agents have been destroyed, and have closed their files.
    Idle,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Played(Outcome),
    Checked(Checkup),
    Learnt(String),
}
