//! The parent's end.

use std::{
    env,
    ffi::OsString,
    fs,
    hash::{BuildHasher, RandomState},
    io::{self, BufRead, BufReader, PipeReader, Read, Write},
    path::{Path, PathBuf},
    process::{self, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};
use walkdir::WalkDir;

use crate::{
    exit::Exit,
    handshake::{Hello, VERSION, WORK_FOLDER},
    limits::Overrun,
    os,
    parent::{Parent, hold_scratch},
    scratch::ScratchFolder,
    watchdog::{self, Activity},
};

/// A line that is not a message is read in pieces of this size.
const CONSOLE_CHUNK: u64 = 4096;
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
/// Some file systems keep a file's time only to the nearest two seconds.
const RECENTLY: Duration = Duration::from_secs(5);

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
}

/// Why a child could not be started.
#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    /// There can be no scratch folder for it.
    #[error("cannot make a scratch folder: {0}; try another TMPDIR")]
    Scratch(io::Error),
    /// This process cannot find its own program, to start it again.
    #[error("cannot find this program: {0}")]
    OwnProgram(io::Error),
    /// The program does not start.
    #[error("cannot start {}: {cause}", .path.display())]
    Program {
        /// The program.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// A child process. Dropping it ends it and all that it has started, and removes its scratch folder.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
    status: Option<ExitStatus>,
    scratch: ScratchFolder,
    marker: String,
}

/// What a child sends, which can be read on another thread.
#[derive(Debug)]
pub struct Replies {
    pipe: BufReader<PipeReader>,
    marker: String,
    last_output: String,
}

/// What can be learnt of a child that has died.
#[derive(Debug)]
pub struct Remains {
    /// The last agent that it worked on.
    pub activity: Option<Activity>,
    /// Why it died.
    pub cause: Cause,
}

/// Why a child died.
#[derive(Debug)]
pub enum Cause {
    /// It was ended for passing a limit.
    Overrun(Overrun),
    /// An operator, or a system short of memory, ended it.
    Killed(Exit),
    /// It crashed or exited.
    Ended(Exit),
}

impl Child {
    /// Starts a child, and tells it its `role`. The child removes its own scratch folder if this
    /// process dies, but an empty or nearly empty one may be left if both die at once.
    pub fn spawn(program: &Program, role: &str) -> Result<(Self, Replies), SpawnError> {
        Self::start(ScratchFolder::unguarded_in(&env::temp_dir()), None, program, role)
    }

    /// Starts a child that will copy somebody's files, of which nothing may ever be left behind.
    pub fn spawn_guarded(program: &Program, role: &str) -> Result<(Self, Replies), SpawnError> {
        Self::start(ScratchFolder::new(), None, program, role)
    }

    /// Starts another child like this process, whose scratch folder is inside this one's.
    pub fn spawn_nested(parent: &Parent, role: &str) -> Result<(Self, Replies), SpawnError> {
        let path = env::current_exe().map_err(SpawnError::OwnProgram)?;
        let program = Program::new(path, env::args_os().skip(1));
        let _held = hold_scratch();
        Self::start(ScratchFolder::unguarded_in(parent.scratch()), Some(parent), &program, role)
    }

    fn start(
        scratch: io::Result<ScratchFolder>,
        own_parent: Option<&Parent>,
        program: &Program,
        role: &str,
    ) -> Result<(Self, Replies), SpawnError> {
        let is_nested = own_parent.is_some();
        let user_folder = match own_parent {
            Some(parent) => parent.user_folder().to_owned(),
            None => env::current_dir().unwrap_or_default(),
        };
        let scratch = scratch.map_err(SpawnError::Scratch)?;
        let failed = |cause| SpawnError::Program { path: program.path.clone(), cause };
        let marker = format!("{:016x}", RandomState::new().hash_one(()));
        let hello = serde_json::to_string(&Hello {
            version: VERSION.to_owned(),
            role: role.to_owned(),
            marker: marker.clone(),
            scratch: scratch.path().to_owned(),
            user_folder: user_folder.to_string_lossy().into_owned(),
            is_nested,
        });
        let hello = hello.map_err(|cause| SpawnError::Scratch(cause.into()))?;
        let (process, pipe) = start_process(program, scratch.path(), is_nested).map_err(failed)?;
        let mut child = Self { process, status: None, scratch, marker: marker.clone() };
        child.write(&format!("{hello}\n"));
        Ok((child, Replies { pipe: BufReader::new(pipe), marker, last_output: String::new() }))
    }

