//! What the name of a student's file tells, and how names are compared.

use std::{
    ffi::OsStr,
    path::{Component, Path},
};

use unicode_normalization::UnicodeNormalization;

/// What no name on Windows may hold, besides control characters.
const NOT_ON_WINDOWS: &str = r#"<>:"|?*"#;

/// No agent loads these, and they can be large.
const DOCUMENT_EXTENSIONS: &[&str] = &[
    "pdf", "doc", "docx", "pptx", "odt", "png", "jpg", "jpeg", "gif", "mp4", "mov", "jar", "exe",
    "dll", "so", "dylib",
];

const ARCHIVE_EXTENSIONS: &[&str] = &[
    "zip", "zipx", "7z", "rar", "tar", "gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz", "zst",
    "tzst", "lz", "lz4", "lzma", "z", "cab", "arj", "ace", "alz", "egg", "lzh", "sit", "sitx",
    "aar", "cpgz", "cpio", "dmg", "iso",
];

/// Whether this is something that an operating system or an editor has left behind.
pub(super) fn is_junk(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.ends_with('~')
        || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub(super) fn is_document(path: &Path) -> bool {
    has_extension(path, DOCUMENT_EXTENSIONS)
}

pub(super) fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

/// Whether a file is an archive of any kind, or a piece of one such as `lab.7z.001` or `lab.zip.part`.
pub(super) fn is_archive(path: &Path) -> bool {
    let has_ending = |path: &Path| has_extension(path, ARCHIVE_EXTENSIONS);
    !is_soar(path)
        && !is_document(path)
        && (has_ending(path) || has_ending(&path.with_extension("")))
}

pub(crate) fn is_soar(path: &Path) -> bool {
    // Notepad adds `.txt` unasked.
    let bare = if has_extension(path, &["txt"]) { &path.with_extension("") } else { path };
    has_extension(bare, &["soar"])
}

/// Whether a file is a student's agent, or may hold one.
pub(crate) fn is_agent_file(path: &Path) -> bool {
    is_soar(path) || is_archive(path)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A file's name up to its first dot, [`folded`].
pub(super) fn stem(path: &Path) -> String {
    folded(file_name(path)).split('.').next().unwrap_or_default().to_owned()
}

/// A relative path as it is written on every platform.
pub(super) fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

/// A name with each accent joined to its letter. macOS keeps the two apart.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// A path as macOS compares it, without regard to letter case or to how accents are stored.
pub(super) fn folded(path: impl AsRef<Path>) -> String {
    soar_sml::host::folded(path.as_ref())
}

/// How many folders a path climbs before it goes down again.
pub(super) fn climb(path: &Path) -> usize {
    path.components().take_while(|part| *part == Component::ParentDir).count()
}

/// Whether a path starts at a root or a drive, on any system.
pub(super) fn is_absolute(path: &Path) -> bool {
    path.has_root() || path.iter().any(is_drive)
}

/// On Windows, joining `C:x` to a path replaces it.
pub(super) fn is_drive(part: &OsStr) -> bool {
    matches!(part.as_encoded_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub(super) fn is_forbidden_on_windows(character: char) -> bool {
    character.is_control() || NOT_ON_WINDOWS.contains(character)
}

pub(crate) fn fits_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt")).unwrap_or_default();
    let is_port = matches!(port.as_bytes(), [b'0'..=b'9']);
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str());
    !(is_device || name.contains(is_forbidden_on_windows) || name.ends_with(['.', ' ']))
}
