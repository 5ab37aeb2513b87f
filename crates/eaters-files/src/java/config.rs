//! What the configs of all the Java games have.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use eaters_grid::Seed;

use super::players::{self, PlayerEntry, Seating};
use crate::{
    error::FileError,
    files::Files,
    java::settings::{Settings, Word, fallbacks},
    source::Source,
};

const GAME: &str = "general.game";

/// Keys of the Java games that have no effect here, and why.
const INERT: [(&[&str], &str); 5] = [
    (
        &["general.headless", "general.cycle_time_slice", "general.preferences_file"],
        "there is no window to set up",
    ),
    (&["general.force_human"], "no keyboard overrides an agent"),
    (
        &["soar.spawn_debuggers", "soar.port", "soar.remote", "soar.optimized"],
        "a config neither starts a debugger nor opens or joins a port",
    ),
    (&["soar.soar_print", "soar.max_memory_usage"], "a config does not change Soar's settings"),
    (
        &[
            "terminals.fuel_remaining",
            "terminals.passenger_delivered",
            "terminals.passenger_pick_up",
        ],
        "it belongs to another game",
    ),
];

/// The settings of a map, unless the file is a config.
pub fn parse_map<'s>(source: &'s Source<'s>) -> Result<Settings<'s>, FileError> {
    let settings = Settings::parse(source)?;
    let has = |block: &str| settings.under(format!("{block}.")).next().is_some();
    if !has("cells") && ["general", "terminals", "players", "soar"].into_iter().any(has) {
        let cause =
            "this is a config, not a map: give it to --config, or open the map that it names";
        return Err(FileError::new(&source.path, cause));
    }
    Ok(settings)
}

/// The game that a config names, if it can be read that far.
pub fn game_of(file: &Path) -> Option<String> {
    let files = Files::default();
    let source = files.read(file).ok()?;
    Some(Settings::parse(&source).ok()?.get(GAME)?.word().ok()?.text.into_owned())
}

/// The settings of a config, unless it names another game.
pub fn parse_config<'s>(source: &'s Source<'s>, game: &str) -> Result<Settings<'s>, FileError> {
    let settings = Settings::parse(source)?;
    if let Some(named) = settings.get(GAME).map(|game| game.word()).transpose()?
        && !named.text.eq_ignore_ascii_case(game)
    {
        return Err(named.error(format!("this config is for `{}`, not for {game}", named.text)));
    }
    Ok(settings)
}

/// The settings that mean the same in every game's config.
#[derive(Debug)]
pub struct Common {
    /// The seed of the first game, if the file gives one.
    pub seed: Option<Seed>,
    /// How many games to play, if the file says.
    pub runs: Option<NonZeroU32>,
    /// The active players, in the order listed.
    pub players: Vec<PlayerEntry>,
}

impl Common {
    /// Looks these settings up, and checks the players against the game's `seating`.
    pub fn read(settings: &Settings<'_>, seating: &Seating<'_>) -> Result<Self, FileError> {
        // Java's seeds are signed, and a negative one keeps its bits.
        let seed = settings.number("general.seed", i128::from(i64::MIN)..=u64::MAX.into())?;
        Ok(Self {
            seed: seed.map(|seed| Seed(seed as u64)),
            runs: positive(settings, "general.runs")?,
            players: players::read(settings, seating)?,
        })
    }
}

/// Warns of the keys that do nothing. Call this once every other key has been looked up.
pub fn warn_of_unused_keys(settings: &Settings<'_>) {
    settings.warn_of_unused(|key| inert(key).or_else(|| players::inactive(settings, key)));
}

fn inert(key: &str) -> Option<String> {
    if key.starts_with("clients.") {
        return Some("a config starts no other programs".to_owned());
    }
    let is_meant = |known: &&str| fallbacks(known).any(|spelling| spelling == key);
    INERT.iter().find(|(keys, _)| keys.iter().any(is_meant)).map(|&(_, reason)| reason.to_owned())
}

/// A number that is off unless it is above 0.
pub fn positive(settings: &Settings<'_>, key: &str) -> Result<Option<NonZeroU32>, FileError> {
    let number = settings.number(key, i32::MIN..=i32::MAX)?;
    Ok(number.and_then(|number| NonZeroU32::new(number.try_into().ok()?)))
}

/// The file that a config names. Its path starts from the working directory, as in the Java games,
/// or else from the config's own folder.
pub fn find(config: &Source<'_>, path: &Word<'_>) -> Result<PathBuf, FileError> {
    let places = [PathBuf::from(&*path.text), config.beside(&path.text)];
    let found = places.into_iter().find(|at| !path.text.is_empty() && config.files.exists(at));
    found.ok_or_else(|| path.no_such_file("in the working directory or beside this config"))
}
