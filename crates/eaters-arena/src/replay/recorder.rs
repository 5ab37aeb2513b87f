//! Writing a replay.

use std::{io, io::Write};

use serde::Serialize;

use super::{
    entry::{Entry, Opening},
    error::ReplayFault,
    state::State,
};
use crate::games::AnyGame;

/// Writes a replay as its game goes, each line in one write, so that a killed game leaves a
/// readable file.
#[derive(Debug)]
pub struct Recorder<W> {
    out: W,
    state: State,
}

#[derive(Serialize)]
struct Line<'a, T> {
    #[serde(flatten)]
    content: &'a T,
    check: String,
}

impl<W: Write> Recorder<W> {
    /// Writes the opening.
    pub fn begin(out: W, opening: &Opening) -> Result<Self, ReplayFault> {
        let mut recorder = Self { out, state: State::new(opening)? };
        recorder.write(&opening.stored())?;
        Ok(recorder)
    }

    /// Plays an entry, and writes it.
    pub fn record(&mut self, entry: &Entry) -> Result<(), ReplayFault> {
        self.state.apply(entry)?;
        Ok(self.write(&entry.stored(self.game().name()))?)
    }

    /// The game, after the entries so far.
    pub fn game(&self) -> &AnyGame {
        &self.state.game
    }

    /// What it writes to.
    pub fn get_ref(&self) -> &W {
        &self.out
    }

    /// Gives back what it writes to.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn write(&mut self, content: &impl Serialize) -> io::Result<()> {
        let check = self.state.check(serde_json::to_value(content)?);
        let mut line = serde_json::to_vec(&Line { content, check })?;
        line.push(b'\n');
        self.out.write_all(&line)
    }
}
