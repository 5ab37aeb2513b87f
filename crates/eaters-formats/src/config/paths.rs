//! Finding the files that a config names.

use std::path::{Path, PathBuf};

use eaters_engine::Map;

use crate::{catalogue::BuiltinMap, error::FileError, java::settings::Word, maps, source::Source};

/// Where the config that comes with Java Eaters expects its map.
const STOCK_MAP: &str = "bin/games/maps/eaters/random-walls.txt";

/// From the working directory, as in Java Eaters, or else from the config's own.
#[allow(clippy::missing_errors_doc, reason = "only the workspace uses it")]
pub fn find(config: &Source<'_>, path: &Word<'_>) -> Result<PathBuf, FileError> {
    let places = [PathBuf::from(&*path.text), config.beside(&path.text)];
    let found = places.into_iter().find(|at| !path.text.is_empty() && config.files.exists(at));
    found.ok_or_else(|| path.no_such_file("in the working directory or beside this config"))
}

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
