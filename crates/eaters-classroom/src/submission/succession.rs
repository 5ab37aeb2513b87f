//! Whether a later agent under another name replaces an earlier one.
//!
//! Canvas tells the order of a student's uploads, but not which of them were sent together. So the
//! order alone does not tell a second try from a spare agent that came along with the first.

use std::{collections::HashSet, path::Path, sync::LazyLock};

use regex_lite::Regex;

use super::{
    history::{History, SentFile},
    names::loose_name,
    paths::stem,
};

/// A name, and then a word or a version by which its author marks it as the newer.
static REVISED: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        "fix|fixed|final|new|latest|updated?|revised|corrected|resubmit(?:ted)?|resubmission";
    Regex::new(&format!(r"^(.+?)[-_ .]*(?:{words}|v(?:ersion)?[-_ ]?(\d{{1,4}}))$"))
        .expect("the pattern is tested")
});

/// Whether the entry file `later` is known to have been sent in place of `earlier`.
pub(super) fn is_second_try(later: &SentFile, earlier: &SentFile) -> bool {
    let [upload, earlier_upload] = [later, earlier].map(|file| &file.sent.upload);
    // No one visit to Canvas is both on time and late, and each visit replaces the one before.
    let is_another_visit = upload.is_late && !earlier_upload.is_late;
    let is_same_zip = later.sent.is_packed
        && earlier.sent.is_packed
        && is_revision(upload.name_as_path(), earlier_upload.name_as_path());
    later.time() > earlier.time()
        && (is_another_visit || is_same_zip || is_revision(&later.path, &earlier.path))
}

/// Whether the entry file `later` is known to have come along with `wanted`, as another agent.
pub(super) fn is_spare(history: &History, later: &SentFile, wanted: &SentFile) -> bool {
    let [upload, wanted_upload] = [later, wanted].map(|file| &file.sent.upload);
    // Canvas numbers the uploads of a whole school, so an unbroken run of numbers is one visit's.
    let numbers: HashSet<_> = history.uploads.iter().map(|sent| sent.upload.number).collect();
    let is_unbroken = (wanted_upload.number..upload.number).all(|number| numbers.contains(&number));
    is_unbroken
        && upload.is_late == wanted_upload.is_late
        && !is_second_try(later, wanted)
        && !stem(&later.path).contains(&stem(&wanted.path))
}

/// Whether a name is `earlier` again, or marks its file as newer: `eater_fixed.soar` after
/// `eater.soar`, or `lab_v3.zip` after `lab_v2.zip`.
fn is_revision(later: &Path, earlier: &Path) -> bool {
    let [later, earlier] = [later, earlier].map(|path| {
        let name = loose_name(path);
        name.strip_suffix(".zip").map_or(name.clone(), str::to_owned)
    });
    if later == earlier {
        return true;
    }
    let Some((name, version)) = marked(&later) else { return false };
    let (earlier_name, earlier_version) = match marked(&earlier) {
        Some((earlier_name, Some(version))) => (earlier_name, version),
        // Nothing says which of `eater_final` and `eater_fixed` is the newer.
        _ => (earlier.as_str(), 1),
    };
    name == earlier_name && version.is_none_or(|version| version > earlier_version)
}

/// A name without its mark, and the version if that is the mark.
fn marked(name: &str) -> Option<(&str, Option<u32>)> {
    let parts = REVISED.captures(name)?;
    Some((parts.get(1)?.as_str(), parts.get(2).and_then(|number| number.as_str().parse().ok())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_says_so_is_a_revision() {
        for (later, earlier, expected) in [
            ("eater.soar.txt", "Eater.soar", true),
            ("lab-1.zip", "lab.zip", true),
            ("eaterFixed.soar", "eater.soar", true),
            ("eater v2.soar", "eater.soar", true),
            ("lab_v10.zip", "lab_v9.zip", true),
            ("eater_final.soar", "eater_v2.soar", true),
            ("eater_final_v2.soar", "eater_final.soar", true),
            ("eater_v1.soar", "eater.soar", false),
            ("eater_v2.soar", "eater_v3.soar", false),
            ("eater_fixed.soar", "eater_final.soar", false),
            ("eater.soar", "eater_fixed.soar", false),
            ("eater.old.soar", "eater.soar", false),
            ("eater2.soar", "eater.soar", false),
            ("tank_fixed.soar", "eater.soar", false),
            ("final.soar", "first.soar", false),
        ] {
            assert_eq!(
                is_revision(later.as_ref(), earlier.as_ref()),
                expected,
                "{later}, {earlier}"
            );
        }
    }
}
