//! Job objects and exception codes.

use std::{
    fs::File,
    io,
    os::windows::{
        fs::FileExt,
        io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle},
        process::CommandExt,
    },
    path::Path,
    process::{Child, Command, ExitStatus},
    ptr,
    sync::{Mutex, OnceLock},
};

use windows_sys::Win32::{
    Foundation as status,
    System::{
        Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode},
        JobObjects::{self as job, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits},
        Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess},
    },
};

use crate::exit::Exit;

/// A set of processes, which those that they start join too.
#[derive(Debug)]
struct Job(OwnedHandle);

impl Job {
    fn around(process: RawHandle) -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the result is null or a handle of our own.
        let handle = unsafe {
            HandleOrNull::from_raw_handle(job::CreateJobObjectW(ptr::null(), ptr::null()))
        };
        let handle = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;
        // SAFETY: Windows checks both handles.
        succeeded(unsafe { job::AssignProcessToJobObject(handle.as_raw_handle(), process) })?;
        Ok(Self(handle))
    }

    fn around_this_process() -> io::Result<Self> {
        // SAFETY: it takes nothing, and gives a constant.
        Self::around(unsafe { GetCurrentProcess() })
    }

    /// The processes end when this value is dropped, or when its process ends.
    fn killing_on_close(self) -> io::Result<Self> {
        let flags = job::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | job::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        self.set_limits(flags, 0).map(|()| self)
    }

    fn set_limits(&self, flags: job::JOB_OBJECT_LIMIT, memory: usize) -> io::Result<()> {
        let mut limits = JobLimits { ProcessMemoryLimit: memory, ..JobLimits::default() };
        limits.BasicLimitInformation.LimitFlags = flags;
        // SAFETY: the limits are of the kind and size that are named.
        succeeded(unsafe {
            job::SetInformationJobObject(
                self.0.as_raw_handle(),
                job::JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of::<JobLimits>() as u32,
            )
        })
    }
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The nested children of this process.
static NESTED: Mutex<Vec<(u32, Job)>> = Mutex::new(Vec::new());

/// In a group of its own, a child is spared Ctrl-C.
pub(crate) fn spawn(command: &mut Command, is_nested: bool) -> io::Result<Child> {
    let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
    if is_nested && let Ok(mut nested) = NESTED.lock() {
        let job = Job::around(child.as_raw_handle()).and_then(Job::killing_on_close);
        nested.extend(job.map(|job| (child.id(), job)));
    }
    Ok(child)
}

/// Whatever this process starts then ends with it, and no crash among them waits on a dialog.
pub(crate) fn adopt_orphans() {
    // SAFETY: it only sets flags of this process, which its children inherit.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    // Only the end of this process may close it.
    std::mem::forget(Job::around_this_process().and_then(Job::killing_on_close));
}

/// The child has adopted its descendants, so they end with it.
pub(crate) fn kill_with_descendants(child: &mut Child) {
    let _ = child.kill();
    let _ = NESTED.lock().map(|mut nested| nested.retain(|(id, _)| *id != child.id()));
}

pub(crate) fn has_exited(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

/// Ends those that have folders inside this process's own. The rest end with this process.
pub(crate) fn kill_own_descendants() {
    let _ = NESTED.lock().map(|mut nested| nested.clear());
}

pub(crate) fn die_with_descendants() -> ! {
    std::process::exit(1)
}

/// The limit is meant for Soar, so it has a job of its own, which bots do not join.
pub(crate) fn limit_memory(bytes: u64) -> io::Result<()> {
    static JOB: OnceLock<Option<Job>> = OnceLock::new();
    if let Some(job) = JOB.get_or_init(|| Job::around_this_process().ok()) {
        let flags =
            job::JOB_OBJECT_LIMIT_PROCESS_MEMORY | job::JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
        job.set_limits(flags, usize::try_from(bytes).unwrap_or(usize::MAX))?;
    }
    Ok(())
}

/// Windows has no such limit, so only the watchdog's applies.
pub(crate) fn limit_file_size(_: u64) -> io::Result<()> {
    Ok(())
}

pub(crate) fn passed_file_size(_: ExitStatus) -> bool {
    false
}

/// A command that gives a line to the system's shell.
pub fn shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    shell
}

/// A bot's process. Anything that it starts before it is in its job ends with this process instead.
#[derive(Debug)]
pub(crate) struct ProcessTree(pub(crate) Child, Option<Job>);

impl ProcessTree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let child = command.spawn()?;
        // This fails if it has ended already.
        let job = Job::around(child.as_raw_handle()).and_then(Job::killing_on_close).ok();
        Ok(Self(child, job))
    }

    /// Ends it, with its descendants.
    pub(crate) fn kill(mut self) {
        drop(self.1);
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub(crate) fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.seek_write(bytes, 0).map(drop)
}

/// Those are what the Task Manager and `taskkill`, `Stop-Process`, and a closed console leave.
pub(crate) fn was_killed(exit: ExitStatus) -> bool {
    matches!(exit.code(), Some(1 | -1 | status::STATUS_CONTROL_C_EXIT))
}

pub(crate) fn exit(exit: ExitStatus) -> Exit {
    const CPP_EXCEPTION: i32 = 0xE06D_7363_u32.cast_signed();
    let other = |description: &str| Exit::Other(description.to_owned());
    match exit.code().unwrap_or_default() {
        status::STATUS_ACCESS_VIOLATION | status::STATUS_IN_PAGE_ERROR => Exit::SegmentationFault,
        status::STATUS_STACK_OVERFLOW => Exit::StackOverflow,
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => {
            Exit::ArithmeticFault
        }
        status::STATUS_ILLEGAL_INSTRUCTION | status::STATUS_PRIVILEGED_INSTRUCTION => {
            Exit::IllegalInstruction
        }
        // The second is the status of every fail-fast exit, whatever its name says.
        status::STATUS_FATAL_APP_EXIT | status::STATUS_STACK_BUFFER_OVERRUN => Exit::Abort,
        status::STATUS_NO_MEMORY => Exit::OutOfMemory,
        status::STATUS_HEAP_CORRUPTION => other("a corrupt heap"),
        status::STATUS_DLL_NOT_FOUND => other("a DLL missing"),
        CPP_EXCEPTION => other("an uncaught exception"),
        code @ 0..=255 => Exit::Status(code),
        _ => Exit::Other(exit.to_string()),
    }
}

/// A shell that waits for its input to end, and then removes each folder in `folder` whose name
/// starts with `prefix`. It tries many times, since a worker may have a file open for a moment longer.
pub(crate) fn cleaner(folder: &Path, prefix: &str) -> Command {
    /// With a console of its own, it hears neither Ctrl-C nor the closing of the window.
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    // Wine's shell expands no pattern in quotes. The prefix needs none, but its folder might.
    let remove_all = format!(r#"for /d %d in ({prefix}*) do rd /s /q "%d""#);
    let mut cleaner = shell(&format!("set /p line= & for /l %i in (1,1,2000) do {remove_all}"));
    cleaner.current_dir(folder).creation_flags(CREATE_NO_WINDOW);
    cleaner
}

/// A pipe cannot be polled here, so standard input is never known to be empty.
pub(crate) fn stdin_is_empty() -> bool {
    false
}
