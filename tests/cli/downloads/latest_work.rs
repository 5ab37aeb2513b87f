//! Which of a student's uploads are graded.

use super::{Files, NEW, OLD, SCENARIO, desk_with, desk_with_students, gradebook, unzipped};
use crate::class::{assert_same, rows, zip};

const MAIN: &[u8] = b"source lib/rules.soar";

#[test]
fn the_latest_upload_is_graded_under_the_students_own_name() {
    let (old, new, main) = (OLD.as_bytes(), NEW.as_bytes(), &b"source rules.soar"[..]);
    let (old_zip, new_zip) = (zip(&[("lab/eater.soar", old)]), zip(&[("lab/eater.soar", new)]));
    let project = zip(&[("eater.soar", main), ("rules.soar", old)]);
    let uuid = "eater-0f8fad5b-d9cb-469f-a165-70867728950e.soar";
    let students: [(Files<'_>, &str, bool); 15] = [
        (&[("eater-1.soar", new)], "eater.soar", false),
        (&[("lab-2.soar", new)], "lab-2.soar", false),
        (&[("eater.soar", old), ("eater-1.soar", new)], "eater.soar", true),
        (&[("eater.soar", old), ("eater.soar", new)], "eater.soar", true),
        (&[("eater-7.soar", old), (uuid, new)], "eater.soar", true),
        (&[("eater.soar", old), ("eater_v2.soar", new)], "eater_v2.soar", true),
        (&[("eater.soar", old), ("lab.zip", &new_zip)], "eater.soar", true),
        (&[("lab.zip", &old_zip), ("eater.soar", new)], "eater.soar", true),
        (&[("lab.zip", &old_zip), ("lab-1.zip", &new_zip)], "eater.soar", true),
        (&[("cut.zip", b"PK"), ("eater.soar", new)], "eater.soar", true),
        (&[("eater.soar", main), ("rules.soar", old), ("rules-1.soar", new)], "eater.soar", true),
        (&[("eater.soar", main), ("rules.soar", old), ("eater-1.soar", new)], "eater.soar", true),
        (&[("lab.zip", &project), ("rules.soar", new)], "eater.soar", true),
        (&[("e.soar", b"source a-1.soar"), ("a-1.soar", new), ("a.pdf", b"")], "e.soar", false),
        (&[("eater.soar", new), ("shots.zip", &zip(&[("a.txt", b"")]))], "eater.soar", false),
    ];
    let desk = desk_with(&[
        ("Zed_9_assignsubmission_file/eater.soar", old),
        ("Zed_9_assignsubmission_file/eater (1).soar", new),
    ]);
    for ((uploads, ..), user) in students.iter().zip(100..) {
        // The later upload's number is longer, and so comes first as text.
        for ((name, contents), upload) in uploads.iter().zip(999..) {
            desk.write(&format!("in/s{user}_{user}_{upload}_{name}"), contents);
        }
    }
    desk.eaters("grade s.toml in --out out", &[])
        .exits(0)
        .says("eater-1.soar replaces the earlier");
    let expected =
        students.iter().map(|student| (student.1, student.2)).chain([("eater (1).soar", true)]);
    let rows = rows(&desk.path("out/gradebook.csv"));
    assert_eq!(rows.len(), students.len() + 1);
    for (row, (entry, is_told)) in rows.iter().zip(expected) {
        assert_eq!((&*row["score"], &*row["entry"]), ("2", entry), "{row:?}");
        let page = desk.read(&format!("out/{}", row["page"]));
        assert_eq!(
            [&row["note"], &page].map(|text| text.contains("the earlier ")),
            [is_told; 2],
            "{row:?}"
        );
        let is_in_zip =
            row["submission"].ends_with("lab.zip") || row["submission"].ends_with("lab-1.zip");
        let path = if is_in_zip { format!("lab/{entry}") } else { entry.to_owned() };
        assert!(page.contains(&format!("--agent {path} ")) || entry.contains(' '), "{row:?}");
    }
}

#[test]
fn a_later_upload_with_no_agent_replaces_nothing() {
    let new = NEW.as_bytes();
    let desk = desk_with_students(&[
        &[("eater.soar", new), ("notes.soar", b"# It was fun.\r\n")],
        &[("eater.soar", new), ("eater.txt", b"It goes west.")],
        &[("eater.soar", new), ("eater.txt", new)],
        &[("first.7z", b"7z"), ("eater.soar", new)],
        &[("lab.zip", &zip(&[("eater.soar", new), ("backup.rar", b"Rar!")]))],
        &[("eater.soar", new), ("eater.zip", &zip(&[("a.png", b"")]))],
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("the later eater.zip is no .soar");
    assert_eq!(gradebook(&desk, &["score"]), ["2"; 6]);
}

#[test]
fn no_earlier_work_is_graded_in_place_of_an_upload_that_cannot_be_opened() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let whole = zip(&[("eater.soar", new)]);
    let too_deep = zip(&[("b.zip", &zip(&[("c.zip", &whole)]))]);
    let mut locked = whole.clone();
    let directory = locked.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    // This bit of a file's flags says that it has a password.
    locked[directory + 8] |= 1;
    let students: [(Files<'_>, &str); 14] = [
        (&[("eater.soar", old), ("eater.7z", b"7z")], "eater.7z"),
        (&[("eater.soar", old), ("LATE_Lab 4.RAR", b"Rar!")], "Lab 4.RAR"),
        (&[("eater.soar", old), ("work.tar.gz", b"")], "work.tar.gz"),
        (&[("eater.soar", old), ("work.7z.001", b"7z")], "work.7z.001"),
        (&[("eater.soar", old), ("lab.zip", &whole[..whole.len() / 2])], "cut short"),
        (&[("eater.soar", old), ("lab.zip", &locked)], "password"),
        (&[("eater.soar", old), ("lab.zip", &zip(&[("a.tgz", b"")]))], "a.tgz"),
        (&[("eater.soar", old), ("a.zip", &too_deep)], "c.zip"),
        (&[("eater.soar", old), ("eater.txt", new)], "eater.txt"),
        (&[("eater.soar", old), ("eater.soar.rtf", br"{\rtf1}")], "eater.soar.rtf"),
        (&[("rules.soar", old), ("fix.7z", b"7z"), ("eater.soar", MAIN)], "fix.7z"),
        (&[("lib.7z", b"7z"), ("eater.soar", MAIN)], "lib.7z"),
        (&[("lab.7z", b"7z")], "lab.7z"),
        (&[("lab.zip", &locked)], "password"),
    ];
    let desk = desk_with_students(&students.map(|(uploads, _)| uploads));
    desk.write("in/Yu_8_assignsubmission_file/eater.soar", old)
        .write("in/Yu_8_assignsubmission_file/lab.7z", "7z")
        .write("w.csv", "Identifier,Grade,Maximum grade\nParticipant 8,,10\n");
    let reasons: Vec<_> = students.iter().map(|&(_, reason)| reason).chain(["lab.7z"]).collect();
    for flags in [&[][..], &["--entry", "eater.soar"]] {
        desk.eaters("grade s.toml in --out out --worksheet w.csv", flags).exits(0);
        let rows = gradebook(&desk, &["status", "note"]);
        assert_eq!(rows.len(), reasons.len());
        for (row, reason) in rows.iter().zip(&reasons) {
            assert!(row.starts_with("ambiguous|") && row.contains(reason), "{row}");
        }
        assert!(!desk.path("out/canvas.csv").exists());
        assert!(desk.read("out/moodle.csv").ends_with("Participant 8,,10\n"));
    }
}

#[test]
fn another_agent_replaces_the_first_only_if_it_is_known_to_be_a_second_try() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let (old_zip, new_zip) = (zip(&[("main.soar", old)]), zip(&[("run.soar", new)]));
    let students: [(Files<'_>, &str); 8] = [
        (&[("eater.soar", old), ("LATE_mine.soar", new)], "failed|2"),
        (&[("eater.soar", old), ("eater_fixed.soar", new)], "failed|2"),
        (&[("lab.zip", &old_zip), ("lab-1.zip", &new_zip)], "failed|2"),
        (&[("eater.soar", new), ("copy.soar", new)], "failed|2"),
        (&[("eater.soar", new), ("opponent.soar", old)], "ambiguous|0"),
        (&[("eater.soar", new), ("eater_old.soar", old)], "ambiguous|0"),
        (&[("eater.soar", new), ("others.zip", &old_zip)], "ambiguous|0"),
        (&[("a.soar", old), ("LATE_b.soar", old), ("LATE_c.soar", new)], "ambiguous|0"),
    ];
    let desk = desk_with_students(&students.map(|(uploads, _)| uploads));
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("eater.soar or opponent.soar");
    assert_eq!(gradebook(&desk, &["status", "score"]), students.map(|(_, row)| row));
}

#[test]
fn zips_and_loose_files_keep_their_helpers_in_either_order() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let project = zip(&[("lab/eater.soar", MAIN), ("lab/lib/rules.soar", old)]);
    let twins = b"source a/rules.soar\nsource b/rules.soar";
    let twins = zip(&[
        ("e.soar", twins),
        ("a/rules.soar", b"sp {a (state <s> ^type state) --> (<s> ^a b)}"),
        ("b/rules.soar", old),
    ]);
    let desk = desk_with_students(&[
        &[("eater.soar", MAIN), ("rules.soar", old), ("fix.zip", &zip(&[("rules.soar", new)]))],
        &[("lib.zip", &zip(&[("lib/rules.soar", new)])), ("eater.soar", MAIN)],
        &[("rules.soar", new), ("lab.zip", &zip(&[("eater.soar", MAIN)]))],
        &[("lab.zip", &project), ("fix.zip", &zip(&[("fix/RULES.soar", new)]))],
        &[("lab.zip", &twins), ("fix.zip", &zip(&[("b/rules.soar", new)]))],
        &[("eater.soar", "source ../règles.soar".as_bytes()), ("re\u{300}gles-2.soar", new)],
        &[("lab.zip", &zip(&[("lab/e.soar", b"source ../lab/r.soar"), ("lab/r.soar", new)]))],
    ]);
    desk.write("in/Zed_9_assignsubmission_file/eater.soar", "source {lib/jo's.soar}")
        .write("in/Zed_9_assignsubmission_file/jos.soar", new);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["score"]), ["2"; 8], "{:#?}", gradebook(&desk, &["note"]));
}

