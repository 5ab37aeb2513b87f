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
    idle: Vec<Agent>,
}

/// A Soar agent during one game.
#[derive(Debug)]
pub(super) struct Agent {
    seat: Seat,
    identity: Identity,
    /// The agent's process, until that has died or is spent.
    connection: Option<Connection>,
    /// How it says that it stands, once the game is over.
    standing: Option<Standing>,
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
        let idle = std::mem::take(&mut self.idle);
        let mut agents =
            start_agents(parent, soar, job, &mut game, idle, &mut |event| outbox.push(event))?;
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
        for Agent { seat, standing, .. } in &mut agents {
            if let Some(own) = standing.take() {
                let Standing { score, position, wall_bumps, idle_turns, .. } =
                    outcome.standings[seat.0];
                outcome.standings[seat.0] =
                    Standing { score, position, wall_bumps, idle_turns, ..own };
            }
        }
        self.idle = agents;
        if job.reporting.turns {
            outbox.push(Event::Entry(Entry::End(outcome.ending())));
        }
        Ok(outcome)
    }
}

/// Has each Soar agent that is not in the match's own process begin the game, and takes its first
/// move. It gets the process of an earlier agent that is the same, or else a new one.
pub(super) fn start_agents(
    parent: &Parent,
    soar: &Path,
    job: &Job,
    game: &mut Match,
    mut earlier: Vec<Agent>,
    listener: &mut dyn FnMut(Event),
) -> Result<Vec<Agent>, PlayError> {
    let mut agents = Vec::new();
    let soar_seats = job.seats().filter_map(|(seat, player)| Some((seat, Identity::of(player)?)));
    // All are started before any is asked, so that they load Soar side by side.
    for (index, (seat, identity)) in (0..).zip(soar_seats) {
        if game.agent(seat).is_some() {
            continue;
        }
        // What an agent has learnt belongs to its seat.
        let is_same = |agent: &&mut Agent| {
            agent.identity == identity && (agent.seat == seat || !job.keep_agents)
        };
        let kept = earlier.iter_mut().filter(is_same).find_map(|agent| agent.connection.take());
        let connection = match kept {
            Some(connection) => connection,
            None => Connection::new(Child::spawn_nested(parent, ROLE)?),
        };
        agents
            .push((index, Agent { seat, identity, connection: Some(connection), standing: None }));
    }
    drop(earlier);
    for (index, agent) in &mut agents {
        let task = Task::PlaySeat { job: Box::new(job_for(agent.seat, job)), index: *index };
        agent.ask(Command { soar: Some(soar.to_owned()), task }, game, listener)?;
    }
    Ok(agents.into_iter().map(|(_, agent)| agent).collect())
}

/// The job as the process of the agent in one seat is given it. That process is told nothing of the
/// other players: like a person's, their actions come from outside.
fn job_for(seat: Seat, job: &Job) -> Job {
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
