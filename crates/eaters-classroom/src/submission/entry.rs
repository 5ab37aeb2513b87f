//! Finding the file that loads a submission's agent.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{
    error::SubmissionError,
    files::{Files, has_extension, with_slashes},
    names::before_resubmission,
};

/// No message lists more files than this.
const MAX_LISTED: usize = 8;

/// The file to load, and any others that nothing loads.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) file: PathBuf,
    pub(super) unused: Vec<String>,
}

fn is_soar(path: &Path) -> bool {
    // Notepad adds `.txt` unasked.
    let bare = if has_extension(path, &["txt"]) { &path.with_extension("") } else { path };
    has_extension(bare, &["soar"])
}

/// Paths are compared as macOS and Windows compare them.
fn case_folded(path: &Path) -> String {
    with_slashes(path).to_lowercase()
}

impl Files {
    fn sourced(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.by_path.iter().filter(|(path, _)| is_soar(path));
        files.flat_map(|(path, text)| {
            soar_sml::sourced_files(path, text).into_iter().filter(move |it| it != path)
        })
    }

    /// Gives back its name to a file that Canvas has numbered, if another file needs it.
    pub(super) fn undo_numbering(&mut self) {
        let mut missing: HashSet<_> = self.sourced().collect();
        missing.retain(|path| !self.by_path.contains_key(path));
        let numbered: Vec<_> = self.by_path.keys().rev().cloned().collect();
        for path in numbered {
            if let Some(name) = missing.take(Path::new(&before_resubmission(&with_slashes(&path))))
            {
                let contents = self.by_path.remove(&path).unwrap_or_default();
                self.by_path.insert(name, contents);
            }
        }
    }

    /// The entry is the file called `wanted`, or else the one that no other file sources. Of several,
    /// it is a VisualSoar project's, or else the one that is in the fewest folders.
    pub(super) fn entry(&self, wanted: Option<&str>) -> Result<Entry, SubmissionError> {
        let all: Vec<&Path> =
            self.by_path.keys().map(|it| &**it).filter(|it| is_soar(it)).collect();
        let sourced: HashSet<_> = self.sourced().map(|path| case_folded(&path)).collect();
        let is_root = |path: &Path| !sourced.contains(&case_folded(path));
        let is_wanted = |path: &Path| {
            let name = case_folded(path.file_name().unwrap_or_default().as_ref());
            let wanted = wanted.map(str::to_lowercase);
            wanted.is_some_and(|it| it == name || it == before_resubmission(&name))
        };
        let has_project = |path: &Path| self.by_path.contains_key(&path.with_extension("vsa"));
        let has_text = |path: &Path| !self.by_path[path].trim_ascii().is_empty();

        let mut best = all.clone();
        let preferences: [&dyn Fn(&Path) -> bool; 4] =
            [&is_wanted, &is_root, &has_project, &has_text];
        for prefers in preferences {
            if best.iter().any(|path| prefers(path)) {
                best.retain(|path| prefers(path));
            }
        }
        let shallowest = best.iter().map(|path| path.iter().count()).min();
        best.retain(|path| Some(path.iter().count()) == shallowest);
        match best[..] {
            [] => Err(SubmissionError::NoEntry),
            [file] => {
                let unused =
                    all.into_iter().filter(|&it| it != file && is_root(it) && has_text(it));
                Ok(Entry {
                    file: file.to_owned(),
                    unused: unused.take(MAX_LISTED).map(with_slashes).collect(),
                })
            }
            _ => Err(SubmissionError::Ambiguous(
                best.into_iter().take(MAX_LISTED).map(with_slashes).collect(),
            )),
        }
    }
}
