//! The tanks that are not Soar agents.

use std::path::Path;

use eaters_engine::{Dice, Stream};
use eaters_formats::{FileError, Loader};
use serde::{Deserialize, Serialize};
use tanksoar_engine::{Action, Color, Column, Object, Rotation, Seed, Side, View, World};

use crate::{
    error::PlayerError,
    game::{Bot, Seat},
    setup::load,
};

pub(super) const PATROL: &str = "patrol";
/// Short enough for its energy to last a whole patrol.
const PATROL_RADAR: u8 = 5;

/// A tank that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Native {
    /// It drives about, turns towards what it hears or sees, and fires at what is straight ahead.
    Patrol,
    /// A list of actions, one a turn.
    Script(Vec<Action>),
}

impl Native {
    pub(super) fn parse(word: &str, folder: &Path) -> Option<Result<Self, PlayerError>> {
        let Some(file) = word.strip_prefix("script:") else {
            return word.eq_ignore_ascii_case(PATROL).then_some(Ok(Self::Patrol));
        };
        let script = load(|loader| read_script(loader, &folder.join(file)));
        Some(script.map(Self::Script).map_err(|error| PlayerError::Unusable(error.to_string())))
    }

    pub(super) fn bot(&self, seed: Seed, color: Color) -> Box<dyn Bot<World>> {
        match self {
            Self::Patrol => Box::new(Patrol(seed.dice(Stream::Player(color)))),
            Self::Script(actions) => Box::new(actions.clone().into_iter()),
        }
    }
}

/// A script has one action a line. Blank lines, and comments from `#`, are skipped.
fn read_script(loader: &Loader, file: &Path) -> Result<Vec<Action>, FileError> {
    let source = loader.open(file)?;
    let lines = source.text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let turns = lines.zip(1..).filter(|(text, _)| !text.trim().is_empty());
    if turns.clone().next().is_none() {
        source.warn(0, "the script has no turns, so its tank only waits");
    }
    turns
        .map(|(text, line)| text.parse().map_err(|cause| source.error_on(line, 1, cause)))
        .collect()
}

struct Patrol(Dice);

impl Bot<World> for Patrol {
    fn act(&mut self, world: &World, seat: Seat) -> Action {
        world.views().nth(seat.0).map(|view| self.choose(&view)).unwrap_or_default()
    }
}

impl Patrol {
    fn choose(&mut self, view: &View<'_>) -> Action {
        let mut action = Action::WAIT;
        if !view.me().has_radar_on() || view.me().radar_setting() != PATROL_RADAR {
            (action.radar, action.radar_power) = (Some(true), Some(PATROL_RADAR));
        }
        let is_armed = view.me().missiles() > 0;
        let target = view.radar().find(|echo| is_armed && matches!(echo.object, Object::Tank(_)));
        let column = target.map(|echo| (echo.column, echo.distance));
        match (column, view.sound().filter(|_| is_armed)) {
            (Some((Column::Center, _)), _) => action.fire = true,
            (Some((Column::Left, 0)), _) | (None, Some(Side::Left | Side::Backward)) => {
                action.rotation = Some(Rotation::Left);
            }
            (Some((Column::Right, 0)), _) | (None, Some(Side::Right)) => {
                action.rotation = Some(Rotation::Right);
            }
            _ if view.is_blocked(Side::Forward) => action.rotation = Some(self.way_out(view)),
            _ => action.movement = Some(Side::Forward),
        }
        action
    }

    fn way_out(&mut self, view: &View<'_>) -> Rotation {
        match (view.is_blocked(Side::Left), view.is_blocked(Side::Right)) {
            (true, false) => Rotation::Right,
            (false, false) if self.0.below(2) == 0 => Rotation::Right,
            _ => Rotation::Left,
        }
    }
}
