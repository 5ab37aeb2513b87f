//! A child process that plays games, as its parent uses it.

use std::path::Path;

use eaters_game::Game;

use super::{
    job::Event,
    task::{Answer, Command, Reply},
};
use crate::{
    error::PlayError,
    process::{Child, Death, Program, Replies, Request},
};

/// Soar leaks a little with each agent, so a process is replaced after this many jobs.
const JOBS_PER_PROCESS: u32 = 500;

#[derive(Debug)]
pub(super) struct Connection {
    child: Child,
    replies: Replies,
    jobs: u32,
}

/// Why a command gave no answer.
pub(super) enum Failure {
    Error(PlayError),
    /// An agent crashed the process, or overran a limit.
    Death(Death),
    /// An operator, or a system short of memory, ended the process.
    Killed,
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        Self::Error(error)
    }
}

impl From<Failure> for PlayError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Error(error) => error,
            Failure::Death(death) => Self::Worker(death.finding.to_string()),
            Failure::Killed => Self::Worker("a worker was killed from outside".to_owned()),
        }
    }
}

impl Connection {
    /// For `own_scratch`, see [`Child::spawn_within`].
    pub(super) fn open<G: Game>(
        own_scratch: Option<&Path>,
        program: &Program,
    ) -> Result<Self, PlayError> {
        let (child, replies) = Child::spawn_within(own_scratch, program, G::INFO.name)?;
        Ok(Self { child, replies, jobs: 0 })
    }

    pub(super) fn is_worn_out(&self) -> bool {
        self.jobs >= JOBS_PER_PROCESS
    }

    /// Gives the answer, with the connection unless the process has no more use.
    pub(super) fn ask<G: Game>(
        mut self,
        command: Command<G>,
        listener: &mut dyn FnMut(Event<G>),
    ) -> Result<(Answer<G>, Option<Self>), Failure> {
        let sent = self.child.send(&Request(self.jobs.into(), command));
        sent.map_err(|cause| PlayError::Setup(format!("cannot pass on the game: {cause}")))?;
        let failure = loop {
            match self.replies.receive::<Reply<G>>() {
                Some(Reply::Events(events)) => events.into_iter().for_each(&mut *listener),
                Some(Reply::Answer(_, Ok(answer @ Answer::Moved(_)))) => {
                    return Ok((answer, Some(self)));
                }
                Some(Reply::Answer(_, Ok(answer))) => {
                    self.jobs += 1;
                    return Ok((answer, self.replies.receive::<Reply<G>>().map(|_idle| self)));
                }
                Some(Reply::Answer(_, Err(error))) => break Some(error),
                None => break None,
            }
        };
        let (has_space, cause) = (self.child.has_disk_space(), self.child.cause_of_death());
        let machine = |message| PlayError::Worker(message).into();
        Err(match (failure, self.child.into_death(&self.replies)) {
            _ if !has_space => {
                machine("the temporary folder's disk is full; try another TMPDIR".into())
            }
            (Some(error), _) => error.into(),
            (_, death) if death.was_killed => Failure::Killed,
            (_, death) if death.was_starved => machine(death.finding.to_string()),
            (_, death) if death.seat.is_some() => Failure::Death(death),
            _ => machine(format!("a worker ended with {cause}. {}", self.replies.last_output())),
        })
    }

    /// Ends it gently, since a kept agent may have a database to write.
    pub(super) fn shut_down(mut self) {
        if self.child.send(&None::<()>).is_ok() {
            self.child.wait_for_exit();
        }
    }
}

pub(super) fn unexpected_answer() -> PlayError {
    PlayError::Worker("a worker answered another question than it was asked".to_owned())
}
