//! Testing an agent against a scenario.

mod case_runner;
mod coverage;
mod games;
mod preflight;
mod repeat;
mod result;

use std::{
    collections::HashMap,
    convert::Infallible,
    num::NonZeroUsize,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use eaters_arena::{PlayError, Player, WorkerError, WorkerHandle, WorkerPool, process::Limits};
use eaters_grid::Seed;

use self::{
    case_runner::{CaseRunner, Reader},
    games::Games,
};
pub use self::{
    coverage::{Coverage, FileCoverage, RuleFirings},
    preflight::ScenarioError,
    result::{CaseError, CaseResult, FailedGame, Report, Verdict},
};
use crate::{
    scenario::{Check, Scenario},
    submission::{AgentUnderTest, SubmissionError},
};

/// The settings of a test that are not in the scenario file.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// Each game's seed is a hash of this, its case's name and its number.
    pub seed: Seed,
    /// If there are any of these seeds, each case plays them in place of its own.
    pub game_seeds: Vec<Seed>,
    /// What an agent may use. Without a time for a game here, each case has its own.
    pub limits: Limits,
    /// Soar's trace level in the game that is shown for a failure.
    pub trace: Option<u8>,
    /// Whether [`ScenarioRun::test`] counts each rule's firings.
    pub coverage: bool,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            seed: Seed(1),
            game_seeds: Vec::new(),
            limits: Limits::default(),
            trace: None,
            coverage: false,
        }
    }
}

/// A scenario and its settings, against which any number of agents can be tested.
///
/// An agent's cases that are shown are played and written up before it meets a hidden one. So
/// whatever it can carry from game to game, nothing of a hidden case can reach what is shown.
#[derive(Debug)]
pub struct ScenarioRun<'a> {
    pub(crate) host: &'a WorkerPool,
    pub(crate) scenario: &'a Scenario,
    pub(crate) conditions: &'a Conditions,
}

impl<'a> ScenarioRun<'a> {
    /// A run whose opponents, conditions and fixtures are known to load. If it is for only one
    /// agent, its fixtures may depend on that agent's rules.
    pub fn new(
        host: &'a WorkerPool,
        scenario: &'a Scenario,
        conditions: &'a Conditions,
        only_agent: Option<&AgentUnderTest>,
    ) -> Result<Self, ScenarioError> {
        preflight::check(host, scenario, only_agent)?;
        Ok(Self { host, scenario, conditions })
    }

    /// Tests one agent, with up to `jobs` games at once, and records a game of each failure.
    /// `progress` is called with the number of games done and the total. It is an error if a fixture
    /// does not load, if the machine could not copy the agent, or if Soar does not work even with a
    /// faultless agent.
    pub fn test(
        &self,
        agent: &AgentUnderTest,
        jobs: NonZeroUsize,
        progress: impl Fn(usize, usize),
    ) -> Result<Report, PlayError> {
        let reader = Reader { scenario: &self.scenario.path, agent: &agent.argument };
        let player = match &agent.player {
            Ok(player) => player,
            Err(SubmissionError::Machine(cause)) => {
                let (player, cause) = (agent.argument.clone(), cause.to_string());
                return Err(WorkerError::NotCopied { player, cause }.into());
            }
            Err(error) => return Ok(self.unplayable_report(reader, &error.to_string())),
        };
        let [shown, hidden] = self.runners(reader);
        let total = shown.iter().chain(&hidden).map(|runner| runner.seeds().len()).sum();
        let mut done = 0;
        let mut advance = |games| {
            done += games;
            progress(done, total);
        };
        let mut coverage = Coverage::default();
        let mut results = Vec::new();
        for runners in [&shown, &hidden] {
            let games = self.play_in_parallel(runners, player, jobs, &mut advance);
            for games in &games {
                self.check_playable(games, player)?;
                coverage.merge(&games.coverage);
            }
            results.extend(self.record_in_parallel(runners, games, player, jobs));
        }
        let remarks = remarks(&mut self.host.worker(), player, &shown, &results);
        let coverage = coverage.with_paths(|file| agent.own_path(file));
        Ok(Report { coverage, ..self.report(agent, results, remarks) })
    }

