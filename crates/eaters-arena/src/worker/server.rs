//! What a worker's process does.

use std::{io, path::PathBuf, time::Duration};

use eaters_game::{Game, Seat, SeatError};
use soar_sml::{Kernel, Library};

use super::{
    confinement::Confinement,
    job::{Event, Job},
    referee,
    referee::Referee,
    task::{Answer, Command, Task},
};
use crate::{
    check::CheckReport,
    error::PlayError,
    matches::Match,
    outcome::Outcome,
    player::Player,
    process::{Death, Outbox, Parent, Request},
    replay::Entry,
    with_game,
};

/// Makes this process a [`Worker`](crate::Worker)'s. It ends when the worker or its parent does.
///
/// # Errors
/// If it was not started by a worker, or Soar has failed. Print the error and exit.
pub fn serve() -> io::Result<()> {
    let parent = Box::leak(Box::new(Parent::connect()?));
    if parent.role() == super::probe::ROLE {
        return super::probe::serve(parent);
    }
    let ended = with_game!(parent.role().parse().map_err(io::Error::other)?, G => Server::<G>::serve(parent));
    // If it failed because its parent has gone, the scratch folder must go before the process does.
    drop(crate::process::hold_scratch());
    ended
}

struct Server<G: Game> {
    parent: &'static Parent,
    kernel: Option<Kernel>,
    library: PathBuf,
    /// The latest match, for as long as its agents are wanted.
    kept: Option<Match<G>>,
    /// Once this process has been given over to one isolated agent.
    confinement: Option<Confinement>,
    referee: Referee,
    outbox: Outbox<'static, Event<G>>,
}

impl<G: Game> Server<G> {
    fn serve(parent: &'static Parent) -> io::Result<()> {
        let outbox = Outbox::new(parent);
        let (kernel, library, kept, confinement, referee) = Default::default();
        let mut server = Self { parent, kernel, library, kept, confinement, referee, outbox };
        while let Some(Some(Request(id, Command::<G> { soar, task }))) =
            parent.receive(Duration::MAX)?
        {
            let keeps_agents = match &task {
                Task::Play(job, _) | Task::PlaySeat { job, .. } => job.keep_agents,
                Task::Check(_) | Task::Turn(_) => false,
                Task::Learnt(_) => true,
            };
            let answer = server.start_soar(soar).and_then(|()| server.answer(task));
            // An agent that is alone in its process is also the only one that can have upset Soar.
            let is_confined = server.confinement.is_some();
            if let Err(error) = &answer
                && (matches!(error, PlayError::Broken(_))
                    || is_confined && matches!(error, PlayError::Soar(_)))
            {
                // Nothing of Soar's can be trusted to clean itself up.
                std::mem::forget(server);
                return Err(io::Error::other(error.clone()));
            }
            let keeps_agents = keeps_agents && answer.is_ok();
            server.outbox.answer(id, answer);
            server.kept.take_if(|_| !keeps_agents);
            if !keeps_agents && server.confinement.as_ref().is_some_and(|it| !it.is_as_new()) {
                break;
            }
            server.outbox.answer(id, Ok::<_, PlayError>(Answer::<G>::Idle));
        }
        // The kernel has nothing of its own to save, and takes 12 ms to shut down.
        std::mem::forget(server.kernel.take());
        Ok(())
    }

    fn start_soar(&mut self, library: Option<PathBuf>) -> Result<(), PlayError> {
        if let (None, Some(library)) = (&self.kernel, library) {
            self.kernel = Some(Kernel::new(&Library::at(&library)?)?);
            self.library = library;
        }
        Ok(())
    }

