//! What Moodle's "Download grading worksheet" gives, and its "Upload grading worksheet" takes.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use eaters_files::read_text;
use eaters_wording::list;

use super::{
    SiteGrade, grades_from,
    moodle::{folder_names, unpacked},
};
use crate::{
    error::Error,
    folder::csv_bytes,
    grading::Gradebook,
    submission::{Site, composed},
    text::{printable, rounded},
};

/// What Moodle calls everybody under anonymous marking.
const ANONYMOUS: &str = "Participant";

/// A grading worksheet, as Moodle's "Download grading worksheet" gives it.
#[derive(Clone, Debug)]
pub struct Worksheet {
    path: PathBuf,
    heading: Vec<String>,
    rows: Vec<Row>,
    grade_column: usize,
}

/// Why a worksheet cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum WorksheetFault {
    /// It is not a CSV file.
    #[error(transparent)]
    Csv(#[from] csv::Error),
    /// It lacks this column.
    #[error(
        "there is no column `{0}`: give the grading worksheet of an assignment that is graded in \
         points, downloaded while Moodle is in English"
    )]
    NoColumn(&'static str),
    /// A row is longer than the heading.
    #[error("line {line}: there are more cells than columns")]
    TooManyCells {
        /// The line, from 1.
        line: u64,
    },
    /// A row's maximum grade is not a number above 0.
    #[error("line {line}: {cell:?} is no maximum grade")]
    NoMaximum {
        /// The line, from 1.
        line: u64,
        /// What stands there.
        cell: String,
    },
    /// No submission is anybody's in it.
    #[error(
        "none of the graded students is in it: download the submissions and the worksheet from one \
         assignment"
    )]
    OtherAssignment,
}

/// A worksheet with the grades in it.
#[derive(Clone, Debug)]
pub struct FilledWorksheet {
    /// The contents of the file to upload.
    pub csv: Vec<u8>,
    /// Why each grade that might be somebody else's has been left out.
    pub refusals: BTreeSet<String>,
}

#[derive(Clone, Debug)]
struct Row {
    cells: Vec<String>,
    participant: String,
    full_name: Option<String>,
    group: Option<String>,
    max_grade: f64,
    has_decimal_comma: bool,
}

/// Whom a row says that a submission belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    Group(&'a str),
    Participant(&'a str),
}

impl Worksheet {
    /// What a filled-in worksheet is called in a folder of grades.
    pub const FILE: &str = "moodle.csv";

    /// Reads a worksheet, which must be in English and for points rather than a scale.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = read_text(path)?;
        Self::parse(path, text.trim_start()).map_err(|fault| Error::Worksheet(path.into(), fault))
    }

    fn parse(path: &Path, text: &str) -> Result<Self, WorksheetFault> {
        // Excel saves with semicolons where numbers have a decimal comma.
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .flexible(true)
            .from_reader(text.as_bytes());
        let heading = reader.headers()?;
        let heading: Vec<_> = heading.iter().map(|name| name.trim().to_owned()).collect();
        // Moodle has changed the capitals of its headings between releases.
        let find = |name: &str| heading.iter().position(|title| title.eq_ignore_ascii_case(name));
        let require = |name| find(name).ok_or(WorksheetFault::NoColumn(name));
        let id_column = require("Identifier")?;
        let grade_column = require("Grade")?;
        let maximum_column = require("Maximum Grade")?;
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record?;
            let line = record.position().map_or(0, csv::Position::line);
            let mut cells: Vec<_> = record.iter().map(str::to_owned).collect();
            if cells.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            } else if cells.iter().skip(heading.len()).any(|cell| !cell.is_empty()) {
                return Err(WorksheetFault::TooManyCells { line });
            }
            cells.resize(heading.len(), String::new());
            let maximum = &cells[maximum_column];
            let max_grade = maximum.trim().replace(',', ".").parse::<f64>().ok();
            let max_grade = max_grade.filter(|grade| grade.is_finite() && *grade > 0.0);
            let text_in = |name| find(name).map(|column| cells[column].clone());
            rows.push(Row {
                participant: cells[id_column].split_whitespace().last().unwrap_or_default().into(),
                full_name: text_in("Full name"),
                group: text_in("Group"),
                max_grade: max_grade
                    .ok_or_else(|| WorksheetFault::NoMaximum { line, cell: maximum.clone() })?,
                has_decimal_comma: maximum.contains(','),
                cells,
            });
        }
        Ok(Self { path: path.to_owned(), heading, rows, grade_column })
    }

    /// The worksheet with each student's points, scaled to its maximum grade. The rows of those who
    /// sent nothing, have no grade yet or may be mistaken for others stay as they are.
    pub fn filled(&self, gradebook: &Gradebook) -> Result<FilledWorksheet, Error> {
        let submissions = Submissions::new(gradebook);
        let claims: Vec<_> = self.rows.iter().map(|row| submissions.claimed_by(row)).collect();
        let mut owners = vec![BTreeSet::new(); submissions.all.len()];
        for &(submission, owner) in claims.iter().flatten() {
            owners[submission].insert(owner);
        }
        if owners.iter().all(BTreeSet::is_empty) {
            return Err(Error::Worksheet(self.path.clone(), WorksheetFault::OtherAssignment));
        }
        let mut rows = vec![self.heading.clone()];
        let mut refusals = BTreeSet::new();
        let mut entered = HashSet::new();
        for (row, claims) in self.rows.iter().zip(&claims) {
            let mut cells = row.cells.clone();
            match claims[..] {
                [] => {}
                [(submission, _)] if owners[submission].len() == 1 => {
                    let grade = submissions.all[submission].grade;
                    if grade.outcome.is_final() {
                        cells[self.grade_column] = row.grade(gradebook.share(grade));
                        entered.insert(&grade.page);
                    }
                }
                _ => {
                    refusals.insert(submissions.refusal(claims, &owners));
                }
            }
            rows.push(cells);
        }
        for grade in gradebook.grades.iter().filter(|grade| !entered.contains(&grade.page)) {
            log::warn!("{} has no grade in the worksheet", printable(&grade.student.name));
        }
        let csv = csv_bytes(rows).map_err(|cause| Error::io(&self.path, cause))?;
        Ok(FilledWorksheet { csv, refusals })
    }
}

