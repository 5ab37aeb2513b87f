//! The figure and the table that compare an experiment's settings.

use std::{collections::BTreeMap, ops::Range, path::Path};

use eaters_arena::Outcome;
use eaters_classroom::{printable, spreadsheet_text};
use eaters_render::{LearningCurve, mean_and_error};

use super::{
    experiment::{Experiment, Place},
    measure::Measure,
};
use crate::{
    failure::{Failure, Result},
    table::table_of,
};

/// One measure of every game of an experiment.
pub(super) struct Comparison<'a> {
    experiment: &'a Experiment,
    measure: Measure,
    /// Each player's name and label, by seat.
    players: Vec<String>,
    /// By setting and seat, and then by run: the value in each game.
    values: BTreeMap<(usize, usize), BTreeMap<u64, Vec<f64>>>,
}

/// One player under one setting.
struct Row<'a> {
    setting: &'a str,
    player: &'a str,
    /// Only those that have every game, since a crash would otherwise pass for a poor result.
    runs: Vec<&'a [f64]>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(experiment: &'a Experiment, measure: Measure) -> Self {
        Self { experiment, measure, players: Vec::new(), values: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, place: Place, outcome: &Outcome) {
        if self.players.is_empty() {
            self.players
                .extend(outcome.standings.iter().map(|it| format!("{} ({})", it.name, it.player)));
        }
        for (seat, standing) in outcome.standings.iter().enumerate() {
            if let Some(value) = self.measure.of(standing) {
                let runs = self.values.entry((place.setting, seat)).or_default();
                runs.entry(place.run).or_default().push(value);
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let is_whole = |run: &&[f64]| {
            self.experiment.runs == 1 || run.len() as u64 == self.experiment.games_per_series()
        };
        self.values.iter().map(move |(&(setting, seat), runs)| Row {
            setting: &self.experiment.settings[setting].label,
            player: &self.players[seat],
            runs: runs.values().map(Vec::as_slice).filter(is_whole).collect(),
        })
    }

    pub(super) fn figure(&self) -> String {
        let name = self.measure.0.replace('_', " ");
        let name = name[..1].to_uppercase() + &name[1..];
        let mut chart = LearningCurve::new(format!("{name} by game")).measuring(name);
        let games = self.experiment.training_games as usize;
        for Row { setting, player, runs } in self.rows().filter(|row| !row.runs.is_empty()) {
            let name = match (setting, self.players.len()) {
                ("", _) => player.to_owned(),
                (_, 1) => setting.to_owned(),
                _ => format!("{setting}: {player}"),
            };
            chart = chart.runs(name, runs.iter().map(|run| run[..games.min(run.len())].to_vec()));
        }
        chart.svg()
    }

    /// The stretches of a series that the table has a column for.
    fn stretches(&self) -> Vec<(String, Range<usize>)> {
        let games = self.experiment.training_games as usize;
        let (all, tenth) = (self.experiment.games_per_series() as usize, games.div_ceil(10));
        let mut stretches = vec![(format!("all {games}"), 0..games)];
        if self.experiment.keeps_agents && games > 1 {
            stretches.insert(0, (format!("first {tenth}"), 0..tenth));
            stretches.insert(1, (format!("last {tenth}"), games - tenth..games));
        }
        stretches.extend((all > games).then(|| (format!("frozen {}", all - games), games..all)));
        stretches
    }

    /// The heading and the rows. `columns` names those of a stretch, and `cells` fills them from its
    /// mean and standard error.
    fn cells<const N: usize>(
        &self,
        text: fn(&str) -> String,
        columns: fn(&str) -> [String; N],
        cells: impl Fn(f64, Option<f64>) -> [String; N],
    ) -> (Vec<String>, Vec<Vec<String>>) {
        let (stretches, has_no_sweep) = (self.stretches(), self.experiment.settings.len() == 1);
        let labels = ["setting", "player", "runs"].map(str::to_owned).into_iter();
        let heading = labels.chain(stretches.iter().flat_map(|(name, _)| columns(name)));
        let row = |Row { setting, player, runs }| {
            let numbers = stretches.iter().flat_map(|(_, games)| {
                let games = runs.iter().filter_map(|run: &&[f64]| run.get(games.clone()));
                let means: Vec<_> =
                    games.map(|it| it.iter().sum::<f64>() / it.len() as f64).collect();
                let (mean, error) = mean_and_error(&means);
                if means.is_empty() { [const { String::new() }; N] } else { cells(mean, error) }
            });
            let labels = [text(setting), text(player), runs.len().to_string()].into_iter();
            labels.chain(numbers).skip(has_no_sweep.into()).collect()
        };
        (heading.skip(has_no_sweep.into()).collect(), self.rows().map(row).collect())
    }

    fn cells_for_reading(
        &self,
        text: fn(&str) -> String,
        plus_minus: &str,
    ) -> (Vec<String>, Vec<Vec<String>>) {
        let cell = |mean: f64, error: Option<f64>| {
            let error = error.map(|error| format!(" {plus_minus} {error:.1}")).unwrap_or_default();
            [format!("{mean:.1}{error}")]
        };
        self.cells(text, |name| [name.to_owned()], cell)
    }

    pub(super) fn caption(&self) -> String {
        let error =
            if self.experiment.runs > 1 { ", with its standard error over the runs" } else { "" };
        format!("Mean {} in each stretch of games{error}", self.measure.0)
    }

    pub(super) fn terminal_table(&self) -> String {
        let (heading, rows) = self.cells_for_reading(printable, "±");
        table_of(&heading, rows)
    }

    pub(super) fn table(&self, format: TableFormat) -> Result<Vec<u8>> {
        match format {
            TableFormat::Markdown => Ok(self.markdown().into()),
            TableFormat::Latex => Ok(self.latex().into()),
            TableFormat::Csv => self.csv(),
        }
    }

    fn markdown(&self) -> String {
        let (heading, rows) = self.cells_for_reading(markdown_text, "±");
        let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
        let (rule, rows) = ("|---".repeat(heading.len()), String::from_iter(rows.iter().map(line)));
        format!("{}{rule}|\n{rows}\n{}.\n", line(&heading), markdown_text(&self.caption()))
    }

    fn latex(&self) -> String {
        let (heading, rows) = self.cells_for_reading(latex_text, r"$\pm$");
        let line = |cells: &Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let labels = heading.iter().take_while(|&name| name != "runs").count();
        let columns = "l".repeat(labels) + &"r".repeat(heading.len() - labels);
        let (heading, rows) = (line(&heading), String::from_iter(rows.iter().map(line)));
        format!(
            "% {}.\n\\begin{{tabular}}{{{columns}}}\n\\hline\n{heading}\\hline\n{rows}\\hline\n\\end{{tabular}}\n",
            self.caption()
        )
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let columns =
            |name: &str| ["mean", "se"].map(|it| format!("{}_{it}", name.replace(' ', "_")));
        let cells = |mean, error: Option<f64>| {
            [format!("{mean:.4}"), error.map(|error| format!("{error:.4}")).unwrap_or_default()]
        };
        let (heading, rows) = self.cells(spreadsheet_text, columns, cells);
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [heading].into_iter().chain(rows) {
            writer.write_record(row).map_err(Failure::input)?;
        }
        writer.into_inner().map_err(Failure::input)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TableFormat {
    Markdown,
    Latex,
    Csv,
}

impl TableFormat {
    pub(super) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("md") => Ok(Self::Markdown),
            Some("tex") => Ok(Self::Latex),
            Some("csv") => Ok(Self::Csv),
            _ => Err(Failure::writing(path, "a table's name ends in .md, .tex or .csv")),
        }
    }
}

fn escaped(text: &str, escape: fn(char) -> Option<String>) -> String {
    let text = text.replace(char::is_control, " ");
    text.chars().map(|c| escape(c).unwrap_or_else(|| c.to_string())).collect()
}

fn markdown_text(text: &str) -> String {
    escaped(text, |c| r"\|*_`<[&$~".contains(c).then(|| format!("\\{c}")))
}

fn latex_text(text: &str) -> String {
    escaped(text, |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
        '\\' => Some(r"\textbackslash{}".to_owned()),
        '^' | '~' => Some(format!("\\{c}{{}}")),
        '<' | '>' | '|' => Some(format!("${c}$")),
        // After a row's `\\`, these would be read as its options.
        '[' | '*' => Some(format!("{{{c}}}")),
        _ => None,
    })
}
