//! The style sheets and modules that draw a board and a timeline, in the lab and in a replay's page.

use eaters_game::Draw;
use include_dir::{Dir, include_dir};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The text of a file, such as `board.js`. Under `game/`, the files of the game `G` come first.
pub fn find<G: Draw>(name: &str) -> Option<&'static str> {
    let is_wanted = |own: &str| name.strip_prefix("game/") == Some(own);
    match G::WEB.iter().find(|(own, _)| is_wanted(own)) {
        Some((_, text)) => Some(text),
        None => WEB.get_file(name)?.contents_utf8(),
    }
}

/// The name and text of each module that a replay of the game `G` needs.
pub(crate) fn modules<G: Draw>() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = WEB.files().chain(WEB.dirs().flat_map(Dir::files));
    let names = files.filter_map(|file| file.path().to_str()).filter(|name| name.ends_with(".js"));
    names.filter_map(|name| Some((name, find::<G>(name)?)))
}
