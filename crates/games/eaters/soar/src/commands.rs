//! The output link.

use eaters_engine::{Action, Direction, Motion};
use eaters_game::{GivenCommand, Meaning};
use soar_sml::{Agent, Result, Value};

/// A command that was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mistake {
    /// The game has no command of this name. It gets no status.
    #[error("^{0} is not a command, so it was ignored: use move, jump, dont-eat, open or stop-sim")]
    Unknown(String),
    /// A command is a constant, so there is nowhere to put a status.
    #[error("^{name} {value} was ignored: a command is an identifier, as in {}", example(name))]
    Constant {
        /// The command.
        name: String,
        /// What stands in place of its identifier.
        value: String,
    },
    /// A move or jump has no direction. It gets `^status error`.
    #[error("^{0} has no ^direction, so it got ^status error")]
    NoDirection(String),
    /// A move or jump has a direction that is not one. It gets `^status error`.
    #[error("^{name}.direction {direction} got ^status error: use north, east, south or west")]
    BadDirection {
        /// The command.
        name: String,
        /// What stands in place of a direction.
        direction: String,
    },
    /// A move or jump came in the same turn as another. It gets no status.
    #[error("a second move or jump in one turn (^{0}) was ignored and got no status")]
    SecondMove(String),
}

fn example(name: &str) -> String {
    match Verb::of(name) {
        Some(Verb::Move | Verb::Jump) => format!("^{name}.direction north"),
        _ => format!("^{name} <command>"),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Move,
    Jump,
    DontEat,
    Open,
    StopSim,
}

const VERBS: [(&str, Verb); 5] = [
    ("move", Verb::Move),
    ("jump", Verb::Jump),
    ("dont-eat", Verb::DontEat),
    ("open", Verb::Open),
    ("stop-sim", Verb::StopSim),
];

impl Verb {
    fn of(name: &str) -> Option<Self> {
        Self::with_spelling(name).map(|(_, verb)| verb)
    }

    fn with_spelling(name: &str) -> Option<(&'static str, Self)> {
        VERBS.into_iter().find(|(word, _)| name.eq_ignore_ascii_case(word))
    }
}

/// What an agent asked for in one decision.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Commands {
    /// What its eater does, unless no command could be carried out.
    pub action: Option<Action>,
    /// The commands that could not be carried out.
    pub mistakes: Vec<Mistake>,
    /// `move none` leaves no mark on the action, but is the turn's move all the same.
    has_moved: bool,
}

impl Commands {
    /// Reads the commands that are new on the agent's output link, and answers each with its status.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn read(agent: &Agent) -> Result<Self> {
        let output = agent.output();
        let mut commands = Self::default();
        for command in output.take_commands() {
            if command.parameter("status").is_some() {
                continue;
            }
            match commands.obey(&command) {
                Ok(()) => output.add_status(&command, "complete")?,
                Err(mistake) => {
                    if let Mistake::NoDirection(_) | Mistake::BadDirection { .. } = mistake {
                        output.add_status(&command, "error")?;
                    }
                    commands.mistakes.push(mistake);
                }
            }
        }
        Ok(commands)
    }

    pub(crate) fn obey(&mut self, command: &impl GivenCommand) -> Result<(), Mistake> {
        let name = || command.name().to_owned();
        let verb = Verb::of(command.name()).ok_or_else(|| Mistake::Unknown(name()))?;
        if let Some(value) = command.constant() {
            return Err(Mistake::Constant { name: name(), value: value.to_string() });
        }
        let mut action = self.action.unwrap_or_default();
        match verb {
            Verb::DontEat => action.dont_eat = true,
            Verb::Open => action.open = true,
            Verb::StopSim => action.stop_sim = true,
            Verb::Move | Verb::Jump => {
                action.motion = motion(verb, command)?;
                if std::mem::replace(&mut self.has_moved, true) {
                    return Err(Mistake::SecondMove(name()));
                }
            }
        }
        self.action = Some(action);
        Ok(())
    }
}

fn motion(verb: Verb, command: &impl GivenCommand) -> Result<Option<Motion>, Mistake> {
    let name = || command.name().to_owned();
    let direction = command.parameter("direction").ok_or_else(|| Mistake::NoDirection(name()))?;
    let word = direction.as_str().unwrap_or_default();
    match (verb, word.parse()) {
        (Verb::Move, _) if word.eq_ignore_ascii_case("none") => Ok(None),
        (Verb::Move, Ok(way)) => Ok(Some(Motion::Move(way))),
        (_, Ok(way)) => Ok(Some(Motion::Jump(way))),
        (_, Err(_)) => {
            Err(Mistake::BadDirection { name: name(), direction: direction.to_string() })
        }
    }
}

/// A command as the game reads it, which is without regard to letter case.
pub(crate) fn understand(name: &str, parameters: &[(String, Value)]) -> Option<Meaning> {
    let (name, verb) = Verb::with_spelling(name)?;
    let word = Meaning::taken(parameters, "direction").and_then(Value::as_str).unwrap_or_default();
    let direction = match verb {
        Verb::Move if word.eq_ignore_ascii_case("none") => Some("none"),
        Verb::Move | Verb::Jump => word.parse().ok().map(Direction::name),
        Verb::DontEat | Verb::Open | Verb::StopSim => None,
    };
    let direction = direction.map(|word| ("direction", Value::String(word.to_owned())));
    Some(Meaning { name, parameters: Vec::from_iter(direction) })
}
