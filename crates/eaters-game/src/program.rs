//! A player that is a program of the user's. It is sent its input link as a line of JSON each turn,
//! and answers with its commands.

use std::{fmt, path::Path};

use eaters_sandbox::{CommandLine, FaultKind, JsonProgram, ProgramFault};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use soar_sml::Value;

use crate::{
    bot::{Bot, BotError, PlayerError},
    end::End,
    finding::{Finding, Mistakes, Problem},
    game::{Game, Seat},
    status::Status,
};

/// A command, whether it is on a Soar agent's output link or in a program's answer.
pub trait GivenCommand {
    /// The command's name: `move` in `^move.direction north`.
    fn name(&self) -> &str;

    /// The constant that stands where the command's parameters should, as in `^move north`.
    fn constant(&self) -> Option<&Value>;

    /// The first value of one of the command's attributes.
    fn parameter(&self, attribute: &str) -> Option<&Value>;
}

impl GivenCommand for soar_sml::Command {
    fn name(&self) -> &str {
        self.name()
    }

    fn constant(&self) -> Option<&Value> {
        Some(self.value()).filter(|value| value.as_id().is_none())
    }

    fn parameter(&self, attribute: &str) -> Option<&Value> {
        self.parameter(attribute)
    }
}

/// A command in a program's answer.
#[derive(Debug)]
pub struct JsonCommand {
    name: String,
    constant: Option<Value>,
    parameters: Vec<(String, Value)>,
}

/// An answer has `true`, `false`, `null` or a deeper structure, for which no command has a use.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` has a value of the wrong type: a command is an object of strings and numbers")]
struct WrongType(String);

impl JsonCommand {
    /// The commands of an answer, in which an object stands for an identifier and a list for
    /// several values.
    fn all_in(answer: &Map<String, Json>) -> Result<Vec<Self>, WrongType> {
        elements(answer).map(|(name, value)| Self::new(name, value)).collect()
    }

    fn new(name: &str, value: &Json) -> Result<Self, WrongType> {
        let mut command = Self { name: name.to_owned(), constant: None, parameters: Vec::new() };
        let Json::Object(parameters) = value else {
            command.constant = Some(constant(name, value)?);
            return Ok(command);
        };
        for (attribute, value) in elements(parameters) {
            command.parameters.push((attribute.to_owned(), constant(attribute, value)?));
        }
        Ok(command)
    }
}

/// Each key of an object with each of its values.
fn elements(object: &Map<String, Json>) -> impl Iterator<Item = (&str, &Json)> {
    object.iter().flat_map(|(key, value)| {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        values.iter().map(move |value| (key.as_str(), value))
    })
}

fn constant(key: &str, value: &Json) -> Result<Value, WrongType> {
    let text = value.as_str().map(|text| Value::String(text.to_owned()));
    let number = || value.as_i64().map(Value::Int).or(value.as_f64().map(Value::Float));
    text.or_else(number).ok_or_else(|| WrongType(key.to_owned()))
}

impl GivenCommand for JsonCommand {
    fn name(&self) -> &str {
        &self.name
    }

    fn constant(&self) -> Option<&Value> {
        self.constant.as_ref()
    }

    fn parameter(&self, attribute: &str) -> Option<&Value> {
        self.parameters.iter().find(|(name, _)| name == attribute).map(|(_, value)| value)
    }
}

/// A game's input link and output link, as a program has them.
pub trait JsonLink<G: Game>: 'static {
    /// The link of the player that has just taken a seat.
    fn new(game: &G, seat: Seat) -> Self;

    /// All that a Soar agent in the seat would find on its input link, and nothing more.
    fn input(&mut self, game: &G, seat: Seat) -> Json;

    /// What a turn's commands do. Each that cannot be carried out is reported.
    fn action(
        commands: &[JsonCommand],
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> G::Action;
}

/// What a program is sent before each turn, and once more when the game is over.
#[derive(Debug, Serialize)]
struct TurnMessage {
    /// The turns that have been played.
    turn: u32,
    input: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<End>,
}

