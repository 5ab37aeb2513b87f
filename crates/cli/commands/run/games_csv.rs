//! The file of `--csv`, with a row for each player in each game.

use std::path::PathBuf;

use eaters_arena::{Job, Outcome, Standing};
use eaters_classroom::spreadsheet_text;
use eaters_files::GrowingFile;

use super::{experiment::Labels, measure::count_names, results::stat_cells};
use crate::{
    failure::{Failure, Result},
    output,
};

/// After these come the game's own numbers, an experiment's labels, and Soar's counts.
const COLUMNS: &str = "game seed turns end name player score status wall_bumps idle_turns";

pub(super) struct GamesCsv {
    path: PathBuf,
    /// The file is begun with the first game, in case no game can be played.
    writer: Option<csv::Writer<GrowingFile>>,
    heading: Vec<&'static str>,
    stats: &'static [&'static str],
    has_counts: bool,
}

impl GamesCsv {
    pub(super) fn create(path: PathBuf, job: &Job, has_labels: bool) -> Result<Self> {
        output::reserve(&path)?;
        let stats = job.setup.game().info().stats;
        let has_counts = job.has_agents();
        let mut heading: Vec<_> = COLUMNS.split(' ').chain(stats.iter().copied()).collect();
        if has_labels {
            heading.extend(["setting", "run", "frozen"]);
        }
        if has_counts {
            heading.extend(count_names());
        }
        Ok(Self { path, writer: None, heading, stats, has_counts })
    }

    /// Adds the rows of a game, whose number counts from 1.
    pub(super) fn add(
        &mut self,
        game: u64,
        labels: Option<&Labels<'_>>,
        seed: &str,
        outcome: &Outcome,
    ) -> Result {
        let row = |standing| {
            let mut row = vec![game.to_string(), seed.to_owned()];
            row.extend([outcome.turns.to_string(), outcome.end.to_string()]);
            row.extend(self.player_cells(standing, labels));
            row
        };
        let rows: Vec<_> = outcome.standings.iter().map(row).collect();
        self.write(rows).map_err(|cause| Failure::writing(&self.path, cause))
    }

    fn player_cells(&self, standing: &Standing, labels: Option<&Labels<'_>>) -> Vec<String> {
        let mut cells = vec![
            spreadsheet_text(&standing.name),
            spreadsheet_text(&standing.player),
            standing.score.to_string(),
            standing.status.to_string(),
            standing.wall_bumps.to_string(),
            standing.idle_turns.to_string(),
        ];
        cells.extend(stat_cells(standing, self.stats));
        if let Some(Labels { setting, run, frozen, .. }) = labels {
            cells.extend([spreadsheet_text(setting), run.to_string(), frozen.to_string()]);
        }
        match standing.soar {
            _ if !self.has_counts => {}
            Some(counts) => cells.extend(counts.named().map(|(_, count)| count.to_string())),
            None => cells.extend(count_names().map(|_| String::new())),
        }
        cells
    }

    fn write(&mut self, rows: Vec<Vec<String>>) -> csv::Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let mut writer = csv::Writer::from_writer(GrowingFile::create(&self.path)?);
                writer.write_record(&self.heading)?;
                self.writer.insert(writer)
            }
        };
        for row in rows {
            writer.write_record(row)?;
        }
        Ok(writer.flush()?)
    }

    pub(super) fn finish(self) -> Result {
        let Some(writer) = self.writer else { return Ok(()) };
        let file = writer.into_inner().map_err(|error| error.into_error());
        file.and_then(GrowingFile::finish).map_err(|cause| Failure::writing(&self.path, cause))
    }
}
