//! Where the outcomes of `eaters run` go.

use std::{fs::File, path::PathBuf};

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
    table::table,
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
            findings: &standing.findings,
        }
    }
}

#[derive(Serialize)]
struct CsvRow<'a> {
    game: u64,
    seed: &'a str,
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
    seed_text: fn(Seed) -> String,
    has_world: bool,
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
            write_rows(writer, self.games, &seed, &outcome)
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
            (false, 1) => print_game(&first, &seed, self.has_world)?,
            (false, _) => self.summary.print_table(seed)?,
        }
        self.summary.finish(self.json)
    }
}

fn print_game(outcome: &Outcome, seed: &str, has_world: bool) -> Result {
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
        [it.name.clone(), it.player.clone(), it.score.to_string(), at, it.status.to_string()]
    };
    output::print(table(["name", "player", "score", "at", "status"], standings.iter().map(row)))
}

fn write_rows(
    writer: &mut csv::Writer<File>,
    game: u64,
    seed: &str,
    outcome: &Outcome,
) -> csv::Result<()> {
    for standing in &outcome.standings {
        writer.serialize(CsvRow {
            game,
            seed,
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
