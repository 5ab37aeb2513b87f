//! The web server of a lab that is attached to another program's Soar.

use std::fmt;

use super::{PagePort, routes::Site};
use crate::{
    attach::{AttachConfig, Server},
    error::LabError,
};

/// A lab for the agents of another program on this machine. It has its port, and is ready to serve.
pub struct AttachedLab {
    page: PagePort,
    server: Server,
}

impl AttachedLab {
    /// Takes the page's port, and starts to look for the host.
    pub fn open(config: &AttachConfig) -> Result<Self, LabError> {
        Ok(Self { page: PagePort::open(config.port)?, server: Server::open(config)? })
    }

    /// Where the page is.
    pub fn page(&self) -> &PagePort {
        &self.page
    }

    /// Serves until the process ends.
    pub fn serve(self) -> Result<(), LabError> {
        Ok(self.page.serve(Site::Attached(self.server))?)
    }
}

impl fmt::Debug for AttachedLab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AttachedLab").field(&self.page).finish()
    }
}
