//! The files of a submission, held in memory, where no name or link in them can do any harm.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    fmt::Display,
    fs::{self, File},
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Component, Path, PathBuf},
};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::error::SubmissionError;
use crate::digest::digest;

const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
/// The longest name that file systems hold, and the longest path that fits macOS in a scratch folder.
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 900;
/// What no name on Windows may hold, besides control characters.
const NOT_ON_WINDOWS: &str = r#"<>:"|?*"#;
/// How deep zips are opened: a zip in a zip is an accident that happens.
const MAX_NESTING: usize = 2;

/// No agent loads these, and they can be large.
pub(super) const SKIPPED_EXTENSIONS: &[&str] = &[
    "pdf", "doc", "docx", "pptx", "odt", "png", "jpg", "jpeg", "gif", "mp4", "mov", "jar", "exe",
    "dll", "so", "dylib",
];

/// What operating systems and editors leave behind.
pub(super) fn is_junk(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.ends_with('~')
        || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// A relative path as it is written on every platform.
pub(super) fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

/// Paths are compared as macOS and Windows compare them.
pub(super) fn case_folded(path: &Path) -> String {
    with_slashes(path).to_lowercase()
}

pub(super) fn is_soar(path: &Path) -> bool {
    // Notepad adds `.txt` unasked.
    let bare = if has_extension(path, &["txt"]) { &path.with_extension("") } else { path };
    has_extension(bare, &["soar"])
}

#[derive(Debug)]
pub(super) struct Contents {
    pub(super) bytes: Vec<u8>,
    /// Higher if it came in a later upload.
    pub(super) order: u64,
}

impl Contents {
    /// Whether it is more than comments.
    pub(super) fn has_commands(&self) -> bool {
        let text = String::from_utf8_lossy(&self.bytes).replace(['\0', '\u{FEFF}', '\u{FFFD}'], "");
        text.split(['\r', '\n']).map(str::trim).any(|it| !it.is_empty() && !it.starts_with('#'))
    }

    /// The files that it loads, given its own path.
    pub(super) fn sources(&self, path: &Path) -> Vec<PathBuf> {
        if is_soar(path) { soar_sml::sourced_files(path, &self.bytes) } else { Vec::new() }
    }
}

#[derive(Debug, Default)]
pub(super) struct Files {
    pub(super) by_path: BTreeMap<PathBuf, Contents>,
    bytes: u64,
    count: usize,
}

fn unreadable(name: &Path, cause: impl Display) -> SubmissionError {
    SubmissionError::Unreadable(format!("{}: {cause}", with_slashes(name)))
}

impl Files {
    /// Adds a file, zip or folder under this name. Links in it are left out.
    pub(super) fn add(
        &mut self,
        source: &Path,
        name: &Path,
        order: u64,
    ) -> Result<(), SubmissionError> {
        let walk = WalkDir::new(source).sort_by_file_name().into_iter();
        let failed = |cause: io::Error| SubmissionError::Machine(cause.to_string());
        for entry in walk.filter_entry(|it| it.depth() == 0 || !is_junk(it.file_name())) {
            let entry = entry.map_err(|cause| failed(cause.into()))?;
            let is_top = entry.depth() == 0;
            if !(entry.file_type().is_file() || is_top && source.is_file()) {
                continue;
            }
            let within = entry.path().strip_prefix(source).unwrap_or(name).to_string_lossy();
            let name = if is_top { name.to_owned() } else { name.join(&*within) };
            let file = File::open(entry.path()).map_err(failed)?;
            if has_extension(&name, &["zip"]) {
                self.add_zip(BufReader::new(file), &name, order, 1)?;
            } else if !has_extension(&name, SKIPPED_EXTENSIONS) {
                let bytes = self.read(file, failed)?;
                self.by_path.entry(name).or_insert(Contents { bytes, order });
            }
        }
        Ok(())
    }

    pub(super) fn has_agent_after(&self, order: u64) -> bool {
        self.by_path.iter().any(|(path, file)| file.order > order && is_soar(path))
    }

    /// A zip's files go in a folder of its name, so they replace none beside it.
    fn add_zip(
        &mut self,
        zip: impl Read + Seek,
        name: &Path,
        order: u64,
        depth: usize,
    ) -> Result<(), SubmissionError> {
        let mut zip = ZipArchive::new(zip).map_err(|cause| unreadable(name, cause))?;
        for index in 0..zip.len() {
            // Windows has written zips with backslashes.
            let written = zip.name_for_index(index).unwrap_or_default().replace('\\', "/");
            if written.len() > MAX_PATH_BYTES {
                return Err(unreadable(name, "a path in it is too long"));
            }
            let mut path = name.with_extension("");
            let mut is_wanted = !written.ends_with('/');
            for part in Path::new(&written).components() {
                match part {
                    Component::CurDir => {}
                    Component::Normal(part) if Path::new(part).is_relative() && !is_drive(part) => {
                        is_wanted &= !is_junk(part);
                        path.push(part);
                    }
                    _ => return Err(unreadable(name, format!("`{written}` leads out of the zip"))),
                }
            }
            if !is_wanted || has_extension(&path, SKIPPED_EXTENSIONS) {
                continue;
            }
            let entry = zip.by_index(index).map_err(|cause| unreadable(name, cause))?;
            if entry.is_symlink() {
                continue;
            }
            self.check_size(entry.size())?;
            let bytes = self.read(entry, |cause| unreadable(&path, cause))?;
            if !has_extension(&path, &["zip"]) {
                self.by_path.insert(path, Contents { bytes, order });
            } else if depth < MAX_NESTING {
                self.add_zip(Cursor::new(bytes), &path, order, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Counts what is really read, since a zip may lie about its sizes.
    fn read(
        &mut self,
        file: impl Read,
        failed: impl Fn(io::Error) -> SubmissionError,
    ) -> Result<Vec<u8>, SubmissionError> {
        let mut contents = Vec::new();
        let mut file = file.take(MAX_BYTES - self.bytes + 1);
        file.read_to_end(&mut contents).map_err(failed)?;
        self.check_size(contents.len() as u64)?;
        self.bytes += contents.len() as u64;
        self.count += 1;
        Ok(contents)
    }

    fn check_size(&self, bytes: u64) -> Result<(), SubmissionError> {
        if bytes > MAX_BYTES - self.bytes {
            Err(SubmissionError::Unreadable(format!(
                "it unpacks to more than {} MiB",
                MAX_BYTES >> 20
            )))
        } else if self.count >= MAX_FILES {
            Err(SubmissionError::Unreadable(format!("it has more than {MAX_FILES} files")))
        } else {
            Ok(())
        }
    }

    /// Removes the folders that every path starts with.
    pub(super) fn strip_common_folder(&mut self) {
        let Some(first) = self.by_path.keys().next().cloned() else { return };
        let wraps = |folder: &&Path| self.by_path.keys().all(|path| path.starts_with(folder));
        let Some(wrapper) = first.ancestors().skip(1).find(wraps) else { return };
        let bare = |path: PathBuf| path.strip_prefix(wrapper).unwrap_or(&path).to_owned();
        let files = std::mem::take(&mut self.by_path).into_iter();
        self.by_path = files.map(|(path, contents)| (bare(path), contents)).collect();
    }

    /// Leaves out the files whose names this machine cannot hold, and renames the entry if only
    /// Windows minds its name. The submission is refused only if it needs such a file.
    pub(super) fn fit_names(
        &mut self,
        entry: &mut PathBuf,
        is_windows: bool,
    ) -> Result<(), SubmissionError> {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if is_windows && !fits_windows(&name) {
            let name = name.replace(|c: char| c.is_control() || NOT_ON_WINDOWS.contains(c), "_");
            let renamed = entry.with_file_name(format!("_{name}"));
            let contents = self.by_path.remove(entry);
            self.by_path.extend(contents.map(|it| (renamed.clone(), it)));
            *entry = renamed;
        }
        let folders = self.by_path.keys().flat_map(|path| path.ancestors().skip(1));
        let folders: HashSet<_> = folders.map(case_folded).collect();
        let fits = |path: &Path| {
            let name_fits = |name: &OsStr| {
                let name = name.to_string_lossy();
                name.len() <= MAX_NAME_BYTES
                    && !name.contains('\0')
                    && (!is_windows || fits_windows(&name))
            };
            path.iter().all(name_fits) && !folders.contains(&case_folded(path))
        };
        if self.by_path.keys().all(|path| fits(path)) {
            return Ok(());
        }
        let sourced = self.by_path.iter().flat_map(|(path, file)| file.sources(path));
        let mut needed = sourced.chain([entry.clone()]).filter(|it| self.by_path.contains_key(it));
        if let Some(path) = needed.find(|path| !fits(path)) {
            let start: String = with_slashes(&path).chars().take(60).collect();
            return Err(SubmissionError::Unreadable(format!(
                "no file here can have the name {start:?}"
            )));
        }
        self.by_path.retain(|path, _| fits(path));
        Ok(())
    }

    pub(super) fn digest(&self) -> String {
        let file =
            |(path, it): (&PathBuf, &Contents)| digest([with_slashes(path).as_bytes(), &it.bytes]);
        digest(self.by_path.iter().map(file))
    }

    pub(super) fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.by_path.iter().try_for_each(|(path, contents)| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, &contents.bytes)
        })
    }
}

pub(crate) fn fits_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str());
    let is_forbidden = |c: char| c.is_control() || NOT_ON_WINDOWS.contains(c);
    !(is_device || name.contains(is_forbidden) || name.ends_with(['.', ' ']))
}

