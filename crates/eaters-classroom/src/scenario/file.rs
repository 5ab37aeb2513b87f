//! A scenario as it is written, and the places of the faults in it.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use eaters_arena::GameWord;
use eaters_files::{FileError, read_text};
use toml::Spanned;

use super::{checks::Located, keys::Keys};

/// A scenario file whose keys are all known. It becomes a [`Scenario`](super::Scenario) of the game
/// that it names.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) keys: Keys,
    /// The byte at which each line starts.
    line_starts: Vec<usize>,
}

const BACKSLASH: &str = "between double quotes a backslash starts an escape, such as \\t for a tab, so write paths with /";

/// Serde's words for Rust's types, each with a user's words for the same.
const PLAINER: [(&str, &str); 7] = [
    (" field `", " key `"),
    ("expected i64", "expected a whole number"),
    ("expected i32", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list, between [ and ]"),
    ("expected a map", "expected a table, between { and }"),
];

impl ScenarioFile {
    /// Reads a file. Each of its keys must be known, and of the right type.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::parse(path.as_ref(), read_text(&path)?)
    }

    /// Reads the text of a file. Its maps, opponents and fixtures are looked for beside `path`.
    pub fn parse(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Self, FileError> {
        Self::parse_owned(path.into(), text.into())
    }

    /// This is not generic, so that no caller compiles TOML's reader again.
    fn parse_owned(path: PathBuf, text: String) -> Result<Self, FileError> {
        let keys = toml::from_str(&text).map_err(|error| toml_error(&path, &text, &error))?;
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = [0].into_iter().chain(after_breaks).collect();
        let file = Self { path, text, keys, line_starts };
        let paths = file.keys.case.iter().flat_map(|case| case.get_ref().paths());
        for word in file.keys.game.iter().chain(paths) {
            if word.get_ref().contains(char::is_control) {
                return Err(file.error(word, BACKSLASH));
            }
        }
        Ok(file)
    }

    /// Its game, which is Eaters unless it says otherwise. It fails if there is no such game.
    pub fn known_game(&self) -> Result<GameWord, FileError> {
        let Some(game) = &self.keys.game else { return Ok(GameWord::default()) };
        game.get_ref().parse().map_err(|cause| self.error(game, cause))
    }

    /// The folder from which the paths in it start.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The line that holds a byte, from 1.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The character of its line at which a byte stands, from 1.
    pub(super) fn column_at(&self, offset: usize) -> usize {
        let before = self.text.get(self.line_starts[self.line_at(offset) - 1]..offset);
        before.map_or(1, |before| before.chars().count() + 1)
    }

    pub(super) fn located<K, T>(&self, key: &Spanned<K>, expectation: T) -> Located<T> {
        Located { expectation, line: self.line_at(key.span().start) }
    }

    /// The byte at which the text of a string starts, after its quotes.
    pub(super) fn start_of_text(&self, string: &Spanned<String>) -> usize {
        let written = self.text.get(string.span()).unwrap_or_default();
        // TOML drops a line break that directly follows three quotes.
        let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
        let opening = openings.into_iter().find(|opening| written.starts_with(opening));
        string.span().start + opening.map_or(1, str::len)
    }

    pub(super) fn error<T>(&self, value: &Spanned<T>, cause: impl fmt::Display) -> FileError {
        self.error_at(value.span().start, cause)
    }

    pub(super) fn error_at(&self, offset: usize, cause: impl fmt::Display) -> FileError {
        FileError::at(&self.path, &self.text, offset, cause)
    }

    /// An error on a line of a string, from 1.
    pub(super) fn error_within(
        &self,
        string: &Spanned<String>,
        line: usize,
        cause: impl fmt::Display,
    ) -> FileError {
        let index = (self.line_at(self.start_of_text(string)) + line).saturating_sub(2);
        match self.line_starts.get(index) {
            Some(start) if string.span().contains(start) => self.error_at(*start, cause),
            _ => self.error(string, cause),
        }
    }
}

/// Says what TOML has refused in a user's words, with its likely cause.
fn toml_error(path: &Path, text: &str, error: &toml::de::Error) -> FileError {
    let offset = error.span().unwrap_or_default().start;
    let (before, after) = text.split_at_checked(offset).unwrap_or_default();
    let rest_of_line = after.lines().next().unwrap_or_default();
    let is_in_escape = before.trim_end_matches(char::is_alphanumeric).ends_with('\\');
    let mut cause = plainer(error.message());
    if is_in_escape {
        cause += &format!(": {BACKSLASH}");
    } else if rest_of_line.contains(['“', '”', '‘', '’']) {
        cause += ": this has curly quotes, and TOML needs straight ones (\")";
    } else if rest_of_line.starts_with('\u{a0}') {
        cause = "this is a no-break space, and TOML needs an ordinary one".to_owned();
    }
    FileError::at(path, text, offset, cause)
}

/// A message of serde's, without Rust's words for types.
pub(super) fn plainer(message: &str) -> String {
    let mut message = message.to_owned();
    for (theirs, ours) in PLAINER {
        message = message.replace(theirs, ours);
    }
    message
}
