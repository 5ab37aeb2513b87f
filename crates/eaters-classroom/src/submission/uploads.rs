//! Putting one student's uploads together, so that the latest of each counts.

use std::{
    collections::{BTreeMap, HashSet},
    fs, iter,
    path::{Path, PathBuf},
};

use super::{
    error::SubmissionError,
    files::{
        Files, SKIPPED_EXTENSIONS, case_folded, has_extension, is_junk, is_soar, with_slashes,
    },
    names::{Site, SiteName, name_before_canvas, without_copy_number},
};

/// One file or folder of a submission.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Upload {
    /// Higher for a later one, where that is known.
    order: u64,
    pub(super) path: PathBuf,
    /// Its name without the site's part. It is empty for a folder that only holds the rest.
    name: String,
    pub(super) is_text_or_link: bool,
}

impl Upload {
    pub(super) fn plain(path: PathBuf) -> Self {
        let name = if path.is_dir() { String::new() } else { file_name(&path) };
        Self { order: 0, path, name, is_text_or_link: false }
    }

    pub(super) fn from_site(path: PathBuf, name: SiteName) -> Self {
        let SiteName { file, attachment, is_text_or_link, .. } = name;
        let name = if is_junk(file.as_ref()) { file_name(&path) } else { file };
        Self { order: attachment.unwrap_or(0), path, name, is_text_or_link }
    }

    /// Its name, and then that name with one copy's number after another taken off.
    fn earlier_names(&self) -> impl Iterator<Item = String> {
        iter::successors(Some(self.name.clone()), |name| Some(without_copy_number(name)?.0))
    }

