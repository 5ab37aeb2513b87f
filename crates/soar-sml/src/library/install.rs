//! Unpacking a wheel's library into the cache.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::checksum::{CHECKSUM_FILE, damaged_file};
use super::error::LocateError;
use super::layout::{LIBRARY_NAME, is_library};

/// The most that is read of any file. Published wheels hold under 3 MB, and unpack to under 20 MB.
pub(super) const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Archive {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn read(path: &Path) -> Result<Archive, LocateError> {
    let bytes = File::open(path).and_then(read_bounded).map_err(|cause| LocateError::BadWheel {
        wheel: path.display().to_string(),
        cause: cause.to_string(),
    })?;
    Ok(Archive { name: path.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
}

/// Unpacks what `get` returns into `folder`, unless a sound copy of that version is there.
pub(super) fn once(
    folder: &Path,
    version: &str,
    get: impl FnOnce() -> Result<Archive, LocateError>,
) -> Result<PathBuf, LocateError> {
    let unwritable = |cause| LocateError::Cache { folder: folder.to_owned(), cause };
    fs::create_dir_all(folder).map_err(unwritable)?;
    let lock = File::create(folder.join("lock")).map_err(unwritable)?;
    // The lock only saves repeated downloads, so a file system without locks is no obstacle.
    let _ = lock.lock();

    let library = folder.join(LIBRARY_NAME);
    if !library.is_file() || damaged_file(&library, version).is_some() {
        let archive = get()?;
        let files = libraries(&archive.bytes).map_err(|cause| LocateError::BadWheel {
            wheel: archive.name,
            cause: cause.to_string(),
        })?;
        for (name, bytes) in files {
            write_atomically(folder, &name, &bytes).map_err(unwritable)?;
        }
    }
    Ok(library)
}

/// The files to install. Soar's own comes last, since its presence marks a finished install.
fn libraries(wheel: &[u8]) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut archive = ZipArchive::new(Cursor::new(wheel))?;
    let mut files = Vec::new();
    let mut soar = None;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let path = entry.enclosed_name().unwrap_or_default();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_library(&name) {
            soar = Some(read_bounded(entry)?);
        } else if cfg!(windows) && name.ends_with(".dll") {
            files.push((name, read_bounded(entry)?));
        }
    }
    let soar = soar.ok_or_else(|| io::Error::other(format!("it holds no {LIBRARY_NAME}")))?;
    let mut checksum = flate2::Crc::new();
    checksum.update(&soar);
    files.push((CHECKSUM_FILE.to_owned(), checksum.sum().to_string().into_bytes()));
    files.push((LIBRARY_NAME.to_owned(), soar));
    Ok(files)
}

pub(crate) fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

fn write_atomically(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    // A file in a temporary folder gets ordinary permissions, so that a cache can be shared.
    let scratch = tempfile::tempdir_in(folder)?;
    let draft = scratch.path().join(name);
    let mut file = File::create(&draft)?;
    io::Write::write_all(&mut file, bytes)?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, folder.join(name))
}
