//! Moodle's names, and what its "Upload multiple feedback files in a zip" takes.

use super::{final_grades_from, save_pages};
use crate::{
    error::Error,
    folder::Folder,
    grading::Gradebook,
    submission::{Site, cleaned_by_moodle, composed},
};

pub(super) const FEEDBACK: &str = "moodle-feedback.zip";

pub(super) fn publish(folder: &Folder, gradebook: &Gradebook) -> Result<(), Error> {
    let pages = final_grades_from(Site::Moodle, gradebook).filter_map(|sent| {
        // The importer splits a name at its underscores, and wants the number second. It skips a
        // file that starts with a dot or a tilde.
        let name = sent.name_for_file().replace('_', " ");
        let name = name.trim_start_matches(['.', '~']);
        let id = sent.grade.student.id.as_ref()?;
        Some((sent.grade, format!("{name}_{id}_assignsubmission_file_feedback.html")))
    });
    save_pages(folder, FEEDBACK, &pages.collect::<Vec<_>>())
}

/// Each name that the folder of this student or group may have, in the form of [`unpacked`].
///
/// Moodle turns underscores into spaces and drops some signs. From 4.1 it first writes a group's
/// name as HTML, which leaves `amp;` of an ampersand. Before that it dropped runs of dots.
pub(super) fn folder_names(name: &str) -> Vec<String> {
    let as_html = name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let [plain, as_html] = [name, &as_html].map(|name| cleaned_by_moodle(&name.replace('_', " ")));
    let letters: Vec<_> = plain.chars().collect();
    let runs = letters.chunk_by(|a, b| a == b).filter(|run| !run.starts_with(&['.', '.']));
    let without_dots: String = runs.flatten().collect();
    let mut names = Vec::from([plain, as_html, without_dots].map(|name| unpacked(&name)));
    names.sort();
    names.dedup();
    names
}

/// The name of a folder, in a form that is the same whichever system unpacked it. Windows cannot
/// hold `*` and `?`, which become underscores, or private characters under WSL.
pub(super) fn unpacked(name: &str) -> String {
    composed(name.trim()).replace(['*', '?', '\u{F02A}', '\u{F03F}'], "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_as_moodle_and_each_system_write_it() {
        for (name, folder) in [
            ("Team C++", "Team C++"),
            ("Jo O'Neil", "Jo ONeil"),
            ("A/B: \"the best\"", "AB the best"),
            ("snake_case", "snake case"),
            ("R&D", "RD"),
            ("R&D", "Ramp;D"),
            ("A* or not?", "A_ or not_"),
            ("A* or not?", "A\u{F02A} or not\u{F03F}"),
            ("Équipe 한", "E\u{301}quipe \u{1112}\u{1161}\u{11AB}"),
            ("Wait... v1.0", "Wait v1.0"),
        ] {
            assert!(folder_names(name).contains(&unpacked(folder)), "{name}");
        }
        for (name, folder) in
            [("Team C#", "Team C++"), ("Équipe", "Equipe"), ("A*", "A"), ("a", "A")]
        {
            assert!(!folder_names(name).contains(&unpacked(folder)), "{name}");
        }
    }
}
