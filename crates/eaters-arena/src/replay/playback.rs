//! Reading a replay.

use std::{fmt, io::Read};

use eaters_game::Ending;

use super::{
    entry::{Entry, Opening},
    error::{ReplayError, ReplayFault},
    lines::{Header, Line, Lines},
    state::State,
};
use crate::games::{AnyGame, GameName};

/// Plays a replay back, an entry at a time, in memory that does not grow with its length.
///
/// An edited replay plays back as edited, for as long as it makes sense. Only
/// [`verify`](Self::verify) minds.
pub struct Playback<'r> {
    lines: Lines<'r>,
    opening: Opening,
    state: State,
    first_edit: Option<usize>,
    peeked: Option<(Line, Entry)>,
}

impl<'r> Playback<'r> {
    /// Reads the opening.
    pub fn open(replay: impl Read + 'r) -> Result<Self, ReplayError> {
        Self::after(Header::read(Box::new(replay))?)
    }

    /// Reads the opening of a replay that must be of this game.
    pub fn open_as(game: GameName, replay: impl Read + 'r) -> Result<Self, ReplayError> {
        let header = Header::read(Box::new(replay))?;
        if header.game()? != game {
            return Err(header.other_game());
        }
        Self::after(header)
    }

    fn after(header: Header<'r>) -> Result<Self, ReplayError> {
        let game = header.game()?;
        let Header { lines, first } = header;
        let opening = first.opening(game).map_err(|fault| fault.at(lines.number))?;
        let state = State::new(&opening).map_err(|fault| fault.at(lines.number))?;
        let mut playback = Self { lines, opening, state, first_edit: None, peeked: None };
        playback.check(first);
        Ok(playback)
    }

    /// The next entry, if there is one, without playing it.
    pub fn peek(&mut self) -> Result<Option<&Entry>, ReplayError> {
        if self.peeked.is_none()
            && let Some(line) = self.lines.next()?
        {
            let entry =
                line.entry(self.game().name()).map_err(|fault| fault.at(self.lines.number))?;
            self.peeked = Some((line, entry));
        }
        Ok(self.peeked.as_ref().map(|(_, entry)| entry))
    }

    /// Reads and plays the next entry, if there is one.
    pub fn next_entry(&mut self) -> Result<Option<Entry>, ReplayError> {
        self.peek()?;
        let Some((line, entry)) = self.peeked.take() else { return Ok(None) };
        self.state.apply(&entry).map_err(|fault| fault.at(self.lines.number))?;
        self.check(line);
        Ok(Some(entry))
    }

    /// Plays the rest, and makes sure that all of it is a whole game, just as it was recorded.
    pub fn verify(&mut self) -> Result<&Ending, ReplayError> {
        while self.first_edit.is_none() && self.next_entry()?.is_some() {}
        if let Some(line) = self.first_edit {
            return Err(ReplayFault::Edited.at(line));
        }
        let unfinished = ReplayFault::Unfinished(self.game().turn()).at(self.lines.number);
        self.ending().ok_or(unfinished)
    }

    /// How the game began.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    /// The game, after the entries so far.
    pub fn game(&self) -> &AnyGame {
        &self.state.game
    }

    /// The labels of the players now seated.
    pub fn players(&self) -> &[String] {
        &self.state.players
    }

    /// How the game ended, once that has been read.
    pub fn ending(&self) -> Option<&Ending> {
        self.state.ending.as_ref()
    }

    /// The first line so far that is not as it was recorded.
    pub fn first_edit(&self) -> Option<usize> {
        self.first_edit
    }

    fn check(&mut self, Line { content, check }: Line) {
        if check != Some(self.state.check(content).into()) || !self.state.ends_as_recorded() {
            self.first_edit.get_or_insert(self.lines.number);
        }
    }
}

impl fmt::Debug for Playback<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("line", &self.lines.number).finish_non_exhaustive()
    }
}
