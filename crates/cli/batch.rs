//! Playing a series of games of any kind, with everything that the user sees on the way.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Write},
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    sync::Mutex,
};

use eaters_arena::{
    Event, Game, Host, Job, Options, Outcome, Player, Source, Worker,
    replay::{Entry, Recorder},
};
use eaters_classroom::printable;
use indicatif::ProgressBar;

use crate::{
    failure::{Failure, Result},
    flags::{self, JobsFlag, LimitFlags},
    output,
    screen::{PaceFlag, Screen},
};

#[derive(clap::Args)]
pub(crate) struct BatchFlags {
    /// How many seeds to play, counting up from the first [default: 1].
    #[arg(long, value_name = "N")]
    pub(crate) games: Option<NonZeroU32>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print one line of JSON for each game.
    #[arg(long)]
    pub(crate) json: bool,
    /// Show the board, turn by turn.
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pace: PaceFlag,
    /// Save a replay as the game goes. In a batch, the files are numbered from 1.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show Soar's trace: 1 decisions, 2 phases, 3 rules, 4 working memory, 5 preferences.
    ///
    /// At 0 there is only what agents write. Without this flag that is shown for the first game.
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=5))]
    trace: Option<u8>,
    /// Show neither what agents write nor progress.
    #[arg(short, long, conflicts_with = "trace")]
    quiet: bool,
    #[command(flatten)]
    limits: LimitFlags,
    /// Give each Soar agent its own process and a copy of its files, as tests and tournaments do.
    ///
    /// Two or more agents then play another game than they do in one kernel with the same seed.
    #[arg(long)]
    isolate: bool,
    /// An agent has stalled if none of its commands was carried out in this many last turns.
    #[arg(long, value_name = "N", default_value_t = Options::default().stall_turns)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    stall_turns: u32,
    /// Let a turn wait for an agent's output for up to this many decisions [default: 1].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    think: Option<u32>,
}

/// A series of games in progress.
pub(crate) struct Batch<'a> {
    flags: &'a BatchFlags,
    games: u64,
    progress: ProgressBar,
    /// Every game loads the same files, so has the same warnings.
    warned: Mutex<HashSet<String>>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(flags: &'a BatchFlags, games: u64) -> Self {
        let is_hidden = games == 1 || flags.watch || flags.quiet;
        let progress =
            if is_hidden { ProgressBar::hidden() } else { output::progress(games, "games") };
        Self { flags, games, progress, warned: Mutex::default() }
    }

    /// Plays `job(0)`, `job(1)` and so on, several at once, and gives `take` the outcomes in order.
    pub(crate) fn play_all<G: Game>(
        &self,
        host: &Host,
        job: impl Fn(u64) -> Job<G> + Sync,
        mut take: impl FnMut(u64, Outcome) -> Result,
    ) -> Result {
        // Two games' frames or traces would be shuffled together.
        let is_shown = self.flags.watch || self.flags.trace.is_some();
        let mut jobs = if is_shown { NonZeroUsize::MIN } else { self.flags.jobs.get() };
        if self.games > 1
            && jobs.get() > 1
            && let Some(writer) = job(0).players.into_iter().find(writes_files)
        {
            let label = printable(&writer.label);
            output::note(format_args!(
                "{label} writes to a file, so the games are played one at a time."
            ));
            jobs = NonZeroUsize::MIN;
        }
        let play = |worker: &mut Worker<G>, game| (game, self.play(worker, game, job(game)));
        host.spread(jobs, 0..self.games, play, |(game, outcome)| {
            // Returning would wait for the games in progress.
            let taken = outcome.and_then(|outcome| self.finish_game(|| take(game, outcome)));
            taken.map_err(|failure| self.exit_with(failure))
        })
    }

    /// Counts a game as done, with the progress bar out of the way of whatever is printed.
    pub(crate) fn finish_game(&self, print: impl FnOnce() -> Result) -> Result {
        self.progress.inc(1);
        let printed = self.progress.suspend(print);
        if self.progress.position() == self.games {
            self.progress.finish_and_clear();
        }
        printed
    }

    /// Plays the game with this number, from 0.
    pub(crate) fn play<G: Game>(
        &self,
        worker: &mut Worker<G>,
        game: u64,
        mut job: Job<G>,
    ) -> Result<Outcome> {
        let flags = self.flags;
        (job.options.trace, job.options.stall_turns) = (flags.trace, flags.stall_turns);
        job.options.think = flags::think::<G>(flags.think)?;
        (job.limits, job.isolated) = (flags.limits.get(), flags.isolate);
        job.report_turns = flags.watch || flags.record.is_some();
        job.report_printing = !flags.quiet && (game == 0 || flags.watch || flags.trace.is_some());

        let screen = if flags.json { Screen::on_stderr } else { Screen::on_stdout };
        let mut game_output = GameOutput {
            batch: self,
            has_several_agents: job.players.iter().filter(|it| it.source().is_some()).count() > 1,
            path: self.replay_path(game),
            recorder: None,
            screen: flags.watch.then(|| screen().paced(&flags.pace)),
            next_frame: 0,
            is_mid_line: false,
        };
        let handle =
            |event| game_output.handle(event).unwrap_or_else(|failure| self.exit_with(failure));
        let outcome = worker.play(&job, handle);
        if game_output.is_mid_line {
            output::note("");
        }
        Ok(outcome?)
    }

    fn replay_path(&self, game: u64) -> Option<PathBuf> {
        let path = self.flags.record.as_ref()?;
        if self.games == 1 {
            return Some(path.clone());
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:0width$}", game + 1, width = self.games.to_string().len()));
        path.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        Some(path.with_file_name(name))
    }

    fn is_new(&self, warning: &str) -> bool {
        self.warned.lock().is_ok_and(|mut warned| warned.insert(warning.to_owned()))
    }

    fn exit_with(&self, failure: Failure) -> ! {
        self.progress.finish_and_clear();
        failure.exit()
    }
}

