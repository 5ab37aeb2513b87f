//! `eaters grade` and `eaters merge`.

use std::{
    fs,
    process::{Command, Stdio},
};

use crate::{
    class::{self, FAULTS, GOOD, assert_graded, assert_same, records, rows, zip},
    support::{Desk, Ran, eventually, repository},
};

const SHORT: &str = "[[case]]\nname = 'a'\nturns = 20\nseeds = 2\nexpect.min_score = 50\n";

fn desk_with(scenario: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", scenario);
    for (name, contents) in files {
        desk.write(&format!("in/{name}"), contents);
    }
    desk
}

fn column(desk: &Desk, name: &str) -> Vec<String> {
    rows(&desk.path("out/gradebook.csv")).iter().map(|row| row[name].clone()).collect()
}

/// The benchmark does this with a class of 200.
#[test]
fn every_outcome_is_right_and_survives_a_kill_and_sharding() {
    let desk =
        desk_with(class::SCENARIO, &[(".DS_Store", ""), ("README.txt", ""), ("__MACOSX/x", "")]);
    let mut pupils: Vec<_> = (0..7).map(|n| class::working(&desk.path("in"), n)).collect();
    // Only Linux limits memory.
    let faults = (0..FAULTS).filter(|&fault| fault != 1 || cfg!(target_os = "linux"));
    pupils.extend(faults.map(|fault| class::broken(&desk.path("in"), 7 + fault, fault)));
    let grade = "grade s.toml in --seed 8675309001 --timeout 4 --memory 100 --out";

    desk.eaters(grade, &["out"]).exits(0).says("ambiguous").prints("operator tie");
    assert_graded(&desk.path("out"), &pupils);
    assert_eq!(desk.scratch_folders(), 0);
    let tie = desk.read("out/students/pupil0009-70009.html");
    assert!(tie.contains("srcdoc=") && tie.contains("eaters test s.toml --agent eater.soar"));
    assert!(!tie.contains("8675309001") && !tie.contains("eaters-"));

    let mut doomed =
        desk.command(grade.split(' ').chain(["killed"])).stderr(Stdio::null()).spawn().unwrap();
    eventually("some are graded", || records(&desk.path("killed")) >= 3);
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    assert!(!desk.path("killed/gradebook.csv").exists());
    desk.eaters(grade, &["killed"]).exits(0).says("were done already");
    assert_same(&desk.path("out"), &desk.path("killed"));

    for shard in ["1", "2", "3"] {
        desk.eaters(grade, &[shard, "--shard", &format!("{shard}/3")]).exits(0);
    }
    desk.eaters("merge 1 3 --out merged", &[]).exits(2).says("a shard is missing");
    desk.eaters("merge 3 1 2 --out merged", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("merged"));
}

#[test]
fn only_what_has_changed_is_graded_again() {
    let files =
        [("a.soar", GOOD), ("b/top.soar", "source x.soar"), ("b/x.soar", ""), ("c.soar", GOOD)];
    let desk = desk_with(SHORT, &files);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(column(&desk, "score"), ["1", "0", "1"]);

    desk.write("in/b/x.soar", GOOD).write("s.toml", format!("# A comment.\n{SHORT}"));
    fs::rename(desk.path("in/c.soar"), desk.path("in/d.soar")).unwrap();
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("1 of 3 submissions were done");
    assert_eq!(column(&desk, "score"), ["1", "1", "1"]);

    // As a power cut may leave it.
    let record = fs::read_dir(desk.path("out/records")).unwrap().next().unwrap().unwrap();
    fs::write(record.path(), "{").unwrap();
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("2 of 3 submissions were done");
    desk.eaters("grade s.toml in --out in/fresh", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("in/fresh"));
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("3 of 3 submissions were done");
}

