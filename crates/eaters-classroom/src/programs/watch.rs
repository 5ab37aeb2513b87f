//! Noticing that the programs' files change while their games are played.
//!
//! A user's edit must start the games again. But programs and shells write files too, and would do so
//! in every try. Nothing says who has written a file, so output is told by its habits: it starts
//! empty, or keeps growing at its end, or changes as soon as a program plays.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use eaters_wording::shown;

use super::{Listing, Programs, Survey};
use crate::submission::has_extension;

/// A file is taken for output once it has changed like output this often.
const SIGNS_OF_OUTPUT: usize = 3;
/// Code is never taken for output.
const CODE_EXTENSIONS: [&str; 12] =
    ["py", "sh", "js", "mjs", "ts", "rb", "lua", "jl", "jar", "class", "exe", "soar"];

/// What a run has learnt of its programs' files.
pub(crate) struct Watch<'a> {
    programs: &'a Programs,
    outputs: HashSet<PathBuf>,
    signs: HashMap<PathBuf, usize>,
    /// How often a new file has appeared.
    additions: usize,
}

/// The programs' files as they were before some games.
pub(crate) struct Baseline<'a> {
    programs: &'a Programs,
    pub(crate) survey: Survey,
    pub(crate) listing: Listing,
    pub(crate) digest: String,
    counts_additions: bool,
    /// Whether a program has played, and the files were still the same.
    has_held: AtomicBool,
}

/// How the files differ from a [`Baseline`].
pub(crate) struct Change {
    /// This is the one to name.
    pub(crate) first: PathBuf,
    /// A file that a command line names is in a survey twice, and here once.
    edited: HashSet<PathBuf>,
    has_addition: bool,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(programs: &'a Programs) -> Self {
        Self { programs, outputs: HashSet::new(), signs: HashMap::new(), additions: 0 }
    }

    /// Reads the files as they are now.
    pub(crate) fn baseline(&mut self) -> Baseline<'a> {
        let mut survey = self.programs.survey();
        for file in &mut survey.files {
            if file.bytes == 0 && !is_code(&file.path) {
                self.outputs.insert(file.path.clone());
            }
            file.is_output = self.outputs.contains(&file.path);
        }
        let listing = survey.listing();
        Baseline {
            programs: self.programs,
            digest: listing.digest(),
            survey,
            listing,
            counts_additions: self.additions < SIGNS_OF_OUTPUT,
            has_held: AtomicBool::new(false),
        }
    }

    /// Takes in a change, and tells the user of it.
    pub(crate) fn learn(&mut self, baseline: &Baseline<'_>, change: Change) {
        let first = shown(&change.first).display();
        log::warn!("{first} has changed, so the games of `cmd:` programs start again");
        self.additions += usize::from(change.has_addition);
        for file in change.edited.into_iter().filter(|file| !is_code(file)) {
            if baseline.has_held.load(Relaxed)
                && !baseline.survey.has_only_grown(&file, &baseline.listing)
            {
                continue;
            }
            let signs = self.signs.entry(file.clone()).or_default();
            *signs += 1;
            if *signs == SIGNS_OF_OUTPUT {
                log::warn!(
                    "{} keeps changing, so it is taken for a program's output from now on. With a \
                     name that ends in .log, it would make no game start again.",
                    shown(&file).display()
                );
                self.outputs.insert(file);
            }
        }
    }
}

impl Baseline<'_> {
    /// What has changed since, if anything that counts has.
    pub(crate) fn change(&self) -> Option<Change> {
        let now = self.survey.is_whole().then(|| self.programs.survey())?;
        let edited = self.survey.edited_by(&now);
        let added = if self.counts_additions { self.survey.added_by(&now) } else { None };
        let Some(first) = edited.first().or(added.as_ref()).cloned() else {
            self.has_held.store(true, Relaxed);
            return None;
        };
        Some(Change { first, edited: edited.into_iter().collect(), has_addition: added.is_some() })
    }
}

fn is_code(file: &Path) -> bool {
    has_extension(file, &CODE_EXTENSIONS)
}
