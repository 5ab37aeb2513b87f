//! Playing a batch of games, so that no player's fault costs another its game.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use eaters_arena::{Game, Job, Mind, Outcome, PlayError, Player, Seat, Status, Worker};
use eaters_engine::Seed;

use super::{
    contestant::Contestant,
    record::{BatchResult, GameResult, SeatResult},
    schedule::Batch,
};
use crate::folder::Record;

pub(super) struct BatchRunner<'a, G: Game> {
    /// The first round's game, without players.
    job: &'a Job<G>,
    contestants: &'a [Contestant<G>],
    has_timed_out: Vec<AtomicBool>,
}

impl<'a, G: Game> BatchRunner<'a, G> {
    pub(super) fn new(job: &'a Job<G>, contestants: &'a [Contestant<G>]) -> Self {
        Self { job, contestants, has_timed_out: contestants.iter().map(|_| false.into()).collect() }
    }

    pub(super) fn play(&self, worker: &mut Worker<G>, batch: &Batch) -> Record<BatchResult> {
        let candidates: Vec<_> =
            batch.table.iter().map(|&it| self.contestants[it].candidate()).collect();
        let mut table = batch.table.clone();
        let mut job = self.job.clone();
        job.players = (table.iter().zip(&candidates))
            .map(|(&it, candidate)| {
                candidate.player.clone().unwrap_or_else(|_| self.placeholder(it))
            })
            .collect();
        let mut result = BatchResult::default();
        // A worker's process lasts only while the same agents keep their seats.
        for rotation in 0..table.len() {
            for round in batch.rounds.clone() {
                job.seed = Seed(self.job.seed.0.wrapping_add(round.into()));
                let replay = Some(&mut result.replay).filter(|_| (rotation, round) == (0, 0));
                match self.play_game(worker, &mut job, &table, replay) {
                    Ok(outcome) => result.games.push(game_result(round, outcome, &job.players)),
                    Err(error) => result.missing.push(error.to_string()),
                }
            }
            job.players.rotate_left(1);
            table.rotate_left(1);
        }
        Record { provisional: !result.missing.is_empty(), result }
    }

    fn play_game(
        &self,
        worker: &mut Worker<G>,
        job: &mut Job<G>,
        table: &[usize],
        replay: Option<&mut Option<String>>,
    ) -> Result<Outcome, PlayError> {
        let seats = (0..table.len()).filter(|&seat| self.has_timed_out[table[seat]].load(Relaxed));
        job.on_probation = seats.map(Seat).collect();
        let (outcome, recorded) = loop {
            let played = match replay {
                Some(_) => worker.record(job, drop),
                None => worker.play(job, drop).map(|outcome| (outcome, Vec::new())),
            };
            let Err(PlayError::Load { player, .. }) = &played else { break played? };
            let is_it = |it: &Player<G>| it.label == *player && !is_placeholder(it);
            let Some(seat) = job.players.iter().position(is_it) else { break played? };
            job.players[seat] = self.placeholder(table[seat]);
        };
        for (standing, &player) in outcome.standings.iter().zip(table) {
            self.has_timed_out[player].fetch_or(standing.status == Status::TimedOut, Relaxed);
        }
        if let Some(replay) = replay {
            *replay = String::from_utf8(recorded).ok();
        }
        Ok(outcome)
    }

    /// Keeps the seat of a player that loaded when it entered, but does not now. It is a human
    /// player with no keyboard, so it stands still.
    fn placeholder(&self, player: usize) -> Player<G> {
        Player::new(&self.contestants[player].name, Mind::Human)
    }
}

fn is_placeholder<G: Game>(player: &Player<G>) -> bool {
    matches!(player.mind, Mind::Human)
}

fn game_result<G: Game>(round: u32, outcome: Outcome, players: &[Player<G>]) -> GameResult {
    let seats = outcome.standings.into_iter().zip(players).map(|(standing, player)| {
        let status = if is_placeholder(player) { Status::Crashed } else { standing.status };
        let cause = standing.findings.first().filter(|_| status != Status::Playing);
        let problem = cause.map(|finding| finding.problem);
        SeatResult { player: standing.player, score: standing.score, status, problem }
    });
    let seats = seats.collect();
    GameResult { round, seed: outcome.seed, turns: outcome.turns, end: outcome.end, seats }
}
