//! What the `cmd:` programs of a run can read, so that no result outlives an edit of it.
//!
//! Nothing says which files a program reads. So all count that are in the folder where it starts, or
//! beside a file that its command line names, at any depth, unless they are known to be no input.

use std::{
    collections::{BTreeSet, HashSet},
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use eaters_game::CommandLine;
use walkdir::{DirEntry, WalkDir};

use crate::{digest::digest, folder::MANIFEST};

/// With more files than this, nothing is known, and so no result is reused.
const MAX_FILES: usize = 100_000;
/// Past this many bytes in all, a file is known by its size and its time of change.
const MAX_READ_BYTES: u64 = 64 << 20;

/// Logs grow during a run, and Soar's files are the players' and not a program's.
const OTHER_EXTENSIONS: [&str; 4] = ["log", "out", "err", "soar"];
const OTHER_FOLDERS: [&str; 2] = ["__pycache__", "node_modules"];
/// A folder that has one of these holds results, a Python environment, or what a build has made.
const OTHER_FOLDERS_MARKS: [&str; 3] = [MANIFEST, "pyvenv.cfg", "CACHEDIR.TAG"];
/// An interpreter is in such a folder, beside a great many programs that are not the user's.
const INTERPRETERS_FOLDERS: [&str; 2] = ["bin", "Scripts"];

/// The digest of the files that these programs can read, if there are any programs. It stays the same
/// when their folders are moved. `others` are files and folders that belong to no program.
pub(crate) fn digest_of_files(programs: &[CommandLine], others: &[&Path]) -> Option<String> {
    if programs.is_empty() {
        return None;
    }
    let others: HashSet<_> = others.iter().flat_map(fs::canonicalize).collect();
    let is_input = |entry: &DirEntry| {
        entry.depth() == 0 || !(others.contains(entry.path()) || is_never_input(entry))
    };
    let mut unread = MAX_READ_BYTES;
    let mut parts = Vec::new();
    for folder in folders_of(programs) {
        let entries = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(is_input).flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            if parts.len() == MAX_FILES {
                log::warn!(
                    "{} has more than {MAX_FILES} files, so a `cmd:` program's games are played anew \
                     in every run. To resume a run, start it in a smaller folder.",
                    folder.display()
                );
                return Some(digest([format!("{:?}", SystemTime::now())]));
            }
            let name = file.path().strip_prefix(&folder).unwrap_or(file.path());
            let name = name.to_string_lossy().replace('\\', "/");
            parts.push(digest([name.as_bytes(), &contents(file.path(), &mut unread)]));
        }
    }
    Some(digest(parts))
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
    let extension = path.extension().unwrap_or_default();
    // Another shard may have written its manifest since its folder was looked at.
    is_hidden(entry.file_name())
        || entry.file_name() == MANIFEST
        || OTHER_EXTENSIONS.iter().any(|other| extension.eq_ignore_ascii_case(other))
}

fn is_other_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    is_hidden(name)
        || OTHER_FOLDERS.iter().any(|other| name == *other)
        || OTHER_FOLDERS_MARKS.iter().any(|mark| folder.join(mark).exists())
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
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
