//! Which rules the games of a test made fire.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use soar_sml::{Location, rule::RuleRef};

/// How often each rule in an agent's files fired, over some games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage(BTreeMap<PathBuf, BTreeMap<(usize, String), u64>>);

/// One file's part in a [`Coverage`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileCoverage<'a> {
    /// The file's path.
    pub path: &'a Path,
    /// The file's rules, by line.
    pub rules: Vec<RuleFirings<'a>>,
}

/// One rule's part in a [`Coverage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleFirings<'a> {
    /// The line of its `sp`, from 1.
    pub line: usize,
    /// The rule's name.
    pub name: &'a str,
    /// How often it fired.
    pub firings: u64,
}

impl FileCoverage<'_> {
    /// How many of its rules have fired.
    pub fn fired(&self) -> usize {
        self.rules.iter().filter(|rule| rule.firings > 0).count()
    }

    fn lcov(&self) -> String {
        let name =
            |rule: &RuleFirings<'_>| rule.name.replace(|c: char| c == ',' || c.is_control(), "_");
        let (rules, found, hit) = (self.rules.iter(), self.rules.len(), self.fired());
        let mut text = format!("TN:\nSF:{}\n", self.path.display());
        text.extend(rules.clone().map(|rule| format!("FN:{},{}\n", rule.line, name(rule))));
        text.extend(rules.clone().map(|rule| format!("FNDA:{},{}\n", rule.firings, name(rule))));
        text += &format!("FNF:{found}\nFNH:{hit}\n");
        text.extend(rules.map(|rule| format!("DA:{},{}\n", rule.line, rule.firings)));
        text + &format!("LF:{found}\nLH:{hit}\nend_of_record\n")
    }
}

impl Coverage {
    /// Each file that has rules, by path.
    pub fn files(&self) -> impl Iterator<Item = FileCoverage<'_>> {
        self.0.iter().map(|(path, rules)| {
            let rules = rules.iter().map(|(&(line, ref name), &firings)| RuleFirings {
                line,
                name,
                firings,
            });
            FileCoverage { path, rules: rules.collect() }
        })
    }

    /// Adds the firings of other games.
    pub fn merge(&mut self, other: &Self) {
        for file in other.files() {
            self.add(file.path, &file.rules);
        }
    }

    /// The text of an lcov tracefile, in which each rule is a line and a function.
    pub fn lcov(&self) -> String {
        self.files().map(|file| file.lcov()).collect()
    }

    /// Adds one game. Rules that were learnt, or are in no file, are left out.
    pub(super) fn add_game(&mut self, rules: Vec<(RuleRef, u64)>) {
        for (RuleRef { name, location }, firings) in rules {
            if let Some(Location { file, line }) = location {
                self.add(&file, &[RuleFirings { line, name: &name, firings }]);
            }
        }
    }

    /// This coverage with each file under another path.
    pub(super) fn with_paths(&self, path_of: impl Fn(&Path) -> PathBuf) -> Self {
        let mut moved = Self::default();
        for file in self.files() {
            moved.add(&path_of(file.path), &file.rules);
        }
        moved
    }

    fn add(&mut self, file: &Path, rules: &[RuleFirings<'_>]) {
        // Coverage services match paths as text, so `lib/../a.soar` must be `a.soar`.
        let counts = self.0.entry(path_clean::clean(file)).or_default();
        for rule in rules {
            let count = counts.entry((rule.line, rule.name.to_owned())).or_default();
            *count = count.saturating_add(rule.firings);
        }
    }
}
