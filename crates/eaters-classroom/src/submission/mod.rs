//! What students send in.

mod candidate;
mod entry;
mod error;
mod files;
mod names;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

pub use self::{candidate::Candidate, names::Student};
pub(crate) use self::{
    candidate::{digest_of_player, is_zip},
    error::SubmissionError,
};
use self::{
    entry::Entry,
    files::{Files, has_extension, is_junk},
    names::ParsedName,
};
use crate::{digest::digest, error::Error};

/// An instructor's own files, which may lie among the submissions.
const INSTRUCTOR_EXTENSIONS: &[&str] = &["toml", "csv", "md", "html", "json", "xlsx", "log"];

/// What one student sent: a Soar file, a folder, a zip, or several files from Canvas or Moodle.
#[derive(Clone, Debug)]
pub struct Submission {
    pub(crate) student: Student,
    /// Each file or folder, with the name that the student gave it. Later ones replace earlier.
    parts: Vec<(PathBuf, PathBuf)>,
    wanted_entry: Option<String>,
}

impl Submission {
    /// The submission that is this file, folder or zip.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let student = ParsedName::parse(&name, path.is_dir()).student;
        Self { student, parts: vec![(path, name.into())], wanted_entry: None }
    }

    /// The submissions in a folder, by student. `results` is left out, should it lie among them.
    ///
    /// # Errors
    /// If the folder cannot be read, or has no submissions.
    pub fn all_in(folder: &Path, results: &Path) -> Result<Vec<Self>, Error> {
        if folder.is_file() {
            return Err(Error::file(
                folder,
                "give a folder of submissions; unzip a download first",
            ));
        }
        let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let results = results.canonicalize().ok();
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for file in listing.map_err(|cause| Error::file(folder, cause))? {
            let (path, name) = (file.path(), file.file_name());
            let is_folder = path.is_dir();
            let is_results = || {
                path.join(crate::folder::MANIFEST).exists() || path.canonicalize().ok() == results
            };
            if is_junk(&name) || is_folder && is_results() {
                continue;
            }
            let name = name.to_string_lossy().into_owned();
            let ParsedName { student, original, upload } = ParsedName::parse(&name, is_folder);
            let is_readme = student.name.eq_ignore_ascii_case("readme");
            if original.is_none()
                && !is_folder
                && (is_readme || has_extension(&path, INSTRUCTOR_EXTENSIONS))
            {
                tracing::warn!("{name:?} is not taken for a submission");
                continue;
            }
            // Only what Canvas or Moodle has named is known to belong together.
            let apart = original.is_none().then(|| path.clone());
            let original = original.filter(|it| !it.is_empty() && !is_junk(it.as_ref()));
            let key = (student.name.to_lowercase(), student.name, student.id, apart);
            found.entry(key).or_default().push((
                upload,
                path,
                original.unwrap_or(name),
                student.late,
            ));
        }
        if found.is_empty() {
            return Err(Error::file(folder, "there are no submissions in this folder"));
        }
        let submissions = found.into_iter().map(|((_, name, id, _), mut parts)| {
            parts.sort();
            let student = Student { name, id, late: parts.iter().any(|&(.., late)| late) };
            let parts = parts.into_iter().map(|(_, path, name, _)| (path, name.into())).collect();
            Self { student, parts, wanted_entry: None }
        });
        Ok(submissions.collect())
    }

    /// The same, whose entry is the file of this name if it has one.
    pub fn with_entry(self, name: Option<&str>) -> Self {
        Self { wanted_entry: name.map(str::to_owned), ..self }
    }

    /// The names of its files and folders, as the instructor sees them.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let names = self.parts.iter().filter_map(|(path, _)| path.file_name());
        names.map(|name| name.to_string_lossy().into_owned()).collect()
    }

    /// It changes whenever the agent might.
    pub(crate) fn digest(&self) -> String {
        match self.open() {
            Ok((files, entry)) => digest([files.digest(), files::with_slashes(&entry.file)]),
            Err(error) => digest([error.to_string()]),
        }
    }

    fn open(&self) -> Result<(Files, Entry), SubmissionError> {
        let mut files = Files::default();
        self.parts.iter().try_for_each(|(path, name)| files.add(path, name))?;
        files.strip_common_folder();
        if self.parts.len() > 1 {
            files.undo_numbering();
        }
        let entry = files.entry(self.wanted_entry.as_deref())?;
        Ok((files, entry))
    }
}

/// Whether a folder is one VisualSoar project, rather than a class.
pub(crate) fn is_project(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    files.any(|file| has_extension(&file, &["vsa"]) && file.with_extension("").is_dir())
}
