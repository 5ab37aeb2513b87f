//! Giving grades and pages back to the course site that the submissions came from.

mod canvas;
mod moodle;

use std::{
    fs,
    io::{Cursor, Write},
};

use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

pub use self::moodle::Worksheet;
use crate::{
    error::Error,
    folder::Folder,
    grading::{Gradebook, Mark, Outcome},
    submission::{Site, SiteName},
};

/// The files for course sites that a folder of grades may have.
pub const SITE_FILES: [&str; 4] =
    [canvas::GRADES, canvas::FEEDBACK, Worksheet::FILE, moodle::FEEDBACK];

/// Writes the files for each site that any submission came from.
pub(crate) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    // One that is not written again would hold outdated grades.
    SITE_FILES.iter().for_each(|name| drop(fs::remove_file(folder.path.join(name))));
    canvas::publish(folder, gradebook)?;
    moodle::publish(folder, gradebook)
}

/// The marks of a site's students, each with the name of its latest upload. One that is not graded
/// is left out, since a site would take it for a 0.
fn marks_from(site: Site, gradebook: &Gradebook) -> Vec<(&Mark, SiteName)> {
    let graded = gradebook.marks.iter().filter(|mark| mark.outcome != Outcome::NotGraded);
    let named = graded.filter_map(|mark| Some((mark, SiteName::parse(mark.files.last()?)?)));
    named
        .filter(|(mark, name)| name.site == site && name.student.name == mark.student.name)
        .collect()
}

/// Saves a zip of the students' pages under these names, unless there are none.
fn save_pages(folder: &Folder, zip_name: &str, pages: &[(&Mark, String)]) -> Result<(), Error> {
    let pack = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (mark, name) in pages {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(folder.path.join(&mark.page))?)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    if pages.is_empty() {
        return Ok(());
    }
    folder.save(zip_name, pack().map_err(|cause| Error::file(folder.path.join(zip_name), cause))?)
}
