//! Whose a file is, going by its name.

use std::{path::Path, sync::LazyLock};

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::paths::{composed, file_name, folded};

/// What Moodle takes out of a name, besides control characters.
const DROPPED_BY_MOODLE: &str = r#"&<>"`|':\/"#;
/// What Canvas turns into underscores in the name of a file.
const REPLACED_BY_CANVAS: &str = r#"/\:*?"<>|"#;

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the patterns are tested"));)*
    };
}

patterns! {
    /// `Full Name_PARTICIPANT_assignsubmission_PLUGIN_FILE`, or a folder without the last part.
    /// Moodle's default group has no number.
    MOODLE = r"(?s)^(.+?)(?:_(\d+))?_assignsubmission_([a-z0-9]+)_?(.*)$";
    /// `surnamegiven_[LATE_]USER_`, and then `ATTACHMENT_FILE`, `text.html` or `link.html`.
    /// A group's name may end in a short number.
    CANVAS = r"(?s)^(\D*(?:group|team)_\d\d?|.+?)_((?i:late)_)?([1-9]\d*)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$";
    /// Canvas's names under anonymous grading, with the groups of `CANVAS` in the same places.
    CANVAS_ANONYMOUS =
        r"(?s)^()(LATE_)?anon_([A-Za-z0-9]{5})_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$";
    /// The name of a piece of coursework, which no student has.
    COURSEWORK = r"(?i)^(lab|hw|homework|assignment|project|ex|exercise|week|task|part)[-_ ]?\d*$";
    /// A name that ends in a number of the student's own, such as `smith-lab-3`.
    NUMBERED_BY_STUDENT =
        r"(?i)(^|[-_ ])(lab|hw|homework|assignment|project|ex|exercise|week|task|part|v|version)-\d+$";
    YEAR_OR_DATE = r"^20\d\d([01]\d[0-3]\d)?$";
    /// A long number that stands apart, with up to three letters before it.
    ID = r"(?:^|[-_ .(])([A-Za-z]{0,3}\d{5,})(?:$|[-_ .)])";
    /// What Canvas puts before the extensions of a file that is sent again: a count, or after
    /// seven a UUID.
    CANVAS_COPY =
        r"(?s)^(.+)-([1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.[A-Za-z0-9]+)+)$";
    /// What Moodle and browsers put before the extensions of a second file of one name.
    OTHER_COPY = r"(?s)^(.+?) ?\((\d{1,2})\)((?:\.[A-Za-z0-9]+)+)$";
}

/// Whoever sent a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Student {
    /// Their name, as that of their latest file has it.
    pub name: String,
    /// Canvas's user ID or anonymous ID, Moodle's participant or group number, or a long number in
    /// the file's name.
    pub id: Option<String>,
    /// Whether Canvas marked any file that was graded as late.
    pub late: bool,
}

impl Student {
    /// The owner of a file or folder that no course site has named.
    pub(super) fn from_plain_name(name: &str, is_folder: bool) -> Self {
        let stem = match name.rsplit_once('.') {
            Some((stem, _)) if !is_folder => stem,
            _ => name,
        };
        let id = ID.captures(stem).map(|parts| parts[1].to_owned());
        Self { name: composed(stem), id, late: false }
    }

    /// What the names of their files say, the earliest first, if a course site gave those names.
    pub(crate) fn site_names(&self, files: &[String]) -> Vec<SiteName> {
        let names: Vec<_> = files.iter().filter_map(|file| SiteName::parse(file)).collect();
        // A name that only looks like a site's has been taken whole for the student's.
        let is_theirs = names.last().is_some_and(|name| name.student.name == composed(&self.name));
        if is_theirs { names } else { Vec::new() }
    }

    /// Whether the ID could well be a year, a date or the number of a course.
    pub(super) fn has_doubtful_id(&self) -> bool {
        self.id.as_ref().is_some_and(|id| id.len() <= 3 || YEAR_OR_DATE.is_match(id))
    }

