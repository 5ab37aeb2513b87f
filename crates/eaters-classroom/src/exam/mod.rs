//! Putting an agent through a scenario.

mod result;
mod sitting;

use std::{
    collections::HashSet,
    convert::Infallible,
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{Host, Job, PlayError, Player, Worker, process::Limits};
use eaters_engine::Seed;

pub use self::result::{Breakdown, CaseResult, FailedGame, Report, Verdict};
use self::sitting::{Games, Sitting};
use crate::{limits::try_soar, scenario::Scenario, subject::Subject, submission::Candidate};

/// All but the scenario that decides how an agent does in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// Each game's seed is a hash of this, its case's name and its number.
    pub seed: Seed,
    /// Seeds to play in each case, in place of those.
    pub game_seeds: Vec<Seed>,
    /// What an agent may use. Without a time for a game here, each case has its own.
    pub limits: Limits,
    /// Soar's trace level in the game that is shown for a failure.
    pub trace: Option<u8>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { seed: Seed(1), game_seeds: Vec::new(), limits: Limits::default(), trace: None }
    }
}

/// A scenario that any number of agents can sit.
#[derive(Debug)]
pub struct Exam<'a, G: Subject> {
    pub(crate) host: &'a Host,
    pub(crate) scenario: &'a Scenario<G>,
    pub(crate) conditions: &'a Conditions,
}

impl<'a, G: Subject> Exam<'a, G> {
    /// An exam whose opponents are known to load.
    ///
    /// # Errors
    /// If one does not.
    pub fn new(
        host: &'a Host,
        scenario: &'a Scenario<G>,
        conditions: &'a Conditions,
    ) -> Result<Self, PlayError> {
        let mut seen = HashSet::new();
        for agent in
            scenario.opponents().filter(|it| it.source().is_some() && seen.insert(&it.label))
        {
            host.worker().check(&Job::new(G::Setup::default(), Seed(0), vec![agent.clone()]))?;
        }
        Ok(Self { host, scenario, conditions })
    }

    /// Tests one agent, with up to `jobs` games at once, and records a game of each failure.
    /// `progress` hears how many games are done, of how many.
    ///
    /// # Errors
    /// If Soar does not work even with a faultless agent.
    pub fn test(
        &self,
        candidate: &Candidate<G>,
        jobs: NonZeroUsize,
        progress: impl Fn(usize, usize),
    ) -> Result<Report, PlayError> {
        let path = self.scenario.path.to_string_lossy();
        let sittings = self.sittings([&path, &candidate.word]);
        let agent = match &candidate.player {
            Ok(agent) => agent,
            Err(refusal) => return Ok(self.refuse(&refusal.to_string())),
        };
        let games = self.play_at_once(&sittings, agent, jobs, progress);
        if agent.source().is_some()
            && games.iter().any(|it| it.breakdown() == Some(Breakdown::NotPlayed))
        {
            try_soar::<G>(&mut self.host.worker())?;
        }
        let mut cases = Vec::new();
        let conclude = |worker: &mut Worker<G>, (sitting, games): (&Sitting<'_, G>, Games)| {
            let mut result = sitting.judge(&games);
            self.record(worker, sitting, agent, &mut result);
            result
        };
        let Ok(()) = self.host.spread(jobs, sittings.iter().zip(games), conclude, |result| {
            cases.push(result);
            Ok::<_, Infallible>(())
        });
        Ok(self.report(&mut self.host.worker(), candidate, cases))
    }

