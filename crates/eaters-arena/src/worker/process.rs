//! What a worker's process does.

use std::{io, path::PathBuf, time::Duration};

use eaters_game::{Seat, SeatError};
use eaters_sandbox::{Limits, Outbox, Parent, Request, hold_scratch};
use soar_sml::rule::Learnt;
use soar_sml::{Kernel, Library};

use super::{
    confinement::Enclosure,
    error::WorkerError,
    job::{Event, Job},
    probe,
    referee::{self, Referee},
    task::{Answer, Command, Task},
};
use crate::{
    check::CheckReport,
    error::PlayError,
    matches::{Match, SharedSimulator},
    outcome::Outcome,
    player::Player,
    process::Death,
    replay::Entry,
};

/// Soar leaks a little with each agent, so a process exits after this many tasks.
pub const TASKS_PER_PROCESS: u32 = 500;

/// Makes this process the one behind a [`WorkerHandle`](crate::WorkerHandle). It ends when the handle
/// or its process does. It fails if Soar has failed: print the error and exit.
pub fn serve(parent: Parent) -> io::Result<()> {
    let parent = Box::leak(Box::new(parent));
    if parent.role() == probe::ROLE {
        return probe::serve(parent);
    }
    eaters_wording::set_user_folder(parent.user_folder());
    let ended = WorkerProcess::new(parent).serve();
    // If it failed because its parent has gone, the scratch folder must go before the process does.
    drop(hold_scratch());
    ended
}

struct WorkerProcess {
    parent: &'static Parent,
    kernel: Option<Kernel>,
    library: PathBuf,
    /// The latest match, for as long as its agents are wanted.
    kept: Option<Match>,
    /// The files of the one isolated agent to which this process has been given over, if it has.
    enclosure: Option<Enclosure>,
    referee: Referee,
    /// A world's program. It is started before the first agent is confined, and serves every game.
    simulator: SharedSimulator,
    outbox: Outbox<'static, Event>,
}

impl WorkerProcess {
    fn new(parent: &'static Parent) -> Self {
        Self {
            parent,
            kernel: None,
            library: PathBuf::new(),
            kept: None,
            enclosure: None,
            referee: Referee::default(),
            simulator: SharedSimulator::default(),
            outbox: Outbox::new(parent),
        }
    }

    fn serve(mut self) -> io::Result<()> {
        let mut tasks = 0;
        while let Some(Some(Request(id, Command { soar, task }))) =
            self.parent.receive(Duration::MAX)?
        {
            let keeps_agents = task.keeps_agents();
            let answer = self.start_soar(soar).and_then(|()| self.answer(task));
            if let Err(error) = &answer
                && self.is_fatal(error)
            {
                // Nothing of Soar's can be trusted to clean itself up.
                std::mem::forget(self);
                return Err(io::Error::other(error.clone()));
            }
            let keeps_agents = keeps_agents && answer.is_ok();
            self.outbox.answer(id, answer);
            tasks += 1;
            if !keeps_agents && (!self.drop_agents() || tasks >= TASKS_PER_PROCESS) {
                break;
            }
            self.outbox.answer(id, Ok::<_, PlayError>(Answer::Idle));
        }
        // The kernel has nothing of its own to save, and takes 12 ms to shut down.
        std::mem::forget(self.kernel.take());
        Ok(())
    }

    /// Whether an error counts as a crash of the agent that was last at work.
    fn is_fatal(&self, error: &PlayError) -> bool {
        match error {
            PlayError::Broken(_) => true,
            // An agent that is alone in its process is also the only one that can have upset Soar.
            PlayError::SoarRefused(_) => self.enclosure.is_some(),
            _ => false,
        }
    }

    /// Destroys the latest match's agents, and says whether this process can play another game. An
    /// isolated agent's next game must start from the files and the kernel as they were.
    fn drop_agents(&mut self) -> bool {
        let has_run_commands = self.kept.take().is_some_and(|game| {
            let mut agents = game.players().filter_map(|(seat, _)| game.agent(seat));
            agents.any(|agent| agent.has_run_commands())
        });
        !has_run_commands && self.enclosure.as_ref().is_none_or(Enclosure::is_as_new)
    }

    fn start_soar(&mut self, library: Option<PathBuf>) -> Result<(), PlayError> {
        if let (None, Some(library)) = (&self.kernel, library) {
            self.kernel = Some(Kernel::new(&Library::at(&library)?)?);
            self.library = library;
        }
        Ok(())
    }

