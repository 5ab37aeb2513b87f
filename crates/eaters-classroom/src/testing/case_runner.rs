//! One agent playing one case.

use std::{collections::HashSet, path::Path};

use eaters_arena::{
    Event, Job, Outcome, PlayError, Player, Standing, WorkerError, WorkerHandle, WorkerPool,
    harness::{Harness, TextSearch},
    process::Limits,
    replay::{Entry, Playback},
};
use eaters_game::{GameInfo, Problem, Seat};
use eaters_grid::Seed;

use super::{CaseError, CaseResult, Conditions, FailedGame, Verdict, games::Games};
use crate::{
    digest::game_seed,
    limits::with_default_time,
    scenario::{Case, Played},
};

/// How many bytes of an agent's output are kept, and how many if a trace was asked for.
const MAX_PRINTED_BYTES: usize = 2_000;
const MAX_TRACED_BYTES: usize = 4 << 20;
/// A board of more cells than this is left to the replay.
const MAX_BOARD_CELLS: usize = 10_000;
const IMPASSES: [Problem; 4] = [
    Problem::StateNoChange,
    Problem::OperatorNoChange,
    Problem::OperatorTie,
    Problem::OperatorConflict,
];

/// The scenario and the agent, as whoever reads the results would name them on a command line.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) scenario: &'a Path,
    pub(super) agent: &'a str,
}

pub(super) struct CaseRunner<'a> {
    pub(super) host: &'a WorkerPool,
    pub(super) case: &'a Case,
    pub(super) conditions: &'a Conditions,
    pub(super) reader: Reader<'a>,
}

