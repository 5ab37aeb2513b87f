//! What students send in, and which of it is graded.
//!
//! `listing` finds each student's uploads in a download, and `history` lays out their files over
//! time. `agent` puts an entry file together with the latest version of each file that it needs,
//! `entry` chooses the latest such agent, and `account` words what was chosen. The choice is refused
//! if `succession` does not show that the agent replaces the others, or if `unopened` finds an
//! upload that could hold later work.

mod account;
mod agent;
mod candidate;
mod entry;
mod error;
mod files;
mod handout;
mod history;
mod listing;
mod names;
mod paths;
#[cfg(test)]
mod properties;
mod reader;
mod succession;
mod unopened;
mod upload;

use std::{
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

use self::{
    account::Account,
    entry::Roles,
    files::Files,
    history::{History, SentFile},
    paths::{file_name, with_slashes},
    upload::Upload,
};

pub use self::{candidate::AgentUnderTest, handout::Handout, names::Student};
pub(crate) use self::{
    candidate::{digest_of_player, is_zip},
    error::SubmissionError,
    names::{Site, SiteName, cleaned_by_moodle, name_before_canvas},
    paths::{composed, fits_windows, has_extension, is_agent_file, is_soar},
};
use crate::digest::{digest, digest_of};

/// What one student sent: a Soar file, a folder, a zip, or several files from Canvas or Moodle.
#[derive(Clone, Debug)]
pub struct Submission {
    pub(crate) student: Student,
    site: Option<Site>,
    /// There is at least one, and the earliest comes first.
    uploads: Vec<Upload>,
    wanted_entry: Option<String>,
    handout: Handout,
}

impl Submission {
    /// The submission that is this file, folder or zip.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let plain = Self::plain(path.into());
        let name = SiteName::parse(&plain.file_names()[0]).filter(|name| !name.is_doubtful);
        Self { student: name.map_or(plain.student.clone(), |name| name.student), ..plain }
    }

    fn plain(path: PathBuf) -> Self {
        let student = Student::from_plain_name(&file_name(&path), path.is_dir());
        Self {
            student,
            site: None,
            uploads: vec![Upload::plain(path)],
            wanted_entry: None,
            handout: Handout::default(),
        }
    }

    /// Makes the file of this name its entry, if it has one.
    pub fn with_entry(self, name: Option<&str>) -> Self {
        Self { wanted_entry: name.map(str::to_owned), ..self }
    }

    /// Tells it which files its student was given.
    pub fn with_handout(self, handout: &Handout) -> Self {
        Self { handout: handout.apart_from(&self.uploads[0].path), ..self }
    }

    /// The names of its files and folders, as the instructor sees them.
    pub(crate) fn file_names(&self) -> Vec<String> {
        self.uploads.iter().map(|upload| file_name(&upload.path)).collect()
    }

    /// Its files and folders.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.uploads.iter().map(|upload| upload.path.as_path())
    }

    /// Reads its files, to say what would be graded.
    pub(crate) fn summary(&self) -> Summary {
        let work = match self.open() {
            Ok(work) => work,
            Err(error) => {
                let is_late = self.uploads.iter().all(|upload| upload.is_late);
                return Summary {
                    digest: digest([error.to_string()]),
                    is_late,
                    may_call_failed: false,
                };
            }
        };
        let Work { files, loaded, argument, account, is_late } = work;
        // A result is also made again if its page would say something else. Where the page says
        // nothing that the files do not, the digest stays what it is in older folders.
        let is_plain =
            self.uploads.len() == 1 && account.notes.is_empty() && argument == account.entry;
        let digest =
            if is_plain { files.digest() } else { digest_of(&(files.digest(), argument, account)) };
        let may_call_failed = loaded.iter().any(|bytes| soar_sml::host::may_call_failed(bytes));
        Summary { digest, is_late, may_call_failed }
    }

    fn open(&self) -> Result<Work, SubmissionError> {
        let wanted = self.wanted_entry.as_deref();
        Work::latest(&History::read(&self.uploads, self.site, wanted)?, wanted, &self.handout)
    }
}

/// What is known of a submission before it is played.
pub(crate) struct Summary {
    /// It changes whenever the result might.
    pub(crate) digest: String,
    /// Whether what is graded came late.
    pub(crate) is_late: bool,
    /// Whether a rule could call `(failed)`.
    pub(crate) may_call_failed: bool,
}

/// What is graded of a submission.
#[derive(Debug)]
struct Work {
    files: Files,
    /// The contents of those files that the agent's commands name.
    loaded: Vec<Rc<[u8]>>,
    /// What the student gives to `--agent` to load it.
    argument: String,
    account: Account,
    is_late: bool,
}

impl Work {
    fn latest(
        history: &History,
        wanted: Option<&str>,
        handout: &Handout,
    ) -> Result<Self, SubmissionError> {
        let roles = Roles::new(history, wanted, handout);
        let agent = roles.choose()?;
        let mut files = agent.folder();
        if cfg!(windows) {
            files.rename_entry_for_windows();
        }
        files.drop_impossible_names(cfg!(windows))?;
        Ok(Self {
            files,
            loaded: agent.loaded_files().map(|file| file.bytes.clone()).collect(),
            argument: argument(history, agent.entry_file()),
            account: Account::new(&roles, &agent),
            is_late: agent.is_late(),
        })
    }
}

/// The entry's path from where its student runs `eaters test`: the nearest folder above it that
/// has a scenario, or else the one from which they sent it.
fn argument(history: &History, entry: &SentFile) -> String {
    let has_scenario = |folder: &&Path| {
        let mut files = history.files.iter().filter(|file| file.bundle == entry.bundle);
        files.any(|file| {
            has_extension(&file.path, &["toml"]) && file.own_path.parent() == Some(folder)
        })
    };
    let folder = entry.own_path.ancestors().find(has_scenario).unwrap_or(Path::new(""));
    let path = with_slashes(entry.own_path.strip_prefix(folder).unwrap_or(&entry.own_path));
    // It must not be taken for a flag.
    if path.starts_with('-') { format!("./{path}") } else { path }
}

/// Whether a folder is one VisualSoar project, rather than a class.
pub(crate) fn is_project(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    files.any(|file| has_extension(&file, &["vsa"]) && file.with_extension("").is_dir())
}
