//! Putting shards together.

use std::{
    collections::HashSet,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    error::Error,
    folder::{
        Folder, FolderFault, Manifest, Plan, Record, Version, Work, check_same_settings, dropped,
        record_path,
    },
    grading::{self, Gradebook},
    tournament::{self, Leaderboard},
};

/// What the shards add up to.
#[derive(Clone, Debug)]
pub enum Merged {
    /// They were shards of [`grade`](crate::grade).
    Gradebook(Gradebook),
    /// They were shards of a [`Tournament`](crate::Tournament).
    Leaderboard(Box<Leaderboard>),
}

/// A folder to take records from.
type Source<'a> = (&'a Path, Version);

/// Fills `out`, which may be one of the folders, just as one whole run would have. It needs neither
/// Soar nor the submissions.
pub fn merge(
    first: &Path,
    others: &[PathBuf],
    out: &Path,
    jobs: NonZeroUsize,
) -> Result<Merged, Error> {
    let manifest = Manifest::<Value>::read(first)?;
    let mut sources = vec![(first, manifest.version)];
    for folder in others {
        let other = Manifest::<Value>::read(folder)?;
        check_same_settings(folder, &other.settings, &manifest.settings)?;
        if (&other.plan, &other.records) != (&manifest.plan, &manifest.records) {
            let fault = if other.version == manifest.version {
                FolderFault::OtherSubmissions(first.to_owned())
            } else {
                FolderFault::OtherRelease(first.to_owned())
            };
            return Err(fault.at(folder));
        }
        sources.push((folder, other.version));
    }
    if manifest.settings.get("command").is_some_and(|command| command == grading::COMMAND) {
        let (folder, manifest) = copy_records(&sources, out)?;
        grading::publish(&folder, &manifest, jobs).map(Merged::Gradebook)
    } else {
        let (folder, manifest) = copy_records(&sources, out)?;
        tournament::publish(&folder, &manifest).map(Box::new).map(Merged::Leaderboard)
    }
}

/// Copies every record to `out`, which gets the latest version among the sources.
fn copy_records<P: Plan>(
    sources: &[Source<'_>],
    out: &Path,
) -> Result<(Folder, Manifest<P>), Error> {
    let mut manifest = Manifest::<P>::read(sources[0].0)?;
    manifest.version = sources.iter().map(|&(_, version)| version).fold(manifest.version, Ord::max);
    let mut chosen = Vec::new();
    let mut program_files = HashSet::new();
    for name in &manifest.records {
        if let Some(source @ (folder, version)) =
            best_source::<P::Work>(sources, name, manifest.version)?
        {
            program_files.extend(Record::<P::Work>::read(folder, version, name)?.program_files);
            chosen.push(source);
        }
    }
    if program_files.len() > 1 {
        log::warn!(
            "the folder of a `cmd:` program did not hold the same files for every shard. If the program \
             reads any that differed, run the shards again."
        );
    }
    if chosen.len() < manifest.records.len() {
        return Err(Error::MissingShard { found: chosen.len(), planned: manifest.records.len() });
    }
    let loses_nothing = |earlier: &Manifest<P>| {
        let records: HashSet<_> = manifest.records.iter().collect();
        let is_related = earlier.records.iter().any(|name| records.contains(name));
        let is_related = is_related || earlier.records.is_empty();
        if !is_related || !dropped(&earlier.plan.entrants(), &manifest.plan).is_empty() {
            Err(FolderFault::OtherClass.at(out))
        } else if earlier.version > manifest.version {
            Err(FolderFault::NewerResults.at(out))
        } else {
            Ok(())
        }
    };
    let folder = Folder::open(out, &manifest, false, loses_nothing, |_| true)?;
    for (name, (source, version)) in manifest.records.iter().zip(chosen) {
        folder.copy_record(source, version, name)?;
    }
    Ok((folder, manifest))
}

/// Where a record is, in its final form if anywhere. Damage matters only if there is no sound copy.
fn best_source<'a, W: Work>(
    sources: &[Source<'a>],
    name: &str,
    wanted: Version,
) -> Result<Option<Source<'a>>, Error> {
    let mut sound = Vec::new();
    let mut damage = None;
    for &(folder, version) in
        sources.iter().filter(|(folder, _)| folder.join(record_path(name)).exists())
    {
        match Record::<W>::read(folder, version, name) {
            Ok(record) if !version.carries_over(&record.result, wanted) => {}
            Ok(record) => sound.push((record.provisional, (folder, version))),
            Err(error) => damage = Some(error),
        }
    }
    match (sound.into_iter().min(), damage) {
        (None, Some(error)) => Err(error),
        (best, _) => Ok(best.map(|(_, source)| source)),
    }
}
