//! The parent's end.

use std::{
    ffi::OsString,
    fs,
    hash::{BuildHasher, RandomState},
    io,
    io::{BufRead, BufReader, PipeReader, Read, Write},
    path::{Path, PathBuf},
    process,
    process::{Command, ExitStatus, Stdio},
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use eaters_game::{Finding, Problem, Seat, Status};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::TempDir;

use super::{
    handshake::{Hello, VERSION},
    limits::Overrun,
    os,
    watchdog::Activity,
};
use crate::error::PlayError;

/// A line that is not a message is read in pieces of this size.
const CONSOLE_CHUNK: u64 = 4096;
/// What Rust, the C++ of Linux and macOS, that of Windows, Soar and Windows say when an allocation fails.
const OUT_OF_MEMORY: [&str; 5] =
    ["memory allocation", "bad_alloc", "bad allocation", "failed to allocate", "no memory left"];
/// The folder in a child's scratch folder that holds an isolated agent's files.
pub(crate) const FILES: &str = "files";
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// The command line that starts a child.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
}

impl Program {
    /// A program and its arguments. A bare name is looked for on the `PATH`.
    pub fn new<A: Into<OsString>>(
        path: impl Into<PathBuf>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        let mut path = path.into();
        if path.components().count() > 1 {
            // The child starts in its scratch folder.
            path = std::path::absolute(&path).unwrap_or(path);
        }
        Self { path, arguments: arguments.into_iter().map(Into::into).collect() }
    }

    /// The command line that started this process.
    pub(crate) fn this() -> io::Result<Self> {
        Ok(Self::new(std::env::current_exe()?, std::env::args_os().skip(1)))
    }
}

/// A child process. Dropping it ends it and all that it has started, and removes its scratch folder.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
    status: Option<ExitStatus>,
    scratch: TempDir,
    marker: String,
}

/// What a child sends, which can be read on another thread.
#[derive(Debug)]
pub struct Replies {
    pipe: BufReader<PipeReader>,
    marker: String,
    /// The last thing that the child wrote since its last message.
    last_output: String,
}

/// How a child died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Death {
    /// The last agent that Soar worked on.
    pub seat: Option<Seat>,
    /// The turns played by then, unless it was loading.
    pub turns: Option<u32>,
    /// Whether it crashed or timed out.
    pub status: Status,
    /// The account of it, for the agent's author.
    pub finding: Finding,
    /// Whether something outside it ended it.
    pub(crate) was_killed: bool,
    /// Whether the machine was too busy to give it its time.
    pub(crate) was_starved: bool,
}

impl Child {
    /// Starts a child, and tells it its `role`.
    ///
    /// # Errors
    /// If there can be no scratch folder, or the program does not start.
    pub fn spawn(program: &Program, role: &str) -> Result<(Self, Replies), PlayError> {
        Self::spawn_within(None, program, role)
    }

    /// If this process is itself a child, its `own_scratch` folder holds the new child's.
    pub(crate) fn spawn_within(
        own_scratch: Option<&Path>,
        program: &Program,
        role: &str,
    ) -> Result<(Self, Replies), PlayError> {
        let _held = own_scratch.map(|_| super::hold_scratch());
        let folder = own_scratch.map_or_else(std::env::temp_dir, Path::to_owned);
        let scratch = TempDir::with_prefix_in("eaters-", folder).map_err(|cause| {
            PlayError::Worker(format!("cannot make a scratch folder: {cause}; try another TMPDIR"))
        })?;
        Self::start(scratch, own_scratch.is_some(), program, role).map_err(|cause| {
            PlayError::Worker(format!("cannot start {}: {cause}", program.path.display()))
        })
    }

