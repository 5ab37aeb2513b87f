//! What a series of games adds up to, in memory that does not grow with their number.

use std::collections::{BTreeMap, HashSet};

use eaters_arena::{Outcome, Standing};
use eaters_game::{Precision, Problem, Score, Status};

use eaters_render::Sample;

use crate::{
    failure::{Result, Verdict},
    output,
    table::table_of,
};

const WINS_COLUMN: usize = 6;

/// One player's results.
#[derive(Default)]
struct Totals {
    name: String,
    player: String,
    /// The scores of the games that it got through, since a crash would pass for a poor score.
    scores: Sample,
    range: Option<(Score, Score)>,
    wins: u64,
    statuses: BTreeMap<String, u64>,
    explained: HashSet<Problem>,
}

#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) games: u64,
    turns: u64,
    has_failure: bool,
    precision: Precision,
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
            self.precision.add(standing.score.as_f64());
            totals.add(standing, winner == Some(index));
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
        let games = self.games;
        let turns = self.turns as f64 / games as f64;
        output::print(format_args!(
            "{games} games from seed {first_seed}, of {turns:.1} turns each\n"
        ))?;
        let mut heading = vec!["name", "player", "mean", "sd", "min", "max", "wins", "status"];
        let mut rows: Vec<_> =
            self.players.iter().map(|totals| totals.row(self.precision)).collect();
        // Nobody wins alone.
        if let [row] = &mut rows[..] {
            heading.remove(WINS_COLUMN);
            row.remove(WINS_COLUMN);
        }
        output::print(table_of(&heading, rows))?;
        if self.has_failure {
            output::print("\nA player's scores leave out the games that it did not get through.")?;
        }
        Ok(())
    }

    /// Prints the diagnoses, which are among the results unless those are JSON.
    pub(crate) fn finish(self, json: bool) -> Result<Verdict> {
        for diagnosis in self.diagnoses.iter().map(|text| eaters_classroom::printable(text)) {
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
    fn add(&mut self, standing: &Standing, has_won: bool) {
        self.name.clone_from(&standing.name);
        self.player.clone_from(&standing.player);
        if !standing.status.is_failure() {
            let score = standing.score;
            self.scores.add(score.as_f64());
            let (min, max) = self.range.unwrap_or((score, score));
            self.range = Some((min.min(score), max.max(score)));
        }
        self.wins += u64::from(has_won);
        if standing.status != Status::Playing {
            *self.statuses.entry(standing.status.to_string()).or_default() += 1;
        }
    }

    fn row(&self, precision: Precision) -> Vec<String> {
        let decimals = precision.decimals();
        let decimal = |number: Option<f64>| number.map(|number| format!("{number:.decimals$}"));
        let statuses = self.statuses.iter().map(|(status, count)| format!("{status} in {count}"));
        let statuses = statuses.collect::<Vec<_>>().join(", ");
        vec![
            self.name.clone(),
            self.player.clone(),
            decimal(self.scores.mean()).unwrap_or_default(),
            decimal(self.scores.deviation()).unwrap_or_default(),
            self.range.map(|(min, _)| min.to_string()).unwrap_or_default(),
            self.range.map(|(_, max)| max.to_string()).unwrap_or_default(),
            self.wins.to_string(),
            if statuses.is_empty() { Status::Playing.to_string() } else { statuses },
        ]
    }
}