#[test]
fn what_is_unclear_is_ambiguous_and_goes_to_no_site() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let twins = b"source a/rules.soar\nsource b/rules.soar";
    let twins = zip(&[("e.soar", twins), ("a/rules.soar", b""), ("b/rules.soar", old)]);
    let desk = desk_with_students(&[
        &[("lab.zip", &twins), ("rules.soar", new)],
        &[("eater.soar", old), ("lab.zip", b"PK")],
        &[("eater.soar", MAIN), ("rules.soar", old), ("rules_fixed.soar", new)],
        &[("eater.soar", new)],
    ]);
    desk.write(
        "in/Yu_8_assignsubmission_file/lab.zip",
        zip(&[("eater.soar", MAIN), ("lib/rules.soar", old)]),
    )
    .write("in/Yu_8_assignsubmission_file/rules.soar", new)
    .write("w.csv", "Identifier,Grade,Maximum grade\nParticipant 8,,10\n");
    desk.eaters("grade s.toml in --out out --worksheet w.csv", &[])
        .exits(0)
        .says("4 ambiguous submissions")
        .prints("Graded 1, with a mean of 2.0");
    let reasons = [
        "a/rules.soar or b/rules.soar",
        "an upload that cannot be used (lab.zip",
        "eater.soar or rules_fixed.soar",
        "",
        "lib/rules.soar in lab.zip or rules.soar",
    ];
    for (row, reason) in rows(&desk.path("out/gradebook.csv")).iter().zip(reasons) {
        assert_eq!(row["status"] == "ambiguous", !reason.is_empty(), "{row:?}");
        assert!(row["note"].contains(reason), "{row:?}");
    }
    assert!(desk.read("out/canvas.csv").ends_with("Points Possible,,,,,3\ns1003,1003,,,,2\n"));
    assert_eq!(unzipped(&desk, "out/canvas-feedback.zip").len(), 1);
    assert!(desk.read("out/moodle.csv").ends_with("Participant 8,,10\n"));
    assert!(!desk.path("out/moodle-feedback.zip").exists());
    let page = desk.read("out/students/yu-8.html");
    assert!(page.contains("Not graded yet") && !page.contains("class=\"total"), "{page}");
}

