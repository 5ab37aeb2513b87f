//! The page, which is built into the program.

use eaters_game::LabSupport;
use eaters_render::film::{ASSETS, game_asset};

macro_rules! assets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const OWN: &[(&str, &str)] = assets![
    "index.html",
    "icon.svg",
    "lab.css",
    "debugger.css",
    "alerts.js",
    "api.js",
    "breakpoints.js",
    "browse.js",
    "console.js",
    "controls.js",
    "dialog.js",
    "editor.js",
    "human.js",
    "sketch.js",
    "entrant.js",
    "inspector.js",
    "keys.js",
    "lab.js",
    "layout.js",
    "main.js",
    "memory.js",
    "new-player.js",
    "panes.js",
    "past.js",
    "players.js",
    "rules.js",
    "save-test.js",
    "stage.js",
    "why.js",
    "game/lab.js"
];

/// The media type and text of one of the page's files.
pub(super) fn find<G: LabSupport>(name: &str) -> Option<(&'static str, &'static str)> {
    let shared = OWN.iter().chain(ASSETS).find(|(known, _)| *known == name);
    let text = game_asset::<G>(name).or(shared.map(|it| it.1))?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
