//! Where each rule was written. The kernel keeps neither a rule's line nor its text.

use std::collections::HashMap;

use super::loaded::{Loaded, Replacement, Warning};
use crate::error::Location;
use crate::inspect::Verdict;
use crate::syntax::lexer::numbered;
use crate::syntax::rule::{self, Mention};
use crate::syntax::statement::Statement;

/// A rule that calls `(succeeded)` or `(failed)`.
pub(crate) struct VerdictRule {
    pub(crate) verdict: Verdict,
    /// The rule whose firings count as this one's. Soar takes both calls for `(halt)`, and so drops
    /// a rule as a duplicate even of one that gives the other verdict.
    pub(crate) fires_as: String,
}

#[derive(Default)]
pub(crate) struct Definitions {
    written: HashMap<String, (Location, String)>,
    /// The lines of comment directly above each rule that has any.
    comments: HashMap<String, String>,
    /// What was said of each rule when it was last loaded.
    remarks: HashMap<String, (Vec<Warning>, Vec<Replacement>)>,
    /// The rules that call `(succeeded)` or `(failed)`, whether they were typed or are in a file.
    verdicts: HashMap<String, VerdictRule>,
}

impl Definitions {
    pub(crate) fn record(&mut self, rule: &str, location: Location, statement: &Statement<'_>) {
        self.forget(rule);
        self.written.insert(rule.to_owned(), (location, statement.text.to_owned()));
        if !statement.comment.is_empty() {
            self.comments.insert(rule.to_owned(), statement.comment.to_owned());
        }
    }

    pub(crate) fn forget(&mut self, rule: &str) {
        self.remarks.remove(rule);
        self.written.remove(rule);
        self.comments.remove(rule);
    }

    /// Takes all that is known of a rule from another agent's definitions.
    pub(crate) fn copy(&mut self, rule: &str, other: &Self) {
        self.forget(rule);
        self.written.extend(other.written.get(rule).map(|known| (rule.into(), known.clone())));
        self.comments.extend(other.comments.get(rule).map(|known| (rule.into(), known.clone())));
        self.remarks.extend(other.remarks.get(rule).map(|known| (rule.into(), known.clone())));
    }

    pub(crate) fn comment(&self, rule: &str) -> Option<&str> {
        self.comments.get(self.written_name(rule)).map(String::as_str)
    }

    pub(crate) fn set_verdict(&mut self, rule: &str, verdict: Option<Verdict>) {
        match verdict {
            Some(verdict) => self
                .verdicts
                .insert(rule.to_owned(), VerdictRule { verdict, fires_as: rule.to_owned() }),
            None => self.verdicts.remove(rule),
        };
    }

    pub(crate) fn note_duplicate(&mut self, rule: &str, original: &str) {
        let original = self.written_name(original).to_owned();
        if let Some(rule) = self.verdicts.get_mut(rule) {
            rule.fires_as = original;
        }
    }

    pub(crate) fn verdicts(&self) -> &HashMap<String, VerdictRule> {
        &self.verdicts
    }

    pub(crate) fn keep_remarks(&mut self, loaded: &Loaded) {
        for warning in &loaded.warnings {
            let Some(rule) = warning.rule.clone() else { continue };
            self.remarks.entry(rule).or_default().0.push(warning.clone());
        }
        for replacement in &loaded.replaced {
            self.remarks.entry(replacement.rule.clone()).or_default().1.push(replacement.clone());
        }
    }

    /// Replaces what `loaded` says of rules with what was last said of these.
    pub(crate) fn update_remarks(&self, rules: &[String], loaded: &mut Loaded) {
        let remarks = || rules.iter().filter_map(|rule| self.remarks.get(rule));
        loaded.warnings.retain(|warning| warning.rule.is_none() && !rules.is_empty());
        loaded.warnings.extend(remarks().flat_map(|(warnings, _)| warnings.clone()));
        loaded.replaced = remarks().flat_map(|(_, replaced)| replaced.clone()).collect();
    }

    pub(crate) fn location(&self, rule: &str) -> Option<Location> {
        self.written.get(self.written_name(rule)).map(|(location, _)| location.clone())
    }

    /// The line of a rule that holds a word, or else the rule's first.
    pub(crate) fn locate(&self, rule: &str, mention: Mention<'_>) -> Option<Location> {
        let (start, text) = self.written.get(self.written_name(rule))?;
        let before = &text[..rule::offset_of(text, mention).unwrap_or(0)];
        let line = start.line + before.matches('\n').count();
        Some(Location { file: start.file.clone(), line })
    }

    /// The command that defined a rule, or a family of them.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.written.get(name).map(|(_, text)| text.as_str())
    }

    /// The name in the command that made a rule. `gp` numbers the rules that it makes, and so does a
    /// template, which also adds a prefix.
    pub(crate) fn written_name<'n>(&self, rule: &'n str) -> &'n str {
        let stem = numbered(rule).map_or(rule, |(stem, _)| stem);
        let template = if stem == rule { stem } else { stem.strip_prefix("rl*").unwrap_or(stem) };
        [rule, stem, template]
            .into_iter()
            .find(|name| self.written.contains_key(*name))
            .unwrap_or(rule)
    }
}
