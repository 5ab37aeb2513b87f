//! The paths that commands name, and the files that they lead to.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use path_clean::clean;
use unicode_normalization::UnicodeNormalization;

use crate::library::read_bounded;
use crate::syntax::characters::decode;

/// Soar takes either slash on every platform.
pub(super) fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}

/// A text that is the same for two paths if macOS or Windows takes them for one: it has one letter
/// case, one Unicode normal form and one kind of slash.
pub fn folded(path: &Path) -> String {
    composed(path).to_lowercase()
}

/// A path in the Unicode normal form that keyboards type. macOS may store `é` as two characters.
pub(super) fn composed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").nfc().collect()
}

/// What macOS or Windows, where the agent may have been written, would find at a path.
pub(super) fn as_spelt_on_disk(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for part in path.components() {
        found.push(part);
        if let Component::Normal(wanted) = part
            && !found.exists()
        {
            let wanted = folded(wanted.as_ref());
            let entries = fs::read_dir(Path::new(".").join(found.parent()?)).ok()?.flatten();
            let names = entries.map(|entry| entry.file_name());
            found.set_file_name(names.filter(|name| folded(name.as_ref()) == wanted).min()?);
        }
    }
    Some(found)
}

/// An absolute path with no `..` in it, which leads to the same place. After a link, a `..` does not
/// lead back to the folder that holds the link.
pub(super) fn without_parents(path: PathBuf) -> PathBuf {
    let Some(head) = path.ancestors().find(|head| head.ends_with("..")) else { return path };
    let cleaned = clean(&path);
    match (dunce::canonicalize(head), path.strip_prefix(head)) {
        (Ok(real), Ok(tail)) if dunce::canonicalize(clean(head)).ok().as_ref() != Some(&real) => {
            clean(real.join(tail))
        }
        _ => cleaned,
    }
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    Ok(decode(&read_bounded(File::open(path)?)?))
}
