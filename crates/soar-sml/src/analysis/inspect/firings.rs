//! How often rules have fired.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::rule::RuleRef;
use crate::sml::agent::Agent;

impl Agent {
    /// How often each rule has fired since the last init, by name. The rules that a `gp` or a
    /// template makes count as the one that was written.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn firing_counts(&self) -> Result<Vec<(RuleRef, u64)>> {
        let mut counts = BTreeMap::new();
        for (name, count) in self.session.firing_counts(self.name())? {
            *counts.entry(self.written_name(&name).to_owned()).or_default() += count;
        }
        Ok(counts.into_iter().map(|(name, count)| (self.rule_ref(&name), count)).collect())
    }

    pub(super) fn written_name<'n>(&self, name: &'n str) -> &'n str {
        let Some((stem, _)) = name.rsplit_once('*').filter(|(_, n)| n.parse::<u64>().is_ok())
        else {
            return name;
        };
        let location = self.rule_location(name);
        let mut stems = [stem, stem.strip_prefix("rl*").unwrap_or(stem)].into_iter();
        stems.find(|it| location.is_some() && self.rule_location(it) == location).unwrap_or(name)
    }
}
