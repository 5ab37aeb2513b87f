//! From a path to text.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{
    error::{FileError, Warning},
    source::Source,
};

/// The size of the largest file that is read: 32 MiB.
pub const MAX_FILE_BYTES: usize = 32 << 20;

pub(crate) const NOT_UTF8: &str = "this is not UTF-8 text: save the file as UTF-8";

/// Reads a file that a user wrote: UTF-8, or UTF-16 with a byte-order mark. The text comes without
/// the mark, and with every line ending in `\n` alone.
///
/// # Errors
/// If the file cannot be read, is larger than [`MAX_FILE_BYTES`] or is not such text.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, FileError> {
    let files = Files::default();
    let source = files.read(path.as_ref())?;
    match source.text.find(char::REPLACEMENT_CHARACTER) {
        Some(offset) => Err(source.error(offset, NOT_UTF8)),
        None => Ok(source.text),
    }
}

/// Where files come from, and where the warnings about them go.
#[derive(Debug, Default)]
pub struct Files {
    /// The files that stand in for the disk, if any do.
    in_memory: Option<BTreeMap<PathBuf, Vec<u8>>>,
    pub(crate) warnings: RefCell<Vec<Warning>>,
}

impl Files {
    /// Files that have these paths and contents, and never touch the disk.
    pub fn in_memory(files: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        Self { in_memory: Some(files), ..Self::default() }
    }

    /// The warnings since the last call.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.warnings.take()
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        match &self.in_memory {
            Some(files) => files.contains_key(path),
            None => path.exists(),
        }
    }

    /// Reads the text of a file.
    pub fn read(&self, path: &Path) -> Result<Source<'_>, FileError> {
        let bytes = self.bytes(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => FileError::new(path, "there is no such file"),
            _ => FileError::new(path, format!("cannot read the file: {error}")),
        })?;
        if bytes.len() > MAX_FILE_BYTES {
            let cause =
                format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(FileError::new(path, cause));
        }
        // Bytes that are not text become U+FFFD, which does no harm in a comment.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Source { files: self, path: path.to_owned(), text })
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(files) = &self.in_memory {
            return files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into());
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
