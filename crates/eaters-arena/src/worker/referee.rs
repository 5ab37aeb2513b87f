//! Playing a game whose Soar agents each have a process of their own.
//!
//! Each of those keeps its own copy of the game in step, so only actions pass between them. They
//! move one after another, and none is timed while it waits.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use eaters_game::{Game, Seat};
use soar_sml::Kernel;

use super::{
    connection::{Connection, Failure, unexpected_answer},
    job::{Event, Job},
    task::{Answer, Command, Reply, Task},
};
use crate::{
    error::PlayError,
    matches::{Exchange, Match},
    outcome::{Outcome, Standing},
    player::{PlayerKind, Source},
    process,
    process::{Outbox, Parent, Program, Request},
    replay::Entry,
};

/// What makes two players the same agent, whose process can then serve both.
type Identity = (Source, Option<PathBuf>);

/// The processes of the latest game's agents, which the next game takes over if it can.
#[derive(Default)]
pub(super) struct Referee {
    idle: Vec<(Identity, Connection)>,
}

/// A Soar agent during one game.
struct Agent {
    seat: Seat,
    identity: Identity,
    /// Until it has died or is spent.
    connection: Option<Connection>,
    /// How it says that it stands, once the game is over.
    standing: Option<Standing>,
}

impl Referee {
    pub(super) fn play<G: Game>(
        &mut self,
        parent: &Parent,
        outbox: &mut Outbox<'_, Event<G>>,
        soar: &Path,
        kernel: &Kernel,
        job: &Job<G>,
    ) -> Result<Outcome, PlayError> {
        // The kernel is there only to give its version.
        let mut game = Match::new(&job.setup, job.seed, job.options)?.with_kernel(kernel.clone());
        for player in job.players.iter().cloned() {
            if player.source().is_some() { game.join_remote(player) } else { game.join(player) }?;
        }
        let mut agents = self.connect(parent, job)?;
        for (agent, index) in agents.iter_mut().zip(0..) {
            let mut job = Job { report_turns: false, ..job.clone() };
            for (player, _) in job.players.iter_mut().zip(0..).filter(|it| Seat(it.1) != agent.seat)
            {
                (player.kind, player.folder) = (PlayerKind::Human, None);
            }
            let task = Task::PlaySeat { job: Box::new(job), index };
            let command = Command { soar: Some(soar.to_owned()), task };
            agent.ask(command, &mut game, outbox)?;
        }
        if job.report_turns {
            outbox.game_started(&job.setup, &game);
        }

        while agents.iter().any(Agent::is_playing) || game.end().is_none() {
            let is_over = game.end().is_some();
            if !is_over {
                game.play(1)?;
                if job.report_turns {
                    outbox.turn_played(&game);
                }
            }
            for agent in agents.iter_mut().filter(|agent| agent.is_playing()) {
                let task = Task::Turn((!is_over).then(|| game.last_actions().to_vec()));
                agent.ask(Command { soar: None, task }, &mut game, outbox)?;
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
        if job.report_turns {
            outbox.push(Event::Entry(Entry::End(outcome.ending())));
        }
        Ok(outcome)
    }

    fn connect<G: Game>(&mut self, parent: &Parent, job: &Job<G>) -> Result<Vec<Agent>, PlayError> {
        let program = Program::this()
            .map_err(|cause| PlayError::Worker(format!("cannot find this program: {cause}")))?;
        let mut idle = std::mem::take(&mut self.idle);
        idle.retain(|(_, connection)| job.keep_agents || !connection.is_worn_out());
        let players = job.players.iter().zip((0..).map(Seat));
        let agents = players
            .filter_map(|(it, seat)| Some(((it.source()?.clone(), it.folder.clone()), seat)));
        let agents = agents.map(|(identity, seat)| {
            let connection = match idle.iter().position(|(other, _)| *other == identity) {
                Some(index) => idle.remove(index).1,
                None => Connection::open::<G>(Some(parent.scratch()), &program)?,
            };
            Ok(Agent { seat, identity, connection: Some(connection), standing: None })
        });
        agents.collect()
    }
}

impl Agent {
    fn is_playing(&self) -> bool {
        self.connection.is_some() && self.standing.is_none()
    }

    /// Waits for its next move, or for its standing if the game is over.
    fn ask<G: Game>(
        &mut self,
        command: Command<G>,
        game: &mut Match<G>,
        outbox: &mut Outbox<'_, Event<G>>,
    ) -> Result<(), PlayError> {
        let Some(connection) = self.connection.take() else { return Ok(()) };
        let answer = match connection.ask(command, &mut |event| outbox.push(event)) {
            Ok((answer, connection)) => {
                self.connection = connection;
                answer
            }
            Err(Failure::Death(death)) => {
                game.disqualify(self.seat, death.status, death.finding);
                return Ok(());
            }
            // The worker then sees the kill as its own, and tries the game again.
            Err(Failure::Killed) => process::die(),
            Err(Failure::Error(error)) => return Err(error),
        };
        match answer {
            Answer::Moved(next) => game.set_move(self.seat, next),
            Answer::Played(mut outcome) if self.seat.0 < outcome.standings.len() => {
                self.standing = Some(outcome.standings.swap_remove(self.seat.0));
            }
            _ => return Err(unexpected_answer()),
        }
        Ok(())
    }
}

/// The agent's end of each turn.
pub(super) fn exchange<G: Game>(referee: &'static Parent) -> Exchange<G> {
    Box::new(|next| {
        referee.send(&Reply::<G>::Answer(0, Ok(Answer::Moved(next))));
        match referee.receive(Duration::MAX) {
            Ok(Some(Request(_, Command::<G> { task: Task::Turn(actions), .. }))) => actions,
            _ => process::die(),
        }
    })
}
