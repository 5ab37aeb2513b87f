//! What students send in.

mod candidate;
mod entry;
mod error;
mod files;
mod listing;
mod names;
mod scratch;
mod uploads;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use self::{candidate::Candidate, names::Student};
pub(crate) use self::{
    candidate::{digest_of_player, is_zip},
    error::SubmissionError,
    files::fits_windows,
    names::{Site, SiteName},
};
use self::{
    entry::Entry,
    files::{has_extension, with_slashes},
    uploads::{Combined, Upload, combine, file_name},
};
use crate::digest::digest;

/// What one student sent: a Soar file, a folder, a zip, or several files from Canvas or Moodle.
#[derive(Clone, Debug)]
pub struct Submission {
    pub(crate) student: Student,
    site: Option<Site>,
    /// One or more, the earliest first.
    uploads: Vec<Upload>,
    wanted_entry: Option<String>,
}

impl Submission {
    /// The submission that is this file, folder or zip.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let plain = Self::plain(path.into());
        let name = SiteName::parse(&plain.file_names()[0]).filter(|it| !it.is_doubtful);
        Self { student: name.map_or(plain.student.clone(), |it| it.student), ..plain }
    }

    fn plain(path: PathBuf) -> Self {
        let student = Student::from_plain_name(&file_name(&path), path.is_dir());
        Self { student, site: None, uploads: vec![Upload::plain(path)], wanted_entry: None }
    }

    /// The same, whose entry is the file of this name if it has one.
    pub fn with_entry(self, name: Option<&str>) -> Self {
        Self { wanted_entry: name.map(str::to_owned), ..self }
    }

    /// The names of its files and folders, as the instructor sees them.
    pub(crate) fn file_names(&self) -> Vec<String> {
        self.uploads.iter().map(|upload| file_name(&upload.path)).collect()
    }

    /// It changes whenever the agent might.
    pub(crate) fn digest(&self) -> String {
        match self.open() {
            Ok((Combined { files, .. }, entry)) => {
                digest([files.digest(), with_slashes(&entry.file)])
            }
            Err(error) => digest([error.to_string()]),
        }
    }

    fn open(&self) -> Result<(Combined, Entry), SubmissionError> {
        let wanted = self.wanted_entry.as_deref();
        let Combined { mut files, mut notes } = combine(&self.uploads, self.site, wanted)?;
        files.strip_common_folder();
        let mut entry = files.entry(wanted).map_err(|error| match error {
            SubmissionError::NoEntry if self.uploads.iter().any(|it| it.is_text_or_link) => {
                SubmissionError::TextOrLink
            }
            error => error,
        })?;
        if let Some(note) = entry.note.take() {
            notes.push(note);
            if files.keep_only_upload_of(&entry.file) {
                entry = files.entry(wanted)?;
            }
        }
        files.fit_names(&mut entry.file, cfg!(windows))?;
        Ok((Combined { files, notes }, entry))
    }
}

/// Whether a folder is one VisualSoar project, rather than a class.
pub(crate) fn is_project(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    files.any(|file| has_extension(&file, &["vsa"]) && file.with_extension("").is_dir())
}
