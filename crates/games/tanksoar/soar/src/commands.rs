//! The output link.

use eaters_game::{GivenCommand, Meaning};
use soar_sml::{Agent, Result, Value};
use tanksoar_engine::{Action, Rotation, Side};

/// A command that did not do what its author is likely to have meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// The game has no command of this name. It gets `^status error`.
    #[error(
        "^{0} is not a command, so it got ^status error: use move, rotate, fire, radar, \
         radar-power or shields"
    )]
    Unknown(String),
    /// A command is a constant, so there is nowhere to put a status.
    #[error("^{name} {value} was ignored: a command is an identifier, as in ^move.direction left")]
    Constant {
        /// The command.
        name: String,
        /// What stands in place of its identifier.
        value: String,
    },
    /// A command lacks its parameter. It gets `^status error`.
    #[error("^{name} has no ^{parameter}, so it got ^status error")]
    Missing {
        /// The command.
        name: &'static str,
        /// What it lacks.
        parameter: &'static str,
    },
    /// A move has a direction that is not one. It gets `^status error`.
    #[error("^move.direction {0} got ^status error: use forward, backward, left, right or none")]
    BadMove(String),
    /// The radar's setting is not a whole number. It gets `^status error`.
    #[error("^radar-power.setting {0} got ^status error: use a whole number from 0 to 14")]
    BadSetting(String),
    /// A rotation is neither to the left nor to the right. It gets `^status complete`.
    #[error(
        "^rotate.direction {0} got ^status complete but did not turn the tank: use left or right"
    )]
    BadRotation(String),
    /// A switch is neither on nor off. It gets `^status complete`.
    #[error("^{name}.switch {value} got ^status complete and counted as off: use on or off")]
    BadSwitch {
        /// The command.
        name: &'static str,
        /// What stands in place of `on` or `off`.
        value: String,
    },
    /// A command came in the same turn as another of its kind. It gets `^status error`.
    #[error("a second ^{0} in one turn was ignored and got ^status error")]
    Second(&'static str),
    /// A move came in the same turn as a rotation. It gets both statuses.
    #[error("a ^move in the same turn as a ^rotate was not made, and got ^status error as well")]
    MoveWithRotation,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verb {
    Move,
    Rotate,
    Fire,
    Radar,
    RadarPower,
    Shields,
}

impl Verb {
    const ALL: [Self; 6] =
        [Self::Move, Self::Rotate, Self::Fire, Self::Radar, Self::RadarPower, Self::Shields];

    pub(crate) const fn name(self) -> &'static str {
        ["move", "rotate", "fire", "radar", "radar-power", "shields"][self as usize]
    }

    pub(crate) const fn parameter(self) -> &'static str {
        ["direction", "direction", "weapon", "switch", "setting", "switch"][self as usize]
    }

    fn of(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| name.eq_ignore_ascii_case(verb.name()))
    }
}

/// What an agent asked for in one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Commands {
    /// What its tank does, unless no command could be carried out.
    pub action: Option<Action>,
    /// What was wrong with its commands.
    pub mistakes: Vec<Mistake>,
    /// For each verb, whether the turn has had such a command. `move none` leaves no mark on the
    /// action, but is the turn's move all the same.
    is_accepted: [bool; Verb::ALL.len()],
}

impl Commands {
    /// Reads the commands that are new on the agent's output link, oldest first, and answers each
    /// with its status.
    pub fn read(agent: &Agent) -> Result<Self> {
        let output = agent.output();
        let mut commands = Self::default();
        let mut movement = None;
        for command in output.take_commands() {
            if command.parameter("status").is_some() {
                continue;
            }
            let obeyed = commands.obey(&command);
            output.add_status(&command, if obeyed.is_ok() { "complete" } else { "error" })?;
            match obeyed {
                Ok(Verb::Move) => movement = Some(command),
                Ok(_) => {}
                Err(mistake) => commands.mistakes.push(mistake),
            }
        }
        if let Some(movement) = movement
            && commands.loses_move()
        {
            output.add_status(&movement, "error")?;
            commands.mistakes.push(Mistake::MoveWithRotation);
        }
        Ok(commands)
    }

    /// Reads the commands of a program, which gets no statuses.
    pub(crate) fn of(given: &[impl GivenCommand]) -> Self {
        let mut commands = Self::default();
        for command in given {
            if let Err(mistake) = commands.obey(command) {
                commands.mistakes.push(mistake);
            }
        }
        if commands.loses_move() {
            commands.mistakes.push(Mistake::MoveWithRotation);
        }
        commands
    }

