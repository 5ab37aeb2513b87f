//! In `test`, `grade` and `tournament`, a submission acts only by playing.

use std::collections::BTreeMap;

use crate::{
    class::{GOOD, rows},
    support::Desk,
};

const NIBBLER: &str = include_str!("../../examples/agents/nibbler.soar");
const OVERFLOW: &str =
    "sp {fall (state <s> ^superstate nil) --> (<s> ^x (div -9223372036854775808 -1))}";
const CASE: &str = "[[case]]\nname = 'a'\nturns = 30\nseeds = 4\nexpect.min_score = 80\n";

/// A rule that runs a Soar command whenever a command of its own has been carried out.
fn each_turn(command: &str) -> String {
    format!("sp {{meddle (state <s> ^io.output-link.move.status) --> (cmd {command})}}")
}

fn statuses(desk: &Desk, out: &str) -> BTreeMap<String, String> {
    let rows = rows(&desk.path(&format!("{out}/gradebook.csv")));
    rows.iter().map(|row| (row["student"].clone(), row["status"].clone())).collect()
}

/// The honest player's scores and statuses in a round robin against this opponent.
fn against(opponent: &str) -> Vec<(String, String)> {
    let desk = Desk::new();
    desk.write("in/honest.soar", GOOD).write("in/a.soar", opponent);
    let line = "tournament in --format round-robin --games 2 --turns 30 --map two.txt --out out";
    // They cannot meet, so only meddling could change the honest one's game.
    desk.write(
        "two.txt",
        "@nbnnbn#@nbnnbn\nnnbnnbn#nnbnnbn\nbnnnbnn#bnnnbnn\nnnnnnnn#nnnnnnn\nnbnnnbn#nbnnnbn",
    );
    desk.eaters(line, &[]).exits(0);
    assert_eq!(desk.scratch_folders(), 0);
    let games = rows(&desk.path("out/games.csv"));
    let own = games.iter().filter(|row| row["player"] == "honest");
    own.map(|row| (row["score"].clone(), row["status"].clone())).collect()
}

#[test]
fn nothing_that_an_opponent_does_to_its_kernel_changes_a_players_game() {
    let fair = against(NIBBLER);
    assert!(
        fair.len() == 4 && fair.iter().all(|(score, status)| score != "0" && status == "playing")
    );
    for trick in [
        "alias sp echo".to_owned(),
        each_turn("soar init"),
        each_turn("srand 7"),
        each_turn("excise --all"),
        each_turn("alias |host:soar| echo"),
        each_turn("output enabled off"),
        OVERFLOW.to_owned(),
    ] {
        assert_eq!(against(&format!("{GOOD}\n{trick}")), fair, "{trick}");
    }
}

#[test]
fn a_rule_cannot_reseed_from_the_time_of_day() {
    let desk = Desk::new();
    desk.write("s.toml", CASE).write("plain.soar", GOOD);
    desk.write("reseeds.soar", format!("{GOOD}\n{}", each_turn("srand")));
    let [plain, reseeds] = ["plain.soar", "reseeds.soar"].map(|agent| {
        desk.eaters("test s.toml --json --agent", &[agent]).json_lines()[0]["scores"].clone()
    });
    assert!(plain.is_array() && plain == reseeds, "{plain} against {reseeds}");
}

#[test]
fn a_submission_cannot_source_a_classmates_file() {
    let desk = Desk::new();
    let honest = soar_sml::quote(&desk.path("in/honest.soar").to_string_lossy());
    desk.write("s.toml", CASE).write("in/honest.soar", GOOD);
    desk.write("in/absolute.soar", format!("source {honest}"));
    let climb =
        "../".repeat(12) + desk.path("in/honest.soar").to_str().unwrap().trim_start_matches('/');
    desk.write("in/relative.soar", format!("source {}", soar_sml::quote(&climb)));
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(
        Vec::from_iter(statuses(&desk, "out").values()),
        ["did-not-load", "passed", "did-not-load"]
    );
    assert!(desk.read("out/students/absolute.html").contains("only its own files"));
}

