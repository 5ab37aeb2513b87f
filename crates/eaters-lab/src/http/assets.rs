//! The page, which is built into the program.

use eaters_arena::GameName;
use eaters_render::assets;
use include_dir::{Dir, include_dir};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The media type and text of one of the page's files.
pub(super) fn find(game: GameName, name: &str) -> Option<(&'static str, &'static str)> {
    let name = if name.is_empty() { "index.html" } else { name };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let text = assets::find(game, name).or_else(|| WEB.get_file(name)?.contents_utf8())?;
    Some((media_type, text))
}
