//! One client's connection.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use super::input::ClientInput;
use crate::kernel::frame::{self, is_delay};
use crate::kernel::subscriptions::Subscriber;

/// Room for VisualSoar to send a whole project as one command.
const MAX_FRAME_BYTES: usize = 16 << 20;

pub(super) struct Client {
    pub(super) subscriber: Subscriber,
    /// The events that it has been sent and has not acknowledged.
    pub(super) unanswered: Cell<usize>,
    /// What it has put on the input link of each agent.
    pub(super) input: RefCell<HashMap<String, ClientInput>>,
    stream: TcpStream,
    inbox: RefCell<Vec<u8>>,
    /// When it connected, until its first frame.
    silent_since: Cell<Option<Instant>>,
    open: Cell<bool>,
}

impl Client {
    pub(super) fn new(number: u64, stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self {
            subscriber: Subscriber::Client(number),
            unanswered: Cell::default(),
            input: RefCell::default(),
            stream,
            inbox: RefCell::default(),
            silent_since: Cell::new(Some(Instant::now())),
            open: Cell::new(true),
        })
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.get()
    }

    pub(super) fn has_never_spoken_in(&self, time: Duration) -> bool {
        self.silent_since.get().is_some_and(|since| since.elapsed() > time)
    }

    pub(super) fn close(&self, why: impl Display) {
        if self.open.replace(false) {
            log::info!("a debugger was disconnected: {why}");
            // It may have gone already.
            let _ = self.stream.shutdown(Shutdown::Both);
        }
    }

    /// The next frame. With a deadline it waits, and closes the connection if none comes.
    pub(super) fn receive(&self, deadline: Option<Instant>) -> Option<Vec<u8>> {
        let frame = self.is_open().then(|| self.read_frame(deadline))?;
        frame.inspect_err(|error| self.close(error)).ok()?
    }

    pub(super) fn send(&self, xml: &[u8], deadline: Instant) {
        if let Err(error) = self.write_frame(xml, deadline) {
            self.close(error);
        }
    }

    fn read_frame(&self, deadline: Option<Instant>) -> io::Result<Option<Vec<u8>>> {
        let mut chunk = [0; 16 << 10];
        loop {
            let frame = frame::take(&mut self.inbox.borrow_mut(), MAX_FRAME_BYTES);
            if let Some(frame) = frame.map_err(io::Error::other)? {
                self.silent_since.set(None);
                return Ok(Some(frame));
            }
            self.stream.set_nonblocking(deadline.is_none())?;
            if let Some(deadline) = deadline {
                self.stream.set_read_timeout(Some(time_until(deadline)?))?;
            }
            self.acknowledge_promptly();
            match (&self.stream).read(&mut chunk) {
                Ok(0) => return Err(io::Error::other("it closed the connection")),
                Ok(count) => self.inbox.borrow_mut().extend_from_slice(&chunk[..count]),
                Err(error) if error.kind() == ErrorKind::WouldBlock && deadline.is_none() => {
                    return Ok(None);
                }
                Err(error) if is_delay(&error) => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn write_frame(&self, xml: &[u8], deadline: Instant) -> io::Result<()> {
        let frame = frame::framed(xml)?;
        let mut rest = &frame[..];
        self.stream.set_nonblocking(false)?;
        while !rest.is_empty() {
            self.stream.set_write_timeout(Some(time_until(deadline)?))?;
            match (&self.stream).write(rest) {
                Ok(count) => rest = &rest[count..],
                Err(error) if is_delay(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Soar's client writes a frame's length by itself, and holds back the rest until TCP has
    /// acknowledged that, which Linux otherwise puts off for 40 ms.
    fn acknowledge_promptly(&self) {
        #[cfg(target_os = "linux")]
        let _ = std::os::linux::net::TcpStreamExt::set_quickack(&self.stream, true);
    }
}

fn time_until(deadline: Instant) -> io::Result<Duration> {
    let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
    left.ok_or_else(|| io::Error::other("it kept the kernel waiting"))
}
