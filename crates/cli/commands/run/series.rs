//! Playing an experiment's series, several at once, with the results in order.

use eaters_arena::{Job, Outcome, WorkerHandle, WorkerPool};

use super::{experiment::Experiment, learning::LearningFlags};
use crate::{batch::Batch, failure::Result};

pub(super) struct SeriesRunner<'a> {
    pub(super) host: &'a WorkerPool,
    pub(super) batch: &'a Batch<'a>,
    pub(super) experiment: &'a Experiment,
    pub(super) learning: &'a LearningFlags,
    pub(super) first: &'a Job,
}

impl SeriesRunner<'_> {
    /// Gives `take` each game's number and outcome.
    pub(super) fn play_all(&self, mut take: impl FnMut(u64, Outcome) -> Result) -> Result {
        let Self { host, batch, experiment, .. } = self;
        if !experiment.keeps_agents {
            // Each setting has workers of its own, since some of Soar's settings outlive an agent.
            let games = experiment.runs * experiment.games_per_series();
            for setting in 0..experiment.settings.len() as u64 {
                let numbers = setting * games..(setting + 1) * games;
                batch.play_all(host, numbers, |number| self.job(number), &mut take)?;
            }
            return Ok(());
        }
        let all = 0..experiment.series();
        let jobs = batch.jobs(experiment.series(), self.first);
        if jobs.get() == 1 {
            for series in all {
                self.play_series(series, |number, outcome| {
                    batch.finish_game(|| take(number, outcome))
                })?;
            }
            return Ok(());
        }
        let play = |_: &mut WorkerHandle, series| {
            let mut outcomes = Vec::new();
            let played = self.play_series(series, |number, outcome| {
                outcomes.push((number, outcome));
                batch.finish_game(|| Ok(()))
            });
            (outcomes, played)
        };
        host.spread(jobs, all, play, |(outcomes, played): (Vec<_>, _)| {
            batch.report(|| {
                for (number, outcome) in outcomes {
                    take(number, outcome)?;
                }
                played
            });
            Ok(())
        })
    }

    fn job(&self, number: u64) -> Job {
        self.experiment.job(self.first, self.experiment.place(number))
    }

    /// Plays one series on a new worker, since a worker keeps its agents.
    fn play_series(&self, series: u64, mut take: impl FnMut(u64, Outcome) -> Result) -> Result {
        let mut worker = self.host.worker();
        let games = self.experiment.games_per_series();
        for number in series * games..(series + 1) * games {
            let outcome = self.batch.play(&mut worker, number, self.job(number))?;
            let is_lost = outcome.standings.iter().any(|standing| standing.status.is_failure());
            take(number, outcome)?;
            if is_lost {
                let game = self.experiment.name_of(number);
                log::warn!("the series ends with {game}: what was learnt is lost");
                return Ok(());
            }
        }
        self.learning.save(&mut worker, &self.first.players, series, self.experiment.series())
    }
}