impl TurnMessage {
    /// The message for the player in a seat, as the game now stands.
    fn new<G: Game>(link: &mut impl JsonLink<G>, game: &G, seat: Seat) -> Self {
        Self { turn: game.turn(), input: link.input(game, seat), end: game.end() }
    }
}

/// The program that a word such as `cmd:python3 player.py` names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerProgram(CommandLine);

impl PlayerProgram {
    /// The program that a word names, if it starts with `cmd:`. It is started in `folder`.
    pub fn parse(word: &str, folder: &Path) -> Result<Option<Self>, PlayerError> {
        let Some(line) = word.strip_prefix("cmd:") else { return Ok(None) };
        if line.trim().is_empty() {
            return Err(PlayerError::EmptyCommand);
        }
        match CommandLine::new(line, folder) {
            Ok(command) => Ok(Some(Self(command))),
            Err(cause) => Err(PlayerError::Unreadable { path: folder.to_owned(), cause }),
        }
    }

    /// Its command line.
    pub fn command(&self) -> CommandLine {
        self.0.clone()
    }

    /// Starts the program for the player that has just taken a seat.
    pub fn start<G: Game, L: JsonLink<G>>(
        &self,
        game: &G,
        seat: Seat,
    ) -> Result<Box<dyn Bot<G>>, BotError> {
        let program = JsonProgram::start(&self.0).map_err(BotError::Spawn)?;
        let link = L::new(game, seat);
        Ok(Box::new(ProgramPlayer { program, link, mistakes: Mistakes::default(), fault: None }))
    }
}

struct ProgramPlayer<L> {
    program: JsonProgram,
    link: L,
    mistakes: Mistakes,
    /// The turn on which the program went wrong and was ended, and how.
    fault: Option<(u32, ProgramFault)>,
}

impl<L> ProgramPlayer<L> {
    fn ask(&mut self, message: &TurnMessage) -> Result<Vec<JsonCommand>, ProgramFault> {
        let answer = self.program.ask(message)?;
        JsonCommand::all_in(&answer).map_err(|cause| self.program.refuse(cause))
    }
}

impl<G: Game, L: JsonLink<G>> Bot<G> for ProgramPlayer<L> {
    fn act(&mut self, game: &G, seat: Seat) -> G::Action {
        if self.fault.is_some() {
            return G::forfeit();
        }
        let turn = game.turn() + 1;
        let message = TurnMessage::new(&mut self.link, game, seat);
        match self.ask(&message) {
            Ok(commands) => L::action(&commands, &mut |problem, mistake| {
                self.mistakes.note(problem, turn, mistake);
            }),
            Err(fault) => {
                self.fault = Some((turn, fault));
                G::forfeit()
            }
        }
    }

    fn finish(&mut self, game: &G, seat: Seat) {
        self.program.tell(&TurnMessage::new(&mut self.link, game, seat));
    }

    fn play_again(&mut self, game: &G, seat: Seat) -> bool {
        self.link = L::new(game, seat);
        self.mistakes.0.clear();
        self.fault.is_none()
    }

    fn is_spent(&self) -> bool {
        self.fault.is_some()
    }

    fn mistakes(&self) -> &[Finding] {
        &self.mistakes.0
    }

    fn fault(&self) -> Option<(Status, Finding)> {
        let (turn, fault) = self.fault.as_ref()?;
        let (status, problem, what) = match fault.kind {
            FaultKind::Late(_) => (Status::TimedOut, Problem::TimeOut, "Timed out"),
            FaultKind::Ended(_) | FaultKind::NeverAnswered => {
                (Status::Crashed, Problem::Crash, "Crashed")
            }
            _ => (Status::Invalid, Problem::MalformedCommand, "Out"),
        };
        let finding = Finding::new(problem, Some(*turn), format!("{what} on turn {turn}: {fault}"));
        Some((status, Finding { hint: fault.hint().map(str::to_owned), ..finding }))
    }
}
