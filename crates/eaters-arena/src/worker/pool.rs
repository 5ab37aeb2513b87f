//! Spreading work over workers.

use std::{
    collections::HashMap,
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
};

use eaters_sandbox::lock;
use soar_sml::Library;

use super::{handle::WorkerHandle, probe};
use crate::{error::PlayError, process::Program};

/// Makes [`WorkerHandle`]s.
///
/// ```no_run
/// use eaters_arena::{AnySetup, GameName, Job, Player, WorkerPool, process::Program};
/// use eaters_grid::Seed;
///
/// let pool = WorkerPool::new(Program::new("eaters", ["worker"]));
/// let job = Job::new(AnySetup::usual(GameName::Eaters), Seed(1), vec![Player::soar("agent.soar")]);
/// let outcome = pool.worker().play(&job, drop)?;
/// println!("{} points", outcome.standings[0].score);
/// # Ok::<(), eaters_arena::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct WorkerPool {
    program: Program,
    soar: Option<PathBuf>,
}

impl WorkerPool {
    /// A pool whose workers run `program`, which must call [`serve`](crate::serve), as
    /// `eaters worker` does. Soar is found, or fetched, when an agent first needs it.
    pub fn new(program: Program) -> Self {
        Self { program, soar: None }
    }

    /// Has the workers use this Soar.
    pub fn with_soar(self, library: &Library) -> Self {
        Self { soar: Some(library.path().to_owned()), ..self }
    }

    /// The version of Soar, which is tried on an agent that cannot fail.
    pub fn soar_version(&self) -> Result<String, PlayError> {
        let soar = match &self.soar {
            Some(soar) => soar.clone(),
            None => Library::find()?.path().to_owned(),
        };
        probe::run(&self.program, soar)
    }

    /// A worker, whose process starts with its first job.
    pub fn worker(&self) -> WorkerHandle {
        WorkerHandle::new(self.program.clone(), self.soar.clone())
    }

    /// Does `work` on each item, with up to `jobs` workers at once, and gives the results to `take`
    /// in the order of the items. At its first error, the work in progress is finished and no more
    /// is begun.
    pub fn spread<T, R: Send, E>(
        &self,
        jobs: NonZeroUsize,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(&mut WorkerHandle, T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let items = items.into_iter();
        let threads = jobs.get().min(items.size_hint().1.unwrap_or(usize::MAX));
        let items = Mutex::new(items.enumerate());
        let results = Mutex::new(HashMap::new());
        let work_on_next = |worker: &mut WorkerHandle| {
            let Some((index, item)) = lock(&items).next() else { return false };
            let result = work(worker, item);
            lock(&results).insert(index, result);
            true
        };
        let next_result = |due| lock(&results).remove(&due);
        let mut due = 0;
        let mut taken = Ok(());
        self.keep_busy(threads, &work_on_next, &mut || {
            while taken.is_ok()
                && let Some(result) = next_result(due)
            {
                due += 1;
                taken = take(result);
            }
            taken.is_ok()
        });
        taken
    }

    /// Has some threads, each with a worker, repeat `work` for as long as that finds any. This thread
    /// calls `on_done` after each piece, and no more is begun once that returns false.
    fn keep_busy(
        &self,
        threads: usize,
        work: &(dyn Fn(&mut WorkerHandle) -> bool + Sync),
        on_done: &mut dyn FnMut() -> bool,
    ) {
        thread::scope(|scope| {
            // Bounded, so that work waits for a slow reader rather than piling up.
            let (sender, done) = mpsc::sync_channel(threads);
            for sender in vec![sender; threads] {
                scope.spawn(move || {
                    let mut worker = self.worker();
                    while work(&mut worker) && sender.send(()).is_ok() {}
                });
            }
            for () in done {
                if !on_done() {
                    break;
                }
            }
        });
    }
}
