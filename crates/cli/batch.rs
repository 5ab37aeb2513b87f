//! Playing a series of games of any kind, with everything that the user sees on the way.

use std::{
    collections::HashSet,
    fs::File,
    io,
    io::Write,
    num::{NonZeroU32, NonZeroUsize},
    ops::Range,
    path::PathBuf,
    sync::Mutex,
};

use eaters_arena::{
    Event, Job, Options, Outcome, Player, Source, WorkerHandle, WorkerPool,
    replay::{Entry, Recorder},
};
use eaters_classroom::printable;
use eaters_game::{Draw, Game};
use indicatif::ProgressBar;

use crate::{
    failure::{Failure, Result},
    flags,
    flags::{JobsFlag, LimitFlags},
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
    #[arg(value_parser = output::file())]
    pub(crate) record: Option<PathBuf>,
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
    /// Names the game with a number, since the output of games that are played at once is mixed.
    pub(crate) name_of: Option<&'a (dyn Fn(u64) -> String + Sync)>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(flags: &'a BatchFlags, games: u64) -> Self {
        let is_hidden = games == 1 || flags.watch || flags.quiet;
        let progress =
            if is_hidden { ProgressBar::hidden() } else { output::progress(games, "games") };
        Self { flags, games, progress, warned: Mutex::default(), name_of: None }
    }

    /// Plays the games with these numbers, several at once, and gives `take` the outcomes in order.
    pub(crate) fn play_all<G: Draw>(
        &self,
        host: &WorkerPool,
        games: Range<u64>,
        job: impl Fn(u64) -> Job<G> + Sync,
        mut take: impl FnMut(u64, Outcome) -> Result,
    ) -> Result {
        let jobs = self.jobs(games.end - games.start, &job(games.start));
        let play = |worker: &mut WorkerHandle<G>, game| (game, self.play(worker, game, job(game)));
        host.spread(jobs, games, play, |(game, outcome)| {
            // Returning would wait for the games in progress.
            let taken = outcome.and_then(|outcome| self.finish_game(|| take(game, outcome)));
            taken.map_err(|failure| self.exit_with(failure))
        })
    }

    /// How many of so many games, or series of games, like this one may be played at once.
    pub(crate) fn jobs<G: Game>(&self, count: u64, job: &Job<G>) -> NonZeroUsize {
        // Two games' frames or traces would be shuffled together.
        let is_shown = self.flags.watch || self.flags.trace.is_some();
        let jobs = if is_shown || count == 1 { NonZeroUsize::MIN } else { self.flags.jobs.get() };
        let writer = job.players.iter().filter(|_| jobs.get() > 1).find(|it| writes_files(it));
        let Some(Player { label, .. }) = writer else { return jobs };
        let note = format!("{label} writes to a file, so the games are played one at a time.");
        if self.is_new(&note) {
            output::note(printable(&note));
        }
        NonZeroUsize::MIN
    }

    /// Prints with the progress bar out of the way. A failure ends the program at once, without
    /// waiting for the games in progress.
    pub(crate) fn report(&self, print: impl FnOnce() -> Result) {
        self.progress.suspend(print).unwrap_or_else(|failure| self.exit_with(failure));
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
    pub(crate) fn play<G: Draw>(
        &self,
        worker: &mut WorkerHandle<G>,
        game: u64,
        mut job: Job<G>,
    ) -> Result<Outcome> {
        let flags = self.flags;
        (job.options.trace, job.options.stall_turns) = (flags.trace, flags.stall_turns);
        job.options.think = flags::think::<G>(flags.think)?;
        (job.limits, job.isolated) = (flags.limits.get(), flags.isolate);
        job.reporting.turns = flags.watch || flags.record.is_some();
        job.reporting.printing =
            !flags.quiet && (game == 0 || flags.watch || flags.trace.is_some());
        job.reporting.commands &= !flags.quiet;

        let screen = if flags.json { Screen::on_stderr } else { Screen::on_stdout };
        let name_of = self.name_of.filter(|_| job.reporting.commands && self.games > 1);
        let mut game_output = GameOutput {
            batch: self,
            has_several_agents: job.players.iter().filter(|it| it.source().is_some()).count() > 1,
            path: flags.record.as_ref().map(|it| output::numbered(it, game, self.games)),
            game_name: name_of.map(|name_of| name_of(game)),
            is_verbatim: !G::INFO.has_world() && job.reporting.printing,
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

    fn is_new(&self, warning: &str) -> bool {
        self.warned.lock().is_ok_and(|mut warned| warned.insert(warning.to_owned()))
    }

    fn exit_with(&self, failure: Failure) -> ! {
        self.progress.finish_and_clear();
        failure.exit()
    }
}

pub(crate) fn writes_files<G: Game>(player: &Player<G>) -> bool {
    matches!(player.source(), Some(Source::File(path)) if soar_sml::Project::read(path).writes_files)
}

/// Where the events of one game go: the replay, the screen and standard error.
struct GameOutput<'a, G: Draw> {
    batch: &'a Batch<'a>,
    has_several_agents: bool,
    /// It comes before each line that is printed, if the user's commands print in several games.
    game_name: Option<String>,
    /// With no world, an agent's text is passed on just as Soar prints it.
    is_verbatim: bool,
    path: Option<PathBuf>,
    /// It keeps the game for the screen, even with no file to write.
    recorder: Option<Recorder<G, Box<dyn Write>>>,
    screen: Option<Screen>,
    /// A game that begins again is not shown again.
    next_frame: u32,
    /// Whether what the agent has written so far lacks a last line end.
    is_mid_line: bool,
}

impl<G: Draw> GameOutput<'_, G> {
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
