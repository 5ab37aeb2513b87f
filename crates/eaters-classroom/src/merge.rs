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
        read_listing, record_path,
    },
    grading::{self, Gradebook},
    programs::{Listing, Programs},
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

/// Where a record is to be taken from.
struct RecordCopy<'a> {
    folder: &'a Path,
    version: Version,
    program_files: Option<String>,
}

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
    for name in &manifest.records {
        chosen.extend(best_copy::<P::Work>(sources, name, manifest.version)?);
    }
    if chosen.len() < manifest.records.len() {
        return Err(Error::MissingShard { found: chosen.len(), planned: manifest.records.len() });
    }
    let listings = listings_of(&chosen)?;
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
    let mut digests = Vec::new();
    for files in &listings {
        digests.push(folder.save_listing(files)?);
    }
    for (name, copy) in manifest.records.iter().zip(chosen) {
        folder.copy_record(copy.folder, copy.version, name)?;
    }
    folder.keep_only_listings(&digests);
    Ok((folder, manifest))
}

/// A record's copy in its final form, if it has one. Damage matters only if no copy is sound.
fn best_copy<'a, W: Work>(
    sources: &[Source<'a>],
    name: &str,
    wanted: Version,
) -> Result<Option<RecordCopy<'a>>, Error> {
    let mut provisional = None;
    let mut damage = None;
    for &(folder, version) in sources {
        if !folder.join(record_path(name)).exists() {
            continue;
        }
        match Record::<W>::read(folder, version, name) {
            Ok(record) if !version.carries_over(&record.result, wanted) => {}
            Ok(record) => {
                let copy = RecordCopy { folder, version, program_files: record.program_files };
                if !record.provisional {
                    return Ok(Some(copy));
                }
                provisional.get_or_insert(copy);
            }
            Err(error) => damage = Some(error),
        }
    }
    match (provisional, damage) {
        (None, Some(error)) => Err(error),
        (best, _) => Ok(best),
    }
}

/// Each listing of a `cmd:` program's files that these records name, unless two of them differ.
fn listings_of(copies: &[RecordCopy<'_>]) -> Result<Vec<Listing>, Error> {
    let mut digests = HashSet::new();
    let (mut folders, mut listings) = (Vec::new(), Vec::new());
    for copy in copies {
        if let Some(digest) = &copy.program_files
            && digests.insert(digest.as_str())
        {
            folders.push(copy.folder);
            listings.push(read_listing(copy.folder, digest)?);
        }
    }
    if let Some(odd) = listings.iter().position(|other| other.differs_from(&listings[0], &listings))
    {
        // A listing has no names, but a merge is usually made where the shards ran.
        let here = Programs::here().survey();
        let file = here.first_difference(&listings[0], &listings[odd]).map(Path::to_owned);
        return Err(FolderFault::OtherProgram(file).at(folders[odd]));
    }
    Ok(listings)
}
