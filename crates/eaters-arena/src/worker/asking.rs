//! Giving a task to a child process, and telling why it gave no answer.

use eaters_sandbox::{Connection, Overrun};

use super::{
    error::WorkerError,
    job::Event,
    task::{Answer, Command},
};
use crate::{
    error::PlayError,
    process::{Death, DeathCause},
};

/// Why a worker gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// Something went wrong for which no agent is to blame.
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
    /// Finds out why a process has answered with an error, or else has died.
    pub fn of(connection: &Connection, error: Option<PlayError>) -> Self {
        let Some(child) = connection.take_child() else { return Self::Killed };
        if !child.has_disk_space() {
            return WorkerError::DiskFull.into();
        }
        if let Some(error) = error {
            return error.into();
        }
        let last_output = connection.last_output();
        let death = Death::of(child, &last_output);
        match (&death.cause, death.seat) {
            (DeathCause::Killed(_), _) => Self::Killed,
            (DeathCause::Crash { exit, .. }, None) => {
                WorkerError::Ended { exit: exit.clone(), last_output }.into()
            }
            // A machine that is too busy is no agent's fault.
            (DeathCause::Overrun(Overrun::Clock(_)), _) | (_, None) => {
                WorkerError::Died(death).into()
            }
            (_, Some(_)) => Self::Death(death),
        }
    }

    /// What to report if the command is not to be tried again.
    pub fn into_error(self) -> PlayError {
        match self {
            Self::Error(error) => error,
            Self::Death(death) => WorkerError::Died(death).into(),
            Self::Killed => WorkerError::Killed.into(),
        }
    }
}

/// Gives the answer, with the connection unless the process has no more use.
pub(super) fn ask(
    connection: Connection,
    command: Command,
    listener: &mut dyn FnMut(Event),
) -> Result<(Answer, Option<Connection>), Failure> {
    connection.send(&command).map_err(|cause| WorkerError::NotSent(cause.into()))?;
    let mut next_answer = || -> Option<Result<Answer, PlayError>> {
        let (_, answer) = connection.next_answer(&mut |events| {
            for event in events {
                listener(event);
            }
        })?;
        Some(answer)
    };
    match next_answer() {
        Some(Ok(answer @ Answer::Moved(_))) => Ok((answer, Some(connection))),
        Some(Ok(answer)) => {
            let is_idle = next_answer().is_some();
            Ok((answer, is_idle.then_some(connection)))
        }
        Some(Err(error)) => Err(Failure::of(&connection, Some(error))),
        None => Err(Failure::of(&connection, None)),
    }
}
