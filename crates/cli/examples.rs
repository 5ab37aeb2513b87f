//! The Soar agents that are built into the program.
//!
//! Each game names its own. Their files are embedded here, since only this package holds them.

use std::path::Path;

use eaters_arena::{GameName, Player, Roster};
use eaters_game::PlayerError;
use include_dir::{Dir, include_dir};

pub(crate) static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// The built-in players of a game.
pub(crate) fn roster(game: GameName) -> Roster {
    Roster::new(game)
        .with_examples(|file| FILES.get_file(format!("agents/{file}"))?.contents_utf8())
}

/// The players that some words of the command line name.
pub(crate) fn players(
    game: GameName,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Vec<Player>, PlayerError> {
    let roster = roster(game);
    words.into_iter().map(|word| roster.player(word.as_ref(), Path::new(""))).collect()
}

/// A line of help for each game that has built-in players.
pub(crate) fn list() -> String {
    let mut lines = Vec::new();
    for &game in GameName::ALL {
        let (bots, agents) = (game.bots(), roster(game).examples());
        let mut kinds = Vec::new();
        if !bots.is_empty() {
            kinds.push(bots.join(", "));
        }
        if !agents.is_empty() {
            kinds.push(format!("the Soar agents {}", agents.join(", ")));
        }
        if !kinds.is_empty() {
            lines.push(format!("{} has {}.", game.info().title, kinds.join(", and ")));
        }
    }
    lines.join("\n")
}
