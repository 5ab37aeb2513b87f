//! Letting outside SML clients in, on the loopback interface only.
//!
//! Soar's own listener accepts anyone on any interface, so it stays off and this stands in for it.

mod calls;
mod client;
mod hub;
mod input;

use std::net::{Ipv4Addr, TcpListener};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;
use std::{fmt, io};

use self::hub::Hub;
pub use self::input::InputRefusal;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::kernel::run::Event;
use crate::kernel::session::Session;

/// A port on 127.0.0.1 for SML clients, such as the Java Soar debugger and VisualSoar.
///
/// Clients can use the command line and hear events, whoever started the run. They cannot create or
/// destroy agents, and can write input only [if you allow it](Self::accept_input). Soar's commands can read and write files, and SML has no
/// authentication, so **any program on this machine** can do that while the relay is open. Web pages
/// cannot: a connection is closed as soon as it sends anything but an SML frame.
///
/// There is no thread. Clients are served in [`poll`](Self::poll), and once a decision during any
/// run. Dropping the relay disconnects them.
///
/// ```
/// use std::ops::ControlFlow;
/// use soar_sml::{Event, Kernel, Library, Relay};
///
/// let kernel = Kernel::new(&Library::find()?)?;
/// let agent = kernel.create_agent("red")?;
/// let relay = Relay::open(&kernel, 0)?;
/// println!("Attach a debugger to port {}", relay.port());
///
/// // Every few milliseconds:
/// relay.poll(|event| {
///     if event == Event::AfterOutput {
///         // Advance the world, just as in `Kernel::run`.
///     }
///     ControlFlow::Continue(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Relay {
    hub: Rc<Hub>,
    port: u16,
    session: Rc<Session>,
}

/// What clients have done since the last poll, during the host's runs too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Polled {
    /// How many command lines and changes of input they gave. If any, what the host shows may be out of date.
    pub commands: usize,
    /// Whether one said `stop`. A run that was under way has ended as
    /// [`Stopped`](crate::RunEnd::Stopped); a host that plays in short runs should pause too.
    pub stop: bool,
    /// Why input that one wrote was refused. Soar's client library hides that from its user, so say it.
    pub refused_input: Option<InputRefusal>,
}

impl Relay {
    /// The port that SML clients try unless they are told otherwise.
    pub const DEFAULT_PORT: u16 = 12121;

    /// Listens on a port of 127.0.0.1, or on a free one if `port` is 0.
    ///
    /// # Errors
    /// If the port is taken, or the kernel has a relay already.
    pub fn open(kernel: &Kernel, port: u16) -> Result<Self> {
        let session = Rc::clone(&kernel.session);
        let listen = || {
            if session.observer.borrow().is_some() {
                return Err(io::Error::other("the kernel has a relay already"));
            }
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?.port(), listener))
        };
        let (port, listener) = listen().map_err(|cause| Error::Listen { port, cause })?;
        let hub = Rc::new(Hub::new(listener));
        session.observer.replace(Some(Rc::<Hub>::clone(&hub)));
        Ok(Self { hub, port, session })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// How many clients are connected.
    pub fn clients(&self) -> usize {
        self.hub.clients().len()
    }

    /// Sets how long a client may keep the kernel waiting for it to take an event or a reply before
    /// it is disconnected. It starts as ten seconds.
    pub fn set_patience(&self, patience: Duration) {
        self.hub.patience.set(patience.min(Duration::from_secs(86_400)));
    }

    /// Sets whether clients may write on the input link, beside the host, and answer commands with
    /// `^status`. At first they may not. What a client has written stays when it leaves.
    pub fn accept_input(&self, accept: bool) {
        self.hub.accepts_input.set(accept);
    }

    /// Serves whatever clients have sent, without waiting for more.
    ///
    /// When one of them runs or reinitialises the agents, `callback` hears of it just as in
    /// [`Kernel::run`], and this returns when that is over: when the run is complete, a client stops
    /// it, `callback` breaks, or the client that started it has gone.
    ///
    /// It may be called inside a run's callback, where clients can look and stop but not run.
    ///
    /// # Errors
    /// If Soar has failed. A client's mistakes are reported to that client.
    pub fn poll(&self, mut callback: impl FnMut(Event<'_>) -> ControlFlow<()>) -> Result<Polled> {
        self.hub.serve(&self.session, &mut callback);
        self.session.prune_subscriptions()?;
        Ok(self.hub.polled.take())
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.session.observer.take();
        for client in self.hub.clients() {
            client.close("the relay has closed");
        }
        self.hub.sweep(&self.session);
        if let Err(error) = self.session.prune_subscriptions() {
            log::warn!("cannot turn off the debuggers' events: {error}");
        }
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay").field("port", &self.port).finish_non_exhaustive()
    }
}
