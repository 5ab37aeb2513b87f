//! A reader of the manual, with a shell and the files that a page supposes them to have.

use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{commands::is_excused, page::Page};
use crate::support::{Desk, Ran, repository};

const SCENARIO: &str = "
[[case]]
name = 'eats'
board = '#@nnb#'
turns = 3
expect.min_score = 20

[[case]]
name = 'eats in secret'
hidden = true
board = '#bnn@#'
turns = 3
expect.min_score = 20";

/// What a reader, or psyleague, would put in place of a page's words.
const BLANKS: [(&str, &str); 4] = [
    (" PLAYER ", " mapper "),
    (" A B ", " fighter patrol "),
    ("YOUR_SECRET_NUMBER", "314159265358979"),
    ("%DIR%/%ALL_PLAYERS%.exe", "./new ./old"),
];

pub(super) struct Reader<'p> {
    pub(super) page: &'p Page,
    pub(super) desk: Desk,
    /// Where the page's commands have taken the shell.
    pub(super) folder: PathBuf,
}

impl<'p> Reader<'p> {
    pub(super) fn of(page: &'p Page) -> Self {
        let desk = Desk::new();
        let example = |path| fs::read(repository(&format!("examples/{path}"))).unwrap();
        let agent = match page.name() {
            name if name.starts_with("pacs") => "agents/pacs/forager.soar",
            "tanksoar" => "agents/tanksoar/fighter.soar",
            _ => "agents/wanderer.soar",
        };
        desk.write("my.soar", example(agent)).write("lab.toml", SCENARIO);
        desk.write("submissions/ada.soar", example("labs/1-first-move/solution.soar"));
        desk.write("submissions/ben.soar", example("labs/1-first-move/starter.soar"));
        desk.write(
            "transcript.txt",
            "5 3\n#####\n#   #\n#####\n0 0\n2\n0 1 1 1 ROCK 0 0\n0 0 3 1 ROCK 0 0\n1\n2 1 1\n",
        );
        // This stands in for Java TankSoar's map of that name.
        desk.write("default.txt", "#########\n#>..m..<#\n#.##.##.#\n#e.m.m.h#\n#########\n");
        desk.write("bot.py", "import os\nos.execvp('eaters', ['eaters', 'pacs', 'bot', 'greedy'])");
        for bot in ["new", "old"] {
            desk.write(bot, "#!/bin/sh\nexec eaters pacs bot greedy\n");
            fs::set_permissions(desk.path(bot), fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self { page, folder: desk.path(""), desk }
    }

    /// Types the lines that are not excused, up to the first that fails.
    pub(super) fn type_in(&mut self, lines: &str) -> Ran {
        let lines = lines.replace("\\\n", "");
        let lines = lines.lines().filter(|line| !is_excused(self.page, line));
        let mut script = Vec::from_iter(lines).join("\n");
        for (blank, filled) in BLANKS {
            script = script.replace(blank, filled);
        }
        if self.page.name() == "performance" {
            script = with_one_game(&script);
        }

        let programs = Path::new(env!("CARGO_BIN_EXE_eaters")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
        let note = self.desk.path("last-folder");
        let script = format!("{}\n{script}\npwd >\"$0\"", include_str!("shell.sh"));
        let mut shell = Command::new("bash");
        shell.args(["-c", &script]).arg(&note).current_dir(&self.folder).stdin(Stdio::null());
        shell.env("PATH", path).env("NO_COLOR", "1").env_remove("GITHUB_ACTIONS");
        let ran = Ran::from(shell.output().unwrap());
        if let Ok(folder) = fs::read_to_string(note) {
            self.folder = folder.trim_end().into();
        }
        ran
    }

    /// Gives all that the lines wrote.
    #[track_caller]
    pub(super) fn run(&mut self, lines: &str, status: i32) -> String {
        let ran = self.type_in(lines);
        let output = ran.stdout + &ran.stderr;
        assert_eq!(ran.status, Some(status), "{}:\n{lines}\n{output}", self.page);
        output
    }
}

/// A measurement takes hundreds of games, and one is enough to try its command.
fn with_one_game(script: &str) -> String {
    let mut parts = script.split("--games ");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |all, part| all + "--games 1" + part.trim_start_matches(char::is_numeric))
}
