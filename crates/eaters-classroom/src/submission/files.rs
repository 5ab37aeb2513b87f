//! The files of a submission, held in memory, where no name or link in them can do any harm.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fmt::Display,
    fs::{self, File},
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Component, Path, PathBuf},
};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::error::SubmissionError;
use crate::digest::digest;

const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
/// How deep zips are opened: a zip in a zip is an accident that happens.
const MAX_NESTING: usize = 2;

/// No agent loads these, and they can be large.
const SKIPPED_EXTENSIONS: &[&str] = &[
    "pdf", "doc", "docx", "pptx", "odt", "png", "jpg", "jpeg", "gif", "mp4", "mov", "jar", "exe",
    "dll", "so", "dylib",
];

/// What operating systems and editors leave behind.
pub(super) fn is_junk(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.ends_with('~')
        || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// A relative path as it is written on every platform.
pub(super) fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

#[derive(Debug, Default)]
pub(super) struct Files {
    pub(super) by_path: BTreeMap<PathBuf, Vec<u8>>,
    bytes: u64,
    count: usize,
}

fn unreadable(name: &Path, cause: impl Display) -> SubmissionError {
    SubmissionError::Unreadable(format!("{}: {cause}", with_slashes(name)))
}

impl Files {
    /// Adds a file or zip under this name, or all that is in a folder. Links in it are left out.
    pub(super) fn add(&mut self, source: &Path, name: &Path) -> Result<(), SubmissionError> {
        let walk = WalkDir::new(source).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| it.depth() == 0 || !is_junk(it.file_name())) {
            let entry = entry.map_err(|cause| unreadable(name, io::Error::from(cause).kind()))?;
            let is_top = entry.depth() == 0;
            if !(entry.file_type().is_file() || is_top && source.is_file()) {
                continue;
            }
            let within = entry.path().strip_prefix(source).unwrap_or(name);
            let name = Path::new(&*if is_top { name } else { within }.to_string_lossy()).to_owned();
            let file = File::open(entry.path()).map_err(|cause| unreadable(&name, cause))?;
            if has_extension(&name, &["zip"]) {
                self.add_zip(BufReader::new(file), &name, 1)?;
            } else if !has_extension(&name, SKIPPED_EXTENSIONS) {
                let contents = self.read(file, &name)?;
                self.by_path.insert(name, contents);
            }
        }
        Ok(())
    }

    /// A zip's files go in a folder of its name, so they replace none beside it.
    fn add_zip(
        &mut self,
        zip: impl Read + Seek,
        name: &Path,
        depth: usize,
    ) -> Result<(), SubmissionError> {
        let mut zip = ZipArchive::new(zip).map_err(|cause| unreadable(name, cause))?;
        for index in 0..zip.len() {
            // Windows has written zips with backslashes.
            let written = zip.name_for_index(index).unwrap_or_default().replace('\\', "/");
            let mut path = name.with_extension("");
            let mut is_wanted = !written.ends_with('/');
            for part in Path::new(&written).components() {
                match part {
                    Component::CurDir => {}
                    Component::Normal(part) if Path::new(part).is_relative() && !is_drive(part) => {
                        is_wanted &= !is_junk(part);
                        path.push(part);
                    }
                    _ => return Err(unreadable(name, format!("`{written}` leads out of the zip"))),
                }
            }
            if !is_wanted || has_extension(&path, SKIPPED_EXTENSIONS) {
                continue;
            }
            let entry = zip.by_index(index).map_err(|cause| unreadable(name, cause))?;
            if entry.is_symlink() {
                continue;
            }
            self.check_size(entry.size())?;
            let contents = self.read(entry, &path)?;
            if !has_extension(&path, &["zip"]) {
                self.by_path.insert(path, contents);
            } else if depth < MAX_NESTING {
                self.add_zip(Cursor::new(contents), &path, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Counts what is really read, since a zip may lie about its sizes.
    fn read(&mut self, file: impl Read, name: &Path) -> Result<Vec<u8>, SubmissionError> {
        let mut contents = Vec::new();
        let mut file = file.take(MAX_BYTES - self.bytes + 1);
        file.read_to_end(&mut contents).map_err(|cause| unreadable(name, cause))?;
        self.check_size(contents.len() as u64)?;
        self.bytes += contents.len() as u64;
        self.count += 1;
        Ok(contents)
    }

    fn check_size(&self, bytes: u64) -> Result<(), SubmissionError> {
        if bytes > MAX_BYTES - self.bytes {
            Err(SubmissionError::Unreadable(format!(
                "it unpacks to more than {} MiB",
                MAX_BYTES >> 20
            )))
        } else if self.count >= MAX_FILES {
            Err(SubmissionError::Unreadable(format!("it has more than {MAX_FILES} files")))
        } else {
            Ok(())
        }
    }

    /// Removes the folders that every path starts with.
    pub(super) fn strip_common_folder(&mut self) {
        let Some(first) = self.by_path.keys().next().cloned() else { return };
        let wraps = |folder: &&Path| self.by_path.keys().all(|path| path.starts_with(folder));
        let Some(wrapper) = first.ancestors().skip(1).find(wraps) else { return };
        let bare = |path: PathBuf| path.strip_prefix(wrapper).unwrap_or(&path).to_owned();
        let files = std::mem::take(&mut self.by_path).into_iter();
        self.by_path = files.map(|(path, contents)| (bare(path), contents)).collect();
    }

    pub(super) fn digest(&self) -> String {
        let file = |(path, contents): (&PathBuf, &Vec<u8>)| {
            digest([with_slashes(path).as_bytes(), contents])
        };
        digest(self.by_path.iter().map(file))
    }

    pub(super) fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.by_path.iter().try_for_each(|(path, contents)| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents)
        })
    }
}

/// On Windows, joining `C:x` to a path replaces it.
fn is_drive(part: &OsStr) -> bool {
    matches!(part.as_encoded_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}
