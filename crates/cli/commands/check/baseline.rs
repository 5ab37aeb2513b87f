//! The findings that a team has accepted, so that `check` fails only on new ones.
//!
//! A finding is known by its rule, its kind and its word, and never by its place. So a rule can move
//! to another line or file and its findings stay accepted.

use std::{collections::BTreeMap, path::Path};

use eaters_arena::{CheckIdentity, CheckReport};
use serde::{Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    output,
};

const VERSION: u32 = 1;

/// How many findings are accepted with each identity. One rule can make the same mistake twice.
#[derive(Clone, Debug, Default)]
pub(super) struct Baseline(BTreeMap<CheckIdentity, usize>);

/// What every version of the file starts with.
#[derive(Deserialize)]
struct Heading {
    eaters_check_baseline: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    eaters_check_baseline: u32,
    accepted: Vec<CheckIdentity>,
}

impl Baseline {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = eaters_files::read_text(path)?;
        let not_one = |cause: serde_json::Error| {
            Failure::Input(format!(
                "{}:{}: this is not a baseline that `eaters check --save-baseline` wrote: {cause}",
                path.display(),
                cause.line().max(1),
            ))
        };
        let version =
            serde_json::from_str::<Heading>(&text).map_err(not_one)?.eaters_check_baseline;
        if version != VERSION {
            let cause = format!(
                "it is a baseline of version {version}, and this eaters reads version {VERSION}"
            );
            return Err(Failure::reading(path, cause));
        }
        let file: File = serde_json::from_str(&text).map_err(not_one)?;
        Ok(Self::counting(&file.accepted))
    }

    /// Makes sure that a baseline can be saved here later, and would replace nothing but another.
    pub(super) fn reserve(path: &Path) -> Result {
        if path.metadata().is_ok_and(|file| file.len() > 0) && Self::read(path).is_err() {
            return Err(Failure::writing(
                path,
                "it is not a baseline that this eaters can read, so it is kept",
            ));
        }
        output::reserve(path)
    }

    pub(super) fn save(&self, path: &Path) -> Result {
        let accepted = self.0.iter().flat_map(|(identity, count)| vec![identity.clone(); *count]);
        let file = File { eaters_check_baseline: VERSION, accepted: accepted.collect() };
        output::save(path, serde_json::to_string_pretty(&file).map_err(Failure::input)? + "\n")
    }

    fn counting<'a>(identities: impl IntoIterator<Item = &'a CheckIdentity>) -> Self {
        let mut counts = BTreeMap::new();
        for identity in identities {
            *counts.entry(identity.clone()).or_default() += 1;
        }
        Self(counts)
    }

    pub(super) fn len(&self) -> usize {
        self.0.values().sum()
    }

    /// Accepts all that is in a report. Agents that share a file share its findings.
    pub(super) fn accept(&mut self, report: &CheckReport) {
        let all = report.findings.iter().chain(&report.warnings);
        for (identity, count) in Self::counting(all.map(|finding| &finding.identity)).0 {
            let accepted = self.0.entry(identity).or_default();
            *accepted = count.max(*accepted);
        }
    }

    /// Takes the accepted findings out of a report, and says how many there were.
    pub(super) fn remove_from(&self, report: &mut CheckReport) -> usize {
        let mut left = self.clone();
        for findings in [&mut report.findings, &mut report.warnings] {
            findings.retain(|finding| !left.take(&finding.identity));
        }
        self.len() - left.len()
    }

    /// Uses up one acceptance of this finding, if there is one.
    fn take(&mut self, identity: &CheckIdentity) -> bool {
        let Some(count @ 1..) = self.0.get_mut(identity) else { return false };
        *count -= 1;
        true
    }
}
