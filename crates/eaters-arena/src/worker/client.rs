//! Giving games to a child process.

use std::{marker::PhantomData, path::PathBuf};

use soar_sml::Library;

use super::{
    blame::Blame,
    job::{Event, Job},
    task::{Answer, Command, Reply, Task},
};
use crate::{
    checkup::Checkup,
    error::PlayError,
    game::{Game, Seat},
    outcome::Outcome,
    player::{Mind, Source},
    process::{Child, Death, Program, Replies, Request},
    replay::Recorder,
};

/// Soar leaks a little with each agent, so a process is replaced after this many jobs.
const JOBS_PER_PROCESS: u32 = 500;

/// Plays games one after another in a child process, which it replaces whenever it must.
///
/// An agent that hangs or crashes is found out, and the game is played again from its seed with
/// that agent left out from that turn on, so that the other players get their whole game.
#[derive(Debug)]
pub struct Worker<G> {
    program: Program,
    soar: Option<PathBuf>,
    process: Option<Process>,
    game: PhantomData<G>,
}

#[derive(Debug)]
struct Process {
    child: Child,
    replies: Replies,
    /// It hosts no others, since some settings outlive the agent that made them.
    agents: Vec<Option<Source>>,
    jobs: u32,
}

impl Process {
    /// Ends it gently, since a kept agent may have a database to write.
    fn shut_down(mut self) {
        if self.child.send(&None::<()>).is_ok() {
            self.child.wait_for_exit();
        }
    }
}

impl<G> Drop for Worker<G> {
    fn drop(&mut self) {
        self.process.take().into_iter().for_each(Process::shut_down);
    }
}

/// Why a task gave no answer.
enum Failure {
    Error(PlayError),
    Death(Death),
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        Self::Error(error)
    }
}

impl<G: Game> Worker<G> {
    pub(super) fn new(program: Program, soar: Option<PathBuf>) -> Self {
        Self { program, soar, process: None, game: PhantomData }
    }

    /// Plays a game, telling `listener` of each event that the job asks for.
    ///
    /// # Errors
    /// If the players do not fit the game or do not load, or Soar or the process cannot start.
    pub fn play(
        &mut self,
        job: &Job<G>,
        mut listener: impl FnMut(Event<G>),
    ) -> Result<Outcome, PlayError> {
        let agents = agents_of(job);
        self.process.take_if(|process| process.jobs >= JOBS_PER_PROCESS && !job.keep_agents);
        let mut blame = Blame::default();
        let mut texts_delivered = 0;
        let result = loop {
            let mut texts = 0;
            let task = Task::Play(Box::new(job.clone()), blame.deaths().to_vec());
            let answer = self.ask(&agents, task, &mut |event| {
                let is_text = matches!(event, Event::Printed { .. } | Event::Warning { .. });
                texts += usize::from(is_text);
                if !is_text || texts > texts_delivered {
                    listener(event);
                }
            });
            texts_delivered = texts_delivered.max(texts);
            let mut death = match answer {
                Ok(Answer::Played(outcome)) => break Ok(outcome),
                Ok(_) => break Err(unexpected_answer()),
                Err(Failure::Error(error)) => break Err(error),
                Err(Failure::Death(death)) => death,
            };
            if job.keep_agents && death.was_killed {
                break Err(PlayError::Worker("a worker was killed, with its agents".to_owned()));
            } else if job.keep_agents {
                // Without what it had learnt, it would not play the same game again.
                death.turns = None;
            }
            if !blame.record(death.clone()) {
                break Err(PlayError::Worker(format!("a worker keeps dying. {}", death.finding)));
            }
        };
        let starts_processes =
            |mind: &Mind<G>| matches!(mind, Mind::Native(it) if G::starts_processes(it));
        let starts_processes = job.players.iter().any(|player| starts_processes(&player.mind));
        if result.is_err() || !blame.deaths().is_empty() || (starts_processes && !job.keep_agents) {
            self.process = None;
        }
        result
    }

