//! The process in which the game is played.

mod keys;
mod memory;
mod panes;
mod player_state;
mod rebuilding;
mod recorder;
mod reporter;
mod rules;
mod run_state;
mod scheduler;
mod seating;
mod session;

use std::{io, time::Duration};

use eaters_arena::{
    process::{Parent, Request},
    with_game,
};
use eaters_game::LabSupport;

pub(crate) use self::rebuilding::DIVERGED;
use self::session::Session;
use crate::{error::Result, protocol::Reply};

/// Makes this process the worker of a [`Lab`](crate::Lab). It ends when the lab does.
///
/// # Errors
/// If it was not started by a lab, or Soar has failed. Print the error and exit.
pub fn serve_worker() -> io::Result<()> {
    let parent = Parent::connect()?;
    with_game!(parent.role().parse().map_err(io::Error::other)?, G => serve::<G>(&parent))
}

fn serve<G: LabSupport>(parent: &Parent) -> io::Result<()> {
    let Some(Request(id, config)) = parent.receive(Duration::MAX)? else { return Ok(()) };
    match Session::<G>::open(parent, config) {
        Ok(mut session) => {
            let port = session.scheduler.relay.as_ref().map(|relay| relay.port());
            session.scheduler.reporter.outbox.answer(id, Result::Ok(port));
            let failure = session.serve();
            // After a failure, nothing of Soar's can be trusted to clean itself up.
            std::mem::forget(session);
            Err(io::Error::other(failure.0))
        }
        Err(refusal) => {
            parent.send(&Reply::<G>::Answer(id, Err(refusal)));
            Ok(())
        }
    }
}
