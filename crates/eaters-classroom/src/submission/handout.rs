//! The Soar files that students were given, which come back in their submissions.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use eaters_arena::Source;

use super::paths::{file_name, folded};
use crate::scenario::Scenario;

/// The file beside a scenario that students begin from.
const STARTER: &str = "starter.soar";

/// The fixtures, opponents and starters of some scenarios. An unchanged copy of one is not a
/// student's agent, unless they have sent no other.
#[derive(Clone, Debug, Default)]
pub struct Handout {
    files: Vec<Arc<GivenFile>>,
}

#[derive(Debug)]
struct GivenFile {
    path: PathBuf,
    kind: Given,
    bytes: Vec<u8>,
}

/// What a file of a handout is. A later kind is likelier to be meant as the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Given {
    Fixture,
    /// A starter or an opponent.
    Agent,
    /// The file is the student's own.
    No,
}

impl Handout {
    /// Reads the files that go with these scenarios.
    pub fn of(scenarios: &[Scenario]) -> Self {
        let mut paths = Vec::new();
        for scenario in scenarios {
            let folder = scenario.folder();
            paths.push((folder.join(STARTER), Given::Agent));
            for opponent in scenario.opponents() {
                if let Some(Source::File(path)) = opponent.source() {
                    paths.push((path.clone(), Given::Agent));
                }
            }
            let excerpts = scenario.cases.iter().flat_map(|case| &case.harness.fixtures.excerpts);
            paths
                .extend(excerpts.map(|excerpt| (folder.join(&excerpt.start.file), Given::Fixture)));
        }
        paths.sort();
        paths.dedup();
        let read = |(path, kind): (PathBuf, Given)| {
            let path = path.canonicalize().ok()?;
            Some(Arc::new(GivenFile { bytes: fs::read(&path).ok()?, path, kind }))
        };
        Self { files: paths.into_iter().filter_map(read).collect() }
    }

    /// Leaves out the agents that lie in `folder`. In a student's own folder, the starter is their
    /// work.
    pub(super) fn apart_from(&self, folder: &Path) -> Self {
        let mut handout = self.clone();
        if let Ok(folder) = folder.canonicalize() {
            handout
                .files
                .retain(|file| file.kind == Given::Fixture || !file.path.starts_with(&folder));
        }
        handout
    }

    /// Which of its files this is a copy of, but for its line ends.
    pub(super) fn kind_of(&self, name: &str, bytes: &[u8]) -> Given {
        let is_original = |file: &&Arc<GivenFile>| {
            let [given, sent] =
                [&file.bytes[..], bytes].map(|bytes| bytes.iter().filter(|&&byte| byte != b'\r'));
            folded(file_name(&file.path)) == name && given.eq(sent)
        };
        self.files.iter().find(is_original).map_or(Given::No, |file| file.kind)
    }
}
