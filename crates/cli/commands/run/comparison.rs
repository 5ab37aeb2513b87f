//! The figure and the table that compare an experiment's settings.

use std::{collections::BTreeMap, ops::Range, path::Path};

use eaters_arena::{Outcome, Standing};
use eaters_classroom::{printable, spreadsheet_text};
use eaters_game::Precision;
use eaters_render::{LearningCurve, Sample};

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
    /// The runs of each setting and seat, by their numbers.
    runs: BTreeMap<(usize, usize), BTreeMap<u64, Run>>,
}

/// One player's series of games.
#[derive(Default)]
struct Run {
    /// The value in each game before the first crash or time-out.
    values: Vec<f64>,
    is_cut_short: bool,
}

/// One player under one setting.
struct Row<'a> {
    setting: &'a str,
    player: &'a str,
    runs: &'a BTreeMap<u64, Run>,
}

impl<'a> Row<'a> {
    /// The runs that have every game. A crash would otherwise pass for a poor result.
    fn whole_runs(&self) -> impl Iterator<Item = &'a [f64]> + use<'a> {
        self.runs.values().filter(|run| !run.is_cut_short).map(|run| run.values.as_slice())
    }

    /// Each whole run's mean over a stretch of games.
    fn means(&self, games: &Range<usize>) -> Sample {
        let mean = |run: &[f64]| run.get(games.clone())?.iter().copied().collect::<Sample>().mean();
        self.whole_runs().filter_map(mean).collect()
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn new(experiment: &'a Experiment, measure: Measure) -> Self {
        Self { experiment, measure, players: Vec::new(), runs: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, place: Place, outcome: &Outcome) {
        let standings = &outcome.standings;
        if self.players.is_empty() {
            let label = |standing: &Standing| format!("{} ({})", standing.name, standing.player);
            self.players = standings.iter().map(label).collect();
        }
        // A series of kept agents ends for all of them when one fails.
        let ends_series = self.experiment.keeps_agents
            && standings.iter().any(|standing| standing.status.is_failure());
        for (seat, standing) in standings.iter().enumerate() {
            let value = self.measure.of(standing);
            let has_failed = standing.status.is_failure();
            if value.is_none() && !has_failed {
                continue;
            }
            let run =
                self.runs.entry((place.setting, seat)).or_default().entry(place.run).or_default();
            run.is_cut_short |= has_failed || ends_series;
            if !run.is_cut_short {
                run.values.extend(value);
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.runs.iter().map(|(&(setting, seat), runs)| Row {
            setting: &self.experiment.settings[setting].label,
            player: &self.players[seat],
            runs,
        })
    }

    pub(super) fn figure(&self) -> String {
        let name = self.measure.0.replace('_', " ");
        let name = name[..1].to_uppercase() + &name[1..];
        let mut chart = LearningCurve::new(format!("{name} by game")).measuring(name);
        let games = self.experiment.training_games as usize;
        for row in self.rows() {
            // A lone run has no mean to distort, so it is drawn as far as it got.
            let mut runs: Vec<_> = match self.experiment.runs {
                1 => row.runs.values().map(|run| run.values.as_slice()).collect(),
                _ => row.whole_runs().collect(),
            };
            runs.retain(|run| !run.is_empty());
            if runs.is_empty() {
                continue;
            }
            let name = match (row.setting, self.players.len()) {
                ("", _) => row.player.to_owned(),
                (setting, 1) => setting.to_owned(),
                (setting, _) => format!("{setting}: {}", row.player),
            };
            chart = chart.runs(name, runs.iter().map(|run| run[..games.min(run.len())].to_vec()));
        }
        chart.svg()
    }

    /// The stretches of a series that the table has a column for.
    fn stretches(&self) -> Vec<(String, Range<usize>)> {
        let games = self.experiment.training_games as usize;
        let all = self.experiment.games_per_series() as usize;
        let tenth = games.div_ceil(10);
        let mut stretches = vec![(format!("all {games}"), 0..games)];
        if self.experiment.keeps_agents && games > 1 {
            stretches.insert(0, (format!("first {tenth}"), 0..tenth));
            stretches.insert(1, (format!("last {tenth}"), games - tenth..games));
        }
        if all > games {
            stretches.push((format!("frozen {}", all - games), games..all));
        }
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
        let stretches = self.stretches();
        // Without a sweep there is no column for the setting.
        let first_column = usize::from(self.experiment.settings.len() == 1);
        let mut heading = Vec::from(["setting", "player", "runs"].map(str::to_owned));
        heading.extend(stretches.iter().flat_map(|(name, _)| columns(name)));
        let line = |row: Row<'_>| {
            let runs = row.whole_runs().count();
            let mut line = vec![text(row.setting), text(row.player), runs.to_string()];
            for (_, games) in &stretches {
                let means = row.means(games);
                line.extend(match means.mean() {
                    Some(mean) => cells(mean, means.standard_error()),
                    None => [const { String::new() }; N],
                });
            }
            line.split_off(first_column)
        };
        (heading.split_off(first_column), self.rows().map(line).collect())
    }

    fn cells_for_reading(
        &self,
        text: fn(&str) -> String,
        plus_minus: &str,
    ) -> (Vec<String>, Vec<Vec<String>>) {
        let runs = self.runs.values().flat_map(BTreeMap::values);
        let decimals = Precision::of(runs.flat_map(|run| &run.values).copied()).decimals();
        let cell = |mean: f64, error: Option<f64>| {
            let error = error.map(|error| format!(" {plus_minus} {error:.decimals$}"));
            [format!("{mean:.decimals$}{}", error.unwrap_or_default())]
        };
        self.cells(text, |name| [name.to_owned()], cell)
    }

    pub(super) fn caption(&self) -> String {
        let error =
            if self.experiment.runs > 1 { ", with its standard error over the runs" } else { "" };
        let has_gaps = self.runs.values().flat_map(BTreeMap::values).any(|run| run.is_cut_short);
        let gaps = if has_gaps { ", leaving out each run with a crash or a time-out" } else { "" };
        format!("Mean {} in each stretch of games{error}{gaps}", self.measure.0)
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
        let rule = "|---".repeat(heading.len());
        let rows: String = rows.iter().map(line).collect();
        format!("{}{rule}|\n{rows}\n{}.\n", line(&heading), markdown_text(&self.caption()))
    }

    fn latex(&self) -> String {
        let (heading, rows) = self.cells_for_reading(latex_text, r"$\pm$");
        let line = |cells: &Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let labels = heading.iter().take_while(|&name| name != "runs").count();
        let columns = "l".repeat(labels) + &"r".repeat(heading.len() - labels);
        let heading = line(&heading);
        let rows: String = rows.iter().map(line).collect();
        format!(
            "% {}.\n\\begin{{tabular}}{{{columns}}}\n\\hline\n{heading}\\hline\n{rows}\\hline\n\\end{{tabular}}\n",
            self.caption()
        )
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let columns = |name: &str| {
            ["mean", "se"].map(|figure| format!("{}_{figure}", name.replace(' ', "_")))
        };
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
