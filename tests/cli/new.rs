//! `eaters new`.

use std::{fs, process::Command};

use crate::support::{Desk, Ran};

const WORKFLOW: &str = "p/.github/workflows/eaters.yml";

#[test]
fn the_starter_passes_the_steps_of_its_workflow() {
    let desk = Desk::new();
    desk.eaters("new p", &[]).exits(0);
    let workflow = desk.read(WORKFLOW);
    let steps: Vec<_> =
        workflow.lines().filter_map(|line| line.trim().strip_prefix("eaters ")).collect();
    assert_eq!(steps.len(), 2);
    for step in steps {
        let output = desk.command(step.split(' ')).current_dir(desk.path("p")).output().unwrap();
        Ran::from(output).exits(0);
    }
    assert!(desk.read("p/junit.xml").contains(r#"tests="3" failures="0" errors="0""#));
    assert!(workflow.contains("SOURCE: --git URL_OF_EATERS eaters\n"));
}

#[test]
fn no_file_is_replaced() {
    let desk = Desk::new();
    desk.write("p/scenario.toml", "mine").write("q/.gitignore", "mine");
    desk.eaters("new p", &[]).exits(2).says("scenario.toml exists");
    assert!(!desk.path("p/eater.soar").exists());
    desk.eaters("new q", &[]).exits(0);
    assert_eq!([desk.read("p/scenario.toml"), desk.read("q/.gitignore")], ["mine", "mine"]);
}

#[test]
fn the_workflow_installs_from_the_repository_that_is_named() {
    let desk = Desk::new();
    desk.eaters("new p --git", &["https://example.org/a; b"]).exits(2);
    desk.eaters("new p --git https://example.org/eaters.git", &[]).exits(0);
    assert!(desk.read(WORKFLOW).contains("SOURCE: --git https://example.org/eaters.git eaters\n"));
}

#[test]
fn the_workflow_installs_from_where_this_program_came() {
    for (source, expected) in [
        ("git+https://example.org/e?tag=v1#abc1", "--git https://example.org/e --rev abc1 eaters"),
        ("git+https://me:secret@example.org/e#abc1", "--git URL_OF_EATERS"),
        ("git+file:///home/me/e#abc1", "--git URL_OF_EATERS"),
        ("registry+https://example.org/index", "--git URL_OF_EATERS"),
        ("registry+https://github.com/rust-lang/crates.io-index", "eaters --version"),
    ] {
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let program = root.path().join(format!("bin/eaters{}", std::env::consts::EXE_SUFFIX));
        fs::create_dir(root.path().join("bin")).unwrap();
        fs::hard_link(env!("CARGO_BIN_EXE_eaters"), &program).unwrap();
        let list = format!("[v1]\n\"eaters 0.1.0 ({source})\" = [\"eaters\"]\n");
        fs::write(root.path().join(".crates.toml"), list).unwrap();
        let desk = Desk::new();
        Ran::from(Command::new(program).arg("new").arg(desk.path("p")).output().unwrap()).exits(0);
        assert!(desk.read(WORKFLOW).contains(&format!("SOURCE: {expected}")), "{source}");
    }
}

#[test]
fn the_workflow_installs_the_wheel_that_is_named() {
    let (desk, wheel) = (Desk::new(), "eaters-0.1.0-py3-none-manylinux2014_x86_64.whl");
    desk.write(wheel, "wheel").write("eaters-0.1.0-py3-none-win_amd64.whl", "");
    desk.eaters("new p --wheel eaters-0.1.0-py3-none-win_amd64.whl", &[]).exits(2).says("Linux");
    let ran =
        desk.eaters("new p --wheel https://me:secret@example.org/e-linux_x86_64.whl", &[]).exits(2);
    assert!(!ran.stderr.contains("secret") && !desk.path("p").exists());

    desk.eaters("new p --wheel https://example.org/e-win_amd64.whl", &[]).exits(2);
    desk.eaters("new p --wheel", &[wheel]).exits(0);
    assert!(desk.read(WORKFLOW).contains(&format!("EATERS_WHEEL: \".github/{wheel}\"")));
    assert_eq!(desk.read(&format!("p/.github/{wheel}")), "wheel");
    desk.eaters("new q --wheel https://example.org/e-linux_x86_64.whl", &[]).exits(0);
    let workflow = desk.read("q/.github/workflows/eaters.yml");
    assert!(workflow.contains("EATERS_WHEEL: \"https://example.org/e-linux_x86_64.whl\""));
}

#[test]
fn the_workflow_installs_the_linux_wheel_beside_this_programs_own() {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = root.path().join(format!("bin/eaters{}", std::env::consts::EXE_SUFFIX));
    let record = root.path().join(concat!("eaters-", env!("CARGO_PKG_VERSION"), ".dist-info"));
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::create_dir(&record).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_eaters"), &program).unwrap();
    let origin = r#"{"url": "https://example.org/v1/eaters-0.1.0-py3-none-win_amd64.whl"}"#;
    fs::write(record.join("direct_url.json"), origin).unwrap();
    let desk = Desk::new();
    Ran::from(Command::new(program).arg("new").arg(desk.path("p")).output().unwrap()).exits(0);
    let workflow = desk.read(WORKFLOW);
    assert!(
        workflow.contains("WHEEL: \"https://example.org/v1/") && workflow.contains("x86_64.whl")
    );
}

#[test]
fn labs_and_examples_need_no_checkout() {
    let desk = Desk::new();
    desk.eaters("new --lab 4", &[]).exits(0).says("README.md");
    assert!(desk.path("lab-4/README.md").exists() && !desk.path("lab-4/solution.soar").exists());
    desk.eaters("new --examples", &[]).exits(0);
    let solution = "examples/labs/4-opponents/solution.soar";
    desk.eaters("test lab-4/scenario.toml --agent", &[solution]).exits(0);
    desk.eaters("run examples/agents/nibbler.soar --turns 5", &[]).exits(0);

    desk.eaters("new --lab 4", &[]).exits(2).says("exists");
    desk.eaters("new --lab 99", &[]).exits(2).says("1-first-move");
}
