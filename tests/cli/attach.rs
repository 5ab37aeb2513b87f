//! `eaters lab --attach`, on hosts that are written with Soar's Python bindings.
//!
//! Soar listens on every interface, so each scene runs in a network namespace of its own.
#![cfg(target_os = "linux")]

use std::{env, process::Command};

use crate::support::{Desk, repository};

const THREADS: [&str; 2] = ["own", "caller"];

#[track_caller]
fn play(scene: &[&str]) {
    let mut command = Command::new("timeout");
    command.arg("300").arg(env::var_os("EATERS_PYTHON").unwrap_or("python3".into()));
    command.args(["-B", &repository("tests/attach/scenes.py")]).args(scene);
    let output = command.env("EATERS_BIN", env!("CARGO_BIN_EXE_eaters")).output().unwrap();
    assert!(output.status.success(), "{scene:?}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs Python"]
fn a_seeded_host_takes_the_same_decisions_and_keeps_its_settings() {
    play(&["same_decisions", "own", "file"]);
    play(&["same_decisions", "caller", "tcp"]);
}

#[test]
#[ignore = "needs Python"]
fn the_lab_steps_runs_and_stops_a_host_that_is_idle() {
    for thread in THREADS {
        play(&["own_runs", thread]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_hosts_run_is_paused_and_goes_on_when_the_page_or_the_lab_is_gone() {
    for thread in THREADS {
        play(&["hosts_runs", thread]);
    }
}

#[test]
#[ignore = "needs Python"]
fn agents_are_followed_as_they_come_and_go() {
    for thread in THREADS {
        play(&["agents_come_and_go", thread]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_the_user_has_sourced_is_reloaded_in_a_paused_run() {
    play(&["reloading"]);
}

#[test]
#[ignore = "needs Python"]
fn a_host_whose_output_is_off_or_on_its_console_is_said_to_have_that() {
    play(&["output_settings"]);
}

#[test]
#[ignore = "needs Python"]
fn a_host_that_does_not_check_for_commands_is_told_to() {
    play(&["deaf_host"]);
}

#[test]
#[ignore = "needs Python"]
fn other_programs_and_bad_frames_get_a_clear_error() {
    play(&["strangers"]);
}

#[test]
#[ignore = "needs Python"]
fn the_manuals_host_can_be_debugged() {
    play(&["manuals_host"]);
}

#[test]
#[ignore = "needs Python"]
fn a_clients_input_is_written_with_no_game_and_refused_aloud_in_one() {
    play(&["input_of_a_client"]);
}

#[test]
fn attaching_takes_no_game_or_players() {
    let desk = Desk::new();
    for flags in ["my.soar --attach", "--attach --game none", "--attach --debugger"] {
        desk.eaters(&format!("lab --no-open {flags}"), &[]).exits(2).says("cannot be used with");
    }
    desk.eaters("lab --no-open --attach 0", &[]).exits(2).says("invalid value");
}
