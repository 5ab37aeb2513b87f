//! Finding Soar's shared library, or fetching it. Nothing here loads it.

mod error;
mod install;
mod layout;
#[cfg(test)]
mod tests;
mod wheel;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

pub use self::error::LocateError;
use self::wheel::Wheel;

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
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Named => "named by its path",
            Self::SoarHome => "found under SOAR_HOME",
            Self::Cache => "found in the cache",
            Self::Installed => "just installed",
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
        Locator::from_env().locate_or_download(|download| tracing::info!("{download}"))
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
}

/// A download that is about to start. It displays as one line for the user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Download {
    /// The version of Soar.
    pub version: &'static str,
    /// The folder that will hold it.
    pub folder: PathBuf,
}

impl fmt::Display for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Downloading Soar {} to {}", self.version, self.folder.display())
    }
}

/// Where to look for Soar. The fields are tried in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Locator {
    /// A library, a folder that holds one, or one of [`Library::VERSIONS`] (`EATERS_SOAR`).
    /// If it is set, nothing else is used.
    pub named: Option<PathBuf>,
    /// A Soar release (`SOAR_HOME`).
    pub soar_home: Option<PathBuf>,
    /// Where downloads are kept (`soar` under `EATERS_CACHE`, or `eaters/soar` under the user's
    /// cache folder). The newest version in it is used.
    pub cache: Option<PathBuf>,
    /// Forbids downloading (`EATERS_OFFLINE=1`).
    pub offline: bool,
    /// The Python package index that serves Soar's wheels (`EATERS_SOAR_INDEX`, or PyPI).
    pub index: String,
}

impl Locator {
    /// Reads the environment variables named on each field. An empty one counts as unset.
    pub fn from_env() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let cache = variable("EATERS_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("eaters")));
        Self {
            named: variable("EATERS_SOAR").map(PathBuf::from),
            soar_home: variable("SOAR_HOME").map(PathBuf::from),
            cache: cache.map(|folder| folder.join("soar")),
            offline: variable("EATERS_OFFLINE").is_some_and(|value| value != "0"),
            index: variable("EATERS_SOAR_INDEX")
                .map_or("https://pypi.org/simple".into(), |url| url.to_string_lossy().into()),
        }
    }

    /// Finds a library that is already on this machine.
    ///
    /// # Errors
    /// If there is none. The error lists the places that were searched.
    pub fn locate(&self) -> Result<Library, LocateError> {
        let found = if let Some(version) = self.named_version() {
            self.cached(version)
        } else if let Some(path) = &self.named {
            return Library::at(path);
        } else {
            let home = self.soar_home.as_deref().and_then(layout::library_in);
            home.map(|path| Library::new(path, Origin::SoarHome)).or_else(|| self.newest_cached())
        };
        found.ok_or_else(|| LocateError::NotFound { looked: self.places() })
    }

    /// Finds a library, or else calls `announce` and downloads one.
    ///
    /// # Errors
    /// If a named path holds no library, or there is none and [`install`](Self::install) fails.
    pub fn locate_or_download(
        &self,
        announce: impl FnOnce(&Download),
    ) -> Result<Library, LocateError> {
        match self.locate() {
            Err(LocateError::NotFound { .. }) => {
                self.install(self.named_version().unwrap_or(Library::DEFAULT_VERSION), announce)
            }
            result => result,
        }
    }

    /// Downloads a version into the cache, calling `announce` first, unless it is there already.
    /// Any number of processes may do this at once.
    ///
    /// # Errors
    /// If there is no such wheel for this platform, downloading is forbidden or fails, the wheel
    /// has the wrong hash, or the cache cannot be written.
    pub fn install(
        &self,
        version: &str,
        announce: impl FnOnce(&Download),
    ) -> Result<Library, LocateError> {
        if let Some(library) = self.cached(version) {
            return Ok(library);
        }
        let wheel = Wheel::for_this_platform(version)?;
        if self.offline {
            return Err(LocateError::Offline { looked: self.places(), wheel: wheel.file_name() });
        }
        self.download(wheel, announce)
    }

    fn download(
        &self,
        wheel: Wheel,
        announce: impl FnOnce(&Download),
    ) -> Result<Library, LocateError> {
        let folder = self.folder(wheel.version)?;
        install::once(&folder, || {
            announce(&Download { version: wheel.version, folder: folder.clone() });
            install::download(&self.index, wheel)
        })
        .map(|path| Library::new(path, Origin::Installed))
    }

    /// Puts the library of a `soar_sml` wheel into the cache, without using the network.
    ///
    /// # Errors
    /// If the file is not a sound wheel for this platform, or the cache cannot be written.
    pub fn install_wheel(&self, wheel: impl AsRef<Path>) -> Result<Library, LocateError> {
        let archive = install::read(wheel.as_ref())?;
        let folder = self.folder(&wheel::version_of(&archive.name, &archive.bytes)?)?;
        install::once(&folder, || Ok(archive)).map(|path| Library::new(path, Origin::Installed))
    }

    fn named_version(&self) -> Option<&str> {
        let named = self.named.as_deref()?;
        named.to_str().filter(|text| wheel::version_numbers(text).is_some() && !named.exists())
    }

    fn folder(&self, version: &str) -> Result<PathBuf, LocateError> {
        let cache = self.cache.as_ref().ok_or(LocateError::NoCache)?;
        Ok(cache.join(format!("{version}-{}", layout::platform())))
    }

    fn cached(&self, version: &str) -> Option<Library> {
        let path = self.folder(version).ok()?.join(layout::LIBRARY_NAME);
        path.is_file().then(|| Library::new(path, Origin::Cache))
    }

    fn newest_cached(&self) -> Option<Library> {
        let versions = fs::read_dir(self.cache.as_ref()?).ok()?.filter_map(|entry| {
            let name = entry.ok()?.file_name();
            let (version, _platform) = name.to_str()?.split_once('-')?;
            Some((wheel::version_numbers(version)?, self.cached(version)?))
        });
        versions.max_by_key(|(numbers, _)| *numbers).map(|(_, library)| library)
    }

    fn places(&self) -> Vec<PathBuf> {
        match self.named_version() {
            Some(version) => self.folder(version).into_iter().collect(),
            None => {
                let homes = self.soar_home.iter().flat_map(|home| layout::folders(home));
                homes.chain(self.cache.clone()).collect()
            }
        }
    }
}
