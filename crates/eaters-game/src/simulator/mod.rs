//! Games whose rules are a program of the user's.
//!
//! Such a [`Game`] starts no program itself. What the program says is put in the game's set-up and
//! actions, so every copy of the game, such as a replay's, is only data.

mod program;
mod transcript;

use eaters_grid::Seed;
use eaters_sandbox::{FaultKind, JsonProgram, ProgramFault};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::transcript::Transcript;
pub use self::{
    program::WorldProgram,
    transcript::{Difference, Exchange},
};
use crate::game::Game;

const STAY: &str = "one program plays game after game, so it must go on reading after an `end`.";

/// What a game asks of its program.
pub trait Protocol<G: Game> {
    /// Has the program begin a game, and gives the set-up with what it has said.
    fn reset(&self, simulator: &mut Simulator, setup: &G::Setup, seed: Seed) -> G::Setup;

    /// Tells the program of an action, and adds to the action what it has said.
    fn act(&self, simulator: &mut Simulator, game: &G, action: &mut G::Action);

    /// The program's answer to `(exec NAME ARGUMENT)`, if it has one.
    fn call(&self, simulator: &mut Simulator, name: &str, argument: &str) -> Option<String>;

    /// What the program has refused of an action that it has been told of, if anything.
    fn refusal(&self, action: &G::Action) -> Option<Refusal>;
}

/// The commands of one turn that a program has not carried out.
#[derive(Debug)]
pub struct Refusal {
    /// What was refused, as a clause that follows "On turn 3, ".
    pub mistake: String,
    /// Whether none of the turn's commands was carried out.
    pub is_total: bool,
}

/// How a world's program has gone wrong, which is no player's fault. It holds the whole account,
/// as a replay stores it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct WorldFailure(String);

/// A world's program, which is started when it is first asked something and then serves game after game.
#[derive(Debug, Default)]
pub struct Simulator {
    program: Option<WorldProgram>,
    running: Option<JsonProgram>,
    /// Whether the program that was running when this game began had played an earlier one.
    has_served: bool,
    /// The turn in progress, from 1. It is 0 until the game has begun.
    turn: u32,
    /// What has gone wrong in this game. The program is asked nothing more in it.
    failure: Option<WorldFailure>,
    transcript: Option<Transcript>,
}

impl Simulator {
    /// A simulator for a debugger, which keeps a transcript.
    pub fn for_debugging() -> Self {
        Self { transcript: Some(Transcript::default()), ..Self::default() }
    }

    /// Ends the program, so that the next game starts it again.
    pub fn end_program(&mut self) {
        self.running = None;
    }

    /// Gets ready for a game with this program.
    pub fn begin_game(&mut self, program: &WorldProgram) {
        if self.program.as_ref() != Some(program) {
            self.running = None;
            self.program = Some(program.clone());
        }
        if let Some(transcript) = &mut self.transcript {
            transcript.begin_game();
        }
        self.has_served = self.running.is_some();
        self.turn = 0;
        self.failure = None;
    }

    /// Notes that the game has begun, or that a turn has been played.
    pub fn begin_turn(&mut self) {
        self.turn = self.turn.saturating_add(1);
    }

    /// What has gone wrong in this game, if anything has.
    pub fn failure(&self) -> Option<&WorldFailure> {
        self.failure.as_ref()
    }

