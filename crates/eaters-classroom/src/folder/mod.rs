//! A folder of results, which survives a kill at any moment.
//!
//! Its manifest says what is to be played. Each piece of work leaves a record, named by a digest of
//! all that went into it, so whatever has a record is done and whatever has changed has none. The
//! reports are made from the records alone, however they came to be there.

mod fault;
mod format1;
mod manifest;
mod playing;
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
};

use serde::Serialize;
use serde_json::Value;

use self::record::{RECORDS, read_json, with_checksum};

pub use self::fault::FolderFault;
pub(crate) use self::{
    format1::ISOLATED,
    manifest::{
        MANIFEST, Manifest, Plan, Settings, Version, check_same_class, check_same_settings, dropped,
    },
    playing::Task,
    record::{Record, Work, record_path},
};
use crate::{error::Error, programs::Listing, shard::Shard};

/// The subfolder with each [`Listing`] that a record names by its digest.
const PROGRAMS: &str = "programs";
const LOCK: &str = ".lock";
const PARTIAL_FILE_PREFIX: &str = ".unfinished-";
/// The version of `gradebook.json` and `leaderboard.json`.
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
    /// The pieces that an earlier run had done.
    pub reused: usize,
    /// The pieces that a fault of the machine's spoilt. The next run tries them again.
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
        let failed = |cause: io::Error| Error::io(path, cause);
        fs::create_dir_all(path).map_err(failed)?;
        // In this order, since another shard may be starting too and writes its manifest first.
        let is_used = names_in(path).any(|name| !name.to_string_lossy().starts_with('.'));
        if is_used && !path.join(MANIFEST).exists() {
            return Err(FolderFault::HoldsOtherFiles.at(path));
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
        let text = if self.version.has_checksums() { with_checksum(name, &json) } else { json };
        self.save(record_path(name), text)
    }

    /// Keeps a listing for records to name, and gives its digest.
    pub(crate) fn save_listing(&self, files: &Listing) -> Result<String, Error> {
        let digest = files.digest();
        self.save_json(listing_path(&digest), files)?;
        Ok(digest)
    }

    /// Removes the listings that no record names any longer.
    pub(crate) fn keep_only_listings(&self, digests: &[String]) {
        self.keep_only(PROGRAMS, "json", digests.iter().map(|digest| format!("{digest}.json")));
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
        save().map_err(|cause| Error::io(&path, cause))
    }

    /// Writes a report for other programs to read.
    pub(crate) fn save_report(&self, name: &str, report: &impl Serialize) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u32,
            #[serde(flatten)]
            report: T,
        }
        self.save_json(name, &Versioned { version: REPORT_VERSION, report })
    }

    fn save_json(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<(), Error> {
        let name = name.as_ref();
        let json = serde_json::to_string_pretty(value).map_err(|cause| Error::io(name, cause))?;
        self.save(name, json + "\n")
    }

    pub(crate) fn save_csv(
        &self,
        name: &str,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<(), Error> {
        self.save(name, csv_bytes(rows).map_err(|cause| Error::io(name, cause))?)
    }

    /// Removes the records of work that is no longer planned, and what a kill left half written.
    pub(crate) fn remove_stale(&self, records: &[String]) {
        self.keep_only(RECORDS, "json", records.iter().map(|name| format!("{name}.json")));
        for name in names_in(&self.path) {
            if name.to_string_lossy().starts_with(PARTIAL_FILE_PREFIX) {
                let _ = fs::remove_file(self.path.join(name));
            }
        }
    }

    /// Removes the other files with this extension from a subfolder.
    pub(crate) fn keep_only(
        &self,
        folder: &str,
        extension: &str,
        kept: impl Iterator<Item = String>,
    ) {
        let folder = self.path.join(folder);
        let kept: HashSet<_> = kept.map(OsString::from).collect();
        for name in names_in(&folder) {
            if !kept.contains(&name) && Path::new(&name).extension() == Some(extension.as_ref()) {
                let _ = fs::remove_file(folder.join(name));
            }
        }
    }
}

fn listing_path(digest: &str) -> PathBuf {
    Path::new(PROGRAMS).join(format!("{digest}.json"))
}

/// The listing that a record in this folder names.
pub(crate) fn read_listing(folder: &Path, digest: &str) -> Result<Listing, Error> {
    let path = folder.join(listing_path(digest));
    let text = fs::read_to_string(&path).unwrap_or_default();
    let files = serde_json::from_str::<Listing>(&text).ok();
    files.filter(|files| files.digest() == digest).ok_or(FolderFault::DamagedRecord.at(path))
}

/// Whether a folder may get a file of this name before it can be told by its manifest.
pub(crate) fn is_made_first(name: &str) -> bool {
    name == MANIFEST || name == LOCK || name.starts_with(PARTIAL_FILE_PREFIX)
}

/// The rows as a CSV file. Excel garbles accents unless a byte-order mark comes first. Some programs trip over that mark, so
/// a file that has no need of it goes without.
pub(crate) fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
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
        log::warn!("waiting for another eaters to finish with {}", folder.display());
        if is_shared { file.lock_shared()? } else { file.lock()? }
    }
    Ok(file)
}
