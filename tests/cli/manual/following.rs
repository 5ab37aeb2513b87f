//! Follows each page as its reader would: saves its files, types its commands and reads their output.

use std::{
    collections::HashMap,
    env, fs,
    io::{BufRead, BufReader},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::page::{Block, Page};
use crate::support::{Desk, Ran, repository};

/// A line of an `sh` block is run if it starts with one of these.
const PROGRAMS: [&str; 2] = ["eaters ", "parallel "];
/// A block that has one of these needs a cluster, a container, Gradescope's folders or Java.
const FOREIGN: [&str; 4] = ["sbatch", "docker", "/autograder", "java -jar"];

#[test]
fn your_first_eater_goes_as_the_page_says() {
    let commands = Reader::follow(&Page::named("first-eater"));
    assert!(commands >= 6, "only {commands} commands were found");
}

#[test]
#[ignore = "needs GNU parallel and Python"]
fn every_page_can_be_followed() {
    let commands: usize = Page::all().map(|page| Reader::follow(&page)).sum();
    assert!(commands >= 50, "only {commands} commands were found");
}

struct Reader<'p> {
    page: &'p Page,
    desk: Desk,
    folder: PathBuf,
    /// The blocks that make up each file that the page has had its reader save.
    files: HashMap<String, Vec<String>>,
    /// All that the latest command wrote.
    output: String,
    commands: usize,
}

impl<'p> Reader<'p> {
    /// Follows a page to its end, and says how many commands were run.
    fn follow(page: &'p Page) -> usize {
        let desk = desk_for(page);
        let folder = desk.path("");
        let mut reader =
            Self { page, desk, folder, files: HashMap::new(), output: String::new(), commands: 0 };
        for block in page.blocks() {
            reader.take(block);
        }
        reader.commands
    }

    fn take(&mut self, block: Block) {
        match (block.language.as_str(), block.mark.as_str()) {
            ("sh", "") => self.type_in(&block.text, 0),
            ("sh", "fails") => self.type_in(&block.text, 1),
            ("text", "output") => self.compare(&block.text),
            ("soar", "") => self.load(&block.text),
            ("toml", "") if block.text.contains("[[case]]") => self.play(&block.text),
            (_, "") => {
                let has_command = block.text.lines().any(|line| line.starts_with("eaters "));
                let has_rule = block.text.lines().any(|line| line.starts_with("sp {"));
                assert!(
                    !has_command && !has_rule,
                    "{}: this is not run:\n{}",
                    self.page,
                    block.text
                );
            }
            _ => self.save(block),
        }
    }

    /// Adds a block to the file that its mark names. It replaces a block that starts with the same line.
    fn save(&mut self, block: Block) {
        let blocks = self.files.entry(block.mark.clone()).or_default();
        match blocks.iter_mut().find(|old| old.lines().next() == block.text.lines().next()) {
            Some(old) => *old = block.text,
            None => blocks.push(block.text),
        }
        fs::write(self.folder.join(block.mark), blocks.join("\n")).unwrap();
    }

    fn load(&self, rules: &str) {
        let checked = self.desk.write("block.soar", rules).eaters("check --json block.soar", &[]);
        let errors = checked.json()["errors"].as_array().unwrap().clone();
        assert!(errors.is_empty(), "{}: {errors:?}", self.page);
    }

    /// The agent may fail a scenario, but the scenario must be usable.
    fn play(&self, scenario: &str) {
        fs::write(self.folder.join("block.toml"), scenario).unwrap();
        let agent = self.desk.path("my.soar");
        let mut test = self.shell("eaters test block.toml --agent \"$0\"");
        let ran = Ran::from(test.arg(agent).output().unwrap());
        assert!(matches!(ran.status, Some(0 | 1)), "{}: {}", self.page, ran.stderr);
    }

    fn compare(&self, expected: &str) {
        for line in expected.lines().map(str::trim).filter(|line| *line != "…") {
            assert!(self.output.contains(line), "{}: no {line:?} in:\n{}", self.page, self.output);
        }
    }

    fn type_in(&mut self, lines: &str, status: i32) {
        if !lines.contains("eaters ") || FOREIGN.iter().any(|word| lines.contains(word)) {
            return;
        }
        for line in lines.replace("\\\n", "").lines() {
            if let Some(name) = line.strip_prefix("cd ") {
                self.folder.push(name);
            } else if let Some(flags) = line.strip_prefix("eaters lab") {
                self.open_lab(flags);
            } else if PROGRAMS.iter().any(|program| line.starts_with(program)) {
                self.run(line, status);
            }
        }
    }

    fn run(&mut self, line: &str, status: i32) {
        // A busy machine must not put a bot out.
        let line = line.replacen("pacs play", "pacs play --turn-ms 20000", 1);
        let ran = Ran::from(self.shell(&line).output().unwrap());
        self.output = ran.stdout + &ran.stderr;
        assert_eq!(ran.status, Some(status), "{}: {line}\n{}", self.page, self.output);
        self.commands += 1;
    }

    fn open_lab(&mut self, flags: &str) {
        let mut shell = self.shell(&format!("exec eaters lab --no-open{flags}"));
        let mut lab = shell.stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(lab.stdout.take().unwrap()).lines();
        let serves = said.any(|line| line.unwrap().contains("http://127.0.0.1"));
        lab.kill().unwrap();
        lab.wait().unwrap();
        assert!(serves, "{}: eaters lab{flags}", self.page);
        self.commands += 1;
    }

    fn shell(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_eaters")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&self.folder).stdin(Stdio::null());
        shell.env("PATH", path).env("NO_COLOR", "1").env_remove("GITHUB_ACTIONS");
        shell
    }
}

/// A desk with the files that the manual supposes its reader to have.
fn desk_for(page: &Page) -> Desk {
    let desk = Desk::new();
    symlink(repository("examples"), desk.path("examples")).unwrap();
    let example = |path| fs::read(repository(&format!("examples/{path}"))).unwrap();
    let agent = match page.name() {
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
