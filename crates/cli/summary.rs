//! What a series of games adds up to, in memory that does not grow with their number.

use std::collections::{BTreeMap, HashSet};

use eaters_arena::{Outcome, Standing};
use eaters_game::{Problem, Status};

use crate::{
    failure::{Result, Verdict},
    output,
    table::table,
};

#[derive(Default)]
struct Totals {
    name: String,
    player: String,
    mean: f64,
    /// The sum of squared differences from the mean.
    squares: f64,
    range: Option<(i64, i64)>,
    wins: u64,
    statuses: BTreeMap<String, u64>,
    explained: HashSet<Problem>,
}

#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) games: u64,
    turns: u64,
    has_failure: bool,
    players: Vec<Totals>,
    /// The first diagnosis of each kind for each player.
    diagnoses: Vec<String>,
}

impl Summary {
    /// Adds a game, whose standings are in the same order as every other's.
    pub(crate) fn add(&mut self, outcome: &Outcome, seed: impl std::fmt::Display) {
        self.games += 1;
        self.turns += u64::from(outcome.turns);
        self.players.resize_with(outcome.standings.len(), Totals::default);
        let winner = outcome.winner();
        for (index, (totals, standing)) in
            self.players.iter_mut().zip(&outcome.standings).enumerate()
        {
            self.has_failure |= standing.status.is_failure();
            totals.add(standing, self.games, winner == Some(index));
            let is_new = |problem| !totals.explained.contains(&problem);
            let unseen = standing.findings.iter().filter(|finding| is_new(finding.problem));
            let unseen: Vec<_> = unseen.map(ToString::to_string).collect();
            totals.explained.extend(standing.findings.iter().map(|finding| finding.problem));
            if !unseen.is_empty() {
                let (name, player) = (&standing.name, &standing.player);
                self.diagnoses
                    .push(format!("{name} ({player}), seed {seed}:\n{}", unseen.join("\n\n")));
            }
        }
    }

    /// Prints the statistics of a batch.
    pub(crate) fn print_table(&self, first_seed: impl std::fmt::Display) -> Result {
        let (games, turns) = (self.games, self.turns as f64 / self.games as f64);
        output::print(format_args!(
            "{games} games from seed {first_seed}, of {turns:.1} turns each\n"
        ))?;
        let heading = ["name", "player", "mean", "sd", "min", "max", "wins", "status"];
        let rows = self.players.iter().map(|totals| totals.row(games));
        if self.players.len() > 1 {
            return output::print(table(heading, rows));
        }
        // Nobody wins alone.
        fn without_wins<T>([a, b, c, d, e, f, _, g]: [T; 8]) -> [T; 7] {
            [a, b, c, d, e, f, g]
        }
        output::print(table(without_wins(heading), rows.map(without_wins)))
    }

    /// Prints the diagnoses, which are among the results unless those are JSON.
    pub(crate) fn finish(self, json: bool) -> Result<Verdict> {
        for diagnosis in self.diagnoses.iter().map(|text| output::readable(text)) {
            if json {
                output::note(diagnosis);
            } else {
                output::print(format_args!("\n{diagnosis}"))?;
            }
        }
        Ok(Verdict::failed_if(self.has_failure))
    }
}

impl Totals {
    fn add(&mut self, standing: &Standing, games: u64, has_won: bool) {
        if games == 1 {
            (self.name, self.player) = (standing.name.clone(), standing.player.clone());
        }
        let score = standing.score;
        let deviation = score as f64 - self.mean;
        self.mean += deviation / games as f64;
        self.squares += deviation * (score as f64 - self.mean);
        let (min, max) = self.range.unwrap_or((score, score));
        self.range = Some((min.min(score), max.max(score)));
        self.wins += u64::from(has_won);
        if standing.status != Status::Playing {
            *self.statuses.entry(standing.status.to_string()).or_default() += 1;
        }
    }

    fn row(&self, games: u64) -> [String; 8] {
        let (min, max) = self.range.unwrap_or_default();
        let statuses = self.statuses.iter().map(|(status, count)| format!("{status} in {count}"));
        let statuses = statuses.collect::<Vec<_>>().join(", ");
        [
            self.name.clone(),
            self.player.clone(),
            format!("{:.1}", self.mean),
            format!("{:.1}", (self.squares / (games.max(2) - 1) as f64).sqrt()),
            min.to_string(),
            max.to_string(),
            self.wins.to_string(),
            if statuses.is_empty() { Status::Playing.to_string() } else { statuses },
        ]
    }
}
