//! What a worker's process does.

use std::{io, path::Path, sync::Arc, time::Duration};

use soar_sml::{Kernel, Library};

use super::{
    job::{Event, Job},
    protocol::{Answer, Reply, Request, Task},
};
use crate::{
    checkup::Checkup,
    error::PlayError,
    game::{Game, Seat},
    matches::Match,
    outcome::Outcome,
    process::{Death, Parent},
    replay::{Entry, Opening},
    with_game,
};

/// Makes this process a [`Worker`](crate::Worker)'s. It ends when the worker or its parent does.
///
/// # Errors
/// If it was not started by a worker, or Soar has failed. Print the error and exit.
pub fn serve() -> io::Result<()> {
    let parent = Parent::connect()?;
    if parent.role() == super::probe::ROLE {
        return super::probe::serve(&parent);
    }
    with_game!(parent.role().parse().map_err(io::Error::other)?, G => Server::<G>::serve(&parent))
}

struct Server<'p, G: Game> {
    parent: &'p Parent,
    kernel: Option<Kernel>,
    /// The latest match, for as long as its agents are wanted.
    kept: Option<Match<G>>,
    unsent: Vec<Event<G>>,
}

impl<G: Game> Server<'_, G> {
    fn serve(parent: &Parent) -> io::Result<()> {
        let mut server = Server::<G> { parent, kernel: None, kept: None, unsent: Vec::new() };
        while let Some(Some(Request::<G> { soar, task })) = parent.receive(Duration::MAX)? {
            let keeps_agents = match &task {
                Task::Play(job, _) => job.keep_agents,
                Task::Check(_) => false,
                Task::Learnt(_) => true,
            };
            let answer = server.start_soar(soar.as_deref()).and_then(|()| match task {
                Task::Play(job, deaths) => server.play(&job, &deaths).map(Answer::Played),
                Task::Check(job) => server.check(&job).map(Answer::Checked),
                Task::Learnt(seat) => server.learnt(seat).map(Answer::Learnt),
            });
            if let Err(broken @ PlayError::Broken(_)) = answer {
                // Nothing of Soar's can be trusted to clean itself up.
                std::mem::forget(server);
                return Err(io::Error::other(broken));
            }
            let keeps_agents = keeps_agents && answer.is_ok();
            server.flush();
            parent.send(&Reply::<G>::Done(answer));
            server.kept.take_if(|_| !keeps_agents);
            parent.send(&Reply::<G>::Idle);
        }
        // The kernel has nothing of its own to save, and takes 12 ms to shut down.
        std::mem::forget(server.kernel.take());
        Ok(())
    }

    fn start_soar(&mut self, library: Option<&Path>) -> Result<(), PlayError> {
        if let (None, Some(library)) = (&self.kernel, library) {
            self.kernel = Some(Kernel::new(&Library::at(library)?)?);
        }
        Ok(())
    }

    fn check(&mut self, job: &Job<G>) -> Result<Checkup, PlayError> {
        self.impose_limits(job, &[])?;
        self.kept = None;
        self.seat(job, &[])?.check(Seat(0), &job.setup)
    }

    fn learnt(&self, seat: Seat) -> Result<String, PlayError> {
        let agent = self.kept.as_ref().and_then(|game| game.agent(seat));
        Ok(agent.ok_or_else(|| seat.vacancy())?.learnt_rules()?)
    }

    fn impose_limits(&self, job: &Job<G>, deaths: &[Death]) -> Result<(), PlayError> {
        let watchdog = self.parent.watchdog();
        // An agent that is known to run out of time must get as far as it did before.
        let no_game_limit = deaths.iter().filter_map(|death| death.seat).collect();
        watchdog.reset_with(job.limits, no_game_limit, job.on_probation.clone());
        if job.has_agents() {
            let limited = watchdog.limit_memory(job.limits);
            limited.map_err(|cause| PlayError::Worker(format!("cannot limit memory: {cause}")))?;
        }
        Ok(())
    }

    fn play(&mut self, job: &Job<G>, deaths: &[Death]) -> Result<Outcome, PlayError> {
        self.impose_limits(job, deaths)?;
        let mut game = match self.kept.take().filter(|_| job.keep_agents) {
            Some(mut game) => game.restart(&job.setup, job.seed).map(|()| game)?,
            None => self.seat(job, deaths)?,
        };
        self.announce(job, &game);
        loop {
            let turn = game.game().turn();
            for death in deaths.iter().filter(|death| death.turns == Some(turn)) {
                if let Some(seat) = death.seat {
                    game.bench(seat, death.status, death.finding.clone());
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

    fn seat(&mut self, job: &Job<G>, deaths: &[Death]) -> Result<Match<G>, PlayError> {
        let watchdog = Arc::clone(self.parent.watchdog());
        let mut game = Match::new(&job.setup, job.seed, job.options)?
            .overseen_by(move |seat, turns| watchdog.set_active(seat, turns));
        if let Some(kernel) = self.kernel.clone().filter(|_| job.has_agents()) {
            game = game.with_kernel(kernel);
        }
        for (player, seat) in job.players.iter().cloned().zip((0..).map(Seat)) {
            match deaths.iter().find(|death| death.seat == Some(seat) && death.turns.is_none()) {
                Some(death) => game.join_benched(player, death.status, death.finding.clone())?,
                None => game.join(player)?,
            };
            let Some(loaded) = game.loaded(seat) else { continue };
            let warnings = loaded.warnings.iter().map(ToString::to_string);
            self.unsent.extend(warnings.map(|message| Event::Warning { seat, message }));
            self.print(job, &game, seat, loaded.echoed.clone());
            // A kept agent may be listened to in a later game.
            if !job.report_printing && !job.keep_agents {
                game.agent(seat).iter().try_for_each(|agent| agent.mute())?;
            }
        }
        Ok(game)
    }

    fn announce(&mut self, job: &Job<G>, game: &Match<G>) {
        if job.report_turns {
            let soar = game.kernel().map(Kernel::version);
            self.unsent.push(Event::Opening(Opening::new(&job.setup, job.seed, soar)));
            self.unsent.extend(job.players.iter().map(|player| {
                let (player, entrant) = (player.label.clone(), player.entrant.clone());
                Event::Entry(Entry::Join { player, entrant })
            }));
        }
        self.flush();
    }

    fn report_turn(&mut self, job: &Job<G>, game: &Match<G>) {
        self.pass_on_printing(job, game);
        if job.report_turns {
            self.unsent.push(Event::Entry(Entry::Turn(game.last_actions().to_vec())));
        }
        self.flush();
    }

    fn finish(&mut self, job: &Job<G>, game: &Match<G>) -> Result<Outcome, PlayError> {
        self.pass_on_printing(job, game);
        let outcome = game.outcome()?;
        for (seat, player) in game.players() {
            let Some(agent) = game.agent(seat) else { continue };
            for command in &player.shutdown_commands {
                match game.working_on(seat, || agent.execute(command)) {
                    Ok(output) if output.is_empty() => {}
                    Ok(output) => self.print(job, game, seat, format!("\n{output}\n")),
                    Err(error) => {
                        let message = format!("the shutdown command `{command}` failed: {error}");
                        self.unsent.push(Event::Warning { seat, message });
                    }
                }
            }
        }
        if job.report_turns {
            self.unsent.push(Event::Entry(Entry::End((&outcome).into())));
        }
        Ok(outcome)
    }

    fn pass_on_printing(&mut self, job: &Job<G>, game: &Match<G>) {
        for (seat, _) in game.players().filter(|_| job.report_printing) {
            let text = game.agent(seat).map(|agent| agent.take_printed());
            self.print(job, game, seat, without_boilerplate(text.unwrap_or_default()));
        }
    }

    fn print(&mut self, job: &Job<G>, game: &Match<G>, seat: Seat, text: String) {
        if job.report_printing && !text.is_empty() {
            let name = game.game().piece(seat).unwrap_or_default().name.to_owned();
            self.unsent.push(Event::Printed { seat, name, text });
        }
    }

    fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.parent.send(&Reply::Events(std::mem::take(&mut self.unsent)));
        }
    }
}

/// Soar announces halts and stalls as if the game had stopped. The results say it better.
fn without_boilerplate(mut text: String) -> String {
    const DEPTH: (&str, &str) = ("Goal stack depth exceeded", "program stack of your system.");
    if text.contains("halted.") || text.contains("Interrupt") {
        if let Some((before, rest)) = text.split_once(DEPTH.0)
            && let Some((_, after)) = rest.split_once(DEPTH.1)
        {
            text = format!("{before}{after}");
        }
        for notice in ["System halted.", "Interrupt received.", "This Agent halted."] {
            text = text.replace(notice, "");
        }
    }
    text
}
