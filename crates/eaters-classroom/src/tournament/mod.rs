//! Ranking players by playing them against each other.

mod admission;
mod batch_runner;
mod contestant;
mod leaderboard;
mod player_pages;
mod publish;
mod record;
mod repeat;
mod schedule;
mod statistics;

use std::{num::NonZeroU32, path::Path};

use eaters_arena::{Job, PlayError, WorkerHandle, WorkerPool, process::Limits};
use eaters_game::{Game, GameSetup, SetupError};
use eaters_grid::Seed;

pub(crate) use self::publish::publish;
use self::{
    admission::{admit, give_unique_names},
    batch_runner::BatchRunner,
    record::Plan,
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
use crate::{
    digest::digest_of,
    error::Error,
    folder::{Done, Folder, ISOLATED, Manifest, Plan as _, Run, Settings, check_same_class},
    limits::{default_time, limits_setting, with_default_time},
};

/// A tournament's results are held in memory, where this many games take a few gigabytes.
const MAX_GAMES: u64 = 10_000_000;

/// The games of a tournament.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tournament<G: Game> {
    /// Who plays whom.
    pub format: Format,
    /// The first seed.
    pub seed: Seed,
    /// How many seeds to play, counting up from it.
    pub seeds: NonZeroU32,
    /// What an agent may use. Without a time for a game here, it has 10 s for every 1,000 turns.
    pub limits: Limits,
    setup: G::Setup,
    turns: u32,
    repeat: Option<RepeatCommand>,
}

impl<G: Game> Tournament<G> {
    /// A tournament from seed 1: solo if the game allows that, and otherwise a round robin.
    ///
    /// # Errors
    /// If there can be no such games.
    pub fn new(map: Option<&str>, turns: u32, seeds: NonZeroU32) -> Result<Self, SetupError> {
        let format = if G::INFO.plays_solo { Format::Solo } else { Format::RoundRobin };
        let mut setup = G::Setup::default();
        if let Some(word) = map {
            setup = setup.with_map(&G::Setup::find_map(Path::new(word), Path::new(""))?)?;
        }
        let setup = setup.with_turns(turns)?;
        let repeat = Some(RepeatCommand { map: map.map(str::to_owned), turns });
        Ok(Self { format, seed: Seed(1), seeds, limits: Limits::default(), setup, turns, repeat })
    }

    /// Plays whatever has no result in the run's folder yet, and writes the leaderboard. `progress`
    /// is called with the number of batches of games done and the total.
    ///
    /// # Errors
    /// If the players do not fit the format, Soar or the machine fails while they are tried, or the
    /// folder cannot be written or has results of other settings or of another class.
    pub fn play(
        &self,
        host: &WorkerPool,
        mut contestants: Vec<Contestant<G>>,
        run: &Run,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Done<Leaderboard>, Error> {
        let mut job = Job::new(self.setup.clone(), self.seed, Vec::new());
        job.limits = with_default_time(self.limits, default_time::<G>(self.turns));
        job.isolated = true;
        self.check(contestants.len())?;
        let needs_soar = contestants.iter().any(Contestant::needs_soar);
        let soar = needs_soar.then(|| host.soar_version()).transpose()?;
        give_unique_names(&mut contestants);
        // An instructor's own players may meet every class, so they do not show which class it is.
        let has_class = contestants.iter().any(Contestant::is_submission);
        let extras =
            contestants.iter().filter(|it| it.is_built_in() || has_class && !it.is_submission());
        let extras: Vec<_> = extras.map(|it| it.name.clone()).collect();
        let (present, absentees) = admit(host, run.jobs, &job, contestants)?;

        let names: Vec<_> = present.iter().map(|it| it.name.as_str()).collect();
        let batches = schedule(self.format, &names, self.seed, self.seeds.get());
        let settings = self.settings(job.limits, soar);
        let (settings_digest, digests): (_, Vec<_>) =
            (digest_of(&settings), present.iter().map(Contestant::digest).collect());
        let record = |Batch { table, rounds }: &Batch| {
            let agents = table.iter().filter(|&&it| present[it].needs_soar()).count();
            let table: Vec<_> = table.iter().map(|&it| (names[it], &digests[it])).collect();
            let name = digest_of(&(&settings_digest, table, rounds));
            if agents > 1 { digest_of(&(name, ISOLATED)) } else { name }
        };
        let players = present.iter().map(|it| (it.name.clone(), it.id.clone())).collect();
        let (game, format, rounds) = (G::INFO.name.to_owned(), self.format, self.seeds.get());
        let plan = Plan { game, format, rounds, players, absentees };
        let manifest = Manifest::new(settings, plan, batches.iter().map(record).collect());

        let is_same_class = |earlier: &Manifest<Plan>| {
            let mut entrants = earlier.plan.entrants();
            entrants.retain(|name| !extras.contains(name));
            check_same_class(&run.out, &entrants, &manifest.plan)
        };
        let folder =
            Folder::open(&run.out, &manifest, run.shard.is_some(), is_same_class, |_| true)?;
        let runner = BatchRunner::new(&job, &present, self.repeat.as_ref());
        let work =
            |worker: &mut WorkerHandle<G>, index: usize| runner.play(worker, &batches[index]);
        let mut done = folder.run_pending((host, run), &manifest.records, work, progress)?;
        if run.shard.is_none() {
            done.results = Some(publish(&folder, &manifest)?);
        }
        Ok(done)
    }

    fn check(&self, players: usize) -> Result<(), Error> {
        let (seats, most) = (self.format.seats(), G::INFO.max_seats.min(Format::MAX_TABLE));
        let least = if self.format == Format::Solo { G::INFO.min_seats } else { 2 };
        let tables_each =
            if self.format == Format::RoundRobin { players.saturating_sub(1) } else { 1 };
        let games = (players as u64 * tables_each as u64).saturating_mul(self.seeds.get().into());
        if !(least..=most).contains(&seats) {
            let (name, format) = (G::INFO.name, self.format);
            return Err(Error::Request(format!("{name} cannot be played as {format}")));
        } else if players < least {
            return Err(Error::Request(format!("this needs at least {least} players")));
        } else if games > MAX_GAMES {
            return Err(Error::Request(format!("{games} games is over the limit of {MAX_GAMES}")));
        }
        let mut game = G::start(&self.setup, self.seed).map_err(PlayError::from)?;
        for _ in 0..seats.min(players) {
            game.join(&G::StartOptions::default()).map_err(PlayError::from)?;
        }
        Ok(())
    }

    fn settings(&self, limits: Limits, soar: Option<String>) -> Settings {
        let settings = [
            ("command", "tournament".to_owned()),
            ("game", G::INFO.name.to_owned()),
            ("format", self.format.to_string()),
            ("map or turns", digest_of(&self.setup)),
            ("seed", digest_of(&self.seed)),
            ("games", self.seeds.to_string()),
            ("limits", limits_setting(limits)),
            ("soar", soar.unwrap_or_default()),
        ];
        settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
