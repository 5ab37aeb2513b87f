//! The files that go back to Canvas and Moodle.

use super::{NEW, OLD, desk_with, unzipped};
use crate::class::rows;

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
