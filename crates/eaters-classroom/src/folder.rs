//! A folder of results, which survives a kill at any moment.
//!
//! Its manifest says what is to be played. Each piece of work leaves a record, named by a digest of
//! all that went into it, so whatever has a record is done and whatever has changed has none. The
//! reports are made from the records alone, however they came to be there.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsString,
    fs::{self, File, TryLockError},
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{Game, Host, Worker};
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{error::Error, shard::Shard};

pub(crate) const MANIFEST: &str = "eaters-results.json";
const RECORDS: &str = "records";
const LOCK: &str = ".lock";
const PARTIAL_FILE_PREFIX: &str = ".unfinished-";
/// Raise it if the manifest or the records change their meaning.
const FORMAT: u32 = 1;

/// Where results go, and how much of the work to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The folder.
    pub out: PathBuf,
    /// How many games to play at once.
    pub jobs: NonZeroUsize,
    /// With a shard, only its share is played and no reports are written.
    pub shard: Option<Shard>,
}

impl Run {
    /// All of the work.
    pub fn new(out: impl Into<PathBuf>, jobs: NonZeroUsize) -> Self {
        Self { out: out.into(), jobs, shard: None }
    }
}

/// What a [`Run`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Done<T> {
    /// The pieces of work that it did.
    pub played: usize,
    /// Those that an earlier run had done.
    pub reused: usize,
    /// What they all add up to, unless this was a shard.
    pub results: Option<T>,
}

/// Each setting by its name, as text or as a digest.
pub(crate) type Settings = BTreeMap<String, String>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest<P> {
    format: u32,
    pub(crate) settings: Settings,
    pub(crate) plan: P,
    /// The name of the record of each piece of work.
    pub(crate) records: Vec<String>,
}

impl<P> Manifest<P> {
    pub(crate) fn new(settings: Settings, plan: P, records: Vec<String>) -> Self {
        Self { format: FORMAT, settings, plan, records }
    }
}

