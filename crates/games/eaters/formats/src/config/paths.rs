//! Finding the files that a config names.

use std::path::Path;

use eaters_engine::Map;
use eaters_files::{
    FileError, Source,
    java::{Word, find},
};

use crate::{catalogue::BuiltinMap, maps};

/// Where the config that comes with Java Eaters expects its map.
const STOCK_MAP: &str = "bin/games/maps/eaters/random-walls.txt";

/// The map that a config names, and what to call it.
pub(super) fn map(config: &Source<'_>, name: &Word<'_>) -> Result<(Map, String), FileError> {
    if let Some(map) = BuiltinMap::lookup(&name.text) {
        return Ok((map.map_err(|cause| name.error(cause))?, name.text.to_string()));
    }
    let missing = match find(config, name) {
        Ok(path) => return Ok((maps::read(&config.open(&path)?)?, path.display().to_string())),
        Err(missing) => missing,
    };
    // The other built-in maps are not Java's, even where the names are alike.
    if Path::new(&*name.text).file_name() != Path::new(STOCK_MAP).file_name() {
        return Err(missing);
    }
    if name.text != STOCK_MAP {
        name.warn(format!("{}, so the built-in map is used", missing.cause()));
    }
    Ok((Map::default(), BuiltinMap::DEFAULT.to_owned()))
}
