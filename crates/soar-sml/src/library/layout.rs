//! What Soar's library is called on this platform, and where releases and wheels keep it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const LIBRARY_NAME: &str = if cfg!(windows) {
    "Soar.dll"
} else if cfg!(target_os = "macos") {
    "libSoar.dylib"
} else {
    "libSoar.so"
};

pub(super) fn platform() -> String {
    format!("{OS}-{ARCH}")
}

/// Linux wheels put a hash into the name, as in `libSoar-65a7ac9c.so`.
pub(super) fn is_library(file_name: &str) -> bool {
    let stem = file_name.strip_prefix(DLL_PREFIX).and_then(|name| name.strip_suffix(DLL_SUFFIX));
    stem.is_some_and(|stem| stem == "Soar" || stem.starts_with("Soar-"))
}

/// The folders under `root` in which a release, a build or an unpacked wheel keeps the library.
pub(super) fn folders(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let release = match (OS, ARCH) {
        ("macos", "aarch64") => "mac_ARM64",
        ("macos", _) => "mac_x86-64",
        ("windows", _) => "win_x86-64",
        _ => "linux_x86-64",
    };
    let wheel = if OS == "linux" { "soar_sml.libs" } else { "soar_sml" };
    let bin = root.join("bin");
    [root.to_owned(), root.join(release), bin.clone(), bin.join(release), root.join(wheel)]
        .into_iter()
}

pub(super) fn library_in(root: &Path) -> Option<PathBuf> {
    folders(root).find_map(|folder| {
        let entries = fs::read_dir(folder).ok()?.flatten();
        let named = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_library));
        named.map(|entry| entry.path()).filter(|path| path.is_file()).max()
    })
}

/// The parts of the C++ runtime that a Windows wheel brings with its library, in the order in which
/// they load. The cache has them beside the library.
pub(super) fn runtime(library: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = match site_packages_of(library) {
        Some(packages) => packages.join("soar_sml.libs"),
        None => library.with_file_name(""),
    };
    let names = if cfg!(windows) { &["vcruntime140_1.dll", "msvcp140.dll"][..] } else { &[] };
    names.iter().map(move |name| folder.join(name))
}

/// Where the Windows wheel that holds this library was unpacked, if one does.
pub(super) fn site_packages_of(library: &Path) -> Option<&Path> {
    library.parent().filter(|folder| folder.ends_with("soar_sml"))?.parent()
}