    fn answer(&mut self, task: Task<G>) -> Result<Answer<G>, PlayError> {
        match (task, &self.kernel) {
            (Task::Play(job, _), Some(kernel)) if job.needs_referee() => {
                let Self { parent, outbox, library, referee, .. } = self;
                referee.play(parent, outbox, library, kernel, &job).map(Answer::Played)
            }
            (Task::Play(job, deaths), _) => self.play(&job, &deaths, None).map(Answer::Played),
            (Task::PlaySeat { job, index }, _) => {
                self.play(&job, &[], Some(index)).map(Answer::Played)
            }
            (Task::Check(job), _) => self.check(&job).map(Answer::Checked),
            (Task::Learnt(seat), _) => self.learnt(seat).map(Answer::Learnt),
            (Task::Turn(_), _) => Err(PlayError::Worker("no game is being played".to_owned())),
        }
    }

    fn check(&mut self, job: &Job<G>) -> Result<CheckReport, PlayError> {
        self.impose_limits(job, &[])?;
        self.kept = None;
        self.seat(job, &[], None)?.check(Seat(0), &job.setup)
    }

    fn learnt(&self, seat: Seat) -> Result<String, PlayError> {
        let agent = self.kept.as_ref().and_then(|game| game.agent(seat));
        Ok(agent.ok_or(SeatError::Vacant(seat))?.learnt_rules()?)
    }

    fn impose_limits(&self, job: &Job<G>, deaths: &[Death]) -> Result<(), PlayError> {
        let watchdog = self.parent.watchdog();
        // An agent that is known to run out of time must get as far as it did before.
        let replayed = deaths.iter().filter_map(|death| death.seat).collect();
        watchdog.reset_with(job.limits, replayed, job.reduced_limit.clone());
        if job.has_agents() {
            let limited = watchdog.limit_memory(job.limits);
            limited.map_err(|cause| PlayError::Worker(format!("cannot limit memory: {cause}")))?;
        }
        Ok(())
    }

    /// With `replica`, this plays only one seat for a referee: see [`Task::PlaySeat`].
    fn play(
        &mut self,
        job: &Job<G>,
        deaths: &[Death],
        replica: Option<u64>,
    ) -> Result<Outcome, PlayError> {
        self.impose_limits(job, deaths)?;
        let mut game = match self.kept.take().filter(|_| job.keep_agents) {
            Some(mut game) => game.restart(&job.setup, job.seed).map(|()| game)?,
            None => self.seat(job, deaths, replica)?,
        };
        for (player, seat) in job.players.iter().zip((0..).map(Seat)) {
            for command in &player.startup_commands {
                self.execute(job, &game, seat, command).map_err(|error| match error {
                    soar_sml::Error::Exception(_) => error.into(),
                    _ => PlayError::StartupCommand {
                        command: command.clone(),
                        cause: error.to_string(),
                    },
                })?;
            }
        }
        if job.report_turns {
            self.outbox.game_started(&job.setup, &game);
        }
        self.outbox.flush();
        if job.is_batched() {
            game.play_in_batches(|game| self.report_turn(job, game))?;
        }
        loop {
            let turn = game.game().turn();
            for death in deaths.iter().filter(|death| death.turns == Some(turn)) {
                if let Some(seat) = death.seat {
                    game.disqualify(seat, death.status, death.finding.clone());
                }
            }
            if game.end().is_some() {
                break;
            }
            let next_death = deaths.iter().filter_map(|it| it.turns).filter(|&it| it > turn).min();
            game.play_while(|game| {
                self.report_turn(job, game);
                Some(game.game().turn()) != next_death
            })?;
        }
        let outcome = self.finish(job, &game);
        self.kept = Some(game);
        outcome
    }

