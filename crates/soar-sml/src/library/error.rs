//! Why Soar could not be found or installed.

use std::io;
use std::path::PathBuf;

use super::Origin;
use super::layout::LIBRARY_NAME;

/// Why Soar could not be found or installed. Each message gives the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LocateError {
    /// The path that was named does not exist.
    #[error(
        "cannot find Soar: {} does not exist\n\
         Name {LIBRARY_NAME} or its folder, or name nothing (unset EATERS_SOAR) to have it downloaded.",
        .0.display()
    )]
    NoSuchPath(PathBuf),

    /// The folder that was named holds no library.
    #[error(
        "cannot find {LIBRARY_NAME} under {}{}\n\
         Name the folder of a Soar release, or name nothing (unset EATERS_SOAR) to have it downloaded.",
        .folder.display(), list(.looked)
    )]
    NotInFolder {
        /// The folder that was named.
        folder: PathBuf,
        /// The folders that were searched.
        looked: Vec<PathBuf>,
    },

    /// Soar is not on this machine, and no download was asked for.
    #[error(
        "Soar is not installed{}\nInstall it, or set SOAR_HOME to a Soar release.", list(.looked)
    )]
    NotFound {
        /// The folders that were searched.
        looked: Vec<PathBuf>,
    },

    /// Soar is not on this machine, and downloading is forbidden.
    #[error(
        "Soar is not installed, and EATERS_OFFLINE forbids downloading it{}\n\
         Unset EATERS_OFFLINE, set SOAR_HOME to a Soar release, or install it from a copy of {wheel}.",
        list(.looked)
    )]
    Offline {
        /// The folders that were searched.
        looked: Vec<PathBuf>,
        /// The file that would have been downloaded.
        wheel: String,
    },

    /// Soar's makers publish no wheel for this platform, such as Linux on ARM.
    #[error(
        "Soar's makers publish no library for {0}\n\
         Build Soar from https://github.com/SoarGroup/Soar and set SOAR_HOME to the folder that \
         holds {LIBRARY_NAME}."
    )]
    UnsupportedPlatform(String),

    /// No hash is known for this version.
    #[error(
        "cannot download Soar {version}: the known versions are {known}\n\
         For another, set SOAR_HOME to its release, or install it from its wheel."
    )]
    UnknownVersion {
        /// The version that was asked for.
        version: String,
        /// The versions that can be downloaded.
        known: String,
    },

    /// The download failed.
    #[error(
        "cannot download Soar from {url}: {cause}\n\
         Check the network and HTTPS_PROXY, set SOAR_HOME to a Soar release, or install it from a \
         copy of {wheel}."
    )]
    Download {
        /// The address that failed.
        url: String,
        /// What went wrong.
        cause: String,
        /// The file that was wanted.
        wheel: String,
    },

    /// A wheel is not the file that Soar's makers published.
    #[error(
        "{wheel} is corrupt: its SHA-256 is {actual}, not {expected}\n\
         Nothing was installed. Download it again, and check for a proxy that alters downloads."
    )]
    Corrupt {
        /// The wheel's file name.
        wheel: String,
        /// The pinned hash.
        expected: &'static str,
        /// The hash of the bytes received.
        actual: String,
    },

    /// A library is no longer as it was installed.
    #[error("{} is damaged\n{}", .file.display(), repair(*.origin, .version))]
    Damaged {
        /// The file.
        file: PathBuf,
        /// The version of Soar that it is part of.
        version: String,
        /// Where it was found: in the cache, or in the Python environment.
        origin: Origin,
    },

    /// A file is not a wheel of Soar for this platform.
    #[error(
        "cannot install Soar from {wheel}: {cause}\n\
         Take the wheel for this platform from https://pypi.org/project/soar-sml/#files."
    )]
    BadWheel {
        /// The file.
        wheel: String,
        /// What is wrong with it.
        cause: String,
    },

    /// The user has no cache folder.
    #[error("there is no cache folder to keep Soar in\nSet EATERS_CACHE to a writable folder.")]
    NoCache,

    /// The cache cannot be written.
    #[error(
        "cannot install Soar in {}: {cause}\nSet EATERS_CACHE to a writable folder.",
        .folder.display()
    )]
    Cache {
        /// The folder that was to be written.
        folder: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

fn repair(origin: Origin, version: &str) -> String {
    match origin {
        Origin::Python => format!(
            "Install it again: `pip install --force-reinstall soar-sml=={version}`, or with uv, \
             `uv cache clean` and then as before. If you built it yourself, set EATERS_SOAR to its path."
        ),
        _ => format!("Installing Soar {version} again repairs it."),
    }
}

fn list(looked: &[PathBuf]) -> String {
    looked.iter().map(|folder| format!("\n  looked in {}", folder.display())).collect()
}
