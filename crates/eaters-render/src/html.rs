//! A replay as one web page.

use std::{
    io,
    io::{BufWriter, Write},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use eaters_arena::replay::{Entry, Playback, ReplayError};
use eaters_game::drawing::ReplaySummary;
use flate2::{Compression, write::GzEncoder};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Map, json};

use crate::assets;

/// A browser holds every turn of a page at once.
const MAX_TURNS: u32 = 100_000;

/// Why a replay cannot be made into a page.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    /// It cannot be played back.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// It has more turns than a browser can hold.
    #[error("a page holds at most {MAX_TURNS} turns; open this replay in `eaters lab` instead")]
    TooLong,
    /// Its frames could not be packed.
    #[error(transparent)]
    Packing(#[from] io::Error),
}

/// Makes a web page that plays a replay of any game on the lab's board and timeline. It needs no other
/// file and no network.
///
/// # Errors
/// If the replay cannot be played back, or has more than 100,000 turns.
pub fn replay_page(title: &str, replay: &[u8]) -> Result<String, PageError> {
    let playback = Playback::open(replay)?;
    let game = playback.game().name();
    let imports: Map<_, _> =
        assets::modules(game).map(|(name, text)| (name.into(), module_url(text).into())).collect();
    let styles =
        ["theme.css", "replay.css"].into_iter().filter_map(|name| assets::find(game, name));
    Ok(format!(
        include_str!("../web/replay.html"),
        title = html_escape::encode_text(title),
        style = styles.collect::<String>(),
        import_map = json!({ "imports": imports }),
        reel = BASE64_STANDARD.encode(pack_frames(title, playback)?),
    ))
}

/// Makes a module a `data:` URL. That has no folder, so its imports go by their names in the import map.
fn module_url(text: &str) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<');
    // Every student's page holds a copy, so indentation and the text of comments are left out.
    let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with("* ");
    let text: String = text.split_inclusive('\n').map(str::trim_start).filter(is_code).collect();
    let text = text.replace("from \"./", "from \"").replace("from \"../", "from \"");
    format!("data:text/javascript,{}", utf8_percent_encode(&text, ESCAPED))
}

/// Packs a replay as gzipped lines of JSON: a frame for each turn, and then what holds for them all.
fn pack_frames(title: &str, mut playback: Playback<'_>) -> Result<Vec<u8>, PageError> {
    let mut out = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    let layout = playback.game().layout();
    let mut cells = playback.game().cells(&mut (0..layout.area()));
    let first: String = cells.iter().collect();
    let mut actions = Vec::new();
    let mut changes = Vec::new();
    let mut left = Vec::new();
    let mut picture = None;
    loop {
        if matches!(playback.peek()?, Some(Entry::Turn(_)) | None) {
            let mut frame = playback.game().pieces(playback.players(), &actions);
            frame.changes = std::mem::take(&mut changes);
            frame.left = std::mem::take(&mut left);
            if frame.picture == picture {
                frame.picture = None;
            } else {
                picture.clone_from(&frame.picture);
            }
            write_line(&mut out, &frame)?;
        }
        match playback.next_entry()? {
            Some(Entry::Turn(played)) => actions = played,
            Some(Entry::Leave(seat)) => left.push(seat.0),
            Some(_) => {}
            None => break,
        }
        let game = playback.game();
        if game.turn() > MAX_TURNS {
            return Err(PageError::TooLong);
        }
        let touched = game.touched().unwrap_or_else(|| (0..layout.area()).collect());
        for (&index, now) in touched.iter().zip(game.cells(&mut touched.iter().copied())) {
            let before = std::mem::replace(&mut cells[index], now);
            if before != now {
                changes.push((index, before, now));
            }
        }
    }
    let summary = ReplaySummary {
        title: title.to_owned(),
        layout,
        cells: first,
        seed: playback.game().info().seed_text(playback.opening().seed),
        ending: playback.ending().cloned(),
        edited: playback.first_edit(),
    };
    write_line(&mut out, &summary)?;
    Ok(out.into_inner().map_err(io::Error::from)?.finish()?)
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