impl Row {
    /// The cell for this share of the points.
    fn grade(&self, share: f64) -> String {
        let grade = rounded(share * self.max_grade, 5).to_string();
        if self.has_decimal_comma { grade.replace('.', ",") } else { grade }
    }

    /// Whether a folder that has this row's number is this participant's. A group's number is not a
    /// participant's, but may be equal to it.
    fn is_own_folder(&self, folder: &str) -> bool {
        let full_name = self.full_name.as_deref();
        let Some(group) = &self.group else {
            return folder == ANONYMOUS || full_name.is_none_or(|name| may_be_same(name, folder));
        };
        // Before 4.1, each member had a folder, called `Group-Member`.
        let Some(full_name) = full_name else {
            return folder_names(&format!("{group}-"))
                .iter()
                .any(|start| folder.starts_with(start));
        };
        let names = [full_name, ANONYMOUS].map(|name| [name.to_owned(), format!("{group}-{name}")]);
        names.iter().flatten().flat_map(|name| folder_names(name)).any(|name| name == folder)
    }
}

/// Whether two names have a word in common, as far as that can be told after an accent has been
/// garbled or a surname has changed.
fn may_be_same(name: &str, other: &str) -> bool {
    let words = |name: &str| -> HashSet<String> {
        let name = composed(name).to_lowercase().replace('\'', "");
        let words = name.split(|letter: char| !letter.is_ascii_alphabetic());
        words.filter(|word| word.len() > 1).map(str::to_owned).collect()
    };
    let [words, others] = [name, other].map(words);
    words.is_empty() || others.is_empty() || !words.is_disjoint(&others)
}

/// The submissions that came from Moodle. Each is known by its index.
struct Submissions<'a> {
    all: Vec<SiteGrade<'a>>,
    by_number: HashMap<&'a str, usize>,
    by_folder_name: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Submissions<'a> {
    fn new(gradebook: &'a Gradebook) -> Self {
        let all: Vec<_> = grades_from(Site::Moodle, gradebook).collect();
        let mut by_number = HashMap::new();
        let mut by_folder_name = HashMap::<_, BTreeSet<_>>::new();
        for (index, sent) in all.iter().enumerate() {
            by_number.extend(sent.grade.student.id.as_deref().map(|number| (number, index)));
            for name in &sent.names {
                by_folder_name.entry(unpacked(&name.student.name)).or_default().insert(index);
            }
        }
        Self { all, by_number, by_folder_name }
    }

    /// Each submission that could be this row's.
    fn claimed_by<'r>(&self, row: &'r Row) -> Vec<(usize, Owner<'r>)> {
        let mut claims = BTreeMap::new();
        if let Some(&index) = self.by_number.get(row.participant.as_str())
            && self.all[index]
                .names
                .iter()
                .any(|name| row.is_own_folder(&unpacked(&name.student.name)))
        {
            claims.insert(index, Owner::Participant(&row.participant));
        }
        if let Some(group) = &row.group {
            for name in folder_names(group) {
                let folders = self.by_folder_name.get(&name).into_iter().flatten();
                claims.extend(folders.map(|&index| (index, Owner::Group(group))));
            }
        }
        claims.into_iter().collect()
    }

    /// Names the submissions that a row claims, and all who claim them.
    fn refusal(&self, claims: &[(usize, Owner<'_>)], owners: &[BTreeSet<Owner<'_>>]) -> String {
        let folders = claims.iter().filter_map(|&(index, _)| self.all[index].grade.files.last());
        let owners: BTreeSet<_> = claims.iter().flat_map(|&(index, _)| &owners[index]).collect();
        let owners = owners.into_iter().map(|owner| match owner {
            Owner::Group(name) => format!("the group `{name}`"),
            Owner::Participant(number) => format!("participant {number}"),
        });
        let folders = list(folders.map(|folder| format!("`{folder}`")), "or");
        format!("{folders} could be the work of {}", list(owners, "or"))
    }
}
