//! From the files in a class's folder to a submission for each student.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use super::{
    Handout, Submission,
    entry::Roles,
    history::History,
    names::{Site, SiteName, Student},
    paths::{file_name, folded, has_extension, is_junk, is_soar, is_zip},
    upload::Upload,
};
use crate::{error::Error, folder::MANIFEST};

/// An instructor's own files, which may lie among the submissions.
const INSTRUCTOR_EXTENSIONS: &[&str] = &["toml", "csv", "md", "html", "json", "xlsx", "log"];

impl Submission {
    /// The submissions in a folder, by student. `results` is left out, should it lie among them.
    pub fn all_in(folder: &Path, results: &Path) -> Result<Vec<Self>, Error> {
        let (from_sites, mut others) = group_by_student(list(folder, results)?);
        let is_alone = from_sites.len() == 1;
        let mut all = Vec::new();
        for submission in from_sites {
            if submission.is_several_students(is_alone) {
                let names = submission.file_names();
                log::warn!(
                    "each of {} is taken for another student's",
                    eaters_wording::list(names, "and")
                );
                others.extend(submission.uploads.into_iter().map(|upload| upload.path));
            } else {
                all.push(submission);
            }
        }
        others.retain(|path| !is_instructors(path));
        all.extend(others.into_iter().map(Self::plain));
        if all.is_empty() {
            return Err(Error::NoSubmissions(folder.to_owned()));
        }
        all.sort_by_cached_key(|Self { student, uploads, .. }| {
            let (name, id) = (student.name.clone(), student.id.clone());
            (name.to_lowercase(), name, id, uploads[0].path.clone())
        });
        Ok(all)
    }

    /// Whether its files only look like one user's in Canvas: `al_2024_101_lab.soar` and
    /// `bo_2024_102_lab.soar`, say. `is_alone` is whether the folder has no other user's.
    fn is_several_students(&self, is_alone: bool) -> bool {
        if self.site != Some(Site::Canvas) || self.uploads.iter().any(|upload| upload.is_late) {
            return false;
        }
        let names: HashSet<_> = self.uploads.iter().map(|upload| &upload.download).collect();
        let is_suspect = is_alone && (self.uploads.len() > 2 || self.student.has_doubtful_id());
        match names.len() {
            1 => is_suspect && self.has_only_unrelated_agents(),
            2 => self.student.has_year_for_id(),
            _ => self.student.has_year_for_id() || is_alone,
        }
    }

    /// Whether it is several Soar files or zips, of which none is another's version or helper.
    fn has_only_unrelated_agents(&self) -> bool {
        let first_name = |upload: &Upload| upload.earlier_names().last().map(folded);
        let names: HashSet<_> = self.uploads.iter().filter_map(first_name).collect();
        let zips = names.iter().filter(|name| is_zip(name.as_ref())).count();
        let soar_files = names.iter().filter(|name| is_soar(name.as_ref())).count();
        // A file and a zip may well be one student's two tries.
        if names.len() < 2 || zips + soar_files < self.uploads.len() || (zips, soar_files) == (1, 1)
        {
            return false;
        }
        let Ok(history) = History::read(&self.uploads, self.site, None) else { return true };
        let roles = Roles::new(&history, None, &self.handout);
        let with_agent: HashSet<_> =
            roles.roots.iter().map(|&id| history.files[id].bundle).collect();
        history.soar_files().all(|id| with_agent.contains(&history.files[id].bundle))
    }
}

fn list(folder: &Path, results: &Path) -> Result<Vec<PathBuf>, Error> {
    if folder.is_file() {
        return Err(Error::NotAFolder(folder.to_owned()));
    }
    let files = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let files = files.map_err(|cause| Error::io(folder, cause))?;
    let results = results.canonicalize().ok();
    let is_results = |path: &Path| {
        path.is_dir() && (path.join(MANIFEST).exists() || path.canonicalize().ok() == results)
    };
    let paths = files.iter().map(|file| file.path());
    Ok(paths.filter(|path| !is_left_behind(path) && !is_results(path)).collect())
}

/// Whether a file is an operating system's or an editor's. The folder of a group in Moodle that is
/// called `.NET` is not.
fn is_left_behind(path: &Path) -> bool {
    let name = file_name(path);
    let is_moodles = SiteName::parse(&name).is_some_and(|name| name.site == Site::Moodle);
    is_junk(name.as_ref()) && !(is_moodles && path.is_dir())
}

/// Puts together the files that a course site has named, since only those are known to belong to
/// one student. The rest are given back.
fn group_by_student(paths: Vec<PathBuf>) -> (Vec<Submission>, Vec<PathBuf>) {
    let parse = |path: &PathBuf| SiteName::parse(&path.file_name()?.to_string_lossy());
    let names: Vec<_> = paths.iter().map(parse).collect();
    let is_canvas =
        names.iter().flatten().any(|name| name.site == Site::Canvas && !name.is_doubtful);
    let mut students = BTreeMap::<_, Vec<_>>::new();
    let mut others = Vec::new();
    for (path, name) in paths.into_iter().zip(names) {
        match name {
            Some(name) if is_canvas || !name.is_doubtful => {
                // A name can change between two downloads, and an ID cannot.
                let key = name.student.id.clone().unwrap_or_else(|| name.student.name.clone());
                let upload = Upload::from_site(path, &name);
                students.entry((name.site, key)).or_default().push((upload, name.student));
            }
            _ => others.push(path),
        }
    }
    let submission = |((site, _), mut sent): ((Site, String), Vec<(Upload, Student)>)| {
        sent.sort();
        let (uploads, mut senders): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
        Some(Submission {
            student: senders.pop()?,
            site: Some(site),
            uploads,
            wanted_entry: None,
            handout: Handout::default(),
        })
    };
    (students.into_iter().filter_map(submission).collect(), others)
}

fn is_instructors(path: &Path) -> bool {
    let is_readme = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    let is_instructors =
        !path.is_dir() && (is_readme || has_extension(path, INSTRUCTOR_EXTENSIONS));
    if is_instructors {
        log::warn!("{:?} is not taken for a submission", path.file_name().unwrap_or_default());
    }
    is_instructors
}
