//! Temporary folders that go away however this process ends.

use std::{
    env, fs,
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    process::{Child, Stdio},
    sync::{Arc, Mutex, PoisonError, Weak},
    thread,
    time::Duration,
};

use crate::os;

/// A temporary folder that only this user can read. Dropping it removes it.
#[derive(Debug)]
pub struct ScratchFolder {
    path: PathBuf,
    /// The cleaner is dropped after the folder has gone, so there is no moment without one.
    _cleaner: Option<Arc<Cleaner>>,
}

impl ScratchFolder {
    /// Makes a folder for somebody's files. It is removed even if this process is killed.
    pub fn new() -> io::Result<Self> {
        let cleaner = Cleaner::shared()?;
        let path = create(&cleaner.folder, &cleaner.prefix)?;
        Ok(Self { path, _cleaner: Some(cleaner) })
    }

    /// Makes a folder in `parent` that may be left behind if this process is killed.
    pub(crate) fn unguarded_in(parent: &Path) -> io::Result<Self> {
        Ok(Self { path: create(&os::real_path(parent)?, "eaters-")?, _cleaner: None })
    }

    /// The folder's absolute path, which has no links in it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn create(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix(prefix).tempdir_in(parent)?.keep())
}

/// A process that has just been killed may still be writing there, or on Windows be using it.
pub(crate) fn remove(folder: &Path) {
    for _ in 0..100 {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
}

/// No destructor runs after Ctrl-C or a kill. So a shell waits for this process's end of a pipe to
/// close, and then removes every folder whose name starts with a random prefix.
#[derive(Debug)]
struct Cleaner {
    folder: PathBuf,
    prefix: String,
    /// Without a shell, the folders are still removed on any ordinary exit.
    shell: Option<Child>,
}

impl Cleaner {
    /// One cleaner serves all the folders that exist at a time.
    fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Cleaner>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cleaner) = shared.upgrade() {
            return Ok(cleaner);
        }
        let cleaner = Arc::new(Self::start(os::real_path(&env::temp_dir())?));
        *shared = Arc::downgrade(&cleaner);
        Ok(cleaner)
    }

    fn start(folder: PathBuf) -> Self {
        let prefix = format!("eaters-{:016x}-", RandomState::new().hash_one(()));
        let mut command = os::cleaner(&folder, &prefix);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let _alone = os::spawning();
        Self { folder, prefix, shell: command.spawn().ok() }
    }
}

impl Drop for Cleaner {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            let _ = shell.kill();
            let _ = shell.wait();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn once_its_pipe_closes_the_cleaner_removes_its_own_folders_and_no_others() {
        let temporary = tempfile::Builder::new().prefix("a [b] c").tempdir().unwrap();
        let mut cleaner = Cleaner::start(temporary.path().to_owned());
        let own = [(); 2].map(|()| create(temporary.path(), &cleaner.prefix).unwrap());
        let other = create(temporary.path(), "eaters-").unwrap();
        fs::write(own[0].join("agent.soar"), "").unwrap();

        // Waiting for a child closes its standard input, as the death of this process would.
        cleaner.shell.as_mut().unwrap().wait().unwrap();
        assert!(!own[0].exists() && !own[1].exists() && other.exists());
    }

    #[test]
    fn the_cleaner_is_not_started_while_another_child_is() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().to_owned();
        let other_child = os::spawning();
        let starting = thread::spawn(|| Cleaner::start(folder));
        thread::sleep(Duration::from_millis(200));
        assert!(!starting.is_finished());

        drop(other_child);
        assert!(starting.join().unwrap().shell.is_some());
    }

    #[test]
    #[cfg(unix)]
    fn a_scratch_folder_is_private() {
        use std::os::unix::fs::PermissionsExt;
        let folder = ScratchFolder::new().unwrap();
        assert_eq!(fs::metadata(folder.path()).unwrap().permissions().mode() & 0o777, 0o700);
    }
}