#[test]
fn a_folder_of_other_settings_is_refused_and_left_alone() {
    let desk = desk_with(&format!("{SHORT}opponents = ['o.soar']"), &[("a.soar", GOOD)]);
    desk.write("o.soar", "source more.soar")
        .write("more.soar", GOOD)
        .write("mine/class.html", "mine");
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    desk.eaters("grade s.toml in --out same", &[]).exits(0);
    desk.eaters("grade s.toml in --out other --seed 2", &[]).exits(0);

    desk.eaters("grade s.toml in --out out --seed 2", &[]).exits(2).says("settings (seed)");
    desk.eaters("grade s.toml in --out out --timeout 9", &[]).exits(2).says("settings (limits)");
    desk.eaters("tournament greedy --games 1 --out out", &[]).exits(2).says("settings (command)");
    desk.eaters("merge out other --out merged", &[]).exits(2).says("settings (seed)");
    desk.eaters("merge other --out out", &[]).exits(2).says("settings (seed)");
    desk.eaters("grade s.toml in --out mine", &[]).exits(2).says("holds other files");
    desk.write("in/b.soar", GOOD).eaters("grade s.toml in --out later", &[]).exits(0);
    desk.eaters("merge out later --out merged", &[]).exits(2).says("other submissions");
    desk.write("more.soar", "");
    desk.eaters("grade s.toml in --out out", &[]).exits(2).says("settings (scenario)");
    assert_same(&desk.path("out"), &desk.path("same"));
}

#[test]
fn a_hang_loses_only_its_own_case_and_the_next_is_cut_short() {
    let case = |score: u8| {
        format!("{}start_score = {score}\n", SHORT.replace("'a'", &format!("'{score}'")))
    };
    // It spins, since only Linux can tell at once that an agent sleeps.
    let spin = "sp {spin (state <s> ^io.input-link.eater.score << 1 2 >> -^on) --> (<s> ^on yes)}";
    let agent = format!("{GOOD}\nsoar max-elaborations 2000000000\n{spin}");
    let desk = desk_with(&[case(1), case(2), case(0)].concat(), &[("a.soar", &agent)]);
    desk.eaters("grade s.toml in --out out --timeout 3", &[]).exits(0);
    assert_eq!([column(&desk, "status"), column(&desk, "score")], [["timed-out"], ["1"]]);
    let page = desk.read("out/students/a.html");
    assert!(
        page.contains("its 3 s for the game") && page.contains("still at work after 0.3 s"),
        "{page}"
    );
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let scenario = SHORT.replace("'a'", "'=<i>case'").replace("50", "999");
    let shout =
        format!("{GOOD}\nsp {{x (state <s> ^superstate nil) --> (write |</pre><script>evil|)}}");
    let names = [
        "=cmd()<img src=x>\",\n.soar",
        "<IMG SRC=x> =CMD.soar",
        "CMD img src x.soar",
        "cmd.img.src.x.soar",
    ];
    let desk = desk_with(&scenario, &names.map(|name| (name, shout.as_str())));
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert!(column(&desk, "student").contains(&"'=cmd()<img src=x>\",\n".to_owned()));
    assert!(column(&desk, "note").iter().all(|note| note.starts_with("'=<i>case")));
    assert_eq!(fs::read_dir(desk.path("out/students")).unwrap().count(), names.len());
    for page in column(&desk, "page").into_iter().chain(["class.html".to_owned()]) {
        let page = desk.read(&format!("out/{page}")).to_lowercase();
        assert!(!["<img", "<script", "<i>case"].iter().any(|markup| page.contains(markup)));
    }
}

#[cfg(unix)]
#[test]
fn a_submission_reaches_nothing_outside_itself() {
    let scribbler = format!("output log notes.txt\n{GOOD}");
    let desk = desk_with(
        SHORT,
        &[("a.soar", "source b.soar"), ("b.soar", GOOD), ("c/c.soar", &scribbler)],
    );
    fs::create_dir(desk.path("in/d")).unwrap();
    std::os::unix::fs::symlink(desk.path("in/b.soar"), desk.path("in/d/link.soar")).unwrap();
    let absolute = desk.path("escaped.soar").display().to_string();
    desk.write("in/e.zip", zip(&[(&absolute, b"")])).write("in/f.zip", zip(&[("..\\x.soar", b"")]));
    let twice = zip(&[("inner.zip", &zip(&[("a.soar", GOOD.as_bytes())]))]);
    desk.write("in/g.zip", &twice).write("in/h.zip", zip(&[("thrice.zip", &twice)]));
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    let statuses = "did-not-load passed passed no-entry unreadable unreadable passed ambiguous";
    assert_eq!(column(&desk, "status").join(" "), statuses);
    assert!(!desk.path("escaped.soar").exists() && !desk.path("in/c/notes.txt").exists());
}

