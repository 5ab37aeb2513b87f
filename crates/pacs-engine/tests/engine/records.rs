//! Reads the games, maps and routes recorded from the official referee.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

pub(crate) fn directory() -> PathBuf {
    let shared = std::env::var_os("EATERS_SHARED").expect("EATERS_SHARED must be set");
    Path::new(&shared).join("pacs/golden")
}

pub(crate) fn lines(path: &Path) -> Vec<Value> {
    let text = BufReader::new(GzDecoder::new(File::open(path).unwrap()));
    text.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// Each game's start line, turn lines and end line.
pub(crate) fn games() -> impl Iterator<Item = Vec<Value>> {
    let entries = std::fs::read_dir(directory().join("games")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "no recorded games");
    paths.into_iter().map(|path| lines(&path))
}

pub(crate) fn seed(start: &Value) -> i64 {
    start["seed"].as_str().unwrap().parse().unwrap()
}
