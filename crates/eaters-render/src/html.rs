//! A replay as one web page.

use std::io::{self, BufWriter, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use eaters_arena::{
    Game,
    replay::{Entry, Header, Playback, ReplayError},
    with_game,
};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use serde_json::json;

use crate::film::ASSETS;

/// A browser holds every turn of a page at once.
const MAX_TURNS: u32 = 100_000;

/// Why a replay cannot be made into a page.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PageError {
    /// It cannot be played back.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// It has more turns than a browser can hold.
    #[error("a page holds at most {MAX_TURNS} turns; open this replay in `eaters lab` instead")]
    TooLong,
    /// Its scenes could not be packed.
    #[error(transparent)]
    Packing(#[from] io::Error),
}

/// A web page that plays a replay of any game on the lab's board and timeline. It needs no other
/// file and no network.
///
/// # Errors
/// If the replay cannot be played back, or has more than 100,000 turns.
pub fn replay_page(title: &str, replay: &[u8]) -> Result<String, PageError> {
    let header = Header::read(replay)?;
    let reel =
        with_game!(header.known_game()?, G => pack_scenes::<G>(title, Playback::after(header)?)?);
    let own = [include_str!("../web/replay.css"), include_str!("../web/replay.js")];
    let texts = |suffix| ASSETS.iter().filter(move |it| it.0.ends_with(suffix)).map(|it| it.1);
    Ok(format!(
        include_str!("../web/replay.html"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = joined(texts(".css").chain([own[0]])),
        script = joined(texts(".js").chain([own[1]])),
        reel = BASE64_STANDARD.encode(reel),
    ))
}

/// Gzipped lines of JSON: a scene for each turn, and then what holds for them all.
fn pack_scenes<G: Game>(title: &str, mut playback: Playback<'_, G>) -> Result<Vec<u8>, PageError> {
    let mut out = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    let stage = playback.game().stage();
    let mut cells = playback.game().cells(0..stage.area());
    let first: String = cells.iter().collect();
    let (mut actions, mut changes) = (Vec::new(), Vec::new());
    loop {
        if matches!(playback.peek()?, Some(Entry::Turn(_)) | None) {
            let mut scene = playback.game().pieces(playback.players(), &actions);
            scene.changes = std::mem::take(&mut changes);
            write_line(&mut out, &scene)?;
        }
        match playback.next_entry()? {
            Some(Entry::Turn(played)) => actions = played,
            Some(_) => {}
            None => break,
        }
        let game = playback.game();
        if game.turn() > MAX_TURNS {
            return Err(PageError::TooLong);
        }
        let touched = game.touched().unwrap_or_else(|| (0..stage.area()).collect());
        for (&index, now) in touched.iter().zip(game.cells(touched.iter().copied())) {
            let before = std::mem::replace(&mut cells[index], now);
            changes.extend((before != now).then_some((index, before, now)));
        }
    }
    let (seed, ending) = (G::seed_text(playback.opening().seed), playback.ending());
    let edited = playback.first_edit();
    let summary = json!({
        "title": title, "stage": stage, "cells": first, "seed": seed, "ending": ending, "edited": edited,
    });
    write_line(&mut out, &summary)?;
    Ok(out.into_inner().map_err(io::Error::from)?.finish()?)
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// Modules or style sheets as one, without their imports, comments and indentation.
fn joined<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let mut in_import = false;
    let lines = texts.flat_map(str::lines).map(str::trim).filter(|line| {
        let is_import = in_import || line.starts_with("import ");
        in_import = is_import && !line.ends_with(';');
        let is_comment = ["//", "* @"].iter().any(|start| line.starts_with(start))
            || (line.starts_with("/*") && line.ends_with("*/"));
        !(is_import || is_comment || line.is_empty())
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
