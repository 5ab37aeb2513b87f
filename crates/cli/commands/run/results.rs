//! Where the outcomes of `eaters run` go.

use std::{collections::BTreeMap, path::PathBuf};

use eaters_arena::{Job, Outcome, Standing};
use eaters_game::{End, Finding, GameInfo, Score, Status};
use serde::Serialize;
use serde_json::Number;
use soar_sml::inspect::Counts;

use super::{
    comparison::{Comparison, TableFormat},
    experiment::{Experiment, Labels},
    games_csv::GamesCsv,
    measure::Measure,
};
use crate::{
    failure::{Failure, Result, Verdict},
    output,
    summary::Summary,
    table::table_of,
};

/// The extensions of pictures that a user may hope for.
const NOT_SVG: [&str; 5] = ["png", "pdf", "jpg", "jpeg", "eps"];

#[derive(clap::Args)]
pub(super) struct ResultFlags {
    /// Write a row for each player in each game.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    pub(super) csv: Option<PathBuf>,
    /// Draw the scores, game by game, as an SVG chart. Several runs get a band.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    pub(super) curve: Option<PathBuf>,
    /// Write a table of each setting's mean scores, as .md, .tex or .csv.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    pub(super) table: Option<PathBuf>,
    /// What the curve and the table are of [default: score; with no game, decisions].
    #[arg(long, value_name = "NAME", value_parser = Measure::parser())]
    measure: Option<Measure>,
}

#[derive(Serialize)]
struct GameLine<'a> {
    #[serde(flatten)]
    labels: Option<Labels<'a>>,
    seed: &'a Number,
    turns: u32,
    end: &'a End,
    soar_version: Option<&'a str>,
    eaters: Vec<PlayerLine<'a>>,
}

#[derive(Serialize)]
struct PlayerLine<'a> {
    name: &'a str,
    player: &'a str,
    score: Score,
    x: Option<i32>,
    y: Option<i32>,
    status: Status,
    diagnosis: Option<String>,
    wall_bumps: u32,
    idle_turns: u32,
    #[serde(flatten)]
    stats: &'a BTreeMap<String, i64>,
    findings: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    soar: Option<Counts>,
}

impl<'a> From<&'a Standing> for PlayerLine<'a> {
    fn from(standing: &'a Standing) -> Self {
        Self {
            name: &standing.name,
            player: &standing.player,
            score: standing.score,
            x: standing.position.map(|at| at.x),
            y: standing.position.map(|at| at.y),
            status: standing.status,
            diagnosis: standing.diagnosis(),
            wall_bumps: standing.wall_bumps,
            idle_turns: standing.idle_turns,
            stats: &standing.stats,
            findings: &standing.findings,
            soar: standing.soar,
        }
    }
}

pub(super) struct Results<'a> {
    experiment: &'a Experiment,
    game: &'static GameInfo,
    json: bool,
    csv: Option<GamesCsv>,
    curve: Option<PathBuf>,
    table: Option<(PathBuf, TableFormat)>,
    /// Whether the comparison's table is printed in place of the usual one.
    prints_comparison: bool,
    /// It grows with the number of games, so it is kept only if it is wanted.
    comparison: Option<Comparison<'a>>,
    first: Option<Outcome>,
    summary: Summary,
}

