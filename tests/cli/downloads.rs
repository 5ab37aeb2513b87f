//! Downloads from Canvas and Moodle, and the files that go back to them.

use std::{collections::BTreeMap, fs, io::Read};

use crate::{
    class::{assert_same, rows, zip},
    support::Desk,
};

/// An agent earns a point for going east, and two for going west.
const SCENARIO: &str = "title = 'Lab 1'\n\
    [[case]]\nname = 'east'\nboard = '#n@n#'\nturns = 1\nexpect.position = [3, 0]\n\
    [[case]]\nname = 'west'\nboard = '#n@n#'\nturns = 1\npoints = 2\nexpect.position = [1, 0]\n";
const OLD: &str = "sp {go (state <s> ^io.output-link <out>) --> (<out> ^move.direction east)}";
const NEW: &str = "sp {go (state <s> ^io.output-link <out>) --> (<out> ^move.direction west)}";

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn desk_with(files: Files<'_>) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", SCENARIO);
    for (name, contents) in files {
        desk.write(&format!("in/{name}"), contents);
    }
    desk
}

/// These cells of each row of the gradebook.
fn gradebook(desk: &Desk, columns: &[&str]) -> Vec<String> {
    let cells = |row: &BTreeMap<String, String>| {
        columns.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join("|")
    };
    rows(&desk.path("out/gradebook.csv")).iter().map(cells).collect()
}

fn unzipped(desk: &Desk, name: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(fs::File::open(desk.path(name)).unwrap()).unwrap();
    let count = zip.len();
    let file = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().to_owned(), text)
    };
    (0..count).map(file).collect()
}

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
        (&[("first.soar", old), ("final.soar", new)], "final.soar", true),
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
        let path = if is_in_zip { format!("lab&#x2f;{entry}") } else { entry.to_owned() };
        assert!(page.contains(&format!("--agent {path} ")) || entry.contains(' '), "{row:?}");
    }
}