    /// Sends a request. If the child is dead, that shows in its [`Replies`] and not here. It fails
    /// if the request cannot be written as JSON, as when a path in it is not Unicode.
    pub fn send(&mut self, request: &impl Serialize) -> io::Result<()> {
        self.write(&format!("\n{}{}\n", self.marker, serde_json::to_string(request)?));
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if let Some(stdin) = &mut self.process.stdin {
            let _ = stdin.write_all(text.as_bytes());
        }
    }

    /// Whether there is still room on the disk that holds its scratch folder.
    pub fn has_disk_space(&self) -> bool {
        let file = tempfile::tempfile_in(self.scratch.path());
        file.and_then(|mut file| file.write_all(&[1; 1 << 16])).is_ok()
    }

    /// Finds out how the child died, once its replies have ended.
    pub fn remains(&mut self) -> Remains {
        let status = self.end();
        let (activity, overrun) = watchdog::last_record(self.scratch.path());
        let cause = match (overrun, status) {
            (Some(overrun), _) => Cause::Overrun(overrun),
            (None, Some(status)) if os::passed_file_size(status) => Cause::Overrun(Overrun::Disk),
            (None, Some(status)) if os::was_killed(status) => Cause::Killed(os::exit(status)),
            (None, Some(status)) => Cause::Ended(os::exit(status)),
            (None, None) => Cause::Ended(Exit::Other("no status".to_owned())),
        };
        Remains { activity, cause }
    }

    /// Reads and removes a report of this name that a dead child has just left where it was working:
    /// in its scratch folder, or in one that it has [named](crate::Watchdog::note_folder).
    pub fn take_report(&self, name: &str) -> Option<String> {
        let inside = WalkDir::new(self.scratch.path()).into_iter().flatten();
        let inside = inside.filter(|entry| entry.file_type().is_dir());
        let folders = inside.map(|entry| entry.into_path());
        let is_fresh = |file: &PathBuf| {
            let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| time + RECENTLY > SystemTime::now())
        };
        let folders = folders.chain(watchdog::noted_folders(self.scratch.path()));
        let file = folders.map(|folder| folder.join(name)).find(is_fresh)?;
        let report = fs::read_to_string(&file).ok()?;
        let _ = fs::remove_file(file);
        Some(report)
    }

    /// Gives a child that has been asked to exit a little while to close its files.
    pub fn wait_for_exit(&mut self) {
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while !os::has_exited(&mut self.process) && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(500));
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
    }
}

/// Starts a process in its scratch folder, with one pipe for its standard output and error.
fn start_process(
    program: &Program,
    scratch: &Path,
    is_nested: bool,
) -> io::Result<(process::Child, PipeReader)> {
    let _alone = os::spawning();
    let (pipe, writer) = io::pipe()?;
    let mut command = Command::new(&program.path);
    command.args(&program.arguments).current_dir(scratch);
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    // SQLite's temporary files then go where a confined agent may write.
    command.env("SQLITE_TMPDIR", scratch.join(WORK_FOLDER));
    Ok((os::spawn(&mut command, is_nested)?, pipe))
}

impl Replies {
    /// Waits for the next reply. There is none once the child has died, or if it is not a `T`.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = Vec::new();
        loop {
            line.clear();
            if self.pipe.by_ref().take(CONSOLE_CHUNK).read_until(b'\n', &mut line).ok()? == 0 {
                return None;
            }
            if line.starts_with(self.marker.as_bytes()) {
                if !line.ends_with(b"\n") {
                    self.pipe.read_until(b'\n', &mut line).ok()?;
                }
                self.last_output.clear();
                return serde_json::from_slice(&line[self.marker.len()..]).ok();
            }
            if !line.trim_ascii().is_empty() {
                self.last_output = String::from_utf8_lossy(line.trim_ascii()).into_owned();
                log::debug!("worker: {}", self.last_output);
            }
        }
    }

    /// The last line that the child has written since its last reply.
    pub fn last_output(&self) -> &str {
        &self.last_output
    }
}
