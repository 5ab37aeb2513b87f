//! Where the outcomes of `eaters run` go.

use std::{collections::BTreeMap, path::PathBuf};

use eaters_arena::{Job, Outcome, Standing};
use eaters_game::{End, Finding, Game, Status};
use eaters_grid::Seed;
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
    score: i64,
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
    seed_text: fn(Seed) -> String,
    has_world: bool,
    stats: &'static [&'static str],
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
    pub(super) fn new<G: Game>(
        flags: ResultFlags,
        json: bool,
        experiment: &'a Experiment,
        job: &Job<G>,
    ) -> Result<Self> {
        let ResultFlags { csv, curve, table, measure } = flags;
        let has_labels = experiment.is_more_than_a_batch();
        // The usual table is of scores.
        let is_unscored_batch = !G::INFO.has_world() && experiment.games_per_series() > 1;
        let prints_comparison =
            !json && (has_labels || table.is_some() || measure.is_some() || is_unscored_batch);
        let measure = measure.unwrap_or(if G::INFO.has_world() {
            Measure::SCORE
        } else {
            Measure::DECISIONS
        });
        if measure != Measure::SCORE && !job.has_agents() {
            return Err(Failure::Input(format!("--measure {} needs a Soar agent", measure.0)));
        }
        let extension = curve.as_ref().and_then(|path| path.extension()).unwrap_or_default();
        if ["png", "pdf", "jpg", "jpeg", "eps"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        {
            return Err(Failure::input("--curve draws only SVG, so give a name that ends in .svg"));
        }
        curve.iter().chain(&table).try_for_each(|path| output::reserve(path))?;
        let is_compared = prints_comparison || curve.is_some() || table.is_some();
        Ok(Self {
            experiment,
            seed_text: |seed| G::INFO.seed_text(seed),
            has_world: G::INFO.has_world(),
            stats: G::INFO.stats,
            json,
            table: table.map(|path| TableFormat::of(&path).map(|it| (path, it))).transpose()?,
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
        let (seed, place) = ((self.seed_text)(outcome.seed), self.experiment.place(number));
        let labels = self.experiment.labels(place);
        self.summary.add(&outcome, &seed);
        self.comparison.iter_mut().for_each(|comparison| comparison.add(place, &outcome));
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
        if let (Some(comparison), Some(path)) = (&self.comparison, &self.curve) {
            output::save(path, comparison.figure())?;
        }
        if let (Some(comparison), Some((path, format))) = (&self.comparison, &self.table) {
            output::save(path, comparison.table(*format)?)?;
        }
        let seed = (self.seed_text)(first.seed);
        match (self.comparison.filter(|_| self.prints_comparison), self.summary.games) {
            _ if self.json => {}
            (Some(it), games) => {
                let (games, caption, table) =
                    (output::counted(games, "game"), it.caption(), it.terminal_table());
                output::print(format_args!("{games} from seed {seed}. {caption}:\n\n{table}"))?;
            }
            (None, 1) => print_game(&first, &seed, self.has_world, self.stats)?,
            (None, _) => self.summary.print_table(seed)?,
        }
        self.summary.finish(self.json)
    }
}

fn print_game(outcome: &Outcome, seed: &str, has_world: bool, stats: &[&str]) -> Result {
    let Outcome { turns, end, soar_version, standings, .. } = outcome;
    let soar = soar_version.as_ref().map(|it| format!(", on Soar {it}")).unwrap_or_default();
    let turns = output::counted(turns, if has_world { "turn" } else { "decision" });
    output::print(format_args!("Seed {seed}{soar}: {end} after {turns}"))?;
    if !has_world {
        return Ok(());
    }
    output::print("")?;
    let row = |it: &Standing| {
        let at = it.position.map(|at| at.to_string()).unwrap_or_default();
        let own = [it.name.clone(), it.player.clone(), it.score.to_string()];
        let stats = values(it, stats).map(|value| value.to_string());
        own.into_iter().chain(stats).chain([at, it.status.to_string()]).collect()
    };
    let heading = [&["name", "player", "score"], stats, &["at", "status"]].concat();
    output::print(table_of(&heading, standings.iter().map(row).collect()))
}

pub(super) fn values(standing: &Standing, stats: &[&str]) -> impl Iterator<Item = i64> {
    stats.iter().map(|&name| standing.stats.get(name).copied().unwrap_or_default())
}
