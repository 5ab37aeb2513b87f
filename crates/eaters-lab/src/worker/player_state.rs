//! What the worker remembers about each player.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use eaters_arena::Interrupt;
use eaters_game::Problem;
use soar_sml::{Agent, inspect::Breakpoint};

use crate::journal::Stamp;

#[derive(Default)]
pub(crate) struct PlayerState {
    /// What the check of its rules found.
    pub(crate) remarks: Vec<String>,
    pub(crate) load_error: Option<String>,
    /// The findings that its trace has had.
    pub(super) traced: HashSet<(Problem, Option<u32>)>,
    pub(crate) files: Files,
    /// How many rules it was seated with that came from no file.
    pub(super) built_in_rules: usize,
    pub(crate) timetags: Timetags,
    pub(crate) breakpoints: Vec<Breakpoint>,
    /// Its count of edits to its rules when they were last checked, unless they need checking anyway.
    pub(super) checked_edits: Option<u64>,
    /// The decisions that it had made when its rules were last edited.
    pub(super) edited_at_decision: Option<u64>,
    /// Its latest interrupt, with the decisions that it had made by then.
    pub(super) interrupt: Option<(u64, Interrupt)>,
    /// Whether the lab has halted it, so that the others could play on.
    pub(super) was_halted_by_lab: bool,
}

/// The files that an agent was loaded from.
#[derive(Default)]
pub(crate) struct Files {
    loaded: Vec<Stamp>,
    last_polled: Vec<Stamp>,
}

impl Files {
    pub(crate) fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let paths = BTreeSet::from_iter(paths);
        Self::as_stamped(paths.into_iter().map(stamp).collect())
    }

    pub(super) fn as_stamped(loaded: Vec<Stamp>) -> Self {
        Self { last_polled: loaded.clone(), loaded }
    }

    /// These files as they were when they were loaded, and any others as they are now.
    pub(crate) fn with(&self, paths: Vec<PathBuf>) -> Self {
        let known: HashSet<_> = self.paths().collect();
        let others = paths.into_iter().filter(|path| !known.contains(path));
        Self::as_stamped([self.loaded.clone(), Self::new(others).loaded].concat())
    }

    pub(super) fn stamps(&self) -> &[Stamp] {
        &self.loaded
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.loaded.iter().map(|(path, _)| path.clone())
    }

    pub(super) fn have_changed(&self) -> bool {
        self.paths().map(stamp).ne(self.loaded.iter().cloned())
    }

    /// Whether one has been saved. It must look the same twice, since an editor takes time to write.
    pub(crate) fn were_saved(&mut self) -> bool {
        let now: Vec<_> = self.paths().map(stamp).collect();
        let were_saved = now == self.last_polled && now != self.loaded;
        if were_saved {
            self.loaded.clone_from(&now);
        }
        self.last_polled = now;
        were_saved
    }
}

fn stamp(path: PathBuf) -> Stamp {
    let metadata = path.metadata().ok();
    (path, metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))))
}

/// The highest timetag in working memory, the last two times that it differed.
#[derive(Default)]
pub(crate) struct Timetags {
    /// Whatever is higher than this is new.
    pub(super) before: u64,
    latest: u64,
}

impl Timetags {
    pub(crate) fn update(&mut self, agent: &Agent) -> soar_sml::Result<()> {
        let highest = agent.latest_timetag()?;
        if highest != self.latest {
            // They start again at an init, when nothing is worth marking.
            self.before = if self.latest == 0 { highest } else { self.latest.min(highest) };
            self.latest = highest;
        }
        Ok(())
    }
}
