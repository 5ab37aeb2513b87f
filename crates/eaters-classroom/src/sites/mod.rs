//! Giving grades and pages back to the course site that the submissions came from.

mod canvas;
mod moodle;
mod worksheet;

use std::{
    fs,
    io::{Cursor, Write},
};

use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

pub use self::worksheet::{FilledWorksheet, Worksheet, WorksheetFault};
use crate::{
    error::Error,
    folder::Folder,
    grading::{Grade, Gradebook},
    submission::{Site, SiteName},
    text::MAX_NAME,
};

/// The files for course sites that a folder of grades may have.
pub const SITE_FILES: [&str; 4] =
    [canvas::GRADES, canvas::FEEDBACK, Worksheet::FILE, moodle::FEEDBACK];

/// Writes the files for each site that any submission came from.
pub(crate) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    // One that is not written again would hold outdated grades.
    for name in SITE_FILES {
        let path = folder.path.join(name);
        if path.exists() {
            fs::remove_file(&path).map_err(|cause| Error::io(path, cause))?;
        }
    }
    canvas::publish(folder, gradebook)?;
    moodle::publish(folder, gradebook)
}

/// A row of the gradebook whose files came from a course site.
struct SiteGrade<'a> {
    grade: &'a Grade,
    /// What the name of each of its uploads says. There is at least one, and the latest is last.
    names: Vec<SiteName>,
}

impl SiteGrade<'_> {
    fn latest(&self) -> &SiteName {
        &self.names[self.names.len() - 1]
    }

    /// The start of the student's name, which leaves room for the rest of a file's name.
    fn name_for_file(&self) -> String {
        let name = self.grade.student.name.replace(char::is_control, " ");
        let fitting = name.char_indices().take_while(|&(start, _)| start < MAX_NAME);
        fitting.map(|(_, letter)| letter).collect()
    }
}

/// The rows of a site's students, with or without a grade.
fn grades_from(site: Site, gradebook: &Gradebook) -> impl Iterator<Item = SiteGrade<'_>> {
    let grades = gradebook.grades.iter();
    let grades =
        grades.map(|grade| SiteGrade { grade, names: grade.student.site_names(&grade.files) });
    grades.filter(move |grade| grade.names.last().is_some_and(|name| name.site == site))
}

/// The rows that go back to a site. One without a grade is left out, since it would count as a 0.
fn final_grades_from(site: Site, gradebook: &Gradebook) -> impl Iterator<Item = SiteGrade<'_>> {
    grades_from(site, gradebook).filter(|sent| sent.grade.outcome.is_final())
}

/// Saves a zip of the students' pages under these names, unless there are none.
fn save_pages(folder: &Folder, zip_name: &str, pages: &[(&Grade, String)]) -> Result<(), Error> {
    let pack = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (grade, name) in pages {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(folder.path.join(&grade.page))?)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    if pages.is_empty() {
        return Ok(());
    }
    folder.save(zip_name, pack().map_err(|cause| Error::io(folder.path.join(zip_name), cause))?)
}
