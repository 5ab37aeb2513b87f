//! Downloads from Canvas and Moodle: whose each file is, and what their page says of it.

mod latest_work;
mod site_files;

use std::{collections::BTreeMap, fs, io::Read};

use crate::{
    class::{rows, zip},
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
fn a_class_of_files_and_zips_with_one_prefix_is_not_one_student() {
    let desk = desk_with(&[
        ("eaters_2024_101_ada.soar", NEW.as_bytes()),
        ("eaters_2024_102_ben.soar", OLD.as_bytes()),
        ("eaters_2024_103_cy.zip", &zip(&[("eater.soar", NEW.as_bytes())])),
    ]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(gradebook(&desk, &["score"]), ["2", "1", "2"]);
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
    let page = |user| desk.read(&format!("out/students/s{user}.html"));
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