impl<'a> Results<'a> {
    pub(super) fn new(
        flags: ResultFlags,
        json: bool,
        experiment: &'a Experiment,
        job: &Job,
    ) -> Result<Self> {
        let ResultFlags { csv, curve, table, measure } = flags;
        let game = job.setup.game().info();
        let has_labels = experiment.is_more_than_a_batch();
        // The usual table is of scores.
        let is_unscored_batch = !game.has_world() && experiment.games_per_series() > 1;
        let prints_comparison =
            !json && (has_labels || table.is_some() || measure.is_some() || is_unscored_batch);
        let measure =
            measure.unwrap_or(if game.has_world() { Measure::SCORE } else { Measure::DECISIONS });
        if measure != Measure::SCORE && !job.has_agents() {
            return Err(Failure::Input(format!("--measure {} needs a Soar agent", measure.0)));
        }
        let extension = curve.as_ref().and_then(|path| path.extension()).unwrap_or_default();
        if NOT_SVG.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
            return Err(Failure::input("--curve draws only SVG, so give a name that ends in .svg"));
        }
        for path in curve.iter().chain(&table) {
            output::reserve(path)?;
        }
        let is_compared = prints_comparison || curve.is_some() || table.is_some();
        Ok(Self {
            experiment,
            game,
            json,
            table: table
                .map(|path| TableFormat::of(&path).map(|format| (path, format)))
                .transpose()?,
            csv: csv.map(|path| GamesCsv::create(path, job, has_labels)).transpose()?,
            curve,
            prints_comparison,
            comparison: is_compared.then(|| Comparison::new(experiment, measure)),
            first: None,
            summary: Summary::default(),
        })
    }

    /// Adds the game with this number among the experiment's.
    pub(super) fn add(&mut self, number: u64, outcome: Outcome) -> Result {
        let seed = self.game.seed_text(outcome.seed);
        let place = self.experiment.place(number);
        let labels = self.experiment.labels(place);
        self.summary.add(&outcome, &seed);
        if let Some(comparison) = &mut self.comparison {
            comparison.add(place, &outcome);
        }
        if let Some(csv) = &mut self.csv {
            csv.add(place.game + 1, labels.as_ref(), &seed, &outcome)?;
        }
        if self.json {
            output::print_json(&GameLine {
                labels,
                seed: &seed.parse().map_err(Failure::input)?,
                turns: outcome.turns,
                end: &outcome.end,
                soar_version: outcome.soar_version.as_deref(),
                eaters: outcome.standings.iter().map(PlayerLine::from).collect(),
            })?;
        }
        self.first.get_or_insert(outcome);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Verdict> {
        let Some(first) = self.first else { return Ok(Verdict::Passed) };
        if let Some(csv) = self.csv {
            csv.finish()?;
        }
        if let (Some(comparison), Some(path)) = (&self.comparison, &self.curve) {
            output::save(path, comparison.figure())?;
        }
        if let (Some(comparison), Some((path, format))) = (&self.comparison, &self.table) {
            output::save(path, comparison.table(*format)?)?;
        }
        let seed = self.game.seed_text(first.seed);
        match &self.comparison {
            _ if self.json => {}
            Some(comparison) if self.prints_comparison => {
                let games = output::counted(self.summary.games, "game");
                let caption = comparison.caption();
                output::print(format_args!("{games} from seed {seed}. {caption}:\n"))?;
                output::print(comparison.terminal_table())?;
            }
            _ if self.summary.games == 1 => print_game(&first, self.game)?,
            _ => self.summary.print_table(seed)?,
        }
        self.summary.finish(self.json)
    }
}

fn print_game(outcome: &Outcome, game: &GameInfo) -> Result {
    let Outcome { seed, turns, end, soar_version, standings, .. } = outcome;
    let seed = game.seed_text(*seed);
    let soar = soar_version.as_ref().map(|version| format!(", on Soar {version}"));
    let turns = output::counted(turns, if game.has_world() { "turn" } else { "decision" });
    output::print(format_args!("Seed {seed}{}: {end} after {turns}", soar.unwrap_or_default()))?;
    if !game.has_world() {
        return Ok(());
    }
    let row = |standing: &Standing| {
        let mut row =
            vec![standing.name.clone(), standing.player.clone(), standing.score.to_string()];
        row.extend(stat_cells(standing, game.stats));
        row.push(standing.position.map(|at| at.to_string()).unwrap_or_default());
        row.push(standing.status.to_string());
        row
    };
    let heading = [&["name", "player", "score"], game.stats, &["at", "status"]].concat();
    output::print(format_args!("\n{}", table_of(&heading, standings.iter().map(row).collect())))
}

/// A player's value for each of these numbers of its game's own.
pub(super) fn stat_cells(standing: &Standing, stats: &[&str]) -> impl Iterator<Item = String> {
    stats.iter().map(|&name| standing.stats.get(name).copied().unwrap_or_default().to_string())
}
