//! What the worker remembers about each player.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::SystemTime,
};

use eaters_arena::Problem;
use soar_sml::Agent;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct PlayerState {
    /// What the check of its rules found.
    pub(super) remarks: Vec<String>,
    pub(super) load_error: Option<String>,
    /// The findings that its trace has had.
    pub(super) traced: HashSet<(Problem, Option<u32>)>,
    pub(super) files: Files,
    pub(super) timetags: Timetags,
}

/// The files that an agent was loaded from.
#[derive(Default)]
pub(super) struct Files {
    pub(super) paths: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    last_polled: Vec<Stamp>,
}

impl Files {
    pub(super) fn new(paths: Vec<PathBuf>) -> Self {
        let loaded: Vec<_> = paths.iter().map(|path| stamp(path)).collect();
        Self { paths, last_polled: loaded.clone(), loaded }
    }

    /// Whether one has been saved. It must look the same twice, since an editor takes time to write.
    pub(super) fn were_saved(&mut self) -> bool {
        let now: Vec<_> = self.paths.iter().map(|path| stamp(path)).collect();
        let were_saved = now == self.last_polled && now != self.loaded;
        if were_saved {
            self.loaded.clone_from(&now);
        }
        self.last_polled = now;
        were_saved
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The highest timetag in working memory, the last two times that it differed.
#[derive(Default)]
pub(super) struct Timetags {
    /// Whatever is higher than this is new.
    pub(super) before: u64,
    latest: u64,
}

impl Timetags {
    pub(super) fn update(&mut self, agent: &Agent) -> soar_sml::Result<()> {
        let highest = agent.latest_timetag()?;
        if highest != self.latest {
            // They start again at an init, when nothing is worth marking.
            self.before = if self.latest == 0 { highest } else { self.latest.min(highest) };
            self.latest = highest;
        }
        Ok(())
    }
}
