//! Finding Soar, as the program's user meets it.

use crate::support::{Desk, Ran};

/// Runs the program on a machine that has no Soar yet.
fn without_soar(desk: &Desk, line: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = desk.command(line.split(' '));
    command.env_remove("EATERS_SOAR").env_remove("SOAR_HOME").env_remove("EATERS_OFFLINE");
    command.env("EATERS_CACHE", desk.path("cache")).envs(variables.iter().copied());
    command.output().unwrap().into()
}

#[test]
fn status_says_which_soar_is_used() {
    let library = soar_sml::Library::find().unwrap();
    let path = library.path().to_str().unwrap();
    Desk::new().eaters("soar status --soar", &[path]).exits(0).prints("Soar 9.6.").prints(path);
}

#[test]
fn offline_the_fix_is_given_and_built_in_players_still_play() {
    let (desk, offline) = (Desk::new(), [("EATERS_OFFLINE", "1")]);
    without_soar(&desk, "run --seed 1", &offline).exits(2).says("EATERS_OFFLINE").says("install");
    without_soar(&desk, "soar status", &offline).exits(2);
    without_soar(&desk, "run planner --seed 1", &offline).exits(0);
}

#[test]
fn an_index_that_does_not_answer_is_named() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let index = format!("http://{}/simple", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for connection in listener.incoming() {
            drop(connection);
        }
    });
    let ran = without_soar(&Desk::new(), "run --seed 1", &[("EATERS_SOAR_INDEX", &index)]);
    ran.exits(2).says(&index).says("--from");
}

#[test]
fn what_is_not_soar_is_refused() {
    let desk = Desk::new();
    desk.write("libSoar.so", "not a library").write("soar.whl", "not a wheel");
    desk.eaters("run --seed 1 --soar libSoar.so", &[]).exits(2).says("cannot load Soar from");
    desk.eaters("run --seed 1 --soar none.so", &[]).exits(2).says("none.so");
    without_soar(&desk, "soar install --from soar.whl", &[]).exits(2).says("soar.whl");
}

#[test]
fn a_damaged_library_that_was_named_is_blamed_and_not_to_be_deleted() {
    let sound = std::fs::read(soar_sml::Library::find().unwrap().path()).unwrap();
    let mut zeroed = sound.clone();
    zeroed[sound.len() / 8..sound.len() / 2].fill(0);
    for damaged in [&sound[..sound.len() / 3], &zeroed, b"my thesis"] {
        for line in ["soar status", "run --turns 5", "lab --no-open --port 0"] {
            let desk = Desk::new();
            let ran = desk.write("mine.bin", damaged).eaters(line, &["--soar", "mine.bin"]);
            assert!(!ran.exits(2).says("mine.bin").stderr.contains("delete"));
        }
    }
}

#[test]
fn a_damaged_library_in_the_cache_is_named_with_its_repair() {
    let (desk, sound) = (Desk::new(), soar_sml::Library::find().unwrap());
    let name = sound.path().file_name().unwrap().to_str().unwrap();
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let bytes = std::fs::read(sound.path()).unwrap();
    desk.write(&format!("cache/soar/9.6.5-{os}-{arch}/{name}"), &bytes[..1 << 20]);
    for line in ["soar status", "soar install", "run"] {
        let ran = without_soar(&desk, line, &[("EATERS_OFFLINE", "1")]).exits(2);
        ran.says(&format!("{name} is damaged")).says("eaters soar install --version 9.6.5");
    }
}

/// This is how macOS treats a process whose library does not fit its signature.
#[test]
#[cfg(unix)]
fn a_library_whose_process_is_killed_is_named() {
    use eaters_arena::{WorkerPool, process::Program};

    let library = soar_sml::Library::find().unwrap();
    let killed = Program::new("/bin/sh", ["-c", "read hello; read library; kill -9 $$"]);
    let error = WorkerPool::new(killed).with_soar(&library).soar_version().unwrap_err();
    assert!(error.to_string().contains(library.path().to_str().unwrap()), "{error}");
}