/// On Windows, joining `C:x` to a path replaces it.
fn is_drive(part: &OsStr) -> bool {
    matches!(part.as_encoded_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that are left on Windows, of these and an entry that sources `sourced`.
    fn on_windows(entry: &str, sourced: &str, others: &[&str]) -> Result<String, SubmissionError> {
        let file =
            |path: &str, text: String| (path.into(), Contents { bytes: text.into(), order: 0 });
        let mut files = Files::default();
        files.by_path.extend([file(entry, format!("source {sourced}"))]);
        files.by_path.extend(others.iter().map(|path| file(path, String::new())));
        files.fit_names(&mut entry.into(), true)?;
        Ok(files.by_path.keys().map(|path| with_slashes(path)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_name_that_windows_cannot_hold_matters_only_if_its_file_is_needed() {
        let others = ["aux.txt", "COM1/x", "notes.", "at 10:30.log", "b.soar", "LIB", "lib/x"];
        assert_eq!(on_windows("a.soar", "b.soar", &others).unwrap(), "a.soar b.soar lib/x");
        assert_eq!(on_windows("why?.soar", "b.soar", &["b.soar"]).unwrap(), "_why_.soar b.soar");
        let refused = on_windows("a.soar", "con.soar", &["con.soar"]);
        assert!(matches!(refused, Err(SubmissionError::Unreadable(it)) if it.contains("con.soar")));
    }
}
