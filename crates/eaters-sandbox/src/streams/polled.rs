//! Streams that the game's own thread waits on, which spares each turn two switches of thread.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    time::{Duration, Instant},
};

use rustix::event::{PollFd, PollFlags, poll};

use super::{CHUNK_BYTES, Silence};

#[derive(Debug)]
pub(crate) struct Streams {
    /// The way to the program's input, until either side has closed it.
    input: Option<PipeWriter>,
    /// What the program has had no room for yet.
    unsent: VecDeque<u8>,
    output: PipeReader,
    chunk: Vec<u8>,
}

impl Streams {
    pub(crate) fn new(input: PipeWriter, output: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        let chunk = vec![0; CHUNK_BYTES];
        Ok(Self { input: Some(input), unsent: VecDeque::new(), output, chunk })
    }

    /// Sends text, and waits for nothing.
    pub(crate) fn send(&mut self, text: String) {
        self.unsent.append(&mut text.into_bytes().into());
        self.write();
    }

    /// Waits for some output, and meanwhile sends whatever the program makes room for.
    pub(crate) fn receive(&mut self, timeout: Duration) -> Result<&[u8], Silence> {
        let start = Instant::now();
        let mut left = timeout;
        while !self.wait(left, PollFlags::IN) {
            left = timeout.saturating_sub(start.elapsed());
            if left.is_zero() {
                return Err(Silence::TimedOut);
            }
        }
        match self.output.read(&mut self.chunk) {
            Ok(0) | Err(_) => Err(Silence::Closed),
            Ok(count) => Ok(&self.chunk[..count]),
        }
    }

    /// Closes the program's input, once it has been sent everything or this time has passed.
    pub(crate) fn close_input(&mut self, timeout: Duration) {
        let start = Instant::now();
        while !self.unsent.is_empty() && start.elapsed() < timeout {
            self.wait(timeout.saturating_sub(start.elapsed()), PollFlags::empty());
        }
        self.input = None;
    }

    /// Waits until more can be sent, or the output has these events. Says whether it can be read.
    fn wait(&mut self, timeout: Duration, events: PollFlags) -> bool {
        let output = PollFd::new(&self.output, events);
        let timeout = timeout.try_into().ok();
        // A wait that a signal cuts short has no events, and is then repeated.
        let input = match &self.input {
            Some(input) if !self.unsent.is_empty() => input,
            _ => return poll(&mut [output], timeout.as_ref()).is_ok_and(|ready| ready > 0),
        };
        let mut both = [output, PollFd::new(input, PollFlags::OUT)];
        let _ = poll(&mut both, timeout.as_ref());
        let is_readable = !both[0].revents().is_empty();
        self.write();
        is_readable
    }

    fn write(&mut self) {
        while !self.unsent.is_empty() {
            match self.input.as_mut().map(|input| input.write(self.unsent.as_slices().0)) {
                Some(Ok(count)) => drop(self.unsent.drain(..count)),
                Some(Err(cause)) if cause.kind() == ErrorKind::WouldBlock => return,
                // A program that has closed its input may still answer.
                Some(Err(_)) | None => {
                    self.input = None;
                    self.unsent.clear();
                }
            }
        }
    }
}
