//! Folders of results: damage, other classes, earlier versions, and faults of the machine.

use std::{fs, path::PathBuf};

use crate::{
    class::{GOOD, assert_same, rows},
    support::{Desk, repository},
};

const SHORT: &str = "[[case]]\nname = 'a'\nturns = 20\nexpect.min_score = 5\n";
const GRADE: &str = "grade s.toml";
const TOURNAMENT: &str = "tournament --games 1 --turns 20";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", SHORT).write("in/a.soar", GOOD).write("in/b.soar", GOOD);
    desk
}

fn record_files(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(desk.path(folder).join("records")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Changes the first record that holds `old`.
fn edit_record(desk: &Desk, folder: &str, old: &str, new: &str) {
    let mut texts = record_files(desk, folder)
        .into_iter()
        .map(|path| (fs::read_to_string(&path).unwrap(), path));
    let (text, path) = texts.find(|(text, _)| text.contains(old)).unwrap();
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// Makes `out` a folder as the first release left it, whose inputs are beside it.
fn desk_with_first_version(name: &str) -> Desk {
    let desk = Desk::new();
    for file in ["s.toml", "opposed.toml", "in/a.soar", "in/b.soar"] {
        desk.write(file, fs::read(repository(&format!("tests/results/inputs/{file}"))).unwrap());
    }
    desk.eaters("merge --out out", &[&repository(&format!("tests/results/{name}"))]).exits(0);
    desk
}

#[test]
fn a_changed_digit_is_noticed() {
    for (command, old, new) in
        [(GRADE, "\"points\":1", "\"points\":9"), (TOURNAMENT, "\"score\":", "\"score\":9")]
    {
        let desk = desk();
        desk.eaters(command, &["in", "--out", "out"]).exits(0);
        desk.eaters("merge out --out sound", &[]).exits(0);
        edit_record(&desk, "out", old, new);
        desk.eaters("merge out --out merged", &[]).exits(2).says("the record is damaged");
        desk.eaters("merge out sound --out merged", &[]).exits(0);
        desk.eaters(command, &["in", "--out", "out"]).exits(0).says("damaged").says("1 of 2");
        assert_same(&desk.path("out"), &desk.path("sound"));

        let records = record_files(&desk, "out");
        fs::copy(&records[0], &records[1]).unwrap();
        desk.eaters("merge out --out merged", &[]).exits(2).says("the record is damaged");
        let manifest = desk.read("sound/eaters-results.json").replace("\"a\"", "\"c\"");
        desk.write("sound/eaters-results.json", manifest);
        desk.eaters("merge sound --out merged", &[]).exits(2).says("checksum is wrong");
    }
}

#[test]
fn points_are_checked_in_records_that_have_no_checksum() {
    for (old, new) in
        [("\"points\":1", "\"points\":9"), ("0.0,\"max_points\":1", "0.0,\"max_points\":9")]
    {
        let desk = desk_with_first_version("grade-1-timed-out");
        edit_record(&desk, "out", old, new);
        desk.eaters("merge out --out merged", &[]).exits(2).says("damaged");
        desk.eaters("grade s.toml in --out out", &[]).exits(0).prints("mean of 1.0 out of 1");
    }
}

#[test]
fn another_classs_results_are_never_overwritten() {
    for (command, extra) in [(GRADE, ""), (TOURNAMENT, "greedy random champion.soar")] {
        let desk = desk();
        desk.write("in/c.soar", GOOD).write("champion.soar", GOOD);
        desk.write("other/a.soar", GOOD).write("other/y.soar", GOOD).write("other/z.soar", GOOD);
        let run = |class: &str, out: &str| {
            desk.eaters(&format!("{command} {class} {extra} --out"), &[out])
        };
        run("in", "out").exits(0);
        desk.eaters("merge out --out before", &[]).exits(0);
        run("other", "out").exits(2).says("other students");
        run("other", "theirs").exits(0);
        desk.eaters("merge theirs --out out", &[]).exits(2).says("other students");
        assert_same(&desk.path("out"), &desk.path("before"));

        fs::remove_file(desk.path("in/c.soar")).unwrap();
        run("in", "out").exits(0).says("are gone");
    }
}

#[test]
fn the_first_versions_time_outs_are_merged_as_they_were_but_played_again_by_a_rerun() {
    let desk = desk_with_first_version("grade-1-timed-out");
    let statuses = || {
        rows(&desk.path("out/gradebook.csv"))
            .iter()
            .map(|entry| entry["status"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(statuses(), ["passed", "timed-out"]);
    desk.eaters("grade s.toml in --out new --shard 1/2", &[]).exits(0);
    desk.eaters("merge out new --out merged", &[]).exits(2).says("only 1 of the 2");
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("1 of 2 submissions were done");
    assert_eq!(statuses(), ["passed", "passed"]);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("2 of 2 submissions were done");
    let old = repository("tests/results/grade-1-timed-out");
    desk.eaters("merge --out out", &[&old]).exits(2).says("newer eaters");
}

#[test]
fn the_first_versions_games_between_agents_are_never_mixed_with_new_ones() {
    let duels = "tournament in greedy --games 1 --turns 5 --map tiny --format round-robin";
    for (name, command, reused) in [
        ("tournament-1-agents", duels, Some("2 of 3")),
        ("grade-1-agents", "grade opposed.toml in", None),
    ] {
        let desk = desk_with_first_version(name);
        desk.eaters(command, &["--out", "new"]).exits(0);
        desk.eaters("merge out new --out merged", &[]).exits(2).says("another release");
        let ran = desk.eaters(command, &["--out", "out"]).exits(0);
        assert_eq!(ran.stderr.contains("done already"), reused.is_some());
        ran.says(reused.unwrap_or_default());
    }
}

#[test]
fn the_second_version_is_still_read() {
    let desk = Desk::new();
    desk.eaters("merge --out grades", &[&repository("tests/results/grade-2")])
        .exits(0)
        .prints("mean of 1.0");
    desk.eaters("merge --out league", &[&repository("tests/results/tournament-2")]).exits(0);
    assert_eq!(rows(&desk.path("league/games.csv")).len(), 12);
    assert!(desk.read("league/players/a.html").contains("eaters run"));
}

#[cfg(unix)]
#[test]
fn a_file_that_this_machine_cannot_read_is_not_the_students_fault() {
    let desk = desk();
    std::os::unix::fs::symlink(desk.path("mount/c.soar"), desk.path("in/c_102_5002_e.soar"))
        .unwrap();
    desk.write("in/d_103_5003_e.soar", GOOD);
    desk.eaters(TOURNAMENT, &["in", "--out", "league"]).exits(2).says("no fault of its own");
    assert!(!desk.path("league").exists());
    desk.eaters("grade s.toml in --out out --shard 1/1", &[]).exits(1).says("run it again");
    desk.eaters("merge out --out out", &[]).exits(1).says("1 submission could not be graded");
    assert!(!desk.read("out/canvas.csv").contains("102"));
    assert!(desk.read("out/students/c-102.html").contains("Not graded yet"));

    desk.write("mount/c.soar", GOOD);
    desk.eaters("grade s.toml in --out out", &[]).exits(0).says("3 of 4 submissions were done");
    assert!(desk.read("out/canvas.csv").contains("c,102,,,,1"));
}

#[cfg(target_os = "linux")]
mod signals {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::{Ran, eventually};

    fn signal(name: &str, ids: &[u32]) {
        let ids = ids.iter().map(u32::to_string);
        Command::new("sh")
            .args(["-c", "kill -s $0 $@", name])
            .args(ids)
            .stderr(Stdio::null())
            .status()
            .unwrap();
    }

    fn workers(desk: &Desk) -> Vec<u32> {
        let is_worker = |id: &u32| {
            fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| line.ends_with(b"worker\0"))
        };
        desk.process_ids().into_iter().filter(is_worker).collect()
    }

    #[test]
    fn no_signal_leaves_a_students_files_behind() {
        for (name, is_for_all) in [("INT", false), ("KILL", false), ("TERM", true)] {
            let desk = Desk::new();
            desk.write("s.toml", SHORT).write("in/slow.soar", crate::class::HANG);
            let mut run = desk
                .interruptible("grade s.toml in --out out --timeout 500".split(' '))
                .spawn()
                .unwrap();
            eventually("it is unpacked and played", || {
                desk.scratch_has("slow.soar") && !workers(&desk).is_empty()
            });
            signal(name, &if is_for_all { desk.process_ids() } else { vec![run.id()] });
            run.wait().unwrap();
            eventually("all have ended", || desk.processes() == 0);
            // The shell that cleans up is not counted among those, and may still be at work.
            eventually(&format!("{name} leaves no copy"), || !desk.scratch_has("slow.soar"));
        }
    }

    #[test]
    fn workers_that_are_killed_during_admission_drop_nobody() {
        let desk = desk();
        let rule = |n| format!("sp {{r{n} (state <s> ^a {n}) --> (<s> ^b {n})}}\n");
        desk.write("in/long.soar", (0..20_000).map(rule).collect::<String>());
        let mut command =
            desk.command(TOURNAMENT.split(' ').chain(["in", "--out", "out", "--jobs", "1"]));
        let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("it gives up", || {
            if desk.scratch_has("long.soar") {
                signal("KILL", &workers(&desk));
            }
            run.try_wait().unwrap().is_some()
        });
        Ran::from(run.wait_with_output().unwrap()).exits(2).says("long could not be tried");
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn verdicts_of_an_older_meaning_open_as_they_were_but_are_reached_again_by_a_rerun() {
    for (scenario, before, after, reused) in [
        ("commands", "1.0 out of 1", "0.3 out of 1", false),
        ("halts", "0.7 out of 1", "0.3 out of 1", true),
    ] {
        let desk = Desk::new();
        let old = repository(&format!("tests/results/grade-2-{scenario}"));
        desk.eaters("merge --out out", &[&old]).exits(0).prints(before);
        let inputs = [format!("{scenario}.toml"), "loose".to_owned()];
        let [file, class] = inputs.map(|name| repository(&format!("tests/results/inputs/{name}")));
        let ran = desk.eaters("grade --out out", &[&file, &class]).exits(0).prints(after);
        assert_eq!(ran.stderr.contains("2 of 3 submissions were done"), reused);
    }
}