    fn seat(
        &mut self,
        job: &Job<G>,
        deaths: &[Death],
        replica: Option<u64>,
    ) -> Result<Match<G>, PlayError> {
        let kernel = self.kernel.clone().filter(|_| job.has_agents());
        let mut game = self.parent.new_match(&job.setup, job.seed, job.options, kernel)?;
        if let Some(index) = replica {
            game = game.into_replica(index, referee::exchange(self.parent));
        }
        for (player, seat) in job.players.iter().cloned().zip((0..).map(Seat)) {
            match deaths.iter().find(|death| death.seat == Some(seat) && death.turns.is_none()) {
                Some(death) => {
                    game.join_disqualified(player, death.status, death.finding.clone())?
                }
                None if job.isolated && player.source().is_some() => {
                    self.confine(&player)?.join(&mut game, player)?
                }
                None if replica.is_some() => game.join_remote(player)?,
                None => game.join(player)?,
            };
            let Some(loaded) = game.loaded(seat) else { continue };
            for warning in &loaded.warnings {
                self.outbox.push(Event::Warning { seat, message: warning.to_string() });
            }
            self.print(job, &game, seat, loaded.echoed.clone());
            if let Some(agent) = game.agent(seat) {
                // Soar announces halts and stalls as if the game had stopped. The results say it better.
                agent.omit_notices();
            }
            // A kept agent may be listened to in a later game.
            if !job.report_printing && !job.keep_agents {
                game.agent(seat).iter().try_for_each(|agent| agent.mute())?;
            }
        }
        Ok(game)
    }

    fn confine(&mut self, player: &Player<G>) -> Result<&Confinement, PlayError> {
        Ok(match &mut self.confinement {
            Some(confinement) => confinement,
            none => none.insert(Confinement::enter(self.parent, player, &self.library)?),
        })
    }

    fn report_turn(&mut self, job: &Job<G>, game: &Match<G>) {
        self.pass_on_printing(job, game);
        if job.report_turns {
            self.outbox.turn_played(game);
        }
        self.outbox.flush();
    }

    fn finish(&mut self, job: &Job<G>, game: &Match<G>) -> Result<Outcome, PlayError> {
        self.pass_on_printing(job, game);
        let mut outcome = game.outcome()?;
        // The players of a kept match are those of its first job, whose commands may differ.
        for (player, seat) in job.players.iter().zip((0..).map(Seat)) {
            let Some(agent) = game.agent(seat) else { continue };
            // The watchdog looks only now and then, and the verdict must not depend on when.
            self.parent.watchdog().check_disk(seat);
            if job.report_counts {
                outcome.standings[seat.0].soar = Some(game.working_on(seat, || agent.counts())?);
            }
            for command in &player.shutdown_commands {
                if let Err(error) = self.execute(job, game, seat, command) {
                    let message = format!("the shutdown command `{command}` failed: {error}");
                    self.outbox.push(Event::Warning { seat, message });
                }
            }
        }
        if job.report_turns {
            self.outbox.push(Event::Entry(Entry::End(outcome.ending())));
        }
        Ok(outcome)
    }

    /// Executes a player's own command, if it is a Soar agent that is still in the game.
    fn execute(
        &mut self,
        job: &Job<G>,
        game: &Match<G>,
        seat: Seat,
        command: &str,
    ) -> soar_sml::Result<()> {
        let Some(agent) = game.agent(seat) else { return Ok(()) };
        let output = game.working_on(seat, || agent.execute(command))?;
        let is_quiet =
            output.trim().is_empty() || job.quiet_commands.iter().any(|it| it == command);
        if !is_quiet && (job.report_printing || job.report_commands) {
            let name = game.game().status(seat).unwrap_or_default().name.to_owned();
            self.outbox.push(Event::Printed { seat, name, text: format!("\n{output}\n") });
        }
        Ok(())
    }

    fn pass_on_printing(&mut self, job: &Job<G>, game: &Match<G>) {
        for (seat, _) in game.players().filter(|_| job.report_printing) {
            let text = game.agent(seat).map(|agent| agent.take_printed());
            self.print(job, game, seat, text.unwrap_or_default());
        }
    }

    fn print(&mut self, job: &Job<G>, game: &Match<G>, seat: Seat, text: String) {
        if job.report_printing && !text.is_empty() {
            let name = game.game().status(seat).unwrap_or_default().name.to_owned();
            self.outbox.push(Event::Printed { seat, name, text });
        }
    }
}
