//! What a series of games adds up to, in memory that does not grow with their number.

use std::collections::{BTreeMap, HashSet};

use eaters_arena::{Outcome, Problem, Standing, Status};
use eaters_classroom::printable;

use crate::{
    failure::{Result, Verdict},
    table::table,
    talk,
};

#[derive(Default)]
struct Tally {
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
    games: u64,
    turns: u64,
    has_failure: bool,
    tallies: Vec<Tally>,
    /// The first diagnosis of each kind for each player.
    diagnoses: Vec<String>,
}

impl Summary {
    /// Adds a game, whose standings are in the same order as every other's.
    pub(crate) fn add(&mut self, outcome: &Outcome, seed: impl std::fmt::Display) {
        self.games += 1;
        self.turns += u64::from(outcome.turns);
        self.tallies.resize_with(outcome.standings.len(), Tally::default);
        let winner = outcome.winner();
        for (index, (tally, standing)) in
            self.tallies.iter_mut().zip(&outcome.standings).enumerate()
        {
            self.has_failure |= standing.status.is_failure();
            tally.add(standing, self.games, winner == Some(index));
            let is_new = |problem| !tally.explained.contains(&problem);
            let news = standing.findings.iter().filter(|finding| is_new(finding.problem));
            let news: Vec<_> = news.map(ToString::to_string).collect();
            tally.explained.extend(standing.findings.iter().map(|finding| finding.problem));
            if !news.is_empty() {
                let (name, player) = (&standing.name, &standing.player);
                self.diagnoses
                    .push(format!("{name} ({player}), seed {seed}:\n{}", news.join("\n\n")));
            }
        }
    }

    /// Prints the statistics of a batch.
    pub(crate) fn print_table(&self, first_seed: impl std::fmt::Display) -> Result {
        let (games, turns) = (self.games, self.turns as f64 / self.games as f64);
        talk::print(format_args!(
            "{games} games from seed {first_seed}, of {turns:.1} turns each\n"
        ))?;
        let heading = ["name", "player", "mean", "sd", "min", "max", "wins", "status"];
        talk::print(table(heading, self.tallies.iter().map(|tally| tally.row(games))))
    }

    /// Prints the diagnoses, which are among the results unless those are JSON.
    pub(crate) fn conclude(self, json: bool) -> Result<Verdict> {
        for diagnosis in self.diagnoses.iter().map(|text| printable(text)) {
            if json {
                talk::note(diagnosis);
            } else {
                talk::print(format_args!("\n{diagnosis}"))?;
            }
        }
        Ok(Verdict::failed_if(self.has_failure))
    }
}

impl Tally {
    fn add(&mut self, standing: &Standing, games: u64, has_won: bool) {
        if games == 1 {
            (self.name, self.player) = (standing.name.clone(), standing.player.clone());
        }
        let score = standing.score;
        let surprise = score as f64 - self.mean;
        self.mean += surprise / games as f64;
        self.squares += surprise * (score as f64 - self.mean);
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
