//! Where the outcomes of `eaters run` go.

use std::{collections::BTreeMap, fs::File, path::PathBuf};

use eaters_arena::{Finding, Game, Outcome, Standing, Status};
use eaters_classroom::spreadsheet_text;
use eaters_engine::Seed;
use eaters_render::LearningCurve;
use serde::Serialize;
use serde_json::Number;

use crate::{
    failure::{Failure, Result, Verdict},
    output,
    summary::Summary,
    table::table_of,
};

#[derive(Serialize)]
struct GameLine<'a> {
    seed: &'a Number,
    turns: u32,
    end: &'a str,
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
        }
    }
}

/// The game's own numbers follow these.
const CSV_COLUMNS: [&str; 10] = [
    "game",
    "seed",
    "turns",
    "end",
    "name",
    "player",
    "score",
    "status",
    "wall_bumps",
    "idle_turns",
];

pub(super) struct Results {
    seed_text: fn(Seed) -> String,
    has_world: bool,
    stats: &'static [&'static str],
    json: bool,
    csv: Option<(PathBuf, csv::Writer<File>)>,
    /// With each player's scores so far.
    curve: Option<(PathBuf, Vec<Vec<i64>>)>,
    games: u64,
    first: Option<Outcome>,
    summary: Summary,
}

impl Results {
    pub(super) fn new<G: Game>(
        json: bool,
        csv: Option<PathBuf>,
        curve: Option<PathBuf>,
    ) -> Result<Self> {
        let open = |path: PathBuf| match csv::Writer::from_path(&path) {
            Ok(writer) => Ok((path, writer)),
            Err(cause) => Err(Failure::writing(&path, cause)),
        };
        curve.iter().try_for_each(|path| output::reserve(path))?;
        let (csv, curve) = (csv.map(open).transpose()?, curve.map(|path| (path, Vec::new())));
        let (games, first, summary) = Default::default();
        Ok(Self {
            seed_text: G::seed_text,
            has_world: G::HAS_WORLD,
            stats: G::STATS,
            json,
            csv,
            curve,
            games,
            first,
            summary,
        })
    }

    pub(super) fn add(&mut self, outcome: Outcome) -> Result {
        self.games += 1;
        let seed = (self.seed_text)(outcome.seed);
        self.summary.add(&outcome, &seed);
        if let Some((path, writer)) = &mut self.csv {
            write_rows(writer, self.games, &seed, &outcome, self.stats)
                .map_err(|it| Failure::writing(path, it))?;
        }
        if let Some((_, series)) = &mut self.curve {
            series.resize(outcome.standings.len(), Vec::new());
            series.iter_mut().zip(&outcome.standings).for_each(|(all, it)| all.push(it.score));
        }
        if self.json {
            output::print_json(&GameLine {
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
        if let Some((path, series)) = self.curve {
            let names = first.standings.iter().map(|it| format!("{} ({})", it.name, it.player));
            let chart = LearningCurve::new("Score by game");
            let chart = names.zip(series).fold(chart, |chart, (name, all)| chart.series(name, all));
            output::save(&path, chart.svg())?;
        }
        let seed = (self.seed_text)(first.seed);
        match (self.json, self.games) {
            (true, _) => {}
            (false, 1) => print_game(&first, &seed, self.has_world, self.stats)?,
            (false, _) => self.summary.print_table(seed)?,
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

fn values(standing: &Standing, stats: &[&str]) -> impl Iterator<Item = i64> {
    stats.iter().map(|&name| standing.stats.get(name).copied().unwrap_or_default())
}

fn write_rows(
    writer: &mut csv::Writer<File>,
    game: u64,
    seed: &str,
    outcome: &Outcome,
    stats: &[&str],
) -> csv::Result<()> {
    if game == 1 {
        writer.write_record(CSV_COLUMNS.iter().chain(stats))?;
    }
    for it in &outcome.standings {
        let (name, player) = (spreadsheet_text(&it.name), spreadsheet_text(&it.player));
        let result = (it.score, it.status, it.wall_bumps, it.idle_turns);
        let stats = Vec::from_iter(values(it, stats));
        writer.serialize((game, seed, outcome.turns, &outcome.end, name, player, result, stats))?;
    }
    Ok(writer.flush()?)
}