    /// Sends a message, and reads the answer. `objection` says why an answer is of no use, if it is not.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        objection: impl FnOnce(&T) -> Option<String>,
    ) -> Result<T, WorldFailure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let answer = match self.transcript.take() {
            None => self.ask_program(message, objection),
            Some(mut transcript) => {
                let answer = self.ask_on_record(&mut transcript, message, objection);
                self.transcript = Some(transcript);
                answer
            }
        };
        self.failure = answer.as_ref().err().cloned();
        answer
    }

    fn ask_on_record<T: DeserializeOwned>(
        &mut self,
        transcript: &mut Transcript,
        message: &impl Serialize,
        objection: impl FnOnce(&T) -> Option<String>,
    ) -> Result<T, WorldFailure> {
        let question = serde_json::to_string(message).unwrap_or_default();
        if transcript.is_scripted() {
            let never_asked = || self.failed("it was not asked this the first time.");
            let line = transcript.follow(&question).ok_or_else(never_asked)??;
            return serde_json::from_str(&line).map_err(|cause| self.failed(cause));
        }
        let answer = self.ask_program(message, objection);
        let line = answer.as_ref().map(|_| self.latest_line()).map_err(WorldFailure::clone);
        transcript.add(Exchange { turn: self.turn, question, answer: line });
        answer
    }

    fn ask_program<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        objection: impl FnOnce(&T) -> Option<String>,
    ) -> Result<T, WorldFailure> {
        let mut running = match (self.running.take(), &self.program) {
            (Some(running), _) => running,
            (None, Some(program)) => program
                .start()
                .map_err(|cause| self.failed(format_args!("it could not be started: {cause}")))?,
            (None, None) => return Err(self.failed("it has no program.")),
        };
        let answer = running.ask(message).map_err(|fault| self.faulted(&fault))?;
        if let Some(reason) = objection(&answer) {
            return Err(self.faulted(&running.refuse(reason)));
        }
        self.running = Some(running);
        Ok(answer)
    }

    fn latest_line(&self) -> String {
        self.running.as_ref().map_or("", JsonProgram::latest_line).to_owned()
    }

    fn faulted(&self, fault: &ProgramFault) -> WorldFailure {
        let has_left_early =
            matches!(fault.kind, FaultKind::Ended(_)) && self.turn == 0 && self.has_served;
        match fault.hint().or(has_left_early.then_some(STAY)) {
            Some(hint) => self.failed(format_args!("{fault}\nHint: {hint}")),
            None => self.failed(fault),
        }
    }

    fn failed(&self, cause: impl std::fmt::Display) -> WorldFailure {
        let word = self.program.as_ref().map_or("", WorldProgram::word);
        WorldFailure(format!("The world `{word}` failed {}: {cause}", when(self.turn)))
    }

    /// The exchanges since this was last called, if a transcript is kept.
    pub fn take_exchanges(&mut self) -> Vec<Exchange> {
        self.transcript.as_mut().map(Transcript::take_news).unwrap_or_default()
    }

    /// Takes the answers from another simulator's exchanges, and starts no program, until
    /// [`catch_up`](Self::catch_up).
    pub fn follow(&mut self, exchanges: Vec<Exchange>) {
        self.transcript = Some(Transcript::scripted(exchanges));
    }

    /// Starts the program, and tells it all that has been done in the present game, so that play can
    /// go on. Gives the number of exchanges that have been followed, in all games.
    pub fn catch_up(&mut self) -> Result<usize, Difference> {
        let Some(mut transcript) = self.transcript.take() else { return Ok(0) };
        let turn = self.turn;
        let difference = transcript.present_game().iter().find_map(|earlier| self.repeat(earlier));
        self.turn = turn;
        let result = match difference {
            None => Ok(transcript.leave_script()),
            Some(difference) => {
                self.running = None;
                Err(difference)
            }
        };
        self.transcript = Some(transcript);
        result
    }

    fn repeat(&mut self, earlier: &Exchange) -> Option<Difference> {
        self.turn = earlier.turn;
        let question: serde_json::Value = serde_json::from_str(&earlier.question).ok()?;
        let answer = self.ask_program::<serde_json::Value>(&question, |_| None);
        earlier.difference(&answer.map(|_| self.latest_line()))
    }

    /// How the program has answered otherwise than in the exchanges that were not followed, although
    /// it was asked the same. This is given once.
    pub fn take_difference(&mut self) -> Option<Difference> {
        self.transcript.as_mut()?.take_difference()
    }
}

/// A phrase such as `on turn 3`.
fn when(turn: u32) -> String {
    if turn == 0 { "at its reset, on turn 0".to_owned() } else { format!("on turn {turn}") }
}