    /// Fails if games could not be played through a fault of the scenario's, or of Soar's.
    fn check_playable(&self, games: &Games, player: &Player) -> Result<(), PlayError> {
        if let Some(error @ PlayError::Fixture(_)) = &games.error {
            return Err(error.clone());
        }
        if player.source().is_some() && games.case_error() == Some(CaseError::NotPlayed) {
            self.host.soar_version()?;
        }
        Ok(())
    }

    /// Gives the games of each case. `advance` is told how many more are done.
    fn play_in_parallel(
        &self,
        runners: &[CaseRunner<'_>],
        player: &Player,
        jobs: NonZeroUsize,
        advance: &mut impl FnMut(usize),
    ) -> Vec<Games> {
        let mut parts = Vec::new();
        for (case, runner) in runners.iter().enumerate() {
            let seeds = runner.seeds();
            let together = if runner.case.training > 0 { seeds.len() } else { 1 };
            parts.extend(seeds.chunks(together).map(|seeds| (case, seeds.to_vec())));
        }
        // A case ends at its first error, so its later games are skipped.
        let first_error_at: Vec<_> = runners.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let play = |worker: &mut WorkerHandle,
                    (part, (case, seeds)): (usize, &(usize, Vec<Seed>))| {
            if first_error_at[*case].load(Relaxed) < part {
                return (part, Games::default());
            }
            let runner = &runners[*case];
            let games = runner.play(worker, runner.job(player, false), seeds);
            if games.case_error().is_some() {
                first_error_at[*case].fetch_min(part, Relaxed);
            }
            (part, games)
        };
        let mut all: Vec<_> = runners.iter().map(|_| Games::default()).collect();
        let Ok(()) = self.host.spread(jobs, parts.iter().enumerate(), play, |(part, games)| {
            let (case, seeds) = &parts[part];
            all[*case].extend(games);
            advance(seeds.len());
            Ok::<_, Infallible>(())
        });
        all
    }

    fn record_in_parallel(
        &self,
        runners: &[CaseRunner<'_>],
        games: Vec<Games>,
        player: &Player,
        jobs: NonZeroUsize,
    ) -> Vec<CaseResult> {
        let finish = |worker: &mut WorkerHandle, (runner, games): (&CaseRunner<'_>, Games)| {
            let mut result = runner.result(&games);
            runner.record(worker, player, &mut result);
            result
        };
        let mut results = Vec::new();
        let Ok(()) = self.host.spread(jobs, runners.iter().zip(games), finish, |result| {
            results.push(result);
            Ok::<_, Infallible>(())
        });
        results
    }

    /// Tests one agent of many, a game at a time, and records its first failure that is not hidden.
    pub(crate) fn grade(&self, worker: &mut WorkerHandle, agent: &AgentUnderTest) -> Report {
        let file = Path::new(self.scenario.path.file_name().unwrap_or_default());
        let mut report = match &agent.player {
            Ok(player) => self.grade_player(
                worker,
                agent,
                player,
                Reader { scenario: file, agent: &player.label },
            ),
            Err(error) => {
                self.unplayable_report(Reader { scenario: file, agent: "" }, &error.to_string())
            }
        };
        for case in &mut report.cases {
            case.forget_place();
        }
        report
    }

    fn grade_player(
        &self,
        worker: &mut WorkerHandle,
        agent: &AgentUnderTest,
        player: &Player,
        reader: Reader<'_>,
    ) -> Report {
        let [shown, hidden] = self.runners(reader);
        let mut earlier = EarlierCases::default();
        let mut results: Vec<_> =
            shown.iter().map(|runner| earlier.play(worker, runner, player)).collect();
        let mut shown_results = shown.iter().zip(&mut results);
        if let Some((runner, result)) = shown_results.find(|(_, result)| result.game.is_some()) {
            runner.record(worker, player, result);
        }
        let remarks = remarks(worker, player, &shown, &results);
        results.extend(hidden.iter().map(|runner| earlier.play(worker, runner, player)));
        self.report(agent, results, remarks)
    }

    /// The runners of the cases that are shown, and those of the hidden ones.
    fn runners<'s>(&'s self, reader: Reader<'s>) -> [Vec<CaseRunner<'s>>; 2] {
        let runner =
            |case| CaseRunner { host: self.host, case, conditions: self.conditions, reader };
        let runners = self.scenario.cases.iter().map(runner);
        let (hidden, shown) = runners.partition(|runner| runner.case.hidden);
        [shown, hidden]
    }

    fn unplayable_report(&self, reader: Reader<'_>, cause: &str) -> Report {
        let games = Games::load_failed(cause);
        let results =
            self.runners(reader).into_iter().flatten().map(|runner| runner.result(&games));
        let cases = self.in_order(results.collect());
        let title = self.scenario.title.clone();
        Report { title, cases, remarks: Vec::new(), coverage: Coverage::default() }
    }

    fn report(
        &self,
        agent: &AgentUnderTest,
        results: Vec<CaseResult>,
        remarks: Vec<String>,
    ) -> Report {
        let mut cases = self.in_order(results);
        for case in &mut cases {
            if let Some(diagnosis) = &mut case.diagnosis
                && case.error == Some(CaseError::DidNotLoad)
            {
                *diagnosis = agent.explain_load_error(diagnosis);
            }
        }
        Report { title: self.scenario.title.clone(), cases, remarks, coverage: Coverage::default() }
    }

    /// Puts results in the order of the file, and fails each whose case requires one that has not passed.
    fn in_order(&self, results: Vec<CaseResult>) -> Vec<CaseResult> {
        let mut by_name: HashMap<_, _> =
            results.into_iter().map(|result| (result.name.clone(), result)).collect();
        for case in &self.scenario.cases {
            // A case that has been left out of the run is not required.
            let required = case.requires.iter().filter_map(|name| by_name.get(name));
            let checks: Vec<_> = required.map(requirement).collect();
            if let Some(result) = by_name.get_mut(&case.name) {
                result.add_checks(checks, case.hint.as_ref());
            }
        }
        self.scenario.cases.iter().filter_map(|case| by_name.remove(&case.name)).collect()
    }
}

fn requirement(required: &CaseResult) -> Check {
    let has_passed = required.verdict == Verdict::Passed;
    let actual = if has_passed { "a pass" } else { "no pass" };
    let expected = format!("a pass in the case {:?} too", required.name);
    Check::new("requires", expected, actual.to_owned(), has_passed)
}

/// What a submission's earlier cases have shown, which saves time in its later ones.
#[derive(Default)]
struct EarlierCases {
    /// The games in which it failed before its first turn, as it would in every other case.
    failure_at_start: Option<Games>,
    has_timed_out: bool,
}

impl EarlierCases {
    fn play(
        &mut self,
        worker: &mut WorkerHandle,
        runner: &CaseRunner<'_>,
        player: &Player,
    ) -> CaseResult {
        if let Some(games) = &self.failure_at_start {
            return runner.result(games);
        }
        let games = runner.play(worker, runner.job(player, self.has_timed_out), &runner.seeds());
        let result = runner.result(&games);
        self.has_timed_out |= result.error == Some(CaseError::TimedOut);
        // A crash or a hang at the start may have come of this case's own fixtures.
        let is_its_own = runner.case.harness.fixtures.is_empty() || games.error.is_some();
        if games.failed_at_start() && is_its_own {
            self.failure_at_start = Some(games);
        }
        result
    }
}

/// The doubts of `eaters check`, if the agent has failed one of the cases that are shown.
fn remarks(
    worker: &mut WorkerHandle,
    player: &Player,
    shown: &[CaseRunner<'_>],
    results: &[CaseResult],
) -> Vec<String> {
    let failure = shown.iter().zip(results).find(|(_, result)| result.game.is_some());
    let (Some((runner, _)), Some(_)) = (failure, player.source()) else { return Vec::new() };
    let mut job = runner.job(player, false);
    job.players[0].harness = None;
    let remarks = worker.check(&job).map(|report| report.findings).unwrap_or_default();
    remarks.iter().map(ToString::to_string).collect()
}