    fn play_at_once(
        &self,
        sittings: &[Sitting<'_, G>],
        agent: &Player<G>,
        jobs: NonZeroUsize,
        progress: impl Fn(usize, usize),
    ) -> Vec<Games> {
        let mut parts = Vec::new();
        for (case, sitting) in sittings.iter().enumerate() {
            let seeds = sitting.seeds();
            let together = if sitting.case.training > 0 { seeds.len() } else { 1 };
            parts.extend(seeds.chunks(together).map(|seeds| (case, seeds.to_vec())));
        }
        // A case is lost at its first breakdown, so its later games need not be waited for.
        let lost_at: Vec<_> = sittings.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let play = |worker: &mut Worker<G>, (part, (case, seeds)): (usize, &(usize, Vec<Seed>))| {
            if lost_at[*case].load(Relaxed) < part {
                return (part, Games::default());
            }
            let sitting = &sittings[*case];
            let job = sitting.job(agent, false);
            let games = self.with_worker(worker, sitting, |it| sitting.play(it, job, seeds));
            if games.breakdown().is_some() {
                lost_at[*case].fetch_min(part, Relaxed);
            }
            (part, games)
        };
        let (mut done, total) = (0, parts.iter().map(|(_, seeds)| seeds.len()).sum());
        let mut all: Vec<_> = sittings.iter().map(|_| Games::default()).collect();
        let Ok(()) = self.host.spread(jobs, parts.iter().enumerate(), play, |(part, games)| {
            all[parts[part].0].extend(games);
            done += parts[part].1.len();
            progress(done, total);
            Ok::<_, Infallible>(())
        });
        all
    }

    /// Tests one agent of many, a game at a time, and records its first failure that is not hidden.
    pub(crate) fn grade(&self, worker: &mut Worker<G>, candidate: &Candidate<G>) -> Report {
        let agent = match &candidate.player {
            Ok(agent) => agent,
            Err(refusal) => return self.refuse(&refusal.to_string()),
        };
        let file = self.scenario.path.file_name().unwrap_or_default().to_string_lossy();
        let sittings = self.sittings([&file, &agent.label]);
        let mut cases: Vec<CaseResult> = Vec::new();
        let mut games = Games::default();
        for sitting in &sittings {
            if !games.never_began() {
                let has_hung = cases.iter().any(|case| case.error == Some(Breakdown::TimedOut));
                let job = sitting.job(agent, has_hung);
                games =
                    self.with_worker(worker, sitting, |it| sitting.play(it, job, &sitting.seeds()));
            }
            cases.push(sitting.judge(&games));
        }
        let mut results = sittings.iter().zip(&mut cases);
        if let Some((sitting, result)) = results.find(|(_, it)| !it.hidden && it.game.is_some()) {
            self.record(worker, sitting, agent, result);
        }
        self.report(worker, candidate, cases)
    }

    fn sittings<'s>(&'s self, command: [&'s str; 2]) -> Vec<Sitting<'s, G>> {
        let sitting = |case| Sitting { case, conditions: self.conditions, command };
        self.scenario.cases.iter().map(sitting).collect()
    }

    /// What an agent learns in one case must not reach another.
    fn with_worker<T>(
        &self,
        shared: &mut Worker<G>,
        sitting: &Sitting<'_, G>,
        work: impl FnOnce(&mut Worker<G>) -> T,
    ) -> T {
        if sitting.case.training > 0 { work(&mut self.host.worker()) } else { work(shared) }
    }

    fn record(
        &self,
        worker: &mut Worker<G>,
        sitting: &Sitting<'_, G>,
        agent: &Player<G>,
        result: &mut CaseResult,
    ) {
        let has_hung = result.error == Some(Breakdown::TimedOut);
        if let Some(game) = &mut result.game {
            self.with_worker(worker, sitting, |it| {
                sitting.record(it, sitting.job(agent, has_hung), game)
            });
        }
    }

    fn refuse(&self, cause: &str) -> Report {
        let games = Games::refused("", cause);
        let cases = self.sittings(["", ""]).iter().map(|sitting| sitting.judge(&games)).collect();
        Report { title: self.scenario.title.clone(), cases, remarks: Vec::new() }
    }

    fn report(
        &self,
        worker: &mut Worker<G>,
        candidate: &Candidate<G>,
        mut cases: Vec<CaseResult>,
    ) -> Report {
        let mut remarks = Vec::new();
        let failed = self.sittings(["", ""]).into_iter().zip(&cases);
        let mut failed = failed.filter(|(_, result)| !result.hidden && result.game.is_some());
        if let (Some((sitting, _)), Ok(agent)) = (failed.next(), &candidate.player)
            && agent.source().is_some()
            && let Ok(checkup) = worker.check(&sitting.job(agent, false))
        {
            remarks.extend(checkup.remarks.iter().map(ToString::to_string));
        }
        let texts = cases.iter_mut().flat_map(|case| {
            case.diagnosis.iter_mut().chain(case.game.iter_mut().map(|game| &mut game.printed))
        });
        texts.chain(&mut remarks).for_each(|text| *text = candidate.with_short_paths(text));
        Report { title: self.scenario.title.clone(), cases, remarks }
    }
}
