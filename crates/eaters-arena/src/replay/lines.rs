//! The lines of a replay, whatever its game.

use std::io::{BufRead, BufReader, Read};

use eaters_grid::Seed;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value, error::Category};

use super::{
    entry::{Entry, FORMAT, Opening, VERSION},
    error::{ReplayError, ReplayFault},
};
use crate::games::{AnyAction, AnySetup, AnyStartOptions, GameName};

/// The opening of the largest board takes about 4 MiB.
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
            Err(cause) => Err(self.damage(&cause).at(self.number)),
        }
    }

    /// Whether the latest line, which cannot be read, was meant as a replay's first.
    fn names_the_format(&self) -> bool {
        String::from_utf8_lossy(&self.text).contains(FORMAT)
    }

    /// Why the latest line is not an object of JSON.
    fn damage(&self, cause: &serde_json::Error) -> ReplayFault {
        match cause.classify() {
            Category::Eof => ReplayFault::CutShort,
            Category::Data => ReplayFault::NotAnEntry,
            Category::Syntax | Category::Io => {
                let head = &self.text[..cause.column().saturating_sub(1).min(self.text.len())];
                let before = String::from_utf8_lossy(head).chars().count();
                let line = String::from_utf8_lossy(self.text.trim_ascii_end());
                let shown = line.chars().skip(before.saturating_sub(EXCERPT_CHARS / 2));
                ReplayFault::Damaged { column: before + 1, excerpt: excerpt(shown) }
            }
        }
    }
}

impl Line {
    /// Reads it as the first line of a replay of this game.
    pub(super) fn opening(&self, game: GameName) -> Result<Opening, ReplayFault> {
        let content = &self.content;
        let opening = Opening::<IgnoredAny>::deserialize(content).map_err(|_| {
            ReplayFault::BadOpening(if Seed::deserialize(&content["seed"]).is_err() {
                "seed"
            } else if !content["program"].is_string() {
                "program"
            } else if Option::<String>::deserialize(&content["soar"]).is_err() {
                "soar"
            } else {
                "setup"
            })
        })?;
        let setup = AnySetup::read(game, &content["setup"]);
        Ok(opening.with_setup(setup.map_err(|_| ReplayFault::BadOpening("setup"))?))
    }

    /// Reads it as any later line.
    pub(super) fn entry(&self, game: GameName) -> Result<Entry, ReplayFault> {
        let entry = Entry::<Value, Value>::deserialize(&self.content);
        Ok(match entry.map_err(|_| self.why_it_is_no_entry())? {
            Entry::Join { player, start_options } => {
                let options = AnyStartOptions::read(game, &start_options);
                let start_options = options.map_err(|_| self.why_it_is_no_entry())?;
                Entry::Join { player, start_options }
            }
            Entry::Leave(seat) => Entry::Leave(seat),
            Entry::Turn(actions) => {
                let actions = actions.iter().map(|action| read_action(game, action));
                Entry::Turn(actions.collect::<Result<_, _>>()?)
            }
            Entry::End(ending) => Entry::End(ending),
        })
    }

    fn why_it_is_no_entry(&self) -> ReplayFault {
        let kinds = [
            ("join", "who joins the game"),
            ("leave", "who leaves the game"),
            ("do", "what each player does"),
            ("end", "how the game ends"),
        ];
        match kinds.into_iter().find(|(key, _)| self.content.get(key).is_some()) {
            Some((_, meaning)) => ReplayFault::BadEntry(meaning),
            None => ReplayFault::NotAnEntry,
        }
    }
}

fn read_action(game: GameName, action: &Value) -> Result<AnyAction, ReplayFault> {
    AnyAction::read(game, action).map_err(|_| {
        let written = action.as_str().map_or_else(|| action.to_string(), str::to_owned);
        ReplayFault::BadAction(excerpt(written.chars()))
    })
}

/// As much of a text as a message shows.
fn excerpt(text: impl Iterator<Item = char>) -> String {
    text.take(EXCERPT_CHARS).filter(|character| !character.is_control()).collect()
}

/// A replay whose first line has been read, which is enough to tell its game.
pub(super) struct Header<'r> {
    pub(super) lines: Lines<'r>,
    pub(super) first: Line,
}

impl<'r> Header<'r> {
    /// Reads the first line.
    pub(super) fn read(replay: Box<dyn Read + 'r>) -> Result<Self, ReplayError> {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(replay);
        let reader = Box::new(BufReader::new(decoded));
        let mut lines = Lines { reader, text: Vec::new(), number: 0 };
        let first = match lines.next() {
            Ok(Some(first)) if first.content["format"] == FORMAT => first,
            Err(error @ ReplayError { fault: ReplayFault::Io(_), .. }) => return Err(error),
            Err(error) if lines.names_the_format() => return Err(error),
            Ok(None) if lines.names_the_format() => {
                return Err(ReplayFault::CutShort.at(lines.number));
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
    fn game_text(&self) -> &str {
        self.first.content["game"].as_str().unwrap_or_default()
    }

    /// Its game.
    pub(super) fn game(&self) -> Result<GameName, ReplayError> {
        let game = GameName::ALL.iter().find(|game| game.as_str() == self.game_text());
        game.copied().ok_or_else(|| self.other_game())
    }

    pub(super) fn other_game(&self) -> ReplayError {
        ReplayFault::OtherGame(self.game_text().to_owned()).at(self.lines.number)
    }
}
