//! Reads the games, maps and routes recorded from the official referee.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::iter;

use flate2::read::GzDecoder;
use serde_json::Value;

/// The lines of `tests/golden/pacs/NAME.jsonl.gz`.
pub(crate) fn lines(name: &str) -> impl Iterator<Item = Value> {
    let path =
        format!("{}/../../../../tests/golden/pacs/{name}.jsonl.gz", env!("CARGO_MANIFEST_DIR"));
    let text = BufReader::new(GzDecoder::new(File::open(path).unwrap()));
    text.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

/// Each game's start line, turn lines and end line.
pub(crate) fn games() -> impl Iterator<Item = Vec<Value>> {
    let mut lines = lines("games").peekable();
    iter::from_fn(move || {
        let mut game = vec![lines.next()?];
        game.extend(iter::from_fn(|| lines.next_if(|line| line["kind"] != "start")));
        Some(game)
    })
}

pub(crate) fn seed(start: &Value) -> i64 {
    start["seed"].as_str().unwrap().parse().unwrap()
}
