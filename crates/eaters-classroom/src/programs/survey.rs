//! The programs' files as they are at one moment.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::Listing;

/// With more files than this, nothing is known, and so no result is reused.
const MAX_FILES: usize = 100_000;
/// Past this many bytes in all, a file is known by its size and its time of change.
const MAX_READ_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub(crate) struct Survey {
    files: Vec<SeenFile>,
}

#[derive(Debug)]
struct SeenFile {
    /// It stays the same when the programs' folders are moved.
    name: String,
    path: PathBuf,
    bytes: u64,
    /// Its size and its time of change.
    stamp: String,
}

impl Survey {
    /// Adds a file, and says whether there is room for more.
    pub(super) fn add(&mut self, name: String, path: PathBuf) -> bool {
        if let Ok(metadata) = fs::metadata(&path) {
            let stamp = format!("{} {:?}", metadata.len(), metadata.modified().ok());
            self.files.push(SeenFile { name, path, bytes: metadata.len(), stamp });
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
            if file.bytes <= unread {
                unread -= file.bytes;
                listing.add(&file.name, &fs::read(&file.path).unwrap_or_default());
            } else {
                listing.add(&file.name, file.stamp.as_bytes());
            }
        }
        listing
    }

    /// A file that is not the same in this survey's own listing as in an earlier one.
    pub(crate) fn first_difference(&self, own: &Listing, earlier: &Listing) -> Option<&Path> {
        let differs = |file: &&SeenFile| own.contents(&file.name) != earlier.contents(&file.name);
        Some(&self.files.iter().find(differs)?.path)
    }

    /// The files that have been written or removed by the time of a later survey. One that was empty
    /// does not count, because that is how a run finds the file that its own output goes to.
    pub(crate) fn edited_by(&self, later: &Self) -> Vec<PathBuf> {
        let key = |file: &SeenFile| format!("{} {}", file.stamp, file.name);
        let present: HashSet<_> = later.files.iter().map(key).collect();
        let edited =
            self.files.iter().filter(|file| file.bytes > 0 && !present.contains(&key(file)));
        edited.map(|file| file.path.clone()).collect()
    }

    /// A file that only a later survey has.
    pub(crate) fn added_by(&self, later: &Self) -> Option<PathBuf> {
        let known: HashSet<_> = self.files.iter().map(|file| file.name.as_str()).collect();
        Some(later.files.iter().find(|file| !known.contains(file.name.as_str()))?.path.clone())
    }
}
