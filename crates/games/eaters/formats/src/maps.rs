//! Telling the kinds of map file apart.

use eaters_engine::Map;
use eaters_files::{FileError, Source};

use crate::{drawn, java};

pub(crate) fn read(source: &Source<'_>) -> Result<Map, FileError> {
    if source.is_java_map() { java::map::read(source) } else { drawn::read(source) }
}