#[test]
fn a_zip_that_lies_about_its_size_is_stopped_all_the_same() {
    let mut bomb = zip(&[("a.soar", &vec![0; 65 << 20])]);
    let entry = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&9_u32.to_le_bytes());
    let desk = desk_with(SHORT, &[]);
    desk.write("a.zip", bomb)
        .eaters("test s.toml --agent a.zip", &[])
        .exits(1)
        .prints("cannot be used");
}

#[test]
fn pacs_can_be_graded() {
    let forager = include_str!("../../examples/agents/pacs/forager.soar");
    let scenario = format!("game = 'pacs'\n{}opponents = ['random']", SHORT.replace("50", "20"));
    let desk = desk_with(&scenario, &[("a.soar", forager), ("b.soar", GOOD)]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(column(&desk, "status"), ["passed", "failed"]);
    assert!(desk.read("out/students/b.html").contains("srcdoc="));
}

#[test]
fn the_first_format_of_results_is_still_read() {
    let desk = Desk::new();
    desk.eaters("merge --out out", &[&repository("tests/results/grade-1")]).exits(0);
    assert_eq!(column(&desk, "id"), ["101", "102"]);
    assert_eq!(column(&desk, "score"), ["3", "0"]);
    assert!(desk.read("out/students/tie-102.html").contains("srcdoc="));

    let manifest = desk.read("out/eaters-results.json").replace("\"format\": 1", "\"format\": 2");
    desk.write("out/eaters-results.json", manifest);
    desk.eaters("merge out --out out", &[]).exits(2).says("needs a newer eaters");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_spreads_the_work_as_the_manual_says() {
    let manual = fs::read_to_string(repository("docs/teaching.md")).unwrap();
    let lines: Vec<_> =
        manual.lines().skip_while(|line| !line.starts_with("parallel ")).take(2).collect();
    let desk = desk_with(SHORT, &[]);
    desk.write("lab.toml", SHORT);
    for number in 0..9 {
        class::working(&desk.path("submissions"), number);
    }
    let bin = std::path::Path::new(env!("CARGO_BIN_EXE_eaters")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("PATH=$0:$PATH\n{}", lines.join("\n"))]).arg(bin);
    // Newer versions of GNU parallel refuse a folder that has an accent in its path.
    let plain = tempfile::tempdir_in("/tmp").unwrap();
    shell.env("PARALLEL_HOME", plain.path()).env("TMPDIR", plain.path());
    shell.current_dir(desk.path(""));
    Ran::from(shell.output().unwrap()).exits(0);
    desk.eaters("grade lab.toml submissions --out out", &[]).exits(0);
    assert_same(&desk.path("out"), &desk.path("grades"));
}

#[test]
fn another_class_cannot_wipe_out_a_folders_results() {
    let desk = desk_with(SHORT, &[("ada.soar", GOOD)]);
    desk.write("late/ben.soar", GOOD).eaters("grade s.toml in --out out", &[]).exits(0);
    desk.eaters("grade s.toml late --out out", &[]).exits(2).says("other students");
    assert_eq!(column(&desk, "student"), ["ada"]);
}

#[test]
fn a_zip_with_an_impossible_name_is_the_students_fault() {
    let desk = desk_with(SHORT, &[("ada.soar", GOOD)]);
    desk.write("in/ben.zip", zip(&[(&format!("{}.soar", "x".repeat(300)), GOOD.as_bytes())]));
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(column(&desk, "status"), ["passed", "unreadable"]);
}
