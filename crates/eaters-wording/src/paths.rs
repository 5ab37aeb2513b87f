//! Paths as their user would type them.
//!
//! A path is kept in full until it is shown. The working directory cannot say where it should then
//! start from, since a worker's is a scratch folder, and Soar's commands move it.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

static USER_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Says in which folder the user started the program. Only a process's first call counts.
pub fn set_user_folder(folder: &Path) {
    USER_FOLDER.get_or_init(|| folder.to_owned());
}

/// A path for a message. It starts from the user's folder, if that is known and the path lies in it.
pub fn shown(path: &Path) -> &Path {
    USER_FOLDER.get().map_or(path, |folder| starting_from(folder, path))
}

fn starting_from<'p>(folder: &Path, path: &'p Path) -> &'p Path {
    let is_root = folder.parent().is_none();
    match path.strip_prefix(folder).ok().or_else(|| within_another_name(folder, path)) {
        Some(within) if !is_root && !within.as_os_str().is_empty() => within,
        _ => path,
    }
}

/// The rest of a path that reaches `folder` by another name. That can be a link, such as `/tmp` on
/// macOS, or a short name on Windows.
fn within_another_name<'p>(folder: &Path, path: &'p Path) -> Option<&'p Path> {
    if path.is_relative() {
        return None;
    }
    let folder = folder.canonicalize().ok()?;
    let is_folder = |ancestor: &&Path| ancestor.canonicalize().is_ok_and(|real| real == folder);
    path.strip_prefix(path.ancestors().find(is_folder)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_start_in_the_folder_are_shortened() {
        for (folder, path, short) in [
            ("/lab", "/lab/a.soar", "a.soar"),
            ("/lab", "/lab/lab/b.soar", "lab/b.soar"),
            ("/lab", "/old/lab/a.soar", "/old/lab/a.soar"),
            ("/lab", "/lab2/a.soar", "/lab2/a.soar"),
            ("/lab", "/lab", "/lab"),
            ("/", "/lab/a.soar", "/lab/a.soar"),
        ] {
            assert_eq!(starting_from(folder.as_ref(), path.as_ref()), Path::new(short));
        }
    }
}
