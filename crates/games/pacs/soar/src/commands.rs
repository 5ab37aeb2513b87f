//! The output link.

use eaters_game::Meaning;
use pacs_engine::{Direction, Kind, Maze, Order, Orders, PacId, Point, SeenPac, View};
use soar_sml::{Agent, Command, Result, Value};

use crate::words;

/// A command that was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// The game has no command of this name. It gets no status.
    #[error("^{0} is not a command, so it was ignored: use move, speed, switch or wait")]
    Unknown(String),
    /// A command is a constant, so there is nowhere to put a status.
    #[error("^{name} {value} was ignored: a command is an identifier, as in ^{name}.id 0")]
    Constant {
        /// The command.
        name: String,
        /// What stands in place of its identifier.
        value: String,
    },
    /// An attribute of a command is missing, or its value is of no use. It gets `^status error`.
    #[error("^{name} {found} got ^status error: it needs {wanted}")]
    Malformed {
        /// The command.
        name: String,
        /// What it has, such as `with ^id 7` or `with no ^id`.
        found: String,
        /// What it should have.
        wanted: String,
    },
    /// The pac already has its order for this turn. The command gets `^status error`.
    #[error("^{name} got ^status error: pac {id} already had its order for the turn")]
    SecondOrder {
        /// The command.
        name: String,
        /// The pac.
        id: PacId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Move,
    Speed,
    Switch,
    Wait,
}

impl Verb {
    pub(crate) const ALL: [Self; 4] = [Self::Move, Self::Speed, Self::Switch, Self::Wait];

    fn of(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Speed => "speed",
            Self::Switch => "switch",
            Self::Wait => "wait",
        }
    }
}

/// What an agent has asked for so far in one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Commands {
    orders: Orders,
    /// `wait`, or a step into a wall, leaves no mark on the orders but is the pac's turn all the same.
    verbs: [Option<Verb>; PacId::COUNT],
}

impl Commands {
    /// The start of a turn.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in the commands that are new on the agent's output link, and answers each with its
    /// status. Gives those that could not be carried out.
    pub fn read(&mut self, agent: &Agent, maze: &Maze, view: &View) -> Result<Vec<Mistake>> {
        let (output, mut mistakes) = (agent.output(), Vec::new());
        for command in output.take_commands() {
            if command.parameter("status").is_some() {
                continue;
            }
            let obeyed = self.obey(&command, maze, view);
            match obeyed {
                Ok(()) => output.add_status(&command, "complete")?,
                Err(Mistake::Unknown(_) | Mistake::Constant { .. }) => {}
                Err(_) => output.add_status(&command, "error")?,
            }
            mistakes.extend(obeyed.err());
        }
        Ok(mistakes)
    }

    /// The orders for the engine.
    pub fn orders(&self) -> Orders {
        self.orders
    }

    /// How many pacs have had a command, `wait` included.
    pub fn count(&self) -> usize {
        self.verbs.iter().flatten().count()
    }

    /// Whether every living pac of the player has had a command.
    pub fn cover(&self, view: &View) -> bool {
        view.my_living().all(|pac| self.verb(pac.id).is_some())
    }

    pub(crate) fn verb(&self, id: PacId) -> Option<Verb> {
        self.verbs[id.index()]
    }

    fn obey(&mut self, command: &Command, maze: &Maze, view: &View) -> Result<(), Mistake> {
        let name = || command.name().to_owned();
        let verb = Verb::of(command.name()).ok_or_else(|| Mistake::Unknown(name()))?;
        if command.value().as_id().is_none() {
            return Err(Mistake::Constant { name: name(), value: command.value().to_string() });
        }
        let pac = attribute(command, "id", "the ^id of a living ^pac", |id| {
            view.my_living().find(|pac| id.as_int() == Some(pac.id.index() as i64))
        })?;
        let order = match verb {
            Verb::Move => target(command, maze, pac)?.map(Order::Move),
            Verb::Speed => Some(Order::Speed),
            Verb::Switch => {
                let wanted = "^type rock, paper or scissors";
                let kind = |word: &Value| Kind::from_name(word.as_str()?);
                Some(Order::Switch(attribute(command, "type", wanted, kind)?))
            }
            Verb::Wait => None,
        };
        if self.verb(pac.id).is_some() {
            return Err(Mistake::SecondOrder { name: name(), id: pac.id });
        }
        self.verbs[pac.id.index()] = Some(verb);
        if let Some(order) = order {
            self.orders.set(pac.id, order);
        }
        Ok(())
    }
}

/// A command as the game reads it, which is without regard to letter case.
pub(crate) fn understand(name: &str, parameters: &[(String, Value)]) -> Option<Meaning> {
    let verb = Verb::of(name)?;
    let taken = |name| Meaning::taken(parameters, name);
    let word = |word: &str| Value::String(word.to_owned());
    let mut values = vec![("id", taken("id").cloned())];
    match (verb, taken("direction")) {
        (Verb::Move, Some(way)) => {
            values.push(("direction", direction(way).map(|(name, _)| word(name))))
        }
        (Verb::Move, None) => values.extend(["x", "y"].map(|name| (name, taken(name).cloned()))),
        (Verb::Switch, _) => {
            let kind = taken("type").and_then(Value::as_str).and_then(Kind::from_name);
            values.push(("type", kind.map(words::kind).map(word)));
        }
        (Verb::Speed | Verb::Wait, _) => {}
    }
    let parameters = values.into_iter().filter_map(|(name, value)| Some((name, value?)));
    Some(Meaning { name: verb.name(), parameters: parameters.collect() })
}

/// The direction that a word or its first letter names.
fn direction(word: &Value) -> Option<(&'static str, Direction)> {
    let is = |name: &str| word.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name));
    words::DIRECTIONS.into_iter().find(|(name, _)| is(name) || is(&name[..1]))
}

/// Where a move leads, unless it is a step into a wall.
fn target(command: &Command, maze: &Maze, pac: &SeenPac) -> Result<Option<Point>, Mistake> {
    if command.parameter("direction").is_some() {
        let way = attribute(command, "direction", "north, east, south or west", direction)?;
        return Ok(maze.neighbour(pac.cell, way.1).map(|next| maze.point(next)));
    }
    let (width, height) = (maze.width(), maze.height());
    let wanted =
        format_args!("a ^direction, or ^x from 0 to {} and ^y from 0 to {}", width - 1, height - 1);
    let coordinate = |name, size| {
        let on_board =
            |value: &Value| u8::try_from(value.as_int()?).ok().filter(|&number| number < size);
        attribute(command, name, wanted, on_board)
    };
    Ok(Some(Point::new(coordinate("x", width)?, coordinate("y", height)?)))
}

fn attribute<T>(
    command: &Command,
    name: &str,
    wanted: impl std::fmt::Display,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Result<T, Mistake> {
    let value = command.parameter(name);
    value.and_then(read).ok_or_else(|| Mistake::Malformed {
        name: command.name().to_owned(),
        found: value.map_or(format!("with no ^{name}"), |value| format!("with ^{name} {value}")),
        wanted: wanted.to_string(),
    })
}
