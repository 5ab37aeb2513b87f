//! What `play` and `referee` both do to seat their players.

use std::{path::PathBuf, time::Duration};

use eaters_arena::{Player, PlayerKind};
use pacs_soar::{Pacs, PacsBot, Program};

#[derive(clap::Args)]
pub(super) struct TurnFlag {
    /// The time that a program may take over an answer. The first may always take a second.
    #[arg(long, value_name = "N", default_value_t = Program::TURN.as_millis() as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    turn_ms: u32,
}

impl TurnFlag {
    pub(super) fn get(&self) -> Duration {
        Duration::from_millis(self.turn_ms.into())
    }

    /// The player, with its time limit and a file for its standard error if it is a program.
    pub(super) fn configure(&self, mut player: Player, log: Option<PathBuf>) -> Player {
        if let PlayerKind::Bot(bot) = &mut player.kind
            && let PacsBot::Program(command) = bot.get_mut::<Pacs>()
        {
            command.turn = self.get();
            command.log = log;
        }
        player
    }
}
