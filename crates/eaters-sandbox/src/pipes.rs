//! Talking to a program that may not listen, answer or stop.
//!
//! Nothing that it does or fails to do can block a game.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, Read, Write},
    process::{Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use crate::{
    os,
    streams::{CHUNK_BYTES, Silence, Streams},
};

/// As under the official referee, a spare line is the answer to the next turn. But more lines than
/// a game has turns, or this many bytes, are a flood.
const MAX_UNREAD_LINES: usize = 256;
const MAX_UNREAD_BYTES: usize = 64 << 10;

/// How much of a program's standard error is saved, in one game.
const MAX_LOG_BYTES: usize = 16 << 20;
/// Enough to reach back over the stack trace of an endless recursion, to the error above it.
const LAST_BYTES: usize = 256 << 10;
const LAST_LINES: usize = 30;
/// A stack trace of up to this many lines is shown whole, as any from the Python package is.
const SHORT_TRACE_LINES: usize = 20;
const LINE_CHARACTERS: usize = 300;

/// How long a program's end is waited for, once it is under way.
const GRACE: Duration = Duration::from_millis(500);

/// Why there is no answer.
#[derive(Debug)]
pub enum NoAnswer {
    /// The program has not answered in time.
    Late {
        /// Whether it has written a part of a line.
        has_begun: bool,
    },
    /// The program has written far more than it was asked for.
    Flood,
    /// The program has gone. This is what it did, such as `ended with an abort`.
    Ended(String),
}

/// A running program. Dropping it ends it.
#[derive(Debug)]
pub struct Pipes {
    child: Option<os::ProcessTree>,
    streams: Streams,
    unread: Vec<u8>,
    /// How many whole lines are in `unread`.
    unread_lines: usize,
    max_unread_bytes: usize,
    /// The end of its standard error.
    errors: Arc<Mutex<VecDeque<u8>>>,
    /// Closes once all of its standard error has been read.
    errors_end: Receiver<()>,
}

impl Pipes {
    /// Starts a program, and saves its standard error in `log`.
    pub fn open(mut command: Command, mut log: Option<File>) -> io::Result<Self> {
        let _alone = os::spawning();
        let (errors_open, errors_end) = mpsc::channel();
        let (stdin, to_stdin) = io::pipe()?;
        let (from_stdout, stdout) = io::pipe()?;
        let (from_stderr, stderr) = io::pipe()?;
        let errors = Arc::new(Mutex::new(VecDeque::new()));

        let streams = Streams::new(to_stdin, from_stdout)?;
        let tail = Arc::clone(&errors);
        let mut room = MAX_LOG_BYTES;
        thread::Builder::new().spawn(move || {
            for chunk in chunks(from_stderr) {
                save(&mut log, &mut room, &chunk);
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&chunk[chunk.len().saturating_sub(LAST_BYTES)..]);
                let excess = tail.len().saturating_sub(LAST_BYTES);
                tail.drain(..excess);
            }
            drop::<Sender<()>>(errors_open);
        })?;

        command.stdin(Stdio::from(stdin)).stdout(stdout).stderr(stderr);
        let child = Some(os::ProcessTree::spawn(&mut command)?);
        Ok(Self {
            child,
            streams,
            unread: Vec::new(),
            unread_lines: 0,
            max_unread_bytes: MAX_UNREAD_BYTES,
            errors,
            errors_end,
        })
    }

    /// Lets the program write this many bytes before that is a flood.
    pub(crate) fn with_max_unread(mut self, bytes: usize) -> Self {
        self.max_unread_bytes = bytes;
        self
    }

    /// Sends text, and waits for nothing.
    pub(crate) fn tell(&mut self, text: String) {
        self.streams.send(text);
    }

    /// A line that came with the latest answer, after it.
    pub(crate) fn spare_line(&mut self) -> Option<String> {
        (self.unread_lines > 0).then(|| self.take_line())
    }

    /// Sends a turn's input, and waits for a line.
    pub fn ask(&mut self, input: String, limit: Duration) -> Result<String, NoAnswer> {
        self.tell(input);
        let start = Instant::now();
        let mut has_read_all = false;
        loop {
            let lines = self.unread_lines;
            if lines > MAX_UNREAD_LINES || self.unread.len() > self.max_unread_bytes {
                return Err(NoAnswer::Flood);
            } else if lines > 0 && has_read_all {
                return Ok(self.take_line());
            }
            let timeout = if lines > 0 { Duration::ZERO } else { limit };
            match self.streams.receive(timeout.saturating_sub(start.elapsed())) {
                Ok(chunk) => {
                    self.unread_lines += line_feeds_in(chunk);
                    has_read_all = chunk.len() < CHUNK_BYTES;
                    self.unread.extend_from_slice(chunk);
                }
                Err(_) if lines > 0 => return Ok(self.take_line()),
                Err(Silence::Closed) if !self.unread.is_empty() => {
                    return Ok(self.take_line());
                }
                Err(Silence::Closed) => {
                    let how = self.end_within(GRACE).unwrap_or("closed its output".to_owned());
                    return Err(NoAnswer::Ended(how));
                }
                // Something that it started may be keeping its output open.
                Err(Silence::TimedOut) => {
                    let late = NoAnswer::Late { has_begun: !self.unread.is_empty() };
                    return Err(self.end_within(Duration::ZERO).map_or(late, NoAnswer::Ended));
                }
            }
        }
    }

    /// Ends the program, and waits for the last of its standard error.
    pub fn close(&mut self) {
        if let Some(child) = self.child.take() {
            child.kill();
            let _ = self.errors_end.recv_timeout(GRACE);
        }
    }

    /// Closes the program's input, and ends the program unless it exits by itself in this time.
    pub(crate) fn close_gently(&mut self, time: Duration) {
        let start = Instant::now();
        self.streams.close_input(time);
        self.end_within(time.saturating_sub(start.elapsed()));
        self.close();
    }

    /// The last few lines of its standard error, made safe to print.
    pub fn stderr_tail(&self) -> Vec<String> {
        let mut errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        last_lines(&String::from_utf8_lossy(errors.make_contiguous()))
    }

    /// Whether the program has exited with the status 0.
    pub(crate) fn has_succeeded(&mut self) -> bool {
        let status = self.child.as_mut().and_then(|child| child.0.try_wait().ok()?);
        status.is_some_and(|status| status.success())
    }

    fn take_line(&mut self) -> String {
        self.unread_lines = self.unread_lines.saturating_sub(1);
        let length = self.unread.as_slice().skip_until(b'\n').unwrap_or_default();
        let rest = self.unread.split_off(length);
        let mut line = String::from_utf8(std::mem::replace(&mut self.unread, rest))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        line.truncate(line.trim_end_matches(['\r', '\n']).len());
        line
    }

    /// How the program ended, if it does so by itself in this time.
    fn end_within(&mut self, timeout: Duration) -> Option<String> {
        let start = Instant::now();
        loop {
            if let Some(status) = self.child.as_mut()?.0.try_wait().ok()? {
                return Some(format!("ended with {}", os::exit(status)));
            } else if start.elapsed() >= timeout {
                return None;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.close();
    }
}

fn line_feeds_in(mut bytes: &[u8]) -> usize {
    let ends_a_line = bytes.ends_with(b"\n");
    // This search takes many bytes at a time, and comparing each would take as long as parsing them.
    let pieces = std::iter::from_fn(|| bytes.skip_until(b'\n').ok().filter(|&length| length > 0));
    pieces.count().saturating_sub(usize::from(!ends_a_line))
}

/// The last lines of `text`, without the middle of a long stack trace, since most languages put the
/// error above its trace. The lines of a trace are indented, or in Go every other one is.
fn last_lines(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_frame = |index: usize| {
        lines[index].starts_with([' ', '\t'])
            || lines.get(index + 1).is_some_and(|next| next.starts_with("\t/"))
    };
    let shown = |index: &usize| -> String {
        lines[*index]
            .trim_end()
            .replace(char::is_control, " ")
            .chars()
            .take(LINE_CHARACTERS)
            .collect()
    };
    let mut kept = Vec::new();
    for run in Vec::from_iter(0..lines.len()).chunk_by(|a, b| is_frame(*a) && is_frame(*b)) {
        match run {
            // Python ends its trace with the file and line, the code, and a pointer into that code.
            [first, second, middle @ .., place, code, pointer] if run.len() > SHORT_TRACE_LINES => {
                let gap = format!("    ({} more lines)", middle.len());
                kept.extend([shown(first), shown(second), gap]);
                kept.extend([place, code, pointer].map(shown));
            }
            all => kept.extend(all.iter().map(shown)),
        }
    }
    kept.split_off(kept.len().saturating_sub(LAST_LINES))
}

/// Whatever comes down a pipe, as it comes.
pub(crate) fn chunks(mut pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; CHUNK_BYTES];
    std::iter::from_fn(move || {
        let count = pipe.read(&mut buffer).ok().filter(|&count| count > 0)?;
        Some(buffer[..count].to_vec())
    })
}

/// Adds to a log until it has no `room` left, or cannot be written. The game goes on either way.
fn save(log: &mut Option<File>, room: &mut usize, chunk: &[u8]) {
    let Some(file) = log else { return };
    let kept = chunk.len().min(*room);
    *room -= kept;
    if file.write_all(&chunk[..kept]).is_err() || kept < chunk.len() {
        let _ = writeln!(file, "\n[eaters: the rest was not saved]");
        *log = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_python_trace_keeps_the_line_of_its_error() {
        let callers = "  File \"loop.py\", line 1\n    serve()\n".repeat(10);
        let end = ["  File \"world.py\", line 24", "    self.x = y", "             ^", "NameError"];
        let kept = last_lines(&format!("Traceback:\n{callers}{}", end.join("\n")));
        assert_eq!(kept[3], "    (18 more lines)");
        assert_eq!(kept[4..], end);
    }
}
