//! What Canvas's gradebook import and its "Re-Upload Submissions" take.

use super::{marks_from, save_pages};
use crate::{
    error::Error,
    folder::Folder,
    grading::{Gradebook, Mark},
    submission::{Site, SiteName},
    text::{printable, spreadsheet_text},
};

pub(super) const GRADES: &str = "canvas.csv";
pub(super) const FEEDBACK: &str = "canvas-feedback.zip";

pub(super) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    let marks = marks_from(Site::Canvas, gradebook);
    let pages: Vec<_> =
        marks.iter().filter_map(|(mark, it)| Some((*mark, page_name(it)?))).collect();
    save_pages(folder, FEEDBACK, &pages)?;

    let (anonymous, named): (Vec<_>, Vec<_>) = marks.iter().partition(|(_, it)| it.is_anonymous);
    if !anonymous.is_empty() {
        tracing::warn!(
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
    let students = named.iter().map(|&&(Mark { student, points, .. }, _)| {
        let name = spreadsheet_text(&printable(&student.name));
        row(&name, student.id.as_deref().unwrap_or_default(), points.to_string())
    });
    let rows = [heading.map(str::to_owned), most].into_iter().chain(students);
    folder.save_csv(GRADES, rows.map(Vec::from))
}

/// The importer drops a column that is named like one of its totals, such as "Final Score".
fn column(title: &str) -> String {
    let mut title = printable(title).replace(['\n', '\t'], " ");
    for total in ["Current", "Final", "Override"] {
        for word in [" Score", " Points", " Grade", " Status"] {
            title = title
                .replace(&format!("{total}{word}"), &format!("{total}{}", word.to_lowercase()));
        }
    }
    spreadsheet_text(&title)
}

/// Canvas finds the student by the numbers of one of their uploads, so a text or a link gets no page.
fn page_name(SiteName { student, is_anonymous, attachment, .. }: &SiteName) -> Option<String> {
    let (name, id, attachment) = (&student.name, student.id.as_ref()?, attachment.as_ref()?);
    Some(match is_anonymous {
        true => format!("anon_{id}_{attachment}_feedback.html"),
        false => format!("{name}_{id}_{attachment}_feedback.html"),
    })
}
