//! Bad input, and agents that hang, crash or meddle with their host.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::Value;

use crate::support::{Desk, Ran, eventually, fixture};

/// Runs the walker, with more rules or commands after its own.
fn walker_with(desk: &Desk, more: &str, flags: &str) -> Ran {
    desk.write("a.soar", format!("source {}\n{more}", soar_sml::quote(&fixture("walker"))));
    desk.eaters(&format!("run a.soar --seed 1 --turns 10 --json {flags}"), &[])
}

#[track_caller]
fn assert_walked(ran: &Ran) {
    let game = ran.json();
    assert_eq!((&game["turns"], &game["eaters"][0]["idle_turns"]), (&10.into(), &0.into()));
    assert_eq!((ran.status, &game["eaters"][0]["status"]), (Some(0), &"playing".into()));
}

fn statuses(game: &Value) -> Vec<&Value> {
    game["eaters"].as_array().unwrap().iter().map(|eater| &eater["status"]).collect()
}

#[test]
fn unusable_input_is_named_with_its_fix() {
    let desk = Desk::new();
    desk.write("mine.soar", "").write("folder/a", "").write("bad.txt", "####\n#@q#\n####");
    desk.write("tiny.txt", "#@#");
    for (line, phrase) in [
        ("run mien.soar", "Did you mean `mine.soar`?"),
        ("run gredy", "Did you mean `greedy`?"),
        ("run nowhere/else.soar", "Give the path of a Soar file"),
        ("run folder", "is a folder"),
        ("run script:none.txt", "none.txt: there is no such file"),
        ("run --map bad.txt", "bad.txt:2:3: 'q' is not a cell"),
        ("run random random --map tiny.txt", "no free cell"),
        ("run random random random random random random random random", "at most 7 eaters"),
        ("run random random --name a --name a", "already an eater named `a`"),
        ("run --games 0", "--games"),
        ("run --jobs 0", "from 1 to 1024"),
        ("run --timeout 0", "above 0"),
        ("run --timeout inf", "above 0"),
        ("run random --record none/game.jsonl", "cannot write none/game.jsonl"),
        ("run random --csv none/games.csv", "cannot write none/games.csv"),
        ("worker", "not by hand"),
    ] {
        assert_eq!(desk.eaters(line, &[]).exits(2).says(phrase).stdout, "");
    }
}

