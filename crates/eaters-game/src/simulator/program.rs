//! Which program a world is.

use std::{
    io,
    path::{Path, PathBuf},
};

use eaters_sandbox::{CommandLine, JsonProgram};
use serde::{Deserialize, Serialize};

/// The program that a word such as `cmd:python3 world.py` names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorldProgram {
    word: String,
    line: String,
    folder: PathBuf,
}

impl WorldProgram {
    /// The program that `word` names, which is started by giving the shell `line` in `folder`.
    pub fn new(word: &str, line: &str, folder: &Path) -> Self {
        // A worker does not share the working directory.
        let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or(folder.to_owned());
        Self { word: word.to_owned(), line: line.to_owned(), folder }
    }

    /// The word that named the program.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// Its command line.
    pub fn command(&self) -> Option<CommandLine> {
        CommandLine::new(&self.line, &self.folder).ok()
    }

    /// The files that its command line names by their paths from its folder, and not by full ones.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut files = self.command().map(|line| line.paths()).unwrap_or_default();
        files.retain(|file| file.starts_with(&self.folder) && file.is_file());
        files
    }

    pub(super) fn start(&self) -> io::Result<JsonProgram> {
        JsonProgram::start(&CommandLine::new(&self.line, &self.folder)?)
    }
}
