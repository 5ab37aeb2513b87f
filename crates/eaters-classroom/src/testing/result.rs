//! How an agent did in a scenario.

use std::{collections::BTreeSet, fmt, path::PathBuf};

use eaters_game::{Precision, Problem, Score, Status};
use eaters_grid::Seed;
use eaters_wording::counted;
use serde::{Deserialize, Serialize};

use super::Coverage;
use crate::{
    scenario::Check,
    text::{MAX_CELL, printable, shortened, slug, total},
};

/// Two boards are set side by side if neither is wider than this.
const NARROW_BOARD: usize = 40;

/// How an agent did in a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The scenario's title.
    pub title: String,
    /// The result of each case, in the order of the file.
    pub cases: Vec<CaseResult>,
    /// The warnings of `eaters check`, if the agent has not passed.
    pub remarks: Vec<String>,
    /// Its rules' firings, if [asked for](crate::Conditions::coverage), in the games that it finished.
    #[serde(skip)]
    pub coverage: Coverage,
}

impl Report {
    /// The points earned.
    pub fn points(&self) -> f64 {
        total(self.cases.iter().map(|case| case.points))
    }

    /// The points on offer.
    pub fn max_points(&self) -> f64 {
        total(self.cases.iter().map(|case| case.max_points))
    }

    /// Why a game could not be played, if one could not. The points are then no grade.
    pub fn obstacle(&self) -> Option<&str> {
        let case = self.cases.iter().find(|case| case.error == Some(CaseError::NotPlayed))?;
        case.diagnosis.as_deref()
    }

    /// How many cases came out like this.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }
}

/// How a case came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every expectation was met.
    Passed,
    /// The games were played, and an expectation was not met.
    Failed,
    /// The agent did not get through the games.
    Error,
}

impl Verdict {
    /// The word for it in reports.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }
}

/// Why an agent did not get through a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaseError {
    /// It could not be found or loaded.
    DidNotLoad,
    /// It crashed, or ran out of memory.
    Crashed,
    /// It took too long.
    TimedOut,
    /// It gave an answer that the rules do not allow.
    Invalid,
    /// A game could not be played, which may be no fault of the agent's.
    NotPlayed,
}

impl CaseError {
    pub(super) fn of(status: Status) -> Option<Self> {
        match status {
            Status::Crashed => Some(Self::Crashed),
            Status::TimedOut => Some(Self::TimedOut),
            Status::Invalid => Some(Self::Invalid),
            Status::Playing | Status::Halted | Status::Stalled | Status::WipedOut => None,
        }
    }
}

impl fmt::Display for CaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DidNotLoad => "the agent did not load",
            Self::Crashed => "the agent crashed",
            Self::TimedOut => "the agent timed out",
            Self::Invalid => "the agent gave an invalid answer",
            Self::NotPlayed => "a game could not be played",
        })
    }
}

/// How an agent did in one case. It displays as a description of what went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// The scenario's file. A grade has none, since students have another copy of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The line there of the first expectation that is not met, or else of the case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Whether students are to know nothing of it.
    pub hidden: bool,
    /// How it came out.
    #[serde(rename = "status")]
    pub verdict: Verdict,
    /// The points earned, which are all or none.
    pub points: f64,
    /// The points on offer.
    pub max_points: f64,
    /// The agent's score in each game that was played.
    pub scores: Vec<Score>,
    /// With no game, the decisions that it took in each run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<u64>,
    /// The expectations, unless there was an error.
    pub checks: Vec<Check>,
    /// What the scenario's author says of a failure of this case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The kind of error.
    pub error: Option<CaseError>,
    /// Each kind of thing that went wrong in any game.
    pub problems: BTreeSet<Problem>,
    /// What went wrong, for the agent's author.
    pub diagnosis: Option<String>,
    /// The game that shows the failure best.
    pub game: Option<FailedGame>,
}

/// The game that shows a failure best.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedGame {
    /// Which of the case's games it is, from 1; or 0 if it was in training.
    pub number: usize,
    /// Its seed.
    pub seed: Seed,
    /// The command that plays it again.
    pub repeat: String,
    /// The command that opens it in the lab. Older results may have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lab: Option<String>,
    /// The board before the first turn and after the last, if it was recorded and is not huge.
    pub boards: Option<[String; 2]>,
    /// The last that the agent printed.
    pub printed: String,
    /// Its replay, if it was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// Where its replay has been saved, if anywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay_file: Option<PathBuf>,
}

