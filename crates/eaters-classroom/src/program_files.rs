//! What the `cmd:` programs of a run can read, so that no result outlives an edit of it.
//!
//! Nothing says which files a program reads. So all count that are in the folder where it starts, or
//! beside a file that its command line names, at any depth, unless they are known to be no input.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use eaters_game::CommandLine;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::{
    digest::{digest, digest_of},
    folder::{self, Run},
};

/// With more files than this, nothing is known, and so no result is reused.
const MAX_FILES: usize = 100_000;
/// Past this many bytes in all, a file is known by its size and its time of change.
const MAX_READ_BYTES: u64 = 64 << 20;

/// This stands for the digest of an empty file.
const EMPTY: &str = "empty";

/// Logs grow during a run.
const LOG_EXTENSIONS: [&str; 3] = ["log", "out", "err"];
/// Desktops, editors, shells and file systems keep files whose names begin or end like these.
const LITTER_STARTS: [&str; 5] = [".DS_Store", "._", ".#", ".~lock.", ".nfs"];
const LITTER_ENDS: [&str; 3] = [".swp", "~", "_history"];
const OTHER_FOLDERS: [&str; 2] = ["__pycache__", "node_modules"];
/// A folder that has one of these holds results, a Python environment, or what a build has made.
const OTHER_FOLDERS_MARKS: [&str; 3] = [folder::MANIFEST, "pyvenv.cfg", "CACHEDIR.TAG"];
/// An interpreter is in such a folder, beside a great many programs that are not the user's.
const INTERPRETERS_FOLDERS: [&str; 2] = ["bin", "Scripts"];

/// The digest of each file's contents, by the digest of its name, since a folder of results may be
/// published. It stays the same when the programs' folders are moved.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProgramFiles(BTreeMap<String, String>);

impl ProgramFiles {
    /// The files that these programs can read, if there are any programs. `players` are the files and
    /// folders of other players.
    pub(crate) fn of(programs: &[CommandLine], players: &[PathBuf], run: &Run) -> Option<Self> {
        if programs.is_empty() {
            return None;
        }
        let others: HashSet<_> =
            players.iter().chain([&run.out]).flat_map(fs::canonicalize).collect();
        let is_input = |entry: &DirEntry| {
            entry.depth() == 0 || !(others.contains(entry.path()) || is_never_input(entry))
        };
        let mut unread = MAX_READ_BYTES;
        let mut files = Self::default();
        for (index, folder) in folders_of(programs).iter().enumerate() {
            let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
            let entries = entries.filter_entry(is_input).flatten();
            for file in entries.filter(|entry| entry.file_type().is_file()) {
                if files.0.len() == MAX_FILES {
                    return Some(Self::unknown(folder));
                }
                let name = file.path().strip_prefix(folder).unwrap_or(file.path());
                let name = format!("{index}/{}", name.display()).replace('\\', "/");
                files.add(&name, &contents(file.path(), &mut unread));
            }
        }
        Some(files)
    }

    /// A listing that is like no other.
    fn unknown(folder: &Path) -> Self {
        log::warn!(
            "{} has more than {MAX_FILES} files, so a `cmd:` program's games are played anew in \
             every run. To resume a run, start it in a smaller folder.",
            folder.display()
        );
        let mut files = Self::default();
        files.add(&format!("{:?}", SystemTime::now()), &[]);
        files
    }

    fn add(&mut self, name: &str, contents: &[u8]) {
        let contents = if contents.is_empty() { EMPTY.to_owned() } else { digest([contents]) };
        self.0.insert(digest([name]), contents);
    }

    pub(crate) fn digest(&self) -> String {
        digest_of(self)
    }

    /// Whether a file that both have is not the same in them. One that was empty for either does not
    /// count, because that is how a run finds the file that its own output goes to.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().any(|(name, own)| {
            other.0.get(name).is_some_and(|theirs| theirs != own && theirs != EMPTY && own != EMPTY)
        })
    }
}

/// The folders in which the programs' files are, without any that is inside another.
fn folders_of(programs: &[CommandLine]) -> Vec<PathBuf> {
    let mut all = BTreeSet::new();
    for program in programs {
        all.extend(fs::canonicalize(program.folder()));
        let named = program.files();
        let beside = named.iter().filter_map(|file| file.parent());
        let is_own =
            |folder: &&Path| !INTERPRETERS_FOLDERS.iter().any(|name| folder.ends_with(name));
        all.extend(beside.filter(is_own).flat_map(fs::canonicalize));
    }
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in all {
        // A script in a hidden folder, say, would be left out of the walk of the folder above it.
        let is_walked = |outer: &PathBuf| {
            let mut between = folder.ancestors().take_while(|inner| inner != outer);
            folder.starts_with(outer) && !between.any(is_other_folder)
        };
        if !folders.iter().any(is_walked) {
            folders.push(folder);
        }
    }
    folders
}

fn is_never_input(entry: &DirEntry) -> bool {
    let path = entry.path();
    if entry.file_type().is_dir() {
        return is_other_folder(path);
    }
    let name = entry.file_name().to_string_lossy();
    let is_litter = LITTER_STARTS.iter().any(|start| name.starts_with(start))
        || LITTER_ENDS.iter().any(|end| name.ends_with(end));
    // Another shard may have begun to fill its folder since that was looked at.
    is_litter || is_log(path) || folder::is_made_first(&name)
}

/// A compiler's `a.out` is no log, nor is the `1.out` that goes with a `1.in`.
fn is_log(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    LOG_EXTENSIONS.iter().any(|log| extension.eq_ignore_ascii_case(log))
        && !file.ends_with("a.out")
        && !(extension == "out" && file.with_extension("in").exists())
}

fn is_other_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || OTHER_FOLDERS.iter().any(|other| name == *other)
        || OTHER_FOLDERS_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// A file's bytes, or its size and time of change if it is larger than what may still be read.
fn contents(file: &Path, unread: &mut u64) -> Vec<u8> {
    let Ok(metadata) = fs::metadata(file) else { return Vec::new() };
    let Some(left) = unread.checked_sub(metadata.len()) else {
        return format!("{} {:?}", metadata.len(), metadata.modified().ok()).into_bytes();
    };
    *unread = left;
    fs::read(file).unwrap_or_default()
}
