//! The style sheets and modules that draw a board and a timeline, in the lab and in a replay's page.

use eaters_arena::GameName;
use include_dir::{Dir, include_dir};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The text of a file, such as `board.js`. Under `game/`, the files of the game come first.
pub fn find(game: GameName, name: &str) -> Option<&'static str> {
    let is_wanted = |own: &str| name.strip_prefix("game/") == Some(own);
    match game.web_files().iter().find(|(own, _)| is_wanted(own)) {
        Some((_, text)) => Some(text),
        None => WEB.get_file(name)?.contents_utf8(),
    }
}

/// The name and text of each module that a replay of the game needs.
pub(crate) fn modules(game: GameName) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = WEB.files().chain(WEB.dirs().flat_map(Dir::files));
    let names = files.filter_map(|file| file.path().to_str()).filter(|name| name.ends_with(".js"));
    names.filter_map(move |name| Some((name, find(game, name)?)))
}
