//! Reading any of Eaters' files by its path.

use std::{
    borrow::Borrow,
    path::{Path, PathBuf},
};

use eaters_engine::{Action, Map};
use eaters_files::{FileError, Files, MapSource, Warning};

use crate::{catalogue::BuiltinMap, config, config::Config, maps, script};

/// Reads maps, configs and scripts, and gathers the warnings about them.
#[derive(Debug, Default)]
pub struct Loader<F = Files>(F);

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
        Self(Files::in_memory(files.collect()))
    }
}

impl<F: Borrow<Files>> Loader<F> {
    /// A loader that reads these files, and leaves its warnings with them.
    pub fn of(files: F) -> Self {
        Self(files)
    }

    /// A [built-in map](BuiltinMap), such as `open` or `open:31x21`, or else a map file, drawn or
    /// Java's. A file with a built-in map's name is `./open`.
    ///
    /// # Errors
    /// If there is no such map, or it or its object file is not valid.
    pub fn map(&mut self, name_or_path: impl AsRef<Path>) -> Result<Map, FileError> {
        let names: Vec<&str> = BuiltinMap::ALL.iter().map(BuiltinMap::name).collect();
        self.map_from(&MapSource::named(
            self.0.borrow(),
            name_or_path.as_ref(),
            Path::new(""),
            &names,
        )?)
    }

    /// The map that comes from `source`.
    ///
    /// # Errors
    /// As for [`map`](Self::map).
    pub fn map_from(&mut self, source: &MapSource) -> Result<Map, FileError> {
        match source {
            MapSource::BuiltIn(name) => {
                let map = BuiltinMap::lookup(name)
                    .ok_or_else(|| FileError::new(name, "there is no such built-in map"))?;
                map.map_err(|cause| FileError::new(name, cause))
            }
            MapSource::File(path) => maps::read(&self.0.borrow().read(path)?),
        }
    }

    /// A Java Eaters config, with the map and the scripts that it names.
    ///
    /// # Errors
    /// If any of those files is missing or not valid, or the players cannot all join a game.
    pub fn config(&mut self, path: impl AsRef<Path>) -> Result<Config, FileError> {
        config::read(&self.0.borrow().read(path.as_ref())?, None)
    }

    /// A Java Eaters config, with `map` in place of the one that the file names.
    ///
    /// # Errors
    /// As for [`config`](Self::config).
    pub fn config_on(&mut self, path: impl AsRef<Path>, map: Map) -> Result<Config, FileError> {
        config::read(&self.0.borrow().read(path.as_ref())?, Some(map))
    }

    /// A script: one action a turn.
    ///
    /// # Errors
    /// If the file is missing or not valid.
    pub fn script(&mut self, path: impl AsRef<Path>) -> Result<Vec<Action>, FileError> {
        script::read(&self.0.borrow().read(path.as_ref())?)
    }

    /// The warnings since the last call. Show them after an error too, which they may explain.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.0.borrow().take_warnings()
    }
}