impl CaseResult {
    /// A line of text for each place at which it fails, in the form that editors follow.
    pub fn places(&self) -> String {
        let Some(file) = &self.file else { return String::new() };
        let place = |line: Option<usize>, failure: String| {
            let line = line.or(self.line).unwrap_or(1);
            printable(&format!("{}:{line}: {}\n", file.display(), shortened(&failure, MAX_CELL)))
        };
        if let Some(error) = self.error {
            return place(None, error.to_string());
        }
        let unmet = self.checks.iter().filter(|check| !check.met);
        unmet.map(|check| place(check.line, format!("expected {}", check.expected))).collect()
    }

    pub(super) fn forget_place(&mut self) {
        self.file = None;
        self.line = None;
        for check in &mut self.checks {
            check.line = None;
        }
    }

    /// Adds checks that are not of its own games. One that is not met fails it, with this hint.
    pub(super) fn add_checks(&mut self, checks: Vec<Check>, hint: Option<&String>) {
        if self.verdict == Verdict::Error {
            return;
        }
        if checks.iter().any(|check| !check.met) {
            self.verdict = Verdict::Failed;
            self.points = 0.0;
            self.hint = hint.cloned();
        }
        self.checks.extend(checks);
    }

    /// What went wrong, in one line; or what happened, if nothing did.
    pub fn headline(&self) -> String {
        let unmet = self.checks.iter().find(|check| !check.met);
        if let Some(error) = self.error {
            return error.to_string();
        } else if let Some(check) = unmet {
            let actual = check.actual.lines().next().unwrap_or_default();
            return format!("expected {}, got {actual}", check.expected);
        }
        match (&self.decisions[..], &self.scores[..]) {
            ([], [score]) => format!("score {score}"),
            ([], scores) => {
                let points = scores.iter().map(|score| score.as_f64());
                let decimals = Precision::of(points.clone()).decimals();
                let mean = points.sum::<f64>() / scores.len() as f64;
                format!("mean score {mean:.decimals$} in {} games", scores.len())
            }
            ([decisions], _) => counted(decisions, "decision"),
            (runs, _) => {
                let mean = runs.iter().sum::<u64>() as f64 / runs.len() as f64;
                format!("a mean of {mean:.1} decisions in {} runs", runs.len())
            }
        }
    }

    /// A name for the file of its replay, which differs from case to case.
    pub fn replay_name(&self, scenario: &str) -> Option<String> {
        let seed = self.game.as_ref()?.seed;
        Some(format!("{}-{}-{seed}.jsonl", slug(scenario), slug(&self.name)))
    }

    fn paragraphs(&self) -> Vec<String> {
        let unmet = self.checks.iter().filter(|check| !check.met);
        let unmet = unmet.map(|Check { expected, actual, .. }| {
            format!("expected  {expected}\nactual    {}", actual.replace('\n', "\n          "))
        });
        let mut paragraphs: Vec<_> = unmet.collect();
        paragraphs.extend(self.hint.clone());
        if let Some(game) = &self.game {
            let which = match (game.number, self.scores.len()) {
                (0, _) => "A training game".to_owned(),
                (_, 1) => "The game".to_owned(),
                (number, _) => format!("Game {number}"),
            };
            let boards =
                game.boards.as_ref().map(|boards| format!("\n\n{}", before_and_after(boards)));
            paragraphs.push(format!(
                "{which} had seed {}.{}",
                game.seed,
                boards.unwrap_or_default()
            ));
        }
        paragraphs.extend(self.diagnosis.clone());
        if let Some(game) = &self.game {
            if !game.printed.is_empty() {
                paragraphs.push(format!("The last that it printed:\n{}", game.printed));
            }
            paragraphs.push(format!("To repeat the game:\n  {}", game.repeat));
            paragraphs.extend(game.lab.iter().map(|line| format!("To debug it:\n  {line}")));
            let file = game.replay_file.as_ref().map(|file| file.to_string_lossy());
            let watch =
                file.map(|file| eaters_wording::shell::command_line(&["eaters", "replay", &file]));
            paragraphs.extend(watch.map(|line| format!("To watch it:\n  {line}")));
        }
        paragraphs
    }
}

impl fmt::Display for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.paragraphs().join("\n\n")))
    }
}

fn before_and_after([before, after]: &[String; 2]) -> String {
    let width = before.lines().map(str::len).max().unwrap_or(0).max("start".len());
    if width > NARROW_BOARD || before.lines().count() != after.lines().count() {
        return format!("start\n{before}\n\nend\n{after}");
    }
    let rows = [("start", "end")].into_iter().chain(before.lines().zip(after.lines()));
    rows.map(|(left, right)| format!("{left:width$}    {right}")).collect::<Vec<_>>().join("\n")
}
