//! The programs' files as they are at one moment.

use std::{
    collections::HashMap,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::Listing;

/// With more files than this, nothing is known, and so no result is reused.
const MAX_FILES: usize = 100_000;
/// Past this many bytes in all, a file is known by its size and its time of change.
const MAX_READ_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub(super) files: Vec<SeenFile>,
}

#[derive(Debug)]
pub(super) struct SeenFile {
    /// It stays the same when the programs' folders are moved.
    name: String,
    pub(super) path: PathBuf,
    pub(super) bytes: u64,
    modified: Option<SystemTime>,
    touched: Option<Duration>,
    /// If a program or a shell writes it, it is listed as empty, and may change.
    pub(super) is_output: bool,
}

impl Survey {
    /// Adds a file, and says whether there is room for more.
    pub(super) fn add(&mut self, name: String, path: PathBuf) -> bool {
        if let Ok(metadata) = fs::metadata(&path) {
            let (bytes, modified, touched) =
                (metadata.len(), metadata.modified().ok(), touched(&metadata));
            self.files.push(SeenFile { name, path, bytes, modified, touched, is_output: false });
        }
        self.is_whole()
    }

    /// Whether it has every file.
    pub(crate) fn is_whole(&self) -> bool {
        self.files.len() <= MAX_FILES
    }

    /// Reads the files.
    pub(crate) fn listing(&self) -> Listing {
        let mut listing = Listing::default();
        if !self.is_whole() {
            log::warn!(
                "the folder of a `cmd:` program has more than {MAX_FILES} files, so its games are \
                 played anew in every run. To resume a run, start it in a smaller folder."
            );
            listing.add("unknown", format!("{:?}", SystemTime::now()).as_bytes());
            return listing;
        }
        let mut unread = MAX_READ_BYTES;
        for file in &self.files {
            if file.is_output {
                listing.add(&file.name, &[]);
            } else if file.bytes <= unread {
                unread -= file.bytes;
                listing.add(&file.name, &fs::read(&file.path).unwrap_or_default());
            } else {
                listing.add(&file.name, format!("{} {:?}", file.bytes, file.modified).as_bytes());
            }
        }
        listing
    }

    /// One of its files that is not the same in two listings.
    pub(crate) fn first_difference(&self, one: &Listing, other: &Listing) -> Option<&Path> {
        let differing =
            self.files.iter().filter(|file| one.contents(&file.name) != other.contents(&file.name));
        // A file that has been empty is likely to be only the run's own output.
        let was_empty =
            |file: &&SeenFile| one.holds(&file.name, &[]) || other.holds(&file.name, &[]);
        Some(&differing.min_by_key(was_empty)?.path)
    }

    /// The files that have been written or removed by the time of a later survey.
    pub(super) fn edited_by(&self, later: &Self) -> Vec<PathBuf> {
        let later = later.by_name();
        let stamp = |file: &SeenFile| (file.bytes, file.modified, file.touched);
        let is_same =
            |file: &SeenFile| later.get(&*file.name).is_some_and(|now| stamp(now) == stamp(file));
        let edited = self.files.iter().filter(|file| !file.is_output && !is_same(file));
        edited.map(|file| file.path.clone()).collect()
    }

    /// A file that only a later survey has, and that is not still empty.
    pub(super) fn added_by(&self, later: &Self) -> Option<PathBuf> {
        let known = self.by_name();
        let is_new = |file: &&SeenFile| file.bytes > 0 && !known.contains_key(&*file.name);
        Some(later.files.iter().find(is_new)?.path.clone())
    }

    /// Whether a file now has more after what this survey's listing has of it.
    pub(super) fn has_only_grown(&self, path: &Path, listing: &Listing) -> bool {
        let Some(file) = self.files.iter().find(|file| file.path == path) else { return false };
        let contents = fs::read(path).unwrap_or_default();
        let split = contents.split_at_checked(file.bytes.try_into().unwrap_or(usize::MAX));
        split.is_some_and(|(start, more)| !more.is_empty() && listing.holds(&file.name, start))
    }

    fn by_name(&self) -> HashMap<&str, &SeenFile> {
        self.files.iter().map(|file| (&*file.name, file)).collect()
    }
}

/// A time that moves on even if a backup is put back with its old time of change.
#[cfg(unix)]
fn touched(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    Some(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

/// Rust can tell only when a file was made here, which shows some backups that are put back.
#[cfg(not(unix))]
fn touched(metadata: &Metadata) -> Option<Duration> {
    metadata.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}
