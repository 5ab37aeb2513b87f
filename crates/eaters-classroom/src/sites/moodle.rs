//! What Moodle's "Upload grading worksheet" and "Upload multiple feedback files in a zip" take.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use eaters_files::read_text;

use super::{marks_from, save_pages};
use crate::{
    error::Error,
    folder::{Folder, csv_bytes},
    grading::{Gradebook, Mark},
    submission::Site,
    text::{printable, rounded, slug},
};

pub(super) const FEEDBACK: &str = "moodle-feedback.zip";

pub(super) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    let pages = marks_from(Site::Moodle, gradebook).into_iter().filter_map(|(mark, _)| {
        // The importer splits a name at its underscores, and wants the number second.
        let (name, id) = (mark.student.name.replace('_', " "), mark.student.id.as_ref()?);
        Some((mark, format!("{name}_{id}_assignsubmission_file_feedback.html")))
    });
    save_pages(folder, FEEDBACK, &pages.collect::<Vec<_>>())
}

/// A grading worksheet, as Moodle's "Download grading worksheet" gives it.
#[derive(Clone, Debug)]
pub struct Worksheet {
    path: PathBuf,
    heading: Vec<String>,
    rows: Vec<Row>,
    grade_column: usize,
}

#[derive(Clone, Debug)]
struct Row {
    cells: Vec<String>,
    participant: String,
    /// As a [`slug`], since a download leaves some signs out of a name.
    group: Option<String>,
    max_grade: f64,
    has_decimal_comma: bool,
}

impl Worksheet {
    /// What a filled-in worksheet is called in a folder of grades.
    pub const FILE: &str = "moodle.csv";

    /// Reads a worksheet.
    ///
    /// # Errors
    /// If it cannot be read, is not in English, or is for a scale rather than points.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = read_text(path).map_err(|cause| Error::Request(cause.to_string()))?;
        let text = text.trim_start();
        // Excel saves with semicolons where numbers have a decimal comma.
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .flexible(true)
            .from_reader(text.as_bytes());
        let heading = reader.headers().map_err(|cause| Error::file(path, cause))?;
        let heading: Vec<_> = heading.iter().map(|name| name.trim().to_owned()).collect();
        let find = |name: &str| heading.iter().position(|it| it == name);
        let column = |name: &str| {
            let cause = format!(
                "there is no column `{name}`: give the grading worksheet of an assignment that is \
                 graded in points, downloaded while Moodle is in English"
            );
            find(name).ok_or_else(|| Error::file(path, cause))
        };
        let (id, grade_column, most) =
            (column("Identifier")?, column("Grade")?, column("Maximum Grade")?);
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record.map_err(|cause| Error::file(path, cause))?;
            let line = record.position().map_or(0, csv::Position::line);
            let refuse = |cause: String| Error::file(path, format!("line {line}: {cause}"));
            let mut cells: Vec<_> = record.iter().map(str::to_owned).collect();
            if cells.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            } else if cells.iter().skip(heading.len()).any(|cell| !cell.is_empty()) {
                return Err(refuse("there are more cells than columns".to_owned()));
            }
            cells.resize(heading.len(), String::new());
            let participant = cells[id].split_whitespace().last().unwrap_or_default().to_owned();
            let max_grade = cells[most].trim().replace(',', ".").parse::<f64>().ok();
            let max_grade = max_grade.filter(|it| it.is_finite() && *it > 0.0);
            rows.push(Row {
                participant,
                group: find("Group").map(|group| slug(&cells[group])),
                max_grade: max_grade
                    .ok_or_else(|| refuse(format!("{:?} is no maximum grade", cells[most])))?,
                has_decimal_comma: cells[most].contains(','),
                cells,
            });
        }
        Ok(Self { path: path.to_owned(), heading, rows, grade_column })
    }

    /// The worksheet as a CSV file, with each student's points scaled to its maximum grade. The rows
    /// of those who sent nothing, or were not graded, stay as they are.
    ///
    /// # Errors
    /// If none of the gradebook's students is in it.
    pub fn filled(&self, gradebook: &Gradebook) -> Result<Vec<u8>, Error> {
        let marks: Vec<&Mark> =
            marks_from(Site::Moodle, gradebook).into_iter().map(|it| it.0).collect();
        let by_id: HashMap<_, _> =
            marks.iter().filter_map(|&mark| Some((mark.student.id.as_ref()?, mark))).collect();
        let mark_of = |row: &Row| {
            let own = by_id.get(&row.participant).copied();
            let Some(group) = &row.group else { return own };
            // A group's number is not a participant's. Older Moodles name `Group-Member_PARTICIPANT`.
            let mut groups =
                marks.iter().copied().filter(|mark| slug(&mark.student.name) == *group);
            let only = groups.next().filter(|_| groups.next().is_none());
            let is_member =
                |mark: &&Mark| slug(&mark.student.name).starts_with(&format!("{group}-"));
            only.or(own.filter(is_member))
        };
        let (mut rows, mut entered) = (vec![self.heading.clone()], HashSet::new());
        for row in &self.rows {
            let mut cells = row.cells.clone();
            if let Some(mark) = mark_of(row) {
                let share = if gradebook.max_points > 0.0 {
                    mark.points / gradebook.max_points
                } else {
                    0.0
                };
                let grade = rounded(share * row.max_grade, 5).to_string();
                cells[self.grade_column] =
                    if row.has_decimal_comma { grade.replace('.', ",") } else { grade };
                entered.insert(&mark.page);
            }
            rows.push(cells);
        }
        if entered.is_empty() {
            let cause = "none of the graded students is in it: download the submissions and the \
                         worksheet from one assignment";
            return Err(Error::file(&self.path, cause));
        }
        for mark in gradebook.marks.iter().filter(|mark| !entered.contains(&mark.page)) {
            tracing::warn!("{} has no grade in the worksheet", printable(&mark.student.name));
        }
        csv_bytes(rows).map_err(|cause| Error::file(&self.path, cause))
    }
}
