//! The web server.

mod assets;
mod attached;
mod guard;
mod no_game;
mod redirect;
mod response;
mod routes;

use std::{
    convert::Infallible,
    fmt, io,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
    thread,
    time::Duration,
};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

pub use self::attached::AttachedLab;
use self::{guard::Guard, no_game::SecondLab, routes::Site};
use crate::{config::LabConfig, error::LabError, server::Server};

/// The port on which a lab's page is served.
pub struct PagePort {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl PagePort {
    fn open(port: u16) -> Result<Self, LabError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.map_err(|cause| LabError::Port { port, cause })?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        Ok(Self { listener, guard })
    }

    /// The page's address. It holds this launch's token, and whoever has it can use Soar's command
    /// line, and so the user's files.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Writes a file that leads to the page and that no other user can read, so that its name can be
    /// put on a browser's command line. It is removed once the page has been opened.
    pub fn redirect_file(&self) -> io::Result<PathBuf> {
        self.guard.redirect_file()
    }

    fn serve(self, site: Site) -> io::Result<()> {
        let Self { listener, guard } = self;
        let site = Arc::new(site);
        listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            loop {
                match listener.accept().await {
                    Ok((socket, _)) => {
                        tokio::spawn(converse(socket, Arc::clone(&guard), Arc::clone(&site)));
                    }
                    // A process that has run out of files gets some back as other connections end.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        })
    }
}

/// Answers the requests of one connection. If that breaks, its page is the one to notice.
async fn converse(socket: TcpStream, guard: Arc<Guard>, site: Arc<Site>) {
    let _ = socket.set_nodelay(true);
    let service = service_fn(|request| async {
        Ok::<_, Infallible>(guard::admit(&guard, Arc::clone(&site), request).await)
    });
    let _ = http1::Builder::new().serve_connection(TokioIo::new(socket), service).await;
}

/// A lab that has its port and its worker, and is ready to serve.
pub struct Lab {
    page: PagePort,
    server: Arc<Server>,
}

impl Lab {
    /// Takes the port and starts the worker.
    pub fn open(config: LabConfig) -> Result<Self, LabError> {
        Ok(Self { page: PagePort::open(config.port)?, server: Arc::new(Server::open(config)?) })
    }

    /// Where the page is.
    pub fn page(&self) -> &PagePort {
        &self.page
    }

    /// The port for outside SML clients, if the config asked for one.
    pub fn debugger_port(&self) -> Option<u16> {
        self.server.debugger_port()
    }

    /// Seats the config's players, and serves until the process ends.
    pub fn serve(self) -> Result<(), LabError> {
        let Self { page, server } = self;
        // An agent may hang while it loads, and the page must be there to say so.
        let host = Arc::clone(&server);
        thread::Builder::new().spawn(move || host.seat_first_players())?;

        Ok(page.serve(Site::Game(server, SecondLab::default()))?)
    }
}

// This is written out, so that the token stays out of logs.
impl fmt::Debug for PagePort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PagePort").field(&self.listener).finish()
    }
}

impl fmt::Debug for Lab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lab").field(&self.page).finish()
    }
}
