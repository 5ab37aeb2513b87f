//! Where a map comes from.

use std::path::{Path, PathBuf};

use eaters_wording::nearest;

use crate::{error::FileError, files::Files};

/// Where the map of a game comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MapSource {
    /// The map is a built-in one. Its name may go on with a size, as in `open:31x21`.
    BuiltIn(String),
    /// The map is in this file.
    File(PathBuf),
}

impl MapSource {
    /// The map that a user's word names: one of those that are `built_in`, or else a file whose path
    /// starts from `folder`.
    pub fn named(
        files: &Files,
        word: &Path,
        folder: &Path,
        built_in: &[&str],
    ) -> Result<Self, FileError> {
        let text = word.to_string_lossy();
        let name = text.split(':').next().unwrap_or_default();
        if built_in.iter().any(|map| map.eq_ignore_ascii_case(name)) {
            return Ok(Self::BuiltIn(text.into_owned()));
        }
        let path = folder.join(word);
        if files.exists(&path) || text.contains(['/', '\\', '.']) {
            return Ok(Self::File(path));
        }
        // A bare word that names no file is more likely a misspelt built-in map.
        let hint = match nearest(name, built_in.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the built-in maps are {}", built_in.join(", ")),
        };
        Err(FileError::new(word, format!("there is no such file or built-in map: {hint}")))
    }
}