    pub(super) fn has_year_for_id(&self) -> bool {
        self.id.as_ref().is_some_and(|id| YEAR_OR_DATE.is_match(id))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Site {
    Canvas,
    Moodle,
}

/// What the name of a file or folder in a course site's download says.
#[derive(Debug, PartialEq)]
pub(crate) struct SiteName {
    pub(crate) site: Site,
    pub(crate) student: Student,
    pub(crate) is_anonymous: bool,
    /// What follows the site's own part. It is empty for a folder of Moodle's.
    pub(crate) file: String,
    /// Canvas's number for an upload, which is higher for a later one.
    pub(crate) attachment: Option<u64>,
    /// Whether it is text typed into the site, or a link.
    pub(super) is_text_or_link: bool,
    /// Whether its numbers are so short that they may be an exercise's, unless other files in the
    /// folder are from Canvas.
    pub(super) is_doubtful: bool,
}

impl SiteName {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        Self::of_moodle(name).or_else(|| Self::of_canvas(name))
    }

    fn of_moodle(name: &str) -> Option<Self> {
        let parts = MOODLE.captures(name)?;
        let id = parts.get(2).map(|id| id.as_str().to_owned());
        Some(Self {
            site: Site::Moodle,
            student: Student { name: composed(&parts[1]), id, late: false },
            is_anonymous: false,
            file: parts[4].to_owned(),
            attachment: None,
            is_text_or_link: &parts[3] == "onlinetext",
            is_doubtful: false,
        })
    }

    fn of_canvas(name: &str) -> Option<Self> {
        let parts = CANVAS_ANONYMOUS.captures(name).or_else(|| CANVAS.captures(name))?;
        let (id, attachment) = (&parts[3], parts.get(4).map(|number| number.as_str()));
        let is_anonymous = parts[1].is_empty();
        let is_doubtful =
            !is_anonymous && (id.len() < 2 || attachment.is_some_and(|number| number.len() < 3));
        if COURSEWORK.is_match(&parts[1]) && (is_doubtful || YEAR_OR_DATE.is_match(id)) {
            return None;
        }
        let name = if is_anonymous { format!("anon_{id}") } else { composed(&parts[1]) };
        Some(Self {
            site: Site::Canvas,
            student: Student { name, id: Some(id.to_owned()), late: parts.get(2).is_some() },
            is_anonymous,
            file: parts.get(5).or(parts.get(6))?.as_str().to_owned(),
            attachment: attachment.map(|number| number.parse().unwrap_or(u64::MAX)),
            is_text_or_link: attachment.is_none(),
            is_doubtful,
        })
    }
}

/// Gives `agent.soar` and 2 for `agent-2.soar` or `agent (2).soar`.
pub(super) fn without_copy_number(name: &str) -> Option<(String, u64)> {
    let parts = CANVAS_COPY.captures(name).or_else(|| OTHER_COPY.captures(name))?;
    Some((format!("{}{}", &parts[1], &parts[3]), parts[2].parse().unwrap_or(u64::MAX)))
}

/// A file's name without the slips that keep a `source` from finding it.
pub(super) fn loose_name(path: &Path) -> String {
    let name = folded(file_name(path));
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let name = without_copy_number(name).map_or(name.to_owned(), |(name, _)| name);
    name.strip_suffix(".soar").unwrap_or(&name).to_owned()
}

/// Whether a name is like `agent (2).soar`, which no student would choose.
pub(super) fn has_number_in_brackets(name: &str) -> bool {
    OTHER_COPY.is_match(name)
}

/// What the student most likely called a file that Canvas calls `name`: `agent.soar` for
/// `agent-1.soar`, but `lab-1.soar` for `lab-1.soar`.
pub(crate) fn name_before_canvas(name: &str) -> String {
    match CANVAS_COPY.captures(name) {
        Some(parts) if !NUMBERED_BY_STUDENT.is_match(&format!("{}-{}", &parts[1], &parts[2])) => {
            format!("{}{}", &parts[1], &parts[3])
        }
        _ => name.to_owned(),
    }
}

/// A name as Moodle writes it in a download.
pub(crate) fn cleaned_by_moodle(name: &str) -> String {
    name.replace(|sign: char| sign.is_control() || DROPPED_BY_MOODLE.contains(sign), "")
}

/// What Moodle and Canvas make of the name of a file. Some ways of uploading also change spaces.
pub(super) fn spellings_on_sites(name: &str) -> [String; 4] {
    let on_canvas = name.replace(|sign| REPLACED_BY_CANVAS.contains(sign), "_");
    [cleaned_by_moodle(name), on_canvas.replace(' ', "_"), on_canvas.replace(' ', "+"), on_canvas]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sites_name_gives_the_student() {
        for (name, student, id, late, file) in [
            ("doejo_1042_77001_eater.soar", "doejo", Some("1042"), false, "eater.soar"),
            ("doejo_LATE_1042_77001_a_1_2_b.zip", "doejo", Some("1042"), true, "a_1_2_b.zip"),
            ("doe_jo_late_1042_77001_e.soar", "doe_jo", Some("1042"), true, "e.soar"),
            ("doejo_LATE_1042_text.html", "doejo", Some("1042"), true, "text.html"),
            ("doejo_1042_77001_link.html", "doejo", Some("1042"), false, "link.html"),
            ("team_1_1042_77001_e.soar", "team_1", Some("1042"), false, "e.soar"),
            ("team_12_77001_e.soar", "team", Some("12"), false, "e.soar"),
            ("zoe\u{308}_1042_77001_e.soar", "zoë", Some("1042"), false, "e.soar"),
            ("lab1_1042_77001_e.soar", "lab1", Some("1042"), false, "e.soar"),
            ("anon_aB3dE_77001_e.soar", "anon_aB3dE", Some("aB3dE"), false, "e.soar"),
            ("LATE_anon_12345_77001_2_e.soar", "anon_12345", Some("12345"), true, "2_e.soar"),
            ("anon_aB3dE_link.html", "anon_aB3dE", Some("aB3dE"), false, "link.html"),
            ("Zoë O'Neil_58_assignsubmission_file_", "Zoë O'Neil", Some("58"), false, ""),
            ("Participant_58_assignsubmission_onlinetext", "Participant", Some("58"), false, ""),
            ("Default group_assignsubmission_file", "Default group", None, false, ""),
            ("Jo_58_assignsubmission_file_x_1_2_e.soar", "Jo", Some("58"), false, "x_1_2_e.soar"),
        ] {
            let found = SiteName::parse(name).expect(name);
            let Student { name: who, id: number, late: is_late } = &found.student;
            assert_eq!(
                (&**who, number.as_deref(), *is_late, &*found.file),
                (student, id, late, file)
            );
        }
    }

    #[test]
    fn other_names_are_the_students_own() {
        for (name, id) in [
            ("doe-s1234567", Some("s1234567")),
            ("hw_1_1001_alice", None),
            ("lab_2024_10_bob", None),
            ("lab_2024_101_bob", None),
            ("soar_2024_001_alice", None),
            ("lab2", None),
        ] {
            let file = format!("{name}.soar");
            assert_eq!(SiteName::parse(&file), None);
            let student = Student::from_plain_name(&file, false);
            assert_eq!((&*student.name, student.id.as_deref()), (name, id));
        }
    }

    #[test]
    fn canvas_numbers_are_taken_off() {
        for (name, before) in [
            ("eater-1.soar", "eater.soar"),
            ("eater-7.soar.txt", "eater.soar.txt"),
            ("eater-0f8fad5b-d9cb-469f-a165-70867728950e.soar", "eater.soar"),
            ("lab-2-1.soar", "lab-2.soar"),
            ("lab-2.soar", "lab-2.soar"),
            ("smith-lab-3.soar", "smith-lab-3.soar"),
            ("eater_v-2.soar", "eater_v-2.soar"),
            ("lab2-1.soar", "lab2.soar"),
            ("eater-2024.soar", "eater-2024.soar"),
            ("eater (1).soar", "eater (1).soar"),
        ] {
            assert_eq!(name_before_canvas(name), before);
        }
    }
}
