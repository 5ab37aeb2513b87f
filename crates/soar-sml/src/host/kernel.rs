//! Trying a file out, and repeating or undoing what commands have done.

use std::path::Path;
use std::rc::Rc;

use super::IoLog;
use super::reload::Trial;
use crate::error::Result;
use crate::kernel::{Kernel, run};
use crate::shell::Shell;

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Kernel {
    /// Finds out whether a file loads, as [`source_in_place`](crate::Agent::source_in_place) does, on a spare agent. Its
    /// commands that would touch a file or the other agents are skipped.
    ///
    /// # Errors
    /// If the file does not load, or inside a run.
    pub fn try_source(&self, path: impl AsRef<Path>) -> Result<()> {
        self.trial(path.as_ref()).map(drop)
    }

    pub(super) fn trial(&self, path: &Path) -> Result<Trial> {
        // A debugger would open a window for the spare.
        let observer = self.session.observer.take();
        let tried = self.create_agent("host*spare").and_then(|spare| {
            let callback = &mut run::carry_on;
            let loaded = Shell::new(&self.session, &spare.state, callback).try_source(path)?;
            Ok(Trial::of(&spare, loaded))
        });
        self.session.observer.replace(observer);
        tried
    }

    /// At an [`BeforePhase`](crate::Event::BeforePhase) event, whether a rule has reinitialised an agent earlier in this decision.
    pub fn was_reinitialized_by_rule(&self) -> bool {
        self.session.init_in_decision.get()
    }

    /// Passes all that its agents' commands take from outside Soar through a log.
    pub fn set_io_log(&self, log: Rc<IoLog>) {
        self.session.io_log.replace(Some(log));
    }

    /// Undoes the `alias` and `output` commands given so far, which affect every agent. This also
    /// happens when the last agent is dropped.
    ///
    /// # Errors
    /// If there is no agent.
    pub fn restore_defaults(&self) -> Result<()> {
        self.session.restore_defaults()
    }
}
