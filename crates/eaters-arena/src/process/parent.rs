//! The child's end.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    handshake::{Hello, VERSION},
    os,
    watchdog::Watchdog,
};

/// The process that started this one as a [`Child`](super::Child).
#[derive(Debug)]
pub struct Parent {
    role: String,
    marker: String,
    requests: mpsc::Receiver<String>,
    watchdog: Arc<Watchdog>,
}

impl Parent {
    /// Takes over standard input and output. From now on, this process ends when its parent does.
    ///
    /// # Errors
    /// If it was not started as a child, by the same release.
    pub fn connect() -> io::Result<Self> {
        let line = io::stdin().lines().next().transpose()?.unwrap_or_default();
        let Hello { version, role, marker, scratch } = serde_json::from_str(&line)
            .map_err(|_| io::Error::other("a worker is started by eaters itself, not by hand"))?;
        if version != VERSION {
            return Err(io::Error::other(format!("a worker of {VERSION} cannot serve {version}")));
        }
        os::adopt_orphans();
        let watchdog = Watchdog::start(&scratch)?;
        let (sender, requests) = mpsc::channel();
        let closing = Arc::clone(&watchdog);
        thread::Builder::new().spawn(move || {
            let lines = io::stdin().lines().map_while(Result::ok);
            lines.for_each(|line| drop(sender.send(line)));
            closing.close_file();
            clean_up_and_exit(&scratch)
        })?;
        Ok(Self { role, marker, requests, watchdog })
    }

    /// What the parent said that this child is for.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// The watchdog of this process.
    pub fn watchdog(&self) -> &Arc<Watchdog> {
        &self.watchdog
    }

    /// The next request, if one comes in time.
    ///
    /// # Errors
    /// If it is not a `T`.
    pub fn receive<T: DeserializeOwned>(&self, timeout: Duration) -> io::Result<Option<T>> {
        let line = self.requests.recv_timeout(timeout).ok();
        Ok(line.map(|line| serde_json::from_str(&line)).transpose()?)
    }

    /// Sends a reply, waiting while the parent is behind in its reading.
    pub fn send(&self, reply: &impl Serialize) {
        // An agent may have left half a line of its own.
        let mut line = format!("\n{}", self.marker).into_bytes();
        if serde_json::to_writer(&mut line, reply).is_ok() {
            line.push(b'\n');
            // This fails only if the parent has gone, which the other thread is about to see.
            let _ = io::stdout().write_all(&line);
        }
    }
}

fn clean_up_and_exit(scratch: &Path) -> ! {
    // Windows cannot remove the working directory.
    let _ = std::env::set_current_dir(std::env::temp_dir());
    let _ = fs::remove_dir_all(scratch);
    os::die_with_descendants()
}
