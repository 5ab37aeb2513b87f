//! The commands and links in the README and the manual.
#![cfg(unix)]

mod trial;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::support::{Desk, Ran, repository};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|name| repository(name).into()))
        .collect()
}

/// The lines of a page's `sh` blocks that start eaters, or prepare for one that does.
fn commands(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    // These need a cluster, a container, a network or Gradescope's folders.
    let foreign = ["sbatch", "docker", "pip download", "/autograder"];
    let blocks = blocks.filter(|block| !foreign.iter().any(|word| block.contains(word)));
    let is_ours =
        |line: &&str| ["eaters ", "parallel ", "cd "].iter().any(|start| line.starts_with(start));
    let lines = |block: &str| -> Vec<_> {
        block.replace("\\\n", "").lines().filter(is_ours).map(str::to_owned).collect()
    };
    blocks.filter(|block| block.contains("eaters ")).flat_map(lines).collect()
}

/// A desk with the files that the manual supposes its reader to have.
fn readers_desk(page: &Path) -> Desk {
    let desk = Desk::new();
    std::os::unix::fs::symlink(repository("examples"), desk.path("examples")).unwrap();
    let example = |path| fs::read(repository(&format!("examples/{path}"))).unwrap();
    let agent = match page.file_stem().unwrap().to_str().unwrap() {
        name if name.starts_with("pacs") => "agents/pacs/forager.soar",
        "tanksoar" => "agents/tanksoar/fighter.soar",
        _ => "agents/wanderer.soar",
    };
    desk.write("my.soar", example(agent));
    desk.write("lab.toml", example("labs/1-first-move/scenario.toml"));
    desk.write("submissions/ada.soar", example("labs/1-first-move/solution.soar"));
    desk.write("submissions/ben.soar", example("labs/1-first-move/starter.soar"));
    desk.write(
        "transcript.txt",
        "5 3\n#####\n#   #\n#####\n0 0\n2\n0 1 1 1 ROCK 0 0\n0 0 3 1 ROCK 0 0\n1\n2 1 1\n",
    );
    desk.write("bot.py", "import os\nos.execvp('eaters', ['eaters', 'pacs', 'bot'])");
    desk
}

#[test]
#[ignore = "needs GNU parallel and Python"]
fn every_command_works() {
    let programs = Path::new(env!("CARGO_BIN_EXE_eaters")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for page in pages() {
        let desk = readers_desk(&page);
        let mut folder = desk.path("");
        for line in commands(&fs::read_to_string(&page).unwrap()) {
            if let Some(name) = line.strip_prefix("cd ") {
                folder.push(name);
                continue;
            }
            let line = line.replacen("eaters lab", "exec eaters lab --no-open", 1);
            // A busy machine must not put a bot out.
            let line = line.replacen("pacs play", "pacs play --turn-ms 20000", 1);
            let mut shell = Command::new("sh");
            shell.args(["-c", &line]).current_dir(&folder).env("PATH", &path).stdin(Stdio::null());
            if line.starts_with("exec") {
                let mut lab = shell.stdout(Stdio::piped()).spawn().unwrap();
                let mut said = BufReader::new(lab.stdout.take().unwrap()).lines();
                let serves = said.any(|line| line.unwrap().contains("http://127.0.0.1"));
                lab.kill().unwrap();
                lab.wait().unwrap();
                assert!(serves, "{page:?}: {line}");
            } else {
                let ran = Ran::from(shell.output().unwrap());
                assert_eq!(ran.status, Some(0), "{page:?}: {line}\n{}{}", ran.stdout, ran.stderr);
            }
            count += 1;
        }
    }
    assert!(count >= 30, "only {count} commands were found");
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(file.exists(), "{page:?}: {link}");
            if !section.is_empty() {
                let target = fs::read_to_string(file).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == section), "{page:?}: {link}");
            }
        }
    }
}

/// The blocks of `docs/soar.md` are doctests of `soar-sml`. Each other one is a module here.
#[test]
fn every_block_of_rust_is_compiled_and_run() {
    let mut blocks = Vec::new();
    for page in pages().into_iter().filter(|page| !page.ends_with("soar.md")) {
        let text = fs::read_to_string(page).unwrap();
        let own = text.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next());
        blocks.extend(own.map(str::to_owned));
    }
    assert_eq!(blocks, [include_str!("manual/trial.rs")]);
}
