//! One agent playing one case.

use std::collections::HashSet;

use eaters_arena::{
    Event, Job, Outcome, PlayError, Player, Standing, WorkerError, WorkerHandle,
    harness::Harness,
    process::Limits,
    replay::{Entry, Playback},
};
use eaters_game::{Game, Seat};
use eaters_grid::Seed;

use super::{Breakdown, CaseResult, Conditions, Coverage, FailedGame, Verdict};
use eaters_wording::shell::{command_line, is_portable};

use crate::{
    digest::game_seed,
    limits::with_default_time,
    scenario::{Case, Played, TextSearch},
};

/// How many bytes of an agent's output are kept, and how many if a trace was asked for.
const MAX_PRINTED_BYTES: usize = 2_000;
const MAX_TRACED_BYTES: usize = 4 << 20;
/// A board of more cells than this is left to the replay.
const MAX_BOARD_CELLS: usize = 10_000;

/// The results of some of a case's games, up to the first error.
#[derive(Default)]
pub(super) struct Games {
    played: Vec<Played>,
    /// The training game in which the agent crashed or timed out.
    in_training: Option<Played>,
    error: Option<PlayError>,
    /// Whether the agent had the reduced time for a turn.
    was_on_probation: bool,
    pub(super) coverage: Coverage,
}

impl Games {
    pub(super) fn load_failed(player: &str, cause: &str) -> Self {
        let error = PlayError::load(player, cause);
        Self { error: Some(error), ..Self::default() }
    }

    pub(super) fn breakdown(&self) -> Option<Breakdown> {
        match &self.error {
            Some(PlayError::Load { .. }) => Some(Breakdown::DidNotLoad),
            Some(_) => Some(Breakdown::NotPlayed),
            None => Breakdown::of(self.last()?.standing.status),
        }
    }

    /// Whether the agent failed before its first turn, and so would fail in every other case too.
    pub(super) fn failed_at_start(&self) -> bool {
        let cause = self.last().and_then(|game| game.standing.findings.first());
        match self.breakdown() {
            Some(Breakdown::Crashed | Breakdown::TimedOut) => {
                cause.is_some_and(|it| it.turn.is_none())
            }
            breakdown => breakdown == Some(Breakdown::DidNotLoad),
        }
    }

    /// Adds the games that follow these.
    pub(super) fn extend(&mut self, later: Self) {
        if self.breakdown().is_none() {
            self.played.extend(later.played);
            self.coverage.merge(&later.coverage);
            (self.in_training, self.error) = (later.in_training, later.error);
        }
    }

    fn last(&self) -> Option<&Played> {
        self.in_training.as_ref().or(self.played.last())
    }
}

pub(super) struct CaseRunner<'a, G: Game> {
    pub(super) case: &'a Case<G>,
    pub(super) conditions: &'a Conditions,
    /// The words of a command that tests this agent on this case's scenario.
    pub(super) command: [&'a str; 2],
}

