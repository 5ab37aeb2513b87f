//! Annotations for GitHub Actions, which shows each beside its line in a pull request.

use std::{
    env, fmt,
    path::{Path, PathBuf},
};

use crate::output;

/// How GitHub marks an annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Error,
    Warning,
}

/// A message about a place in a file. It displays as GitHub's workflow command.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation<'a> {
    pub(crate) level: Level,
    /// The file, by an absolute path or one from the working directory.
    pub(crate) file: Option<&'a Path>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) title: &'a str,
    pub(crate) message: &'a str,
}

impl Annotation<'_> {
    /// Prints the annotation if this is a GitHub Actions job. GitHub reads standard error too, and
    /// there it leaves the results alone.
    pub(crate) fn print(&self) {
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            output::note(self);
        }
    }
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let properties = [
            ("file", self.file.map(from_repository)),
            ("line", self.line.map(|line| line.to_string())),
            ("col", self.column.map(|column| column.to_string())),
            ("title", Some(eaters_classroom::printable(self.title))),
        ];
        let properties = properties.into_iter().filter_map(|(name, value)| {
            Some(format!("{name}={}", escaped(&value?).replace(':', "%3A").replace(',', "%2C")))
        });
        let command = match self.level {
            Level::Error => "error",
            Level::Warning => "warning",
        };
        let message = escaped(&eaters_classroom::printable(self.message));
        write!(f, "::{command} {}::{message}", properties.collect::<Vec<_>>().join(","))
    }
}

/// A file's path from the root of the repository, which need not be the working directory.
fn from_repository(file: &Path) -> String {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let root = env::var_os("GITHUB_WORKSPACE").map_or_else(|| PathBuf::from("."), PathBuf::from);
    let file = real(file);
    let path = file.strip_prefix(real(&root)).unwrap_or(&file);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Keeps text on the command's one line.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
