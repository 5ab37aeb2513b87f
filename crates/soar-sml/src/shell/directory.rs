//! Soar's `cd` and `pushd` move the whole process. Here each agent has a directory of its own.

use std::path::{Path, PathBuf};
use std::{env, io, path};

/// An agent's working directory, and the stack that `pushd` keeps.
#[derive(Clone, Default)]
pub(crate) struct Directories {
    /// `None` stands for the process's own.
    current: Option<PathBuf>,
    stack: Vec<Option<PathBuf>>,
}

impl Directories {
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        let path = self.current.as_ref().map_or_else(|| path.to_owned(), |dir| dir.join(path));
        path::absolute(&path).unwrap_or(path)
    }

    pub(crate) fn change(&mut self, path: &Path) -> Result<(), String> {
        let folder = self.resolve(path);
        if !folder.is_dir() {
            return Err(format!("there is no folder {}", folder.display()));
        }
        self.current = Some(folder);
        Ok(())
    }

    pub(crate) fn push(&mut self, path: &Path) -> Result<(), String> {
        let previous = self.current.clone();
        self.change(path)?;
        self.stack.push(previous);
        Ok(())
    }

    /// Goes into a folder without looking for it.
    pub(crate) fn assume(&mut self, path: &Path, pushes: bool) {
        let previous = self.current.replace(self.resolve(path));
        self.stack.extend(pushes.then_some(previous));
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.current.as_ref().is_some_and(|folder| !folder.is_dir())
    }

    pub(crate) fn pop(&mut self) -> Result<(), String> {
        self.current = self.stack.pop().ok_or("`popd` has no `pushd` to undo")?;
        Ok(())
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
            tracing::warn!("cannot return to {}: {error}", kept.display());
        }
    }
}
