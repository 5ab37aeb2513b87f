//! What the `cmd:` programs of a run can read, so that no result outlives an edit of it.
//!
//! Nothing says which files a program reads. So all count that are in the folder where it starts, in
//! one that its command line names, or beside a file that this names, at any depth, unless they are
//! known to be no input.

mod listing;
mod survey;
mod watch;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use eaters_game::CommandLine;
use walkdir::{DirEntry, WalkDir};

pub(crate) use self::{
    listing::Listing,
    survey::Survey,
    watch::{Baseline, Change, Watch},
};
use crate::{
    folder,
    submission::{has_extension, is_agent_file},
};

/// Logs grow during a run.
const LOG_EXTENSIONS: [&str; 3] = ["log", "out", "err"];
/// Desktops, editors, shells and file systems keep files whose names begin or end like these.
const LITTER_STARTS: [&str; 5] = [".DS_Store", "._", ".#", ".~lock.", ".nfs"];
const LITTER_ENDS: [&str; 5] = [".swp", ".bak", ".orig", "~", "_history"];
const OTHER_FOLDERS: [&str; 3] = ["__pycache__", "node_modules", "eaters-failures"];
/// A folder that has one of these holds results, a Python environment, or what a build has made.
const OTHER_FOLDERS_MARKS: [&str; 3] = [folder::MANIFEST, "pyvenv.cfg", "CACHEDIR.TAG"];
/// An interpreter is in such a folder, beside a great many programs that are not the user's.
const INTERPRETERS_FOLDERS: [&str; 2] = ["bin", "Scripts"];

/// Where the files of a run's programs are.
#[derive(Debug)]
pub(crate) struct Programs {
    /// The files that their command lines name, which count wherever they are.
    named: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    /// The files and folders of the other players.
    players: HashSet<PathBuf>,
}

impl Programs {
    /// There are none without a command.
    pub(crate) fn new(commands: &[CommandLine], players: &[PathBuf]) -> Option<Self> {
        if commands.is_empty() {
            return None;
        }
        let mut named = Vec::new();
        let mut folders = Vec::new();
        for command in commands {
            folders.extend(fs::canonicalize(command.folder()));
            for path in command.paths() {
                let is_file = path.is_file();
                let folder = if is_file { path.parent().unwrap_or(&path) } else { &path };
                if !INTERPRETERS_FOLDERS.iter().any(|name| folder.ends_with(name)) {
                    folders.extend(fs::canonicalize(folder));
                }
                if is_file && path.extension() != Some("log".as_ref()) && !named.contains(&path) {
                    named.push(path);
                }
            }
        }
        let players = players.iter().flat_map(fs::canonicalize).collect();
        Some(Self { named, folders: outermost(&folders), players })
    }

    /// Those that start in the working directory.
    pub(crate) fn here() -> Self {
        let folders = Vec::from_iter(fs::canonicalize("."));
        Self { named: Vec::new(), folders, players: HashSet::new() }
    }

    /// Finds their files as they are now.
    pub(crate) fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        for (index, folder) in self.folders.iter().enumerate() {
            let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
            let entries = entries.filter_entry(|entry| self.may_be_input(entry)).flatten();
            for file in entries.filter(|entry| entry.file_type().is_file()) {
                let name = file.path().strip_prefix(folder).unwrap_or(file.path());
                let name = format!("{index}/{}", name.display()).replace('\\', "/");
                if !survey.add(name, file.into_path()) {
                    return survey;
                }
            }
        }
        for (index, file) in self.named.iter().enumerate() {
            survey.add(index.to_string(), file.clone());
        }
        survey
    }

    fn may_be_input(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let Some(below_top) = entry.depth().checked_sub(1) else { return true };
        // If the submissions lie right beside a program, its own subfolders are taken for some too.
        let is_beside =
            path.ancestors().nth(below_top).is_some_and(|top| self.players.contains(top));
        let is_a_players =
            if is_beside { is_agent_file(path) } else { self.players.contains(path) };
        !is_a_players && !is_never_input(entry)
    }
}

/// Each of the folders once, without any that the walk of another reaches.
fn outermost(all: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in all {
        // A script in a hidden folder, say, would be left out of the walk of the folder above it.
        let is_walked_from = |outer: &PathBuf| {
            let mut between = folder.ancestors().take_while(|inner| inner != outer);
            outer != folder && folder.starts_with(outer) && !between.any(is_other_folder)
        };
        if !folders.contains(folder) && !all.iter().any(is_walked_from) {
            folders.push(folder.clone());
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
    has_extension(file, &LOG_EXTENSIONS)
        && !file.ends_with("a.out")
        && !(extension == "out" && file.with_extension("in").exists())
}

fn is_other_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || OTHER_FOLDERS.iter().any(|other| name == *other)
        || OTHER_FOLDERS_MARKS.iter().any(|mark| folder.join(mark).exists())
}
