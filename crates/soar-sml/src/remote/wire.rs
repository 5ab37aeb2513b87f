//! The socket that leads to another program's kernel.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use super::xml::Tree;
use crate::kernel::frame::{self, FrameError};

/// This holds a working memory of about 700,000 elements.
const MAX_FRAME_BYTES: usize = 64 << 20;
/// How long one attempt to receive waits.
const PATIENCE: Duration = Duration::from_millis(10);
const CONNECT_PATIENCE: Duration = Duration::from_secs(1);
/// A response to no call, which Soar reads and drops.
const NOTHING: &[u8] = br#"<sml doctype="response" id="0"></sml>"#;

/// Why there is no connection to another program's kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RemoteError {
    /// No program has the port.
    #[error("nothing listens on that port")]
    NoListener,
    /// The other program has ended, or has shut its kernel down.
    #[error("the other program has closed the connection")]
    Closed,
    /// What came is not a frame of SML.
    #[error("it sent something other than SML")]
    NotSml,
    /// A frame holds no message.
    #[error("it sent a message whose XML is malformed, or is too deep or has too many elements")]
    Malformed,
    /// A frame of this many bytes was announced.
    #[error("it began a message of {0} bytes, and the limit is {limit} MiB", limit = MAX_FRAME_BYTES >> 20)]
    TooLarge(usize),
}

trait Socket: Read + Write {}

impl<T: Read + Write> Socket for T {}

pub(super) struct Wire {
    socket: Box<dyn Socket>,
    is_tcp: bool,
    inbox: Vec<u8>,
    chunk: Box<[u8]>,
}

impl Wire {
    /// Connects to Soar's socket file for this port, which is faster, or else to the port itself.
    pub(super) fn connect(port: u16) -> Result<Self, RemoteError> {
        let (socket, is_tcp) = match socket_file(port) {
            Some(socket) => (socket, false),
            None => (tcp(port).map_err(|_| RemoteError::NoListener)?, true),
        };
        Ok(Self { socket, is_tcp, inbox: Vec::new(), chunk: vec![0; 64 << 10].into() })
    }

    pub(super) fn send(&mut self, xml: &[u8]) -> Result<(), RemoteError> {
        let sent = frame::framed(xml).and_then(|frame| self.socket.write_all(&frame));
        sent.map_err(|_| RemoteError::Closed)
    }

    /// The next message, unless nothing comes for a few milliseconds.
    pub(super) fn receive(&mut self) -> Result<Option<Tree>, RemoteError> {
        loop {
            match frame::take(&mut self.inbox, MAX_FRAME_BYTES) {
                Ok(Some(xml)) => return Tree::parse(&xml).map(Some).ok_or(RemoteError::Malformed),
                Ok(None) => {}
                Err(FrameError::NotSml) => return Err(RemoteError::NotSml),
                Err(FrameError::TooLarge(bytes)) => return Err(RemoteError::TooLarge(bytes)),
            }
            match self.socket.read(&mut self.chunk) {
                Err(error) if frame::is_delay(&error) => return Ok(None),
                Ok(0) | Err(_) => return Err(RemoteError::Closed),
                Ok(count) => self.inbox.extend_from_slice(&self.chunk[..count]),
            }
            // Soar writes a frame's length by itself, and TCP holds back the rest until that has been
            // acknowledged. Systems put that off for 40 ms or more, unless they have data to send.
            if self.is_tcp && self.inbox.len() == size_of::<u32>() {
                self.send(NOTHING)?;
            }
        }
    }
}

fn tcp(port: u16) -> io::Result<Box<dyn Socket>> {
    let socket = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), CONNECT_PATIENCE)?;
    // A socket that is given the very port that it is calling connects to itself.
    if socket.local_addr()?.port() == port {
        return Err(io::ErrorKind::ConnectionRefused.into());
    }
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok(Box::new(socket))
}

#[cfg(unix)]
fn socket_file(port: u16) -> Option<Box<dyn Socket>> {
    let path = dirs::home_dir()?.join(".soartmp").join(port.to_string());
    let socket = std::os::unix::net::UnixStream::connect(path).ok()?;
    socket.set_read_timeout(Some(PATIENCE)).ok()?;
    Some(Box::new(socket))
}

#[cfg(not(unix))]
fn socket_file(_port: u16) -> Option<Box<dyn Socket>> {
    None
}
