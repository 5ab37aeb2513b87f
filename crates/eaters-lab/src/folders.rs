//! The folders that the page may see into, and every file that it reads or writes there.

use std::{
    io::Write,
    path::{Component, Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{
    error::{LabError, Result},
    page::{Item, Listing},
};

const MAX_LISTED: usize = 2000;

/// Never empty, and with every link resolved.
#[derive(Debug)]
pub(crate) struct Folders(Vec<PathBuf>);

impl Folders {
    pub(crate) fn new(paths: &[PathBuf]) -> std::result::Result<Self, LabError> {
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

    pub(crate) fn home(&self) -> &Path {
        &self.0[0]
    }

    /// A file or folder that exists inside these. Outside them, the answer is the same whether it
    /// exists or not.
    pub(crate) fn find(&self, path: &str) -> Result<PathBuf> {
        let wanted = self.home().join(path);
        let nearest = wanted.ancestors().find_map(|it| Some((it, dunce::canonicalize(it).ok()?)));
        match nearest.filter(|(_, real)| self.holds(real)) {
            Some((found, real)) if found == wanted => Ok(real),
            Some(_) => Err(format!("{path} does not exist.").into()),
            None => Err(format!(
                "{path} is outside the lab's folders. To reach it, start the lab with --folder."
            )
            .into()),
        }
    }

    /// As [`find`](Self::find), for an ordinary file.
    pub(crate) fn file(&self, path: &str) -> Result<PathBuf> {
        let file = self.find(path)?;
        if file.is_file() { Ok(file) } else { Err(format!("{path} is not a file.").into()) }
    }

    /// Where a file with this extension is to be saved. It need not exist, but its folder must.
    pub(crate) fn place(&self, path: &str, extension: &str) -> Result<PathBuf> {
        let mut wanted = PathBuf::from(path.trim());
        if !matches!(wanted.components().next_back(), Some(Component::Normal(_))) {
            return Err("Give the file a name.".into());
        } else if !wanted.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)) {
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

    /// The folders in a folder, and its files with one of these extensions.
    pub(crate) fn list(&self, path: &str, extensions: &[String]) -> Result<Listing> {
        let folder = self.find(path)?;
        let item = |name: String, path: &Path| Item {
            name,
            path: self.label(path),
            folder: path.is_dir(),
        };
        let is_wanted = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            path.is_dir() || extensions.iter().any(|it| extension.eq_ignore_ascii_case(it))
        };
        let entries = folder.read_dir().map_err(|cause| format!("Cannot read {path}: {cause}"))?;
        let mut items: Vec<_> = (entries.flatten())
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
            .filter(|(name, path)| !name.starts_with('.') && is_wanted(path))
            .filter(|(_, path)| dunce::canonicalize(path).is_ok_and(|real| self.holds(&real)))
            .map(|(name, path)| item(name, &path))
            .take(MAX_LISTED)
            .collect();
        items.sort_by_key(|item| (!item.folder, item.name.to_lowercase()));
        let up = folder.parent().filter(|up| self.holds(up)).map(|up| item("..".into(), up));
        let others = self.0.iter().filter(|other| !folder.starts_with(other));
        let others = others.map(|other| item(other.display().to_string(), other));
        let elsewhere = up.into_iter().chain(others).collect();
        Ok(Listing { folder: folder.display().to_string(), elsewhere, items })
    }

    fn holds(&self, real: &Path) -> bool {
        self.0.iter().any(|folder| real.starts_with(folder))
    }
}

/// Replaces a file all at once, so that a failure loses nothing.
pub(crate) fn save(path: &Path, text: &str) -> Result {
    let write = || {
        // Opening it first gives a new file the usual permissions, and heeds those of an old one.
        let target = std::fs::OpenOptions::new().append(true).create(true).open(path)?;
        let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        draft.as_file().set_permissions(target.metadata()?.permissions())?;
        drop(target);
        draft.write_all(text.as_bytes())?;
        draft.persist(path).map_err(std::io::Error::from)
    };
    write().map(drop).map_err(|cause| format!("Cannot write {}: {cause}", path.display()).into())
}
