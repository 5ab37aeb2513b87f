//! A lab whose agents are another program's. That program is the *host*.
//!
//! No Soar runs in this process, so there is no worker. One thread talks to the host, in `session`,
//! and the page's calls reach it through `server`. That thread never waits for the page.

mod followed;
mod links;
mod server;
mod session;
mod shared;

use std::{
    fmt,
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use soar_sml::host::{RemoteError, RemoteKernel};
use thiserror::Error;

pub(crate) use self::server::Server;
use self::{
    followed::Roster,
    session::{Request, Session},
    shared::Shared,
};

/// How soon a port is tried again when nothing has it.
const RETRY: Duration = Duration::from_millis(200);
/// Another program on the port is troubled less often.
const RETRY_STRANGER: Duration = Duration::from_secs(5);

/// What an attached lab starts with.
pub struct AttachConfig {
    /// The port on which the host's kernel listens.
    pub host_port: u16,
    /// The page's port, or 0 for a free one.
    pub port: u16,
    /// The only folders in which the page may browse.
    pub folders: Vec<PathBuf>,
    /// Is given a sentence or two whenever the host is found or lost.
    pub tell: fn(&str),
}

impl fmt::Debug for AttachConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AttachConfig").field(&self.host_port).finish()
    }
}

/// Why the lab cannot reach the host, and what to do about it. Each holds the host's port.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub(crate) enum Trouble {
    #[error("Looking for Soar on port {0}…")]
    Connecting(u16),
    #[error(
        "Nothing listens on port {0}. Start the program that hosts Soar, and the lab will attach. \
         If it is running, give --attach the port that it passes to CreateKernelInNewThread or \
         CreateKernelInCurrentThread."
    )]
    NoListener(u16),
    #[error(
        "Something listens on port {0} but does not answer. A host that made its kernel with \
         CreateKernelInCurrentThread must call CheckForIncomingCommands whenever it is not running \
         Soar. If another program has that port, give --attach the port of your host."
    )]
    NeverAnswered(u16),
    #[error(
        "The host on port {0} is not answering, and the lab is waiting for it. It may be busy. If it \
         made its kernel with CreateKernelInCurrentThread, it must call CheckForIncomingCommands \
         whenever it is not running Soar."
    )]
    Silent(u16),
    #[error("What listens on port {0} is not Soar: {1}. Give --attach the port of your host.")]
    Stranger(u16, RemoteError),
    #[error("The host on port {0} has ended. The lab will attach again when it is back.")]
    Ended(u16),
    #[error("The lab has left the host on port {0}: {1}. It will attach again in a moment.")]
    BadMessage(u16, RemoteError),
}

/// Attaches to the host whenever it is there, for as long as the process lasts.
fn follow_host(shared: &Arc<Shared>, requests: &mpsc::Receiver<Request>) {
    let port = shared.host_port;
    let mut roster = Roster::default();
    let mut has_attached = false;
    loop {
        let trouble = match RemoteKernel::attach(port, report_silence(shared)) {
            Ok(remote) => {
                has_attached = true;
                let cause = Session::new(&remote, shared, requests, &mut roster).serve();
                roster.lose_all("The connection to the host ended here.");
                match cause {
                    RemoteError::Closed => Trouble::Ended(port),
                    cause => Trouble::BadMessage(port, cause),
                }
            }
            Err(soar_sml::Error::Remote(RemoteError::NoListener)) if has_attached => {
                Trouble::Ended(port)
            }
            Err(soar_sml::Error::Remote(RemoteError::NoListener)) => Trouble::NoListener(port),
            // A host that is ending, or has only just begun, may close a connection at once.
            Err(soar_sml::Error::Remote(RemoteError::Closed)) if has_attached => {
                Trouble::Ended(port)
            }
            Err(soar_sml::Error::Remote(cause)) => Trouble::Stranger(port, cause),
            Err(_) => Trouble::Stranger(port, RemoteError::NotSml),
        };
        shared.lose_host(trouble, roster.rows());

        let is_absent = matches!(trouble, Trouble::NoListener(_) | Trouble::Ended(_));
        let start = Instant::now();
        while start.elapsed() < if is_absent { RETRY } else { RETRY_STRANGER } {
            shared.add_records(&mut roster.records);
            // Whoever waits for a request that is dropped is told of the trouble.
            if let Err(mpsc::RecvTimeoutError::Disconnected) = requests.recv_timeout(RETRY) {
                return;
            }
        }
    }
}

fn report_silence(shared: &Arc<Shared>) -> Box<dyn Fn(bool)> {
    let shared = Arc::clone(shared);
    Box::new(move |is_silent| {
        let trouble = shared.status().trouble;
        match trouble {
            None if is_silent => shared.set_trouble(Some(Trouble::Silent(shared.host_port))),
            Some(Trouble::Silent(_)) => shared.set_trouble(None),
            Some(_) if is_silent => {
                shared.set_trouble(Some(Trouble::NeverAnswered(shared.host_port)));
            }
            _ => {}
        }
    })
}
