//! Process groups, signals and resource limits.

use std::{
    fs::{self, File},
    io,
    os::unix::{
        fs::FileExt,
        process::{CommandExt, ExitStatusExt},
    },
    path::Path,
    process::{Child, Command, ExitStatus},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions},
};

use crate::exit::Exit;

/// In a group of its own, a child is spared Ctrl-C, and one signal reaches all that it starts. A
/// nested child stays in its parent's group for that reason.
pub(crate) fn spawn(command: &mut Command, is_nested: bool) -> io::Result<Child> {
    if is_nested { command.spawn() } else { command.process_group(0).spawn() }
}

/// Whether a read of standard input would have to wait.
pub(crate) fn stdin_is_empty() -> bool {
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&Timespec::default())) == Ok(0)
}

/// The child must not have been waited for, or its number could be somebody else's.
pub(crate) fn kill_with_descendants(child: &mut Child) {
    kill_descendants(Pid::from_child(child));
    // These fail only if it is nested, or dead already.
    let _ = process::kill_process_group(Pid::from_child(child), Signal::KILL);
    let _ = child.kill();
}

/// Whether a child has exited. It is not waited for, so its group can still be ended.
pub(crate) fn has_exited(child: &mut Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

/// On Linux, a descendant whose own parent has gone then becomes this process's child, so that
/// it is found even if it has left the group.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Reaches those that have left the group, as `timeout` does. Only Linux lists them.
fn kill_descendants(parent: Pid) {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
    let threads = threads.into_iter().flatten().flatten();
    for children in threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))) {
        let children = children.split_whitespace().flat_map(str::parse);
        for child in children.filter_map(Pid::from_raw) {
            kill_tree(child);
        }
    }
}

fn kill_tree(root: Pid) {
    // Once stopped, it starts nothing more.
    let _ = process::kill_process(root, Signal::STOP);
    kill_descendants(root);
    let _ = process::kill_process(root, Signal::KILL);
}

pub(crate) fn kill_own_descendants() {
    kill_descendants(process::getpid());
}

pub(crate) fn die_with_descendants() -> ! {
    kill_own_descendants();
    if process::getpgrp() == process::getpid() {
        let _ = process::kill_current_process_group(Signal::KILL);
    }
    std::process::exit(1)
}

/// Limits data rather than address space, which a JVM among the bots would reserve by the
/// gigabyte. macOS refuses a limit of any useful size.
pub(crate) fn limit_memory(bytes: u64) -> io::Result<()> {
    set_limit(Resource::Core, Some(0))?;
    if cfg!(target_os = "linux") { set_limit(Resource::Data, Some(bytes)) } else { Ok(()) }
}

pub(crate) fn limit_file_size(bytes: u64) -> io::Result<()> {
    set_limit(Resource::Fsize, Some(bytes))
}

pub(crate) fn passed_file_size(status: ExitStatus) -> bool {
    status.signal() == Some(Signal::XFSZ.as_raw())
}

fn set_limit(resource: Resource, limit: Option<u64>) -> io::Result<()> {
    let Rlimit { maximum, .. } = process::getrlimit(resource);
    let current = limit.into_iter().chain(maximum).min();
    Ok(process::setrlimit(resource, Rlimit { current, maximum })?)
}

/// A command that gives a line to the system's shell.
pub fn shell(line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]);
    shell
}

/// A bot's process, which stays in this process's group.
#[derive(Debug)]
pub(crate) struct ProcessTree(pub(crate) Child);

impl ProcessTree {
    /// The limit on memory is meant for Soar, so the bot is started with it lifted.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        if !cfg!(target_os = "linux") {
            return command.spawn().map(Self);
        }
        let limit = process::getrlimit(Resource::Data).current;
        set_limit(Resource::Data, None)?;
        let started = command.spawn();
        set_limit(Resource::Data, limit)?;
        started.map(Self)
    }

    /// Ends it, with what can be found of its descendants. A confined thread may send no signal, so
    /// there it ends only with this process.
    pub(crate) fn kill(mut self) {
        if let Ok(None) = self.0.try_wait() {
            kill_tree(Pid::from_child(&self.0));
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

pub(crate) fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)
}

pub(crate) fn was_killed(status: ExitStatus) -> bool {
    let signal = status.signal().and_then(Signal::from_named_raw);
    matches!(signal, Some(Signal::KILL | Signal::TERM | Signal::HUP | Signal::INT))
}

pub(crate) fn exit(status: ExitStatus) -> Exit {
    match (status.signal().and_then(Signal::from_named_raw), status.code()) {
        (Some(Signal::SEGV | Signal::BUS), _) => Exit::SegmentationFault,
        (Some(Signal::FPE), _) => Exit::ArithmeticFault,
        (Some(Signal::ABORT), _) => Exit::Abort,
        (Some(Signal::ILL | Signal::TRAP), _) => Exit::IllegalInstruction,
        (_, Some(code)) => Exit::Status(code),
        (_, None) => Exit::Other(status.to_string()),
    }
}

/// A shell that waits for its input to end, and then removes whatever in `folder` has a name that
/// starts with `prefix`. It ignores the signals that a terminal or a cluster sends to every process
/// of a job.
pub(crate) fn cleaner(folder: &Path, prefix: &str) -> Command {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"trap '' HUP INT TERM; read line; rm -rf -- "$0"*"#])
        .arg(folder.join(prefix));
    // It needs only to find `rm`.
    shell.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    shell.process_group(0);
    shell
}
