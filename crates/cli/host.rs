//! Finding Soar, and the processes that host it.

use std::{io, path::PathBuf};

use eaters_arena::{
    WorkerPool,
    process::{Parent, Program},
};
use soar_sml::{Library, Locator, Origin};

use crate::{
    commands::gym,
    failure::{Failure, Result},
    output, python_launcher,
};

/// The hidden command that workers are started with.
pub(crate) const WORKER: &str = "worker";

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
        log::debug!("Soar is {}, {}", library.path().display(), library.origin());
        // The others have a checksum.
        if matches!(library.origin(), Origin::Named | Origin::SoarHome) {
            version_of(&library)?;
        }
        Ok(library)
    }

    /// A game of built-in players has no need of Soar, and so fetches nothing.
    pub(crate) fn host(&self, needs_soar: bool) -> Result<WorkerPool> {
        let host = WorkerPool::new(worker_program()?);
        Ok(if needs_soar { host.with_soar(&self.library()?) } else { host })
    }
}

/// This also shows that the library works here.
pub(crate) fn version_of(library: &Library) -> Result<String> {
    Ok(WorkerPool::new(worker_program()?).with_soar(library).soar_version()?)
}

/// This program, with the hidden command that makes it a worker.
pub(crate) fn worker_program() -> Result<Program> {
    let path = std::env::current_exe()
        .map_err(|cause| Failure::Input(format!("cannot find this program's own file: {cause}")))?;
    Ok(Program::new(path, [WORKER]))
}

/// Makes this process a worker of the kind that its parent asks for.
pub(crate) fn serve() -> io::Result<()> {
    let parent = Parent::connect()?;
    python_launcher::install(parent.scratch());
    match parent.role() {
        gym::ROLE => gym::serve_worker(&parent),
        eaters_lab::ROLE => eaters_lab::serve(&parent),
        _ => eaters_arena::serve(parent),
    }
}