#[test]
fn work_is_late_only_if_what_was_graded_is() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let desk = desk_with_students(&[
        &[("eater.soar", new), ("LATE_report.pdf", b""), ("LATE_answers.txt", b"sp")],
        &[("eater.soar", new), ("LATE_eater-1.soar", new)],
        &[("eater.soar", old), ("LATE_eater-1.soar", new)],
        &[("eater.soar", MAIN), ("rules.soar", old), ("LATE_rules-1.soar", new)],
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["score", "late"]), ["2|false", "2|false", "2|true", "2|true"]);
    for row in rows(&desk.path("out/gradebook.csv")) {
        let page = desk.read(&format!("out/{}", row["page"]));
        assert_eq!(page.contains("was sent late"), row["late"] == "true");
        assert_eq!(page.contains("was on time"), row["late"] == "false");
        assert!(!page.contains("an earlier upload"), "{row:?}");
    }
}

#[test]
fn an_entry_that_is_asked_for_gives_way_to_a_second_try_but_not_to_a_spare() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let desk = desk_with_students(&[
        &[("eater.soar", old), ("LATE_final.soar", new)],
        &[("eater.soar", new), ("spare.soar", old)],
        &[("eater.soar", new), ("eater_old.soar", old)],
        &[("eater.soar", old)],
        &[("first.soar", old), ("eater.soar", new)],
        &[("eater.soar", old), ("eater_fixed.soar", new)],
        &[("eater.soar", old)],
    ]);
    // Somebody else's upload has come between, so this may or may not be another visit.
    desk.write("in/s1003_1003_6000_eater_fixed.soar", new)
        .write("in/s1006_1006_5003_mine.soar", new);
    desk.eaters("grade s.toml in --out out --entry eater.soar", &[])
        .exits(0)
        .says("the later spare.soar is not graded");
    let entries = [
        "final.soar|2",
        "eater.soar|2",
        "|0",
        "eater_fixed.soar|2",
        "eater.soar|2",
        "eater_fixed.soar|2",
        "|0",
    ];
    assert_eq!(gradebook(&desk, &["entry", "score"]), entries);

    // No note outlasts its reason.
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    desk.eaters("grade s.toml in --out fresh", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("fresh"));
}

