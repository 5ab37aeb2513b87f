//! The grades of a class.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::record::Outcome;
use crate::{
    submission::Student,
    testing::Verdict,
    text::{MAX_NAME, csv_cell, rounded, shortened, total},
};

/// The grades of a class.
#[derive(Clone, Debug, Serialize)]
pub struct Gradebook {
    /// The scenario's title.
    pub title: String,
    /// The points on offer.
    pub max_points: f64,
    /// The names of the cases.
    pub cases: Vec<String>,
    /// A row for each submission, in the order of the students' names.
    #[serde(rename = "marks")]
    pub grades: Vec<Grade>,
}

/// One row of a [`Gradebook`].
#[derive(Clone, Debug, Serialize)]
pub struct Grade {
    /// Whose it is.
    #[serde(flatten)]
    pub student: Student,
    /// The points earned.
    pub points: f64,
    /// How it came out.
    #[serde(rename = "status")]
    pub outcome: Outcome,
    /// The first thing that went wrong, in a line.
    pub note: String,
    /// The whole account of why a game could not be played, if one could not.
    #[serde(skip)]
    pub obstacle: Option<String>,
    /// Which of several uploads were used, if there was a choice. The note repeats this.
    pub upload_notes: Vec<String>,
    /// The names of the files that were sent.
    pub files: Vec<String>,
    /// The file that was loaded.
    pub entry: Option<String>,
    /// The student's page, within the folder of results.
    pub page: String,
    /// How each case came out.
    pub verdicts: Vec<Verdict>,
    /// The points earned in each case.
    pub case_points: Vec<f64>,
    /// Each kind of mistake that it makes.
    pub mistakes: BTreeSet<String>,
}

impl Gradebook {
    /// The mean of the points of those that have a grade.
    pub fn mean(&self) -> f64 {
        total(self.graded().map(|grade| grade.points)) / self.graded().count().max(1) as f64
    }

    /// The rows whose points are a grade.
    pub fn graded(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().filter(|grade| grade.outcome.is_final())
    }

    /// Each kind of mistake, with how many submissions make it, the commonest first.
    pub fn commonest_mistakes(&self) -> Vec<(&str, usize)> {
        let mut counts = HashMap::<&str, usize>::new();
        for mistake in self.grades.iter().flat_map(|grade| &grade.mistakes) {
            *counts.entry(mistake).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(mistake, count)| (std::cmp::Reverse(count), mistake));
        counts
    }

    pub(super) fn median(&self) -> f64 {
        let mut points: Vec<_> = self.graded().map(|grade| grade.points).collect();
        points.sort_by(f64::total_cmp);
        let at = |index: usize| points.get(index / 2).copied().unwrap_or(0.0);
        (at(points.len().saturating_sub(1)) + at(points.len())) / 2.0
    }

    /// The part of the points on offer that a row has earned, from 0 to 1.
    pub(crate) fn share(&self, grade: &Grade) -> f64 {
        if self.max_points > 0.0 { grade.points / self.max_points } else { 0.0 }
    }

    fn percent(&self, grade: &Grade) -> f64 {
        rounded(100.0 * self.share(grade), 6)
    }

    /// How many have 0 to 9%, 10 to 19%, and so on; and last, how many have full marks.
    pub(super) fn distribution(&self) -> [usize; 11] {
        let mut counts = [0; 11];
        for grade in self.graded() {
            counts[(self.percent(grade) as usize / 10).min(10)] += 1;
        }
        counts
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let heading = "student,id,score,max_score,percent,status,late,submission,entry,note,page";
        let cases = self.cases.iter().map(move |name| csv_cell(&format!("case: {name}")));
        let heading = heading.split(',').map(str::to_owned).chain(cases).collect();
        let row = move |grade: &Grade| {
            let figure = |number: &f64| match grade.outcome {
                Outcome::NotGraded => String::new(),
                _ => number.to_string(),
            };
            let cells = [
                csv_cell(&shortened(&grade.student.name, MAX_NAME)),
                csv_cell(grade.student.id.as_deref().unwrap_or_default()),
                figure(&grade.points),
                self.max_points.to_string(),
                figure(&rounded(self.percent(grade), 1)),
                grade.outcome.to_string(),
                grade.student.late.to_string(),
                csv_cell(&grade.files.join("; ")),
                csv_cell(grade.entry.as_deref().unwrap_or_default()),
                csv_cell(&grade.note),
                grade.page.clone(),
            ];
            cells.into_iter().chain(grade.case_points.iter().map(figure)).collect()
        };
        [heading].into_iter().chain(self.grades.iter().map(row))
    }
}