    /// Whether a move is not made because the tank also rotates.
    fn loses_move(&self) -> bool {
        self.action.is_some_and(|action| action.movement.is_some() && action.rotation.is_some())
    }

    fn obey(&mut self, command: &impl GivenCommand) -> Result<Verb, Mistake> {
        let name = || command.name().to_owned();
        if let Some(value) = command.constant() {
            return Err(Mistake::Constant { name: name(), value: value.to_string() });
        }
        let verb = Verb::of(command.name()).ok_or_else(|| Mistake::Unknown(name()))?;
        if self.is_accepted[verb as usize] {
            return Err(Mistake::Second(verb.name()));
        }
        let missing = Mistake::Missing { name: verb.name(), parameter: verb.parameter() };
        let value = command.parameter(verb.parameter()).ok_or(missing);
        let mut action = self.action.unwrap_or_default();
        match verb {
            Verb::Move => action.movement = movement(value?)?,
            Verb::Rotate => action.rotation = Some(self.rotation(value?)),
            Verb::Fire => action.fire = true,
            Verb::Radar => action.radar = Some(self.switch(verb, value?)),
            Verb::RadarPower => action.radar_power = Some(setting(value?)?),
            Verb::Shields => action.shields = Some(self.switch(verb, value?)),
        }
        self.action = Some(action);
        self.is_accepted[verb as usize] = true;
        Ok(verb)
    }

    fn rotation(&mut self, direction: &Value) -> Rotation {
        match direction.as_str() {
            Some("left") => Rotation::Left,
            Some("right") => Rotation::Right,
            _ => {
                self.mistakes.push(Mistake::BadRotation(direction.to_string()));
                Rotation::Neither
            }
        }
    }

    fn switch(&mut self, verb: Verb, value: &Value) -> bool {
        if !is_word(value, "on") && !is_word(value, "off") {
            self.mistakes.push(Mistake::BadSwitch { name: verb.name(), value: value.to_string() });
        }
        is_word(value, "on")
    }
}

/// A command as the game reads it. Any weapon is a missile, and any switch that is not on is off.
pub(crate) fn understand(name: &str, parameters: &[(String, Value)]) -> Option<Meaning> {
    let verb = Verb::of(name)?;
    let word = |word: &str| Some(Value::String(word.to_owned()));
    let value = match (verb, Meaning::taken(parameters, verb.parameter())) {
        (Verb::Fire, _) => word("missile"),
        (_, None) => None,
        (Verb::Move, Some(direction)) => {
            movement(direction).ok().and_then(|side| word(side.map_or("none", Side::name)))
        }
        (Verb::Rotate, Some(direction)) => Some(direction.clone()),
        (Verb::Radar | Verb::Shields, Some(switch)) => {
            word(if is_word(switch, "on") { "on" } else { "off" })
        }
        (Verb::RadarPower, Some(power)) => {
            setting(power).ok().map(|power| Value::Int(power.into()))
        }
    };
    let parameters = Vec::from_iter(value.map(|value| (verb.parameter(), value)));
    Some(Meaning { name: verb.name(), parameters })
}

fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
}

fn movement(direction: &Value) -> Result<Option<Side>, Mistake> {
    match Side::ALL.into_iter().find(|side| is_word(direction, side.name())) {
        None if !is_word(direction, "none") => Err(Mistake::BadMove(direction.to_string())),
        side => Ok(side),
    }
}

fn setting(value: &Value) -> Result<u8, Mistake> {
    let number = match value {
        Value::Int(number) => Some(*number),
        Value::Float(number) => (number.fract() == 0.0).then_some(*number as i64),
        Value::String(text) => java_integer(text),
        Value::Id(_) => None,
    };
    let number = number.filter(|&number| i32::try_from(number).is_ok());
    let setting = number.map(|number| number.clamp(0, Action::MAX_POWER.into()) as u8);
    setting.ok_or_else(|| Mistake::BadSetting(value.to_string()))
}

/// Java TankSoar reads a setting as a literal of its language: `+4`, `0xA`, `#A`, or `010` for 8.
fn java_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let prefixes = [("0x", 16), ("0X", 16), ("#", 16), ("0", 8), ("", 10)];
    let (digits, radix) = prefixes.into_iter().find_map(|(prefix, radix)| {
        Some((unsigned.strip_prefix(prefix).filter(|digits| !digits.is_empty())?, radix))
    })?;
    if digits.starts_with(['+', '-']) {
        return None;
    }
    let number = i64::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') { -number } else { number })
}