#[test]
fn a_helper_under_another_name_is_not_graded_as_the_agent() {
    let new = NEW.as_bytes();
    let desk = desk_with_students(&[
        &[("eater.soar", b"source helpers.soar"), ("moves.soar", new)],
        &[("eater.soar", b"source {my rules.soar}"), ("my+rules.soar", new)],
        &[
            ("test.soar", b"echo 1"),
            ("e.soar", b"echo 2"),
            ("test-1.soar", b"echo 3"),
            ("e-1.soar", new),
        ],
    ]);
    desk.write("in/Zed_9_assignsubmission_file/eater (9).soar", OLD)
        .write("in/Zed_9_assignsubmission_file/eater (10).soar", NEW);
    let ran =
        desk.eaters("grade s.toml in --out out", &[]).exits(0).says("is the helpers.soar that");
    assert!(ran.stderr.contains("could be test-1.soar or e-1.soar"), "{ran:?}");
    assert_eq!(
        gradebook(&desk, &["status", "score"]),
        ["ambiguous|0", "failed|2", "ambiguous|0", "failed|2"]
    );
}

#[test]
fn what_was_handed_out_is_not_taken_for_the_students_agent() {
    let fixture = "sp {fixture (state <s> ^superstate nil) --> (<s> ^tested yes)}\n";
    let starter = format!("{OLD}\n");
    let on_windows = starter.replace('\n', "\r\n");
    let folder = |name: &str, text: &str| {
        let given =
            [("lab/starter.soar", on_windows.as_bytes()), ("lab/f.soar", fixture.as_bytes())];
        let files = given.into_iter().filter(|(given, _)| *given != name);
        zip(&Vec::from_iter(files.chain([(name, text.as_bytes())])))
    };
    let desk = desk_with_students(&[
        &[("lab.zip", &folder("lab/eater.soar", NEW))],
        &[("lab.zip", &folder("lab/mine/eater.soar", NEW))],
        &[("lab.zip", &folder("lab/starter.soar", NEW))],
        &[("lab.zip", &folder("lab/README.md", ""))],
        &[("eater.soar", NEW.as_bytes()), ("starter.soar", starter.as_bytes())],
    ]);
    desk.write("s.toml", format!("{SCENARIO}source = ['f.soar']\n"))
        .write("f.soar", fixture)
        .write("starter.soar", &starter);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(
        gradebook(&desk, &["entry", "score"]),
        ["eater.soar|2", "mine/eater.soar|2", "starter.soar|2", "starter.soar|1", "eater.soar|2"]
    );
    desk.eaters("test s.toml --case west --agent in/s1001_1001_5001_lab.zip", &[]).exits(0);

    // Where the scenario is the student's own copy, the starter beside it is their work.
    desk.write("home/s.toml", SCENARIO)
        .write("home/starter.soar", NEW)
        .write("home/old/a.soar", OLD);
    desk.eaters("test home/s.toml --case west --agent home", &[]).exits(0);
}
