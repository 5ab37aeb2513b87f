//! Where the events of one game go.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use eaters_arena::{
    Event, Job, Player,
    replay::{Entry, Opening, Recorder},
};
use eaters_classroom::printable;
use eaters_files::GrowingFile;

use super::Batch;
use crate::{
    failure::{Failure, Result},
    output,
    screen::Screen,
};

/// Where the events of one game go: the replay, the screen and standard error.
pub(super) struct GameOutput<'a> {
    batch: &'a Batch<'a>,
    has_several_agents: bool,
    /// It comes before each line that is printed, if the user's commands print in several games.
    game_name: Option<String>,
    /// With no world, an agent's text is passed on just as Soar prints it.
    is_verbatim: bool,
    path: Option<PathBuf>,
    /// It keeps the game for the screen, even with no file to write.
    recorder: Option<Recorder<ReplayFile>>,
    screen: Option<Screen>,
    /// The first turn that is yet to be shown. A game that begins again is not shown again.
    next_frame: u32,
    /// Whether what the agent has written so far lacks a last line end.
    is_mid_line: bool,
}

impl<'a> GameOutput<'a> {
    /// The output of the batch's game with this number.
    pub(super) fn new(batch: &'a Batch<'a>, game: u64, job: &Job) -> Self {
        let flags = batch.flags;
        let screen = if flags.json { Screen::on_stderr } else { Screen::on_stdout };
        let game_name = match batch.name_of {
            Some(name_of) if job.reporting.commands && batch.games > 1 => Some(name_of(game)),
            _ => None,
        };
        Self {
            batch,
            has_several_agents: job.players.iter().filter_map(Player::source).count() > 1,
            path: flags.record.as_ref().map(|path| output::numbered(path, game, batch.games)),
            game_name,
            is_verbatim: !job.setup.game().info().has_world() && job.reporting.printing,
            recorder: None,
            screen: flags.watch.then(|| screen().paced(&flags.pace)),
            next_frame: 0,
            is_mid_line: false,
        }
    }

    pub(super) fn handle(&mut self, event: Event) -> Result {
        match event {
            Event::Opening(opening) => self.begin(&opening)?,
            Event::Entry(entry) => {
                if !matches!(entry, Entry::Join { .. }) {
                    self.show()?;
                }
                if let Some(recorder) = &mut self.recorder {
                    recorder.record(&entry).map_err(|cause| self.save_error(cause))?;
                }
                if matches!(entry, Entry::Turn(_)) {
                    self.show()?;
                }
            }
            Event::Printed { text, .. } if self.is_verbatim => {
                self.is_mid_line = !text.ends_with('\n');
                self.print_above(|| drop(io::stderr().write_all(printable(&text).as_bytes())))?;
            }
            Event::Printed { name, text, .. } => {
                let labels = self.game_name.iter().chain(self.has_several_agents.then_some(&name));
                let speaker: String = labels.map(|label| format!("{label}: ")).collect();
                let lines = text.trim_matches('\n').lines().map(|line| format!("{speaker}{line}"));
                let text = lines.collect::<Vec<_>>().join("\n");
                if !text.is_empty() {
                    self.print_above(|| output::note(printable(&text)))?;
                }
            }
            Event::Warning { message, .. } if self.batch.is_new(&message) => {
                self.print_above(|| log::warn!("{message}"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends the line that the agent was writing.
    pub(super) fn end_line(&self) {
        if self.is_mid_line {
            output::note("");
        }
    }

    /// Lets the replay take the place of an earlier one.
    pub(super) fn finish(mut self) -> Result {
        match self.recorder.take().map(Recorder::into_inner) {
            Some(ReplayFile(Some(file))) => file.finish().map_err(|cause| self.save_error(cause)),
            _ => Ok(()),
        }
    }

    /// Begins the replay, or begins it again after a crash.
    fn begin(&mut self, opening: &Opening) -> Result {
        self.recorder = None;
        let file = self.path.as_deref().map(GrowingFile::create).transpose();
        let file = ReplayFile(file.map_err(|cause| self.save_error(cause))?);
        self.recorder =
            Some(Recorder::begin(file, opening).map_err(|cause| self.save_error(cause))?);
        Ok(())
    }

    fn show(&mut self) -> Result {
        let (Some(screen), Some(recorder)) = (&mut self.screen, &self.recorder) else {
            return Ok(());
        };
        if recorder.game().turn() >= self.next_frame {
            self.next_frame = recorder.game().turn().saturating_add(1);
            screen.show(recorder.game())?;
        }
        Ok(())
    }

    fn print_above(&mut self, say: impl FnOnce()) -> Result {
        if let Some(screen) = &mut self.screen {
            screen.clear()?;
        }
        self.batch.progress.suspend(say);
        Ok(())
    }

    fn save_error(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::writing(self.path.as_deref().unwrap_or("the replay".as_ref()), cause)
    }
}

/// The file of `--record`, or nothing if the game is only watched.
struct ReplayFile(Option<GrowingFile>);

impl Write for ReplayFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().map_or(Ok(bytes.len()), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), Write::flush)
    }
}
