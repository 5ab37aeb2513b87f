//! Telling the kinds of map file apart.

use std::path::Path;

use eaters_engine::Map;

use crate::{drawn, error::FileError, files::Files, java};

pub(crate) fn read(files: &Files, path: &Path) -> Result<Map, FileError> {
    let source = files.read(path)?;
    // In a Java map `#` starts a comment, and in a drawn one it is a wall.
    let mut code = source.text.lines().filter_map(|line| line.split('#').next());
    if code.any(|code| code.contains(['=', '{'])) {
        java::map::read(&source)
    } else {
        drawn::read(&source)
    }
}