    fn start(
        scratch: TempDir,
        is_nested: bool,
        program: &Program,
        role: &str,
    ) -> io::Result<(Self, Replies)> {
        // macOS makes a pipe and marks it close-on-exec in two steps. A child that another thread
        // started between them would hold it open, and hide this one's death.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = cfg!(target_os = "macos").then(|| STARTING.lock());
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).current_dir(scratch.path());
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        // SQLite's temporary files then go where a confined agent may write.
        command.env("SQLITE_TMPDIR", scratch.path().join(FILES));
        let marker = format!("{:016x}", RandomState::new().hash_one(()));
        let hello = Hello {
            version: VERSION.to_owned(),
            role: role.to_owned(),
            marker: marker.clone(),
            scratch: os::real_path(scratch.path())?,
            is_nested,
        };
        let process = os::spawn(&mut command, is_nested)?;
        let mut child = Self { process, status: None, scratch, marker: marker.clone() };
        child.write(&format!("{}\n", serde_json::to_string(&hello)?));
        Ok((child, Replies { pipe: BufReader::new(pipe), marker, last_output: String::new() }))
    }

    /// Sends a request. If the child is dead, that shows in its [`Replies`] and not here.
    ///
    /// # Errors
    /// If the request cannot be written as JSON, as when a path in it is not Unicode.
    pub fn send(&mut self, request: &impl Serialize) -> io::Result<()> {
        self.write(&format!("\n{}{}\n", self.marker, serde_json::to_string(request)?));
        Ok(())
    }

    fn write(&mut self, text: &str) {
        let _ = self.process.stdin.as_mut().map(|stdin| stdin.write_all(text.as_bytes()));
    }

    /// Whether there is still room on the disk that holds its scratch folder.
    pub(crate) fn has_disk_space(&self) -> bool {
        let file = tempfile::tempfile_in(self.scratch.path());
        file.and_then(|mut file| file.write_all(&[1; 1 << 16])).is_ok()
    }

    /// Finds out how the child died, once its replies have ended.
    pub fn into_death(mut self, replies: &Replies) -> Death {
        let exit = self.end();
        let (activity, overrun) = Activity::last(self.scratch.path());
        let overrun =
            overrun.or(exit.filter(|&it| os::passed_file_size(it)).map(|_| Overrun::Disk));
        let turn = activity.turns().map(|turns| turns.saturating_add(1));
        let when = turn.map_or("while loading".to_owned(), |turn| format!("on turn {turn}"));
        let (status, problem, message) = match overrun {
            Some(it @ (Overrun::Turn(_) | Overrun::Game(_) | Overrun::Clock(_))) => {
                let hint = match (it, turn) {
                    (Overrun::Clock(_), _) => "",
                    (_, None) => {
                        "\nHint: if its files are only large, give it longer with --timeout."
                    }
                    (_, Some(_)) => {
                        "\nHint: look for rules whose actions make them match again, or conditions that match in a great many ways. If it is only slow, give it longer with --timeout."
                    }
                };
                (Status::TimedOut, Problem::TimeOut, format!("Timed out {when}: {it}{hint}"))
            }
            Some(it) => (Status::Crashed, Problem::Crash, format!("Crashed {when}: {it}")),
            None => (
                Status::Crashed,
                Problem::Crash,
                crashed(&when, exit, &replies.last_output, self.scratch.path()),
            ),
        };
        let finding = Finding::new(problem, turn, message);
        let was_killed = overrun.is_none() && exit.is_some_and(os::was_killed);
        let was_starved = matches!(overrun, Some(Overrun::Clock(_)));
        let (seat, turns) = (activity.seat(), activity.turns());
        Death { seat, turns, status, finding, was_killed, was_starved }
    }

    /// How the child ended, such as `a segmentation fault`, once its replies have.
    pub(crate) fn cause_of_death(&mut self) -> String {
        self.end().map_or("no status".to_owned(), os::cause_of_death)
    }

    /// Gives a child that has been asked to exit a little while to close its files.
    pub(crate) fn wait_for_exit(&mut self) {
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while self.status.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(500));
            self.status = self.process.try_wait().ok().flatten();
        }
    }

    fn end(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            os::kill_with_descendants(&mut self.process);
            self.status = self.process.wait().ok();
        }
        self.status
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
        remove_scratch(self.scratch.path());
    }
}

/// A process that has just been killed may still be writing there, or on Windows be using it.
pub(super) fn remove_scratch(folder: &Path) {
    for _ in 0..100 {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
}

impl Replies {
    /// Waits for the next reply. There is none once the child has died, or if it is not a `T`.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = Vec::new();
        loop {
            line.clear();
            let read = self.pipe.by_ref().take(CONSOLE_CHUNK).read_until(b'\n', &mut line);
            read.ok().filter(|&bytes| bytes > 0)?;
            if line.starts_with(self.marker.as_bytes()) {
                if !line.ends_with(b"\n") {
                    self.pipe.read_until(b'\n', &mut line).ok()?;
                }
                self.last_output.clear();
                return serde_json::from_slice(&line[self.marker.len()..]).ok();
            }
            if !line.trim_ascii().is_empty() {
                self.last_output = String::from_utf8_lossy(line.trim_ascii()).into_owned();
                tracing::debug!("worker: {}", self.last_output);
            }
        }
    }

    /// The last thing that a dead child wrote.
    pub(crate) fn last_output(&self) -> &str {
        &self.last_output
    }
}

/// A hint is given only for a cause that is known.
fn crashed(when: &str, exit: Option<ExitStatus>, last_output: &str, scratch: &Path) -> String {
    // Soar writes this where it is working when it gives up, and then crashes in some other way.
    let mut files = walkdir::WalkDir::new(scratch).into_iter().flatten();
    let log =
        files.find(|file| file.file_name() == "soar_crash_log.txt" && file.file_type().is_file());
    let log = log.and_then(|log| fs::read_to_string(log.path()).ok()).unwrap_or_default();
    let cause = exit.map_or("no status".to_owned(), os::cause_of_death);
    if OUT_OF_MEMORY
        .iter()
        .any(|it| [last_output, &log, &cause].iter().any(|text| text.contains(it)))
    {
        return format!("Crashed {when}: {}", Overrun::Memory);
    }
    let more = match log.lines().map(str::trim).find(|line| !line.is_empty()) {
        Some(reason) => format!("It said: {}", reason.chars().take(200).collect::<String>()),
        None if cause == "an arithmetic fault" => {
            "Hint: look at the rules that use `div` or `mod`, which cannot divide the smallest integer by -1.".to_owned()
        }
        None => "It gave no reason.".to_owned(),
    };
    format!("Crashed {when}: Soar ended with {cause}.\n{more}")
}
