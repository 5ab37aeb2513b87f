//! The folders that the page may see into, and every file that it reads or writes there.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use eaters_files::write_whole;

use crate::{
    error::LabError,
    page::{Item, Listing},
};

const MAX_LISTED: usize = 2000;

/// Why a path that the page gave cannot be used. Each path is as the user would type it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("{0} does not exist.")]
    Missing(String),
    #[error("{0} is outside the lab's folders. To reach it, start the lab with --folder.")]
    Outside(String),
    #[error("{0} is not a file.")]
    NotAFile(String),
    #[error("Give the file a name.")]
    Unnamed,
    #[error("Cannot read {path}: {cause}")]
    Unreadable { path: String, cause: io::Error },
    #[error("Cannot write {path}: {cause}")]
    Unwritable { path: String, cause: io::Error },
}

/// The lab's folders, with every link resolved. There is at least one.
#[derive(Debug)]
pub(crate) struct Folders(Vec<PathBuf>);

impl Folders {
    pub(crate) fn new(paths: &[PathBuf]) -> Result<Self, LabError> {
        let mut folders = Vec::new();
        let here = [PathBuf::from(".")];
        for path in if paths.is_empty() { &here } else { paths } {
            let folder = path.read_dir().and_then(|_| dunce::canonicalize(path));
            let folder = folder.map_err(|cause| LabError::Folder { path: path.clone(), cause })?;
            if !folders.iter().any(|earlier| folder.starts_with(earlier)) {
                folders.push(folder);
            }
        }
        Ok(Self(folders))
    }

    /// The folder that relative paths start from.
    pub(crate) fn home(&self) -> &Path {
        &self.0[0]
    }

    /// Finds a file or folder that exists inside these folders. Outside them, the answer is the same
    /// whether it exists or not.
    fn find(&self, path: &str) -> Result<PathBuf, FileError> {
        let wanted = self.home().join(path);
        for ancestor in wanted.ancestors() {
            let Ok(real) = dunce::canonicalize(ancestor) else { continue };
            if !self.holds(&real) {
                break;
            }
            return if ancestor == wanted {
                Ok(real)
            } else {
                Err(FileError::Missing(path.into()))
            };
        }
        Err(FileError::Outside(path.into()))
    }

    /// Finds an ordinary file that exists inside these folders.
    pub(crate) fn file(&self, path: &str) -> Result<PathBuf, FileError> {
        let file = self.find(path)?;
        if file.is_file() { Ok(file) } else { Err(FileError::NotAFile(path.into())) }
    }

    /// Where a file with this extension is to be saved. It need not exist, but its folder must.
    pub(crate) fn place(&self, path: &str, extension: &str) -> Result<PathBuf, FileError> {
        let mut wanted = PathBuf::from(path.trim());
        if !matches!(wanted.components().next_back(), Some(Component::Normal(_))) {
            return Err(FileError::Unnamed);
        }
        if !has_extension(&wanted, extension) {
            wanted.as_mut_os_string().push(format!(".{extension}"));
        }
        if self.home().join(&wanted).symlink_metadata().is_ok() {
            return self.file(&wanted.to_string_lossy());
        }
        let folder = self.find(&wanted.parent().unwrap_or(&wanted).to_string_lossy())?;
        Ok(folder.join(wanted.file_name().unwrap_or_default()))
    }

    /// A path as the user would type it where the lab was started.
    pub(crate) fn label(&self, path: &Path) -> String {
        path.strip_prefix(self.home()).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// Lists the folders in a folder, and its files with one of these extensions.
    pub(crate) fn list(&self, path: &str, extensions: &[String]) -> Result<Listing, FileError> {
        let folder = self.find(path)?;
        let entries = folder
            .read_dir()
            .map_err(|cause| FileError::Unreadable { path: path.into(), cause })?;
        let is_wanted = |path: &Path| {
            let is_inside = dunce::canonicalize(path).is_ok_and(|real| self.holds(&real));
            is_inside
                && (path.is_dir() || extensions.iter().any(|wanted| has_extension(path, wanted)))
        };
        let mut items: Vec<_> = (entries.flatten())
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
            .filter(|(name, path)| !name.starts_with('.') && is_wanted(path))
            .map(|(name, path)| self.item(name, &path))
            .take(MAX_LISTED)
            .collect();
        items.sort_by_key(|item| (!item.folder, item.name.to_lowercase()));

        let mut elsewhere = Vec::new();
        if let Some(parent) = folder.parent().filter(|parent| self.holds(parent)) {
            elsewhere.push(self.item("..".to_owned(), parent));
        }
        for other in self.0.iter().filter(|other| !folder.starts_with(other)) {
            elsewhere.push(self.item(other.display().to_string(), other));
        }
        Ok(Listing { folder: folder.display().to_string(), elsewhere, items })
    }

    /// Replaces a file all at once, so that a failure loses nothing.
    pub(crate) fn save(&self, path: &Path, text: &str) -> Result<(), FileError> {
        write_whole(path, text)
            .map_err(|cause| FileError::Unwritable { path: self.label(path), cause })
    }

    fn item(&self, name: String, path: &Path) -> Item {
        Item { name, path: self.label(path), folder: path.is_dir() }
    }

    fn holds(&self, real: &Path) -> bool {
        self.0.iter().any(|folder| real.starts_with(folder))
    }
}

/// Whether a path ends in this extension, in any letter case.
pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
