//! Giving games to a child process.

use std::path::PathBuf;

use eaters_game::{Seat, SeatError, WorldProgram};
use eaters_sandbox::{Child, Connection, Program};
use soar_sml::Library;
use soar_sml::rule::Learnt;

use super::{
    asking::{Failure, ask},
    blame::Blame,
    error::WorkerError,
    job::{Event, Identity, Job},
    task::{Answer, Command, ROLE, Task},
};
use crate::{check::CheckReport, error::PlayError, outcome::Outcome, replay::Recorder};

/// Plays games one after another in a child process, which it replaces whenever it must.
///
/// An agent that hangs or crashes is found out, and the other players get their whole game. If they
/// shared its process, that means playing again from the seed, with it left out from that turn on.
#[derive(Debug)]
pub struct WorkerHandle {
    program: Program,
    soar: Option<PathBuf>,
    process: Option<(ProcessKey, Connection)>,
}

/// What a process has been used for. It serves nothing else, since some of Soar's settings outlive
/// the agent that made them, and confinement cannot be undone.
#[derive(Clone, Debug, PartialEq)]
struct ProcessKey {
    /// The Soar agent in each seat, if there is one.
    agents: Vec<Option<Identity>>,
    is_isolated: bool,
    is_referee: bool,
    keeps_files: bool,
    /// A confined process can start no other world than its first.
    world: Option<WorldProgram>,
}

impl ProcessKey {
    fn of(job: &Job) -> Self {
        let is_referee = job.needs_referee();
        let keeps_files = job.isolated && job.keep_agents;
        // A referee hosts no agent itself.
        let players = if is_referee && !keeps_files { &[] } else { &job.players[..] };
        let agents = players.iter().map(Identity::of).collect();
        let world = job.setup.program().cloned();
        Self { agents, is_isolated: job.isolated, is_referee, keeps_files, world }
    }

    fn needs_soar(&self) -> bool {
        self.is_referee || self.agents.iter().any(Option::is_some)
    }
}

/// Keeps the tries of one game from repeating what has been printed. A later try says the same
/// again, but may cut it into other pieces.
#[derive(Default)]
struct Transcript {
    /// The bytes of text that the listener has been given, in all tries.
    delivered: usize,
    /// The bytes of text of the present try.
    heard: usize,
}

impl Transcript {
    /// The part of an event that is news, if any is.
    fn news(&mut self, mut event: Event) -> Option<Event> {
        if let Event::Printed { text, .. } | Event::Warning { message: text, .. } = &mut event {
            let repeated = self.delivered.saturating_sub(self.heard);
            self.heard += text.len();
            self.delivered = self.delivered.max(self.heard);
            *text = text.get(repeated..).filter(|rest| !rest.is_empty())?.to_owned();
        }
        Some(event)
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        if let Some((_, connection)) = self.process.take() {
            // A kept agent may have a database to write.
            connection.shut_down();
        }
    }
}

impl WorkerHandle {
    pub(super) fn new(program: Program, soar: Option<PathBuf>) -> Self {
        Self { program, soar, process: None }
    }

    /// Plays a game, telling `listener` of each event that the job asks for. Whatever is the
    /// machine's fault, such as a full disk or too little CPU time, is a [`PlayError::Worker`].
    pub fn play(
        &mut self,
        job: &Job,
        mut listener: impl FnMut(Event),
    ) -> Result<Outcome, PlayError> {
        let mut blame = Blame::default();
        let result = self.play_until_it_ends(job.clone(), &mut blame, &mut listener);
        let has_spent_bots = job.starts_processes() && !job.keep_agents;
        if result.is_err() || !blame.deaths().is_empty() || has_spent_bots {
            self.process = None;
        }
        result
    }

