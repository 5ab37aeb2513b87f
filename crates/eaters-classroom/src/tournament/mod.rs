//! Ranking players by playing them against each other.

mod admission;
mod batch_runner;
mod contestant;
mod leaderboard;
mod leaderboard_page;
mod player_pages;
mod publish;
mod record;
mod repeat;
mod schedule;
mod statistics;

use std::{num::NonZeroU32, path::Path};

use eaters_arena::{
    AnySetup, AnyStartOptions, GameWord, Job, PlayError, WorkerHandle, WorkerPool, process::Limits,
};
use eaters_game::{SetupError, WorldProgram};
use eaters_grid::Seed;

use self::{
    admission::{admit, give_unique_names},
    batch_runner::BatchRunner,
    record::TournamentPlan,
    repeat::RepeatCommand,
    schedule::{Batch, schedule},
};
pub use self::{
    contestant::Contestant,
    leaderboard::{Comparison, Leaderboard, Placing},
    record::Absentee,
    schedule::Format,
    statistics::Estimate,
};
pub(crate) use self::{publish::publish, record::BatchResult};
use crate::{
    digest::{digest_of, digest_of_world},
    error::Error,
    folder::{Done, Folder, ISOLATED, Manifest, Plan as _, Run, Settings, Task, check_same_class},
    limits::{default_time, limits_setting, with_default_time},
    programs::Programs,
};

/// A tournament's results are held in memory, where this many games take a few gigabytes.
const MAX_GAMES: u64 = 10_000_000;

/// Why a tournament cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum TournamentError {
    /// The game does not seat as many as the format needs.
    #[error("{game} cannot be played as {format}")]
    Format {
        /// The name of the game.
        game: &'static str,
        /// The format that was asked for.
        format: Format,
    },
    /// There are fewer players than this.
    #[error("this needs at least {0} players")]
    TooFewPlayers(usize),
    /// It would have this many games.
    #[error("{0} games is over the limit of {MAX_GAMES}")]
    TooManyGames(u64),
    /// The machine failed twice while a player was being loaded.
    #[error(
        "nothing was played, since {player} could not be tried, through no fault of its own: {cause}"
    )]
    NotTried {
        /// The player's name.
        player: String,
        /// What failed.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
}

/// The games of a tournament.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// Who plays whom.
    pub format: Format,
    /// The first seed.
    pub seed: Seed,
    /// How many seeds to play, counting up from it.
    pub seeds: NonZeroU32,
    /// What an agent may use. Without a time for a game here, it has 10 s for every 1,000 turns.
    pub limits: Limits,
    setup: AnySetup,
    turns: u32,
    repeat: RepeatCommand,
}

impl Tournament {
    /// A tournament from seed 1: solo if the game allows that, and otherwise a round robin.
    pub fn new(
        game: &GameWord,
        map: Option<&str>,
        turns: u32,
        seeds: NonZeroU32,
    ) -> Result<Self, SetupError> {
        let format = if game.name.info().plays_solo { Format::Solo } else { Format::RoundRobin };
        let mut setup = game.setup(Path::new(""))?;
        if let Some(word) = map {
            setup = setup.with_map(&game.name.find_map(Path::new(word), Path::new(""))?)?;
        }
        let setup = setup.with_turns(turns)?;
        let repeat = RepeatCommand { game: game.clone(), map: map.map(str::to_owned), turns };
        Ok(Self { format, seed: Seed(1), seeds, limits: Limits::default(), setup, turns, repeat })
    }

