//! A temporary folder that goes away however this process ends.

use std::{
    io,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

/// No destructor runs after Ctrl-C or a kill. So a shell waits for this process's end of a pipe to
/// close, and then removes the folder.
#[derive(Debug)]
pub(super) struct ScratchFolder {
    pub(super) path: PathBuf,
    folder: Option<TempDir>,
    cleaner: Option<Child>,
}

impl ScratchFolder {
    pub(super) fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("eaters-")?;
        // Soar reports real paths on Unix, and macOS's temporary folder is behind a link.
        let path = if cfg!(unix) { folder.path().canonicalize()? } else { folder.path().into() };
        let mut command = cleaner();
        command.env("EATERS_SCRATCH", &path);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Without a shell, the folder is still removed on any ordinary exit.
        Ok(Self { path, folder: Some(folder), cleaner: command.spawn().ok() })
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        self.folder = None;
        if let Some(cleaner) = &mut self.cleaner {
            let _ = cleaner.kill().and_then(|()| cleaner.wait());
        }
    }
}

/// It ignores the signals that a terminal or a cluster sends to every process of a job.
#[cfg(unix)]
fn cleaner() -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' HUP INT TERM; read line; rm -rf -- "$EATERS_SCRATCH""#]);
    shell.process_group(0);
    shell
}

/// It tries many times, since a worker may have a file open for a moment longer.
#[cfg(windows)]
fn cleaner() -> Command {
    use std::os::windows::process::CommandExt;
    /// With a console of its own, it hears neither Ctrl-C nor the closing of the window.
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let script = r#"set /p line= & for /l %i in (1,1,2000) do if exist "%EATERS_SCRATCH%" rd /s /q "%EATERS_SCRATCH%""#;
    let mut shell = Command::new("cmd");
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{script}\""));
    shell.creation_flags(CREATE_NO_WINDOW);
    shell
}
