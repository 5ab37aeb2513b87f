//! Playing and tracking over the contest's text protocol.

use std::io::{self, BufRead, Read, Write};
use std::time::{Duration, Instant};

use pacs_engine::{Answer, Fault, InputError, InputReader, Maze, Orders, Player, View};

use crate::report::Report;
use crate::tracker::{Effort, Tracker};

/// The longest line read. Answers may carry free text, so this is far above any line of input.
const MAX_LINE: u64 = 1 << 20;

/// The least time that a referee gives for the first answer.
const FIRST_TURN: Duration = Duration::from_secs(1);

/// Why [`play`] or [`track`] stopped before the end of its input.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    /// The input could not be read.
    #[error("cannot read the input: {0}")]
    Read(io::Error),
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    /// A line is not what the protocol has next.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A line does not end.
    #[error("line {line}: the line is longer than {MAX_LINE} bytes")]
    TooLong {
        /// The line, from 1.
        line: usize,
    },
    /// A transcript goes on after an answer that would have ended the game.
    #[error("line {line}: expected the player's answer to the turn above, but found an {fault}")]
    Answer {
        /// The answer's line, from 1.
        line: usize,
        /// What is wrong with it.
        fault: Fault,
    },
    /// No play leads to this turn from the ones before.
    #[error("line {line}: turn {turn} cannot follow from the turns and answers before it")]
    Impossible {
        /// The last line of that turn's block, from 1.
        line: usize,
        /// The turn, from 1.
        turn: usize,
    },
}

/// Plays one game as a contest bot: reads each turn's block, and writes and flushes an answer.
///
/// `turn` is the time that the referee gives for an answer. The player stops thinking after half of
/// it, since a busy machine may keep it waiting before it reads and after it stops.
///
/// # Errors
///
/// If the input breaks the protocol or ends inside a block, or if reading or writing fails.
pub fn play(
    player: &mut dyn Player,
    turn: Duration,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), StreamError> {
    let mut input = Lines::new(input);
    let mut allowed = turn.max(FIRST_TURN);
    while let Some((maze, view)) = input.block()? {
        let orders = player.orders_by(maze, &view, Instant::now() + allowed / 2);
        allowed = turn;
        writeln!(output, "{orders}").and_then(|()| output.flush()).map_err(StreamError::Write)?;
    }
    Ok(())
}

/// Reads one player's transcript, in which each turn's block is followed by the line that the
/// player answered. After each block it writes and flushes a [`Report`] as a line of JSON.
///
/// # Errors
///
/// If the input is not the transcript of a possible game, or if reading or writing fails.
pub fn track(
    input: impl BufRead,
    mut output: impl Write,
    effort: Effort,
) -> Result<(), StreamError> {
    let mut input = Lines::new(input);
    let Some((maze, mut view)) = input.block()? else { return Ok(()) };
    let (maze, mut started) = (maze.clone(), Instant::now());
    let mut tracker = Tracker::new(&maze, &view, effort);
    for turn in 1.. {
        let time = started.elapsed();
        let report = Report::new(&maze, tracker.belief(), turn, time);
        let written = serde_json::to_writer(&mut output, &report).map_err(io::Error::from);
        written
            .and_then(|()| writeln!(output))
            .and_then(|()| output.flush())
            .map_err(StreamError::Write)?;

        let orders = input.answer(&maze, &view)?;
        let Some((_, next)) = input.block()? else { break };
        view = next;
        started = Instant::now();
        tracker.update(&orders, &view);
        if tracker.restarts() > 0 {
            return Err(StreamError::Impossible { line: input.number, turn: turn + 1 });
        }
    }
    Ok(())
}

struct Lines<R> {
    input: R,
    reader: InputReader,
    number: usize,
    /// A line that was read too early, and belongs to the next block.
    held: Option<String>,
}

impl<R: BufRead> Lines<R> {
    fn new(input: R) -> Self {
        Self { input, reader: InputReader::new(), number: 0, held: None }
    }

    fn next(&mut self) -> Result<Option<String>, StreamError> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let mut bytes = Vec::new();
        self.input
            .by_ref()
            .take(MAX_LINE + 1)
            .read_until(b'\n', &mut bytes)
            .map_err(StreamError::Read)?;
        self.number += 1;
        if bytes.len() as u64 > MAX_LINE {
            return Err(StreamError::TooLong { line: self.number });
        }
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        Ok((!bytes.is_empty()).then(|| line.into_owned()))
    }

    /// Skips blank lines, holds the next other one, and says whether there were any to skip.
    fn skip_blanks(&mut self) -> Result<bool, StreamError> {
        let mut skipped = false;
        loop {
            let line = self.next()?;
            if line.as_ref().is_none_or(|line| !line.trim().is_empty()) {
                self.held = line;
                return Ok(skipped);
            }
            self.reader.skip_line();
            skipped = true;
        }
    }

    fn block(&mut self) -> Result<Option<(&Maze, View)>, StreamError> {
        while let Some(line) = self.next()? {
            if let Some(view) = self.reader.read_line(&line)? {
                return Ok(self.reader.maze().zip(Some(view)));
            }
        }
        self.reader.finish()?;
        Ok(None)
    }

    /// A blank line is a legal answer, so it counts as one if the next block follows it.
    fn answer(&mut self, maze: &Maze, view: &View) -> Result<Orders, StreamError> {
        let blank = self.skip_blanks()?;
        let starts_block =
            |line: &str| blank && line.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let Some(text) = self.held.take_if(|line| !starts_block(line)) else {
            return Ok(Orders::NONE);
        };
        self.reader.skip_line();
        let (answer, line) = (Answer::parse(&text, maze, view), self.number);
        if let Some(fault) = answer.fault {
            self.skip_blanks()?;
            if self.held.is_some() {
                return Err(StreamError::Answer { line, fault });
            }
        }
        Ok(answer.orders)
    }
}
