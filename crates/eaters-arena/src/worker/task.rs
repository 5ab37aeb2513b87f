//! What a worker asks of its process, and the answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::{Event, Job};
use crate::{
    checkup::Checkup,
    error::PlayError,
    game::{Game, Seat},
    outcome::Outcome,
    process::{self, Death},
};

/// In place of a request, `null` asks the process to exit.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Command<G: Game> {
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

pub(super) type Reply<G> = process::Reply<Event<G>, Result<Answer, PlayError>>;

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Played(Outcome),
    Checked(Checkup),
    Learnt(String),
    /// Follows each other answer, once the agents have been destroyed and have closed their files.
    Idle,
}
