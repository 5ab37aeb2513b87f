//! Pointing at a place in a user's file.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use unicode_width::UnicodeWidthStr;

/// How many characters of a long line are shown on each side of the place.
const CONTEXT: usize = 60;

/// A file that cannot be used. It prints the cause and, if there is one, the place:
///
/// ```
/// let error = eaters_files::FileError::at("lab.toml", "a = 1\nturns = x\n", 14, "not a number");
/// assert_eq!(error.to_string(), "\
/// lab.toml:2:9: not a number
///   2 | turns = x
///     |         ^");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    cause: String,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    /// The column is unknown for a fault of a whole line.
    column: Option<usize>,
    before: String,
    after: String,
}

impl FileError {
    /// A fault of the whole file.
    pub fn new(path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self { path: path.into(), cause: cause.to_string(), place: None }
    }

    /// A fault at byte `offset` of the file's `text`. An offset past the end means the end.
    pub fn at(
        path: impl Into<PathBuf>,
        text: &str,
        offset: usize,
        cause: impl fmt::Display,
    ) -> Self {
        let mut offsets = (0..=offset.min(text.len())).rev();
        let (head, tail) = offsets.find_map(|at| text.split_at_checked(at)).unwrap_or_default();
        let before = head.rsplit('\n').next().unwrap_or_default();
        let after = tail.lines().next().unwrap_or_default();
        let place = Place {
            line: head.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: Some(before.chars().count() + 1),
            before: match before.char_indices().nth_back(CONTEXT) {
                Some((start, _)) => format!("…{}", &before[start..]),
                None => before.to_owned(),
            },
            after: match after.char_indices().nth(CONTEXT) {
                Some((end, _)) => format!("{}…", &after[..end]),
                None => after.to_owned(),
            },
        };
        Self { place: Some(Box::new(place)), ..Self::new(path, cause) }
    }

    /// This error, as a fault of its whole line rather than of one character.
    pub(crate) fn without_column(mut self) -> Self {
        if let Some(place) = &mut self.place {
            place.column = None;
        }
        self
    }

    /// The path of the file that cannot be used.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line of the fault, from 1, unless the fault is of the whole file.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The fault's character in its line, from 1, unless the fault is of a whole line or file.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref()?.column
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    fn headline(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path.to_string_lossy()))?;
        for number in [self.line(), self.column()].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}", printable(&self.cause))
    }
}

/// A file's control characters are shown, and must not act on the terminal. A tab would misplace
/// the caret.
fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() && c != '\n' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.headline(f)?;
        let Some(place) = &self.place else { return Ok(()) };
        let (number, before) = (place.line.to_string(), printable(&place.before));
        write!(f, "\n  {number} | {before}{}", printable(&place.after).trim_end())?;
        if place.column.is_some() {
            write!(f, "\n  {} | {}^", " ".repeat(number.len()), " ".repeat(before.width()))?;
        }
        Ok(())
    }
}

impl std::error::Error for FileError {}

/// Something in a file that is ignored, or may not mean what its author meant. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(crate) FileError);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.headline(f)
    }
}

/// The end of a message that suggests a word, if there is one to suggest.
pub fn did_you_mean(word: Option<&str>) -> String {
    word.map(|word| format!(": did you mean `{word}`?")).unwrap_or_default()
}
