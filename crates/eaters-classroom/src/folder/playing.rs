//! Doing the work that a folder has no records of.
//!
//! A record names the files that its `cmd:` programs could read. If one changes during the run, the
//! work in hand is dropped, and a new pass starts from the files as they are then.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{WorkerHandle, WorkerPool};
use eaters_wording::shown;

use super::{Done, Folder, Record, Run, Work, read_listing, record_path};
use crate::{
    error::Error,
    programs::{Listing, Programs, Survey},
};

/// A run gives up once files have changed this often.
const MAX_PASSES: usize = 20;

/// What a run has to do. Each piece of work is given by its index in `records`.
pub(crate) struct Task<'a, W> {
    pub(crate) host: &'a WorkerPool,
    pub(crate) run: &'a Run,
    pub(crate) records: &'a [String],
    pub(crate) programs: Option<Programs>,
    /// Whether one of the programs takes part in a piece.
    pub(crate) has_program: &'a (dyn Fn(usize) -> bool + Sync),
    pub(crate) work: &'a (dyn Fn(&mut WorkerHandle, usize) -> Record<W> + Sync),
    /// It is called with the number of pieces done and the total.
    pub(crate) progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// The programs' files as a pass found them.
struct Baseline<'a> {
    programs: &'a Programs,
    survey: Survey,
    listing: Listing,
    digest: String,
}

/// What the programs have turned out to write themselves.
#[derive(Default)]
struct Written {
    files: Vec<PathBuf>,
    /// Whether they make new files.
    new_files: bool,
}

/// How the programs' files have changed during a pass.
struct Change {
    /// This is the one to name.
    first: PathBuf,
    edited: Vec<PathBuf>,
    has_new_file: bool,
}

/// Why a pass has ended early.
enum Interruption {
    Failed(Error),
    Changed(Change),
}

impl Folder {
    /// Does the run's share of whatever has no sound record yet.
    pub(crate) fn run_pending<W: Work, T>(&self, task: &Task<'_, W>) -> Result<Done<T>, Error> {
        let is_own = |&index: &usize| task.run.shard.is_none_or(|shard| shard.has(index));
        let share: Vec<_> = (0..task.records.len()).filter(is_own).collect();
        let mut is_played = vec![false; task.records.len()];
        let mut written = Written::default();
        let mut passes = 0;
        loop {
            passes += 1;
            let baseline = task.programs.as_ref().map(|programs| self.baseline(programs));
            let baseline = baseline.transpose()?;
            let pending = self.pending(task, &share, baseline.as_ref(), passes == 1);
            pending.iter().for_each(|&index| is_played[index] = true);
            let has_held = AtomicBool::new(false);
            let change = match self.pass(task, &pending, baseline.as_ref(), &written, &has_held) {
                Ok(unfinished) => {
                    if task.run.shard.is_none() {
                        self.keep_only_listings(
                            baseline.map(|baseline| baseline.digest).as_slice(),
                        );
                    }
                    let played = is_played.iter().filter(|&&is_played| is_played).count();
                    return Ok(Done {
                        played,
                        reused: share.len() - played,
                        unfinished,
                        results: None,
                    });
                }
                Err(Interruption::Failed(error)) => return Err(error),
                Err(Interruption::Changed(change)) => change,
            };
            let file = shown(&change.first).display();
            if passes == MAX_PASSES {
                return Err(Error::KeepsChanging(change.first));
            } else if passes > 1 && !has_held.into_inner() {
                log::warn!(
                    "{file} changes whenever a `cmd:` program plays, so it is taken for that program's \
                     output. Give it a name that ends in .log, or no run can be resumed."
                );
                written.files.extend(change.edited);
                written.new_files |= change.has_new_file;
            } else {
                log::warn!("{file} has changed, so the games of `cmd:` programs start again");
            }
        }
    }

