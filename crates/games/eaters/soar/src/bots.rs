//! The eaters that are not Soar agents.

use std::path::Path;

use eaters_engine::{Action, Color, Eater, Player, Stream, players::Builtin};
use eaters_formats::Loader;
use eaters_game::{
    Bot, BotError, BotSpec, CommandLine, PlayerError, PlayerProgram, Seat, with_files,
};
use serde::{Deserialize, Serialize};

use crate::{game::Eaters, json_link::EaterJsonLink};

/// An eater that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EaterBot {
    /// One of the engine's players.
    Builtin(Builtin),
    /// A list of actions, one a turn.
    Script(Vec<Action>),
    /// A program of the user's.
    Program(PlayerProgram),
}

impl BotSpec<Eaters> for EaterBot {
    fn names() -> Vec<&'static str> {
        Builtin::ALL.iter().map(|player| player.name()).collect()
    }

    fn parse(word: &str, folder: &Path) -> Result<Option<Self>, PlayerError> {
        if let Some(program) = PlayerProgram::parse(word, folder)? {
            return Ok(Some(Self::Program(program)));
        }
        let Some(file) = word.strip_prefix("script:") else {
            return Ok(word.parse().ok().map(Self::Builtin));
        };
        let actions = with_files(|files| Loader::of(files).script(folder.join(file)))?;
        Ok(Some(Self::Script(actions)))
    }

    fn start(&self, game: &Eaters, seat: Seat) -> Result<Box<dyn Bot<Eaters>>, BotError> {
        Ok(match self {
            Self::Builtin(builtin) => {
                let color = game.eater(seat).map_or(Color::Red, Eater::color);
                Box::new(builtin.player(game.0.seed().dice(Stream::Player(color))))
            }
            Self::Script(actions) => Box::new(actions.clone().into_iter()),
            Self::Program(program) => program.start::<Eaters, EaterJsonLink>(game, seat)?,
        })
    }

    fn command(&self) -> Option<CommandLine> {
        if let Self::Program(program) = self { Some(program.command()) } else { None }
    }
}

impl Bot<Eaters> for Box<dyn Player> {
    fn act(&mut self, Eaters(world): &Eaters, seat: Seat) -> Action {
        world.views().nth(seat.0).map(|view| self.as_mut().act(&view)).unwrap_or_default()
    }
}
