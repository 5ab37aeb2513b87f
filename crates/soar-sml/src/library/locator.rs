//! The places in which Soar is looked for, in order.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::wheel::{self, Wheel};
use super::{Library, LocateError, Origin, checksum, install, layout, python, without_login};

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
#[derive(Clone)]
#[non_exhaustive]
pub struct Locator {
    /// A library, a folder that holds one, or one of [`Library::VERSIONS`] (`EATERS_SOAR`).
    /// If it is set, nothing else is used.
    pub named: Option<PathBuf>,
    /// A Soar release (`SOAR_HOME`).
    pub soar_home: Option<PathBuf>,
    /// The `site-packages` folder into which this program was installed, if it came as a wheel of
    /// its own name. The `soar-sml` package there is used.
    pub site_packages: Option<PathBuf>,
    /// Where downloads are kept (`soar` under `EATERS_CACHE`, or `eaters/soar` under the user's
    /// cache folder). The newest version in it is used.
    pub cache: Option<PathBuf>,
    /// Forbids downloading (`EATERS_OFFLINE=1`).
    pub offline: bool,
    /// The Python package index that serves Soar's wheels (`EATERS_SOAR_INDEX`, or PyPI).
    /// It may hold a login, which is never shown.
    pub index: String,
}

impl fmt::Debug for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Locator")
            .field("named", &self.named)
            .field("places", &self.places())
            .field("offline", &self.offline)
            .field("index", &without_login(&self.index))
            .finish()
    }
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
            site_packages: env::current_exe()
                .ok()
                .and_then(|program| python::site_packages(&program)),
            cache: cache.map(|folder| folder.join("soar")),
            offline: variable("EATERS_OFFLINE").is_some_and(|value| value != "0"),
            index: variable("EATERS_SOAR_INDEX")
                .map_or("https://pypi.org/simple".into(), |url| url.to_string_lossy().into()),
        }
    }

    /// Finds a library that is already on this machine.
    ///
    /// # Errors
    /// If there is none, in which case the error lists the places that were searched, or if the
    /// first is damaged.
    pub fn locate(&self) -> Result<Library, LocateError> {
        let found = if let Some(version) = self.named_version() {
            self.installed(version)
        } else if let Some(path) = &self.named {
            return Library::at(path);
        } else if let Some(path) = self.soar_home.as_deref().and_then(layout::library_in) {
            return Ok(Library::new(path, Origin::SoarHome));
        } else {
            self.python_version()
                .and_then(|version| self.in_python(&version))
                .or_else(|| self.newest_cached())
        };
        found.unwrap_or_else(|| Err(LocateError::NotFound { looked: self.places() }))
    }

    /// Finds a library, or else calls `announce` and downloads one. That also replaces a damaged
    /// one in the cache.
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
            Err(LocateError::Damaged { version, origin: Origin::Cache, .. }) => {
                self.install(&version, announce)
            }
            result => result,
        }
    }

    /// Downloads a version into the cache, calling `announce` first, unless a sound copy is there
    /// already or in the Python environment. Any number of processes may do this at once.
    ///
    /// # Errors
    /// If there is no such wheel for this platform, downloading is forbidden or fails, the wheel
    /// has the wrong hash, or the cache cannot be written. Without the crate's `download` feature,
    /// downloading always fails.
    pub fn install(
        &self,
        version: &str,
        announce: impl FnOnce(&Download),
    ) -> Result<Library, LocateError> {
        let wheel = Wheel::for_this_platform(version);
        match self.installed(version) {
            Some(Err(LocateError::Damaged { file, origin: Origin::Cache, .. }))
                if wheel.is_ok() && !self.offline =>
            {
                log::warn!("{} is damaged, and will be replaced", file.display());
            }
            Some(found) => return found,
            None => {}
        }
        let wheel = wheel?;
        if self.offline {
            return Err(LocateError::Offline { looked: self.places(), wheel: wheel.file_name() });
        }
        self.download(wheel, announce)
    }

    #[cfg(feature = "download")]
    pub(super) fn download(
        &self,
        wheel: Wheel,
        announce: impl FnOnce(&Download),
    ) -> Result<Library, LocateError> {
        let folder = self.folder(wheel.version)?;
        install::once(&folder, wheel.version, || {
            announce(&Download { version: wheel.version, folder: folder.clone() });
            super::index::download(&self.index, wheel)
        })
        .map(|path| Library::new(path, Origin::Installed))
    }

    #[cfg(not(feature = "download"))]
    fn download(&self, wheel: Wheel, _: impl FnOnce(&Download)) -> Result<Library, LocateError> {
        Err(LocateError::Download {
            url: without_login(&self.index),
            cause: "this program was built without the `download` feature of soar-sml".into(),
            wheel: wheel.file_name(),
        })
    }

    /// Puts the library of a `soar_sml` wheel into the cache, without using the network.
    ///
    /// # Errors
    /// If the file is not a sound wheel for this platform, or the cache cannot be written.
    pub fn install_wheel(&self, wheel: impl AsRef<Path>) -> Result<Library, LocateError> {
        let archive = install::read(wheel.as_ref())?;
        let version = wheel::version_of(&archive.name, &archive.bytes)?;
        install::once(&self.folder(&version)?, &version, || Ok(archive))
            .map(|path| Library::new(path, Origin::Installed))
    }

    fn named_version(&self) -> Option<&str> {
        let named = self.named.as_deref()?;
        named.to_str().filter(|text| wheel::version_numbers(text).is_some() && !named.exists())
    }

    fn folder(&self, version: &str) -> Result<PathBuf, LocateError> {
        let cache = self.cache.as_ref().ok_or(LocateError::NoCache)?;
        Ok(cache.join(format!("{version}-{}", layout::platform())))
    }

    fn installed(&self, version: &str) -> Option<Result<Library, LocateError>> {
        self.in_python(version).or_else(|| self.cached(version))
    }

    fn python_version(&self) -> Option<String> {
        python::version_of(self.site_packages.as_ref()?, "soar_sml")
    }

    fn in_python(&self, version: &str) -> Option<Result<Library, LocateError>> {
        self.python_version().filter(|installed| installed == version)?;
        let path = layout::library_in(self.site_packages.as_ref()?)?;
        Some(checked(path, version, Origin::Python))
    }

    fn cached(&self, version: &str) -> Option<Result<Library, LocateError>> {
        let path = self.folder(version).ok()?.join(layout::LIBRARY_NAME);
        path.is_file().then(|| checked(path, version, Origin::Cache))
    }

    fn newest_cached(&self) -> Option<Result<Library, LocateError>> {
        let names =
            fs::read_dir(self.cache.as_ref()?).ok()?.flatten().map(|entry| entry.file_name());
        let mut versions: Vec<_> =
            names.filter_map(|name| Some(name.to_str()?.split_once('-')?.0.to_owned())).collect();
        versions.retain(|version| wheel::version_numbers(version).is_some());
        versions.sort_by_key(|version| wheel::version_numbers(version));
        versions.iter().rev().find_map(|version| self.cached(version))
    }

    fn places(&self) -> Vec<PathBuf> {
        match self.named_version() {
            Some(version) => self.folder(version).into_iter().collect(),
            None => {
                let homes = self.soar_home.iter().flat_map(|home| layout::folders(home));
                homes.chain(self.site_packages.clone()).chain(self.cache.clone()).collect()
            }
        }
    }
}

fn checked(path: PathBuf, version: &str, origin: Origin) -> Result<Library, LocateError> {
    match checksum::damaged_file(&path, version) {
        Some(file) => Err(LocateError::Damaged { file, version: version.to_owned(), origin }),
        None => Ok(Library::new(path, origin)),
    }
}
