//! The lines of a replay, whatever its game.

use std::{
    fmt,
    io::{BufRead, BufReader, Read},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    entry::{FORMAT, VERSION},
    error::{ReplayError, ReplayFault},
};
use crate::games::GameName;

/// The opening of the largest board takes about 4.
const MAX_LINE_MIB: u64 = 16;
const EXCERPT_CHARS: usize = 70;

/// A line, and the check that it came with.
pub(super) struct Line {
    pub(super) content: Value,
    pub(super) check: Option<Value>,
}

pub(super) struct Lines<'r> {
    reader: Box<dyn BufRead + 'r>,
    /// The latest line, and its number.
    text: Vec<u8>,
    pub(super) number: usize,
}

impl Lines<'_> {
    /// The next line that is not blank. Half a line at the very end is what a kill leaves, and
    /// counts as none.
    pub(super) fn next(&mut self) -> Result<Option<Line>, ReplayError> {
        loop {
            self.text.clear();
            let mut limited = self.reader.by_ref().take(MAX_LINE_MIB << 20);
            let read = limited.read_until(b'\n', &mut self.text);
            let read = read.map_err(|cause| ReplayFault::from(cause).at(self.number + 1))?;
            if read == 0 {
                return Ok(None);
            }
            self.number += 1;
            if read as u64 == MAX_LINE_MIB << 20 {
                return Err(ReplayFault::TooLong(MAX_LINE_MIB).at(self.number));
            }
            if !self.text.trim_ascii().is_empty() {
                break;
            }
        }
        match serde_json::from_slice::<Map<_, _>>(self.text.trim_ascii_end()) {
            Ok(mut line) => Ok(Some(Line { check: line.remove("check"), content: line.into() })),
            Err(cause) if cause.is_eof() && !self.text.ends_with(b"\n") => Ok(None),
            Err(cause) => Err(self.malformed(&cause)),
        }
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, line: &Line) -> Result<T, ReplayError> {
        T::deserialize(&line.content).map_err(|cause| self.malformed(&cause))
    }

    fn malformed(&self, cause: &serde_json::Error) -> ReplayError {
        let (head, tail) =
            self.text.split_at(cause.column().saturating_sub(1).min(self.text.len()));
        let (head, tail) = (String::from_utf8_lossy(head), String::from_utf8_lossy(tail));
        let before = head.chars().count();
        let excerpt = head.chars().chain(tail.trim_end().chars());
        let excerpt = excerpt.skip(before.saturating_sub(EXCERPT_CHARS / 2)).take(EXCERPT_CHARS);
        let cause = cause.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        let printable = |c: &char| !c.is_control();
        ReplayFault::Malformed {
            column: before + 1,
            cause: cause.chars().filter(printable).take(4 * EXCERPT_CHARS).collect(),
            excerpt: excerpt.filter(printable).collect(),
        }
        .at(self.number)
    }
}

/// A replay whose first line has been read, which is enough to tell its game.
pub struct Header<'r> {
    pub(super) lines: Lines<'r>,
    pub(super) first: Line,
}

impl<'r> Header<'r> {
    /// Reads the first line.
    pub fn read(replay: impl Read + 'r) -> Result<Self, ReplayError> {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(replay);
        let reader = Box::new(BufReader::new(decoded));
        let mut lines = Lines { reader, text: Vec::new(), number: 0 };
        let first = match lines.next() {
            Ok(Some(first)) if first.content["format"] == FORMAT => first,
            Err(error @ ReplayError { fault: ReplayFault::Io(_), .. }) => return Err(error),
            Err(error) if String::from_utf8_lossy(&lines.text).contains(FORMAT) => {
                return Err(error);
            }
            _ => return Err(ReplayFault::NotAReplay.at(lines.number.max(1))),
        };
        match first.content["version"].as_u64() {
            Some(1..=VERSION) => Ok(Self { lines, first }),
            Some(other) => Err(ReplayFault::Version(other).at(lines.number)),
            None => Err(ReplayFault::NotAReplay.at(lines.number)),
        }
    }

    /// The name of its game, as the file spells it.
    pub(super) fn game_text(&self) -> &str {
        self.first.content["game"].as_str().unwrap_or_default()
    }

    /// Its game, for [`with_game`](crate::with_game).
    pub fn game(&self) -> Result<GameName, ReplayError> {
        let unknown = |_| ReplayFault::OtherGame(self.game_text().to_owned()).at(self.lines.number);
        self.game_text().parse().map_err(unknown)
    }
}

impl fmt::Debug for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Header").field("game", &self.game_text()).finish_non_exhaustive()
    }
}