    fn baseline<'a>(&self, programs: &'a Programs) -> Result<Baseline<'a>, Error> {
        let survey = programs.survey();
        let listing = survey.listing();
        Ok(Baseline { programs, digest: self.save_listing(&listing)?, survey, listing })
    }

    /// Does these pieces, and counts those that a fault of the machine's spoilt. `has_held` is set
    /// once a program has played a piece and left its files as they were.
    fn pass<W: Work>(
        &self,
        task: &Task<'_, W>,
        pending: &[usize],
        baseline: Option<&Baseline<'_>>,
        written: &Written,
        has_held: &AtomicBool,
    ) -> Result<usize, Interruption> {
        let saved = AtomicUsize::new(0);
        let mut unfinished = 0;
        (task.progress)(0, pending.len());
        // Saved by the thread that played it, so that no record waits for a slower one before it.
        let play = |worker: &mut WorkerHandle, &index: &usize| {
            let mut record = (task.work)(worker, index);
            if let Some(baseline) = baseline.filter(|_| (task.has_program)(index)) {
                if let Some(change) = baseline.change(written) {
                    return Err(Interruption::Changed(change));
                }
                has_held.store(true, Relaxed);
                record.program_files = Some(baseline.digest.clone());
            }
            let name = &task.records[index];
            let json =
                serde_json::to_string(&record).map_err(|cause| Error::io(record_path(name), cause));
            json.and_then(|json| self.save_record(name, json)).map_err(Interruption::Failed)?;
            (task.progress)(saved.fetch_add(1, Relaxed) + 1, pending.len());
            Ok(record.provisional)
        };
        task.host.spread(task.run.jobs, pending, play, |is_provisional| {
            unfinished += usize::from(is_provisional?);
            Ok(())
        })?;
        Ok(unfinished)
    }

    /// Those of the share whose record is missing, damaged, provisional, or from before an edit of a
    /// program's files.
    fn pending<W: Work>(
        &self,
        task: &Task<'_, W>,
        share: &[usize],
        baseline: Option<&Baseline<'_>>,
        is_first_pass: bool,
    ) -> Vec<usize> {
        let mut pending = Vec::new();
        let mut unusable = 0;
        let mut outdated = Vec::new();
        for &index in share {
            let baseline = baseline.filter(|_| (task.has_program)(index));
            let wanted = baseline.map(|baseline| &baseline.digest);
            match Record::<W>::read(&self.path, self.version, &task.records[index]) {
                Ok(record) if record.provisional => {}
                Ok(record) if record.program_files.as_ref() == wanted => continue,
                Ok(record) => outdated.push(record.program_files.unwrap_or_default()),
                Err(Error::Folder(..)) => unusable += 1,
                _ => {}
            }
            pending.push(index);
        }
        if is_first_pass && unusable > 0 {
            log::warn!(
                "results that are damaged, or are an older release's time-outs, and so are played again: {unusable}"
            );
        }
        if is_first_pass && let (Some(digest), Some(baseline)) = (outdated.first(), baseline) {
            let earlier = read_listing(&self.path, digest).ok();
            let file = earlier
                .and_then(|earlier| baseline.survey.first_difference(&baseline.listing, &earlier));
            let file = file.map_or("a file".into(), |file| shown(file).to_string_lossy());
            log::warn!(
                "results that are played again, since {file} in the folder of a `cmd:` program has changed: {}",
                outdated.len()
            );
        }
        pending
    }
}

impl Baseline<'_> {
    /// What has changed since, unless the programs have done it themselves.
    fn change(&self, written: &Written) -> Option<Change> {
        let now = self.survey.is_whole().then(|| self.programs.survey())?;
        let mut edited = self.survey.edited_by(&now);
        edited.retain(|file| !written.files.contains(file));
        let added = self.survey.added_by(&now).filter(|_| !written.new_files);
        let first = edited.first().or(added.as_ref())?.clone();
        Some(Change { first, edited, has_new_file: added.is_some() })
    }
}
