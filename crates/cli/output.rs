//! Results go to standard output, and everything else to standard error.

use std::{
    collections::HashSet,
    fmt::Display,
    io::{self, Write},
    path::{Path, PathBuf, is_separator},
};

use clap::builder::{PathBufValueParser, TypedValueParser};
pub(crate) use eaters_wording::counted;
use indicatif::{ProgressBar, ProgressStyle};
use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::failure::{Failure, Result};

/// Prints a line of the results.
pub(crate) fn print(line: impl Display) -> Result {
    io::stdout().write_all(format!("{line}\n").as_bytes()).map_err(Failure::printing)
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> Result {
    print(serde_json::to_string(value).map_err(Failure::input)?)
}

/// Says something that is not a result. Nothing is lost if nobody is listening.
pub(crate) fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Parses a flag that names a file to write. A user who takes the flag for a switch gives it the
/// agent or scenario that follows.
pub(crate) fn file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["soar", "toml", "cnf"].iter().any(|known| extension == *known) && path.is_file() {
            return Err("that file would be overwritten; this flag takes the name of one to write");
        } else if path.file_name().is_none() || path.to_string_lossy().ends_with(is_separator) {
            return Err("that is a folder; this flag takes the name of a file to write");
        }
        Ok(path)
    })
}

/// Refuses one file for two of a command's outputs, since the second would overwrite the first.
pub(crate) fn require_distinct<'a>(files: impl IntoIterator<Item = &'a Option<PathBuf>>) -> Result {
    let mut seen = HashSet::new();
    match files.into_iter().flatten().find(|file| !seen.insert(std::path::absolute(file).ok())) {
        Some(file) => Err(Failure::Input(format!("two flags name the file {}", file.display()))),
        None => Ok(()),
    }
}

/// Writes a file whole, or leaves it as it was.
pub(crate) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    eaters_files::write_whole(path, contents).map_err(|cause| Failure::writing(path, cause))
}

/// The file for one of `count` things, from 0. Unless it is the only one, its number from 1 comes
/// before the extension.
pub(crate) fn numbered(path: &Path, index: u64, count: u64) -> PathBuf {
    if count == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{:0width$}", index + 1, width = count.to_string().len()));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// Makes sure now that a file can be saved later, without touching what it holds.
pub(crate) fn reserve(path: &Path) -> Result {
    eaters_files::check_writable(path).map_err(|cause| Failure::writing(path, cause))
}

/// A bar that counts `things`, and is drawn only on a terminal.
pub(crate) fn progress(count: u64, things: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}} left");
    let style = ProgressStyle::with_template(&template);
    ProgressBar::new(count).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(crate) fn start_logging(verbosity: u8) {
    let levels = [LevelFilter::Warn, LevelFilter::Debug, LevelFilter::Trace];
    log::set_max_level(levels[usize::from(verbosity.min(2))]);
    // It fails only if there is a logger already.
    let _ = log::set_logger(&Plain);
}

/// Logs as a compiler does: `warning: ...`.
struct Plain;

impl Log for Plain {
    /// The libraries that download Soar would log an index's address, which can hold a password.
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        !["ureq", "rustls"].iter().any(|library| metadata.target().starts_with(library))
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = match record.level() {
            Level::Error | Level::Warn => console::style("warning:").yellow().bold(),
            _ => console::style("log:").dim(),
        };
        let text = eaters_classroom::printable(&record.args().to_string());
        note(format!("{} {text}", label.for_stderr()));
    }

    fn flush(&self) {}
}