fn writes_files<G: Game>(player: &Player<G>) -> bool {
    matches!(player.source(), Some(Source::File(path)) if soar_sml::Project::read(path).writes_files())
}

/// Where the events of one game go: the replay, the screen and standard error.
struct GameOutput<'a, G: Game> {
    batch: &'a Batch<'a>,
    has_several_agents: bool,
    path: Option<PathBuf>,
    /// It keeps the game for the screen, even with no file to write.
    recorder: Option<Recorder<G, Box<dyn Write>>>,
    screen: Option<Screen>,
    /// A game that begins again is not shown again.
    next_frame: u32,
    /// Whether what the agent has written so far lacks a last line end.
    is_mid_line: bool,
}

impl<G: Game> GameOutput<'_, G> {
    fn handle(&mut self, event: Event<G>) -> Result {
        match event {
            Event::Opening(opening) => {
                let file: Box<dyn Write> = match &self.path {
                    Some(path) => Box::new(File::create(path).map_err(|it| self.save_error(it))?),
                    None => Box::new(io::sink()),
                };
                self.recorder =
                    Some(Recorder::begin(file, &opening).map_err(|it| self.save_error(it))?);
            }
            Event::Entry(entry) => {
                if !matches!(entry, Entry::Join { .. }) {
                    self.show()?;
                }
                let recorded = self.recorder.as_mut().map(|recorder| recorder.record(&entry));
                recorded.transpose().map_err(|it| self.save_error(it))?;
                if matches!(entry, Entry::Turn(_)) {
                    self.show()?;
                }
            }
            // With no world, an agent's text is passed on just as Soar prints it.
            Event::Printed { text, .. } if !G::HAS_WORLD => {
                self.is_mid_line = !text.ends_with('\n');
                self.print_above(|| drop(io::stderr().write_all(printable(&text).as_bytes())))?;
            }
            Event::Printed { name, text, .. } => {
                let speaker = if self.has_several_agents { name + ": " } else { String::new() };
                let lines = text.trim_matches('\n').lines().map(|line| format!("{speaker}{line}"));
                let text = lines.collect::<Vec<_>>().join("\n");
                if !text.is_empty() {
                    self.print_above(|| output::note(printable(&text)))?;
                }
            }
            Event::Warning { message, .. } if self.batch.is_new(&message) => {
                self.print_above(|| tracing::warn!("{message}"))?;
            }
            _ => {}
        }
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
        self.screen.as_mut().map(Screen::clear).transpose()?;
        self.batch.progress.suspend(say);
        Ok(())
    }

    fn save_error(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::writing(self.path.as_deref().unwrap_or("the replay".as_ref()), cause)
    }
}