impl CaseRunner<'_> {
    pub(super) fn game(&self) -> &GameInfo {
        self.case.setup.game().info()
    }

    pub(super) fn seeds(&self) -> Vec<Seed> {
        let Conditions { seed, game_seeds, .. } = self.conditions;
        if !game_seeds.is_empty() {
            return game_seeds.clone();
        }
        (0..self.case.games).map(|number| game_seed(*seed, &self.case.name, number)).collect()
    }

    /// The seeds to play in order to reach the game with this number, from 1.
    pub(super) fn seeds_up_to(&self, number: usize) -> Vec<Seed> {
        let mut seeds = self.seeds();
        seeds.truncate(number.max(1));
        if self.case.training > 0 { seeds } else { seeds.split_off(seeds.len() - 1) }
    }

    pub(super) fn limits(&self) -> Limits {
        with_default_time(self.conditions.limits, self.case.time)
    }

    pub(super) fn job(&self, agent: &Player, has_timed_out: bool) -> Job {
        let case = self.case;
        let mut job = Job::new(case.setup.clone(), Seed(0), case.players(agent, self.harness()));
        job.limits = self.limits();
        job.keep_agents = case.training > 0;
        job.isolated = true;
        job.options.think = case.think;
        if !case.expectations.texts().is_empty() {
            job.reporting.printing = true;
            // A trace that the agent's file turns on is not something that it writes.
            job.options.trace = Some(0);
        }
        if has_timed_out {
            job.reduced_limit.push(Seat(0));
        }
        job
    }

    /// The agent's harness, unless a game that is only scored can do without one.
    fn harness(&self) -> Option<Harness> {
        let folder = self.reader.scenario.parent().unwrap_or(Path::new(""));
        let harness =
            Harness { coverage: self.conditions.coverage, ..self.case.harness_in(folder) };
        let is_needed = harness != Harness::default()
            || self.case.expectations.concern_the_agent()
            || !self.game().has_world();
        is_needed.then_some(harness)
    }

    /// Does some work with the shared worker, or with a new one if the case has training. What an
    /// agent learns stays in its worker, and must not reach another case.
    fn with_worker<T>(
        &self,
        shared: &mut WorkerHandle,
        work: impl FnOnce(&mut WorkerHandle) -> T,
    ) -> T {
        if self.case.training > 0 { work(&mut self.host.worker()) } else { work(shared) }
    }

    /// Trains the agent, if the case does, and plays these games.
    pub(super) fn play(&self, worker: &mut WorkerHandle, job: Job, seeds: &[Seed]) -> Games {
        self.with_worker(worker, |worker| self.play_with(worker, job, seeds))
    }

    fn play_with(&self, worker: &mut WorkerHandle, mut job: Job, seeds: &[Seed]) -> Games {
        let had_reduced_limit = !job.reduced_limit.is_empty();
        let mut games = Games { had_reduced_limit, ..Games::default() };
        let training = self.case.training_seeds().map(|seed| (seed, false));
        for (seed, counts) in training.chain(seeds.iter().map(|&seed| (seed, true))) {
            job.seed = seed;
            match self.play_one(worker, &job) {
                Ok(mut game) => {
                    if let Some(observed) = &mut game.standing.observed {
                        games.coverage.add_game(std::mem::take(&mut observed.firings));
                    }
                    if counts {
                        games.played.push(game);
                    } else if game.standing.status.is_failure() {
                        games.in_training = Some(game);
                    }
                }
                Err(error) => games.error = Some(error),
            }
            if games.case_error().is_some() {
                break;
            }
        }
        games
    }

    fn play_one(&self, worker: &mut WorkerHandle, job: &Job) -> Result<Played, PlayError> {
        let mut search = TextSearch::new(self.case.expectations.texts());
        let outcome = worker.play(job, |event| {
            if let Event::Printed { seat: Seat(0), text, .. } = event {
                search.push(&text);
            }
        })?;
        require_sound_opponents(&outcome)?;
        Ok(self.case.expectations.played(outcome, search.found().to_vec()))
    }

    pub(super) fn result(&self, games: &Games) -> CaseResult {
        let (case, played, error) = (self.case, &games.played, games.case_error());
        let checks = if error.is_none() { case.expectations.check(played) } else { Vec::new() };
        let first_unmet = checks.iter().find_map(|&(_, unmet)| unmet);
        // The game to show, with its number from 1.
        let (verdict, failure) = match (error, first_unmet) {
            (None, None) => (Verdict::Passed, None),
            (None, Some(index)) => (Verdict::Failed, Some((index + 1, &played[index]))),
            (Some(_), _) if games.error.is_some() => (Verdict::Error, None),
            (Some(_), _) => (Verdict::Error, games.last().map(|game| (played.len(), game))),
        };
        let checks: Vec<_> = checks.into_iter().map(|(check, _)| check).collect();
        let unmet_line = checks.iter().find(|check| !check.met).and_then(|check| check.line);
        let findings =
            played.iter().chain(&games.in_training).flat_map(|game| &game.standing.findings);
        let has_passed = verdict == Verdict::Passed;
        CaseResult {
            name: case.name.clone(),
            file: Some(self.reader.scenario.to_owned()),
            line: unmet_line.or(Some(case.expectations.line)),
            hidden: case.hidden,
            verdict,
            points: if has_passed { case.points } else { 0.0 },
            max_points: case.points,
            scores: played.iter().map(|game| game.standing.score).collect(),
            decisions: if self.game().has_world() { Vec::new() } else { decisions(played) },
            checks,
            hint: if has_passed { None } else { case.hint.clone() },
            error,
            problems: findings.map(|finding| finding.problem).collect(),
            diagnosis: diagnosis(games, failure.map(|(_, game)| &game.standing)),
            game: failure.and_then(|(number, game)| self.failed_game(number, game.seed, games)),
        }
    }

    fn failed_game(&self, number: usize, seed: Seed, games: &Games) -> Option<FailedGame> {
        if games.failed_at_start() {
            return None;
        }
        Some(FailedGame {
            number,
            seed,
            repeat: self.repeat_command(number, games),
            lab: Some(self.lab_command(number, seed)),
            boards: None,
            printed: String::new(),
            replay: None,
            replay_file: None,
        })
    }

    /// Plays a case's failed game again, this time recording it, which would slow down every game.
    pub(super) fn record(
        &self,
        worker: &mut WorkerHandle,
        agent: &Player,
        result: &mut CaseResult,
    ) {
        let has_timed_out = result.error == Some(CaseError::TimedOut);
        if let Some(game) = &mut result.game
            && game.number > 0
        {
            let job = self.job(agent, has_timed_out);
            self.with_worker(worker, |worker| self.record_with(worker, job, game));
            if result.verdict == Verdict::Failed && result.diagnosis.is_none() {
                result.diagnosis = self.final_impasse(worker, agent, game.seed);
            }
        }
    }

    /// The diagnosis of an impasse in which an agent ends a game, though it has not been
    /// silent for long enough to count as stalled. The game is played once more for this, so that
    /// no status of the case's own games changes.
    fn final_impasse(
        &self,
        worker: &mut WorkerHandle,
        agent: &Player,
        seed: Seed,
    ) -> Option<String> {
        if !self.game().has_world() || self.case.training > 0 || agent.source().is_none() {
            return None;
        }
        let mut job = self.job(agent, false);
        job.seed = seed;
        job.options.stall_turns = 1;
        let outcome = worker.play(&job, |_| {}).ok()?;
        let finding = outcome.standings.first()?.findings.first()?;
        IMPASSES.contains(&finding.problem).then(|| finding.to_string())
    }

    fn record_with(&self, worker: &mut WorkerHandle, mut job: Job, game: &mut FailedGame) {
        let mut earlier_seeds = self.seeds_up_to(game.number);
        earlier_seeds.pop();
        if self.play_with(worker, job.clone(), &earlier_seeds).case_error().is_some() {
            return;
        }
        let trace = self.conditions.trace;
        job.seed = game.seed;
        job.reporting.printing = true;
        job.options.trace = trace.or(job.options.trace);
        let max_bytes = if trace.is_some() { MAX_TRACED_BYTES } else { MAX_PRINTED_BYTES };
        let mut printed = String::new();
        let on_event = |event| {
            if let Event::Printed { seat: Seat(0), text, .. } = event {
                printed += &text;
                if printed.len() > 2 * max_bytes {
                    printed = tail(&printed, max_bytes).to_owned();
                }
            }
        };
        // With no world, a replay would show nothing.
        let replay = if self.game().has_world() {
            worker.record(&job, on_event).map(|(_, replay)| Some(replay))
        } else {
            worker.play(&job, on_event).map(|_outcome| None)
        };
        let printed = tail(&printed, max_bytes).trim();
        game.printed =
            if trace.is_some() { printed.to_owned() } else { each_warning_once(printed) };
        // The verdict stands even if the game cannot be played again.
        if let Ok(Some(replay)) = replay {
            game.boards = boards(&replay).filter(|[board, _]| board.len() <= MAX_BOARD_CELLS);
            game.replay = String::from_utf8(replay).ok();
        }
    }
}

