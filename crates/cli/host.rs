//! Finding Soar, and the processes that host it.

use std::path::PathBuf;

use eaters_arena::{WorkerPool, process::Program};
use soar_sml::{Library, Locator, Origin};

use crate::{
    failure::{Failure, Result},
    output,
};

#[derive(clap::Args, Default)]
pub(crate) struct SoarFlag {
    /// The Soar to use: its library, a folder that holds it, or a version to fetch.
    ///
    /// Otherwise EATERS_SOAR, SOAR_HOME, the one that was installed with eaters, the cache, or a
    /// download unless EATERS_OFFLINE=1.
    #[arg(long, global = true, value_name = "PATH", display_order = 900)]
    soar: Option<PathBuf>,
}

impl SoarFlag {
    pub(crate) fn locator(&self) -> Locator {
        let mut locator = Locator::from_env();
        locator.named = self.soar.clone().or(locator.named);
        locator
    }

    pub(crate) fn library(&self) -> Result<Library> {
        let library = self.locator().locate_or_download(|download| output::note(download))?;
        tracing::debug!("Soar is {}, {}", library.path().display(), library.origin());
        // The others have a checksum.
        if matches!(library.origin(), Origin::Named | Origin::SoarHome) {
            version_of(&library)?;
        }
        Ok(library)
    }

    /// A game of built-in players has no need of Soar, and so fetches nothing.
    pub(crate) fn host(&self, needs_soar: bool) -> Result<WorkerPool> {
        let host = WorkerPool::new(this_program("worker")?);
        Ok(if needs_soar { host.with_soar(&self.library()?) } else { host })
    }
}

/// This also shows that the library works here.
pub(crate) fn version_of(library: &Library) -> Result<String> {
    Ok(WorkerPool::new(this_program("worker")?).with_soar(library).soar_version()?)
}

/// This program, with one of its hidden commands.
pub(crate) fn this_program(command: &str) -> Result<Program> {
    let path = std::env::current_exe()
        .map_err(|cause| Failure::Input(format!("cannot find this program's own file: {cause}")))?;
    Ok(Program::new(path, [command]))
}
