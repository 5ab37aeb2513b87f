//! A scenario as it is written.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use eaters_arena::{
    GameName,
    harness::{Attributes, CommandPattern, Tree},
};
use eaters_files::{FileError, read_text};
use serde::Deserialize;
use toml::Spanned;

use super::expectation::StatBound;

/// A scenario file whose keys are all known. It becomes a [`Scenario`](super::Scenario) of the game
/// that it names.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) keys: Keys,
}

const BACKSLASH: &str = "between double quotes a backslash starts an escape, such as \\t for a tab, so write paths with /";

/// Serde's words for Rust's types, and a user's.
const PLAINER: [(&str, &str); 6] = [
    (" field `", " key `"),
    ("expected i64", "expected a whole number"),
    ("expected i32", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list, between [ and ]"),
];

type Key<T> = Option<Spanned<T>>;
/// A table whose keys only the game knows.
pub(super) type Fields = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Keys {
    pub(super) title: Option<String>,
    pub(super) game: Key<String>,
    #[serde(default)]
    pub(super) case: Vec<Spanned<CaseKeys>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[case]] table")]
pub(super) struct CaseKeys {
    pub(super) name: Spanned<String>,
    pub(super) board: Key<String>,
    pub(super) map: Key<String>,
    pub(super) turns: Key<i64>,
    pub(super) seeds: Key<i64>,
    pub(super) train: Key<i64>,
    pub(super) opponents: Key<Vec<Spanned<String>>>,
    pub(super) start_score: Key<i64>,
    pub(super) facing: Key<String>,
    #[serde(default)]
    pub(super) start: Vec<Spanned<Fields>>,
    pub(super) rules: Key<Fields>,
    pub(super) setup: Key<Fields>,
    pub(super) think: Key<i64>,
    pub(super) input: Key<Attributes>,
    #[serde(default)]
    pub(super) change: Vec<Spanned<ChangeKeys>>,
    pub(super) timeout: Key<f64>,
    pub(super) points: Key<f64>,
    pub(super) hint: Option<String>,
    #[serde(default)]
    pub(super) hidden: bool,
    #[serde(default)]
    pub(super) expect: ExpectKeys,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[case.change]] table")]
pub(super) struct ChangeKeys {
    pub(super) turn: Key<i64>,
    pub(super) command: Option<CommandPattern>,
    pub(super) status: Key<String>,
    pub(super) times: Key<i64>,
    #[serde(default)]
    pub(super) input: Attributes,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as { min_score = 10 }")]
pub(super) struct ExpectKeys {
    pub(super) min_score: Key<f64>,
    pub(super) min_mean_score: Key<f64>,
    pub(super) position: Key<Vec<i32>>,
    pub(super) max_wall_bumps: Key<i64>,
    pub(super) max_idle_turns: Key<i64>,
    pub(super) min_hits: Key<i64>,
    pub(super) min_kills: Key<i64>,
    pub(super) max_deaths: Key<i64>,
    pub(super) min_health: Key<i64>,
    pub(super) min_energy: Key<i64>,
    pub(super) min_missiles: Key<i64>,
    pub(super) halts: Option<bool>,
    pub(super) min_decisions: Key<i64>,
    pub(super) max_decisions: Key<i64>,
    pub(super) prints: Vec<Spanned<String>>,
    pub(super) never_prints: Vec<Spanned<String>>,
    pub(super) commands: Vec<CommandPattern>,
    pub(super) never_commands: Vec<CommandPattern>,
    pub(super) only_commands: Key<Vec<Spanned<Tree>>>,
    pub(super) memory: Vec<Spanned<String>>,
    pub(super) ever: Vec<Spanned<String>>,
    pub(super) never: Vec<Spanned<String>>,
    pub(super) never_stalls: bool,
    pub(super) wins_at_least: Key<f64>,
    pub(super) clean_output: Key<bool>,
}

impl ExpectKeys {
    /// Every condition on working memory.
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.memory.iter().chain(&self.ever).chain(&self.never)
    }

    /// The keys that bound one of a game's own numbers.
    pub(super) fn stat_bounds(&self) -> [(StatBound, &Key<i64>); 6] {
        [
            (StatBound("min_hits"), &self.min_hits),
            (StatBound("min_kills"), &self.min_kills),
            (StatBound("max_deaths"), &self.max_deaths),
            (StatBound("min_health"), &self.min_health),
            (StatBound("min_energy"), &self.min_energy),
            (StatBound("min_missiles"), &self.min_missiles),
        ]
    }
}

impl ScenarioFile {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, is not TOML, or has a key that is unknown or of the wrong type.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::parse(path.as_ref(), read_text(&path)?)
    }

    /// As [`read`](Self::read), given the text. Maps and opponents are looked for beside `path`.
    ///
    /// # Errors
    /// If it is not TOML, or has a key that is unknown or of the wrong type.
    pub fn parse(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Self, FileError> {
        Self::from_toml(path.into(), text.into())
    }

    fn from_toml(path: PathBuf, text: String) -> Result<Self, FileError> {
        let keys: Keys = toml::from_str(&text).map_err(|error| {
            let at = error.span().unwrap_or_default().start;
            let plainer = |text: String, (theirs, ours): &(&str, &str)| text.replace(theirs, ours);
            let cause = PLAINER.iter().fold(error.message().to_owned(), plainer);
            let line = text.get(at..).and_then(|rest| rest.lines().next()).unwrap_or_default();
            let cause = if text.get(..at).is_some_and(|before| before.ends_with('\\'))
                || cause.contains("unicode")
            {
                format!("{cause}: {BACKSLASH}")
            } else if line.contains(['“', '”', '‘', '’']) {
                format!("{cause}: this has curly quotes, and TOML needs straight ones (\")")
            } else if line.starts_with('\u{a0}') {
                "this is a no-break space, and TOML needs an ordinary one".to_owned()
            } else {
                cause
            };
            FileError::at(&path, &text, at, cause)
        })?;
        let cases = keys.case.iter().map(Spanned::get_ref);
        let mut paths = cases.flat_map(|case| {
            case.map.iter().chain(case.opponents.iter().flat_map(Spanned::get_ref))
        });
        if let Some(word) = paths.find(|word| word.get_ref().contains(char::is_control)) {
            return Err(FileError::at(&path, &text, word.span().start, BACKSLASH));
        }
        Ok(Self { path, text, keys })
    }

    /// The name of its game: `eaters` unless it says otherwise.
    pub fn game(&self) -> String {
        let named = self.keys.game.as_ref().map(|game| game.get_ref().to_lowercase());
        named.unwrap_or_else(|| GameName::default().to_string())
    }

    /// Its game, for [`with_game`](eaters_arena::with_game).
    ///
    /// # Errors
    /// If there is no such game.
    pub fn known_game(&self) -> Result<GameName, FileError> {
        let Some(game) = &self.keys.game else { return Ok(GameName::default()) };
        game.get_ref().parse().map_err(|cause| self.error(game, cause))
    }

    pub(super) fn error<T>(&self, value: &Spanned<T>, cause: impl fmt::Display) -> FileError {
        FileError::at(&self.path, &self.text, value.span().start, cause)
    }

    /// An error on a line of a string, from 1.
    pub(super) fn error_within(
        &self,
        string: &Spanned<String>,
        line: usize,
        cause: impl fmt::Display,
    ) -> FileError {
        let written = self.text.get(string.span()).unwrap_or_default();
        // TOML drops a line break that directly follows the opening quotes.
        let skipped = usize::from(written.get(3..4) == Some("\n"));
        let mut starts = written.match_indices('\n').map(|(at, _)| at + 1);
        let within = (line + skipped).checked_sub(2).and_then(|breaks| starts.nth(breaks));
        FileError::at(&self.path, &self.text, string.span().start + within.unwrap_or(0), cause)
    }
}