    fn answer(&mut self, task: Task) -> Result<Answer, PlayError> {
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
            (Task::Turn(_), _) => Err(WorkerError::OutOfStep.into()),
        }
    }

    fn check(&mut self, job: &Job) -> Result<CheckReport, PlayError> {
        self.impose_limits(job, &[])?;
        self.kept = None;
        let game = Match::new(&job.setup, job.seed, job.options)?;
        self.seat(game, job, &[], None)?.check(Seat(0), &job.setup)
    }

    fn learnt(&self, seat: Seat) -> Result<Learnt, PlayError> {
        let agent = self.kept.as_ref().and_then(|game| game.agent(seat));
        Ok(agent.ok_or(SeatError::Vacant(seat))?.learnt()?)
    }

    fn impose_limits(&self, job: &Job, deaths: &[Death]) -> Result<(), WorkerError> {
        let watchdog = self.parent.watchdog();
        watchdog.reset(job.limits);
        watchdog.limit_host();
        // An agent that is known to run out of time must get as far as it did before.
        for Seat(agent) in deaths.iter().filter_map(|death| death.seat) {
            watchdog.excuse(agent);
        }
        for &Seat(agent) in &job.reduced_limit {
            watchdog.reduce_limit(agent);
        }
        self.limit_memory(job, deaths, None)
    }

    /// No two tries use quite the same memory. So until an agent that ran out of it has got as far
    /// again there is some to spare, or each try could end a little earlier than the last.
    fn limit_memory(
        &self,
        job: &Job,
        deaths: &[Death],
        turns: Option<u32>,
    ) -> Result<(), WorkerError> {
        if !job.has_agents() {
            return Ok(());
        }
        let is_due = |death: &Death| death.is_for_lack_of_memory() && death.out_from > turns;
        let allowed = job.limits.memory_mib;
        let spare = if deaths.iter().any(is_due) { allowed / 4 + 16 } else { 0 };
        let limits = Limits { memory_mib: allowed.saturating_add(spare), ..job.limits };
        let limited = self.parent.watchdog().limit_memory(limits);
        limited.map_err(|cause| WorkerError::NotLimited(cause.into()))
    }

    /// Plays a job. With `replica`, it plays only one seat for a referee: see [`Task::PlaySeat`].
    fn play(
        &mut self,
        job: &Job,
        deaths: &[Death],
        replica: Option<u64>,
    ) -> Result<Outcome, PlayError> {
        self.impose_limits(job, deaths)?;
        let mut game = match self.kept.take() {
            Some(mut game) if job.keep_agents => {
                game.restart(&job.setup, job.seed)?;
                game
            }
            earlier => {
                // Its agents' names are needed again.
                drop(earlier);
                let game = Match::new(&job.setup, job.seed, job.options)?;
                self.seat(game.simulated_by(&self.simulator, &job.setup)?, job, deaths, replica)?
            }
        };
        self.start_up(job, &game)?;
        if job.reporting.turns {
            self.outbox.extend(Event::opening(&job.setup, &game));
        }
        self.outbox.flush();
        if job.is_batched() {
            game.play_in_batches(|game| self.report_turn(job, game))?;
        }
        self.play_to_the_end(job, &mut game, deaths)?;
        let outcome = self.finish(job, &game, deaths);
        let failure = game.failure();
        self.kept = Some(game);
        failure.map_or(outcome, |failure| Err(failure.into()))
    }

    fn start_up(&mut self, job: &Job, game: &Match) -> Result<(), PlayError> {
        for (seat, player) in job.seats() {
            for command in &player.startup_commands {
                self.execute(job, game, seat, command).map_err(|error| match error {
                    soar_sml::Error::Exception(_) => error.into(),
                    _ => PlayError::StartupCommand {
                        command: command.clone(),
                        cause: error.to_string(),
                    },
                })?;
            }
        }
        Ok(())
    }

    /// Plays on, and disqualifies each agent that has died in an earlier try as its turn comes.
    fn play_to_the_end(
        &mut self,
        job: &Job,
        game: &mut Match,
        deaths: &[Death],
    ) -> Result<(), PlayError> {
        loop {
            let turns = Some(game.game().turn());
            for death in deaths.iter().filter(|death| death.out_from == turns) {
                if let Some(seat) = death.seat {
                    game.disqualify(seat, death.status(), death.finding());
                    self.limit_memory(job, deaths, turns)?;
                }
            }
            if game.end().is_some() {
                return Ok(());
            }
            let due = deaths.iter().map(|death| death.out_from).filter(|&due| due > turns);
            let next_death = due.min().flatten();
            game.play_while(&mut |game| {
                self.report_turn(job, game);
                Some(game.game().turn()) != next_death
            })?;
        }
    }

    fn seat(
        &mut self,
        game: Match,
        job: &Job,
        deaths: &[Death],
        replica: Option<u64>,
    ) -> Result<Match, PlayError> {
        let watchdog = self.parent.watchdog().clone();
        let mut game = game.overseen_by(watchdog);
        if let Some(kernel) = &self.kernel
            && job.has_agents()
        {
            game = game.with_kernel(kernel.clone());
        }
        if let Some(index) = replica {
            game = game.into_replica(index, referee::exchange(self.parent));
        }
        for (seat, player) in job.seats() {
            let player = player.clone();
            match deaths.iter().find(|death| death.seat == Some(seat) && death.out_from.is_none()) {
                Some(death) => game.join_disqualified(player, death.status(), death.finding())?,
                None if job.isolated && player.source().is_some() => {
                    let enclosure = self.enclosure_of(&player)?;
                    game.confine_agents(enclosure.confinement.clone());
                    game.join(enclosure.admit(player))?
                }
                None if replica.is_some() => game.join_remote(player)?,
                None => game.join(player)?,
            };
            self.report_loading(job, &game, seat)?;
        }
        Ok(game)
    }

    fn enclosure_of(&mut self, player: &Player) -> Result<&Enclosure, WorkerError> {
        Ok(match &mut self.enclosure {
            Some(enclosure) => enclosure,
            none => none.insert(Enclosure::enter(self.parent, player, &self.library)?),
        })
    }

    fn report_loading(&mut self, job: &Job, game: &Match, seat: Seat) -> soar_sml::Result<()> {
        let (Some(agent), Some(loaded)) = (game.agent(seat), game.loaded(seat)) else {
            return Ok(());
        };
        for warning in &loaded.warnings {
            self.outbox.push(Event::Warning { seat, message: warning.to_string() });
        }
        self.print(job, game, seat, loaded.echoed.clone());
        // Soar announces halts and stalls as if the game had stopped. The results say it better.
        agent.omit_notices();
        // A kept agent may be listened to in a later game.
        if !job.reporting.printing && !job.keep_agents {
            agent.mute()?;
        }
        Ok(())
    }

    fn report_turn(&mut self, job: &Job, game: &Match) {
        self.pass_on_printing(job, game);
        if job.reporting.turns {
            self.outbox.push(Event::latest_turn(game));
        }
        self.outbox.flush();
    }

    fn finish(&mut self, job: &Job, game: &Match, deaths: &[Death]) -> Result<Outcome, PlayError> {
        self.pass_on_printing(job, game);
        let mut outcome = game.outcome()?;
        if let [death] = deaths
            && job.is_plain_run()
        {
            // The agent has not been made to get that far again.
            outcome.turns = death.turns.unwrap_or(0);
        }
        // The players of a kept match are those of its first job, whose commands may differ.
        for (seat, player) in job.seats() {
            let Some(agent) = game.agent(seat) else { continue };
            // The watchdog looks only now and then, and the verdict must not depend on when.
            self.parent.watchdog().check_disk(seat.0);
            for message in agent.take_skipped_commands() {
                self.outbox.push(Event::Warning { seat, message });
            }
            if job.reporting.counts {
                outcome.standings[seat.0].soar = Some(game.working_on(seat, || agent.counts())?);
            }
            for command in &player.shutdown_commands {
                if let Err(error) = self.execute(job, game, seat, command) {
                    let message = format!("the shutdown command `{command}` failed: {error}");
                    self.outbox.push(Event::Warning { seat, message });
                }
            }
        }
        if job.reporting.turns {
            self.outbox.push(Event::Entry(Entry::End(outcome.ending())));
        }
        Ok(outcome)
    }

    /// Executes a player's own command, if it is a Soar agent that is still in the game.
    fn execute(
        &mut self,
        job: &Job,
        game: &Match,
        seat: Seat,
        command: &str,
    ) -> soar_sml::Result<()> {
        let Some(agent) = game.agent(seat) else { return Ok(()) };
        let output = game.working_on(seat, || agent.execute(command))?;
        let is_quiet = output.trim().is_empty()
            || job.reporting.quiet_commands.iter().any(|quiet| quiet == command);
        if !is_quiet && (job.reporting.printing || job.reporting.commands) {
            let name = game.game().status(seat).unwrap_or_default().name.to_owned();
            self.outbox.push(Event::Printed { seat, name, text: format!("\n{output}\n") });
        }
        Ok(())
    }

    fn pass_on_printing(&mut self, job: &Job, game: &Match) {
        if !job.reporting.printing {
            return;
        }
        for (seat, _) in game.players() {
            if let Some(agent) = game.agent(seat) {
                self.print(job, game, seat, agent.take_printed());
            }
        }
    }

    fn print(&mut self, job: &Job, game: &Match, seat: Seat, text: String) {
        if job.reporting.printing && !text.is_empty() {
            let name = game.game().status(seat).unwrap_or_default().name.to_owned();
            self.outbox.push(Event::Printed { seat, name, text });
        }
    }
}
