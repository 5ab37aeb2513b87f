//! Which rules the games of a test made fire.

use std::{
    collections::BTreeMap,
    fmt::Write,
    path::{Path, PathBuf},
};

use soar_sml::rule::RuleRef;

/// How often each rule in an agent's files fired, over some games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage(BTreeMap<PathBuf, BTreeMap<(usize, String), u64>>);

/// One rule's part in a [`Coverage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleFirings<'a> {
    /// Its file.
    pub file: &'a Path,
    /// The line of its `sp`, from 1.
    pub line: usize,
    /// Its name.
    pub name: &'a str,
    /// How often it fired.
    pub firings: u64,
}

impl Coverage {
    /// The rules, by file and line.
    pub fn rules(&self) -> impl Iterator<Item = RuleFirings<'_>> {
        self.0.iter().flat_map(|(file, rules)| {
            rules.iter().map(|(&(line, ref name), &firings)| RuleFirings {
                file,
                line,
                name,
                firings,
            })
        })
    }

    /// Adds the firings of other games.
    pub fn merge(&mut self, other: &Self) {
        other.rules().for_each(|it| self.add(it.file.to_owned(), it.line, it.name, it.firings));
    }

    /// As an lcov tracefile, in which each rule is a line and a function.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (file, rules) in &self.0 {
            let (found, hit) = (rules.len(), rules.values().filter(|&&count| count > 0).count());
            let records = |record: fn(usize, String, u64) -> String| -> String {
                let name = |name: &str| name.replace(|c: char| c == ',' || c.is_control(), "_");
                rules.iter().map(|((line, it), &count)| record(*line, name(it), count)).collect()
            };
            let _ = write!(
                text,
                "TN:\nSF:{}\n{}{}FNF:{found}\nFNH:{hit}\n{}LF:{found}\nLH:{hit}\nend_of_record\n",
                file.display(),
                records(|line, name, _| format!("FN:{line},{name}\n")),
                records(|_, name, count| format!("FNDA:{count},{name}\n")),
                records(|line, _, count| format!("DA:{line},{count}\n")),
            );
        }
        text
    }

    /// Adds one game. Rules that were learnt, or are in no file, are left out.
    pub(super) fn add_game(&mut self, firings: Vec<(RuleRef, u64)>) {
        for (RuleRef { name, location, .. }, count) in firings {
            location.into_iter().for_each(|at| self.add(at.file, at.line, &name, count));
        }
    }

    /// The same, with each file under another path.
    pub(super) fn with_paths(&self, path_of: impl Fn(&Path) -> PathBuf) -> Self {
        let mut moved = Self::default();
        self.rules().for_each(|it| moved.add(path_of(it.file), it.line, it.name, it.firings));
        moved
    }

    fn add(&mut self, file: PathBuf, line: usize, name: &str, firings: u64) {
        // Coverage services match paths as text, so `lib/../a.soar` must be `a.soar`.
        let file = path_clean::clean(file);
        let count = self.0.entry(file).or_default().entry((line, name.to_owned())).or_default();
        *count = count.saturating_add(firings);
    }
}
