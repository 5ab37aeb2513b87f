//! A child process that plays games, as its parent uses it.

use eaters_game::Game;
use eaters_sandbox::{Child, Overrun, Replies, Request};

use super::{
    error::WorkerError,
    job::Event,
    task::{Answer, Command, Reply},
};
use crate::{
    error::PlayError,
    process::{Death, DeathCause},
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

impl<E: Into<PlayError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl Failure {
    /// What to report if the command is not to be tried again.
    pub(super) fn into_error(self) -> PlayError {
        match self {
            Self::Error(error) => error,
            Self::Death(death) => WorkerError::Died(death).into(),
            Self::Killed => WorkerError::Killed.into(),
        }
    }
}

impl Connection {
    pub(super) fn new((child, replies): (Child, Replies)) -> Self {
        Self { child, replies, jobs: 0 }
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
        sent.map_err(|cause| WorkerError::NotSent(cause.to_string()))?;
        loop {
            match self.replies.receive::<Reply<G>>() {
                Some(Reply::Events(events)) => {
                    for event in events {
                        listener(event);
                    }
                }
                Some(Reply::Answer(_, Ok(answer @ Answer::Moved(_)))) => {
                    return Ok((answer, Some(self)));
                }
                Some(Reply::Answer(_, Ok(answer))) => {
                    self.jobs += 1;
                    let is_idle = self.replies.receive::<Reply<G>>().is_some();
                    return Ok((answer, is_idle.then_some(self)));
                }
                _ if !self.child.has_disk_space() => return Err(WorkerError::DiskFull.into()),
                Some(Reply::Answer(_, Err(error))) => return Err(error.into()),
                None => return Err(self.into_failure()),
            }
        }
    }

    fn into_failure(self) -> Failure {
        let death = Death::of(self.child, &self.replies);
        match (&death.cause, death.seat) {
            (DeathCause::Killed(_), _) => Failure::Killed,
            (DeathCause::Crash { exit, .. }, None) => {
                let last_output = self.replies.last_output().to_owned();
                WorkerError::Ended { exit: exit.clone(), last_output }.into()
            }
            // A machine that is too busy is no agent's fault.
            (DeathCause::Overrun(Overrun::Clock(_)), _) | (_, None) => {
                WorkerError::Died(death).into()
            }
            (_, Some(_)) => Failure::Death(death),
        }
    }

    /// Ends the process gently, since a kept agent may have a database to write.
    pub(super) fn shut_down(mut self) {
        if self.child.send(&None::<()>).is_ok() {
            self.child.wait_for_exit();
        }
    }
}
