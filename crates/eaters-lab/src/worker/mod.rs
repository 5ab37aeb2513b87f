//! The process in which the game is played.

mod case;
mod loading;
pub(crate) mod panes;
mod player_state;
mod rebuilding;
mod report;
mod scheduler;
mod seating;
mod session;

use std::{io, rc::Rc, time::Duration};

use eaters_arena::Match;
use eaters_game::Seat;
use eaters_sandbox::{Parent, Request};
use soar_sml::Agent;

use self::session::Session;
pub(crate) use self::{
    loading::account_of,
    player_state::{Files, PlayerState},
};
use crate::{
    error::WorkerError,
    protocol::{Reply, Response, WorkerConfig},
};

type Result<T = ()> = std::result::Result<T, WorkerError>;

/// Makes this process the worker of a [`Lab`](crate::Lab). It ends when the lab does.
/// It fails if Soar has failed: print the error and exit.
pub fn serve(parent: &Parent) -> io::Result<()> {
    let request = parent.receive::<Request<WorkerConfig>>(Duration::MAX)?;
    let Some(Request(id, config)) = request else { return Ok(()) };
    match Session::open(parent, config) {
        Ok(mut session) => {
            let ready = Response::Ready { debugger_port: session.debugger_port() };
            parent.send(&Reply::Answer(id, Ok(ready)));
            let failure = session.serve();
            // After a failure, nothing of Soar's can be trusted to clean itself up.
            std::mem::forget(session);
            Err(io::Error::other(failure))
        }
        Err(error) => {
            parent.send(&Reply::Answer(id, Err(error)));
            Ok(())
        }
    }
}

fn name_of(game: &Match, seat: Seat) -> &str {
    game.game().status(seat).unwrap_or_default().name
}

fn seat_of(game: &Match, name: &str) -> Result<Seat> {
    let seat = game.players().map(|(seat, _)| seat).find(|&seat| name_of(game, seat) == name);
    seat.ok_or_else(|| WorkerError::NoSuchPlayer(name.to_owned()))
}

/// The Soar agent that has this name, with its seat.
fn agent_named(game: &Match, name: &str) -> Result<(Seat, Rc<Agent>)> {
    let seat = seat_of(game, name)?;
    let agent = game.agent(seat).ok_or_else(|| WorkerError::NotAnAgent(name.to_owned()))?;
    Ok((seat, agent))
}

/// Every Soar agent in a match, with its seat.
fn agents(game: &Match) -> impl Iterator<Item = (Seat, Rc<Agent>)> {
    game.players().filter_map(|(seat, _)| Some((seat, game.agent(seat)?)))
}