    /// Plays whatever has no result in the run's folder yet, and writes the leaderboard. `progress`
    /// is called with the number of batches of games done and the total.
    pub fn play(
        &self,
        host: &WorkerPool,
        mut contestants: Vec<Contestant>,
        run: &Run,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Done<Leaderboard>, Error> {
        let mut job = Job::new(self.setup.clone(), self.seed, Vec::new());
        job.limits = with_default_time(self.limits, default_time(self.setup.game(), self.turns));
        job.isolated = true;
        self.check(contestants.len())?;
        let needs_soar = contestants.iter().any(Contestant::needs_soar);
        let soar = needs_soar.then(|| host.soar_version()).transpose()?;
        give_unique_names(&mut contestants);
        // An instructor's own players may meet every class, so they do not show which class it is.
        let has_class = contestants.iter().any(Contestant::is_submission);
        let is_extra = |contestant: &&Contestant| {
            contestant.is_built_in() || (has_class && !contestant.is_submission())
        };
        let extras: Vec<_> =
            contestants.iter().filter(is_extra).map(|extra| extra.name.clone()).collect();
        let programs = self.programs(&contestants);
        let (present, absentees) = admit(host, run.jobs, &job, contestants)?;

        let names: Vec<_> = present.iter().map(|player| player.name.as_str()).collect();
        let batches = schedule(self.format, &names, self.seed, self.seeds.get());
        let settings = self.settings(job.limits, soar);
        let records = record_names(&digest_of(&settings), &present, &batches);
        let plan = TournamentPlan {
            game: self.setup.game().to_string(),
            format: self.format,
            rounds: self.seeds.get(),
            players: present
                .iter()
                .map(|player| (player.name.clone(), player.id.clone()))
                .collect(),
            absentees,
        };
        let manifest = Manifest::new(settings, plan, records);

        let is_same_class = |earlier: &Manifest<TournamentPlan>| {
            let mut entrants = earlier.plan.entrants();
            entrants.retain(|name| !extras.contains(name));
            check_same_class(&run.out, &entrants, &manifest.plan)
        };
        let folder =
            Folder::open(&run.out, &manifest, run.shard.is_some(), is_same_class, |_| true)?;
        let runner = BatchRunner::new(&job, &present, &self.repeat);
        let work = |worker: &mut WorkerHandle, index: usize| runner.play(worker, &batches[index]);
        let has_program = |index: usize| {
            let mut table = batches[index].table.iter();
            self.setup.program().is_some()
                || table.any(|&player| present[player].command().is_some())
        };
        let records = &manifest.records;
        let task =
            Task { host, run, records, programs, has_program: &has_program, work: &work, progress };
        let mut done = folder.run_pending(&task)?;
        if run.shard.is_none() {
            done.results = Some(publish(&folder, &manifest)?);
        }
        Ok(done)
    }

    /// The world and the `cmd:` players, if there are any.
    fn programs(&self, contestants: &[Contestant]) -> Option<Programs> {
        let world = self.setup.program().and_then(WorldProgram::command);
        let commands = contestants.iter().filter_map(Contestant::command).chain(world);
        let commands = Vec::from_iter(commands);
        // Finding an agent's files takes a reading of them all.
        if commands.is_empty() {
            return None;
        }
        Programs::new(
            &commands,
            &Vec::from_iter(contestants.iter().flat_map(Contestant::soar_paths)),
        )
    }

    fn check(&self, players: usize) -> Result<(), Error> {
        let info = self.setup.game().info();
        let seats = self.format.seats();
        let most = info.max_seats.min(Format::MAX_TABLE);
        let least = if self.format == Format::Solo { info.min_seats } else { 2 };
        let tables_each =
            if self.format == Format::RoundRobin { players.saturating_sub(1) } else { 1 };
        let games = (players as u64 * tables_each as u64).saturating_mul(self.seeds.get().into());
        if !(least..=most).contains(&seats) {
            return Err(TournamentError::Format { game: info.name, format: self.format }.into());
        } else if players < least {
            return Err(TournamentError::TooFewPlayers(least).into());
        } else if games > MAX_GAMES {
            return Err(TournamentError::TooManyGames(games).into());
        }
        let mut game = self.setup.start(self.seed).map_err(PlayError::from)?;
        for _ in 0..seats.min(players) {
            game.join(&AnyStartOptions::default()).map_err(PlayError::from)?;
        }
        Ok(())
    }

    fn settings(&self, limits: Limits, soar: Option<String>) -> Settings {
        let settings = [
            ("command", "tournament".to_owned()),
            ("game", self.setup.game().to_string()),
            ("format", self.format.to_string()),
            (
                "map or turns",
                digest_of_world(&self.setup).unwrap_or_else(|| digest_of(&self.setup.stored())),
            ),
            ("seed", digest_of(&self.seed)),
            ("games", self.seeds.to_string()),
            ("limits", limits_setting(limits)),
            ("soar", soar.unwrap_or_default()),
        ];
        settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// The name of each batch's record, which changes with the settings and with its players.
fn record_names(settings_digest: &str, players: &[Contestant], batches: &[Batch]) -> Vec<String> {
    let digests: Vec<_> = players.iter().map(Contestant::digest).collect();
    let record_name = |Batch { table, rounds }: &Batch| {
        let agents = table.iter().filter(|&&player| players[player].needs_soar()).count();
        let table: Vec<_> =
            table.iter().map(|&player| (&players[player].name, &digests[player])).collect();
        let name = digest_of(&(settings_digest, table, rounds));
        if agents > 1 { digest_of(&(name, ISOLATED)) } else { name }
    };
    batches.iter().map(record_name).collect()
}
