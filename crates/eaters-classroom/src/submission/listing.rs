//! From the files in a class's folder to a submission for each student.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::{
    Submission,
    files::{has_extension, is_junk},
    names::{Site, SiteName},
    uploads::{Upload, are_unrelated},
};
use crate::{error::Error, folder::MANIFEST};

/// An instructor's own files, which may lie among the submissions.
const INSTRUCTOR_EXTENSIONS: &[&str] = &["toml", "csv", "md", "html", "json", "xlsx", "log"];

impl Submission {
    /// The submissions in a folder, by student. `results` is left out, should it lie among them.
    ///
    /// # Errors
    /// If the folder cannot be read, or has no submissions.
    pub fn all_in(folder: &Path, results: &Path) -> Result<Vec<Self>, Error> {
        let (from_sites, mut others) = group_by_student(list(folder, results)?);
        let mut all = from_sites;
        if let [only] = &all[..]
            && only.site == Some(Site::Canvas)
            && are_unrelated(&only.uploads)
        {
            // More likely a class whose files all start alike than a class of one.
            tracing::warn!(
                "each of {} is taken for another student's",
                only.file_names().join(", ")
            );
            others.extend(all.remove(0).uploads.into_iter().map(|upload| upload.path));
        }
        others.retain(|path| !is_instructors(path));
        all.extend(others.into_iter().map(Self::plain));
        if all.is_empty() {
            return Err(Error::file(folder, "there are no submissions in this folder"));
        }
        all.sort_by_cached_key(|Self { student, uploads, .. }| {
            let (name, id) = (student.name.clone(), student.id.clone());
            (name.to_lowercase(), name, id, uploads[0].path.clone())
        });
        Ok(all)
    }
}

fn list(folder: &Path, results: &Path) -> Result<Vec<PathBuf>, Error> {
    if folder.is_file() {
        return Err(Error::file(folder, "give a folder of submissions; unzip a download first"));
    }
    let files = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let files = files.map_err(|cause| Error::file(folder, cause))?;
    let results = results.canonicalize().ok();
    let is_results = |path: &Path| {
        path.is_dir() && (path.join(MANIFEST).exists() || path.canonicalize().ok() == results)
    };
    let paths = files.iter().filter(|file| !is_junk(&file.file_name())).map(|file| file.path());
    Ok(paths.filter(|path| !is_results(path)).collect())
}

/// Puts together the files that a course site has named, since only those are known to belong to
/// one student. The rest are given back.
fn group_by_student(paths: Vec<PathBuf>) -> (Vec<Submission>, Vec<PathBuf>) {
    let parse = |path: &PathBuf| SiteName::parse(&path.file_name()?.to_string_lossy());
    let names: Vec<_> = paths.iter().map(parse).collect();
    let is_canvas = names.iter().flatten().any(|it| it.site == Site::Canvas && !it.is_doubtful);
    let (mut students, mut others) = (BTreeMap::new(), Vec::new());
    for (path, name) in paths.into_iter().zip(names) {
        let Some(name) = name.filter(|it| is_canvas || !it.is_doubtful) else {
            others.push(path);
            continue;
        };
        let key = (name.site, name.student.name.clone(), name.student.id.clone());
        let submission = students.entry(key).or_insert_with(|| Submission {
            student: name.student.clone(),
            site: Some(name.site),
            uploads: Vec::new(),
            wanted_entry: None,
        });
        submission.student.late |= name.student.late;
        submission.uploads.push(Upload::from_site(path, name));
    }
    let mut submissions: Vec<_> = students.into_values().collect();
    submissions.iter_mut().for_each(|it| it.uploads.sort());
    (submissions, others)
}

fn is_instructors(path: &Path) -> bool {
    let is_readme = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    let is_instructors =
        !path.is_dir() && (is_readme || has_extension(path, INSTRUCTOR_EXTENSIONS));
    if is_instructors {
        tracing::warn!("{:?} is not taken for a submission", path.file_name().unwrap_or_default());
    }
    is_instructors
}
