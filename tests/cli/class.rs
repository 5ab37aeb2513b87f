//! A generated class, for the tests and the benchmark of grading.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use zip::{ZipWriter, write::SimpleFileOptions};

/// 20 games of 200 turns.
pub(crate) const SCENARIO: &str = r#"
title = "Foraging"

[[case]]
name = "forages"
turns = 200
seeds = 10
points = 5
expect = { min_mean_score = 550, never_stalls = true }

[[case]]
name = "minds the walls"
turns = 200
seeds = 5
points = 2
expect = { max_wall_bumps = 0 }

[[case]]
name = "the secret case"
hidden = true
turns = 200
seeds = 5
points = 3
expect = { min_mean_score = 550 }
"#;

/// How many ways of being broken there are.
pub(crate) const FAULTS: usize = 14;

pub(crate) const GOOD: &str = include_str!("../../examples/agents/wanderer.soar");
const STEPS: &str = include_str!("../agents/steps.soar");
pub(crate) const HANG: &str = "sp {nap (state <s> ^superstate nil) --> (wait 100000000)}";
pub(crate) const GLUTTON: &str = include_str!("../agents/glutton.soar");

/// A student, and the row that the gradebook must have.
pub(crate) struct Pupil {
    pub(crate) id: String,
    pub(crate) status: &'static str,
    pub(crate) score: &'static str,
    /// Something that the student's page must say.
    pub(crate) told: &'static str,
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A zip whose directory says that its one file has 3 GB.
fn bomb() -> Vec<u8> {
    let mut zip = zip(&[("eater.soar", &[b'#'; 1000])]);
    let entry = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    zip
}

/// One of the agents in `tests/agents` as a single file.
pub(crate) fn whole(agent: &str) -> String {
    agent.replace("source steps.soar", STEPS)
}

fn write(path: PathBuf, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn canvas(folder: &Path, n: usize, upload: usize, file: &str) -> PathBuf {
    folder.join(format!("pupil{n:04}_{}_{}_{file}", 70_000 + n, 900_000 + 2 * n + upload))
}

/// Writes a working submission, packed in one of the ways that students pack them.
pub(crate) fn working(folder: &Path, n: usize) -> Pupil {
    let id = (70_000 + n).to_string();
    let agent = format!("# By pupil {n}.\n{GOOD}");
    let moodle = folder.join(format!("Pupil Zoë {n:04}_{id}_assignsubmission_file_"));
    let mac = [("lab/eater.soar", agent.as_bytes()), ("__MACOSX/lab/._eater.soar", b"\0\x05")];
    match n % 7 {
        0 => write(canvas(folder, n, 0, "eater.soar"), agent),
        1 => write(canvas(folder, n, 0, "lab.zip"), zip(&mac)),
        2 => {
            write(moodle.join("my eater.soar"), format!("\u{FEFF}{}", agent.replace('\n', "\r\n")))
        }
        3 => write(moodle.join("lab.ZIP"), zip(&mac)),
        4 => {
            write(canvas(folder, n, 0, "main-1.soar"), "source rules.soar");
            write(canvas(folder, n, 1, "rules-1.soar"), agent);
        }
        5 => {
            let project = folder.join(format!("pupil{n:04}-{id}/wrapper"));
            write(project.join("eater.vsa"), "5");
            write(project.join("eater.soar"), "pushd eater\nsource eater_source.soar\npopd\n");
            write(project.join("eater/eater_source.soar"), "source elaborations.soar");
            write(project.join("eater/elaborations.soar"), agent);
            write(project.join(".DS_Store"), "\0");
        }
        _ => write(folder.join(format!("pupil{n:04}_{id}.SOAR")), agent),
    }
    Pupil { id, status: "passed", score: "10", told: "forages" }
}

/// Writes a submission with one of the [`FAULTS`].
pub(crate) fn broken(folder: &Path, n: usize, fault: usize) -> Pupil {
    let soar = |text: &str| ("eater.soar", whole(text).into_bytes());
    let zipped = |files: &[(&str, &[u8])]| ("lab.zip", zip(files));
    let good = GOOD.as_bytes();
    let ((file, contents), status, score, told) = match fault {
        0 => (soar(HANG), "timed-out", "0", "Timed out on turn 1"),
        1 => (soar(GLUTTON), "crashed", "0", "Crashed on turn"),
        2 => (soar(include_str!("../agents/tie.soar")), "failed", "2", "Operator tie"),
        3 => (soar(include_str!("../agents/bumper.soar")), "failed", "0", "into a wall"),
        4 => (soar(include_str!("../agents/picky.soar")), "failed", "2", "State no-change"),
        5 => (soar("# Nearly.\nsp {oops (state <s>\n"), "did-not-load", "0", "eater.soar:2"),
        6 => (soar("source lost.soar"), "did-not-load", "0", "lost.soar"),
        7 => (soar(""), "failed", "2", "there are no rules"),
        8 => (
            soar("sp {quit (state <s> ^superstate nil) --> (halt)}"),
            "failed",
            "2",
            "at least 550",
        ),
        9 => (("report.pdf", b"%PDF".to_vec()), "no-entry", "0", "no .soar file"),
        10 => (zipped(&[("a.soar", good), ("b.soar", good)]), "ambiguous", "0", "a.soar or b.soar"),
        11 => (("lab.zip", b"PK\x03\x04 cut short".to_vec()), "unreadable", "0", "lab.zip"),
        12 => (zipped(&[("../../out.soar", good)]), "unreadable", "0", "leads out of the zip"),
        _ => (("lab.zip", bomb()), "unreadable", "0", "more than 64 MiB"),
    };
    write(canvas(folder, n, 0, file), contents);
    Pupil { id: (70_000 + n).to_string(), status, score, told }
}

pub(crate) fn rows(csv: &Path) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(csv).unwrap().deserialize().map(Result::unwrap).collect()
}

/// Asserts that each student has the right row and page.
pub(crate) fn assert_graded(out: &Path, class: &[Pupil]) {
    let rows = rows(&out.join("gradebook.csv"));
    assert_eq!(rows.len(), class.len());
    for pupil in class {
        let row = rows.iter().find(|row| row["id"] == pupil.id).expect(&pupil.id);
        assert_eq!((&*row["status"], &*row["score"]), (pupil.status, pupil.score), "{row:?}");
        let page = fs::read_to_string(out.join(&row["page"])).unwrap();
        assert!(page.contains(pupil.told), "{row:?} is not told {:?}", pupil.told);
        assert!(!page.contains("the secret case"), "{row:?}");
    }
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = PathBuf::from(path.file_name().unwrap());
        if path.is_dir() {
            all.extend(files(&path).into_iter().map(|(within, bytes)| (name.join(within), bytes)));
        } else {
            all.insert(name, fs::read(path).unwrap());
        }
    }
    all
}

/// Asserts that two folders hold the same files, byte for byte.
#[track_caller]
pub(crate) fn assert_same(a: &Path, b: &Path) {
    let (a, b) = (files(a), files(b));
    assert_eq!(a.keys().collect::<Vec<_>>(), b.keys().collect::<Vec<_>>());
    for (name, contents) in &a {
        let [left, right] = [contents, &b[name]].map(|bytes| String::from_utf8_lossy(bytes));
        for (left, right) in left.lines().zip(right.lines()) {
            assert_eq!(left, right, "in {name:?}");
        }
        assert!(*contents == b[name], "{name:?} differs");
    }
}

/// How many pieces of work a folder of results has finished.
pub(crate) fn records(out: &Path) -> usize {
    fs::read_dir(out.join("records")).map_or(0, Iterator::count)
}
