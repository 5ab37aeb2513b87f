//! Reading files, folders and zips into memory, where no name or link in them can do any harm.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Component, Path, PathBuf},
    rc::Rc,
};

use walkdir::WalkDir;
use zip::{ZipArchive, result::ZipError};

use super::{
    error::{Damage, SubmissionError, ZipFault},
    paths::{is_document, is_drive, is_junk, is_soar, is_zip, with_slashes},
};

const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
/// The longest path that fits macOS in a scratch folder.
const MAX_PATH_BYTES: usize = 900;
/// How deep zips are opened: a zip in a zip is an accident that happens.
const MAX_NESTING: usize = 2;

/// One of a student's files.
#[derive(Clone, Debug)]
pub(super) struct Unpacked {
    /// Where it goes. A zip's files go in a folder of its name, so they replace none beside it.
    pub(super) path: PathBuf,
    /// Where the student has it: its path in the zip or folder that it came in.
    pub(super) own_path: PathBuf,
    pub(super) bytes: Rc<[u8]>,
    /// The files that it sources, by their paths from its own folder.
    pub(super) sources: Vec<PathBuf>,
}

impl Unpacked {
    pub(super) fn new(path: PathBuf, own_path: PathBuf, bytes: Vec<u8>) -> Self {
        let sources = if is_soar(&path) {
            soar_sml::host::sourced_files(Path::new("file"), &bytes)
        } else {
            Vec::new()
        };
        Self { path, own_path, bytes: bytes.into(), sources }
    }
}

/// Reads one student's uploads, up to the limits of size that they share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reader {
    bytes: u64,
    count: usize,
}

impl Reader {
    /// The files of this file, zip or folder, under this name. Links and documents are left out.
    pub(super) fn read(
        &mut self,
        source: &Path,
        name: &Path,
    ) -> Result<Vec<Unpacked>, SubmissionError> {
        // What cannot be used leaves its share of the limits to the other uploads.
        let mut trial = *self;
        let files = trial.read_folder(source, name)?;
        *self = trial;
        Ok(files)
    }

    fn read_folder(
        &mut self,
        source: &Path,
        name: &Path,
    ) -> Result<Vec<Unpacked>, SubmissionError> {
        let walk = WalkDir::new(source).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_junk(entry.file_name())) {
            let entry = entry.map_err(io::Error::from)?;
            let path = if entry.depth() == 0 && source.is_file() {
                name.to_owned()
            } else if entry.file_type().is_file() {
                let within = entry.path().strip_prefix(source).unwrap_or(name);
                name.join(&*within.to_string_lossy())
            } else {
                continue;
            };
            let file = File::open(entry.path())?;
            if is_zip(&path) {
                files.extend(self.read_zip(BufReader::new(file), &path, 1)?);
            } else if !is_document(&path) {
                let bytes = self.read_file(file, SubmissionError::from)?;
                files.push(Unpacked::new(path.clone(), path, bytes));
            }
        }
        Ok(files)
    }

    fn read_zip(
        &mut self,
        zip: impl Read + Seek,
        name: &Path,
        depth: usize,
    ) -> Result<Vec<Unpacked>, SubmissionError> {
        let mut zip = ZipArchive::new(zip).map_err(|_| unreadable(name, ZipFault::NotAZip))?;
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let written = written_path(&mut zip, index).map_err(|cause| unreadable(name, cause))?;
            let own_path = checked_path(&written).map_err(|cause| unreadable(name, cause))?;
            if written.ends_with('/') || own_path.iter().any(is_junk) || is_document(&own_path) {
                continue;
            }
            let entry = zip.by_index(index).map_err(|cause| unreadable(name, cause))?;
            if entry.is_symlink() {
                continue;
            }
            self.check_size(entry.size())?;
            let path = name.with_extension("").join(&own_path);
            let bytes = self.read_file(entry, |cause| unreadable(&path, ZipError::Io(cause)))?;
            if is_zip(&own_path) && depth < MAX_NESTING {
                files.extend(self.read_zip(Cursor::new(bytes), &path, depth + 1)?);
            } else {
                files.push(Unpacked::new(path, own_path, bytes));
            }
        }
        Ok(files)
    }

    /// Counts what is really read, since a zip may lie about its sizes.
    fn read_file(
        &mut self,
        file: impl Read,
        failed: impl Fn(io::Error) -> SubmissionError,
    ) -> Result<Vec<u8>, SubmissionError> {
        let mut contents = Vec::new();
        file.take(MAX_BYTES - self.bytes + 1).read_to_end(&mut contents).map_err(failed)?;
        self.check_size(contents.len() as u64)?;
        self.bytes += contents.len() as u64;
        self.count += 1;
        Ok(contents)
    }

    fn check_size(&self, bytes: u64) -> Result<(), SubmissionError> {
        if bytes > MAX_BYTES - self.bytes {
            Err(Damage::TooLarge(MAX_BYTES >> 20).into())
        } else if self.count >= MAX_FILES {
            Err(Damage::TooManyFiles(MAX_FILES).into())
        } else {
            Ok(())
        }
    }
}

fn unreadable(name: &Path, fault: impl Into<ZipFault>) -> SubmissionError {
    Damage::InZip { file: with_slashes(name), fault: fault.into() }.into()
}

/// macOS writes names in UTF-8 without saying so, and Windows has written them with backslashes.
fn written_path(
    zip: &mut ZipArchive<impl Read + Seek>,
    index: usize,
) -> zip::result::ZipResult<String> {
    let entry = zip.by_index_raw(index)?;
    Ok(str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).replace('\\', "/"))
}

fn checked_path(written: &str) -> Result<PathBuf, ZipFault> {
    if written.len() > MAX_PATH_BYTES {
        return Err(ZipFault::PathTooLong);
    }
    let mut path = PathBuf::new();
    for part in Path::new(written).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(part) if !is_drive(part) => path.push(part),
            _ => return Err(ZipFault::LeadsOut(written.to_owned())),
        }
    }
    Ok(path)
}
