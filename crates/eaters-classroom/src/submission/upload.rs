//! One file, zip or folder that a student has sent.

use std::{
    fs, io, iter,
    path::{Path, PathBuf},
};

use super::{
    names::{SiteName, without_copy_number},
    paths::{file_name, is_junk},
};

/// One file, zip or folder that a student has sent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Upload {
    /// Canvas's number, which is higher for a later upload. Elsewhere it is 0.
    pub(super) number: u64,
    pub(super) path: PathBuf,
    /// Its name without the site's part. It is empty for a folder that only holds the rest.
    pub(super) name: String,
    /// What tells apart the downloads that a student's uploads came in: in Moodle, the name of
    /// their folder, or else of the student.
    pub(super) download: String,
    pub(super) is_late: bool,
    pub(super) is_text_or_link: bool,
}

impl Upload {
    /// An upload that no course site has named.
    pub(super) fn plain(path: PathBuf) -> Self {
        let name = if path.is_dir() { String::new() } else { file_name(&path) };
        let download = String::new();
        Self { number: 0, path, name, download, is_late: false, is_text_or_link: false }
    }

    pub(super) fn from_site(path: PathBuf, site_name: &SiteName) -> Self {
        let is_usable = !site_name.file.is_empty() && !is_junk(site_name.file.as_ref());
        Self {
            number: site_name.attachment.unwrap_or(0),
            name: if is_usable { site_name.file.clone() } else { file_name(&path) },
            download: site_name.student.name.clone(),
            is_late: site_name.student.late,
            is_text_or_link: site_name.is_text_or_link,
            path,
        }
    }

    /// The uploads in a folder of Moodle's, each of which was sent by itself.
    pub(super) fn contents(&self) -> io::Result<Vec<Self>> {
        let mut uploads = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let path = entry?.path();
            let name = file_name(&path);
            if !is_junk(name.as_ref()) && !path.is_symlink() {
                uploads.push(Self { path, name, download: file_name(&self.path), ..self.clone() });
            }
        }
        uploads.sort();
        Ok(uploads)
    }

    pub(super) fn name_as_path(&self) -> &Path {
        Path::new(&self.name)
    }

    /// Its name, and then that name with one copy's number after another taken off.
    pub(super) fn earlier_names(&self) -> impl Iterator<Item = String> {
        iter::successors(Some(self.name.clone()), |name| Some(without_copy_number(name)?.0))
    }

    /// 2 for `agent (2).soar`, and 0 for `agent.soar`.
    pub(super) fn copy_number(&self) -> u64 {
        without_copy_number(&self.name).map_or(0, |(_, number)| number)
    }
}
