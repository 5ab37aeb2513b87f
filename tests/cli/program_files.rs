//! No result of a `cmd:` program outlives an edit of its files.
#![cfg(unix)]

use crate::support::Desk;

/// Every game's score is in the file that the world is given.
const WORLD: &str = r#"while read -r line; do echo "{\"score\": $(cat "${1#*=}")}"; done"#;
const IDLE: &str = "soar wait-snc on";

/// Two students, who pass if the world's prize is 3.
fn class_in(command: &str) -> Desk {
    let desk = Desk::new();
    let case = "[[case]]\nname = 'a'\nturns = 2\nseeds = 1\nexpect.min_score = 3";
    desk.write("t.toml", format!("game = 'cmd:{command}'\n{case}"));
    desk.write("lab/t.toml", desk.read("t.toml")).write("world.sh", WORLD);
    desk.write("class/ann.soar", IDLE).write("class/bob/b.soar", IDLE);
    desk
}

fn passes(desk: &Desk, out: &str) -> usize {
    desk.read(&format!("{out}/gradebook.csv")).matches(",passed").count()
}

#[test]
fn a_grade_is_reused_only_until_a_file_that_the_world_can_read_has_changed() {
    let desk = class_in("sh world.sh levels/one/prize");
    desk.write("levels/one/prize", "1").write("world.sh", format!("date >> world.log\n{WORLD}"));
    let grade = |flags: &str| desk.eaters(&format!("grade t.toml class {flags}"), &[]).exits(0);
    grade("--out out");
    assert_eq!(passes(&desk, "out"), 0);

    desk.write("class/cy/c.soar", IDLE).write("class/cy/notes.txt", "Late.");
    desk.write("__pycache__/a.pyc", "").write(".git/index", "").write("slurm-7.out", "");
    grade("--out out").says("2 of 3");
    desk.write("levels/one/prize", "3");
    grade("--out out").says("since levels/one/prize in the folder").says("has changed: 3");
    assert_eq!(passes(&desk, "out"), 3);

    grade("--out s1 --shard 1/2");
    grade("--out s2 --shard 2/2");
    assert_eq!(desk.eaters("merge s1 s2 --out all", &[]).exits(0).stderr.find("cmd:"), None);
    assert_eq!(desk.read("all/gradebook.csv"), desk.read("out/gradebook.csv"));
    grade("--out all").says("3 of 3");

    for file in [".env", "helper.soar", "a.out", "cases/1.in", "cases/1.out"] {
        desk.write(file, "1");
        grade("--out all").says("program has changed: 3");
    }
    for file in [".DS_Store", ".world.sh.swp", "world.sh.bak", "job-2.err", "eaters-failures/a"] {
        desk.write(file, "1");
    }
    grade("--out all").says("3 of 3");
}

#[test]
fn a_file_counts_however_the_command_line_leads_to_it() {
    for command in [
        "sh ../world.sh --prize=../data/prize",
        "cd ../data&&sh ../world.sh prize",
        r#"DATA=/nowhere:../data sh -c "exec sh ../world.sh \${DATA#*:}/prize""#,
    ] {
        let desk = class_in(&command.replace("../world.sh", "../code/world.sh"));
        desk.write("code/world.sh", WORLD);
        for (prize, expected) in [("1", 0), ("3", 2)] {
            desk.write("data/prize", prize);
            desk.eaters("grade lab/t.toml class --out out", &[]).exits(0);
            assert_eq!(passes(&desk, "out"), expected, "{command}");
        }
    }
}

#[test]
fn the_worlds_subfolder_counts_even_among_the_submissions() {
    let desk = class_in("sh world.sh $(echo dat)a/prize");
    desk.write("class/t.toml", desk.read("t.toml")).write("class/world.sh", WORLD);
    let grade = || desk.eaters("grade class/t.toml class --out out", &[]).exits(0);
    desk.write("class/data/prize", "1");
    grade();
    desk.write("class/data/prize", "3");
    grade();
    assert_eq!(passes(&desk, "out"), 2);
    desk.write("class/bob/b.soar", format!("{IDLE}\n"));
    assert!(!grade().stderr.contains("has changed"));
}

/// The world stands in for a user who edits the prize while the second student's game is on.
#[test]
fn an_edit_during_a_run_mixes_no_grades_even_once_it_is_undone() {
    let desk = class_in("sh world.sh prize");
    let edit = "echo >> starts.log; [ $(wc -l < starts.log) = 2 ] && echo 1 > prize";
    desk.write("world.sh", format!("{edit}\n{WORLD}")).write("prize", "3\n");
    let grade = || desk.eaters("grade t.toml class --out out --jobs 1", &[]).exits(0);
    grade().says("prize has changed, so the games of `cmd:` programs start again");
    assert_eq!(passes(&desk, "out"), 0);
    desk.write("prize", "3\n");
    grade();
    assert_eq!(passes(&desk, "out"), 2);
}

