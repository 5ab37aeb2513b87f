//! The Soar agents that are built into the program.
//!
//! Each game names its own. Their files are embedded here, since only this package holds them.

use std::path::Path;

use eaters_arena::{Example, Game, Player, PlayerError, Roster, each_game};
use include_dir::{Dir, include_dir};

pub(crate) static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// The built-in players of a game. What this allocates is kept until the program ends.
pub(crate) fn roster<G: Game>() -> Roster<G> {
    let text = |file| FILES.get_file(format!("agents/{file}")).and_then(|it| it.contents_utf8());
    let example = |&(name, files): &(_, &'static [&str])| {
        let rules: Option<String> = files.iter().map(text).collect();
        Example { name, rules: rules.expect("the tests load every example").leak() }
    };
    Roster::new(Vec::from_iter(G::EXAMPLES.iter().map(example)).leak())
}

/// The players that some words of the command line name.
pub(crate) fn players<G: Game>(
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Vec<Player<G>>, PlayerError> {
    let roster = roster();
    words.into_iter().map(|word| roster.player(word.as_ref(), Path::new(""))).collect()
}

/// For help texts: a line for each game that has built-in players.
pub(crate) fn list() -> String {
    let lines = each_game!(G => {
        let agents = Vec::from_iter(G::EXAMPLES.iter().map(|&(name, _)| name)).join(", ");
        let (game, others) = (G::TITLE, G::native_names().join(", "));
        (!agents.is_empty()).then(|| format!("{game} has {others}, and the Soar agents {agents}."))
    });
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}