#[test]
fn a_submission_reads_writes_and_runs_nothing_outside_its_copy() {
    let desk = Desk::new();
    let [honest, mark] = ["in/honest.soar", "mark"]
        .map(|name| desk.path(name).display().to_string().replace('\\', "/"));
    desk.write("s.toml", CASE).write("in/honest.soar", GOOD);
    for (name, trick) in [
        ("overwrite", format!("{GOOD}\noutput command-to-file {honest} echo gone")),
        ("in-a-rule", format!("sp {{a (state <s> ^superstate nil) --> (cmd source |{honest}|)}}")),
        ("create", format!("{GOOD}\n{}", each_turn(&format!("command-to-file |{mark}| echo")))),
        ("shell", format!("{GOOD}\nvisualize file-name \"x; touch {mark};\"\nvisualize wm")),
        ("told", "ctf ../x echo".to_owned()),
        ("requests", format!("{GOOD}\n{}", each_turn("command-to-file |/dev/stdin| echo null"))),
    ] {
        desk.write(&format!("in/{name}.soar"), trick);
    }

    let ran = desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert!(desk.read("out/students/told.html").contains("x echo` was skipped"));
    desk.write("a.soar", format!("{GOOD}\n{}", each_turn("load library x")));
    desk.eaters("run a.soar --isolate --turns 3", &[]).says("`cmd load` was skipped");
    let statuses = statuses(&desk, "out");
    for (student, status) in [
        ("honest", "passed"),
        ("overwrite", "passed"),
        ("in-a-rule", "failed"),
        ("create", "passed"),
        ("requests", "passed"),
    ] {
        assert_eq!(statuses[student], status, "{student}");
    }
    assert!(desk.read("in/honest.soar") == GOOD && !desk.path("mark").exists());
}

#[test]
fn a_submission_cannot_fill_the_disk() {
    let line = "x".repeat(100_000);
    let chatter = format!("sp {{a (state <s> ^io.output-link.move.status) --> (write |{line}|)}}");
    let litter = each_turn("command-to-file (make-constant-symbol f) echo");
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[case]]\nname = 'a'\nboard = '@...'\nturns = 1100\nexpect.min_score = 0",
    );
    desk.write("in/log.soar", format!("{GOOD}\noutput log log.txt\n{chatter}"));
    desk.write("in/litter.soar", format!("{GOOD}\n{litter}"));
    desk.eaters("grade s.toml in --out out --timeout 100", &[]).exits(0);
    assert_eq!(Vec::from_iter(statuses(&desk, "out").values()), ["crashed"; 2]);
    for page in ["log", "litter"] {
        assert!(desk.read(&format!("out/students/{page}.html")).contains("more than 64 MiB"));
    }
}

#[test]
fn every_game_starts_from_the_files_and_the_kernel_as_they_were() {
    // The first halts if it finds what an earlier game stored, and the others would not load again.
    let remembers = "smem --set learning on\nsmem --set database file\nsmem --set path facts.db
        smem --set append on\nsmem --set lazy-commit off
        sp {ask (state <s> ^superstate nil ^smem.command <c>) --> (<c> ^query.seen yes)}
        sp {quit (state <s> ^smem.result.retrieved) --> (halt)}
        sp {note (state <s> ^smem.result.failure ^operator) --> (cmd smem --add |{(<x> ^seen yes)}|)}";
    let tricks = [
        remembers,
        "output log a.txt",
        &each_turn("alias sp echo"),
        &each_turn("alias sp echo").replace("(cmd", "( # why\n cmd"),
    ];
    for (trick, opponents) in
        tricks.iter().flat_map(|trick| [(trick, "[]"), (trick, "['nibbler']")])
    {
        let desk = Desk::new();
        let case = CASE.replace("80", "30");
        desk.write("s.toml", format!("{case}expect.max_idle_turns = 5\nopponents = {opponents}"));
        desk.write("a.soar", format!("{GOOD}\n{trick}"));
        let [one, four] = ["1", "4"].map(|jobs| {
            desk.eaters("test s.toml --agent a.soar --json --jobs", &[jobs]).exits(0).json()
        });
        assert_eq!(one, four, "{trick}");
        assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
    }
}

