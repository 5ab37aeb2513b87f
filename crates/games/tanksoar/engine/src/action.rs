//! What a tank does in a turn.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::side::Side;

/// What a rotate command asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    /// A quarter turn anticlockwise.
    Left,
    /// A quarter turn clockwise.
    Right,
    /// The tank does not turn, but this is heard and displaces a move like any other rotation.
    Neither,
}

impl Rotation {
    /// The side that it brings to the front.
    pub(crate) const fn side(self) -> Side {
        match self {
            Self::Left => Side::Left,
            Self::Right => Side::Right,
            Self::Neither => Side::Forward,
        }
    }
}

/// Everything one tank does in one turn. The default is to wait.
///
/// As text, an action is a list of words, such as `left fire shields-on`. They are `forward`,
/// `backward`, `left`, `right`, `rotate-left`, `rotate-right`, `rotate-neither`, `fire`,
/// `shields-on`, `shields-off`, `radar-on`, `radar-off`, `power-0` to `power-14`, and `wait`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Action {
    /// Go one cell that way, unless there is a rotation too.
    pub movement: Option<Side>,
    /// Turn on the spot.
    pub rotation: Option<Rotation>,
    /// Launch a missile, after the move or rotation.
    pub fire: bool,
    /// Switch the shields on or off.
    pub shields: Option<bool>,
    /// Switch the radar on or off.
    pub radar: Option<bool>,
    /// Set how far the radar reaches. More than [`MAX_POWER`](Self::MAX_POWER) counts as that.
    pub radar_power: Option<u8>,
}

impl Action {
    /// Do nothing.
    pub const WAIT: Self = Self {
        movement: None,
        rotation: None,
        fire: false,
        shields: None,
        radar: None,
        radar_power: None,
    };

    /// The highest setting of the radar.
    pub const MAX_POWER: u8 = 14;

    fn add(&mut self, word: &str) -> Result<(), ParseActionError> {
        let unknown = || ParseActionError::Unknown(word.chars().take(40).collect());
        let lower = word.to_ascii_lowercase();
        let is_repeated = match lower.split_once('-').unwrap_or((&lower, "")) {
            ("wait", "") => false,
            ("fire", "") => std::mem::replace(&mut self.fire, true),
            ("rotate", "left") => self.rotation.replace(Rotation::Left).is_some(),
            ("rotate", "right") => self.rotation.replace(Rotation::Right).is_some(),
            ("rotate", "neither") => self.rotation.replace(Rotation::Neither).is_some(),
            ("shields", switch @ ("on" | "off")) => self.shields.replace(switch == "on").is_some(),
            ("radar", switch @ ("on" | "off")) => self.radar.replace(switch == "on").is_some(),
            ("power", digits) => {
                let power = digits.parse().ok().filter(|&power| power <= Self::MAX_POWER);
                self.radar_power.replace(power.ok_or_else(unknown)?).is_some()
            }
            _ => {
                let side = Side::ALL.into_iter().find(|side| side.name() == lower);
                self.movement.replace(side.ok_or_else(unknown)?).is_some()
            }
        };
        if is_repeated { Err(ParseActionError::Repeated(lower)) } else { Ok(()) }
    }
}

/// Text that is not an action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseActionError {
    /// A word means nothing.
    #[error(
        "`{0}` is not a tank's command: use forward, backward, left, right, rotate-left, \
         rotate-right, fire, shields-on, shields-off, radar-on, radar-off, power-0 to power-14, or wait"
    )]
    Unknown(String),
    /// Two words are of one kind.
    #[error("`{0}` is the second command of its kind in one turn")]
    Repeated(String),
}

impl FromStr for Action {
    type Err = ParseActionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut action = Self::WAIT;
        for word in text.split_whitespace() {
            action.add(word)?;
        }
        Ok(action)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.radar_power.map(|power| format!("power-{}", power.min(Self::MAX_POWER)));
        let words = [
            self.movement.map(Side::name),
            self.rotation.map(|rotation| {
                ["rotate-left", "rotate-right", "rotate-neither"][rotation as usize]
            }),
            self.fire.then_some("fire"),
            self.shields.map(|on| if on { "shields-on" } else { "shields-off" }),
            self.radar.map(|on| if on { "radar-on" } else { "radar-off" }),
            power.as_deref(),
            (*self == Self::WAIT).then_some("wait"),
        ];
        f.pad(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl TryFrom<String> for Action {
    type Error = ParseActionError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Action> for String {
    fn from(action: Action) -> Self {
        action.to_string()
    }
}
