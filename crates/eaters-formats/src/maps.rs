//! Telling the kinds of map file apart.

use std::path::Path;

use eaters_engine::Map;
use eaters_wording::nearest;

use crate::{drawn, error::FileError, java, source::Source};

pub(crate) fn read(source: &Source<'_>) -> Result<Map, FileError> {
    if source.is_java_map() { java::map::read(source) } else { drawn::read(source) }
}

/// The error for a bare word that is neither a file nor one of these built-in maps.
pub(crate) fn unknown(word: &Path, names: &[&str]) -> FileError {
    let request = word.to_string_lossy();
    let stem = request.split(':').next().unwrap_or_default();
    let hint = match nearest(stem, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the built-in maps are {}", names.join(", ")),
    };
    FileError::new(word, format!("there is no such file or built-in map: {hint}"))
}