#[test]
fn an_agent_that_is_named_by_its_path_brings_the_files_that_it_names() {
    let desk = Desk::new();
    desk.write("s.toml", CASE).write("lib/Rules.soar", GOOD);
    desk.write("agents/data/save.soar", "save rete-network --save net.soarx");
    desk.eaters("run agents/data/save.soar --turns 1", &[]).exits(0);
    let agent = "pushd data\nload rete-network --load net.soarx\npopd\nsource ../lib/rules.soar";
    desk.write("agents/a.soar", agent).eaters("test s.toml --agent agents/a.soar", &[]).exits(0);
    desk.write("lib/Rules.soar", "\nsp {");
    let ran = desk.eaters("test s.toml --agent agents/a.soar", &[]).exits(1).prints("ules.soar:2");
    assert!(!ran.stdout.contains("eaters-"), "{}", ran.stdout);
}

#[test]
fn one_soar_agent_plays_the_same_game_isolated_or_not() {
    let bot = format!("cmd:\"{}\" pacs bot greedy", env!("CARGO_BIN_EXE_eaters"));
    for (line, more) in [
        ("run wanderer planner --turns 50", &[][..]),
        ("pacs play --turn-ms 100000 forager", &[bot.as_str()][..]),
    ] {
        let [shared, isolated] = ["", "--isolate"].map(|flag| {
            Desk::new()
                .eaters(&format!("{line} --seed 3 --json {flag}"), more)
                .exits(0)
                .json_lines()
        });
        assert_eq!(shared, isolated);
    }
}

#[test]
fn an_isolated_game_of_several_blames_each_agent_and_replays() {
    let desk = Desk::new();
    let mut players = ["walker", "hang", "tie", "", "walker"].map(crate::support::fixture);
    players[3] = desk.write("fall.soar", OVERFLOW).path("fall.soar").display().to_string();
    let line = "run --isolate --seed 1 --turns 20 --timeout 1 --json --record game.jsonl";
    let game = desk.eaters(line, &players.each_ref().map(String::as_str)).exits(1).json();
    let column = |name| Vec::from_iter((0..5).map(|seat| game["eaters"][seat][name].clone()));
    let overflow = if cfg!(target_arch = "x86_64") { "crashed" } else { "stalled" };
    assert_eq!(column("status"), ["playing", "timed-out", "stalled", overflow, "playing"]);
    assert_eq!(
        (&column("idle_turns")[..2], &game["turns"]),
        (&[0.into(), 15.into()][..], &20.into())
    );
    desk.eaters("replay game.jsonl --verify", &[]).exits(0);
    assert_eq!(desk.scratch_folders(), 0);
}

#[test]
fn in_a_shared_kernel_the_agent_that_reinitialises_it_is_blamed() {
    for trick in [each_turn("soar init"), each_turn("init-soar")] {
        for seat in 0..3 {
            let desk = Desk::new();
            let mut players = ["wanderer"; 3];
            players[seat] = "a.soar";
            desk.write("a.soar", format!("{GOOD}\n{trick}"));
            let ran = desk.eaters("run --seed 1 --turns 20 --json", &players).exits(1);
            let game = ran.says("reinitialised Soar").json();
            for other in 0..3 {
                let status = if other == seat { "crashed" } else { "playing" };
                assert_eq!(game["eaters"][other]["status"], status, "{trick} in seat {seat}");
            }
        }
    }
}