    /// Plays a game and gives its replay too, telling `listener` only of what is printed and warned.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn record(
        &mut self,
        job: &Job<G>,
        mut listener: impl FnMut(Event<G>),
    ) -> Result<(Outcome, Vec<u8>), PlayError> {
        let mut recorder = None;
        let outcome =
            self.play(&Job { report_turns: true, ..job.clone() }, |event| match event {
                Event::Opening(opening) => recorder = Recorder::begin(Vec::new(), &opening).ok(),
                Event::Entry(entry) => drop(recorder.take_if(|it| it.record(&entry).is_err())),
                other => listener(other),
            })?;
        let lost = || PlayError::Worker("a worker's game does not follow the rules".to_owned());
        Ok((outcome, recorder.ok_or_else(lost)?.into_inner()))
    }

    /// Loads the first player of a job, and holds its rules against the game's links.
    ///
    /// # Errors
    /// If it is not a Soar agent, or does not load, or crashes or hangs while loading.
    pub fn check(&mut self, job: &Job<G>) -> Result<Checkup, PlayError> {
        let mut job = job.clone();
        job.players.truncate(1);
        let player = job.players.first().ok_or(Seat(0).vacancy())?.label.clone();
        match self.ask(&agents_of(&job), Task::Check(Box::new(job)), &mut drop) {
            Ok(Answer::Checked(checkup)) => Ok(checkup),
            Ok(_) => Err(unexpected_answer()),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Death(it)) if it.was_killed => Err(PlayError::Worker(it.finding.message)),
            Err(Failure::Death(it)) => Err(PlayError::Load { player, cause: it.finding.message }),
        }
    }

    /// What a [kept](Job::keep_agents) agent has learnt, as Soar rules to load after its own.
    ///
    /// # Errors
    /// If no agent has been kept in that seat.
    pub fn learnt_rules(&mut self, seat: Seat) -> Result<String, PlayError> {
        let agents = self.process.as_ref().ok_or(seat.vacancy())?.agents.clone();
        match self.ask(&agents, Task::Learnt(seat), &mut drop) {
            Ok(Answer::Learnt(rules)) => Ok(rules),
            Ok(_) => Err(unexpected_answer()),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Death(death)) => Err(PlayError::Worker(death.finding.message)),
        }
    }

    fn ask(
        &mut self,
        agents: &[Option<Source>],
        task: Task<G>,
        listener: &mut dyn FnMut(Event<G>),
    ) -> Result<Answer, Failure> {
        let soar = agents.iter().any(Option::is_some).then(|| self.library()).transpose()?;
        let mut process = match self.process.take().filter(|process| process.agents == agents) {
            Some(process) => process,
            None => {
                let (child, replies) = Child::spawn(&self.program, G::NAME)?;
                Process { child, replies, agents: agents.to_vec(), jobs: 0 }
            }
        };
        process.jobs += 1;
        let sent = process.child.send(&Request(process.jobs.into(), Command { soar, task }));
        sent.map_err(|cause| PlayError::Setup(format!("cannot pass on the game: {cause}")))?;
        loop {
            match process.replies.receive::<Reply<G>>() {
                Some(Reply::Events(events)) => events.into_iter().for_each(&mut *listener),
                Some(Reply::Answer(_, answer)) => {
                    self.process = process.replies.receive::<Reply<G>>().map(|_idle| process);
                    return Ok(answer?);
                }
                None => break,
            }
        }
        let Process { mut child, replies, .. } = process;
        let (cause, said) = (child.cause_of_death(), replies.last_output());
        match child.into_death(&replies) {
            death if death.seat.is_some() => Err(Failure::Death(death)),
            _ => Err(PlayError::Worker(format!("a worker ended with {cause}. {said}")).into()),
        }
    }

    fn library(&mut self) -> Result<PathBuf, PlayError> {
        match &self.soar {
            Some(path) => Ok(path.clone()),
            None => Ok(self.soar.insert(Library::find()?.path().to_owned()).clone()),
        }
    }
}

fn agents_of<G: Game>(job: &Job<G>) -> Vec<Option<Source>> {
    job.players.iter().map(|player| player.source().cloned()).collect()
}

fn unexpected_answer() -> PlayError {
    PlayError::Worker("a worker answered another question than it was asked".to_owned())
}
