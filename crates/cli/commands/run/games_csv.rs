//! The file of `--csv`, with a row for each player in each game.

use std::{fs::File, path::PathBuf};

use eaters_arena::{Job, Outcome, Standing};
use eaters_classroom::spreadsheet_text;
use eaters_game::Game;

use super::{experiment::Labels, measure::count_names};
use crate::failure::{Failure, Result};

/// After these come the game's own numbers, an experiment's labels, and Soar's counts.
const COLUMNS: &str = "game seed turns end name player score status wall_bumps idle_turns";

pub(super) struct GamesCsv {
    path: PathBuf,
    writer: csv::Writer<File>,
    /// Until the first game is in, the file keeps what it held, in case no game can be played.
    heading: Option<Vec<&'static str>>,
    stats: &'static [&'static str],
    has_counts: bool,
}

impl GamesCsv {
    pub(super) fn create<G: Game>(path: PathBuf, job: &Job<G>, has_labels: bool) -> Result<Self> {
        let (stats, has_counts) = (G::INFO.stats, job.has_agents());
        let labels = ["setting", "run", "frozen"].into_iter().filter(|_| has_labels);
        let heading = COLUMNS.split(' ').chain(stats.iter().copied()).chain(labels);
        let heading = Some(heading.chain(count_names().filter(|_| has_counts)).collect());
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let writer =
            csv::Writer::from_writer(file.map_err(|cause| Failure::writing(&path, cause))?);
        Ok(Self { path, writer, heading, stats, has_counts })
    }

    /// `game` counts from 1.
    pub(super) fn add(
        &mut self,
        game: u64,
        labels: Option<&Labels<'_>>,
        seed: &str,
        outcome: &Outcome,
    ) -> Result {
        if let Some(heading) = self.heading.take() {
            self.begin(heading).map_err(|cause| Failure::writing(&self.path, cause))?;
        }
        let game = (game, seed, outcome.turns, &outcome.end);
        let labels =
            Vec::from_iter(labels.map(|it| (spreadsheet_text(it.setting), it.run, it.frozen)));
        let mut write = |it: &Standing| {
            let (name, player) = (spreadsheet_text(&it.name), spreadsheet_text(&it.player));
            let result = (it.score, it.status, it.wall_bumps, it.idle_turns);
            let stats = Vec::from_iter(super::results::values(it, self.stats));
            let counts = it.soar.unwrap_or_default().named().filter(|_| self.has_counts);
            let counts = Vec::from_iter(counts.map(|(_, count)| it.soar.map(|_| count)));
            self.writer.serialize((game, name, player, result, stats, &labels, counts))
        };
        let written = outcome.standings.iter().try_for_each(&mut write);
        written
            .and_then(|()| Ok(self.writer.flush()?))
            .map_err(|it| Failure::writing(&self.path, it))
    }

    fn begin(&mut self, heading: Vec<&str>) -> csv::Result<()> {
        // A pipe or a terminal has no length to set.
        let file = self.writer.get_ref();
        if file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            file.set_len(0)?;
        }
        self.writer.write_record(heading)
    }
}
