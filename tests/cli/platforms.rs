//! What must hold on every platform, though each needs its own code for it.

use std::process::Command;

use crate::support::{Desk, Ran, eventually, fixture};

#[test]
fn soar_writes_files_whose_names_have_accents() {
    let (desk, walker) = (Desk::new(), soar_sml::quote(&fixture("walker")));
    let agent = format!("source {walker}\nsave agent 日本.soar\noutput log résumé.txt");
    desk.write("élève/a.soar", agent).eaters("run élève/a.soar --turns 2", &[]).exits(0);
    assert!(desk.path("élève/résumé.txt").exists());
    assert!(desk.read("élève/日本.soar").contains("propose*step"));
}

#[test]
fn a_bot_does_not_outlive_a_game_that_is_killed() {
    // Another eaters, which would serve its lab for ever.
    let bot =
        format!("cmd:\"{}\" lab planner --no-open --port 0 >said", env!("CARGO_BIN_EXE_eaters"));
    let desk = Desk::new();
    let mut play = desk.command(["pacs", "play", "greedy", &bot, "--turn-ms", "600000"]);
    let mut play = play.spawn().unwrap();
    let address = || {
        let said = std::fs::read_to_string(desk.path("said")).ok()?;
        Some(said.split_once("http://")?.1.split_once('/')?.0.to_owned())
    };
    eventually("the bot starts", || address().is_some());
    assert!(std::net::TcpStream::connect(address().unwrap()).is_ok());
    play.kill().unwrap();
    play.wait().unwrap();
    eventually("the bot ends", || std::net::TcpStream::connect(address().unwrap()).is_err());
}

/// Pastes the commands of some failures into a shell, and expects the same failures.
fn repeat_in(shell: impl Fn(&str) -> Command) {
    let names = ["it's $hard, 100%PATH% & (more)!", "a \"quote\" and `b`", "@x;y {z} ^#", "$x"];
    let case = |name| format!("[[case]]\nname = {name:?}\nturns = 3\nexpect.min_score = 999\n");
    let desk = Desk::new();
    desk.write("my labs/s.toml", names.map(case).concat() + "train = 1\nseeds = 3\n");
    desk.write("a$b é.soar", crate::class::GOOD);
    let scenario = desk.path("my labs").join("s.toml").display().to_string();
    let first = desk.eaters("test --json --agent", &["a$b é.soar", &scenario]).exits(1);

    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_eaters")).parent().unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let path = [programs.into()].into_iter().chain(std::env::split_paths(&path));
    let path = std::env::join_paths(path).unwrap();
    assert_eq!(first.json_lines().len(), names.len());
    for case in first.json_lines() {
        let line = format!("{} --json", case["game"]["repeat"].as_str().unwrap());
        let again = shell(&line).current_dir(desk.path("")).env("PATH", &path).output().unwrap();
        let again = Ran::from(again).exits(1).json();
        assert_eq!(
            (&again["name"], &again["game"]["seed"]),
            (&case["name"], &case["game"]["seed"])
        );
    }
}

#[test]
fn repeat_commands_work_in_the_systems_shell() {
    repeat_in(|line| {
        let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
        #[cfg(unix)]
        shell.args(["-c", line]);
        shell
    });
}

#[test]
#[ignore = "needs PowerShell"]
fn repeat_commands_work_in_powershell() {
    repeat_in(|line| {
        let mut shell =
            Command::new(std::env::var_os("EATERS_POWERSHELL").unwrap_or("pwsh".into()));
        shell.args(["-NoProfile", "-Command", line]).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        shell.env("POWERSHELL_UPDATECHECK", "Off");
        shell
    });
}
