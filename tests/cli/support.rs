//! A folder to run the program in.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

/// A path in the repository.
pub(crate) fn repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).display().to_string()
}

/// One of the agents in `tests/agents`, most of which are broken in exactly one way.
pub(crate) fn fixture(name: &str) -> String {
    repository(&format!("tests/agents/{name}.soar"))
}

/// A path among the files of Java Eaters, which only ignored tests may read.
pub(crate) fn shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("EATERS_SHARED").expect("EATERS_SHARED is not set")).join(path)
}

/// Waits for something that another process is about to do.
#[track_caller]
pub(crate) fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// An empty working directory, and a folder of its own for workers' scratch folders.
pub(crate) struct Desk {
    folder: TempDir,
    scratch: TempDir,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), scratch: TempDir::new().unwrap() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        self.seat(Command::new(env!("CARGO_BIN_EXE_eaters")), args)
    }

    /// Tests that run in the background ignore Ctrl-C, and would pass that on to the program.
    #[cfg(target_os = "linux")]
    pub(crate) fn interruptible(
        &self,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut env = Command::new("env");
        env.args(["--default-signal=INT", env!("CARGO_BIN_EXE_eaters")]);
        self.seat(env, args)
    }

    fn seat(
        &self,
        mut command: Command,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        command.args(args).current_dir(self.folder.path()).stdin(Stdio::null());
        command
            .envs(["TMPDIR", "TMP"].map(|name| (name, self.scratch.path())))
            .env("NO_COLOR", "1")
            .env_remove("GITHUB_ACTIONS");
        command
    }

    pub(crate) fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Runs a command line that has no quotes, followed by `more`, which may hold spaces.
    pub(crate) fn eaters(&self, line: &str, more: &[&str]) -> Ran {
        self.run(line.split_whitespace().chain(more.iter().copied()))
    }

    /// How many workers have a scratch folder.
    pub(crate) fn scratch_folders(&self) -> usize {
        fs::read_dir(self.scratch.path()).unwrap().count()
    }

    /// Whether there is a file of this name anywhere in a scratch folder.
    #[cfg(target_os = "linux")]
    pub(crate) fn scratch_has(&self, name: &str) -> bool {
        fn holds(folder: &Path, name: &str) -> bool {
            let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
            files.any(|file| file.file_name() == name || holds(&file.path(), name))
        }
        holds(self.scratch.path(), name)
    }

    /// How many workers have begun to use theirs.
    #[cfg(target_os = "linux")]
    pub(crate) fn workers_at_work(&self) -> usize {
        let folders = fs::read_dir(self.scratch.path()).unwrap().flatten();
        folders
            .filter(|folder| {
                fs::read_dir(folder.path()).is_ok_and(|mut files| files.next().is_some())
            })
            .count()
    }

    /// How many living processes were started from this desk, or by those that were.
    #[cfg(target_os = "linux")]
    pub(crate) fn processes(&self) -> usize {
        self.process_ids().len()
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn process_ids(&self) -> Vec<u32> {
        let mark = format!("TMPDIR={}\0", self.scratch.path().display());
        let ids = fs::read_dir("/proc").unwrap().flatten();
        let ids = ids.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_marked = |id: &u32| {
            let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            String::from_utf8_lossy(&environment).contains(&mark)
        };
        ids.filter(is_marked).collect()
    }
}

/// What a run of the program gave.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds this.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Asserts that standard error holds this.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only line of JSON.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
