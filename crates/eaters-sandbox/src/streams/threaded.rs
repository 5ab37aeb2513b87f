//! Streams with a thread each, since Windows cannot wait on a pipe for a limited time.

use std::{
    io::{self, PipeReader, PipeWriter, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use super::Silence;
use crate::pipes::chunks;

#[derive(Debug)]
pub(crate) struct Streams {
    /// The way to the program's input, until that is closed.
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    chunk: Vec<u8>,
}

impl Streams {
    pub(crate) fn new(mut to_program: PipeWriter, from_program: PipeReader) -> io::Result<Self> {
        let (input, inputs) = mpsc::channel::<String>();
        let (outputs, output) = mpsc::sync_channel(1);
        let write =
            move || inputs.iter().try_for_each(|text| to_program.write_all(text.as_bytes()));
        thread::Builder::new().spawn(write)?;
        thread::Builder::new()
            .spawn(move || chunks(from_program).try_for_each(|chunk| outputs.send(chunk)))?;
        Ok(Self { input: Some(input), output, chunk: Vec::new() })
    }

    /// Sends text, and waits for nothing.
    pub(crate) fn send(&mut self, text: String) {
        if let Some(input) = &self.input {
            // A program that has closed its input may still answer.
            let _ = input.send(text);
        }
    }

    /// Waits for some output.
    pub(crate) fn receive(&mut self, timeout: Duration) -> Result<&[u8], Silence> {
        self.chunk = self.output.recv_timeout(timeout).map_err(|cause| match cause {
            RecvTimeoutError::Timeout => Silence::TimedOut,
            RecvTimeoutError::Disconnected => Silence::Closed,
        })?;
        Ok(&self.chunk)
    }

    /// Has the program's input closed, once it has been sent everything.
    pub(crate) fn close_input(&mut self, _timeout: Duration) {
        self.input = None;
    }
}