    /// Moodle keeps no order, but for the number that it gives a second file of one name.
    fn version(&self) -> (u64, u64) {
        (self.order, without_copy_number(&self.name).map_or(0, |(_, number)| number))
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The files of a submission, and what its student and instructor are told of how they were chosen.
#[derive(Debug, Default)]
pub(super) struct Combined {
    pub(super) files: Files,
    pub(super) notes: Vec<String>,
}

pub(super) fn combine(
    uploads: &[Upload],
    site: Option<Site>,
    wanted_entry: Option<&str>,
) -> Result<Combined, SubmissionError> {
    let mut combined = Combined::default();
    let mut uploads = match site {
        Some(site) => {
            combined.latest_versions(open_folders(uploads)?, site == Site::Canvas, wanted_entry)
        }
        None => uploads.to_vec(),
    };
    uploads.sort();
    for Upload { order, path, name, .. } in uploads.iter().rev() {
        let has_later_agent = combined.files.has_agent_after(*order);
        match combined.files.add(path, Path::new(name), *order) {
            Err(SubmissionError::Unreadable(_)) if has_later_agent => {
                combined
                    .notes
                    .push(format!("graded the latest upload: the earlier {name} cannot be read"));
            }
            added => added?,
        }
    }
    combined.note_unusable(&uploads);
    combined.update_zips();
    Ok(combined)
}

/// Each file in a folder of Moodle's was uploaded by itself.
fn open_folders(uploads: &[Upload]) -> Result<Vec<Upload>, SubmissionError> {
    let mut opened = Vec::new();
    for upload in uploads {
        if !(upload.name.is_empty() && upload.path.is_dir()) {
            let name = Some(upload.name.clone()).filter(|it| !it.is_empty());
            opened.push(Upload { name: name.unwrap_or(file_name(&upload.path)), ..upload.clone() });
            continue;
        }
        let files = fs::read_dir(&upload.path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let files = files.map_err(|cause| SubmissionError::Machine(cause.to_string()))?;
        let paths = files.iter().filter(|it| !is_junk(&it.file_name())).map(|it| it.path());
        let paths = paths.filter(|path| !path.is_symlink());
        opened.extend(paths.map(|path| Upload { name: file_name(&path), path, ..upload.clone() }));
    }
    Ok(opened)
}

/// What the Soar files among these say, but for their comments, in lower case.
fn commands_in(uploads: &[Upload]) -> String {
    let mut files = Files::default();
    for (number, upload) in uploads.iter().enumerate() {
        if is_soar(Path::new(&upload.name)) {
            // One that cannot be read is reported when it is wanted.
            let _ = files.add(&upload.path, Path::new(&number.to_string()), 0);
        }
    }
    let texts: Vec<_> =
        files.by_path.values().map(|it| String::from_utf8_lossy(&it.bytes)).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    lines
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect::<Vec<_>>()
        .join("\n")
        .to_lowercase()
}

/// Whether these are several Soar files, or several zips, that have nothing to do with each other.
pub(super) fn are_unrelated(uploads: &[Upload]) -> bool {
    let commands = commands_in(uploads);
    let names: HashSet<_> =
        uploads.iter().filter_map(|it| Some(it.earlier_names().last()?.to_lowercase())).collect();
    let all_end_in = |extension| names.iter().all(|name| name.ends_with(extension));
    // A file and a zip may well be one student's two tries.
    let are_many_agents =
        names.len() > 2 && names.iter().all(|it| it.ends_with(".soar") || it.ends_with(".zip"));
    let mut all_names = uploads.iter().flat_map(Upload::earlier_names);
    names.len() > 1
        && names.len() == uploads.len()
        && (all_end_in(".soar") || all_end_in(".zip") || are_many_agents)
        && !all_names.any(|name| commands.contains(&name.to_lowercase()))
}

impl Combined {
    /// Keeps the latest version of each upload, under the name by which the student knows it.
    fn latest_versions(
        &mut self,
        mut uploads: Vec<Upload>,
        is_canvas: bool,
        wanted_entry: Option<&str>,
    ) -> Vec<Upload> {
        let commands = commands_in(&uploads);
        let is_needed = |name: &String| {
            wanted_entry.is_some_and(|it| it.eq_ignore_ascii_case(name))
                || commands.contains(&name.to_lowercase())
        };
        let names: HashSet<_> = uploads.iter().map(|it| it.name.clone()).collect();
        uploads.sort_by_cached_key(|it| (it.version(), it.path.clone()));
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for upload in uploads {
            // Canvas numbers a name that the student has used before, even in another course.
            let first = upload.earlier_names().filter(|it| is_canvas || names.contains(it)).last();
            let needed = upload.earlier_names().find(is_needed);
            let key = needed.clone().or(first).unwrap_or_default().to_lowercase();
            versions.entry(key).or_default().push((upload, needed));
        }
        let latest = |mut versions: Vec<(Upload, Option<String>)>| {
            let (upload, needed) = versions.pop()?;
            let own =
                if is_canvas { name_before_canvas(&upload.name) } else { upload.name.clone() };
            let name = needed.unwrap_or(own);
            let older: Vec<_> = versions.iter().map(|(it, _)| it.name.as_str()).collect();
            if !older.is_empty() {
                self.notes.push(replaces(&upload.name, &older.join(" and ")));
            }
            Some(Upload { name, ..upload })
        };
        versions.into_values().filter_map(latest).collect()
    }

    /// Says if an earlier upload is graded because a later one, which is no document, has no agent.
    fn note_unusable(&mut self, uploads: &[Upload]) {
        let agents = || self.files.by_path.iter().filter(|(path, _)| is_soar(path));
        let Some(latest) = agents().map(|(_, file)| file.order).max() else { return };
        let sourced: HashSet<_> = agents().flat_map(|(path, it)| it.sources(path)).collect();
        for Upload { name, .. } in uploads.iter().filter(|it| it.order > latest) {
            if !has_extension(name.as_ref(), SKIPPED_EXTENSIONS)
                && !sourced.contains(Path::new(name))
            {
                let note = format!(
                    "graded an earlier upload: the later {name} is no .soar file, nor a zip of one"
                );
                self.notes.push(note);
            }
        }
    }

    /// A file that is sent after a zip replaces the zip's file of that name.
    fn update_zips(&mut self) {
        let files = &mut self.files.by_path;
        let loose = files.iter().filter(|(path, file)| path.iter().count() == 1 && file.order > 0);
        let loose: Vec<_> = loose.map(|(path, file)| (path.clone(), file.order)).collect();
        for (name, order) in loose {
            let is_namesake =
                |path: &Path| case_folded(file_name(path).as_ref()) == case_folded(&name);
            let older = files.iter().filter(|(path, file)| file.order < order && is_namesake(path));
            let older =
                older.max_by_key(|(path, file)| (file.order, usize::MAX - path.iter().count()));
            let Some(older) = older.map(|(path, _)| path.clone()) else { continue };
            // An agent that needs other loose files must stay beside them.
            let needs = soar_sml::sourced_files(&name, &files[&name].bytes);
            if !needs.iter().any(|path| files.contains_key(path))
                && !files.iter().any(|(path, it)| it.sources(path).contains(&name))
                && let Some(file) = files.remove(&name)
            {
                self.notes.push(replaces(&with_slashes(&name), &with_slashes(&older)));
                files.insert(older, file);
            }
        }
    }
}

pub(super) fn replaces(later: &str, earlier: &str) -> String {
    format!("graded the latest upload: {later} replaces the earlier {earlier}")
}
