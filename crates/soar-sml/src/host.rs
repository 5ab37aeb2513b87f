//! What the `eaters` program needs of this crate beyond embedding Soar. It may change in any release.

use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
pub use crate::shell::confinement::Confinement;
pub use crate::shell::io_log::{Io, IoLog};
pub use crate::shell::paths::folded;
pub use crate::shell::project::{Project, named_files, sourced_files};

impl Agent {
    /// From now on the agent is allowed only a list of Soar's commands, with paths inside one
    /// folder. That holds for its files, for [`execute`](Self::execute), and for its rules' `cmd`.
    ///
    /// # Errors
    /// If it is confined already, or Soar has failed.
    pub fn confine(&self, confinement: Confinement) -> Result<()> {
        self.session.filter_commands()?;
        self.state.directories.borrow_mut().assume(&confinement.folder);
        let confined = self.state.confinement.set(confinement);
        confined.map_err(|_| Error::Command(format!("{} is confined already", self.name())))
    }

    /// Whether a rule of this confined agent has given a command, which may have changed the kernel.
    pub fn has_run_commands(&self) -> bool {
        self.state.has_run_commands.get()
    }

    /// A warning for each kind of command that its confinement has kept its rules from giving.
    pub fn take_skipped_commands(&self) -> Vec<String> {
        self.state.skipped_commands.take().into_iter().collect()
    }
}
