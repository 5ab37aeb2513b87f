//! Playing a game whose Soar agents each have a process of their own.
//!
//! Each of those keeps its own copy of the game in step, so only actions pass between them. They
//! move one after another, and none is timed while it waits.

use std::{path::Path, time::Duration};

use eaters_game::Seat;
use eaters_sandbox::{Child, Connection, Outbox, Parent, Request, die};
use soar_sml::Kernel;

use super::{
    asking::{Failure, ask},
    error::WorkerError,
    job::{Event, Identity, Job},
    task::{Answer, Command, ROLE, Reply, Task},
};
use crate::{
    error::PlayError,
    matches::{Exchange, Match},
    outcome::{Outcome, Standing},
    player::PlayerKind,
    replay::Entry,
};

/// The processes of the latest game's agents, which the next game takes over if it can.
#[derive(Default)]
pub(super) struct Referee {
    idle: Vec<(Identity, Connection)>,
}

/// A Soar agent during one game.
#[derive(Debug)]
pub(super) struct Agent {
    pub(super) seat: Seat,
    pub(super) identity: Identity,
    /// The agent's process, until that has died or is spent.
    pub(super) connection: Option<Connection>,
    /// How it says that it stands, once the game is over.
    pub(super) standing: Option<Standing>,
}

impl Referee {
    pub(super) fn play(
        &mut self,
        parent: &Parent,
        outbox: &mut Outbox<'_, Event>,
        soar: &Path,
        kernel: &Kernel,
        job: &Job,
    ) -> Result<Outcome, PlayError> {
        // The kernel is there only to give its version.
        let mut game = Match::new(&job.setup, job.seed, job.options)?.with_kernel(kernel.clone());
        for player in job.players.iter().cloned() {
            if player.source().is_some() { game.join_remote(player) } else { game.join(player) }?;
        }
        let mut agents = self.connect(parent, job)?;
        for (agent, index) in agents.iter_mut().zip(0..) {
            let task = Task::PlaySeat { job: Box::new(job_for(agent.seat, job)), index };
            let command = Command { soar: Some(soar.to_owned()), task };
            agent.ask(command, &mut game, &mut |event| outbox.push(event))?;
        }
        if job.reporting.turns {
            outbox.extend(Event::opening(&job.setup, &game));
        }

        while agents.iter().any(Agent::is_playing) || game.end().is_none() {
            let is_over = game.end().is_some();
            if !is_over {
                game.play(1)?;
                if job.reporting.turns {
                    outbox.push(Event::latest_turn(&game));
                }
            }
            for agent in agents.iter_mut().filter(|agent| agent.is_playing()) {
                let task = Task::Turn((!is_over).then(|| game.last_actions().to_vec()));
                agent.ask(Command { soar: None, task }, &mut game, &mut |event| {
                    outbox.push(event)
                })?;
            }
            outbox.flush();
        }

        let mut outcome = game.outcome()?;
        for Agent { seat, identity, connection, standing } in agents {
            if let Some(own) = standing {
                let Standing { score, position, wall_bumps, idle_turns, .. } =
                    outcome.standings[seat.0];
                outcome.standings[seat.0] =
                    Standing { score, position, wall_bumps, idle_turns, ..own };
            }
            self.idle.extend(connection.map(|connection| (identity, connection)));
        }
        if job.reporting.turns {
            outbox.push(Event::Entry(Entry::End(outcome.ending())));
        }
        Ok(outcome)
    }

    fn connect(&mut self, parent: &Parent, job: &Job) -> Result<Vec<Agent>, PlayError> {
        let mut idle = std::mem::take(&mut self.idle);
        let mut agents = Vec::new();
        for (seat, player) in job.seats() {
            let Some(identity) = Identity::of(player) else { continue };
            let connection = match idle.iter().position(|(other, _)| *other == identity) {
                Some(index) => idle.remove(index).1,
                None => Connection::new(Child::spawn_nested(parent, ROLE)?),
            };
            agents.push(Agent { seat, identity, connection: Some(connection), standing: None });
        }
        Ok(agents)
    }
}

/// The job as the process of the agent in one seat is given it. That process is told nothing of the
/// other players: like a person's, their actions come from outside.
pub(super) fn job_for(seat: Seat, job: &Job) -> Job {
    let mut job = job.clone();
    job.reporting.turns = false;
    for (index, player) in job.players.iter_mut().enumerate() {
        if index != seat.0 {
            player.kind = PlayerKind::Human;
            player.folder = None;
        }
    }
    job
}

impl Agent {
    pub(super) fn is_playing(&self) -> bool {
        self.connection.is_some() && self.standing.is_none()
    }

    /// Ends its game early, if it is still playing one. A process that fails to is given up.
    pub(super) fn leave_game(&mut self) {
        if self.standing.is_none()
            && let Some(connection) = self.connection.take()
        {
            let command = Command { soar: None, task: Task::Turn(None) };
            if let Ok((_, connection)) = ask(connection, command, &mut drop) {
                self.connection = connection;
            }
        }
    }

    /// Waits for its next move, or for its standing if the game is over.
    pub(super) fn ask(
        &mut self,
        command: Command,
        game: &mut Match,
        listener: &mut dyn FnMut(Event),
    ) -> Result<(), PlayError> {
        let Some(connection) = self.connection.take() else { return Ok(()) };
        let answer = match ask(connection, command, listener) {
            Ok((answer, connection)) => {
                self.connection = connection;
                answer
            }
            Err(Failure::Death(death)) => {
                game.disqualify(self.seat, death.status(), death.finding());
                return Ok(());
            }
            // The worker then sees the kill as its own, and tries the game again.
            Err(Failure::Killed) => die(),
            Err(Failure::Error(error)) => return Err(error),
        };
        match answer {
            Answer::Moved(next) => game.set_move(self.seat, next),
            Answer::Played(mut outcome) if self.seat.0 < outcome.standings.len() => {
                self.standing = Some(outcome.standings.swap_remove(self.seat.0));
            }
            _ => return Err(WorkerError::OutOfStep.into()),
        }
        Ok(())
    }
}

/// The agent's end of each turn.
pub(super) fn exchange(referee: &'static Parent) -> Exchange {
    Box::new(|next| {
        referee.send(&Reply::Answer(0, Ok(Answer::Moved(next))));
        match referee.receive(Duration::MAX) {
            Ok(Some(Request(_, Command { task: Task::Turn(actions), .. }))) => actions,
            _ => die(),
        }
    })
}
