//! Flags that several commands share.

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use eaters_arena::{AnyConfig, GameName, GameWord, process::Limits};
use eaters_files::MapSource;
use eaters_game::GameInfo;
use eaters_grid::Seed;

use crate::{
    failure::{Failure, Result},
    output,
};

/// More workers than any machine has use for.
const MAX_JOBS: usize = 1024;

#[derive(clap::Args)]
pub(crate) struct GameFlag {
    #[arg(long = "game", value_name = "GAME", help = game_help())]
    name: Option<GameWord>,
}

impl GameFlag {
    pub(crate) fn get(&self) -> GameWord {
        self.name.clone().unwrap_or_default()
    }
}

fn game_help() -> String {
    let named = GameName::ALL.iter().filter(|game| game.info().prefixes.is_empty());
    format!(
        "The game: {} (none is for an agent that needs no world), or a world of your own as \
         \"cmd:COMMAND\" or gym:NAME [default: eaters]",
        Vec::from_iter(named.map(|game| game.as_str())).join(", ")
    )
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

fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    let jobs = text.parse::<NonZeroUsize>().ok().filter(|jobs| jobs.get() <= MAX_JOBS);
    jobs.ok_or(format!("give a number from 1 to {MAX_JOBS}"))
}

#[derive(clap::Args)]
pub(crate) struct LimitFlags {
    /// The CPU time that a Soar agent may use in one game. Without it, a turn may take 10 s.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The CPU time that it may use in any one turn, if that is less.
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "timeout")]
    turn_timeout: Option<Duration>,
    /// The memory that a Soar agent may use. Agents that share a kernel share this too.
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory_mib)]
    #[arg(value_parser = clap::value_parser!(u32).range(64..))]
    memory: u32,
}

impl LimitFlags {
    pub(crate) fn get(&self) -> Limits {
        let mut limits = Limits { memory_mib: self.memory, ..Limits::default() };
        limits = self.timeout.map_or(limits, |timeout| limits.with_timeout(timeout));
        limits.turn = self.turn_timeout.map_or(limits.turn, |turn| turn.min(limits.turn));
        limits
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0, such as 2.5")
}

// A doc comment here would replace the description of each command that has these flags.
#[derive(clap::Args)]
pub(crate) struct WorldFlags {
    #[command(flatten)]
    game: GameFlag,
    /// A built-in map (see `eaters maps`), a drawn map or a Java map [default: a new one each game].
    #[arg(long, value_name = "NAME|FILE")]
    pub(crate) map: Option<PathBuf>,
    /// A config of a Java game, which picks the game. Its end conditions replace the usual ones, and flags override it.
    #[arg(long, value_name = "FILE.cnf")]
    pub(crate) config: Option<PathBuf>,
}

impl WorldFlags {
    /// The game of the flag, or else of the config.
    pub(crate) fn game(&self) -> GameWord {
        let of_config = || Some(GameName::of_config(self.config.as_ref()?)?.into());
        self.game.name.clone().or_else(of_config).unwrap_or_default()
    }

    pub(crate) fn load(&self) -> Result<AnyConfig> {
        let game = self.game();
        let map = self.map.as_deref().map(|word| find_map(game.name, word)).transpose()?;
        let usual = game.setup(Path::new(""))?;
        let setup = match (&self.config, &map) {
            (Some(file), _) => return Ok(game.name.read_config(file, map.as_ref())?),
            (None, Some(map)) => usual.with_map(map)?,
            (None, None) => usual,
        };
        Ok(AnyConfig { setup, map_name: None, seed: None, games: None, players: Vec::new() })
    }
}

/// The map that a word names. If there is none, the error says which other game has one.
pub(crate) fn find_map(game: GameName, word: &Path) -> Result<MapSource> {
    game.find_map(word, Path::new("")).map_err(|cause| {
        let mut message = cause.to_string();
        for other in GameName::ALL {
            if other.maps().iter().any(|map| word == Path::new(map.name)) {
                message += &format!("\n{} (`--game {other}`) has one.", other.info().title);
            }
        }
        Failure::Input(message)
    })
}

/// The value of `--think`, in a game that has it.
pub(crate) fn think(flag: Option<u32>, game: &GameInfo) -> Result<u32> {
    if flag.is_some() && !game.allows_thinking() {
        return Err(Failure::Input(format!("--think is not for {}", game.title)));
    }
    Ok(flag.unwrap_or(1))
}

/// The seed of the flag, or else of the config, or else a random one.
pub(crate) fn seed(flag: Option<&str>, config: &AnyConfig) -> Result<Seed> {
    match flag {
        Some(text) => parse_seed(text, config.setup.game()),
        None => Ok(config.seed.unwrap_or_else(|| Seed(draw_seed().into()))),
    }
}

/// The value of `--seed`, as the game's users write it.
pub(crate) fn parse_seed(text: &str, game: GameName) -> Result<Seed> {
    let seed = game.info().parse_seed(text);
    seed.ok_or_else(|| Failure::Input(format!("--seed: `{text}` is not a seed")))
}

/// A seed that is short enough to type, and for any reader of JSON to hold.
pub(crate) fn random_seed() -> u32 {
    (RandomState::new().hash_one(()) % 1_000_000_000) as u32
}

/// A random seed, which is announced at once in case the game never ends.
pub(crate) fn draw_seed() -> u32 {
    let seed = random_seed();
    output::note(format_args!("Drew a seed: repeat this with --seed {seed}"));
    seed
}