#[test]
fn a_backup_that_is_put_back_during_a_game_leaves_no_grade_of_the_edit() {
    let desk = class_in("sh world.sh prize");
    let world = r#"echo >> starts.log; prize=$(cat prize)
if [ $(wc -l < starts.log) = 2 ]; then
  cp -p prize prize.bak; echo 1 > prize; prize=$(cat prize); cp -p prize.bak prize
fi
while read -r line; do echo "{\"score\": $prize}"; done"#;
    desk.write("world.sh", world).write("prize", "3\n");
    desk.eaters("grade t.toml class --out out --jobs 1", &[]).exits(0);
    assert_eq!(passes(&desk, "out"), 2);
}

#[test]
fn code_that_is_saved_again_and_again_is_never_taken_for_output() {
    let desk = class_in("sh world.sh prize");
    let edit = "echo >> starts.log; [ $(wc -l < starts.log) -le $(cat saves) ] && echo >> lib.sh";
    desk.write("world.sh", format!("{edit}\n{WORLD}")).write("prize", "3").write("lib.sh", "");
    let grade = || desk.eaters("grade t.toml class --out out --jobs 1", &[]);
    desk.write("saves", "5");
    assert_eq!(grade().exits(0).stderr.matches("lib.sh has changed").count(), 5);
    desk.write("saves", "1000");
    grade().exits(2).says("lib.sh: the files in the folder of a `cmd:` program keep changing");
}

/// The world stands in for another shard, which reports its progress now and then.
#[test]
fn a_file_that_keeps_growing_at_its_end_is_taken_for_output() {
    let desk = class_in("sh world.sh prize");
    let report =
        "echo >> starts.log; [ $(($(wc -l < starts.log) % 2)) = 0 ] && echo 1 >> other.txt";
    desk.write("world.sh", format!("{report}\n{WORLD}"))
        .write("prize", "3")
        .write("other.txt", "0");
    desk.eaters("grade t.toml class --out out --jobs 1", &[])
        .exits(0)
        .says("other.txt keeps changing");
    assert_eq!(passes(&desk, "out"), 2);
}

#[test]
fn a_world_that_writes_files_of_its_own_is_graded_all_the_same() {
    let desk = class_in("sh world.sh prize");
    let writes = "echo $$ >> history.csv; echo $$ > game-$$.txt";
    desk.write("world.sh", format!("{writes}\n{WORLD}")).write("prize", "3");
    for _ in 0..2 {
        desk.eaters("grade t.toml class --out out", &[]).exits(0).says("a program's output");
        assert_eq!(passes(&desk, "out"), 2);
    }
}

#[test]
fn shards_merge_despite_their_own_output_but_not_across_any_other_change() {
    let desk = class_in("sh world.sh prize");
    desk.write("prize", "1").write("first-output.txt", "");
    let shard = |number: u32, out: &str| {
        desk.eaters(&format!("grade t.toml class --out {out} --shard {number}/2"), &[]).exits(0)
    };
    let merge = |status| desk.eaters("merge s1 s2 --out all", &[]).exits(status);
    shard(1, "s1");
    desk.write("first-output.txt", "Done.");
    shard(2, "s2");
    merge(0);
    desk.eaters("merge all --out all", &[]).exits(0);

    let edited = format!("{WORLD}\n# Edited.");
    for (file, contents) in [("data/new.json", "{}"), ("world.sh", &edited), ("prize", "3")] {
        let before = desk.read("all/gradebook.csv");
        shard(1, "shared");
        desk.write(file, contents);
        shard(2, "s2");
        shard(2, "shared");
        merge(2).says(&format!("s2: {file} in the folder of a `cmd:` program was not the same"));
        desk.eaters("merge shared --out all", &[]).exits(2).says("not the same");
        assert_eq!(desk.read("all/gradebook.csv"), before);
        shard(1, "s1");
        merge(0);
    }
    assert_eq!(passes(&desk, "all"), 2);
}

#[test]
fn an_opponent_that_fails_gives_no_grade_until_it_is_mended() {
    let desk = Desk::new();
    let case = "[[case]]\nname = 'a'\nturns = 2\nboard = \"@nn\\n@bb\"";
    let keys = "opponents = ['cmd:sh rival.sh']\nexpect.wins_at_least = 1.0";
    desk.write("t.toml", format!("{case}\n{keys}")).write("class/ann.soar", crate::class::GOOD);
    let grade = |status| desk.eaters("grade t.toml class --out out", &[]).exits(status);
    let eats = r#"echo '{"move": {"direction": "east"}}'"#;
    for rival in ["echo no numpy >&2; exit 1", "read line; echo {}; read line; echo no numpy"] {
        desk.write("rival.sh", rival);
        grade(1).says("the opponent").says("no numpy");
        assert!(desk.read("out/gradebook.csv").contains(",not-graded"));
        let test = "test t.toml --agent class/ann.soar --gradescope r.json";
        desk.eaters(test, &[]).exits(2).says("no numpy");
    }
    desk.write("rival.sh", format!("while read -r line; do {eats}; done"));
    grade(0);
    assert!(desk.read("out/gradebook.csv").contains(",failed"));
}