/// A stopped process gets no CPU time, as on a machine that is too busy for it.
#[test]
#[cfg(target_os = "linux")]
fn time_that_an_agent_is_not_given_is_not_counted() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[case]]\nname = 'a'\nboard = '@...'\nturns = 1500\nexpect.min_score = 0",
    );
    let line = "test s.toml --agent wanderer --timeout 2".split(' ');
    let mut test = desk.command(line).stdout(std::process::Stdio::null()).spawn().unwrap();
    let signal = |name: &str| {
        let ids = Vec::from_iter(desk.process_ids().iter().map(u32::to_string)).join(" ");
        let kill = format!("kill -{name} {ids} 2>/dev/null");
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    };
    crate::support::eventually("it plays", || desk.workers_at_work() > 0);
    for _ in 0..16 {
        signal("STOP");
        std::thread::sleep(std::time::Duration::from_millis(200));
        signal("CONT");
    }
    assert!(test.wait().unwrap().success());
}

#[test]
fn in_a_shared_kernel_one_agents_alias_does_not_change_the_next_ones_file() {
    let play = |more: &str| {
        let desk = Desk::new();
        desk.write("a.soar", format!("{GOOD}\n{more}"));
        desk.eaters("run a.soar nibbler --seed 1 --turns 20 --json", &[]).exits(0).json()
    };
    assert_eq!(play("alias sp echo"), play(""));
}

#[test]
#[cfg(unix)]
fn links_and_dots_in_paths_change_no_grade() {
    let desk = Desk::new();
    let agent =
        "smem --set database file\nsmem --set path db/f.db\nsmem --init\nsource ../lib/r.soar";
    desk.write("s.toml", CASE).write("real/lib/r.soar", GOOD).write("real/a/a.soar", agent);
    desk.write("real/a/db/.gitkeep", "").write("in/b.soar", GOOD).write("tmp/.keep", "");
    std::os::unix::fs::symlink("real/a", desk.path("link")).unwrap();
    desk.eaters("test s.toml --agent link/a.soar", &[]).exits(0);

    let mut grade = desk.command("grade s.toml in --out out".split(' '));
    crate::support::Ran::from(grade.env("TMPDIR", "in/../tmp").output().unwrap()).exits(0);
    assert_eq!(statuses(&desk, "out")["b"], "passed");
}

#[test]
#[cfg(unix)]
fn neither_a_link_nor_a_settings_file_takes_a_submission_out_of_its_copy() {
    let desk = Desk::new();
    let mark = desk.path("mark").display().to_string();
    desk.write("s.toml", CASE).write("answer.soar", GOOD);
    desk.write("in/link/a.soar", "source b.soar").write("in/settings/a.soar", GOOD);
    desk.write("in/settings/settings.soar", format!("ctf {mark} echo\nalias sp echo"));
    std::os::unix::fs::symlink(desk.path("answer.soar"), desk.path("in/link/b.soar")).unwrap();
    desk.eaters("grade s.toml in --out out --entry a.soar", &[]).exits(0);
    assert_eq!(Vec::from_iter(statuses(&desk, "out").values()), ["did-not-load", "passed"]);
    assert!(!desk.path("mark").exists());
}

#[test]
fn a_teams_own_agent_can_source_from_a_rule_and_by_a_full_path() {
    let desk = Desk::new();
    let loader = soar_sml::quote(&desk.path("lib/loader.soar").to_string_lossy());
    desk.write("s.toml", CASE).write("agents/a.soar", format!("source {loader}"));
    desk.write(
        "lib/loader.soar",
        "sp {a (state <s> ^superstate nil) --> (cmd source |../lib/b.soar|)}",
    );
    desk.write("lib/b.soar", GOOD).eaters("test s.toml --agent agents/a.soar", &[]).exits(0);
}

