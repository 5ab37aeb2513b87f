//! A session in a worker, where an opponent may hang, crash or start processes.

use std::{io, time::Duration};

use eaters_arena::{PlayError, TASKS_PER_PROCESS, WorkerFailure};
use eaters_sandbox::{Child, Connection, Limits, Outbox, Parent, Request as Numbered};

use super::session::{Answer, Plan, Request, Session};
use crate::{
    failure::{Failure, Result},
    host,
};

/// What such a worker is told that it is for.
pub(crate) const ROLE: &str = "gym";

pub(super) struct SessionWorker {
    plan: Plan,
    process: Option<Connection>,
    games: u32,
}

impl SessionWorker {
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, process: None, games: 0 }
    }

    pub(super) fn ask(&mut self, request: Request) -> Result<Answer> {
        if let Request::Reset(_) = request {
            if self.games == TASKS_PER_PROCESS {
                self.process = None;
                self.games = 0;
            }
            self.games += 1;
        }
        let connection = match self.process.take() {
            Some(connection) => connection,
            None => self.start()?,
        };
        connection.send(&request).map_err(Failure::input)?;
        let Some((_, answer)) = connection.next_answer::<(), Result<_, PlayError>>(&mut drop)
        else {
            return Err(self.blame(&connection));
        };
        let answer = answer?;
        self.process = Some(connection);
        Ok(answer)
    }

    fn start(&self) -> Result<Connection> {
        let child = Child::spawn(&host::worker_program()?, ROLE).map_err(Failure::input)?;
        let connection = Connection::new(child);
        connection.send(&self.plan).map_err(Failure::input)?;
        Ok(connection)
    }

    /// Says why the worker has died, with the opponent that was last at work.
    fn blame(&self, connection: &Connection) -> Failure {
        let failure = WorkerFailure::of(connection, None);
        // The caller has the first seat.
        if let WorkerFailure::Death(death) = &failure
            && let Some(index) = death.seat.and_then(|seat| seat.0.checked_sub(1))
            && let Some(opponent) = self.plan.opponents.get(index)
        {
            return Failure::Check(format!("{}: {}", opponent.label, death.finding()));
        }
        Failure::input(failure.into_error())
    }
}

/// Makes this process the one behind a [`SessionWorker`].
pub(crate) fn serve(parent: &Parent) -> io::Result<()> {
    eaters_wording::set_user_folder(parent.user_folder());
    let Some(Numbered(_, plan)) = parent.receive(Duration::MAX)? else { return Ok(()) };
    let watchdog = parent.watchdog();
    watchdog.limit_memory(Limits::default())?;
    let mut session = Session::new(plan, Some(watchdog.clone()));
    let mut outbox = Outbox::<()>::new(parent);
    while let Some(Numbered(id, request)) = parent.receive(Duration::MAX)? {
        if let Request::Reset(_) = request {
            watchdog.reset(Limits::default());
            watchdog.limit_host();
        }
        outbox.answer(id, session.answer(request));
    }
    Ok(())
}
