//! Soar's `cd` and `pushd` move the whole process. Here each agent has a directory of its own.

use std::path::{Path, PathBuf};
use std::{env, io, path};

use super::paths::without_parents;

/// An agent's working directory, and the stack that `pushd` keeps.
#[derive(Clone, Default)]
pub(crate) struct Directories {
    /// `None` stands for the process's own.
    current: Option<PathBuf>,
    stack: Vec<Option<PathBuf>>,
}

impl Directories {
    pub(crate) fn current(&self) -> PathBuf {
        self.current.clone().unwrap_or_default()
    }

    /// The absolute path that `path` leads to from here.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        let path = self.current().join(path);
        without_parents(path::absolute(&path).unwrap_or(path))
    }

    /// Goes into a folder that has been resolved, without looking for it.
    pub(crate) fn assume(&mut self, folder: &Path) {
        self.current = Some(folder.to_owned());
    }

    /// Goes into a folder that has been resolved, until the next [`pop`](Self::pop).
    pub(crate) fn push(&mut self, folder: &Path) {
        self.stack.push(self.current.replace(folder.to_owned()));
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.current.as_ref().is_some_and(|folder| !folder.is_dir())
    }

    /// Undoes the latest push, and says whether there was one.
    pub(crate) fn pop(&mut self) -> bool {
        let Some(previous) = self.stack.pop() else { return false };
        self.current = previous;
        true
    }

    /// Moves the process here, for a command with which Soar itself opens files.
    pub(crate) fn enter(&self) -> io::Result<()> {
        self.current.as_ref().map_or(Ok(()), env::set_current_dir)
    }
}

/// Puts the process's working directory back when it is dropped.
pub(crate) struct KeepDirectory(Option<PathBuf>);

impl KeepDirectory {
    pub(crate) fn new() -> Self {
        Self(env::current_dir().ok())
    }
}

impl Drop for KeepDirectory {
    fn drop(&mut self) {
        if let Some(kept) = &self.0
            && env::current_dir().ok().as_ref() != Some(kept)
            && let Err(error) = env::set_current_dir(kept)
        {
            log::warn!("cannot return to {}: {error}", kept.display());
        }
    }
}
