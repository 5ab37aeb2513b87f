//! Playing a batch of games, so that no player's fault costs another its game.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use eaters_arena::{Job, Outcome, PlayError, Player, PlayerKind, Standing, WorkerHandle};
use eaters_game::{Seat, Status};
use eaters_grid::Seed;

use super::{
    contestant::Contestant,
    record::{BatchResult, GameResult, Loss, SeatResult},
    repeat::RepeatCommand,
    schedule::Batch,
};
use crate::{folder::Record, submission::AgentUnderTest};

pub(super) struct BatchRunner<'a> {
    /// The first round's game, without players.
    job: &'a Job,
    contestants: &'a [Contestant],
    repeat: &'a RepeatCommand,
    has_timed_out: Vec<AtomicBool>,
}

/// The players of a game, by seat.
struct Table {
    job: Job,
    /// Each player's index among the contestants, and its files.
    seats: Vec<(usize, AgentUnderTest)>,
}

impl<'a> BatchRunner<'a> {
    pub(super) fn new(
        job: &'a Job,
        contestants: &'a [Contestant],
        repeat: &'a RepeatCommand,
    ) -> Self {
        let has_timed_out = contestants.iter().map(|_| false.into()).collect();
        Self { job, contestants, repeat, has_timed_out }
    }

    pub(super) fn play(&self, worker: &mut WorkerHandle, batch: &Batch) -> Record<BatchResult> {
        let seats: Vec<_> =
            batch.table.iter().map(|&index| (index, self.contestants[index].candidate())).collect();
        let mut result = BatchResult::default();
        match seats.iter().map(|(_, candidate)| candidate.player.clone()).collect() {
            Ok(players) => {
                let mut table = Table { job: self.job.clone(), seats };
                table.job.players = players;
                // A worker's process lasts only while the same agents keep their seats.
                for _ in 0..batch.table.len() {
                    self.play_rounds(worker, &mut table, batch, &mut result);
                    table.job.players.rotate_left(1);
                    table.seats.rotate_left(1);
                }
            }
            // It could be unpacked when it entered, so this is not its fault.
            Err(error) => {
                result.missing = vec![error.to_string(); seats.len() * batch.rounds.len()]
            }
        }
        let is_provisional = !result.missing.is_empty();
        Record::new(result, is_provisional)
    }

    fn play_rounds(
        &self,
        worker: &mut WorkerHandle,
        table: &mut Table,
        batch: &Batch,
        result: &mut BatchResult,
    ) {
        // Each game's index in the result, how each seat did, and who was on probation.
        let mut played = Vec::new();
        for round in batch.rounds.clone() {
            table.job.seed = Seed(self.job.seed.0.wrapping_add(round.into()));
            match self.play_game(worker, table, result.games.is_empty()) {
                Ok((outcome, replay)) => {
                    result.replay = result.replay.take().or(replay);
                    result.games.push(game_result(round, &outcome, &table.job.players));
                    let reduced_limit = table.job.reduced_limit.clone();
                    played.push((result.games.len() - 1, outcome.standings, reduced_limit));
                }
                Err(error) => result.missing.push(error.to_string()),
            }
        }
        for seat in 0..table.seats.len() {
            self.keep_loss(worker, table, seat, &played, result);
        }
    }

    /// Keeps the first game of the batch that a player lost, or its worst if it plays alone.
    fn keep_loss(
        &self,
        worker: &mut WorkerHandle,
        table: &mut Table,
        seat: usize,
        played: &[(usize, Vec<Standing>, Vec<Seat>)],
        result: &mut BatchResult,
    ) {
        let player = self.contestants[table.seats[seat].0].name.clone();
        let chosen = match table.seats.len() {
            _ if result.losses.iter().any(|loss| loss.player == player) => None,
            1 => played.iter().min_by_key(|(game, ..)| result.games[*game].seats[0].sort_key()),
            _ => played.iter().find(|(game, ..)| result.games[*game].is_lost_by(seat)),
        };
        let Some(&(game, ref standings, ref reduced_limit)) = chosen else { return };
        let wanted = &result.games[game];
        table.job.seed = wanted.seed;
        // Recording every game would cost more than playing the chosen ones again.
        if result.replay_of(game).is_none()
            && let Ok((outcome, Some(replay))) = self.play_game(worker, table, true)
            && game_result(wanted.round, &outcome, &table.job.players) == *wanted
        {
            result.other_replays.insert(game, replay);
        }
        let argument = |(other, (index, agent)): (usize, &(usize, AgentUnderTest))| {
            if other == seat {
                agent.argument.clone()
            } else {
                self.contestants[*index].argument_as_opponent(agent)
            }
        };
        let arguments: Vec<_> = table.seats.iter().enumerate().map(argument).collect();
        table.job.reduced_limit.clone_from(reduced_limit);
        let Standing { wall_bumps, idle_turns, .. } = standings[seat];
        result.losses.push(Loss {
            player,
            game,
            diagnosis: standings[seat].diagnosis(),
            wall_bumps,
            idle_turns,
            repeat: Some(self.repeat.of(&table.job, &arguments)),
        });
    }

    fn play_game(
        &self,
        worker: &mut WorkerHandle,
        Table { job, seats }: &mut Table,
        is_recorded: bool,
    ) -> Result<(Outcome, Option<String>), PlayError> {
        let has_timed_out = |seat: usize| &self.has_timed_out[seats[seat].0];
        let reduced_limit = (0..seats.len()).filter(|&seat| has_timed_out(seat).load(Relaxed));
        job.reduced_limit = reduced_limit.map(Seat).collect();
        let (outcome, replay) = loop {
            let played = if is_recorded {
                let recorded = worker.record(job, drop);
                recorded.map(|(outcome, replay)| (outcome, String::from_utf8(replay).ok()))
            } else {
                worker.play(job, drop).map(|outcome| (outcome, None))
            };
            let Err(PlayError::Load { player, .. }) = &played else { break played? };
            let has_failed = |seated: &Player| seated.label == *player && !is_placeholder(seated);
            let Some(seat) = job.players.iter().position(has_failed) else { break played? };
            job.players[seat] = Player::new(player, PlayerKind::Human);
        };
        for (seat, standing) in outcome.standings.iter().enumerate() {
            has_timed_out(seat).fetch_or(standing.status == Status::TimedOut, Relaxed);
        }
        Ok((outcome, replay))
    }
}

/// The seat of a player that loaded when it entered, but does not now, is kept by a human player
/// with no keyboard, which stands still.
fn is_placeholder(player: &Player) -> bool {
    matches!(player.kind, PlayerKind::Human)
}

fn game_result(round: u32, outcome: &Outcome, players: &[Player]) -> GameResult {
    let seats = outcome.standings.iter().zip(players).map(|(standing, player)| {
        let status = if is_placeholder(player) { Status::Crashed } else { standing.status };
        let cause = if status == Status::Playing { None } else { standing.findings.first() };
        let problem = cause.map(|finding| finding.problem);
        SeatResult { player: standing.player.clone(), score: standing.score, status, problem }
    });
    let Outcome { seed, turns, .. } = *outcome;
    GameResult { round, seed, turns, end: outcome.end.clone(), seats: seats.collect() }
}
