//! Putting shards together.

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    error::Error,
    folder::{Folder, Manifest, Record, check_same_settings, record_path},
    grading::{self, Gradebook},
    tournament::{self, Leaderboard},
};

/// What the shards add up to.
#[derive(Clone, Debug)]
pub enum Merged {
    /// They were shards of [`grade`](crate::grade).
    Gradebook(Gradebook),
    /// They were shards of a [`Tournament`](crate::Tournament).
    Leaderboard(Leaderboard),
}

/// Fills `out`, which may be one of the folders, just as one whole run would have. It needs neither
/// Soar nor the submissions.
///
/// # Errors
/// If the folders are not of one run, or some of its work is in none of them.
pub fn merge(folders: &[PathBuf], out: &Path, jobs: NonZeroUsize) -> Result<Merged, Error> {
    let first = folders.first().ok_or(Error::Request("there is nothing to merge".to_owned()))?;
    let manifest = Manifest::<Value>::read(first)?;
    for folder in &folders[1..] {
        let other = Manifest::<Value>::read(folder)?;
        check_same_settings(folder, &other.settings, &manifest.settings)?;
        if other != manifest {
            let cause =
                format!("it had other submissions than {}: run both again", first.display());
            return Err(Error::file(folder, cause));
        }
    }
    let source = |name: &String| {
        let read = |folder| Some((Record::<Value>::read(folder, name).ok()?.provisional, folder));
        folders.iter().map(PathBuf::as_path).filter_map(read).min().map(|(_, folder)| folder)
    };
    let sources: Vec<_> = manifest.records.iter().filter_map(source).collect();
    if sources.len() < manifest.records.len() {
        return Err(Error::Request(format!(
            "only {} of the {} results are in these folders: a shard is missing or has not finished",
            sources.len(),
            manifest.records.len()
        )));
    }
    let copy_records = |folder: Folder| {
        for (name, source) in manifest.records.iter().zip(&sources) {
            let path = source.join(record_path(name));
            folder.save(record_path(name), fs::read(&path).map_err(|it| Error::file(path, it))?)?;
        }
        Ok::<_, Error>(folder)
    };
    if manifest.settings.get("command").is_some_and(|command| command == grading::COMMAND) {
        let manifest = Manifest::read(first)?;
        let folder = copy_records(Folder::open(out, &manifest, false)?)?;
        grading::publish(&folder, &manifest, jobs).map(Merged::Gradebook)
    } else {
        let manifest = Manifest::read(first)?;
        let folder = copy_records(Folder::open(out, &manifest, false)?)?;
        tournament::publish(&folder, &manifest).map(Merged::Leaderboard)
    }
}
