//! Finding Soar's shared library, or fetching it. Nothing here loads it.

mod checksum;
mod error;
#[cfg(feature = "download")]
mod index;
mod install;
mod layout;
mod locator;
mod python;
#[cfg(all(test, feature = "download"))]
mod tests;
mod wheel;

use std::fmt;
use std::path::{Path, PathBuf};

pub use self::error::LocateError;
pub(crate) use self::install::read_bounded;
pub use self::locator::{Download, Locator};

/// A Soar library on disk, ready for [`Kernel::new`](crate::Kernel::new).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Library {
    path: PathBuf,
    origin: Origin,
}

/// How a [`Library`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The caller or `EATERS_SOAR` gave its path.
    Named,
    /// It lies under `SOAR_HOME`.
    SoarHome,
    /// It was already in the user's cache.
    Cache,
    /// It has just been put into the user's cache.
    Installed,
    /// It is in the Python environment into which this program was installed.
    Python,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Named => "named by its path",
            Self::SoarHome => "found under SOAR_HOME",
            Self::Cache => "found in the cache",
            Self::Installed => "just installed",
            Self::Python => "found in this program's Python environment",
        })
    }
}

impl Library {
    /// The versions that can be downloaded, oldest first.
    pub const VERSIONS: [&str; 3] = ["9.6.3", "9.6.4", "9.6.5"];
    /// The version that is downloaded unless another is asked for.
    pub const DEFAULT_VERSION: &str = "9.6.5";

    /// Finds Soar as the environment directs, downloading it if need be. See [`Locator`].
    ///
    /// # Errors
    /// As [`Locator::locate_or_download`].
    pub fn find() -> Result<Self, LocateError> {
        Locator::from_env().locate_or_download(|download| log::info!("{download}"))
    }

    /// The library at `path`: the file itself, or a Soar release or unpacked wheel that holds it.
    ///
    /// # Errors
    /// If there is no such file, or the folder holds no library.
    pub fn at(path: impl AsRef<Path>) -> Result<Self, LocateError> {
        let path = path.as_ref();
        let found = if path.is_file() { Some(path.to_owned()) } else { layout::library_in(path) };
        match found {
            Some(file) => Ok(Self::new(file, Origin::Named)),
            None if path.is_dir() => Err(LocateError::NotInFolder {
                folder: path.to_owned(),
                looked: layout::folders(path).collect(),
            }),
            None => Err(LocateError::NoSuchPath(path.to_owned())),
        }
    }

    fn new(path: PathBuf, origin: Origin) -> Self {
        Self { path: std::path::absolute(&path).unwrap_or(path), origin }
    }

    /// The library file's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How it was found.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The DLLs to load first. Windows would not find a wheel's own, and may lack the one that
    /// Python brings.
    pub(crate) fn dependencies(&self) -> Vec<PathBuf> {
        if !cfg!(windows) {
            return Vec::new();
        }
        let Some(packages) = layout::site_packages_of(&self.path) else {
            return Vec::new();
        };
        let pythons = python::home(packages).map(|home| home.join("vcruntime140.dll"));
        pythons.into_iter().chain(layout::runtime(&self.path)).collect()
    }
}

/// `text` without the `user:password@` of a URL in it. People paste passwords unescaped, so that is
/// all up to the last `@`.
fn without_login(text: &str) -> String {
    let Some((before, after)) = text.rsplit_once('@') else { return text.to_owned() };
    before.split_once("://").map_or(after.to_owned(), |(scheme, _)| format!("{scheme}://{after}"))
}