#[test]
fn an_agent_that_resets_soars_counters_still_runs_out_of_time() {
    let desk = Desk::new();
    let restart = "sp {again (state <s> ^impasse no-change) --> (cmd init-soar)}";
    desk.write("in/a.soar", restart).write("in/b.soar", GOOD);
    desk.write("s.toml", "[[case]]\nname = 'a'\nboard = '#@nn#'\nturns = 2\nexpect.min_score = 5");
    desk.eaters("grade s.toml in --out out --timeout 0.3", &[]).exits(0);
    assert_eq!(Vec::from_iter(statuses(&desk, "out").values()), ["timed-out", "passed"]);
    assert!(desk.read("out/students/a.html").contains("init-soar"));
    for game in ["eaters", "tanksoar"] {
        let line = format!("run in/a.soar --game {game} --turns 2 --timeout 0.3 --json");
        assert_eq!(desk.eaters(&line, &[]).exits(1).json()["eaters"][0]["status"], "timed-out");
    }
}

/// Linux alone stops a process at the same point of its growth each time.
#[test]
#[cfg(target_os = "linux")]
fn an_agent_that_outgrows_its_memory_is_run_at_most_twice() {
    let agent = format!(
        "ctf --append loads.txt echo loaded
         sp {{rule-with-a-command (state <s> ^no such) --> (cmd echo)}}
         sp {{start (state <s> ^superstate nil -^n) --> (<s> ^operator.name start)}}
         sp {{apply*start (state <s> ^operator.name start) --> (<s> ^n 0)}}
         sp {{grow (state <s> ^n <n>) --> (<s> ^operator.name grow)}}
         sp {{apply*grow (state <s> ^operator.name grow ^n <n>)
             --> (<s> ^n <n> - (+ <n> 1) ^(concat {} <n>) yes)}}",
        "x".repeat(50_000)
    );
    for game in ["--game none", "--turns 100000"] {
        let desk = Desk::new();
        desk.write("a.soar", &agent);
        let ran = desk.eaters(&format!("run a.soar {game} --memory 64 --json"), &[]).exits(1);
        let game = ran.says("ran out of memory").json();
        let turn = game["eaters"][0]["findings"][0]["turn"].as_u64().unwrap();
        assert!(turn > 100 && game["turns"].as_u64() >= Some(turn - 1), "{game}");
        assert_eq!(desk.read("loads.txt").matches("loaded").count(), 2);
        assert!(!desk.path("soar_crash_log.txt").exists());
    }
}

/// The worker is gone before it can clean up, and so is the program, as when a cluster ends a job.
#[test]
#[cfg(target_os = "linux")]
fn no_copy_of_a_submission_outlives_the_death_of_both_program_and_worker() {
    let desk = Desk::new();
    let sleeper =
        "sp {a (state <s> ^superstate nil) --> (cmd ctf |loaded.txt| echo) (wait 900000)}";
    desk.write("s.toml", CASE).write("in/a.soar", sleeper);
    let mut grade = desk.command("grade s.toml in --out out --timeout 900".split(' '));
    let mut grade = grade.stderr(std::process::Stdio::null()).spawn().unwrap();
    crate::support::eventually("the agent is loaded", || desk.scratch_has("loaded.txt"));
    let ids = Vec::from_iter(desk.process_ids().iter().map(u32::to_string)).join(" ");
    let kill = format!("kill -STOP {ids}; kill -KILL {ids}");
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    grade.wait().unwrap();
    crate::support::eventually("the copies are removed", || desk.scratch_folders() == 0);
}

#[test]
fn a_log_or_database_in_an_empty_folder_or_outside_costs_no_points() {
    let desk = Desk::new();
    desk.write("s.toml", CASE);
    for (student, commands) in [
        ("log", "output log logs/run.log"),
        ("entered", "pushd logs\noutput log run.log\npopd"),
        ("database", "smem --set database file\nsmem --set path db/a.db\nsmem --add {(<a> ^b c)}"),
        ("outside", "output log C:/Users/jo/run.log\noutput log --add hello\noutput log --close"),
    ] {
        desk.write(&format!("in/{student}.soar"), format!("{commands}\n{GOOD}"));
    }
    desk.eaters("grade s.toml in --out out", &[]).exits(0);
    assert_eq!(Vec::from_iter(statuses(&desk, "out").values()), ["passed"; 4]);
}