#[test]
fn a_hang_is_blamed_on_its_agent_and_the_others_get_their_whole_game() {
    let desk = Desk::new();
    let walker = fixture("walker");
    let hang = fixture("hang");
    let line = "run --seed 1 --turns 20 --timeout 4 --json --record game.jsonl";
    let game = desk.eaters(line, &[&walker, &hang, &walker]).exits(1).json();
    assert_eq!(statuses(&game), ["playing", "timed-out", "playing"]);
    let idle: Vec<_> = (0..3).map(|seat| &game["eaters"][seat]["idle_turns"]).collect();
    assert_eq!(idle, [0, 15, 0]);
    assert!(game["eaters"][1]["diagnosis"].as_str().unwrap().starts_with("Timed out on turn 6"));
    desk.eaters("replay game.jsonl --verify", &[]).exits(0).prints("20 turns").prints("timed-out");
    assert_eq!(desk.scratch_folders(), 0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_crash_keeps_its_score_and_the_batch_goes_on() {
    let desk = Desk::new();
    desk.write("map.txt", "#@nnnn#\n#######\n#@....#");
    let line = "run --map map.txt --seed 1 --turns 8 --games 3 --jobs 1 --json";
    let games = desk.eaters(line, &[&fixture("overflow"), &fixture("walker")]).exits(1);
    assert_eq!(games.json_lines().len(), 3);
    for game in games.json_lines() {
        assert_eq!(statuses(&game), ["crashed", "playing"]);
        assert_eq!((&game["eaters"][0]["score"], &game["turns"]), (&10.into(), &8.into()));
    }
    let games = games.says("Crashed on turn 3: Soar ended with an arithmetic fault").says("`div`");
    assert!(!games.stderr.contains("memory"));
}

#[test]
fn an_agent_that_eats_memory_crashes_and_leaves_nothing_behind() {
    let desk = Desk::new();
    let line = "run greedy --seed 1 --turns 60 --memory 100 --timeout 100 --json";
    let game = desk.eaters(line, &[&fixture("glutton")]).exits(1).says("ran out of memory").json();
    assert_eq!(statuses(&game), ["playing", "crashed"]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn an_agent_that_reinitialises_itself_cannot_hold_up_the_game() {
    let rule = "sp {again (state <s> ^io.input-link.eater) --> (cmd soar init)}";
    let game = walker_with(&Desk::new(), rule, "--timeout 2 greedy").json();
    assert_ne!(statuses(&game)[0], "playing");
    assert_eq!((&game["turns"], &game["eaters"][1]["idle_turns"]), (&10.into(), &0.into()));
}

#[test]
#[cfg(unix)]
fn a_hang_while_loading_is_a_time_out() {
    let desk = Desk::new();
    assert!(
        std::process::Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success()
    );
    let game = walker_with(&desk, "source pipe", "--timeout 1 greedy").exits(1);
    assert_eq!(statuses(&game.json()), ["timed-out", "playing"]);
    assert!(!game.says("Timed out while loading").stderr.contains("match"));
}

#[test]
fn a_halt_is_a_result_and_the_others_play_on() {
    let halt = "sp {quit (state <s> ^io.output-link.move.status) --> (halt)}";
    let game = walker_with(&Desk::new(), halt, "wanderer").exits(0).json();
    assert_eq!(statuses(&game), ["halted", "playing"]);
    assert_eq!((&game["turns"], &game["eaters"][1]["idle_turns"]), (&10.into(), &0.into()));
    let game = walker_with(&Desk::new(), halt, "").exits(0).json();
    assert_eq!((&game["turns"], &game["end"]), (&1.into(), &"no-eater-can-act".into()));
}

#[test]
fn an_interrupt_costs_nobody_a_turn() {
    let rule = "sp {pause (state <s> ^operator <o>) --> (interrupt)}";
    let ran = walker_with(&Desk::new(), rule, "wanderer");
    assert_walked(&ran);
    assert_eq!(ran.json()["eaters"][1]["idle_turns"], 0);
}

#[test]
fn what_a_file_does_to_its_host_changes_nothing() {
    for (meddling, message) in [
        ("run", "a file may not run the agent"),
        ("alias run echo\nalias soar echo", ""),
        ("soar stop-phase apply", ""),
        ("pushd ..", ""),
        ("sp {a (state <s> ^superstate nil) --> (cmd cd |..|)}", ""),
        (
            "output console on\nsp {a (state <s> ^operator) --> (write |{half a line|)}",
            "half a line",
        ),
        ("sp {a (state <s> ^superstate nil) --> (<s> ^x (exec unknown))}", ""),
        ("sp {a (state <s> ^superstate nil) --> (<s> ^x (div 1 0))}", "zero"),
        ("soar tcl on", ""),
    ] {
        let desk = Desk::new();
        assert_walked(&walker_with(&desk, meddling, "--record game.jsonl").says(message));
        assert!(desk.path("game.jsonl").exists(), "{meddling}");
    }
}

#[test]
fn an_endless_chain_of_elaborations_is_cut_short_with_a_warning() {
    let rules = "soar max-elaborations 10
        sp {first (state <s> ^superstate nil) --> (<s> ^n 0)}
        sp {next (state <s> ^n <n>) --> (<s> ^n (+ <n> 1))}";
    let ran = walker_with(&Desk::new(), rules, "").exits(0).says("max-elaborations");
    assert_eq!(ran.json()["turns"], 10);
}

#[test]
fn files_that_an_agent_writes_land_beside_it() {
    let desk = Desk::new();
    assert_walked(&walker_with(&desk, "output command-to-file rules.txt print", ""));
    assert!(desk.read("rules.txt").contains("propose*step"));
}

#[test]
fn files_that_cannot_load_say_why() {
    for (text, message) in [("exit", "a.soar:2"), ("source a.soar", "sources itself")] {
        walker_with(&Desk::new(), text, "").exits(1).says(message);
    }
    walker_with(&Desk::new(), "source none.soar", "").exits(1).says("a.soar:2").says("none.soar");
}

#[test]
fn an_empty_file_stalls_and_other_encodings_play() {
    let desk = Desk::new();
    let text = format!("# a comment\rsource {}\r", soar_sml::quote(&fixture("walker")));
    let wide: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("empty.soar", "").write("cr.soar", text).write("wide.soar", wide);
    let ran = desk.eaters("run empty.soar cr.soar wide.soar --seed 1 --turns 5 --json", &[]);
    assert_eq!(statuses(&ran.json()), ["stalled", "playing", "playing"]);
    ran.exits(0).says("no rule proposes an operator");
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_or_folder_outlives_an_interrupted_or_killed_run() {
    use std::os::unix::process::ExitStatusExt;
    for signal in [2, 9] {
        let desk = Desk::new();
        let line = ["run", &fixture("hang"), "--games", "9", "--jobs", "2", "--timeout", "900"];
        let mut run = desk.interruptible(line).stderr(Stdio::null()).spawn().unwrap();
        eventually("the workers start", || desk.processes() == 3 && desk.workers_at_work() == 2);
        let kill = format!("kill -{signal} {}", run.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(signal));
        eventually("the workers end", || desk.processes() == 0);
        eventually("their folders go", || desk.scratch_folders() == 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_copy_of_an_isolated_agent_outlives_a_kill() {
    let desk = Desk::new();
    for _ in 0..8 {
        let mut run =
            desk.command(["run", &fixture("hang"), "mapper", "--isolate", "--timeout", "900"]);
        let mut run = run.stderr(Stdio::null()).spawn().unwrap();
        eventually("the agents' processes start", || desk.processes() == 4);
        run.kill().and_then(|()| run.wait()).unwrap();
        eventually("they end", || desk.processes() == 0);
        eventually("their folders go", || desk.scratch_folders() == 0);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for flag in ["--json", "--watch"] {
        let desk = Desk::new();
        let mut command =
            desk.command(["run", "random", "--seed", "1", "--games", "99999999", flag]);
        let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(run.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(Ran::from(run.wait_with_output().unwrap()).exits(0).stderr, "");
        eventually("the workers end", || desk.scratch_folders() == 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_names_the_file() {
    for flag in ["--record", "--csv", "--curve"] {
        let ran = Desk::new().eaters("run random --seed 1", &[flag, "/dev/full"]);
        ran.exits(2).says("cannot write /dev/full: No space left");
    }
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = Ran::from(Desk::new().command(["run", "random"]).stdout(full).output().unwrap());
    ran.exits(2).says("cannot write the results");
}

#[test]
#[cfg(target_os = "linux")]
fn a_worker_that_is_killed_from_outside_costs_its_agent_nothing() {
    let desk = Desk::new();
    desk.write("map.txt", "@...");
    let line = "run --map map.txt --seed 1 --turns 10000 --json --record game.jsonl";
    let mut command = desk.command(line.split(' ').chain([fixture("walker").as_str()]));
    let run = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually("file plays", || {
        desk.path("game.jsonl").metadata().is_ok_and(|file| file.len() > 2000)
    });
    let worker = desk.process_ids().into_iter().find(|&id| id != run.id()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -9 {worker}")]).status().unwrap();
    let game = Ran::from(run.wait_with_output().unwrap()).exits(0).json();
    assert_eq!((&game["turns"], &game["eaters"][0]["idle_turns"]), (&10000.into(), &0.into()));
    desk.eaters("replay game.jsonl --verify", &[]).exits(0);
}

#[test]
fn an_agents_escape_codes_do_not_reach_the_terminal() {
    let rule = "sp {a (state <s> ^superstate nil) --> (write |\x1b[2Jgone|)}";
    assert!(!walker_with(&Desk::new(), rule, "").says("gone").stderr.contains('\x1b'));
}

#[test]
fn a_project_from_a_machine_that_ignores_letter_case_loads() {
    let desk = Desk::new();
    desk.write("Extra.soar", "echo found it");
    assert_walked(&walker_with(&desk, "source extra.soar", "").says("found it"));
    walker_with(&desk, r"source lib\rules.soar", "").exits(1).says("write paths with /");
}
