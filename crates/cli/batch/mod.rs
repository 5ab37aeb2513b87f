//! Playing a series of games of any kind, with everything that the user sees on the way.

mod game_output;

use std::{
    collections::HashSet,
    num::{NonZeroU32, NonZeroUsize},
    ops::Range,
    path::PathBuf,
    sync::Mutex,
};

use eaters_arena::{Job, Options, Outcome, PlayError, Player, Source, WorkerHandle, WorkerPool};
use eaters_classroom::printable;
use indicatif::ProgressBar;

use self::game_output::GameOutput;
use crate::{
    failure::{Failure, Result},
    flags::{self, JobsFlag, LimitFlags},
    output,
    screen::PaceFlag,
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
    /// The warnings so far. Every game loads the same files, and so has the same ones.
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
    pub(crate) fn play_all(
        &self,
        host: &WorkerPool,
        games: Range<u64>,
        job: impl Fn(u64) -> Job + Sync,
        mut take: impl FnMut(u64, Outcome) -> Result,
    ) -> Result {
        let jobs = self.jobs(games.end - games.start, &job(games.start));
        let play = |worker: &mut WorkerHandle, game| (game, self.play(worker, game, job(game)));
        host.spread(jobs, games, play, |(game, outcome)| {
            // Returning would wait for the games in progress.
            let taken = outcome.and_then(|outcome| self.finish_game(|| take(game, outcome)));
            taken.map_err(|failure| self.exit_with(failure))
        })
    }

    /// How many games may be played at once, if there are `count` games or series like `job`.
    pub(crate) fn jobs(&self, count: u64, job: &Job) -> NonZeroUsize {
        // Two games' frames or traces would be shuffled together.
        let is_shown = self.flags.watch || self.flags.trace.is_some();
        let jobs = if is_shown || count == 1 { NonZeroUsize::MIN } else { self.flags.jobs.get() };
        if jobs.get() == 1 {
            return jobs;
        }
        let writer = job.players.iter().find(|player| writes_files(player));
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
    pub(crate) fn play(
        &self,
        worker: &mut WorkerHandle,
        game: u64,
        mut job: Job,
    ) -> Result<Outcome> {
        let flags = self.flags;
        job.options.trace = flags.trace;
        job.options.stall_turns = flags.stall_turns;
        job.options.think = flags::think(flags.think, job.setup.game().info())?;
        job.limits = flags.limits.get();
        job.isolated = flags.isolate;
        job.reporting.turns = flags.watch || flags.record.is_some();
        job.reporting.printing =
            !flags.quiet && (game == 0 || flags.watch || flags.trace.is_some());
        job.reporting.commands &= !flags.quiet;

        let mut game_output = GameOutput::new(self, game, &job);
        let handle =
            |event| game_output.handle(event).unwrap_or_else(|failure| self.exit_with(failure));
        let outcome = worker.play(&job, handle);
        game_output.end_line();
        // The replay of a game that its world broke off is whole, and shows how.
        if let Ok(_) | Err(PlayError::World(_)) = outcome {
            game_output.finish()?;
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

pub(crate) fn writes_files(player: &Player) -> bool {
    matches!(player.source(), Some(Source::File(path)) if soar_sml::host::Project::read(path).writes_files)
}