    fn play_until_it_ends(
        &mut self,
        mut job: Job,
        blame: &mut Blame,
        listener: &mut dyn FnMut(Event),
    ) -> Result<Outcome, PlayError> {
        let mut transcript = Transcript::default();
        let mut was_killed = false;
        loop {
            transcript.heard = 0;
            let task = Task::Play(Box::new(job.clone()), blame.deaths().to_vec());
            let answer = self.ask(ProcessKey::of(&job), task, &mut |event| {
                if let Some(news) = transcript.news(event) {
                    listener(news);
                }
            });
            let mut death = match answer {
                Ok(Answer::Played(outcome)) => return Ok(outcome),
                Ok(_) => return Err(WorkerError::OutOfStep.into()),
                Err(Failure::Death(death)) => death,
                Err(Failure::Killed) if !job.keep_agents && !was_killed => {
                    was_killed = true;
                    continue;
                }
                Err(failure) => return Err(failure.into_error()),
            };
            if job.is_batched() && death.turns.is_some() {
                job.is_exact = true;
                continue;
            }
            // Without what it had learnt, a kept agent would not play the same game again. And in a
            // plain run, which has no world and no other player, there is nothing to play again for.
            if job.keep_agents || job.is_plain_run() {
                death.out_from = None;
            }
            if !blame.record(death.clone()) {
                return Err(WorkerError::KeepsDying(death).into());
            }
        }
    }

    /// Plays a game and gives its replay too, telling `listener` only of what is printed and warned.
    pub fn record(
        &mut self,
        job: &Job,
        mut listener: impl FnMut(Event),
    ) -> Result<(Outcome, Vec<u8>), PlayError> {
        let mut job = job.clone();
        job.reporting.turns = true;
        let mut recorder = None;
        let outcome = self.play(&job, |event| match event {
            Event::Opening(opening) => recorder = Recorder::begin(Vec::new(), &opening).ok(),
            Event::Entry(entry) => {
                recorder.take_if(|recorder| recorder.record(&entry).is_err());
            }
            other => listener(other),
        })?;
        Ok((outcome, recorder.ok_or(WorkerError::BadReplay)?.into_inner()))
    }

    /// Loads the first player of a job, and holds its rules against the game's links. An agent that
    /// crashes or hangs while loading is one that does not load.
    pub fn check(&mut self, job: &Job) -> Result<CheckReport, PlayError> {
        let mut job = job.clone();
        job.players.truncate(1);
        let player = job.players.first().ok_or(SeatError::Vacant(Seat(0)))?.label.clone();
        // A check starts no world.
        let key = ProcessKey { world: None, ..ProcessKey::of(&job) };
        match self.ask(key, Task::Check(Box::new(job)), &mut drop) {
            Ok(Answer::Checked(report)) => Ok(report),
            Ok(_) => Err(WorkerError::OutOfStep.into()),
            Err(Failure::Death(death)) => Err(PlayError::load(player, death.finding())),
            Err(failure) => Err(failure.into_error()),
        }
    }

    /// What a [kept](Job::keep_agents) agent has learnt, as Soar rules to load after its own.
    pub fn learnt(&mut self, seat: Seat) -> Result<Learnt, PlayError> {
        let (key, _) = self.process.as_ref().ok_or(SeatError::Vacant(seat))?;
        match self.ask(key.clone(), Task::Learnt(seat), &mut drop).map_err(Failure::into_error)? {
            Answer::Learnt(learnt) => Ok(learnt),
            _ => Err(WorkerError::OutOfStep.into()),
        }
    }

    fn ask(
        &mut self,
        key: ProcessKey,
        task: Task,
        listener: &mut dyn FnMut(Event),
    ) -> Result<Answer, Failure> {
        let soar = if key.needs_soar() { Some(self.library()?) } else { None };
        let connection = match self.process.take().filter(|(used_for, _)| *used_for == key) {
            Some((_, connection)) => connection,
            None if key.is_isolated => Connection::new(Child::spawn_guarded(&self.program, ROLE)?),
            None => Connection::new(Child::spawn(&self.program, ROLE)?),
        };
        let (answer, connection) = ask(connection, Command { soar, task }, listener)?;
        self.process = connection.map(|connection| (key, connection));
        Ok(answer)
    }

    fn library(&mut self) -> Result<PathBuf, PlayError> {
        match &self.soar {
            Some(path) => Ok(path.clone()),
            None => Ok(self.soar.insert(Library::find()?.path().to_owned()).clone()),
        }
    }
}
