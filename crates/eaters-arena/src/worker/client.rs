//! Giving games to a child process.

use std::{marker::PhantomData, path::PathBuf};

use eaters_game::{Game, Seat, SeatError};
use soar_sml::Library;

use super::{
    blame::Blame,
    connection::{Connection, Failure, unexpected_answer},
    job::{Event, Job},
    task::{Answer, Command, Task},
};
use crate::{
    check::CheckReport, error::PlayError, outcome::Outcome, player::Source, process::Program,
    replay::Recorder,
};

/// Plays games one after another in a child process, which it replaces whenever it must.
///
/// An agent that hangs or crashes is found out, and the other players get their whole game. If they
/// shared its process, that means playing again from the seed, with it left out from that turn on.
#[derive(Debug)]
pub struct Worker<G> {
    program: Program,
    soar: Option<PathBuf>,
    process: Option<(Use, Connection)>,
    game: PhantomData<G>,
}

/// What a process has been used for. It serves nothing else, since some of Soar's settings outlive
/// the agent that made them, and confinement cannot be undone.
#[derive(Clone, Debug, PartialEq)]
struct Use {
    agents: Vec<Option<(Source, Option<PathBuf>)>>,
    is_isolated: bool,
    is_referee: bool,
    keeps_files: bool,
}

impl Use {
    fn of<G: Game>(job: &Job<G>) -> Self {
        let (is_referee, keeps_files) = (job.needs_referee(), job.isolated && job.keep_agents);
        // A referee hosts no agent itself.
        let players = job.players.iter().filter(|_| keeps_files || !is_referee);
        let agents = players.map(|it| Some((it.source()?.clone(), it.folder.clone()))).collect();
        Self { agents, is_isolated: job.isolated, is_referee, keeps_files }
    }

    fn needs_soar(&self) -> bool {
        self.is_referee || self.agents.iter().any(Option::is_some)
    }
}

impl<G> Drop for Worker<G> {
    fn drop(&mut self) {
        self.process.take().into_iter().for_each(|(_, connection)| connection.shut_down());
    }
}

impl<G: Game> Worker<G> {
    pub(super) fn new(program: Program, soar: Option<PathBuf>) -> Self {
        Self { program, soar, process: None, game: PhantomData }
    }

    /// Plays a game, telling `listener` of each event that the job asks for.
    ///
    /// # Errors
    /// If the players do not fit the game or do not load, or Soar cannot start. Whatever is the
    /// machine's fault, such as a full disk or too little CPU time, is [`PlayError::Worker`].
    pub fn play(
        &mut self,
        job: &Job<G>,
        mut listener: impl FnMut(Event<G>),
    ) -> Result<Outcome, PlayError> {
        self.process.take_if(|(_, connection)| connection.is_worn_out() && !job.keep_agents);
        let (mut blame, mut was_killed) = (Blame::default(), false);
        // A later try says the same again, but may cut it into other pieces.
        let (mut job, mut bytes_delivered) = (job.clone(), 0_usize);
        let result = loop {
            let mut bytes = 0;
            let task = Task::Play(Box::new(job.clone()), blame.deaths().to_vec());
            let answer = self.ask(Use::of(&job), task, &mut |mut event| {
                if let Event::Printed { text, .. } | Event::Warning { message: text, .. } =
                    &mut event
                {
                    let repeated = bytes_delivered.saturating_sub(bytes);
                    bytes += text.len();
                    *text = text.get(repeated..).unwrap_or_default().to_owned();
                    if text.is_empty() {
                        return;
                    }
                }
                listener(event);
            });
            bytes_delivered = bytes_delivered.max(bytes);
            let mut death = match answer {
                Ok(Answer::Played(outcome)) => break Ok(outcome),
                Ok(_) => break Err(unexpected_answer()),
                Err(Failure::Death(death)) if job.is_batched() && death.turns.is_some() => {
                    job.is_exact = true;
                    continue;
                }
                Err(Failure::Death(death)) => death,
                Err(Failure::Killed) if !job.keep_agents && !was_killed => {
                    was_killed = true;
                    continue;
                }
                Err(failure) => break Err(failure.into()),
            };
            if job.keep_agents {
                // Without what it had learnt, it would not play the same game again.
                death.turns = None;
            }
            if !blame.record(death.clone()) {
                break Err(PlayError::Worker(format!("a worker keeps dying. {}", death.finding)));
            }
        };
        if result.is_err()
            || !blame.deaths().is_empty()
            || (job.starts_processes() && !job.keep_agents)
        {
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
    pub fn check(&mut self, job: &Job<G>) -> Result<CheckReport, PlayError> {
        let mut job = job.clone();
        job.players.truncate(1);
        let player = job.players.first().ok_or(SeatError::Vacant(Seat(0)))?.label.clone();
        match self.ask(Use::of(&job), Task::Check(Box::new(job)), &mut drop) {
            Ok(Answer::Checked(checked)) => Ok(checked),
            Ok(_) => Err(unexpected_answer()),
            Err(Failure::Death(it)) => Err(PlayError::load(player, it.finding)),
            Err(failure) => Err(failure.into()),
        }
    }

    /// What a [kept](Job::keep_agents) agent has learnt, as Soar rules to load after its own.
    ///
    /// # Errors
    /// If no agent has been kept in that seat.
    pub fn learnt_rules(&mut self, seat: Seat) -> Result<String, PlayError> {
        let (used_for, _) = self.process.as_ref().ok_or(SeatError::Vacant(seat))?;
        match self.ask(used_for.clone(), Task::Learnt(seat), &mut drop)? {
            Answer::Learnt(rules) => Ok(rules),
            _ => Err(unexpected_answer()),
        }
    }

    fn ask(
        &mut self,
        purpose: Use,
        task: Task<G>,
        listener: &mut dyn FnMut(Event<G>),
    ) -> Result<Answer<G>, Failure> {
        let soar = purpose.needs_soar().then(|| self.library()).transpose()?;
        let connection = match self.process.take().filter(|(used_for, _)| *used_for == purpose) {
            Some((_, connection)) => connection,
            None => Connection::open::<G>(None, &self.program)?,
        };
        let (answer, connection) = connection.ask(Command { soar, task }, listener)?;
        self.process = connection.map(|connection| (purpose, connection));
        Ok(answer)
    }

    fn library(&mut self) -> Result<PathBuf, PlayError> {
        match &self.soar {
            Some(path) => Ok(path.clone()),
            None => Ok(self.soar.insert(Library::find()?.path().to_owned()).clone()),
        }
    }
}
