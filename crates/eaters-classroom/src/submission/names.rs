//! Whose a file is, going by its name.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// `Full Name_PARTICIPANT_assignsubmission_PLUGIN_FILE`, or a folder without the last part.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(.+?)_(\d+)_assignsubmission_[a-z]+_?(.*)$"));
/// `surnamegiven_[LATE_]USER_ATTACHMENT_FILE`. Shorter numbers are an exercise's, or a date.
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(.+?)_((?i:late)_)?(\d{2,})_(\d{3,})_(.+)$"));
/// A long number that stands apart, with up to three letters before it.
static ID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[-_ .(])([A-Za-z]{0,3}\d{5,})(?:$|[-_ .)])"));
/// What Canvas adds to the name of a file that is sent again.
static RESUBMISSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d+(\.[^.]+)$"));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns above are valid")
}

/// Whoever sent a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Student {
    /// As the file's name has it.
    pub name: String,
    /// Canvas's user ID, Moodle's participant number, or a long number in the file's name.
    pub id: Option<String>,
    /// Whether Canvas marked it as late.
    pub late: bool,
}

/// What the name of a file or folder among the submissions says.
#[derive(Debug, PartialEq)]
pub(super) struct ParsedName {
    pub(super) student: Student,
    /// What the student called it, if Canvas or Moodle renamed it. One student may have several.
    pub(super) original: Option<String>,
    /// Higher for a later upload.
    pub(super) upload: u64,
}

impl ParsedName {
    pub(super) fn parse(name: &str, is_folder: bool) -> Self {
        let renamed = |name: &str, id: &str, late, original: &str, upload| Self {
            student: Student { name: name.to_owned(), id: Some(id.to_owned()), late },
            original: Some(original.to_owned()),
            upload,
        };
        if let Some(it) = MOODLE.captures(name) {
            return renamed(&it[1], &it[2], false, &it[3], 0);
        }
        if let Some(it) = CANVAS.captures(name) {
            let upload = it[4].parse().unwrap_or(u64::MAX);
            return renamed(&it[1], &it[3], it.get(2).is_some(), &it[5], upload);
        }
        let stem = name.rsplit_once('.').filter(|_| !is_folder).map_or(name, |(stem, _)| stem);
        let id = ID.captures(stem).map(|it| it[1].to_owned());
        Self {
            student: Student { name: stem.to_owned(), id, late: false },
            original: None,
            upload: 0,
        }
    }
}

/// `agent.soar` for `agent-2.soar`.
pub(super) fn before_resubmission(name: &str) -> String {
    RESUBMISSION.replace(name, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_the_student() {
        for (file, name, id, late, original) in [
            ("doejo_1042_77001_eater.soar", "doejo", Some("1042"), false, Some("eater.soar")),
            ("doejo_LATE_1042_77001_a_1_2_b.zip", "doejo", Some("1042"), true, Some("a_1_2_b.zip")),
            ("doe_jo_late_1042_77001_e.soar", "doe_jo", Some("1042"), true, Some("e.soar")),
            ("Zoë O'Neil_58_assignsubmission_file_", "Zoë O'Neil", Some("58"), false, Some("")),
            ("Jo Doe_58_assignsubmission_file", "Jo Doe", Some("58"), false, Some("")),
            (
                "Jo_58_assignsubmission_file_x_1_2_e.soar",
                "Jo",
                Some("58"),
                false,
                Some("x_1_2_e.soar"),
            ),
            ("doe-s1234567.zip", "doe-s1234567", Some("s1234567"), false, None),
            ("hw_1_1001_alice.soar", "hw_1_1001_alice", None, false, None),
            ("lab_2024_10_bob.soar", "lab_2024_10_bob", None, false, None),
            ("lab2.soar", "lab2", None, false, None),
        ] {
            let ParsedName { student, original: found, .. } = ParsedName::parse(file, false);
            let found = (&*student.name, student.id.as_deref(), student.late, found.as_deref());
            assert_eq!(found, (name, id, late, original), "{file}");
        }
    }
}
