//! The child's end.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    handshake::{Hello, VERSION, WORK_FOLDER},
    os, scratch,
    watchdog::Watchdog,
};

/// The process that started this one as a [`Child`](super::Child).
#[derive(Debug)]
pub struct Parent {
    hello: Hello,
    /// The requests come from the thread that waits for the parent to go. A nested child reads them
    /// itself, which saves a switch of threads on every turn.
    requests: Option<mpsc::Receiver<String>>,
    watchdog: Arc<Watchdog>,
}

impl Parent {
    /// Takes over standard input and output. From now on, this process ends when its parent does.
    /// It must have been started as a child, by the same release.
    pub fn connect() -> io::Result<Self> {
        let line = io::stdin().lines().next().transpose()?.unwrap_or_default();
        let hello: Hello = serde_json::from_str(&line)
            .map_err(|_| io::Error::other("a worker is started by eaters itself, not by hand"))?;
        if hello.version != VERSION {
            let version = hello.version;
            return Err(io::Error::other(format!("a worker of {VERSION} cannot serve {version}")));
        }
        os::adopt_orphans();
        let watchdog = Watchdog::start(&hello.scratch)?;
        let requests = (!hello.is_nested).then(|| listen(&hello, &watchdog)).transpose()?;
        Ok(Self { hello, requests, watchdog })
    }

    /// What the parent said that this child is for.
    pub fn role(&self) -> &str {
        &self.hello.role
    }

    /// The folder in which the user started the program.
    pub fn user_folder(&self) -> &Path {
        Path::new(&self.hello.user_folder)
    }

    /// The watchdog of this process.
    pub fn watchdog(&self) -> &Arc<Watchdog> {
        &self.watchdog
    }

    /// The folder that is removed when this process ends.
    pub fn scratch(&self) -> &Path {
        &self.hello.scratch
    }

    /// The next request, if one comes in time. A nested child waits for as long as it takes.
    pub fn receive<T: DeserializeOwned>(&self, timeout: Duration) -> io::Result<Option<T>> {
        let line = match &self.requests {
            Some(requests) => requests.recv_timeout(timeout).ok(),
            None => requests(&self.hello.marker).next(),
        };
        Ok(line.map(|line| serde_json::from_slice(line.as_bytes())).transpose()?)
    }

    /// A folder in the scratch folder, not yet made, that is meant for [`confine`](crate::confine).
    pub fn work_folder(&self) -> PathBuf {
        self.scratch().join(WORK_FOLDER)
    }

    /// Sends a reply, waiting while the parent is behind in its reading.
    pub fn send(&self, reply: &impl Serialize) {
        let Ok(json) = serde_json::to_string(reply) else { return };
        // An agent may have left half a line of its own.
        let line = format!("\n{}{json}\n", self.hello.marker);
        // This fails only if the parent has gone, which the next read will show.
        let _ = io::stdout().write_all(line.as_bytes());
    }
}

/// While this is held the scratch folder is not being removed. Once that begins, this waits for ever,
/// so that nothing is put back in the folder and the process does not end half way through.
pub fn hold_scratch() -> impl Sized {
    static SCRATCH: Mutex<()> = Mutex::new(());
    SCRATCH.lock()
}

/// Ends this process and its descendants, unless that is under way with the scratch folder's removal.
pub fn die() -> ! {
    let _held = hold_scratch();
    os::die_with_descendants()
}

/// The lines of standard input that are the parent's. An agent can write to `/dev/stdin` too.
fn requests(marker: &str) -> impl Iterator<Item = String> {
    let lines = io::BufRead::split(io::stdin().lock(), b'\n').map_while(Result::ok);
    lines.filter_map(move |line| Some(str::from_utf8(&line).ok()?.strip_prefix(marker)?.to_owned()))
}

/// Passes on the parent's requests until it goes, and then ends this process.
fn listen(hello: &Hello, watchdog: &Arc<Watchdog>) -> io::Result<mpsc::Receiver<String>> {
    let (sender, receiver) = mpsc::channel();
    let marker = hello.marker.clone();
    let folder = hello.scratch.clone();
    let watchdog = Arc::clone(watchdog);
    thread::Builder::new().spawn(move || {
        for line in requests(&marker) {
            let _ = sender.send(line);
        }
        let _for_good = hold_scratch();
        os::kill_own_descendants();
        watchdog.close_file();
        // Windows cannot remove the working directory.
        let _ = std::env::set_current_dir(std::env::temp_dir());
        scratch::remove(&folder);
        os::die_with_descendants()
    })?;
    Ok(receiver)
}
