//! Doing the work that a folder has no records of.
//!
//! A record names the files that its `cmd:` programs could read. If one changes during the run, the
//! work in hand is dropped, and a new pass starts from the files as they are then.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use eaters_arena::{WorkerHandle, WorkerPool};
use eaters_wording::shown;

use super::{Done, Folder, Record, Run, Work, read_listing, record_path};
use crate::{
    error::Error,
    programs::{Baseline, Change, Programs, Watch},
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
        let mut watch = task.programs.as_ref().map(Watch::new);
        let mut passes = 0;
        let (unfinished, baseline) = loop {
            passes += 1;
            let baseline = watch.as_mut().map(Watch::baseline);
            if let Some(baseline) = &baseline {
                self.save_listing(&baseline.listing)?;
            }
            let pending = self.pending(task, &share, baseline.as_ref(), passes == 1);
            for &index in &pending {
                is_played[index] = true;
            }
            match self.pass(task, &pending, baseline.as_ref()) {
                Ok(unfinished) => break (unfinished, baseline),
                Err(Interruption::Failed(error)) => return Err(error),
                Err(Interruption::Changed(change)) => match (&mut watch, &baseline) {
                    (Some(watch), Some(baseline)) if passes < MAX_PASSES => {
                        watch.learn(baseline, change)
                    }
                    _ => return Err(Error::KeepsChanging(change.first)),
                },
            }
        };
        if task.run.shard.is_none() {
            self.keep_only_listings(baseline.map(|baseline| baseline.digest).as_slice());
        }
        let played = is_played.into_iter().filter(|&is_played| is_played).count();
        Ok(Done { played, reused: share.len() - played, unfinished, results: None })
    }

    /// Does these pieces, and counts those that a fault of the machine's spoilt.
    fn pass<W: Work>(
        &self,
        task: &Task<'_, W>,
        pending: &[usize],
        baseline: Option<&Baseline<'_>>,
    ) -> Result<usize, Interruption> {
        let saved = AtomicUsize::new(0);
        let has_changed = AtomicBool::new(false);
        let mut unfinished = 0;
        (task.progress)(0, pending.len());
        // Saved by the thread that played it, so that no record waits for a slower one before it.
        let play = |worker: &mut WorkerHandle, &index: &usize| {
            if has_changed.load(Relaxed) {
                return Ok(false);
            }
            let mut record = (task.work)(worker, index);
            if let Some(baseline) = baseline
                && (task.has_program)(index)
            {
                if let Some(change) = baseline.change() {
                    has_changed.store(true, Relaxed);
                    return Err(Interruption::Changed(change));
                }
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
            let wanted = match baseline {
                Some(baseline) if (task.has_program)(index) => Some(&baseline.digest),
                _ => None,
            };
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
