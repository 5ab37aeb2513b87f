//! Flags that several commands share.

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
    path::PathBuf,
    time::Duration,
};

use eaters_arena::{eaters::Setup, process::Limits};
use eaters_formats::{BuiltinMap, Config, FileError, Loader};

use crate::{failure::Result, talk};

/// More workers than any machine has use for.
const MAX_JOBS: usize = 1024;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum GameName {
    #[default]
    Eaters,
    Pacs,
}

#[derive(clap::Args)]
pub(crate) struct JobsFlag {
    /// How many games to play at once [default: one for each core].
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    jobs: Option<NonZeroUsize>,
}

impl JobsFlag {
    pub(crate) fn get(&self) -> NonZeroUsize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

fn jobs(text: &str) -> std::result::Result<NonZeroUsize, String> {
    let jobs = text.parse::<NonZeroUsize>().ok().filter(|jobs| jobs.get() <= MAX_JOBS);
    jobs.ok_or(format!("give a number from 1 to {MAX_JOBS}"))
}

#[derive(clap::Args)]
pub(crate) struct LimitFlags {
    /// The time that a Soar agent may take over one game. Without it, a turn may take 10 s.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The memory that a game's Soar agents may use together (enforced on Linux).
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory_mib)]
    #[arg(value_parser = clap::value_parser!(u32).range(64..))]
    memory: u32,
}

impl LimitFlags {
    pub(crate) fn get(&self) -> Limits {
        let mut limits = Limits::default();
        limits.memory_mib = self.memory;
        self.timeout.map_or(limits, |timeout| limits.with_timeout(timeout))
    }
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0, such as 2.5")
}

/// The map and rules of a game of Eaters.
#[derive(clap::Args)]
pub(crate) struct WorldFlags {
    /// A built-in map (see `eaters maps`), a drawn map or a Java Eaters map [default: random-walls].
    #[arg(long, value_name = "NAME|FILE")]
    pub(crate) map: Option<PathBuf>,
    /// A Java Eaters config. Its end conditions replace the usual ones, and flags override it.
    #[arg(long, value_name = "FILE.cnf")]
    pub(crate) config: Option<PathBuf>,
}

impl WorldFlags {
    pub(crate) fn load(&self) -> Result<(Setup, Option<Config>)> {
        with_warnings(|loader| {
            let map = self.map.as_ref().map(|map| loader.map(map)).transpose()?;
            let config = match (&self.config, map) {
                (Some(path), Some(map)) => loader.config_on(path, map)?,
                (Some(path), None) => loader.config(path)?,
                (None, map) => {
                    let map = map.map_or_else(|| loader.map(BuiltinMap::DEFAULT), Ok)?;
                    return Ok((Setup::new(map, Default::default()), None));
                }
            };
            Ok((Setup::new(config.map.clone(), config.rules), Some(config)))
        })
    }
}

/// Loads files, and shows the warnings about them even if that fails, which they may explain.
pub(crate) fn with_warnings<T>(
    load: impl FnOnce(&mut Loader) -> std::result::Result<T, FileError>,
) -> Result<T> {
    let mut loader = Loader::new();
    let loaded = load(&mut loader);
    loader.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(loaded?)
}

/// A seed that is short enough to type, and for any reader of JSON to hold.
pub(crate) fn random_seed() -> u32 {
    (RandomState::new().hash_one(()) % 1_000_000_000) as u32
}

/// A random seed, which is announced at once in case the game never ends.
pub(crate) fn draw_seed() -> u32 {
    let seed = random_seed();
    talk::note(format_args!("Drew a seed: repeat this with --seed {seed}"));
    seed
}
