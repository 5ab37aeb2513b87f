//! The front door.

use std::path::{Path, PathBuf};

use eaters_engine::{Action, Map};

use crate::{
    catalogue::BuiltinMap,
    config::{self, Config},
    error::{FileError, Warning},
    files::Files,
    maps, script,
    source::Source,
};

/// Reads maps, configs and scripts, and gathers the warnings about them.
#[derive(Debug, Default)]
pub struct Loader(Files);

impl Loader {
    /// A loader that reads from the disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// A loader that knows only these paths and contents, and never touches the disk.
    pub fn in_memory(
        files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        Self(Files { in_memory: Some(files.collect()), ..Files::default() })
    }

    /// A [built-in map](BuiltinMap), such as `open` or `open:31x21`, or else a map file, drawn or
    /// Java's. A file with a built-in map's name is `./open`.
    ///
    /// # Errors
    /// If there is no such map, or it or its object file is not valid.
    pub fn map(&mut self, name_or_path: impl AsRef<Path>) -> Result<Map, FileError> {
        let path = name_or_path.as_ref();
        let request = path.to_string_lossy();
        if let Some(map) = BuiltinMap::lookup(&request) {
            return map.map_err(|cause| FileError::new(path, cause));
        }
        let names: Vec<&str> = BuiltinMap::ALL.iter().map(BuiltinMap::name).collect();
        maps::read(&self.open_map(path, &names)?)
    }

    /// The text of any file.
    #[doc(hidden)]
    pub fn open(&self, path: &Path) -> Result<Source<'_>, FileError> {
        self.0.read(path)
    }

    /// The text of a map that is none of these built-in ones.
    #[doc(hidden)]
    pub fn open_map(&self, path: &Path, built_in: &[&str]) -> Result<Source<'_>, FileError> {
        if self.0.exists(path) || path.to_string_lossy().contains(['/', '\\', '.']) {
            return self.open(path);
        }
        Err(maps::unknown(path, built_in))
    }

    /// A Java Eaters config, with the map and the scripts that it names.
    ///
    /// # Errors
    /// If any of those files is missing or not valid, or the players cannot all join a game.
    pub fn config(&mut self, path: impl AsRef<Path>) -> Result<Config, FileError> {
        config::read(&self.0.read(path.as_ref())?, None)
    }

    /// Like [`config`](Self::config), but with `map` in place of the one that the file names.
    ///
    /// # Errors
    /// As for [`config`](Self::config).
    pub fn config_on(&mut self, path: impl AsRef<Path>, map: Map) -> Result<Config, FileError> {
        config::read(&self.0.read(path.as_ref())?, Some(map))
    }

    /// A script: one action a turn.
    ///
    /// # Errors
    /// If the file is missing or not valid.
    pub fn script(&mut self, path: impl AsRef<Path>) -> Result<Vec<Action>, FileError> {
        script::read(&self.0.read(path.as_ref())?)
    }

    /// The warnings since the last call. Show them after an error too, which they may explain.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.0.warnings.take()
    }
}
