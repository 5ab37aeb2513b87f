//! The keys of a scenario file, as TOML gives them.

use std::collections::BTreeMap;

use eaters_arena::harness::{Attributes, CommandPattern, Tree};
use serde::Deserialize;
use toml::Spanned;

use super::expectation::StatBound;

/// A key that may be left out, with the place of its value.
pub(super) type Key<T> = Option<Spanned<T>>;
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
    pub(super) settings: Key<Fields>,
    pub(super) think: Key<i64>,
    pub(super) input: Key<Attributes>,
    #[serde(default)]
    pub(super) change: Vec<Spanned<ChangeKeys>>,
    #[serde(default)]
    pub(super) source: Vec<Spanned<String>>,
    pub(super) soar: Key<String>,
    #[serde(default)]
    pub(super) functions: BTreeMap<String, Spanned<Tree>>,
    pub(super) timeout: Key<f64>,
    pub(super) points: Key<f64>,
    #[serde(default)]
    pub(super) requires: Vec<Spanned<String>>,
    pub(super) hint: Option<String>,
    #[serde(default)]
    pub(super) hidden: bool,
    #[serde(default)]
    pub(super) expect: ExpectKeys,
}

impl CaseKeys {
    /// Every word that may hold the path of a file.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Spanned<String>> {
        let opponents = self.opponents.iter().flat_map(Spanned::get_ref);
        self.map.iter().chain(opponents).chain(&self.source)
    }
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
    pub(super) max_mean_score: Key<f64>,
    pub(super) position: Key<Vec<i32>>,
    pub(super) max_wall_bumps: Key<i64>,
    pub(super) max_idle_turns: Key<i64>,
    pub(super) min_hits: Key<i64>,
    pub(super) min_kills: Key<i64>,
    pub(super) max_deaths: Key<i64>,
    pub(super) min_health: Key<i64>,
    pub(super) min_energy: Key<i64>,
    pub(super) min_missiles: Key<i64>,
    pub(super) halts: Key<bool>,
    pub(super) succeeds: Key<bool>,
    pub(super) min_decisions: Key<i64>,
    pub(super) max_decisions: Key<i64>,
    pub(super) prints: Vec<Spanned<String>>,
    pub(super) never_prints: Vec<Spanned<String>>,
    pub(super) commands: Key<Vec<CommandPattern>>,
    pub(super) never_commands: Key<Vec<CommandPattern>>,
    pub(super) only_commands: Key<Vec<Spanned<Tree>>>,
    pub(super) memory: Vec<Spanned<String>>,
    pub(super) ever: Vec<Spanned<String>>,
    pub(super) never: Vec<Spanned<String>>,
    pub(super) never_stalls: Key<bool>,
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

/// The value of a key, if it is there.
pub(super) fn value<T: Clone>(key: &Key<T>) -> Option<T> {
    key.as_ref().map(|key| key.get_ref().clone())
}

/// The byte at which the value of a key starts, if it is there.
pub(super) fn offset<T>(key: Option<&Spanned<T>>) -> Option<usize> {
    key.map(|key| key.span().start)
}