/// A game against an opponent that has crashed or hung says nothing of the agent.
fn require_sound_opponents(outcome: &Outcome) -> Result<(), PlayError> {
    let first_broken = outcome.standings.iter().position(|standing| standing.status.is_failure());
    let Some(opponent @ 1..) = first_broken else { return Ok(()) };
    let Standing { player, status, findings, .. } = &outcome.standings[opponent];
    let cause = findings.first().cloned().map(Box::new);
    Err(WorkerError::OpponentFailed { player: player.clone(), status: *status, cause }.into())
}

fn decisions(played: &[Played]) -> Vec<u64> {
    let observed = played.iter().filter_map(|game| game.standing.observed.as_ref());
    observed.map(|observed| observed.decisions).collect()
}

/// What went wrong in a failure. Of a case that has passed, only a call that nothing answered is
/// told, since the rule went on with the text of an error as its value.
fn diagnosis(games: &Games, failure: Option<&Standing>) -> Option<String> {
    match (&games.error, failure) {
        (Some(PlayError::Load { cause, .. }), _) => Some(cause.clone()),
        (Some(error), _) => Some(error.to_string()),
        (None, Some(standing)) => standing.diagnosis(),
        (None, None) => {
            let mut findings = games.played.iter().flat_map(|game| &game.standing.findings);
            findings
                .find(|finding| finding.problem == Problem::UnansweredCall)
                .map(ToString::to_string)
        }
    }
}

/// Soar repeats a warning in every decision.
fn each_warning_once(printed: &str) -> String {
    let mut seen = HashSet::new();
    let lines = printed.lines().filter(|line| !line.starts_with("Warning") || seen.insert(*line));
    lines.collect::<Vec<_>>().join("\n")
}

/// Gives the last `max_bytes` bytes or so, from the start of a line if that keeps most of them.
fn tail(text: &str, max_bytes: usize) -> &str {
    let Some(cut) = text.len().checked_sub(max_bytes) else { return text };
    let rest = (cut..).find_map(|at| text.get(at..)).unwrap_or_default();
    match rest.split_once('\n') {
        Some((part, lines)) if part.len() < lines.len() => lines,
        _ => rest,
    }
}

fn boards(replay: &[u8]) -> Option<[String; 2]> {
    let mut playback = Playback::open(replay).ok()?;
    while let Some(Entry::Join { .. }) = playback.peek().ok()? {
        playback.next_entry().ok()?;
    }
    let before = playback.game().to_string();
    while playback.next_entry().ok()?.is_some() {}
    Some([before, playback.game().to_string()].map(|board| board.trim_end().to_owned()))
}
