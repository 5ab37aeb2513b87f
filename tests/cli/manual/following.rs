//! Follows each page as its reader would: saves its files, types its commands and reads their output.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    os::unix::fs::symlink,
};

use super::{
    commands::{in_sentences, is_excused, is_for_eaters},
    page::{Block, Page},
    reader::Reader,
};
use crate::support::repository;

/// The pages whose Python is run by `tests/python/test_manual.py` or `tests/attach/scenes.py`.
const WITH_PYTHON: [&str; 3] = ["worlds", "players", "attach"];

#[test]
fn your_first_eater_goes_as_the_page_says() {
    let blocks = Lesson::follow(&Page::named("first-eater"));
    assert!(blocks >= 6, "only {blocks} blocks of commands were found");
}

#[test]
#[ignore = "needs GNU parallel and Python"]
fn every_other_page_can_be_followed() {
    let pages = Page::for_users().filter(|page| page.name() != "first-eater");
    let blocks: usize = pages.map(|page| Lesson::follow(&page)).sum();
    assert!(blocks >= 30, "only {blocks} blocks of commands were found");
}

#[test]
#[ignore = "needs Python and a network namespace"]
fn every_command_of_ours_in_a_sentence_works() {
    let reference = Page::named("reference").text;
    let mut tried = BTreeSet::new();
    for page in Page::for_users() {
        for command in in_sentences(&page) {
            if !is_for_eaters(&command) || !tried.insert(command.clone()) {
                continue;
            }
            let mut reader = Reader::of(&page);
            if command.contains("game.jsonl") {
                let play = if command.contains("pacs") { "pacs play" } else { "run" };
                reader.run(&format!("eaters {play} greedy random --seed 1 --record game.jsonl"), 0);
            }
            // The hidden commands are for the program itself to start.
            let name = command.split(' ').skip_while(|word| *word != "eaters").nth(1).unwrap();
            let is_hidden =
                !name.starts_with('-') && !reference.contains(&format!("## eaters {name}\n"));
            let ran = reader.type_in(&if is_hidden {
                format!("{command} --help")
            } else {
                command.clone()
            });
            // A sentence may name a command or a flag, and give it no value.
            let is_name = command.chars().all(|c| c.is_ascii_lowercase() || "- ".contains(c))
                && ran.status == Some(2)
                && ran.stderr.contains(" required ");
            assert!(ran.status == Some(0) || is_name, "{page}: {command}\n{}", ran.stderr);
        }
    }
    assert!(tried.len() >= 30, "only {tried:?} were found");
}

/// How far a reader has got in a page.
struct Lesson<'p> {
    reader: Reader<'p>,
    /// The blocks that make up each file that the page has had its reader save.
    files: HashMap<String, Vec<String>>,
    /// The files of rules that no command has named since they were last saved.
    unused: BTreeSet<String>,
    /// All that the latest block of commands wrote.
    output: String,
    blocks_run: usize,
}

impl<'p> Lesson<'p> {
    /// Follows a page to its end, and says how many blocks of commands were run.
    fn follow(page: &'p Page) -> usize {
        let reader = Reader::of(page);
        symlink(repository("examples"), reader.desk.path("examples")).unwrap();
        let (files, unused) = (HashMap::new(), BTreeSet::new());
        let mut lesson = Self { reader, files, unused, output: String::new(), blocks_run: 0 };
        for block in page.blocks() {
            lesson.take(block);
        }
        assert!(lesson.unused.is_empty(), "{page}: no command uses {:?}", lesson.unused);
        lesson.blocks_run
    }

    fn take(&mut self, block: Block) {
        let page = self.reader.page;
        match (block.language.as_str(), block.mark.as_str()) {
            ("sh", "") => self.run(&block.text, 0),
            ("sh", "fails") => self.run(&block.text, 1),
            ("text", "output") => self.compare(&block.text),
            ("toml", "") if block.text.contains("[[case]]") => self.play(&block.text),
            ("text" | "toml" | "json", "") => self.run_settings(&block.text),
            ("soar" | "toml", file) if !file.is_empty() => self.save(block),
            ("python", "") if WITH_PYTHON.contains(&page.name()) => {}
            ("python", _) if WITH_PYTHON.contains(&page.name()) => self.save(block),
            // `services.rs` runs the first, and `tests/wheel/test_installing.py` the others.
            ("sh", "run_autograder" | "setup.sh") | ("dockerfile", "") => {}
            // `every_block_of_rust_is_compiled_and_run` sees to these.
            ("rust", "") => {}
            _ => panic!("{page}: no test runs this block:\n{}", block.text),
        }
    }

    fn run(&mut self, lines: &str, status: i32) {
        self.unused.retain(|file| !lines.contains(file.as_str()));
        self.output = self.reader.run(lines, status);
        self.blocks_run += 1;
    }

    /// Runs the commands that are the values of another program's settings. No other may hide in the block.
    fn run_settings(&mut self, text: &str) {
        for line in text.lines().filter(|line| !is_excused(self.reader.page, line)) {
            let is_stray = is_for_eaters(line) || line.starts_with("sp {");
            assert!(!is_stray, "{}: no test runs {line}", self.reader.page);
            if let Some((_, value)) = line.split_once(" = \"eaters ") {
                self.run(&format!("eaters {}", value.trim_end_matches('"')), 0);
            }
        }
    }

    /// Adds a block to the file that its mark names. It replaces a block that starts with the same line.
    fn save(&mut self, block: Block) {
        if block.language == "soar" {
            self.unused.insert(block.mark.clone());
        }
        let blocks = self.files.entry(block.mark.clone()).or_default();
        match blocks.iter_mut().find(|old| old.lines().next() == block.text.lines().next()) {
            Some(old) => *old = block.text,
            None => blocks.push(block.text),
        }
        fs::write(self.reader.folder.join(block.mark), blocks.join("\n")).unwrap();
    }

    /// The agent may fail a scenario, but the scenario must be usable.
    fn play(&mut self, scenario: &str) {
        fs::write(self.reader.folder.join("block.toml"), scenario).unwrap();
        fs::copy(self.reader.desk.path("my.soar"), self.reader.folder.join("block.soar")).unwrap();
        let ran = self.reader.type_in("eaters test block.toml --agent block.soar");
        assert!(matches!(ran.status, Some(0 | 1)), "{}: {}", self.reader.page, ran.stderr);
    }

    fn compare(&self, expected: &str) {
        let (page, output) = (self.reader.page, &self.output);
        for line in expected.lines().map(str::trim).filter(|line| *line != "…") {
            assert!(output.contains(line), "{page}: no {line:?} in:\n{output}");
        }
    }
}
