//! The paths that commands name, and the files that they lead to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::characters::decode;

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Soar takes either slash on every platform.
pub(super) fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}

/// What macOS or Windows, where the agent may have been written, would find at a path.
pub(super) fn in_another_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        found.push(part);
        if let Component::Normal(wanted) = part
            && !found.exists()
        {
            let wanted = wanted.to_string_lossy().to_lowercase();
            let names = fs::read_dir(Path::new(".").join(found.parent()?))
                .ok()?
                .flatten()
                .map(|entry| entry.file_name());
            found.set_file_name(
                names.filter(|it| it.to_string_lossy().to_lowercase() == wanted).min()?,
            );
        }
    }
    Some(found)
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(decode(&bytes))
}
