//! The tanks that are not Soar agents.

use std::path::Path;

use eaters_files::{FileError, Files};
use eaters_game::{
    Bot, BotError, BotSpec, CommandLine, PlayerError, PlayerProgram, Seat, with_files,
};
use eaters_grid::{Dice, Stream};
use serde::{Deserialize, Serialize};
use tanksoar_engine::{Action, Color, Column, Object, Rotation, Side, Tank, View};

use crate::{game::TankSoar, json_link::TankJsonLink};

pub(crate) const PATROL: &str = "patrol";
/// This is short enough for its energy to last a whole patrol.
const PATROL_RADAR: u8 = 5;

/// A tank that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TankBot {
    /// It drives about, turns towards what it hears or sees, and fires at what is straight ahead.
    Patrol,
    /// A list of actions, one a turn.
    Script(Vec<Action>),
    /// A program of the user's.
    Program(PlayerProgram),
}

impl BotSpec<TankSoar> for TankBot {
    fn names() -> Vec<&'static str> {
        vec![PATROL]
    }

    fn parse(word: &str, folder: &Path) -> Result<Option<Self>, PlayerError> {
        if let Some(program) = PlayerProgram::parse(word, folder)? {
            return Ok(Some(Self::Program(program)));
        }
        let Some(file) = word.strip_prefix("script:") else {
            return Ok(word.eq_ignore_ascii_case(PATROL).then_some(Self::Patrol));
        };
        let actions = with_files(|files| read_script(files, &folder.join(file)))?;
        Ok(Some(Self::Script(actions)))
    }

    fn start(&self, game: &TankSoar, seat: Seat) -> Result<Box<dyn Bot<TankSoar>>, BotError> {
        Ok(match self {
            Self::Patrol => {
                let color = game.tank(seat).map_or(Color::Red, Tank::color);
                Box::new(Patrol(game.0.seed().dice(Stream::Player(color))))
            }
            Self::Script(actions) => Box::new(actions.clone().into_iter()),
            Self::Program(program) => program.start::<TankSoar, TankJsonLink>(game, seat)?,
        })
    }

    fn command(&self) -> Option<CommandLine> {
        if let Self::Program(program) = self { Some(program.command()) } else { None }
    }
}

/// A script has one action a line. Blank lines, and comments from `#`, are skipped.
fn read_script(files: &Files, file: &Path) -> Result<Vec<Action>, FileError> {
    let source = files.read(file)?;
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

impl Bot<TankSoar> for Patrol {
    fn act(&mut self, TankSoar(world): &TankSoar, seat: Seat) -> Action {
        world.views().nth(seat.0).map(|view| self.choose(&view)).unwrap_or_default()
    }
}

impl Patrol {
    fn choose(&mut self, view: &View<'_>) -> Action {
        let mut action = Action::WAIT;
        if !view.me().has_radar_on() || view.me().radar_setting() != PATROL_RADAR {
            action.radar = Some(true);
            action.radar_power = Some(PATROL_RADAR);
        }
        let is_armed = view.me().missiles() > 0;
        let target = view.radar().find(|echo| is_armed && matches!(echo.object, Object::Tank(_)));
        let column = target.map(|echo| (echo.column, echo.distance));
        let sound = if is_armed { view.sound() } else { None };
        match (column, sound) {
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
