//! What Canvas's gradebook import and its "Re-Upload Submissions" take.

use super::{SiteGrade, final_grades_from, save_pages};
use crate::{
    error::Error,
    folder::Folder,
    grading::Gradebook,
    submission::Site,
    text::{MAX_NAME, csv_cell, shortened},
};

pub(super) const GRADES: &str = "canvas.csv";
pub(super) const FEEDBACK: &str = "canvas-feedback.zip";

pub(super) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    let grades: Vec<_> = final_grades_from(Site::Canvas, gradebook).collect();
    let pages = grades.iter().filter_map(|sent| Some((sent.grade, page_name(sent)?)));
    save_pages(folder, FEEDBACK, &pages.collect::<Vec<_>>())?;

    let (anonymous, named): (Vec<_>, Vec<_>) =
        grades.iter().partition(|sent| sent.latest().is_anonymous);
    if !anonymous.is_empty() {
        log::warn!(
            "Canvas imports no grades while an assignment is anonymous: once it shows names, \
             download it again and grade that into another folder"
        );
    }
    if named.is_empty() {
        return Ok(());
    }
    let row = |name: &str, id: &str, last: String| [name, id, "", "", "", &last].map(str::to_owned);
    let heading =
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &column(&gradebook.title)];
    let most = row("    Points Possible", "", gradebook.max_points.to_string());
    let students = named.iter().map(|SiteGrade { grade, .. }| {
        let name = csv_cell(&shortened(&grade.student.name, MAX_NAME));
        row(&name, grade.student.id.as_deref().unwrap_or_default(), grade.points.to_string())
    });
    let rows = [heading.map(str::to_owned), most].into_iter().chain(students);
    folder.save_csv(GRADES, rows.map(Vec::from))
}

/// The importer drops a column that is named like one of its totals, such as "Final Score".
fn column(title: &str) -> String {
    let mut title = title.replace(['\n', '\t'], " ");
    for total in ["Current", "Final", "Override"] {
        for word in [" Score", " Points", " Grade", " Status"] {
            title = title
                .replace(&format!("{total}{word}"), &format!("{total}{}", word.to_lowercase()));
        }
    }
    csv_cell(&title)
}

/// Canvas finds the student by the numbers of one of their uploads, so a text or a link gets no page.
fn page_name(sent: &SiteGrade<'_>) -> Option<String> {
    let latest = sent.latest();
    let id = latest.student.id.as_ref()?;
    let name = if latest.is_anonymous { "anon".to_owned() } else { sent.name_for_file() };
    Some(format!("{name}_{id}_{}_feedback.html", latest.attachment?))
}