impl<G: Game> CaseRunner<'_, G> {
    pub(super) fn seeds(&self) -> Vec<Seed> {
        match &self.conditions.game_seeds[..] {
            [] => (0..self.case.games)
                .map(|k| game_seed(self.conditions.seed, &self.case.name, k))
                .collect(),
            given => given.to_vec(),
        }
    }

    /// These do not depend on the secret seed, so a student can repeat the training.
    fn training_seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.case.training).map(|k| game_seed(Seed(0), &self.case.name, !k))
    }

    pub(super) fn limits(&self) -> Limits {
        with_default_time(self.conditions.limits, self.case.time)
    }

    pub(super) fn job(&self, agent: &Player<G>, has_timed_out: bool) -> Job<G> {
        let mut players = vec![agent.clone()];
        players[0].start_options = self.case.start_options.clone();
        let coverage = self.conditions.coverage;
        if coverage || !G::INFO.has_world() || !self.case.behaviours.is_empty() {
            players[0].harness = Some(Box::new(Harness { coverage, ..self.case.harness.clone() }));
        }
        players.extend_from_slice(&self.case.opponents);
        let mut job = Job::new(self.case.setup.clone(), Seed(0), players);
        (job.limits, job.keep_agents) = (self.limits(), self.case.training > 0);
        job.options.think = self.case.think;
        if self.case.behaviours.iter().any(|it| it.text().is_some()) {
            // A trace that the agent's file turns on is not something that it writes.
            (job.reporting.printing, job.options.trace) = (true, Some(0));
        }
        job.isolated = true;
        job.reduced_limit.extend(has_timed_out.then_some(Seat(0)));
        job
    }

    /// Trains the agent, if the case does, and plays these games. An agent that is kept stays in
    /// the worker, so such a case needs a worker to itself.
    pub(super) fn play(
        &self,
        worker: &mut WorkerHandle<G>,
        mut job: Job<G>,
        seeds: &[Seed],
    ) -> Games {
        let mut games =
            Games { was_on_probation: !job.reduced_limit.is_empty(), ..Games::default() };
        let training = self.training_seeds().map(|seed| (seed, false));
        for (seed, counts) in training.chain(seeds.iter().map(|&seed| (seed, true))) {
            job.seed = seed;
            let mut search = TextSearch::new(&self.case.behaviours);
            let outcome = worker.play(&job, |event| {
                if let Event::Printed { seat: Seat(0), text, .. } = event {
                    search.push(&text);
                }
            });
            let mut played = outcome.and_then(|outcome| self.played(outcome, search.found));
            if let Ok(Some(observed)) = played.as_mut().map(|it| &mut it.standing.observed) {
                games.coverage.add_game(std::mem::take(&mut observed.firings));
            }
            match played {
                Ok(game) if counts => games.played.push(game),
                Ok(game) => {
                    games.in_training = Some(game).filter(|it| it.standing.status.is_failure())
                }
                Err(error) => games.error = Some(error),
            }
            if games.breakdown().is_some() {
                break;
            }
        }
        games
    }

    fn played(&self, mut outcome: Outcome, texts_found: Vec<String>) -> Result<Played, PlayError> {
        let broken = outcome.standings.iter().position(|it| it.status.is_failure());
        if let Some(opponent @ 1..) = broken.filter(|_| self.case.training > 0) {
            let Standing { player, status, .. } = &outcome.standings[opponent];
            return Err(
                WorkerError::TrainingLost { player: player.clone(), status: *status }.into()
            );
        }
        let has_won = outcome.winner() == Some(0);
        let mut standing = outcome.standings.swap_remove(0);
        if G::INFO.nobody_can_act().as_ref() == Some(&outcome.end) {
            // Otherwise an agent could keep its idle turns down by halting.
            standing.idle_turns += self.case.turns.saturating_sub(outcome.turns);
        }
        Ok(Played { seed: outcome.seed, standing, has_won, end: outcome.end, texts_found })
    }

    pub(super) fn result(&self, games: &Games) -> CaseResult {
        let (case, played, error) = (self.case, &games.played, games.breakdown());
        let expectations = case.expectations.iter().filter(|_| error.is_none());
        let behaviours = case.behaviours.iter().filter(|_| error.is_none());
        let (checks, failing_games): (Vec<_>, Vec<_>) = expectations
            .map(|it| it.check(played))
            .chain(behaviours.map(|it| it.check(played)))
            .unzip();
        let failing_game = match error {
            None => failing_games.into_iter().flatten().next().map(|k| (k + 1, &played[k])),
            Some(_) if games.error.is_some() => None,
            Some(_) => games.last().map(|game| (played.len(), game)),
        };
        let verdict = match (error, failing_game) {
            (Some(_), _) => Verdict::Error,
            (None, Some(_)) => Verdict::Failed,
            (None, None) => Verdict::Passed,
        };
        let findings = played.iter().chain(&games.in_training).flat_map(|it| &it.standing.findings);
        CaseResult {
            name: case.name.clone(),
            hidden: case.hidden,
            verdict,
            points: if verdict == Verdict::Passed { case.points } else { 0.0 },
            max_points: case.points,
            scores: played.iter().map(|game| game.standing.score).collect(),
            decisions: played
                .iter()
                .filter(|_| !G::INFO.has_world())
                .flat_map(|game| &game.standing.observed)
                .map(|it| it.decisions)
                .collect(),
            checks,
            hint: if verdict == Verdict::Passed { None } else { case.hint.clone() },
            error,
            problems: findings.map(|finding| finding.problem).collect(),
            diagnosis: match (&games.error, failing_game) {
                (Some(PlayError::Load { cause, .. }), _) => Some(cause.clone()),
                (Some(error), _) => Some(error.to_string()),
                (None, failing_game) => {
                    failing_game.and_then(|(_, game)| game.standing.diagnosis())
                }
            },
            game: failing_game.filter(|_| !games.failed_at_start()).map(|(number, game)| {
                FailedGame {
                    number,
                    seed: game.seed,
                    repeat: self.repeat_command(number, games),
                    boards: None,
                    printed: String::new(),
                    replay: None,
                    replay_file: None,
                }
            }),
        }
    }

    /// The seeds to play in order to reach the game with this number, from 1.
    fn seeds_up_to(&self, number: usize) -> Vec<Seed> {
        let mut seeds = self.seeds();
        seeds.truncate(number.max(1));
        if self.case.training > 0 { seeds } else { seeds.split_off(seeds.len() - 1) }
    }

    fn repeat_command(&self, number: usize, games: &Games) -> String {
        let all_were_played = games.breakdown().is_none();
        let Case { name, number: place, .. } = self.case;
        let is_typable = !name.starts_with('-') && is_portable(name);
        let case = if is_typable { name.clone() } else { place.to_string() };
        let [scenario, agent] = self.command;
        // A learner's first games may meet a mean that all of them together miss.
        let needs_all =
            self.case.training > 0 && self.case.expectations.iter().any(|it| it.is_of_all_games());
        let seeds =
            if needs_all && all_were_played { self.seeds() } else { self.seeds_up_to(number) };
        let seeds: Vec<_> = seeds.iter().map(Seed::to_string).collect();
        let words = ["eaters", "test", scenario, "--agent", agent, "--case", &case];
        let mut command = command_line(&[&words[..], &["--game-seed", &seeds.join(",")]].concat());
        let mut limits = self.conditions.limits;
        if games.was_on_probation && games.breakdown() == Some(Breakdown::TimedOut) {
            limits = self.limits();
            limits.turn = limits.reduced_turn();
        }
        if let Some(time) = limits.game {
            command += &format!(" --timeout {}", time.as_secs_f64());
            if limits.turn < time {
                command += &format!(" --turn-timeout {}", limits.turn.as_secs_f64());
            }
        }
        if limits.memory_mib != Limits::default().memory_mib {
            command += &format!(" --memory {}", limits.memory_mib);
        }
        command
    }

    /// Plays a failed game again, this time recording it, which would slow down every game.
    pub(super) fn record(
        &self,
        worker: &mut WorkerHandle<G>,
        mut job: Job<G>,
        game: &mut FailedGame,
    ) {
        if game.number == 0 {
            return;
        }
        let seeds = self.seeds_up_to(game.number);
        if self.play(worker, job.clone(), &seeds[..seeds.len() - 1]).breakdown().is_some() {
            return;
        }
        (job.seed, job.reporting.printing) = (game.seed, true);
        job.options.trace = self.conditions.trace.or(job.options.trace);
        let max_bytes =
            if self.conditions.trace.is_some() { MAX_TRACED_BYTES } else { MAX_PRINTED_BYTES };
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
        let recorded = match G::INFO.has_world() {
            true => worker.record(&job, on_event).ok(),
            false => worker.play(&job, on_event).ok().and(None),
        };
        game.printed = tail(&printed, max_bytes).trim().to_owned();
        if self.conditions.trace.is_none() {
            game.printed = each_warning_once(&game.printed);
        }
        if let Some((_, replay)) = recorded {
            game.boards = boards::<G>(&replay).filter(|[board, _]| board.len() <= MAX_BOARD_CELLS);
            game.replay = String::from_utf8(replay).ok();
        }
    }
}

/// Soar repeats a warning in every decision.
fn each_warning_once(printed: &str) -> String {
    let mut seen = HashSet::new();
    let lines = printed.lines().filter(|line| !line.starts_with("Warning") || seen.insert(*line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The last `max_bytes` bytes or so, from the start of a line if there is one.
fn tail(text: &str, max_bytes: usize) -> &str {
    let Some(cut) = text.len().checked_sub(max_bytes) else { return text };
    let rest = (cut..).find_map(|at| text.get(at..)).unwrap_or_default();
    rest.trim_end().split_once('\n').map_or(rest, |(part, _)| &rest[part.len() + 1..])
}

fn boards<G: Game>(replay: &[u8]) -> Option<[String; 2]> {
    let mut playback = Playback::<G>::open(replay).ok()?;
    while let Some(Entry::Join { .. }) = playback.peek().ok()? {
        playback.next_entry().ok()?;
    }
    let before = playback.game().to_string();
    while playback.next_entry().ok()?.is_some() {}
    Some([before, playback.game().to_string()].map(|board| board.trim_end().to_owned()))
}
