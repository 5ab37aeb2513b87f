//! The paths that commands name, and the files that they lead to.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::library::read_bounded;
use crate::syntax::characters::decode;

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
            let entries = fs::read_dir(Path::new(".").join(found.parent()?)).ok()?.flatten();
            let is_it = |name: &OsString| name.to_string_lossy().to_lowercase() == wanted;
            found.set_file_name(entries.map(|entry| entry.file_name()).filter(is_it).min()?);
        }
    }
    Some(found)
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    Ok(decode(&read_bounded(File::open(path)?)?))
}