impl<P: DeserializeOwned> Manifest<P> {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join(MANIFEST);
        let bytes = fs::read(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::file(folder, "this is not a folder of results"),
            _ => Error::file(&path, cause),
        })?;
        let damaged = |cause| Error::file(&path, format!("the file is damaged: {cause}"));
        let Versioned { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format != FORMAT {
            return Err(Error::file(path, format!("format {format} needs a newer eaters")));
        }
        let manifest: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        if manifest.records.iter().any(|name| name.contains(|c: char| !c.is_ascii_hexdigit())) {
            return Err(Error::file(path, "the file is damaged: a record's name is not a digest"));
        }
        Ok(manifest)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record<R> {
    /// Something went wrong that may have been the machine's fault, so the next run tries again.
    pub(crate) provisional: bool,
    pub(crate) result: R,
}

impl<R: DeserializeOwned> Record<R> {
    pub(crate) fn read(folder: &Path, name: &str) -> Result<Self, Error> {
        let path = folder.join(record_path(name));
        let bytes = fs::read(&path).map_err(|cause| Error::file(&path, cause))?;
        serde_json::from_slice(&bytes).map_err(|cause| Error::file(path, cause))
    }
}

pub(crate) fn record_path(name: &str) -> PathBuf {
    Path::new(RECORDS).join(format!("{name}.json"))
}

/// Says which settings differ, if any do.
pub(crate) fn check_same_settings(
    folder: &Path,
    found: &Settings,
    wanted: &Settings,
) -> Result<(), Error> {
    let differs = |name: &&String| found.get(*name) != wanted.get(*name);
    let mut names: Vec<_> = wanted.keys().filter(differs).map(String::as_str).collect();
    if names.contains(&"command") {
        names = vec!["command"];
    }
    if found == wanted {
        return Ok(());
    }
    let cause = format!(
        "its results come from different settings ({}): use another folder, or delete this one",
        names.join(", ")
    );
    Err(Error::file(folder, cause))
}

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Opens a new or empty folder, or one with the same settings. Only shards can share one.
    pub(crate) fn open(
        path: &Path,
        manifest: &Manifest<impl Serialize>,
        is_shard: bool,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::file(path, cause);
        fs::create_dir_all(path).map_err(failed)?;
        // In this order, since another shard may be starting too and writes its manifest first.
        let is_used = names_in(path).any(|name| !name.to_string_lossy().starts_with('.'));
        if path.join(MANIFEST).exists() {
            check_same_settings(
                path,
                &Manifest::<IgnoredAny>::read(path)?.settings,
                &manifest.settings,
            )?;
        } else if is_used {
            return Err(Error::file(
                path,
                "this folder holds other files: name a new or empty one",
            ));
        }
        let folder = Self { path: path.to_owned(), _lock: lock(path, is_shard).map_err(failed)? };
        folder.save_json(MANIFEST, manifest)?;
        fs::create_dir_all(path.join(RECORDS)).map_err(failed)?;
        Ok(folder)
    }

    /// Does the run's share of whatever has no record yet. `work` is given an index into `records`.
    pub(crate) fn run_pending<G: Game, R: Serialize + DeserializeOwned, T>(
        &self,
        (host, run): (&Host, &Run),
        records: &[String],
        work: impl Fn(&mut Worker<G>, usize) -> Record<R> + Sync,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Done<T>, Error> {
        let ours = (0..records.len()).filter(|&index| run.shard.is_none_or(|it| it.has(index)));
        let is_done = |&index: &usize| {
            Record::<R>::read(&self.path, &records[index]).is_ok_and(|it| !it.provisional)
        };
        let (reused, pending): (Vec<_>, Vec<_>) = ours.partition(is_done);
        let done = AtomicUsize::new(0);
        progress(0, pending.len());
        // Saved by the thread that played it, so that no record waits for a slower one before it.
        let play = |worker: &mut Worker<G>, &index: &usize| {
            let record = serde_json::to_vec(&work(worker, index));
            let path = record_path(&records[index]);
            self.save(&path, record.map_err(|cause| Error::file(&path, cause))?)?;
            progress(done.fetch_add(1, Relaxed) + 1, pending.len());
            Ok(())
        };
        host.spread(run.jobs, &pending, play, |saved: Result<(), Error>| saved)?;
        Ok(Done { played: pending.len(), reused: reused.len(), results: None })
    }

    /// Writes a file whole or not at all.
    pub(crate) fn save(
        &self,
        name: impl AsRef<Path>,
        contents: impl AsRef<[u8]>,
    ) -> Result<(), Error> {
        let path = self.path.join(name);
        let create = |path: &Path| File::create_new(path);
        let save = || {
            let mut file =
                tempfile::Builder::new().prefix(PARTIAL_FILE_PREFIX).make_in(&self.path, create)?;
            file.write_all(contents.as_ref())?;
            file.persist(&path).map(drop).map_err(io::Error::from)
        };
        save().map_err(|cause| Error::file(&path, cause))
    }

    /// For other programs to read.
    pub(crate) fn save_report(&self, name: &str, report: &impl Serialize) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u32,
            #[serde(flatten)]
            report: T,
        }
        self.save_json(name, &Versioned { version: FORMAT, report })
    }

    fn save_json(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(value).map_err(|cause| Error::file(name, cause))?;
        self.save(name, json + "\n")
    }

    pub(crate) fn save_csv(
        &self,
        name: &str,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<(), Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = rows.into_iter().try_for_each(|row| writer.write_record(row));
        written.map_err(|cause| Error::file(name, cause))?;
        self.save(name, writer.into_inner().map_err(|cause| Error::file(name, cause))?)
    }

    /// Removes the records of work that is no longer planned, and what a kill left half written.
    pub(crate) fn remove_stale(&self, records: &[String]) {
        self.keep_only(RECORDS, "json", records.iter().map(|name| format!("{name}.json")));
        let names =
            names_in(&self.path).filter(|it| it.to_string_lossy().starts_with(PARTIAL_FILE_PREFIX));
        names.for_each(|name| drop(fs::remove_file(self.path.join(name))));
    }

    /// Removes the other files with this extension from a subfolder.
    pub(crate) fn keep_only(
        &self,
        folder: &str,
        extension: &str,
        kept: impl Iterator<Item = String>,
    ) {
        let (folder, kept) =
            (self.path.join(folder), kept.map(OsString::from).collect::<HashSet<_>>());
        let stale = names_in(&folder).filter(|name| !kept.contains(name)).map(|it| folder.join(it));
        let stale = stale.filter(|path| path.extension().is_some_and(|it| it == extension));
        stale.for_each(|path| drop(fs::remove_file(path)));
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.file_name())
}

fn lock(folder: &Path, is_shared: bool) -> io::Result<File> {
    let file = File::options().read(true).append(true).create(true).open(folder.join(LOCK))?;
    let tried = if is_shared { file.try_lock_shared() } else { file.try_lock() };
    // Any other failure means a file system without locks, as clusters often have.
    if let Err(TryLockError::WouldBlock) = tried {
        tracing::warn!("waiting for another eaters to finish with {}", folder.display());
        if is_shared { file.lock_shared()? } else { file.lock()? }
    }
    Ok(file)
}
