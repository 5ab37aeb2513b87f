//! Showing a game in the terminal.

use std::{io::Write, thread, time::Duration};

use console::Term;
use eaters_arena::AnyGame;
use eaters_game::{Seat, drawing::Terminal};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct PaceFlag {
    /// How long each turn stays on the screen.
    #[arg(long, value_name = "MS", default_value_t = 80)]
    delay: u32,
}

/// On a terminal each frame replaces the last, after a pause. Anywhere else they follow each other.
pub(crate) struct Screen {
    term: Term,
    has_color: bool,
    delay: Duration,
    fog: Option<Seat>,
    /// The lines of the frame that the next will replace.
    lines_shown: usize,
}

impl Screen {
    pub(crate) fn on_stdout() -> Self {
        Self::new(Term::buffered_stdout(), console::colors_enabled())
    }

    pub(crate) fn on_stderr() -> Self {
        Self::new(Term::buffered_stderr(), console::colors_enabled_stderr())
    }

    fn new(term: Term, has_color: bool) -> Self {
        Self { term, has_color, delay: Duration::ZERO, fog: None, lines_shown: 0 }
    }

    pub(crate) fn paced(self, pace: &PaceFlag) -> Self {
        Self { delay: Duration::from_millis(pace.delay.into()), ..self }
    }

    pub(crate) fn seen_from(self, fog: Option<Seat>) -> Self {
        Self { fog, ..self }
    }

    pub(crate) fn terminal(&self) -> Terminal {
        let terminal = if self.has_color { Terminal::COLOR } else { Terminal::PLAIN };
        match self.term.size_checked() {
            Some((rows, columns)) if self.term.is_term() => {
                terminal.with_size(columns.into(), rows.into())
            }
            _ => terminal,
        }
    }

    pub(crate) fn show(&mut self, game: &AnyGame) -> Result {
        let frame = game.text(self.fog, self.terminal());
        self.erase()?;
        if self.term.is_term() {
            self.lines_shown = frame.lines().count();
        }
        let gap = if self.term.is_term() { "" } else { "\n" };
        let written = write!(self.term, "{frame}{gap}").and_then(|()| self.term.flush());
        written.map_err(Failure::printing)?;
        if self.term.is_term() {
            thread::sleep(self.delay);
        }
        Ok(())
    }

    /// Takes the frame away, so that other text can scroll by above the next.
    pub(crate) fn clear(&mut self) -> Result {
        self.erase()?;
        self.term.flush().map_err(Failure::printing)
    }

    fn erase(&mut self) -> Result {
        match std::mem::take(&mut self.lines_shown) {
            0 => Ok(()),
            lines => self.term.clear_last_lines(lines).map_err(Failure::printing),
        }
    }
}
