//! A folder of results, which survives a kill at any moment.
//!
//! Its manifest says what is to be played. Each piece of work leaves a record, named by a digest of
//! all that went into it, so whatever has a record is done and whatever has changed has none. The
//! reports are made from the records alone, however they came to be there.

mod manifest;
mod record;

use std::{
    collections::HashSet,
    ffi::OsString,
    fs,
    fs::{File, TryLockError},
    io,
    io::Write,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{WorkerHandle, WorkerPool};
use eaters_game::Game;
use serde::Serialize;
use serde_json::Value;

use self::record::{RECORDS, read_json, with_checksum};

pub(crate) use self::{
    manifest::{
        MANIFEST, Manifest, Plan, Settings, Version, check_same_class, check_same_settings,
        dropped, other_class,
    },
    record::{Record, Work, record_path},
};
use crate::{error::Error, shard::Shard};

/// Goes into the name of a record of games between several Soar agents. They shared a process in
/// the first version, so its records of such games are never found, and never mixed with new ones.
pub(crate) const ISOLATED: &str = "each agent in its own process";

const LOCK: &str = ".lock";
const PARTIAL_FILE_PREFIX: &str = ".unfinished-";
/// Of `gradebook.json` and `leaderboard.json`.
const REPORT_VERSION: u32 = 1;

/// Where results go, and how much of the work to do.
#[derive(Clone, Debug)]
pub struct Run {
    /// The folder.
    pub out: PathBuf,
    /// How many games to play at once.
    pub jobs: NonZeroUsize,
    /// With a shard, only its share is played and no reports are written.
    pub shard: Option<Shard>,
}

/// What a [`Run`] did.
#[derive(Clone, Debug)]
pub struct Done<T> {
    /// The pieces of work that it did.
    pub played: usize,
    /// Those that an earlier run had done.
    pub reused: usize,
    /// Those that a fault of the machine's spoilt. The next run tries them again.
    pub unfinished: usize,
    /// What they all add up to, unless this was a shard.
    pub results: Option<T>,
}

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    version: Version,
    _lock: File,
}

impl Folder {
    /// Opens a new or empty folder, or one with the same settings whose manifest `may_replace`
    /// allows to be replaced. Only shards can share one. Of an earlier version's records, those are
    /// kept that are sound and that `is_plausible` accepts.
    pub(crate) fn open<P: Plan>(
        path: &Path,
        manifest: &Manifest<P>,
        is_shard: bool,
        may_replace: impl FnOnce(&Manifest<P>) -> Result<(), Error>,
        is_plausible: impl Fn(&P::Work) -> bool,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::file(path, cause);
        fs::create_dir_all(path).map_err(failed)?;
        // In this order, since another shard may be starting too and writes its manifest first.
        let is_used = names_in(path).any(|name| !name.to_string_lossy().starts_with('.'));
        if is_used && !path.join(MANIFEST).exists() {
            return Err(Error::file(
                path,
                "this folder holds other files: name a new or empty one",
            ));
        }
        let _lock = lock(path, is_shard).map_err(failed)?;
        let folder = Self { path: path.to_owned(), version: manifest.version, _lock };
        if path.join(MANIFEST).exists() {
            check_same_settings(
                path,
                &Manifest::<Value>::read(path)?.settings,
                &manifest.settings,
            )?;
            let earlier = Manifest::read(path)?;
            may_replace(&earlier)?;
            if earlier.version < manifest.version {
                folder.upgrade(&earlier, is_plausible)?;
            }
        }
        folder.save_json(MANIFEST, &manifest.to_json())?;
        Ok(folder)
    }

    /// Gives a checksum to each record that is still good. The rest then count as missing.
    fn upgrade<P: Plan>(
        &self,
        earlier: &Manifest<P>,
        is_plausible: impl Fn(&P::Work) -> bool,
    ) -> Result<(), Error> {
        let is_good = |name: &&String| {
            let record = Record::<P::Work>::read(&self.path, earlier.version, name);
            record.is_ok_and(|it| !it.result.may_blame_wrongly() && is_plausible(&it.result))
        };
        let mut good = earlier.records.iter().filter(is_good);
        good.try_for_each(|name| self.copy_record(&self.path, earlier.version, name))
    }

    pub(crate) fn record<W: Work>(&self, name: &str) -> Result<W, Error> {
        Ok(Record::read(&self.path, self.version, name)?.result)
    }

    pub(crate) fn copy_record(
        &self,
        from: &Path,
        version: Version,
        name: &str,
    ) -> Result<(), Error> {
        self.save_record(name, read_json(from, version, name)?)
    }

    fn save_record(&self, name: &str, json: String) -> Result<(), Error> {
        let text = if self.version == Version::FIRST { json } else { with_checksum(name, &json) };
        self.save(record_path(name), text)
    }

    /// Does the run's share of whatever has no sound record yet. `work` is given an index into
    /// `records`.
    pub(crate) fn run_pending<G: Game, W: Work, T>(
        &self,
        (host, run): (&WorkerPool, &Run),
        records: &[String],
        work: impl Fn(&mut WorkerHandle<G>, usize) -> Record<W> + Sync,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Done<T>, Error> {
        let (mut reused, mut pending, mut unusable) = (0, Vec::new(), 0);
        for (index, name) in records.iter().enumerate() {
            if run.shard.is_some_and(|shard| !shard.has(index)) {
                continue;
            }
            match Record::<W>::read(&self.path, self.version, name) {
                Ok(record) if !record.provisional => reused += 1,
                read => {
                    unusable +=
                        usize::from(read.is_err() && self.path.join(record_path(name)).exists());
                    pending.push(index);
                }
            }
        }
        if unusable > 0 {
            tracing::warn!(
                "results that are damaged, or are an older release's time-outs, and so are played again: {unusable}"
            );
        }
        let (done, mut unfinished) = (AtomicUsize::new(0), 0);
        progress(0, pending.len());
        // Saved by the thread that played it, so that no record waits for a slower one before it.
        let play = |worker: &mut WorkerHandle<G>, &index: &usize| {
            let (name, record) = (&records[index], work(worker, index));
            let json = serde_json::to_string(&record);
            self.save_record(name, json.map_err(|cause| Error::file(record_path(name), cause))?)?;
            progress(done.fetch_add(1, Relaxed) + 1, pending.len());
            Ok(record.provisional)
        };
        host.spread(run.jobs, &pending, play, |saved: Result<bool, Error>| {
            saved.map(|is_provisional| unfinished += usize::from(is_provisional))
        })?;
        Ok(Done { played: pending.len(), reused, unfinished, results: None })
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
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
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
        self.save_json(name, &Versioned { version: REPORT_VERSION, report })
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
        self.save(name, csv_bytes(rows).map_err(|cause| Error::file(name, cause))?)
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

/// Excel garbles accents unless a byte-order mark comes first. Some programs trip over that mark, so
/// a file that has no need of it goes without.
pub(crate) fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(if bytes.is_ascii() { bytes } else { ["\u{FEFF}".as_bytes(), &bytes].concat() })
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
