//! What a worker asks of its process, and the answers.

use std::path::PathBuf;

use eaters_game::Seat;
use serde::{Deserialize, Serialize};
use soar_sml::rule::Learnt;

use super::job::{Event, Job};
use crate::{
    check::CheckReport, error::PlayError, games::AnyAction, matches::Move, outcome::Outcome,
    process::Death,
};

/// The role of a process that is given tasks.
pub(super) const ROLE: &str = "arena";

/// In place of a request, `null` asks the process to exit.
#[derive(Serialize, Deserialize)]
pub(super) struct Command {
    /// Soar's library, if the task needs it.
    pub(super) soar: Option<PathBuf>,
    pub(super) task: Task,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// Play the job, whose earlier tries ended in these deaths.
    Play(Box<Job>, Vec<Death>),
    /// The job is not played, and its first player is checked.
    Check(Box<Job>),
    /// Say what a kept agent has learnt.
    Learnt(Seat),
    /// From a referee: play the job's one Soar agent, which has this index among the game's.
    PlaySeat { job: Box<Job>, index: u64 },
    /// From a referee, after each [`Answer::Moved`]: what every seat did, unless the game is over.
    Turn(Option<Vec<AnyAction>>),
}

impl Task {
    /// Whether the agents are wanted after it.
    pub(super) fn keeps_agents(&self) -> bool {
        match self {
            Self::Play(job, _) | Self::PlaySeat { job, .. } => job.keep_agents,
            Self::Check(_) | Self::Turn(_) => false,
            Self::Learnt(_) => true,
        }
    }
}

pub(super) type Reply = eaters_sandbox::Reply<Event, Result<Answer, PlayError>>;

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Played(Outcome),
    Checked(CheckReport),
    Learnt(Learnt),
    Moved(Move),
    /// This follows each answer but a move, once the agents have been destroyed and have closed
    /// their files. It comes apart so that a crash in that clean-up does not lose the answer. A
    /// process that must not be used again exits instead.
    Idle,
}