#[test]
fn every_student_has_one_row() {
    let (old, new) = (OLD.as_bytes(), NEW.as_bytes());
    let desk = desk_with(&[
        ("anon_aB3dE_501_eater.soar", b"source rules.soar"),
        ("anon_aB3dE_502_rules.soar", new),
        ("LATE_anon_Ab3De_503_eater.soar", old),
        ("doejo_LATE_1042_text.html", b"<p>sp</p>"),
        ("roeal_1043_link.html", b""),
        ("kimyu_7_12_eater.soar", new),
        ("lab_2024_001_alice.soar", old),
        ("lab_2024_002_bob.soar", new),
        ("Participant_58_assignsubmission_onlinetext/onlinetext.html", b""),
        ("Participant_59_assignsubmission_onlinetext/onlinetext.html", b""),
        ("Participant_59_assignsubmission_file/eater.soar", new),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("text typed into the site");
    assert_eq!(
        gradebook(&desk, &["student", "id", "late", "status", "score"]),
        [
            "anon_Ab3De|Ab3De|true|failed|1",
            "anon_aB3dE|aB3dE|false|failed|2",
            "doejo|1042|true|no-entry|0",
            "kimyu|7|false|failed|2",
            "lab_2024_001_alice||false|failed|1",
            "lab_2024_002_bob||false|failed|2",
            "Participant|58|false|no-entry|0",
            "Participant|59|false|failed|2",
            "roeal|1043|false|no-entry|0",
        ]
    );

    let desk = desk_with(&[("cs_101_1001_al.soar", old), ("cs_101_1002_bo.soar", new)]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("another student's");
    assert_eq!(gradebook(&desk, &["student", "score"]), ["cs_101_1001_al|1", "cs_101_1002_bo|2"]);
    assert!(!desk.path("out/canvas.csv").exists());
}

#[test]
fn a_source_that_misses_its_file_is_explained() {
    let desk = desk_with(&[
        ("a/eater.soar", b"source lib/moves.soar"),
        ("a/moves.soar", NEW.as_bytes()),
        ("b/eater.soar", b"source moves.soar"),
        ("b/moves.soar.txt", NEW.as_bytes()),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["status", "entry"]), ["did-not-load|eater.soar"; 2]);
    let notes = gradebook(&desk, &["note"]);
    let note = notes[0].replace('\\', "/");
    assert!(note.contains("lib/moves.soar") && note.contains("has it as moves.soar"), "{note}");
    assert!(notes[1].contains("has moves.soar.txt: rename that to moves.soar"), "{notes:?}");
    desk.eaters("test s.toml --agent in/b", &[]).exits(1).prints("rename that to moves.soar");

    // A full path works on its author's machine, and so it does here.
    desk.write("in/a/eater.soar", "source C:/Users/jo/moves.soar");
    desk.eaters("test s.toml --case west --agent in/a", &[]).exits(0);
}

#[test]
fn an_impossible_name_that_the_agent_does_not_need_costs_nothing() {
    let long = format!("{}.txt", "x".repeat(300));
    let files =
        [("a.soar", NEW.as_bytes()), (&long, b""), ("aux.txt", b""), ("why?", b""), ("\0", b"")];
    let desk = desk_with(&[("a.zip", &zip(&files))]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["score"]), ["2"]);
}

#[test]
fn canvas_gets_a_gradebook_and_pages_named_for_uploads() {
    let desk = desk_with(&[
        ("núñezzoë_LATE_1042_77001_eater.soar", OLD.as_bytes()),
        ("núñezzoë_LATE_1042_77009_eater-1.soar", NEW.as_bytes()),
        ("roeal_1043_link.html", b""),
        ("anon_aB3dE_501_eater.soar", OLD.as_bytes()),
        ("stray.soar", OLD.as_bytes()),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).prints("canvas.csv").says("anonymous");
    assert_eq!(
        desk.read("out/canvas.csv"),
        "\u{FEFF}Student,ID,SIS User ID,SIS Login ID,Section,Lab 1\n    Points Possible,,,,,3\n\
         núñezzoë,1042,,,,2\nroeal,1043,,,,0\n"
    );
    assert!(desk.read("out/gradebook.csv").starts_with("\u{FEFF}student,"));
    let pages = unzipped(&desk, "out/canvas-feedback.zip");
    let names = ["anon_aB3dE_501_feedback.html", "núñezzoë_1042_77009_feedback.html"];
    assert!(pages.keys().eq(names), "{:?}", pages.keys());
    assert_eq!(pages[names[1]], desk.read("out/students/núñezzoë-1042.html"));
}

#[test]
fn moodles_worksheet_is_filled_in_to_its_own_maximum() {
    let desk = desk_with(&[
        ("Zoë O'Neil_58_assignsubmission_file/eater.soar", NEW.as_bytes()),
        ("Al Roe_59_assignsubmission_file_eater.soar", OLD.as_bytes()),
    ]);
    let sheet = |zoe: &str, al: &str| {
        format!(
            "\u{FEFF}Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
             Participant 59,Al Roe,{al},30.00,-,\"Late, but fine\"\n\
             Participant 5,No Show,7.00,30.00,-,\nParticipant 58,Zoë O'Neil,{zoe},30.00,-,\n"
        )
    };
    desk.write("w.csv", sheet("", "1.00").replace('\n', "\r\n"));
    desk.eaters("grade s.toml in --out out --worksheet w.csv", &[]).exits(0).prints("moodle.csv");
    assert_eq!(desk.read("out/moodle.csv"), sheet("20", "10"));
    let names = ["Al Roe_59", "Zoë O'Neil_58"]
        .map(|student| format!("{student}_assignsubmission_file_feedback.html"));
    assert!(unzipped(&desk, "out/moodle-feedback.zip").keys().eq(&names));

    // A group's number has nothing to do with a participant's.
    let groups = "Identifier;Group;Grade;Maximum Grade\nParticipant 58;Al_Roe;;1,50\n\
                  Participant 7;Al_Roe;;1,50\nParticipant 59;Others;;1,50\n";
    desk.write("w.csv", groups)
        .eaters("merge out --out out --worksheet w.csv", &[])
        .exits(0)
        .says("Zoë");
    let grades: Vec<_> =
        rows(&desk.path("out/moodle.csv")).iter().map(|row| row["Grade"].clone()).collect();
    assert_eq!(grades, ["0,5", "0,5", ""]);

    for (sheet, cause) in [
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,10\n", "none of the graded students"),
        ("Identifier,Grade,Scale\n", "no column `Maximum Grade`"),
        ("Identifier,Grade,Maximum Grade\nParticipant 58,,ten\n", "line 2"),
    ] {
        desk.write("w.csv", sheet)
            .eaters("merge out --out out --worksheet w.csv", &[])
            .exits(2)
            .says(cause);
        assert!(!desk.path("out/moodle.csv").exists());
    }
}

#[test]
fn a_later_upload_with_no_agent_replaces_nothing_and_is_mentioned() {
    let desk = desk_with(&[
        ("ada_101_5001_eater.soar", NEW.as_bytes()),
        ("ada_101_5002_notes.soar", b"# It was fun.\r\n"),
        ("ben_102_5003_eater.soar", OLD.as_bytes()),
        ("ben_102_5004_eater.7z", NEW.as_bytes()),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("the later eater.7z");
    assert_eq!(gradebook(&desk, &["student", "score"]), ["ada|2", "ben|1"]);
}

#[test]
fn a_class_of_files_and_zips_with_one_prefix_is_not_one_student() {
    let desk = desk_with(&[
        ("eaters_2024_101_ada.soar", NEW.as_bytes()),
        ("eaters_2024_102_ben.soar", OLD.as_bytes()),
        ("eaters_2024_103_cy.zip", &zip(&[("eater.soar", NEW.as_bytes())])),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["score"]), ["2", "1", "2"]);
}

const MAIN: &[u8] = b"source lib/rules.soar";

/// Writes each student's uploads, as Canvas names them. `LATE_` may come before a name.
fn desk_with_students(students: &[Files<'_>]) -> Desk {
    let desk = desk_with(&[]);
    for (uploads, user) in students.iter().zip(1000..) {
        for ((name, contents), upload) in uploads.iter().zip(5001..) {
            let (late, name) =
                name.strip_prefix("LATE_").map_or(("", *name), |name| ("LATE_", name));
            desk.write(&format!("in/s{user}_{late}{user}_{upload}_{name}"), contents);
        }
    }
    desk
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
    ]);
    desk.write("in/s1003_1003_6000_eater_fixed.soar", new);
    desk.eaters("grade s.toml in --out out --entry eater.soar", &[])
        .exits(0)
        .says("the later spare.soar is not graded");
    let entries = ["final.soar|2", "eater.soar|2", "|0", "eater_fixed.soar|2", "eater.soar|2"];
    assert_eq!(gradebook(&desk, &["entry", "score"]), entries);

    // No note outlasts its reason.
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    desk.eaters("grade s.toml in --out fresh", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("fresh"));
}

#[test]
fn a_student_whose_name_changes_keeps_one_row() {
    let desk = desk_with(&[("smithjane_1005_5009_eater.soar", OLD.as_bytes())]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    desk.write("in/jonesjane_1005_5010_eater-1.soar", NEW)
        .write("in/jonesjane_1006_5011_eater.soar", OLD)
        .write("in/al_2024_101_lab.soar", OLD)
        .write("in/bo_2024_102_lab.soar", NEW)
        .write("in/Zoë A_7_assignsubmission_file/e.soar", NEW)
        .write("in/Zoë B_7_assignsubmission_file/e.soar", NEW);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(
        gradebook(&desk, &["student", "id", "score"]),
        [
            "al_2024_101_lab||1",
            "bo_2024_102_lab||2",
            "jonesjane|1005|2",
            "jonesjane|1006|1",
            "Zoë B|7|2"
        ]
    );
}

#[test]
fn a_group_gets_its_own_grade_or_none() {
    let long = "Artificial Intelligence, Spring Term, Second Project, Group";
    let groups = [
        ("Team C++", Some("Team C++_1"), "2"),
        ("Team C#", None, ""),
        (&format!("{long} 1"), Some(&format!("{long} 1_2")), "2"),
        (&format!("{long} 2"), None, ""),
        ("R&D: Équipe A*", Some("Ramp;D E\u{301}quipe A__3"), "2"),
        (".NET", Some(".NET_4"), "2"),
        ("Default group", Some("Default group"), "2"),
        ("Old", Some("Old-Member 7_7"), "2"),
        ("Team", None, ""),
        ("Team-2", Some("Team-2_8"), "2"),
        ("A/B", Some("AB_20"), ""),
        ("AB", None, ""),
    ];
    let desk = desk_with(&[]);
    let mut sheet = "Identifier,Full name,Group,Grade,Maximum grade\n".to_owned();
    for (number, (group, folder, _)) in groups.iter().enumerate() {
        sheet += &format!("Participant {number},Member {number},\"{group}\",,3\n");
        if let Some(folder) = folder {
            desk.write(&format!("in/{folder}_assignsubmission_file/e.soar"), NEW);
        }
    }
    desk.write("w.csv", sheet)
        .eaters("grade s.toml in --out out --worksheet w.csv", &[])
        .exits(2)
        .says(
            "`AB_20_assignsubmission_file` could be the work of the group `A/B` or the group `AB`",
        );
    let grades = rows(&desk.path("out/moodle.csv")).into_iter().map(|row| row["Grade"].clone());
    assert_eq!(grades.collect::<Vec<_>>(), groups.map(|(.., grade)| grade));

    // In another assignment's worksheet, participant 1 is not group 1.
    desk.write("w.csv", "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Ann Lee,,3\n")
        .eaters("merge out --out out --worksheet w.csv", &[])
        .exits(2)
        .says("none of the graded students");
}

#[test]
fn a_page_names_the_file_as_its_student_has_it() {
    let old = OLD.as_bytes();
    let desk = desk_with_students(&[
        &[("lab4.zip", &zip(&[("lab4/eater.soar", old)])), ("README.txt", b"Hello.")],
        &[("lab4.zip", &zip(&[("lab4/src/eater.soar", old), ("lab4/s.toml", b"")]))],
        &[("smith-lab-3.soar", old)],
        &[("eater-2.soar", old)],
        &[("-x.soar", old)],
        &[("eater.soar", b"sp {")],
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    let page = |user| desk.read(&format!("out/students/s{user}.html")).replace("&#x2f;", "/");
    let paths =
        ["lab4/eater.soar", "src/eater.soar", "smith-lab-3.soar", "eater.soar", "./-x.soar"];
    for (path, user) in paths.iter().zip(1000..) {
        assert!(page(user).contains(&format!("--agent {path} ")), "{path}");
    }
    assert!(page(1003).contains("Loaded eater.soar, which Canvas calls eater-2.soar."));
    assert!(page(1005).contains("Tried to load eater.soar") && !page(1005).contains("Loaded"));
}

#[test]
fn whatever_a_student_supplies_is_cut_short() {
    let word = "x".repeat(200_000);
    let name = "n".repeat(200);
    let desk = desk_with(&[]);
    let agents = [
        format!("{word} and more"),
        format!(
            "sp {{{word} (state <s> ^io.output-link <out>) --> (<out> ^{word}.{word} |{word}|)}}"
        ),
        format!("sp {{a (state <s> ^io.input-link.{word} 1) --> (write |{word}|)}}"),
    ];
    for (agent, user) in agents.iter().zip(1000..) {
        desk.write(&format!("in/{name}_{user}_5001_e.soar"), agent);
    }
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    desk.eaters("tournament in --games 1 --turns 2 --out league", &[]).exits(0);
    desk.write("a.soar", &agents[1])
        .eaters("test s.toml --agent a.soar --gradescope g.json --junit j.xml", &[])
        .exits(1);
    let tables = ["out/gradebook.csv", "out/canvas.csv", "league/leaderboard.csv"];
    for row in tables.iter().flat_map(|table| rows(&desk.path(table))) {
        assert!(row.values().all(|cell| cell.chars().count() <= 1_000));
    }
    let pages = gradebook(&desk, &["page"]).into_iter().map(|page| format!("out/{page}"));
    let others =
        ["out/class.html", "out/gradebook.json", "league/leaderboard.html", "g.json", "j.xml"];
    for file in pages.chain(others.map(str::to_owned)) {
        assert!(!desk.read(&file).contains(&word[..10_001]), "{file}");
    }
    assert!(!desk.read("out/canvas.csv").contains(&name[..121]));
    assert!(unzipped(&desk, "out/canvas-feedback.zip").keys().all(|file| file.len() < 160));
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
    assert!(!ran.stderr.contains("earlier test.soar") && !ran.stderr.contains("east"), "{ran:?}");
    assert_eq!(
        gradebook(&desk, &["status", "score"]),
        ["ambiguous|0", "failed|2", "failed|2", "failed|2"]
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
