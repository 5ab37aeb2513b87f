//! Where the outcomes of `eaters run` go.

use std::{fs::File, path::PathBuf};

use eaters_arena::{Finding, Outcome, Standing, Status};
use eaters_classroom::spreadsheet_text;
use eaters_engine::Seed;
use eaters_render::LearningCurve;
use serde::Serialize;

use crate::{
    failure::{Failure, Result, Verdict},
    summary::Summary,
    table::table,
    talk,
};

#[derive(Serialize)]
struct GameLine<'a> {
    seed: Seed,
    turns: u32,
    end: &'a str,
    soar_version: Option<&'a str>,
    eaters: Vec<EaterLine<'a>>,
}

#[derive(Serialize)]
struct EaterLine<'a> {
    name: &'a str,
    player: &'a str,
    score: i64,
    x: i32,
    y: i32,
    status: Status,
    diagnosis: Option<String>,
    wall_bumps: u32,
    idle_turns: u32,
    findings: &'a [Finding],
}

impl<'a> From<&'a Standing> for EaterLine<'a> {
    fn from(standing: &'a Standing) -> Self {
        let at = standing.position.unwrap_or_default();
        Self {
            name: &standing.name,
            player: &standing.player,
            score: standing.score,
            x: at.x,
            y: at.y,
            status: standing.status,
            diagnosis: standing.diagnosis(),
            wall_bumps: standing.wall_bumps,
            idle_turns: standing.idle_turns,
            findings: &standing.findings,
        }
    }
}

#[derive(Serialize)]
struct CsvRow<'a> {
    game: u64,
    seed: u64,
    turns: u32,
    end: &'a str,
    name: String,
    player: String,
    score: i64,
    status: Status,
    wall_bumps: u32,
    idle_turns: u32,
}

pub(super) struct Results {
    json: bool,
    csv: Option<(PathBuf, csv::Writer<File>)>,
    /// With each eater's scores so far.
    curve: Option<(PathBuf, Vec<Vec<i64>>)>,
    games: u64,
    first: Option<Outcome>,
    summary: Summary,
}

impl Results {
    pub(super) fn new(json: bool, csv: Option<PathBuf>, curve: Option<PathBuf>) -> Result<Self> {
        let open = |path: PathBuf| match csv::Writer::from_path(&path) {
            Ok(writer) => Ok((path, writer)),
            Err(cause) => Err(Failure::writing(&path, cause)),
        };
        curve.iter().try_for_each(|path| talk::reserve(path))?;
        let (csv, curve) = (csv.map(open).transpose()?, curve.map(|path| (path, Vec::new())));
        Ok(Self { json, csv, curve, games: 0, first: None, summary: Summary::default() })
    }

    pub(super) fn add(&mut self, outcome: Outcome) -> Result {
        self.games += 1;
        self.summary.add(&outcome, outcome.seed);
        if let Some((path, writer)) = &mut self.csv {
            write_rows(writer, self.games, &outcome).map_err(|it| Failure::writing(path, it))?;
        }
        if let Some((_, series)) = &mut self.curve {
            series.resize(outcome.standings.len(), Vec::new());
            series.iter_mut().zip(&outcome.standings).for_each(|(all, it)| all.push(it.score));
        }
        if self.json {
            talk::print_json(&GameLine {
                seed: outcome.seed,
                turns: outcome.turns,
                end: &outcome.end,
                soar_version: outcome.soar_version.as_deref(),
                eaters: outcome.standings.iter().map(EaterLine::from).collect(),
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
            talk::save(&path, chart.svg())?;
        }
        match (self.json, self.games) {
            (true, _) => {}
            (false, 1) => print_game(&first)?,
            (false, _) => self.summary.print_table(first.seed)?,
        }
        self.summary.conclude(self.json)
    }
}

fn print_game(Outcome { seed, turns, end, soar_version, standings, .. }: &Outcome) -> Result {
    let soar = soar_version.as_ref().map(|it| format!(", on Soar {it}")).unwrap_or_default();
    let turns = talk::counted(turns, "turn");
    talk::print(format_args!("Seed {seed}{soar}: {end} after {turns}\n"))?;
    let row = |it: &Standing| {
        let at = it.position.unwrap_or_default().to_string();
        [it.name.clone(), it.player.clone(), it.score.to_string(), at, it.status.to_string()]
    };
    talk::print(table(["name", "player", "score", "at", "status"], standings.iter().map(row)))
}

fn write_rows(writer: &mut csv::Writer<File>, game: u64, outcome: &Outcome) -> csv::Result<()> {
    for standing in &outcome.standings {
        writer.serialize(CsvRow {
            game,
            seed: outcome.seed.0,
            turns: outcome.turns,
            end: &outcome.end,
            name: spreadsheet_text(&standing.name),
            player: spreadsheet_text(&standing.player),
            score: standing.score,
            status: standing.status,
            wall_bumps: standing.wall_bumps,
            idle_turns: standing.idle_turns,
        })?;
    }
    Ok(writer.flush()?)
}
