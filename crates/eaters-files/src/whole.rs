//! Writing a file so that it is whole or absent, and never replaces a good one with a part.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Writes a file. If that fails, as on a full disk, whatever was there before is still there.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let Some(target) = replaceable(path) else { return fs::write(path, contents) };
    let mut draft = draft_of(&target)?;
    draft.as_file_mut().write_all(contents.as_ref())?;
    if target.exists() {
        // Otherwise a power cut could leave neither the old contents nor the new.
        draft.as_file().sync_all()?;
    }
    draft.persist(target)?;
    Ok(())
}

/// Removes the file that [`write_whole`] would replace, if there is one. A pipe or a device stays.
pub fn discard(path: &Path) -> io::Result<()> {
    match replaceable(path) {
        Some(target) if target.exists() => fs::remove_file(target),
        _ => Ok(()),
    }
}

/// Makes sure now that a file can be written later, without touching what it holds.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match replaceable(path) {
        Some(target) => draft_of(&target).map(drop),
        None => File::options().append(true).create(true).open(path).map(drop),
    }
}

/// A file that is written as a run goes, so that a run that is killed leaves what it has done.
///
/// It replaces an earlier file only when it is [finished](Self::finish), and until then has
/// `.unfinished` after its name. It also gets that name if it cannot be written to the end.
#[derive(Debug)]
pub struct GrowingFile {
    file: File,
    /// Its final name and its present one, unless it is a pipe or a device.
    names: Option<(PathBuf, PathBuf)>,
}

impl GrowingFile {
    /// Begins the file.
    pub fn create(path: &Path) -> io::Result<Self> {
        let Some(target) = replaceable(path) else {
            return Ok(Self { file: File::create(path)?, names: None });
        };
        let present = if target.exists() { unfinished(&target) } else { target.clone() };
        let file = draft_of(&target)?.persist(&present)?;
        Ok(Self { file, names: Some((target, present)) })
    }

    /// Gives it its final name.
    pub fn finish(self) -> io::Result<()> {
        match self.names {
            Some((target, present)) if target != present => {
                self.file.sync_all()?;
                drop(self.file);
                fs::rename(present, target)
            }
            _ => Ok(()),
        }
    }
}

impl Write for GrowingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes);
        if written.as_ref().is_err_and(|cause| cause.kind() != io::ErrorKind::Interrupted)
            && let Some((target, present)) = &mut self.names
            && fs::rename(&present, unfinished(target)).is_ok()
        {
            *present = unfinished(target);
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn unfinished(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".unfinished");
    name.into()
}

/// The ordinary file that a path leads to or would make. There is none for a pipe or a device, nor
/// for `/dev/stdout`, even if that leads to a file.
fn replaceable(path: &Path) -> Option<PathBuf> {
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    if streams.iter().any(|stream| path.starts_with(stream)) {
        None
    } else if path.is_file() {
        path.canonicalize().ok()
    } else if path.symlink_metadata().is_ok() {
        None
    } else {
        Some(path.to_owned())
    }
}

/// A hidden file beside `target`, with the permissions that `target` has or would get.
fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new(""));
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".unfinished-").make_in(folder, create)?;
    if target.exists() {
        // Opening it heeds a file that is read-only.
        let earlier = File::options().append(true).open(target)?;
        draft.as_file().set_permissions(earlier.metadata()?.permissions())?;
    }
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_growing_file_replaces_another_only_when_it_is_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.csv");
        let mut first = GrowingFile::create(&path).unwrap();
        first.write_all(b"first").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first");
        first.finish().unwrap();

        let mut second = GrowingFile::create(&path).unwrap();
        second.write_all(b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(fs::read(unfinished(&path)).unwrap(), b"second");
        second.finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_keeps_its_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        write_whole(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write_whole(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
